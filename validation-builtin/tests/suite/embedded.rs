//! Kubernetes' types inside a user's.

use std::time::Instant;

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::Deserialize;
use serde_json::{Value, json};
use validation_builtin::Builtin;
use validation_runtime::Validate;

use crate::{NONE, keys, read, with};

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Spec {
    #[k8s(with = Builtin)]
    whole: Option<core::PodTemplateSpec>,
    #[k8s(with = Builtin, partial)]
    patch: Option<core::PodTemplateSpec>,
    #[k8s(with = Builtin)]
    sidecars: Vec<core::Container>,
    #[k8s(with = Builtin)]
    claims: Vec<core::PersistentVolumeClaim>,
    #[k8s(with = Builtin, partial)]
    service: Option<core::ServiceSpec>,
    #[k8s(with = Builtin, subfield(name, forbidden))]
    metadata: Option<ObjectMeta>,
}

fn create(json: Value) -> Vec<String> {
    keys(read::<Spec>(&json).validate())
}

fn update(old: &Value, new: &Value) -> Vec<String> {
    keys(read::<Spec>(new).validate_update(&read(old)))
}

#[test]
fn each_type_has_its_rules_alone_and_in_a_list() {
    let json = json!({
        "sidecars": [{"name": "a", "image": "a", "ports": [{"containerPort": 70000}]}],
        "claims": [{"spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "0"}}}}],
        "service": {"type": "Loadbalancer"},
        "metadata": {"labels": {"app": "a b"}},
    });
    assert_eq!(
        create(json),
        [
            "sidecars[0].ports[0].containerPort: Invalid",
            "claims[0].spec.resources.requests[storage]: Invalid",
            "service.type: NotSupported",
            "metadata.labels[app]: Invalid",
        ]
    );
}

#[test]
fn an_override_may_lack_what_it_is_merged_into_has() {
    let template = json!({"spec": {
        "initContainers": [{"name": "proxy", "startupProbe": {"periodSeconds": 1}}],
        "containers": [{
            "name": "app",
            "volumeMounts": [{"name": "data", "mountPath": "/data"}],
            "lifecycle": {"preStop": {"sleep": {"seconds": 60}}},
        }],
    }});
    let service =
        json!({"loadBalancerSourceRanges": ["10.0.0.0/8"], "ports": [{"nodePort": 30080}]});
    assert_eq!(create(json!({"patch": template, "service": service})), NONE);
    assert_eq!(
        create(json!({"whole": template})),
        [
            "whole.spec.initContainers[0].startupProbe: Forbidden",
            "whole.spec.containers[0].lifecycle.preStop.sleep.seconds: Invalid",
            "whole.spec.containers[0].image: Required",
            "whole.spec.initContainers[0].image: Required",
            "whole.spec.initContainers[0].startupProbe: Invalid",
            "whole.spec.containers[0].volumeMounts[0].name: NotFound",
        ]
    );
    assert_eq!(
        create(json!({"patch": with(&template, "/spec/terminationGracePeriodSeconds", json!(59))})),
        ["patch.spec.containers[0].lifecycle.preStop.sleep.seconds: Invalid"]
    );
}

#[test]
fn a_new_image_is_not_refused_for_anything_else_in_its_container() {
    let stored = json!({"whole": {"spec": {"containers": [{
        "name": "app",
        "image": "app:1",
        "ports": [{"containerPort": 70000, "hostPort": 80}, {"containerPort": 1, "hostPort": 80}],
        "volumeMounts": [{"name": "gone", "mountPath": "/a", "mountPropagation": "Bidirectional"}],
        "resources": {"requests": {"cpu": "2"}, "limits": {"cpu": "1"}},
    }]}}});
    assert_eq!(create(stored.clone()).len(), 5);
    let mut new = with(&stored, "/whole/spec/containers/0/image", json!("app:2"));
    assert_eq!(update(&stored, &new), NONE);

    let first = json!({"name": "first", "image": "a", "ports": [{"containerPort": 2}]});
    new["whole"]["spec"]["containers"].as_array_mut().unwrap().insert(0, first);
    assert_eq!(update(&stored, &new), NONE);
    let clashing = with(&new, "/whole/spec/containers/0/ports/0/hostPort", json!(80));
    assert_eq!(
        update(&stored, &clashing),
        ["whole.spec.containers[1].ports[1].hostPort: Duplicate"]
    );
}

#[test]
fn time_grows_with_the_size() {
    let seconds = |count: usize| {
        let container = |n| {
            json!({
                "name": format!("c{n}"),
                "ports": [{"containerPort": 1, "hostPort": 1}],
                "volumeMounts": [{"name": format!("v{n}"), "mountPath": "/a"}],
                "volumeDevices": [{"name": format!("v{n}"), "devicePath": "/a"}],
            })
        };
        let volumes = Value::from_iter((0..count).map(|n| json!({"name": format!("v{n}")})));
        let [old, new] = [0..count, count / 2..count * 3 / 2].map(|range| {
            read::<Spec>(&json!({"whole": {"spec": {"containers": Value::from_iter(range.map(container)), "volumes": volumes}}}))
        });
        let time = |_| {
            let start = Instant::now();
            assert!(new.validate().is_err() && new.validate_update(&old).is_err());
            start.elapsed()
        };
        (0..3).map(time).min().unwrap().as_secs_f64()
    };
    // Eight times the size would take 64 times as long if anything were quadratic.
    assert!(seconds(4000) < 24.0 * seconds(500));
}
