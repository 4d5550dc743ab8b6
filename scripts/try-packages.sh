#!/usr/bin/env bash
# Packages the crates, then runs the quickstart in a crate outside the checkout: once from the
# packages, and once from a git URL, which has only what is committed.
set -euo pipefail
cd "$(dirname "$0")/.."

checkout=$PWD
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT

# cargo caches unpacked packages by folder and version, so a folder used before could serve old code.
cargo package -p validation-builtin -p validation-derive -p validation-runtime -p validation-kube \
  --allow-dirty --target-dir "$outside/target"
expected=$(cargo run -q --example quickstart)

quickstart() {
  mkdir -p "$outside/$1/src"
  cp validation-runtime/examples/quickstart.rs "$outside/$1/src/main.rs"
  cat >"$outside/$1/Cargo.toml" <<TOML
[package]
name = "quickstart"
edition = "2021"

[dependencies]
serde = { version = "1", features = ["derive"] }
serde_json = "1"
$2
TOML
  diff <(echo "$expected") <(cd "$outside/$1" && CARGO_TARGET_DIR=$outside/target cargo run -q)
  echo "The quickstart runs from $1."
}

version=$(cargo pkgid validation-runtime | sed 's/.*[#@]//')
for crate in validation-derive validation-runtime; do
  tar -xzf "$outside/target/package/$crate-$version.crate" -C "$outside"
done
quickstart packages "validation-runtime = { path = \"../validation-runtime-$version\" }

[patch.crates-io]
validation-derive = { path = \"../validation-derive-$version\" }"
quickstart git "validation-runtime = { git = \"file://$checkout\", rev = \"$(git rev-parse HEAD)\" }"
