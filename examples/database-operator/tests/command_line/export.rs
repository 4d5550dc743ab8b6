use serde_json::json;

use crate::operator;

#[test]
fn crd_prints_yaml_and_says_what_it_leaves_out() {
    let run = operator(&["crd"], "");
    assert_eq!(run.code, 0, "{run:?}");
    let crd: serde_json::Value = serde_saphyr::from_str(&run.stdout).unwrap();
    assert_eq!(crd["metadata"]["name"], "databases.example.com");
    assert!(run.stdout.contains("x-kubernetes-validations"));
    let warning =
        "not exported: Database v1: `minimum` on spec.backup.retentionDays: a CRD cannot warn";
    assert!(run.stderr.contains(warning), "{}", run.stderr);
}

#[test]
fn crd_has_the_webhook_convert_between_the_versions() {
    let run = operator(&["crd", "-n", "operators", "--inject-ca-from", "operators/webhook"], "");
    let crd: serde_json::Value = serde_saphyr::from_str(&run.stdout).unwrap();
    let service = json!({"namespace": "operators", "name": "database-operator", "path": "/convert", "port": 443});
    let webhook = json!({"clientConfig": {"service": service}, "conversionReviewVersions": ["v1"]});
    assert_eq!(crd["spec"]["conversion"], json!({"strategy": "Webhook", "webhook": webhook}));
    let annotations = json!({"cert-manager.io/inject-ca-from": "operators/webhook"});
    assert_eq!(crd["metadata"]["annotations"], annotations);
    assert!(run.stderr.contains("the webhook must run"), "{}", run.stderr);
}

#[test]
fn policy_follows_the_gates() {
    let forbidden = "spec.pooler: Forbidden";
    assert!(operator(&["policy"], "").stdout.contains(forbidden));
    let enabled = operator(&["policy", "--enable", "ConnectionPooling"], "");
    assert!(
        enabled.stdout.contains("ValidatingAdmissionPolicyBinding")
            && !enabled.stdout.contains(forbidden)
    );
    assert_eq!(operator(&["policy", "--enable", "Pooling"], "").code, 2);
}
