//! Changes to what serde can read, and to what it fills in.

use std::net::{IpAddr, Ipv4Addr};
use std::num::NonZeroU32;

use serde::Deserialize;
use validation_runtime::Validate;

use crate::{assert_changes, assert_same, assert_tighter, assert_tighter_at};

macro_rules! holding {
    ($item:item) => {{
        #[derive(Deserialize, PartialEq, Validate)]
        $item
        x!(Inner)
    }};
}

#[test]
fn a_type_that_reads_less_is_a_tightening() {
    assert_tighter(x!(i64), x!(u8));
    assert_tighter(x!(u32), x!(NonZeroU32));
    assert_tighter(x!(String), x!(IpAddr));
    assert_tighter(x!(IpAddr), x!(Ipv4Addr));
    assert_tighter_at("x[*]", x!(Vec<Option<i32>>), x!(Vec<Option<i16>>));
    assert_changes(&x!(i32), &x!(u32), &["unsafe tightening x", "unsafe loosening x"]);
    assert_same(x!(i64, minimum = 0, maximum = 100), x!(u8, maximum = 100));
}

#[test]
fn a_conversion_may_read_anything() {
    let converted = api!(#[serde(deserialize_with = "i32::deserialize")] x: i32);
    assert_changes(&x!(i32), &converted, &["unsafe unknown x"]);
}

#[test]
fn a_catch_all_reads_every_name() {
    let open = holding!(
        enum Inner {
            A,
            #[serde(other)]
            B,
        }
    );
    assert_tighter(
        open.clone(),
        holding!(
            enum Inner {
                A,
                B,
            }
        ),
    );
    assert_same(open.clone(), x!(String));
    assert_changes(
        &open,
        &holding!(
            enum Inner {
                A,
                C,
                #[serde(other)]
                B,
            }
        ),
        &[],
    );
}

#[test]
fn stored_objects_may_use_an_alias() {
    let aliased = api!(#[serde(alias = "y")] x: i32);
    assert_changes(&aliased, &x!(i32), &["unsafe tightening x"]);
    assert_changes(&x!(i32), &aliased, &["ok loosening x"]);
    let variant = holding!(
        enum Inner {
            #[serde(alias = "a")]
            A,
        }
    );
    assert_changes(
        &variant,
        &holding!(
            enum Inner {
                A,
            }
        ),
        &["unsafe tightening x (A)"],
    );
}

#[test]
fn opaque_holds_back_the_rules_of_a_type() {
    #[derive(Deserialize, PartialEq, Validate)]
    struct Inner {
        #[k8s(minimum = 1)]
        n: i32,
    }
    assert_tighter_at("x.n", x!(Inner, opaque), x!(Inner));
}

#[test]
fn a_new_default_is_judged_by_the_rules_that_read_it() {
    fn one() -> i32 {
        1
    }
    fn two() -> i32 {
        2
    }
    let zero = api!(#[serde(default)] #[k8s(minimum = 1)] x: i32);
    assert_changes(&x!(Option<i32>, minimum = 1), &zero, &["unsafe tightening x"]);

    let diff = api!(#[serde(default = "two")] x: i32)
        .changes_since(&api!(#[serde(default = "one")] x: i32));
    assert_eq!(
        diff.to_string(),
        "ok     neutral at x: the default 1 became 2\n\n1 change, 0 unsafe"
    );
    assert_changes(
        &api!(#[serde(default = "one")] #[k8s(immutable)] x: i32),
        &api!(#[serde(default = "two")] #[k8s(immutable)] x: i32),
        &["unsafe unknown x"],
    );
    assert_changes(
        &api!(#[serde(default = "two")] x: i32, #[k8s(maximum = field(x))] y: i32),
        &api!(#[serde(default = "one")] x: i32, #[k8s(maximum = field(x))] y: i32),
        &["unsafe unknown x"],
    );
}
