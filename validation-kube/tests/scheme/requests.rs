use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use validation_kube::{GroupVersionKind, Kind, Scheme};
use validation_runtime::{Operation, Report, Validate};

use crate::observe::observe;
use crate::{NONE, brief, scheme_of, write};

pub mod v1 {
    use super::*;

    #[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize, Validate)]
    #[kube(group = "test.example.com", version = "v1", kind = "Cache", derive = "Validate")]
    pub struct CacheSpec {
        #[k8s(maximum = 10, if_subresource("/resize", monotonic))]
        pub size: i8,
    }
}

pub mod v2 {
    use super::*;

    #[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize, Validate)]
    #[kube(group = "test.example.com", version = "v2", kind = "Cache", derive = "Validate")]
    pub struct CacheSpec {
        #[k8s(maximum = 10, tightened(maximum = 8), beta(neq = 9), alpha(neq = 7), warn(neq = 6))]
        pub capacity: i32,
    }
}

#[derive(Deserialize, Validate)]
struct Scale {
    #[k8s(minimum = 1)]
    replicas: i32,
}

fn scheme() -> Scheme {
    let scale = Kind::named::<Scale>(GroupVersionKind::gvk("autoscaling", "v1", "Scale"));
    let v1 = Kind::custom_resource::<v1::Cache>().subresource("/scale", scale).convert_from(
        |cache: &v2::Cache| {
            let size = i8::try_from(cache.spec.capacity);
            size.map(|size| v1::Cache::new("a", v1::CacheSpec { size }))
        },
    );
    let v2 = Kind::custom_resource::<v2::Cache>().storage_version();
    Scheme::builder().register(v1).register(v2).build().unwrap()
}

fn cache(version: &str) -> GroupVersionKind {
    GroupVersionKind::gvk("test.example.com", version, "Cache")
}

fn in_v1(size: i8) -> v1::Cache {
    v1::Cache::new("a", v1::CacheSpec { size })
}

fn in_v2(capacity: i32) -> v2::Cache {
    v2::Cache::new("a", v2::CacheSpec { capacity })
}

#[test]
fn errors_name_the_fields_of_the_clients_version() {
    let (scheme, operation) = (scheme(), Operation::new());
    let report = scheme.validate(&cache("v1"), &operation, &in_v2(11), None);
    assert_eq!(brief(report.errors()), ["Invalid spec.size"]);
    assert_eq!(write(&scheme, &json!(in_v2(11)), None), report);
    assert_eq!(write(&scheme, &json!(in_v1(11)), None), report);
    let object = scheme.kinds()[1].deserialize(json!(in_v2(11))).unwrap();
    assert_eq!(scheme.validate(&cache("v1"), &operation, &object, None), report);
}

#[test]
fn the_stored_object_is_converted_for_ratcheting() {
    let report = scheme().validate(&cache("v1"), &Operation::new(), &in_v1(11), Some(&in_v2(11)));
    assert_eq!(brief(report.errors()), NONE);
    let report = write(&scheme(), &json!(in_v1(12)), Some(&json!(in_v2(11))));
    assert_eq!(brief(report.errors()), ["Invalid spec.size"]);
}

#[test]
fn a_subresource_carries_the_kind_that_it_maps_to_or_else_the_object() {
    let scale = Operation::new().subresource("/scale");
    let body = r#"{"apiVersion": "autoscaling/v1", "replicas": 0}"#;
    let report = scheme().validate_json(&cache("v1"), &scale, body, None);
    assert_eq!(brief(report.errors()), ["Invalid replicas"]);

    let resize = Operation::new().subresource("resize");
    let report = scheme().validate(&cache("v1"), &resize, &in_v1(1), Some(&in_v1(2)));
    assert_eq!(brief(report.errors()), ["Invalid spec.size"]);
}

#[test]
fn what_cannot_be_judged_is_an_internal_error() {
    let (scheme, main) = (scheme(), Operation::new());
    let create =
        |version, operation: &_, new: &_| scheme.validate(&cache(version), operation, new, None);
    let cases: [(Report, &str); 7] = [
        (
            create("v3", &main, &in_v1(1)),
            r#"no kind "Cache" is registered in "test.example.com/v3""#,
        ),
        (create("v2", &main, &in_v1(1)), "no conversion"),
        (scheme.validate(&cache("v1"), &main, &in_v2(1000), None), "cannot convert to"),
        (create("v1", &main.clone().subresource("a//b"), &in_v1(1)), "empty segment"),
        (create("v1", &main.clone().subresource("//"), &in_v1(1)), "empty segment"),
        (create("v1", &main.clone().enable("Typo"), &in_v1(1)), "no tag names"),
        (write(&scheme, &json!({"apiVersion": "other/v1"}), None), r#"in "other/v1""#),
    ];
    for (report, cause) in cases {
        assert_eq!(brief(report.errors()), ["InternalError"], "{cause}");
        assert!(report.errors().to_string().contains(cause), "{report:?}");
    }
}

fn annotated(capacity: i32, value: &str) -> Value {
    let mut object = json!(in_v2(capacity));
    object["metadata"]["annotations"] = json!({"example.com/lift": value});
    object
}

#[test]
fn the_named_annotation_lifts_tightened_and_beta_rules_only() {
    let scheme = scheme_of(Kind::custom_resource::<v2::Cache>());
    assert_eq!(write(&scheme, &annotated(9, "true"), None).errors().len(), 2);

    let scheme = scheme.lift_annotation("example.com/lift").unwrap();
    let lifted = write(&scheme, &annotated(9, "true"), None);
    assert_eq!((lifted.errors().len(), lifted.warnings().len()), (0, 2));
    assert_eq!(write(&scheme, &annotated(11, "true"), None).errors().len(), 1);
    assert_eq!(write(&scheme, &annotated(9, "false"), None).errors().len(), 2);
    assert_eq!(write(&scheme, &json!(in_v2(9)), None).errors().len(), 2);
}

#[test]
fn warnings_and_shadowed_errors_are_counted_by_kind_and_origin() {
    let scheme = scheme_of(Kind::custom_resource::<v2::Cache>());
    let (_, seen) = observe(|| [6, 7, 7, 1].map(|it| write(&scheme, &json!(in_v2(it)), None)));
    let labels = r#"{group="test.example.com",version="v2",kind="Cache",reason="FieldValueInvalid",origin="neq"}"#;
    assert_eq!(seen.count(&format!("declarative_validation_warning_total{labels}")), 1);
    assert_eq!(seen.count(&format!("declarative_validation_shadowed_total{labels}")), 2);
    assert_eq!(seen.count("_total"), 3);
}
