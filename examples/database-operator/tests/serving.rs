//! The example's manifests, and its `webhook-config` and `serve` subcommands.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;
use validation_runtime::{Operation, Report};

fn create(manifest: &str, version: usize) -> Report {
    let scheme = database_operator::scheme().unwrap();
    let object: Value = serde_saphyr::from_str(manifest).unwrap();
    scheme.validate_json(
        scheme.kinds()[version].gvk(),
        &Operation::new(),
        &object.to_string(),
        None,
    )
}

#[test]
fn the_manifests_are_what_they_are_called_in_both_versions() {
    for version in 0..2 {
        assert_eq!(create(include_str!("../manifests/valid.yaml"), version), Report::default());

        let report = create(include_str!("../manifests/invalid.yaml"), version);
        let mut fields: Vec<_> = report.errors().iter().map(|it| it.field().to_string()).collect();
        fields.sort();
        let expected = [
            "spec.backup.interval",
            "spec.replicas",
            "spec.storage.sizeGib",
            "spec.users[0].name",
            "spec.users[1].password",
            "spec.users[2]",
        ];
        assert_eq!(fields, expected);
        assert_eq!(report.warnings().len(), 1);
        assert!(!format!("{report:?}").contains("hunter2"));
    }
}

#[test]
fn the_older_version_keeps_the_pooler() {
    let scheme = database_operator::scheme().unwrap();
    let mut stored: Value =
        serde_saphyr::from_str(include_str!("../manifests/valid.yaml")).unwrap();
    stored["spec"]["pooler"] = json!({"minConnections": 1, "maxConnections": 5});
    let older = scheme.convert_json(&stored.to_string(), "example.com/v1beta1").unwrap();
    assert_eq!(older["spec"].get("pooler"), None);
    assert_eq!(scheme.convert_json(&older.to_string(), "example.com/v1"), Ok(stored));
}

/// A folder that holds `tls.crt` and `tls.key`.
fn identity() -> TempDir {
    let folder = TempDir::new().unwrap();
    let issued = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    std::fs::write(folder.path().join("tls.crt"), issued.cert.pem()).unwrap();
    std::fs::write(folder.path().join("tls.key"), issued.signing_key.serialize_pem()).unwrap();
    folder
}

/// The example, run in `folder` with no cluster to find.
fn operator(folder: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_database-operator"));
    command.args(arguments.split(' ')).current_dir(folder);
    command.env("KUBECONFIG", "none").env_remove("KUBERNETES_SERVICE_HOST");
    command
}

fn webhook(arguments: &str) -> Value {
    let output = operator(&identity(), arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    serde_saphyr::from_slice::<Value>(&output.stdout).unwrap()["webhooks"][0].take()
}

#[test]
fn webhook_config_covers_every_version_and_subresource() {
    let webhook = webhook("webhook-config");
    let service = json!({"name": "database-operator", "namespace": "default", "path": "/validate", "port": 443});
    assert_eq!(webhook["clientConfig"], json!({"service": service}));
    assert_eq!(webhook["failurePolicy"], "Fail");
    let rule = |version| {
        json!({
            "apiGroups": ["example.com"],
            "apiVersions": [version],
            "operations": ["CREATE", "UPDATE"],
            "resources": ["databases", "databases/scale", "databases/status"],
            "scope": "*",
        })
    };
    assert_eq!(webhook["rules"], json!([rule("v1"), rule("v1beta1")]));
}

#[test]
fn webhook_config_takes_a_url_and_an_authority() {
    let webhook = webhook("webhook-config --url https://127.0.0.1:8443 --ca-bundle tls.crt");
    assert_eq!(webhook["clientConfig"]["url"], "https://127.0.0.1:8443/validate");
    let begin_certificate = "LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0t";
    assert!(webhook["clientConfig"]["caBundle"].as_str().unwrap().starts_with(begin_certificate));
}

#[test]
fn webhook_config_takes_a_policy_a_timeout_and_a_selector() {
    let folder = identity();
    let mut command = operator(&folder, "webhook-config --failure-policy Ignore --timeout 3");
    command.args(["--namespace-selector", "a=b, c!=d,e notin (f, g),!h,i"]);
    let output = command.output().unwrap();
    let webhook = &serde_saphyr::from_slice::<Value>(&output.stdout).unwrap()["webhooks"][0];
    assert!(webhook["failurePolicy"] == "Ignore" && webhook["timeoutSeconds"] == 3, "{webhook}");
    let expected = json!([
        {"key": "a", "operator": "In", "values": ["b"]},
        {"key": "c", "operator": "NotIn", "values": ["d"]},
        {"key": "e", "operator": "NotIn", "values": ["f", "g"]},
        {"key": "h", "operator": "DoesNotExist"},
        {"key": "i", "operator": "Exists"},
    ]);
    assert_eq!(webhook["namespaceSelector"]["matchExpressions"], expected);
    assert!(String::from_utf8_lossy(&output.stderr).contains("raise --timeout"));
}

#[test]
fn webhook_manifests_fit_each_other() {
    let arguments = "webhook-manifests -n ops --service hook --service-account mine --selector a=b";
    let output = operator(&identity(), arguments).output().unwrap();
    let objects: Vec<Value> = serde_saphyr::from_slice_multiple(&output.stdout).unwrap();
    let [service, _, binding, _, _, issuer, certificate] = &objects[..] else {
        panic!("{objects:?}")
    };
    assert_eq!(service["metadata"], json!({"name": "hook", "namespace": "ops"}));
    assert_eq!(service["spec"]["selector"], json!({"a": "b"}));
    assert_eq!(binding["subjects"][0]["name"], "mine");
    assert_eq!(certificate["spec"]["dnsNames"], json!(["hook.ops.svc"]));
    assert_eq!(certificate["spec"]["issuerRef"]["name"], issuer["metadata"]["name"]);
}

const SERVE: &str = "serve --listen 127.0.0.1:0 --tls-cert tls.crt --tls-key tls.key";

#[test]
fn a_mistake_exits_with_2_and_names_its_cause() {
    let cases = [
        ("webhook-config --ca-bundle tls.key".to_owned(), "holds a private key"),
        ("webhook-config --url http://127.0.0.1".to_owned(), "only https://"),
        ("webhook-config --timeout 31".to_owned(), "1..=30"),
        ("webhook-config --namespace-selector a=b,".to_owned(), "--namespace-selector"),
        ("webhook-config --namespace-selector a(b)".to_owned(), "key in (a,b)"),
        ("webhook-manifests --selector a".to_owned(), "KEY=VALUE"),
        ("webhook-manifests --name a.b".to_owned(), "pass --service"),
        ("crd --namespace A".to_owned(), "--namespace"),
        (format!("{SERVE} --enable Pooling"), r#"did you mean "ConnectionPooling"?"#),
        (format!("{SERVE} --lift-annotation a/b/c"), "the annotation is malformed"),
        (SERVE.replace("tls.key", "missing.key"), "missing.key"),
    ];
    for (arguments, cause) in cases {
        let output = operator(&identity(), &arguments).output().unwrap();
        assert_eq!((output.status.code(), &*output.stdout), (Some(2), &[][..]), "{arguments}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}

#[test]
#[cfg(unix)]
fn serve_says_where_it_listens_and_stops_on_sigterm() {
    let folder = identity();
    let mut server = operator(&folder, SERVE).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(server.stderr.take().unwrap());
    let listening = |line: &str| line.contains("listening on https://127.0.0.1:");
    let has_started = log.by_ref().lines().any(|line| listening(&line.unwrap()));

    Command::new("sh").args(["-c", &format!("kill {}", server.id())]).status().unwrap();
    assert!(server.wait().unwrap().success() && has_started);
}
