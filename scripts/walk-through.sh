#!/usr/bin/env bash
# Follows docs/kube.md in a project that is already locked to one kube and one k8s-openapi.
#
#   apiserver.sh walk-through.sh [KUBE K8S_OPENAPI]
#
# The default is the oldest pair that is supported.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
kube=${1:-3.0.0} k8s_openapi=${2:-0.27.0}

project=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$project"' EXIT
cd "$project"
export CARGO_TARGET_DIR=$checkout/target/walk-through CARGO_PROFILE_DEV_DEBUG=false

# The page's code blocks that open with this word.
blocks() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" "$checkout/docs/kube.md" | grep -v '^```'; }

manifest() {
  printf '[package]\nname = "cache-operator"\nedition = "2024"\n\n'
  blocks toml | sed -E "s|PATH|$checkout|
    /^kube /s/version = \"[^\"]*\"/version = \"=$kube\"/
    /^k8s-openapi /{s/version = \"[^\"]*\"/version = \"=$k8s_openapi\"/; s/v1_[0-9]+/earliest/}"
}

mkdir src
blocks rust,no_run >src/main.rs
manifest | grep -v '^validation-' >Cargo.toml
cargo generate-lockfile -q
manifest >Cargo.toml
cargo build -q
[[ $(grep -cE '^name = "(kube|k8s-openapi)"$' Cargo.lock) == 2 ]]

operator=$CARGO_TARGET_DIR/debug/cache-operator
refuses() { ! "${@:2}" &>output && grep -F "$1" output; }

blocks yaml >cache.yaml
refuses cache.yaml:6 "$operator" check cache.yaml
"$operator" crd | kubectl apply --server-side -f -
# kubectl fails on a CRD that has no conditions yet, and they come with the accepted names.
kubectl wait --for 'jsonpath={.status.acceptedNames.kind}=Cache' crd/caches.example.com
kubectl wait --for condition=established crd/caches.example.com
refuses 'must be at most spec.maxReplicas' kubectl create -f cache.yaml

{ blocks rust,no_run | sed '/^#\[derive(Parser)\]/,$d'; blocks rust,ignore; } >src/main.rs
cargo build -q
"$operator" run &
sed 's/replicas: 5/replicas: 3/' cache.yaml | kubectl create -f -
kubectl wait --for condition=valid --timeout 60s cache/sessions
"$operator" audit
echo "The walk-through works with kube $kube and k8s-openapi $k8s_openapi."
