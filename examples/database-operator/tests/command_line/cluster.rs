//! Against a real API server: `scripts/apiserver.sh cargo test -p database-operator -- --ignored`.

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::json;

use crate::{Run, database, edited, operator, run};

pub const NAMESPACE: &str = "command-line";
const CRD: &str = "crd/databases.example.com";

/// The CRD with no rules, as from before they were written. One test has it at a time.
pub struct Cluster {
    _turn: MutexGuard<'static, ()>,
}

impl Cluster {
    pub fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let cluster = Self { _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner) };
        let namespace =
            json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE}});
        let crd = json!(database_operator::scheme().unwrap().crds()[0]);
        succeed(&["delete", CRD, "--ignore-not-found"], "");
        succeed(&["apply", "--server-side", "-f", "-"], &format!("{namespace}\n{crd}"));
        // kubectl fails on a CRD that has no conditions yet, and they come with the accepted names.
        succeed(&["wait", "--for=jsonpath={.status.acceptedNames.kind}=Database", CRD], "");
        succeed(&["wait", "--for=condition=Established", CRD], "");
        cluster
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        kubectl(&["delete", CRD], "");
    }
}

pub fn kubectl(arguments: &[&str], stdin: &str) -> Run {
    run("kubectl", &[&["--namespace", NAMESPACE], arguments].concat(), stdin)
}

#[track_caller]
pub fn succeed(arguments: &[&str], stdin: &str) -> String {
    let run = kubectl(arguments, stdin);
    assert_eq!(run.code, 0, "{run:?}");
    run.stdout
}

#[test]
#[ignore = "needs an API server"]
fn audit_pages_through_the_stored_objects() {
    let _cluster = Cluster::new();
    let replicas = |n| if n % 5 == 4 { 12 } else { 3 };
    let items: Vec<_> = (0..25).map(|n| database(&format!("db-{n:02}"), replicas(n))).collect();
    succeed(
        &["create", "-f", "-"],
        &json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string(),
    );
    let stored = succeed(&["get", "databases", "-o", "json"], "");

    let audit = operator(&["audit", "--page-size", "10"], "");
    let start = "example.com/v1 Database: 5 of 25 objects would be refused\n      5  spec.replicas: maximum = 9\n";
    assert!(audit.code == 1 && audit.stdout.starts_with(start), "{audit:?}");
    assert!(audit.stdout.contains("command-line/db-04: "), "{audit:?}");
    let progress: Vec<_> =
        audit.stderr.lines().filter_map(|line| line.split(": ").nth(1)).collect();
    assert_eq!(
        progress,
        ["read 10 objects, 15 to go", "read 20 objects, 5 to go", "read 25 objects"]
    );

    assert_eq!(operator(&["audit", "-"], &stored).stdout, audit.stdout);
    let listed = succeed(&["get", "databases", "-o", "yaml", "--show-managed-fields"], "");
    assert!(operator(&["check", "-"], listed).stdout.ends_with("25 objects checked, 5 invalid\n"));
    assert_eq!(operator(&["audit", "--namespace", "default"], "").code, 0);
    assert_eq!(succeed(&["get", "databases", "-o", "json"], ""), stored, "audit only reads");
}

#[test]
#[ignore = "needs an API server"]
fn check_reads_manifests_as_the_cluster_does() {
    let _cluster = Cluster::new();
    let integers = [
        "3",
        "03",
        "0x3",
        "0b11",
        "0_3",
        "3.0",
        "3e0",
        "3.5",
        "'3'",
        "yes",
        "~",
        "[3]",
        "!!int '3'",
    ];
    let strings =
        ["abc", "no", "'no'", "y", "0755", "1e3", "1e999", "2024-01-01", "null", "!!str 1", "{}"];
    let metadata = [
        "name: A",
        "name: a.b",
        "name: 1",
        "name: ''",
        "generateName: a-",
        "generateName: a_",
        "nmae: a",
        "{name: a, labels: {a: ''}}",
        "{name: a, labels: {a: true}}",
        "{name: a, labels: {a: null}}",
        "{name: a, labels: {A.b/c: d}}",
        "{name: a, annotations: {A.b/c: d e}}",
        "{name: a, annotations: {a/b/c: d}}",
        "{name: a, creationTimestamp: null}",
        "{name: a, finalizers: [a b]}",
    ];
    let extensions = [
        "",
        "[]",
        "[null]",
        "a",
        "[a]\n  unknown: 1",
        "[a]\n  unknown: null",
        "[a]\n  <<: {replicas: 2}",
    ];
    let edits = [
        ("replicas: ", "3", &integers[..]),
        ("className: ", "fast-ssd", &strings),
        ("metadata:\n  ", "name: orders", &metadata),
        ("extensions: ", "[pgcrypto, postgis]", &extensions),
    ];
    let mut verdicts = [0, 0];
    for (before, value, replacements) in edits {
        for replacement in replacements {
            let manifest = edited(&format!("{before}{value}"), &format!("{before}{replacement}"));
            let theirs = kubectl(&["create", "--dry-run=server", "-f", "-"], &manifest);
            let ours = operator(&["check", "-"], &manifest);
            assert_eq!(
                ours.code == 0,
                theirs.code == 0,
                "{before}{replacement}\n{ours:?}\n{theirs:?}"
            );
            verdicts[usize::from(ours.code == 0)] += 1;
        }
    }
    assert!(verdicts.iter().all(|count| *count > 10), "{verdicts:?}");
}
