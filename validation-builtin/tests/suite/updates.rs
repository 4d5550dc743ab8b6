//! Whole objects against stored ones, which have their defaults.

use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::{Secret, Service};
use serde_json::{Value, json};
use validation_builtin::{validate, validate_update, validate_with};
use validation_runtime::Operation;

use crate::{NONE, keys, read, with};

#[test]
fn a_manifest_equals_what_the_api_server_made_of_it() {
    let manifest = json!({"metadata": {"name": "a"}, "spec": {"template": {"spec": {
        "restartPolicy": "Never",
        "hostNetwork": false,
        "containers": [{"name": "a", "image": "a", "resources": {"limits": {"cpu": "0.5"}}}],
    }}}});
    let stored: Job = read(
        &json!({"metadata": {"name": "a", "uid": "1", "resourceVersion": "7"}, "spec": {
            "completionMode": "NonIndexed",
            "completions": 1,
            "parallelism": 1,
            "selector": {"matchLabels": {"controller-uid": "1"}},
            "template": {"metadata": {"labels": {"controller-uid": "1", "job-name": "a"}}, "spec": {
                "restartPolicy": "Never",
                "dnsPolicy": "ClusterFirst",
                "securityContext": {},
                "containers": [{"name": "a", "image": "a", "imagePullPolicy": "Always", "resources": {"limits": {"cpu": "500m"}}}],
            }},
        }}),
    );
    let update = |new: &Value| keys(validate_update(&read(new), &stored));
    assert_eq!(update(&manifest), NONE);
    assert_eq!(
        update(&with(
            &manifest,
            "/spec/template/spec/containers/0/resources/limits/cpu",
            json!("1")
        )),
        ["spec.template.spec.containers[0].resources.limits[cpu]: Invalid"]
    );
    assert_eq!(
        update(&with(&manifest, "/spec/completions", json!(2))),
        ["spec.completions: Invalid"]
    );
    assert_eq!(update(&with(&manifest, "/metadata/name", json!("b"))), ["metadata.name: Invalid"]);
}

#[test]
fn a_service_that_changes_its_type_may_keep_the_fields_of_the_old_one() {
    let stored = json!({"metadata": {"name": "a"}, "spec": {"type": "NodePort", "ports": [{"port": 80, "nodePort": 30080}]}});
    let new: Service = read(&with(&stored, "/spec/type", json!("ClusterIP")));
    assert_eq!(keys(validate_update(&new, &read(&stored))), NONE);
    assert_eq!(keys(validate(&new)), ["spec.ports[0].nodePort: Forbidden"]);
}

#[test]
fn a_feature_gate_can_be_turned_on() {
    let service: Service =
        read(&json!({"metadata": {"name": "1a"}, "spec": {"clusterIP": "None"}}));
    assert_eq!(keys(validate(&service)), ["metadata.name: Invalid"]);
    let relaxed = Operation::new().enable("RelaxedServiceNameValidation");
    assert_eq!(keys(validate_with(&service, None, &relaxed).into_result()), NONE);
}

#[test]
fn no_error_shows_a_secrets_value() {
    let secret: Secret = read(&json!({
        "metadata": {"name": "a"},
        "type": "kubernetes.io/dockerconfigjson",
        "stringData": {".dockerconfigjson": "hunter2"},
    }));
    assert_eq!(
        validate(&secret).unwrap_err().to_string(),
        "stringData[.dockerconfigjson]: Invalid value: must be a JSON object"
    );
}
