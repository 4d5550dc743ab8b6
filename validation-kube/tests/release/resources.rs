//! What only a kind's CRD holds.

use validation_kube::release::Snapshot;

use crate::{assert_changes, assert_same, assert_tighter_at};

/// The snapshot of a custom resource with these arguments to `#[kube]`, and this spec.
macro_rules! resource {
    (($($kube:tt)*) $(#[$attribute:meta])* { $($fields:tt)* }) => {{
        #[derive(Clone, Debug, kube::CustomResource, kube::KubeSchema, serde::Deserialize, serde::Serialize)]
        #[derive(validation_runtime::Validate)]
        #[kube(group = "example.com", version = "v1", kind = "Pool", derive = "Validate", $($kube)*)]
        $(#[$attribute])*
        struct Spec { $($fields)* }
        use validation_runtime::Validate;
        let scheme = validation_kube::Scheme::builder().register(validation_kube::Kind::custom_resource::<Pool>());
        let stored = Snapshot::of_scheme(&scheme.build().unwrap()).to_json();
        Snapshot::from_json(&stored).unwrap()
    }};
}

fn plain() -> Snapshot {
    resource!(() { size: i32 })
}

#[test]
fn another_scope_or_plural_loses_the_stored_objects() {
    assert_changes(&plain(), &resource!((namespaced) { size: i32 }), &["unsafe tightening "]);
    assert_changes(&plain(), &resource!((plural = "poolz") { size: i32 }), &["unsafe tightening "]);
}

#[test]
fn keywords_compare_with_each_other_and_with_tags() {
    let hundred = resource!(() { #[schemars(range(max = 100))] size: i32 });
    assert_tighter_at(
        "spec.size",
        hundred.clone(),
        resource!(() { #[schemars(range(max = 10))] size: i32 }),
    );
    assert_same(hundred, resource!(() { #[k8s(maximum = 100)] size: i32 }));
    assert_eq!(resource!(() { #[doc = "How many."] size: i32 }), plain());
}

#[test]
fn a_rule_from_x_kube_is_unknown() {
    let ruled = resource!(() #[x_kube(validation = "self.size > 0")] { size: i32 });
    assert_changes(&plain(), &ruled, &["unsafe unknown spec"]);
}

#[test]
fn the_schema_of_an_opaque_type_counts() {
    macro_rules! limited {
        ($limit:literal) => {{
            #[derive(Clone, Debug, PartialEq, schemars::JsonSchema, serde::Deserialize, serde::Serialize)]
            struct Foreign {
                #[schemars(length(max = $limit))]
                name: String,
            }
            resource!(() { #[k8s(opaque)] foreign: Foreign })
        }};
    }
    assert_tighter_at("spec.foreign.name", limited!(9), limited!(8));
}

#[test]
fn a_default_of_the_schema_is_one_too() {
    let diff = resource!(() { #[schemars(extend("default" = 2))] size: i32 })
        .changes_since(&resource!(() { #[schemars(extend("default" = 1))] size: i32 }));
    assert_eq!(diff.changes()[0].summary(), "the default 1 became 2");
}
