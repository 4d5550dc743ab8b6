//! The printed manifests and `serve` together, against a real API server.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::cluster::{Cluster, NAMESPACE, kubectl, succeed};
use crate::{OPERATOR, database, operator};

fn printed(arguments: &[&str]) -> Vec<Value> {
    serde_saphyr::from_multiple(&operator(arguments, "").stdout).unwrap()
}

/// The object as the API server stores it.
fn apply(object: &Value, flags: &[&str]) -> Value {
    let arguments = ["apply", "--server-side", "--force-conflicts", "-o", "json", "-f", "-"];
    serde_json::from_str(&succeed(&[&arguments, flags].concat(), &object.to_string())).unwrap()
}

#[test]
#[ignore = "needs an API server"]
fn the_manifests_install_and_grant_only_what_is_needed() {
    let _cluster = Cluster::new();
    for object in printed(&["webhook-manifests", "-n", NAMESPACE]) {
        if object["apiVersion"] != "cert-manager.io/v1" {
            apply(&object, &[]);
        }
    }
    let account = format!("--as=system:serviceaccount:{NAMESPACE}:database-operator");
    let may =
        |verb, resource| kubectl(&["auth", "can-i", "-A", verb, resource, &account], "").code == 0;
    eventually(|| may("list", "databases.example.com"));
    assert!(may("get", "databases.example.com") && may("get", "storageclasses"));
    assert!(!may("update", "databases.example.com") && !may("list", "storageclasses"));
}

#[test]
#[ignore = "needs an API server"]
fn the_configuration_is_stored_as_it_is_printed() {
    let _cluster = Cluster::new();
    for flags in [&[][..], &["--url", "https://127.0.0.1", "--namespace-selector", "a=b,!c"]] {
        let configuration = &printed(&[&["webhook-config"], flags].concat())[0];
        let stored = apply(configuration, &["--dry-run=server"]);
        assert_eq!(stored["webhooks"], configuration["webhooks"]);
    }
}

/// `serve`, and the configuration that sends requests to it.
struct Serving(Child);

impl Drop for Serving {
    fn drop(&mut self) {
        kubectl(&["delete", "validatingwebhookconfiguration", "database-operator"], "");
        // Deleting the CRD reads its objects, which could need the webhook.
        kubectl(&["delete", "databases", "--all"], "");
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
#[ignore = "needs an API server"]
fn serve_looks_up_the_storage_class_and_converts() {
    let (_cluster, folder) = (Cluster::new(), tempfile::tempdir().unwrap());
    let [certificate, key] =
        ["tls.crt", "tls.key"].map(|it| format!("{}/{it}", folder.path().display()));
    let issued = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    std::fs::write(&certificate, issued.cert.pem()).unwrap();
    std::fs::write(&key, issued.signing_key.serialize_pem()).unwrap();
    let gate = "--enable=ConnectionPooling";
    let mut serve = Command::new(OPERATOR);
    serve.args([
        "serve",
        gate,
        "--listen=127.0.0.1:0",
        "--tls-cert",
        &certificate,
        "--tls-key",
        &key,
    ]);
    let mut serving = Serving(serve.stderr(Stdio::piped()).spawn().unwrap());
    let mut log = BufReader::new(serving.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let url = log.find_map(|line| Some(line.split_once("listening on ")?.1.to_owned())).unwrap();
    for command in [&["crd", gate][..], &["webhook-config"]] {
        apply(&printed(&[command, &["--url", &url, "--ca-bundle", &certificate]].concat())[0], &[]);
    }

    let mut orders = database("orders", 1);
    orders["spec"]["storage"]["className"] = json!("fixed");
    orders["spec"]["pooler"] = json!({"minConnections": 1, "maxConnections": 5});
    let create = |flag| kubectl(&["create", flag, "-f", "-"], &orders.to_string());
    eventually(|| create("--dry-run=server").stderr.contains("no such StorageClass"));
    let mut class = json!({"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass"});
    (class["metadata"], class["provisioner"]) = (json!({"name": "fixed"}), json!("example.com/a"));
    apply(&class, &[]);
    let created = create("--dry-run=none");
    assert!(created.code == 0 && created.stderr.contains("cannot grow"), "{created:?}");

    succeed(&["delete", "storageclass", "fixed"], "");
    let older = "databases.v1beta1.example.com/orders";
    eventually(|| succeed(&["get", older, "-o", "json"], "").contains("example.com/pooler"));
    succeed(&["patch", older, "--type=merge", "-p", r#"{"spec": {"version": 18}}"#], "");
    succeed(&["scale", older, "--replicas=2"], "");
    let stored = succeed(&["get", "databases.v1.example.com/orders", "-o", "json"], "");
    let stored: Value = serde_json::from_str(&stored).unwrap();
    (orders["spec"]["version"], orders["spec"]["replicas"]) = (json!(18), json!(2));
    assert_eq!((&stored["spec"], stored["metadata"].get("annotations")), (&orders["spec"], None));
}

/// The API server takes up new objects in the background.
#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let mut pauses = (0..600).map(|_| std::thread::sleep(Duration::from_millis(100)));
    assert!(pauses.any(|()| holds()), "it did not happen in time");
}
