//! What is exported can be applied with kubectl.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

use cluster_tests::{Resource, Route, Style};
use k8s_openapi::api::batch::v1::JobTemplateSpec;
use k8s_openapi::api::core::v1::PodTemplateSpec;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, LabelSelector};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use serde_json::{Value, json};
use validation_kube::export::ExportError;
use validation_runtime::Validate;

use crate::combinations::{Branched, Measured, Quoted, Scripted};
use crate::layouts::Nested;
use crate::one_verdict::Range;

/// What the API server makes of an object that `kubectl apply` sends as YAML, from the client's side.
fn try_apply(object: &Value) -> Result<Value, String> {
    let mut child = Command::new("kubectl")
        .args(["apply", "--dry-run=server", "--validate=false", "--output=json", "--filename=-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let yaml = serde_saphyr::to_string(object).unwrap();
    child.stdin.take().unwrap().write_all(yaml.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    serde_json::from_slice(&output.stdout)
        .map_err(|_| String::from_utf8_lossy(&output.stderr).into())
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
            try_apply(&crd(&resource.bounded(items, length))).unwrap();
        }
    }
}

#[test]
#[ignore = "needs an API server"]
fn yaml_changes_no_name_and_no_rule() {
    for resource in [Resource::of::<Quoted>("yaml"), Resource::of::<Range>("yaml")] {
        let sent = crd(&resource);
        let read: CustomResourceDefinition =
            serde_json::from_value(try_apply(&sent).unwrap()).unwrap();
        assert_eq!(json!(read.spec.versions[0].schema), sent["spec"]["versions"][0]["schema"]);

        let sent = json!(resource.exporter(Route::Policy).policies().unwrap().manifest[0].policy);
        assert_eq!(try_apply(&sent).unwrap()["spec"]["validations"], sent["spec"]["validations"]);
    }
}

resource! { "Modern":
    pub struct ModernSpec {
        #[k8s(max_items = 8, immutable)]
        sizes: Option<Vec<Quantity>>,
        #[k8s(max_items = 8, immutable)]
        pairs: Option<Vec<Pair>>,
        #[k8s(max_items = 8)]
        conditions: Option<Vec<Condition>>,
        selector: Option<LabelSelector>,
        #[k8s(max_properties = 8, each_key(format = "k8s-label-key"))]
        labels: Option<BTreeMap<String, bool>>,
        #[k8s(max_items = 64, each_val(if_string(max_length = 8), cel(rule = "type(self) == int || self != 'a'")))]
        ports: Option<Vec<IntOrString>>,
    }
    struct Pair {
        left: i32,
        right: Option<i32>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn rules_that_suit_newer_cel_hold_on_every_version() {
    let cases = [
        (json!({"sizes": ["1024Mi"], "pairs": [{"left": 1, "right": null}]}), true),
        (json!({"sizes": ["2Gi"]}), false),
        (json!({"pairs": [{"left": 1, "right": 2}]}), false),
        (json!({"labels": {"a.b/c": true}, "selector": {"matchLabels": {"a": "b"}}}), true),
        (json!({"labels": {"a b": true}}), false),
        (json!({"selector": {"matchLabels": {"a": "b c"}}}), false),
    ];
    let (stored, invalid) =
        (json!({"sizes": ["1Gi"], "pairs": [{"left": 1}]}), json!({"sizes": ["lots"]}));
    crate::updates(Resource::of::<Modern>("modern"), stored, &cases, invalid).await;
}

resource! { "Fleet":
    pub struct FleetSpec {
        leader: PodTemplateSpec,
        workers: Vec<PodTemplateSpec>,
        backup: Option<JobTemplateSpec>,
        restore: Option<JobTemplateSpec>,
        pools: std::collections::BTreeMap<String, PodTemplateSpec>,
    }
}

#[test]
#[ignore = "needs an API server"]
fn policies_for_pod_templates_fit_a_client_side_apply() {
    let policies = Resource::of::<Fleet>("fleet").exporter(Route::Policy).policies().unwrap();
    let manifests = Vec::from_iter(policies.manifest.iter().map(|it| json!(it.policy)));
    assert!(json!(manifests).to_string().len() > 256 * 1024, "one policy would have done");
    manifests.iter().for_each(|policy| _ = try_apply(policy).unwrap());
}

resource! { "Typed":
    pub struct TypedSpec {
        #[k8s(cel(rule = "self.count != 0"))]
        numbers: Numbers,
    }
    struct Numbers {
        count: i32,
        a: f64,
        b: f64,
    }
}

#[test]
#[ignore = "needs an API server"]
fn a_rule_of_the_wrong_types_is_an_error_as_in_the_server() {
    for rule in ["self.count != null", "self.a + self.b == 1", "self.count != '0'"] {
        // The derive would not compile it.
        let mut tagged = Resource::of::<Typed>("typed");
        let description = json!(tagged.description).to_string().replace("self.count != 0", rule);
        tagged.description = serde_json::from_str(&description).unwrap();
        assert!(matches!(
            tagged.exporter(Route::Policy).policies(),
            Err(ExportError::BadRule { .. })
        ));

        let mut by_hand = Resource::of::<Typed>("typed");
        let spec = &mut by_hand.version["schema"]["openAPIV3Schema"]["properties"]["spec"];
        spec["properties"]["numbers"]["x-kubernetes-validations"] = json!([{"rule": rule}]);
        assert!(
            try_apply(&json!(by_hand.plain_crd(Route::Crd)))
                .unwrap_err()
                .contains("no matching overload")
        );
        for resource in [tagged, by_hand] {
            assert!(
                matches!(resource.exporter(Route::Crd).crd(), Err(ExportError::BadRule { .. })),
                "{rule}"
            );
        }
    }
}

macro_rules! untagged {
    ($($module:ident $variants:tt)*) => {
        $(mod $module {
            use super::*;
            resource! { "Either": pub struct EitherSpec { value: Choice } #[serde(untagged)] enum Choice $variants }
        })*

        fn untagged() -> Vec<Resource> {
            vec![$(Resource::of::<$module::Either>("either")),*]
        }
    };
}

untagged! {
    structs { A { a: i32 }, B { b: String } }
    scalars { A(bool), B(String) }
    numbers { A(i32), B(String) }
    one_or_many { A(String), B(Vec<String>) }
    short_or_long { A(String), B { name: String } }
}

#[test]
#[ignore = "needs an API server"]
fn an_untagged_enum_exports_only_if_the_server_takes_its_schema() {
    for resource in untagged() {
        let plain = try_apply(&json!(resource.plain_crd(Route::Crd)));
        match resource.exporter(Route::Crd).crd() {
            Ok(export) => _ = try_apply(&json!(export.manifest)).unwrap(),
            Err(ExportError::NotStructural { .. }) => {
                assert!(plain.is_err(), "{}", resource.schema())
            }
            Err(other) => panic!("{other}"),
        }
    }
}
