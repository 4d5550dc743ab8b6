//! What is exported can be applied with kubectl.

use std::io::Write;
use std::process::{Command, Stdio};

use cluster_tests::{Resource, Route, Style};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde_json::{Value, json};

use crate::combinations::{Branched, Measured, Quoted, Scripted};
use crate::layouts::Nested;
use crate::one_verdict::Range;

/// What the API server makes of an object that is sent as YAML.
fn try_create(object: &Value) -> Value {
    let mut kubectl = Command::new("kubectl");
    kubectl.args([
        "create",
        "--dry-run=server",
        "--validate=false",
        "--output=json",
        "--filename=-",
    ]);
    let mut child = kubectl
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(serde_saphyr::to_string(object).unwrap().as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn crd(resource: &Resource) -> Value {
    json!(resource.exporter(Route::Crd).crd().unwrap().manifest)
}

#[test]
#[ignore = "needs an API server"]
fn a_crd_stays_within_the_cost_budget_whatever_its_bounds() {
    for (items, length) in [(60, 4000), (250, 250), (700, 30), (3000, 1000), (200_000, 8)] {
        let mut resources =
            crate::conformance::resources(Style { defaults: items < 300, bounded: false });
        let of = [
            Resource::of::<Branched>,
            Resource::of::<Measured>,
            Resource::of::<Scripted>,
            Resource::of::<Nested>,
        ];
        resources.extend(of.map(|of| of("costly")));
        for mut resource in resources {
            resource.name += "-costly";
            try_create(&crd(&resource.bounded(items, length)));
        }
    }
}

#[test]
#[ignore = "needs an API server"]
fn yaml_changes_no_name_and_no_rule() {
    for resource in [Resource::of::<Quoted>("yaml"), Resource::of::<Range>("yaml")] {
        let sent = crd(&resource);
        let read: CustomResourceDefinition = serde_json::from_value(try_create(&sent)).unwrap();
        assert_eq!(json!(read.spec.versions[0].schema), sent["spec"]["versions"][0]["schema"]);

        let sent = json!(resource.exporter(Route::Policy).policies().unwrap().manifest[0].policy);
        assert_eq!(try_create(&sent)["spec"]["validations"], sent["spec"]["validations"]);
    }
}
