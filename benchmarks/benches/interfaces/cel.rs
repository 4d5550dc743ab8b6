//! The same CEL rules through the `cel` tag and through kube. A size counts list items.

use divan::Bencher;
use kube::core::cel::{compile_schema, validate_compiled};
use kube::{CustomResource, CustomResourceExt, KubeSchema};
use serde::{Deserialize, Serialize};
use serde_json::json;
use validation_runtime::Validate;

use crate::time;

const SIZES: [usize; 3] = [0, 20, 1000];

#[derive(Clone, CustomResource, Debug, Deserialize, KubeSchema, Serialize, Validate)]
#[kube(group = "example.com", version = "v1", kind = "Pool", cel, derive = "Validate")]
#[x_kube(validation = "self.min <= self.max")]
#[k8s(cel(rule = "self.min <= self.max"))]
struct PoolSpec {
    min: i32,
    max: i32,
    #[x_kube(validation = "self.all(it, it.port > 0 && it.host.endsWith('.example.com'))")]
    #[k8s(cel(rule = "self.all(it, it.port > 0 && it.host.endsWith('.example.com'))"))]
    backends: Vec<Backend>,
}

#[derive(Clone, Debug, Deserialize, schemars::JsonSchema, Serialize, Validate)]
struct Backend {
    host: String,
    port: i32,
}

/// Times `accepts`, after making sure that it enforces both rules.
fn race(bencher: Bencher, size: usize, accepts: impl Fn(&Pool) -> bool) {
    let pool = |min, port, size| {
        let backend = |index| Backend { host: format!("app-{index}.example.com"), port };
        Pool::new("web", PoolSpec { min, max: 5, backends: (0..size).map(backend).collect() })
    };
    assert!(!accepts(&pool(6, 80, 1)) && !accepts(&pool(1, 0, 1)));
    time(bencher, &pool(1, 80, size), accepts);
}

#[divan::bench(args = SIZES)]
fn ours(bencher: Bencher, size: usize) {
    race(bencher, size, |pool| pool.validate().is_ok());
}

#[divan::bench(args = SIZES)]
fn validate_cel(bencher: Bencher, size: usize) {
    race(bencher, size, |pool| pool.validate_cel().is_ok());
}

/// kube's best form: `validate_cel` builds the schema and compiles its rules on every call.
#[divan::bench(args = SIZES)]
fn kube_precompiled(bencher: Bencher, size: usize) {
    let schema = compile_schema(&json!(Pool::crd().spec.versions[0].schema)["openAPIV3Schema"]);
    race(bencher, size, |pool| validate_compiled(&schema, &json!(pool), None).is_ok());
}
