//! The webhook behind a real API server, as kubectl shows it. Run under `scripts/apiserver.sh`.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use validation_kube::webhook::{Endpoint, configuration};

use crate::api::{GROUP, queue, scheme, webhook};
use crate::running::{Running, eventually};

/// What kubectl wrote to standard error, as `Ok` if it succeeded.
pub fn kubectl(arguments: &str, input: &Value) -> Result<String, String> {
    let mut child = Command::new("kubectl")
        .args(arguments.replace("QUEUES", &format!("queues.{GROUP}")).split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that reads no input may have ended already.
    _ = child.stdin.take().unwrap().write_all(input.to_string().as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = String::from_utf8(output.stderr).unwrap();
    if output.status.success() { Ok(text) } else { Err(text) }
}

/// What `kubectl get` prints as JSON.
pub fn read(resource: &str) -> Value {
    let output = Command::new("kubectl").args(["get", resource, "-o", "json"]).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
}

fn create(name: &str, fields: Value) -> Result<String, String> {
    let mut object = queue(fields);
    object["metadata"] = json!({"name": name, "finalizers": ["example.com/hold"]});
    kubectl("create -f -", &object)
}

fn patch(target: &str, patch: Value) -> Result<String, String> {
    kubectl(&format!("patch QUEUES {target} --type=merge -p {patch}"), &Value::Null)
}

fn scale(name: &str, replicas: i32) -> Result<String, String> {
    kubectl(&format!("scale QUEUES {name} --replicas={replicas}"), &Value::Null)
}

#[track_caller]
fn assert_denied(result: Result<String, String>, cause: &str) {
    assert!(result.as_ref().is_err_and(|text| text.contains(cause)), "{result:?}");
}

/// Stores objects from before the rules, and then turns the webhook on.
fn install() -> Running {
    let mut crd = json!(scheme().crds()[0]);
    let spec = "/spec/versions/0/schema/openAPIV3Schema/properties/spec";
    crd.pointer_mut(spec).unwrap()["properties"]["limit"] =
        json!({"x-kubernetes-int-or-string": true});
    kubectl("create -f -", &crd).unwrap();
    eventually(|| create("legacy", json!({"engine": "much too long"})).is_ok());
    for name in ["unreadable", "doomed"] {
        create(name, json!({"limit": "many", "engine": "a"})).unwrap();
    }

    let server = Running::start(Duration::from_secs(10), async || {
        webhook().client(kube::Client::try_default().await.unwrap())
    });
    let endpoint = Endpoint::Url(format!("https://{}", server.address));
    let ca_bundle = Some(server.certificate.pem().into());
    kubectl("create -f -", &json!(configuration(&scheme(), "queues", endpoint, ca_bundle)))
        .unwrap();
    eventually(|| kubectl("create --dry-run=server -f -", &queue(json!({"replicas": 0}))).is_err());
    server
}

#[test]
#[ignore = "needs an API server"]
fn the_api_server_enforces_the_rules_through_the_webhook() {
    let _server = install();
    denials_and_warnings_print_like_built_in_ones();
    scale_does_not_get_round_a_rule();
    a_stored_violation_is_ratcheted();
    an_unreadable_object_is_not_stranded();
}

fn denials_and_warnings_print_like_built_in_ones() {
    let denial = create("bad", json!({"replicas": 0, "engine": "much too long"})).unwrap_err();
    let lines: Vec<_> = denial.lines().map(str::trim_end).collect();
    assert_eq!(lines[0], r#"The Queue "bad" is invalid:"#);
    assert!(lines[1].starts_with("* spec.replicas: Invalid value: 0: "), "{denial}");
    assert!(lines[2].starts_with("* spec.engine: Too long"), "{denial}");

    let warnings = create("noisy", json!({"topics": vec!["A_B"; 300]})).unwrap();
    assert!(warnings.contains("Warning: spec.topics[0]: Invalid value"), "{warnings}");
    assert!(warnings.trim_end().ends_with("more warnings"), "{warnings}");

    assert_denied(create("unlucky", json!({"shards": 13})), "validation panicked");
}

fn scale_does_not_get_round_a_rule() {
    create("scaled", json!({"limit": 3})).unwrap();
    scale("scaled", 3).unwrap();
    assert_denied(scale("scaled", 4), "spec.replicas: Invalid value: 4");
    assert_denied(scale("scaled", 0), "spec.replicas: Invalid value: 0");
}

fn a_stored_violation_is_ratcheted() {
    let status =
        |replicas| patch("legacy --subresource=status", json!({"status": {"replicas": replicas}}));
    scale("legacy", 2).unwrap();
    status(2).unwrap();
    assert_denied(status(-1), "status.replicas: Invalid value");

    kubectl("delete QUEUES legacy --wait=false", &Value::Null).unwrap();
    assert_denied(patch("legacy", json!({"spec": {"engine": "b"}})), "spec.engine");
    patch("legacy", json!({"metadata": {"finalizers": null}})).unwrap();
}

fn an_unreadable_object_is_not_stranded() {
    kubectl("delete QUEUES doomed --wait=false", &Value::Null).unwrap();
    patch("doomed", json!({"metadata": {"finalizers": null}})).unwrap();

    let edit = |spec| patch("unreadable", json!({"spec": spec}));
    assert_denied(edit(json!({"replicas": 2})), "spec.limit: Invalid value: expected u8");
    assert_denied(edit(json!({"limit": 5, "engine": "b"})), "spec.engine");
    assert_denied(edit(json!({"limit": 0})), "spec.replicas");
    edit(json!({"limit": 5})).unwrap();
}
