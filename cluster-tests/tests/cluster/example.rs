//! The example operator.

use cluster_tests::{Cluster, Resource, Route, compare};
use database_operator::{CONNECTION_POOLING, v1, v1beta1};
use serde_json::{Value, json};

fn manifest(text: &str) -> Value {
    json!({"spec": serde_saphyr::from_str::<Value>(text).unwrap()["spec"]})
}

fn valid() -> Value {
    manifest(include_str!("../../../examples/database-operator/manifests/valid.yaml"))
}

fn invalid() -> Value {
    manifest(include_str!("../../../examples/database-operator/manifests/invalid.yaml"))
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn gives_one_verdict() {
    let ready = json!({"type": "Ready", "status": "True", "reason": "Up", "message": "", "lastTransitionTime": "2030-01-01T00:00:00Z"});
    let mut running = valid();
    running["status"] =
        json!({"observedGeneration": 2, "replicas": 3, "readyReplicas": 2, "conditions": [ready]});
    let seeds = [valid(), invalid(), running];
    compare(&own_fields("database"), &seeds, 1000).await;
    compare(&own_fields("pooled").enable(&[CONNECTION_POOLING]), &seeds, 300).await;
}

/// Writes nothing into the embedded types, whose rules `tests/builtin` compares.
fn own_fields(name: &str) -> Resource {
    let mut resource = Resource::of::<v1::Database>(name);
    let mut menu = resource.schema().clone();
    let fields = menu["properties"]["spec"]["properties"].as_object_mut().unwrap();
    fields.retain(|name, _| !["logClaim", "podTemplate"].contains(&name.as_str()));
    resource.menu = Some(menu);
    resource
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn scaling_gets_round_no_export() {
    let resource = Resource::of::<v1::Database>("scaled");
    let cluster = Cluster::new(&resource).await;
    cluster.enforce(&invalid()).await;
    for route in [Route::Crd, Route::Policy] {
        assert!(cluster.store(route, "a", &valid()).await.accepted);
        for (replicas, accepted) in [(0, false), (1, true), (9, true), (10, false)] {
            assert_eq!(
                cluster.try_scale(route, "a", replicas).await.accepted,
                accepted,
                "{route:?} {replicas}"
            );
        }
    }
}

#[test]
fn exports_all_but_what_a_crd_cannot_hold() {
    use validation_kube::export::{Exporter, Obstacle};

    for exporter in [Exporter::of::<v1::Database>(), Exporter::of::<v1beta1::Database>()] {
        let (crd, policies) = (exporter.crd().unwrap(), exporter.policies().unwrap());
        println!(
            "{} rules, {} in the CRD and {} in the policy",
            crd.exported.len() + crd.unexported.len(),
            crd.exported.len(),
            policies.exported.len()
        );
        for left_out in crd.unexported.iter().chain(&policies.unexported) {
            assert!(
                matches!(left_out.obstacle, Obstacle::Warning | Obstacle::Rust | Obstacle::BuiltIn),
                "{left_out}"
            );
        }
    }
}
