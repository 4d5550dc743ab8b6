//! An update that leaves a pod template alone, beside `==`. A size counts containers.

use divan::Bencher;
use k8s_openapi::api::core::v1::PodTemplateSpec;
use serde_json::{Value, json};
use validation_runtime::Validate;

use crate::time;

const SIZES: [usize; 2] = [1, 100];

fn templates(containers: usize) -> (PodTemplateSpec, PodTemplateSpec) {
    let variable = |index| json!({"name": format!("SETTING_{index}"), "value": "enabled"});
    let container = |index| {
        json!({
            "name": format!("app-{index}"),
            "image": "example.com/app:1.2.3",
            "args": ["--listen", ":8080"],
            "env": (0..10).map(variable).collect::<Value>(),
            "ports": [{"name": "http", "containerPort": 8080}],
            "resources": {"requests": {"cpu": "250m", "memory": "512Mi"}, "limits": {"memory": "1Gi"}},
            "readinessProbe": {"httpGet": {"path": "/healthz", "port": "http"}},
            "volumeMounts": [{"name": "data", "mountPath": "/data"}],
        })
    };
    let template = json!({
        "metadata": {"labels": {"app.kubernetes.io/name": "app"}},
        "spec": {
            "containers": (0..containers).map(container).collect::<Value>(),
            "volumes": [{"name": "data", "emptyDir": {}}],
        },
    });
    let template: PodTemplateSpec = serde_json::from_value(template).unwrap();
    (template.clone(), template)
}

#[divan::bench(args = SIZES)]
fn equals(bencher: Bencher, size: usize) {
    time(bencher, &templates(size), |(new, old)| new == old);
}

#[divan::bench(args = SIZES)]
fn ours(bencher: Bencher, size: usize) {
    time(bencher, &templates(size), |(new, old)| new.validate_update(old).is_ok());
}
