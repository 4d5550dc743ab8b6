//! What the exports look like. These need no API server.

use serde_json::{Value, json};
use validation_kube::export::{ExportError, Exporter, Obstacle};
use validation_runtime::describe::Description;
use validation_runtime::{Context, Operation, Validate};

resource! { "Pool" (status = "PoolStatus", scale(spec_replicas_path = ".spec.replicas", status_replicas_path = ".status.replicas")):
    pub struct PoolSpec {
        /// How many.
        #[k8s(minimum = 1, maximum = field(limit), custom = never, if_enabled("Even", multiple_of = 2))]
        replicas: u32,
        #[schemars(range(max = 5))]
        #[k8s(maximum = 9, warn(minimum = 2), alpha(neq = 3))]
        limit: Option<u32>,
        #[k8s(list_type = "set", each_val(key_of = field(known)))]
        zones: Vec<String>,
        #[k8s(list_type = "set")]
        known: Vec<String>,
    }
    pub struct PoolStatus {
        replicas: u32,
    }
}

fn never(_: &u32, _: Option<&u32>, _: &Context) {}

fn spec(exporter: &Exporter) -> Value {
    json!(exporter.crd().unwrap().manifest.spec.versions[0].schema)["openAPIV3Schema"]["properties"]
        ["spec"]
        .take()
}

#[test]
fn keywords_join_what_the_schema_already_says() {
    let spec = spec(&Exporter::of::<Pool>());
    let fields = &spec["properties"];
    assert_eq!(fields["replicas"]["description"], "How many.");
    assert_eq!(fields["replicas"]["minimum"], 1.0);
    assert_eq!(fields["limit"]["maximum"], 5.0);
    assert_eq!(fields["zones"]["x-kubernetes-list-type"], "set");
    let rule = &spec["x-kubernetes-validations"][0];
    assert_eq!(
        (&rule["fieldPath"], &rule["message"]),
        (&json!(".replicas"), &json!("must be at most spec.limit"))
    );
}

#[test]
fn options_are_fixed_at_export() {
    let step = |operation| {
        spec(&Exporter::of::<Pool>().operation(operation))["properties"]["replicas"]["multipleOf"]
            .take()
    };
    assert_eq!(
        (step(Operation::new()), step(Operation::new().enable("Even"))),
        (Value::Null, json!(2.0))
    );
}

#[test]
fn what_is_left_out_comes_with_a_remedy() {
    let unexported = Exporter::of::<Pool>().crd().unwrap().unexported;
    let obstacles: Vec<_> = unexported.iter().map(|it| it.obstacle).collect();
    assert_eq!(
        obstacles,
        [Obstacle::Rust, Obstacle::Unbounded, Obstacle::Warning, Obstacle::Shadowed]
    );
    let said = unexported[1].to_string();
    let reason = "the API server cannot tell what it costs without a bound on spec.known, spec.known[*], spec.zones";
    assert!(said.starts_with(&format!("v1: `key_of` on spec.zones[*]: {reason}")), "{said}");
}

#[test]
fn warnings_and_scaling_have_policies_of_their_own() {
    let export = Exporter::of::<Pool>().policies().unwrap();
    let bindings: Vec<_> = export.manifest.iter().map(|it| json!(it.binding.spec)).collect();
    let binding =
        |name: &str, action: &str| json!({"policyName": name, "validationActions": [action]});
    let expected = [("v1", "Deny"), ("warn.v1", "Warn"), ("scale.v1", "Deny")];
    assert_eq!(
        bindings,
        expected.map(|(name, action)| binding(&format!("{name}.pools.example.com"), action))
    );
    assert_eq!(export.bypassed.iter().map(|it| &it.rule.tag).collect::<Vec<_>>(), ["maximum"]);
}

#[test]
fn the_output_is_stable() {
    let text = || {
        let exporter = Exporter::of::<database_operator::v1::Database>();
        format!(
            "{}{:?}",
            json!(exporter.crd().unwrap().manifest),
            exporter.policies().unwrap().manifest
        )
    };
    assert_eq!(text(), text());
}

#[test]
fn versions_must_match() {
    let bare = Exporter::new(<Pool as kube::CustomResourceExt>::crd());
    assert!(matches!(bare.crd(), Err(ExportError::NoRules(version)) if version == "v1"));
    let extra = Exporter::of::<Pool>().version("v2", Description::of::<Pool>());
    assert!(matches!(extra.policies(), Err(ExportError::NoSchema(version)) if version == "v2"));
}
