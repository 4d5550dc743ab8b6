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
mod messages;
mod one_verdict;
#[path = "../generated/parts.rs"]
#[expect(dead_code, reason = "only the generated types need all of them")]
mod parts;
mod readers;
mod secrets;
mod sizes;

use cluster_tests::{Cluster, NEWEST, Resource, Route, compare, minor};
use serde_json::{Value, json};
use validation_kube::export::Unexported;

fn brief(losses: &[Unexported]) -> Vec<String> {
    losses.iter().map(|it| format!("{} {} {:?}", it.rule.path, it.rule.tag, it.obstacle)).collect()
}

/// `left_out` lists what the CRD does not export, so that giving up is no way to pass.
async fn agree(resource: Resource, spec: Value, left_out: &[&str]) {
    compare(&resource, &[json!({"spec": spec})], 400).await;
    if minor() == NEWEST {
        assert_eq!(brief(&resource.exporter(Route::Crd).crd().unwrap().unexported), left_out);
    }
}

/// The fields with a rule that an older Kubernetes cannot take. The newest must take them all.
fn too_new(resource: &Resource, route: Route) -> Vec<String> {
    let left_out = match route {
        _ if minor() == NEWEST => Vec::new(),
        Route::Crd => resource.exporter(route).crd().unwrap().unexported,
        Route::Policy => resource.exporter(route).policies().unwrap().unexported,
        Route::Webhook => Vec::new(),
    };
    let field = |it: &Unexported| Some(it.rule.path.split(['.', '[']).nth(1)?.to_owned());
    left_out.iter().filter_map(field).collect()
}

/// Stores `old` before the rules are installed, and then tries each update of it on every route.
/// Each one also removes a finalizer. `invalid` tells when the rules are in force.
async fn updates(resource: Resource, old: Value, cases: &[(Value, bool)], invalid: Value) {
    let cluster = Cluster::new(&resource).await;
    let before = json!({"metadata": {"finalizers": ["example.com/a"]}, "spec": old});
    let mut stored = Vec::new();
    for route in Route::ALL {
        stored.push(cluster.store(route, "a", &before).await.body);
    }
    cluster.enforce(&json!({"spec": invalid})).await;
    let too_new = Route::ALL.map(|route| too_new(&resource, route));
    for (changes, accepted) in cases {
        let is_unchecked =
            |fields: &[String]| !accepted && fields.iter().any(|it| changes.get(it).is_some());
        let mut new = json!({"spec": old});
        new["spec"].as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let changes = format!("{:.200}", changes.to_string());
        let errors = resource.judge(&new, Some(&before), "").unwrap().into_parts().0;
        assert_eq!(errors.is_empty(), *accepted, "{changes}: {errors}");
        for ((route, stored), too_new) in Route::ALL.into_iter().zip(&stored).zip(&too_new) {
            if is_unchecked(too_new) {
                continue;
            }
            let answer = cluster.try_update(route, stored, &new, "").await;
            assert_eq!(
                answer.accepted, *accepted,
                "{route:?} {changes}: {}",
                answer.body["message"]
            );
        }
    }
}
