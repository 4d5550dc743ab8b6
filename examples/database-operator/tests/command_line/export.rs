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
    assert_eq!(operator(&["crd"], "").stdout, run.stdout);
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
