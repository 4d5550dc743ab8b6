//! Changes to fields, variants and types.

use k8s_openapi::api::core::v1::PodTemplateSpec;
use serde::Deserialize;
use validation_runtime::Validate;

use crate::{assert_changes, assert_same, assert_tighter};

macro_rules! choice {
    ($($(#[$attribute:meta])* $variant:ident),*) => {{
        #[derive(Deserialize, Validate)]
        enum Choice { $($(#[$attribute])* $variant),* }
        x!(Choice)
    }};
}

#[test]
fn a_new_field_is_safe_if_objects_without_it_stay_valid() {
    #[derive(Default, Deserialize, Validate)]
    struct Inner {
        #[k8s(required)]
        name: String,
    }
    let old = api!(a: i32);
    assert_changes(&old, &api!(a: i32, #[k8s(minimum = 1, immutable)] x: Option<i32>), &[]);
    assert_changes(&old, &api!(a: i32, x: Option<Inner>), &[]);
    assert_changes(&old, &api!(a: i32, #[k8s(opaque)] x: Option<std::net::IpAddr>), &[]);
    assert_changes(
        &old,
        &api!(a: i32, #[serde(default)] #[k8s(optional, min_items = 2)] x: Vec<Inner>),
        &[],
    );
    assert_changes(
        &old,
        &api!(a: i32, #[k8s(tightened(required))] x: Option<i32>),
        &["ok tightening x"],
    );

    assert_changes(&old, &api!(a: i32, x: i32), &["unsafe tightening x"]);
    assert_changes(&old, &api!(a: i32, #[k8s(required)] x: Option<i32>), &["unsafe tightening x"]);
    assert_changes(&old, &api!(a: i32, #[serde(default)] x: Inner), &["unsafe tightening x.name"]);
}

#[test]
fn a_new_field_is_a_tightening_if_its_rules_may_refuse_its_default() {
    #[derive(Default, Deserialize, Validate)]
    struct Inner {
        #[k8s(minimum = 1)]
        n: i32,
    }
    fn three() -> i32 {
        3
    }
    fn some_three() -> Option<i32> {
        Some(3)
    }
    macro_rules! adding {
        ($default:meta, $ty:ty, ($($tags:tt)*), $expected:expr) => {
            let new = api!(a: i32, #[serde($default)] #[k8s($($tags)*)] x: $ty);
            assert_changes(&api!(a: i32), &new, $expected);
        };
    }
    let refused = &["unsafe tightening x"];
    adding!(default, i32, (minimum = 1), refused);
    adding!(default, String, (min_length = 1), refused);
    adding!(default, String, (format = "k8s-short-name"), refused);
    adding!(default = "three", i32, (optional, maximum = 2), refused);
    adding!(default = "some_three", Option<i32>, (neq = 3), refused);
    adding!(default, Inner, (immutable), &["unsafe tightening x.n"]);
    adding!(default, i32, (tightened(minimum = 1)), &["ok tightening x"]);

    adding!(default, i32, (minimum = 0, maximum = 5, immutable), &[]);
    adding!(default, i32, (optional, minimum = 1), &[]);
    adding!(default, String, (max_length = 5), &[]);
    adding!(default = "three", i32, (required, minimum = 3, multiple_of = 3), &[]);
    adding!(default, Vec<Inner>, (max_items = 3), &[]);
    adding!(default, Option<Inner>, (immutable), &[]);
}

#[test]
fn a_field_can_go_only_if_no_object_has_it() {
    assert_changes(&api!(a: i32, x: Option<i32>), &api!(a: i32), &["unsafe tightening x"]);
    assert_changes(&api!(a: i32, #[k8s(forbidden)] x: Option<i32>), &api!(a: i32), &[]);
}

#[test]
fn a_new_enum_value_is_a_loosening() {
    assert_tighter(choice!(A, B), choice!(A));
    let held_back = choice!(
        A,
        #[k8s(relaxed("B", from(enum_exclude), to()))]
        B
    );
    assert_changes(&choice!(A), &held_back, &["ok loosening x"]);
    assert_changes(&held_back, &choice!(A, B), &["ok loosening x (B)"]);
    assert_changes(&choice!(A), &held_back.enable("B"), &["unsafe loosening x"]);
}

#[test]
fn an_enum_compares_with_a_string() {
    assert_same(choice!(A, B), x!(String, enum_values("A", "B")));
    assert_tighter(x!(String), choice!(A));
}

#[test]
fn a_new_type() {
    assert_tighter(x!(f64), x!(i32));
    assert_changes(&x!(String), &x!(Vec<String>), &["unsafe unknown x"]);
}

#[test]
fn only_the_wire_counts() {
    #[derive(Deserialize, Validate)]
    struct Inner {
        #[serde(rename = "x")]
        #[k8s(minimum = 1)]
        renamed: Box<i32>,
    }
    assert_same(x!(i32, minimum = 1), api!(#[serde(flatten)] inner: Inner));
}

#[test]
fn a_change_inside_a_variant_names_it() {
    macro_rules! store {
        ($limit:literal) => {{
            #[derive(Deserialize, Validate)]
            #[serde(tag = "type")]
            enum Store {
                Disk,
                S3 {
                    #[k8s(max_length = $limit)]
                    bucket: String,
                },
            }
            x!(Store)
        }};
    }
    assert_changes(&store!(63), &store!(32), &["unsafe tightening x.bucket (S3)"]);
}

#[test]
fn a_shared_type_is_reported_at_each_path_and_recursion_ends() {
    macro_rules! trees {
        ($limit:literal) => {{
            #[derive(Deserialize, Validate)]
            struct Tree {
                #[k8s(maximum = $limit)]
                value: i32,
                children: Vec<Tree>,
            }
            api!(a: Tree, b: Option<Tree>)
        }};
    }
    assert_changes(
        &trees!(2),
        &trees!(1),
        &["unsafe tightening a.value", "unsafe tightening b.value"],
    );
}

#[test]
fn unchanged_types_have_no_changes() {
    assert_eq!(x!(PodTemplateSpec).changes_since(&x!(PodTemplateSpec)).changes(), []);
}
