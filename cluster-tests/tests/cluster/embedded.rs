//! Kubernetes' own types inside a custom resource.

use cluster_tests::{Cluster, Resource, Route};
use k8s_openapi::api::core::v1::PodTemplateSpec;
use serde_json::{Value, json};
use validation_builtin::Builtin;
use validation_runtime::Validate;

resource! { "Tiers":
    pub struct TiersSpec {
        #[k8s(with = Builtin)]
        front: Option<PodTemplateSpec>,
        #[k8s(with = Builtin)]
        back: Option<PodTemplateSpec>,
        #[k8s(with = Builtin, partial)]
        jobs: Option<PodTemplateSpec>,
        #[k8s(minimum = 1, maximum = field(limit))]
        replicas: Option<i32>,
        limit: Option<i32>,
    }
}

/// The Pod specs of the objects that the differential test starts from, and one full of zeros.
fn valid_templates() -> Vec<Value> {
    let objects: Vec<Value> =
        serde_saphyr::from_multiple(include_str!("../builtin/objects.yaml")).unwrap();
    let pods = objects
        .iter()
        .filter(|it| matches!(it["kind"].as_str(), Some("Deployment" | "DaemonSet" | "Job")));
    let zeros = json!({"spec": {"hostname": "", "dnsPolicy": "", "containers": [
        {"name": "a", "image": "a", "ports": [{"name": "", "containerPort": 1, "hostPort": 0, "protocol": ""}]},
    ]}});
    pods.map(|it| it["spec"]["template"].clone()).chain([zeros]).collect()
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn a_crd_with_three_pod_templates_installs() {
    let resource = Resource::of::<Tiers>("tiers");
    let cluster = Cluster::new(&resource).await;
    cluster.enforce(&json!({"spec": {"replicas": 2, "limit": 1}})).await;
    for route in Route::ALL {
        for template in valid_templates() {
            let answer = cluster
                .try_create(route, &json!({"spec": {"front": template, "jobs": template}}))
                .await;
            assert!(answer.accepted, "{route:?}: {}", answer.body["message"]);
        }
    }
    let with = |container: Value| json!({"spec": {"back": {"spec": {"containers": [container]}}}});
    let port = with(json!({"name": "a", "image": "a", "ports": [{"containerPort": 70000}]}));
    let mount = with(
        json!({"name": "a", "image": "a", "volumeMounts": [{"name": "a", "mountPath": "/a"}]}),
    );
    for (route, accepts) in [
        (Route::Crd, [false, true]),
        (Route::Policy, [true, true]),
        (Route::Webhook, [false, false]),
    ] {
        for (object, accepted) in [&port, &mount].into_iter().zip(accepts) {
            assert_eq!(
                cluster.try_create(route, object).await.accepted,
                accepted,
                "{route:?}: {object}"
            );
        }
    }
}
