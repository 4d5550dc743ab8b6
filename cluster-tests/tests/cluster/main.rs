//! The exports, on a real API server and on their own.

/// Declares the `spec` of a custom resource, and the types inside it.
macro_rules! resource {
    ($kind:literal $(($($option:tt)*))?: $spec:item $($part:item)*) => {
        #[derive(Clone, Debug, kube::CustomResource, schemars::JsonSchema, serde::Deserialize, serde::Serialize)]
        #[derive(validation_runtime::Validate)]
        #[kube(group = "example.com", version = "v1", kind = $kind, namespaced, derive = "Validate" $(, $($option)*)?)]
        $spec
        $(#[derive(Clone, Debug, schemars::JsonSchema, serde::Deserialize, serde::Serialize)]
        #[derive(validation_runtime::Validate)]
        $part)*
    };
}

mod accepted;
mod combinations;
mod conformance;
mod embedded;
mod example;
mod layouts;
mod limits;
mod manifests;
mod one_verdict;

use cluster_tests::{Resource, Route, compare};
use serde_json::{Value, json};

/// `left_out` lists what the CRD does not export, so that giving up is no way to pass.
async fn agree(resource: Resource, spec: Value, left_out: &[&str]) {
    compare(&resource, &[json!({"spec": spec})], 400).await;
    let unexported = resource.exporter(Route::Crd).crd().unwrap().unexported;
    let brief =
        unexported.iter().map(|it| format!("{} {} {:?}", it.rule.path, it.rule.tag, it.obstacle));
    assert_eq!(brief.collect::<Vec<_>>(), left_out);
}
