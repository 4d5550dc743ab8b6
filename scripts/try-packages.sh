#!/usr/bin/env bash
# Packages the crates, then runs the quickstart and the example operator, which together use them all,
# outside the checkout: once from the packages, and once from a git URL, which has only what is committed.
set -euo pipefail
cd "$(dirname "$0")/.."

checkout=$PWD
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
crates=(validation-*)
version=$(cargo pkgid validation-runtime | sed 's/.*[#@]//')

cargo package -q "${crates[@]/#/--package=}" --allow-dirty --no-verify --target-dir "$outside/target"
for crate in "${crates[@]}"; do
  tar -xzf "$outside/target/package/$crate-$version.crate" -C "$outside"
done

manifests=$checkout/examples/database-operator/manifests
main_jobs() {
  "$1" && "$2" policy && "$2" check --builtin "$manifests/chart.yaml" &&
    ! "$2" check "$manifests/invalid.yaml"
}
cargo build -q --workspace --example quickstart --bin database-operator
expected=$(main_jobs target/debug/examples/quickstart target/debug/database-operator 2>&1)

# $2 says where a crate comes from, with NAME for its name.
try() {
  mkdir "$outside/$1"
  cd "$outside/$1"
  cp -r "$checkout/examples/database-operator/src" "$checkout/Cargo.lock" .
  mkdir src/bin
  cp "$checkout/validation-runtime/examples/quickstart.rs" src/bin
  cat >Cargo.toml <<TOML
[package]
name = "database-operator"
edition = "2024"

[dependencies]
clap = { version = "4", features = ["derive"] }
k8s-openapi = { version = "*", features = ["v1_34", "schemars"] }
kube = { version = "*", default-features = false, features = ["derive"] }
schemars = "1"
serde = { version = "1", features = ["derive"] }
serde_json = "1"
validation-builtin = "$version"
validation-kube = { version = "$version", features = ["builtin"] }
validation-runtime = { version = "$version", features = ["cel"] }

[profile.dev]
debug = false

[patch.crates-io]
$(for crate in "${crates[@]}"; do echo "$crate = { ${2//NAME/$crate} }"; done)
TOML
  cargo build -q --target-dir "$outside/target"
  diff <(echo "$expected") <(main_jobs "$outside"/target/debug/{quickstart,database-operator} 2>&1)
  echo "The quickstart and the operator run from $1."
}

commit=$(git rev-parse HEAD)
try packages "path = \"../NAME-$version\""
try git "git = \"file://$checkout\", rev = \"$commit\""
