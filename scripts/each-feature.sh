#!/usr/bin/env bash
# Checks that each feature of each published crate builds alone, without warnings.
set -euo pipefail
cd "$(dirname "$0")/.."

features() {
  cargo metadata --no-deps --format-version 1 | python3 -c '
import json, sys
print(*next(p["features"] for p in json.load(sys.stdin)["packages"] if p["name"] == sys.argv[1]))' "$1"
}

for crate in validation-*; do
  for feature in "" $(features "$crate"); do
    echo "$crate [$feature]"
    cargo clippy -q -p "$crate" --no-default-features --features "$feature" -- -D warnings
  done
done
