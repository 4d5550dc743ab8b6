//! The safe ways to ship a change, release by release.

use crate::{assert_changes, assert_same};

#[test]
fn a_tightening_is_safe_until_it_is_enforced_on_stored_objects() {
    let released = x!(i32, maximum = 100);
    let warned = x!(i32, maximum = 100, warn(maximum = 10));
    let tightened = x!(i32, maximum = 100, tightened(maximum = 10));
    for staged in [&warned, &tightened, &x!(i32, maximum = 100, alpha(maximum = 10))] {
        assert_changes(&released, staged, &["ok tightening x"]);
        assert_changes(staged, &x!(i32, maximum = 10), &["unsafe tightening x"]);
    }
    assert_changes(&warned, &tightened, &["ok tightening x"]);
    assert_changes(&released, &x!(i32, tightened(maximum = 10)), &["ok tightening x"]);
    assert_changes(&tightened, &released, &["ok loosening x"]);
}

#[test]
fn beta_is_enforced() {
    assert_changes(
        &x!(i32, alpha(maximum = 10)),
        &x!(i32, beta(maximum = 10)),
        &["unsafe tightening x"],
    );
    assert_same(x!(i32, beta(since = "1.2", maximum = 10)), x!(i32, maximum = 10));
}

#[test]
fn to_stop_enforcing_is_a_loosening() {
    assert_changes(&x!(i32, maximum = 10), &x!(i32, warn(maximum = 10)), &["unsafe loosening x"]);
}

#[test]
fn a_loosening_takes_two_releases() {
    let strict = x!(String, format = "k8s-env-var-name");
    let relaxed = x!(
        String,
        relaxed("Env", from(format = "k8s-env-var-name"), to(format = "k8s-env-var-name-relaxed"))
    );
    let (on, loose) =
        (relaxed.clone().enable("Env"), x!(String, format = "k8s-env-var-name-relaxed"));
    assert_changes(&strict, &relaxed, &["ok loosening x"]);
    assert_changes(&relaxed, &on, &["ok loosening x"]);
    assert_changes(&relaxed, &loose, &["ok loosening x"]);
    assert_changes(&on, &loose, &[]);

    assert_changes(&strict, &on, &["unsafe loosening x"]);
    // An administrator may have turned the gate on.
    assert_changes(&relaxed, &strict, &["unsafe tightening x"]);
}

#[test]
fn a_pattern_can_be_relaxed() {
    let relaxed = x!(String, relaxed("G", from(pattern = "^a"), to(pattern = "^[ab]")));
    assert_changes(&x!(String, pattern = "^a"), &relaxed, &["ok loosening x"]);
    assert_changes(&relaxed, &x!(String, pattern = "^[ab]"), &["ok unknown x"]);
}

#[test]
fn relaxed_does_not_excuse_a_tightening() {
    let new_rule = x!(i32, relaxed("G", from(maximum = 4), to(maximum = 8)));
    assert!(!new_rule.changes_since(&x!(i32)).is_safe());
    let backwards = x!(i32, relaxed("G", from(maximum = 8), to(maximum = 4)));
    assert_changes(&backwards, &backwards.clone().enable("G"), &["unsafe tightening x"]);
}

#[test]
fn a_gated_rule_is_judged_when_its_gate_changes() {
    let gated = x!(i32, if_enabled("G", maximum = 1));
    assert_changes(&x!(i32), &gated, &["ok tightening x"]);
    assert_changes(&gated, &gated.clone().enable("G"), &["unsafe tightening x"]);
    let held_back = x!(Option<i32>, if_disabled("G", forbidden));
    assert_changes(&held_back, &held_back.clone().enable("G"), &["unsafe loosening x"]);
}

#[test]
fn the_report_says_what_changed_and_how_to_ship_it() {
    let old = api!(#[k8s(maximum = 100)] replicas: i32);
    let new = api!(#[k8s(maximum = 10)] replicas: i32, zone: Option<String>);
    let report = "\
UNSAFE tightening at replicas: `maximum = 100` became `maximum = 10`
       Keep the old rule and add the new one under `tightened(…)`. Unwrap it once `audit` finds no stored object that breaks it.
ok     neutral at zone: new optional field

2 changes, 1 unsafe";
    assert_eq!(new.changes_since(&old).to_string(), report);
}

#[test]
fn no_wrapper_keeps_an_item_without_a_key_editable() {
    macro_rules! items {
        (($($list:tt)*) $($tags:tt)*) => {{
            #[derive(serde::Deserialize, validation_runtime::Validate)]
            struct Item {
                name: String,
                #[k8s(maximum = 100, $($tags)*)]
                n: i32,
            }
            x!(Vec<Item>, $($list)*)
        }};
    }
    let unkeyed = items!((max_items = 9) tightened(maximum = 10));
    assert_changes(&items!((max_items = 9)), &unkeyed, &["unsafe tightening x[*].n"]);
    let keyed = items!((list_type = "map", list_map_key = name) tightened(maximum = 10));
    assert_changes(
        &items!((list_type = "map", list_map_key = name)),
        &keyed,
        &["ok tightening x[*].n"],
    );
}
