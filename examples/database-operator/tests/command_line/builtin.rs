use crate::check::{against, check_with};
use crate::{VALID, operator};

const CHART: &str = include_str!("../../manifests/chart.yaml");

fn found(code: i32, findings: &[&str]) -> (i32, Vec<String>) {
    (code, findings.iter().map(|it| it.to_string()).collect())
}

#[test]
fn kubernetes_own_kinds_are_checked_on_request() {
    let broken = CHART
        .replace("containerPort: 5432", "containerPort: 70000")
        .replace("- name: data\n              mountPath", "- name: date\n              mountPath");
    assert_eq!(
        operator(&["check", "--builtin", "-"], CHART).stdout,
        "3 objects checked, 0 invalid\n"
    );
    assert_eq!(check_with(&[], format!("{broken}---\n{VALID}")), found(0, &[]));
    assert_eq!(
        check_with(&["--builtin"], broken),
        found(
            1,
            &[
                "21:30 spec.template.spec.containers[0].ports[0].containerPort Invalid",
                "26:21 spec.template.spec.containers[0].volumeMounts[0].name NotFound",
            ]
        )
    );
}

#[test]
fn an_update_knows_the_immutable_fields() {
    assert_eq!(
        against(CHART, &["--builtin"], &CHART.replace("postgres:17", "postgres:18")),
        found(0, &[])
    );
    assert_eq!(
        against(CHART, &["--builtin"], &CHART.replace("100Gi", "200Gi")),
        found(1, &["35:22 spec.volumeClaimTemplates[0].spec.resources.requests[storage] Invalid"])
    );
}

#[test]
fn each_kind_has_its_own_rules_for_names_and_the_others_are_skipped() {
    let manifests = "\
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: 'a:B'}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: a}}
---
{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: a}}
---
{apiVersion: v1, kind: Service, metadata: {name: 1a}, spec: {clusterIP: None}}
";
    assert_eq!(check_with(&["--builtin"], manifests), found(1, &["7:50 metadata.name Invalid"]));
    let gate = ["--builtin", "--enable", "RelaxedServiceNameValidation"];
    assert_eq!(check_with(&gate, manifests), found(0, &[]));
}

#[test]
fn a_version_that_kubernetes_has_removed_is_refused() {
    for version in ["apps/v1beta1", "extensions/v1beta1"] {
        let manifest = format!("apiVersion: {version}\nkind: Deployment\nmetadata: {{name: a}}\n");
        assert_eq!(
            check_with(&["--builtin"], manifest),
            found(1, &["1:13 apiVersion NotSupported"])
        );
    }
}

#[test]
fn a_secret_is_never_shown() {
    for data in ["data: {key: hunter2}", "stringData: {a/b: hunter2}", "stringDate: {key: hunter2}"]
    {
        let manifest = format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\n{data}\n");
        let run = operator(&["check", "--builtin", "-"], manifest);
        assert!(run.code == 1 && !run.stdout.contains("hunter2"), "{run:?}");
    }
}

#[test]
fn a_database_has_the_rules_of_what_it_embeds() {
    let with = |more: &str| check_with(&[], format!("{VALID}  {more}\n"));
    assert_eq!(
        with("podTemplate: {spec: {containers: [{name: db, env: [{name: TZ, value: UTC}]}]}}"),
        found(0, &[])
    );
    assert_eq!(with("podTemplate: {spec: {nodeSelector: {disk: ssd}}}"), found(0, &[]));
    assert_eq!(
        with("podTemplate: {spec: {containers: [], dnsPolicy: Cluster}}"),
        found(1, &["23:51 spec.podTemplate.spec.dnsPolicy NotSupported"])
    );
    assert_eq!(
        with("logClaim: {resources: {requests: {storage: 1Gi}}}"),
        found(1, &["23:3 spec.logClaim.accessModes Required"])
    );
}
