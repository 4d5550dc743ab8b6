#!/usr/bin/env bash
# Fuzzes one target of fuzz/ on stable Rust. It needs `cargo install cargo-fuzz`.
#
#   scripts/fuzz.sh formats|tags|webhook|manifests [SECONDS]
set -euo pipefail
cd "$(dirname "$0")/.."

target=${1:?name a target of fuzz/targets}
corpus=fuzz/corpus/$target
mkdir -p "$corpus"
features=()
case $target in
  webhook) features=(--features kube) seeds=(fuzz/seeds/webhook) ;;
  manifests) features=(--features kube) seeds=(examples/database-operator/manifests) ;;
  *) seeds=() ;;
esac

# There is no unsafe code for a sanitizer to check, and sanitizers need nightly Rust.
cargo fuzz run --sanitizer none --debug-assertions "${features[@]}" "$target" "$corpus" "${seeds[@]}" -- \
  -max_total_time="${2:-60}" -timeout=10 -close_fd_mask=1
