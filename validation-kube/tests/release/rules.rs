//! Which way a bare change to a tag goes.

use std::collections::BTreeMap;

use serde::Deserialize;
use validation_runtime::{Context, Validate};

use crate::{assert_changes, assert_same, assert_tighter, assert_tighter_at};

#[derive(Deserialize, Validate)]
struct Port {
    name: String,
    number: i32,
}

#[test]
fn bounds() {
    assert_tighter(x!(i32), x!(i32, maximum = 10));
    assert_tighter(x!(i32, maximum = 10), x!(i32, maximum = 9));
    assert_tighter(x!(i32, minimum = -1), x!(i32, minimum = 0));
    assert_tighter(x!(f64, minimum = 0), x!(f64, exclusive_minimum = 0.0));
    assert_tighter(x!(i32, multiple_of = 2), x!(i32, multiple_of = 4));
    assert_same(x!(i32, minimum = 1), x!(i32, exclusive_minimum = 0));
}

#[test]
fn bounds_on_parsed_strings_compare_by_value() {
    assert_tighter(
        x!(String, format = "duration", maximum = "1h"),
        x!(String, format = "duration", maximum = "30m"),
    );
    assert_same(
        x!(String, format = "k8s-quantity", maximum = "1Gi"),
        x!(String, format = "k8s-quantity", maximum = "1024Mi"),
    );
}

#[test]
fn sizes_formats_and_values() {
    assert_tighter(x!(String, max_length = 8), x!(String, max_length = 4));
    assert_tighter(x!(String, max_length = 8), x!(String, max_length = 8, max_bytes = 8));
    assert_tighter(x!(Vec<i32>, min_items = 1), x!(Vec<i32>, min_items = 2));
    assert_tighter(
        x!(String, format = "k8s-long-name-caseless"),
        x!(String, format = "k8s-short-name"),
    );
    assert_tighter(x!(String, enum_values("A", "B")), x!(String, enum_values("A")));
    assert_same(x!(String, enum_values("A", "B")), x!(String, enum_values("B", "A")));
}

#[test]
fn a_change_can_go_both_ways() {
    let both = ["unsafe tightening x", "unsafe loosening x"];
    assert_changes(&x!(String, enum_values("A", "B")), &x!(String, enum_values("A", "C")), &both);
    assert_changes(&x!(String, format = "ipv4"), &x!(String, format = "ipv6"), &both);
}

#[test]
fn patterns_and_functions_are_unknown() {
    fn odd(_: &i32, _: Option<&i32>, _: &Context) {}
    let unknown = ["unsafe unknown x"];
    assert_changes(&x!(String, pattern = "^a"), &x!(String, pattern = "^b"), &unknown);
    assert_changes(&x!(i32), &x!(i32, custom = odd), &unknown);
    assert_changes(&x!(i32, custom = odd), &x!(i32), &unknown);
    assert_changes(&x!(i32), &x!(i32, warn(custom = odd)), &["ok unknown x"]);
}

#[test]
fn presence() {
    assert_tighter(x!(Option<i32>), x!(Option<i32>, required));
    assert_tighter(x!(Option<i32>), x!(i32));
    assert_tighter(x!(Option<i32>, optional), x!(Option<i32>, forbidden));
    assert_tighter(x!(Option<String>, required), x!(String, required));
    assert_same(x!(i32), x!(Option<i32>, required));
}

#[test]
fn optional_matters_only_beside_a_rule_that_refuses_the_empty_value() {
    assert_tighter(x!(String, optional, min_length = 3), x!(String, min_length = 3));
    assert_tighter(x!(String, optional, min_length = 3), x!(String, required, min_length = 3));
    assert_same(x!(String, optional, max_length = 3), x!(String, max_length = 3));
    assert_same(x!(Option<String>, optional, min_length = 3), x!(Option<String>, min_length = 3));
}

#[test]
fn transitions() {
    assert_tighter(x!(i32), x!(i32, immutable));
    assert_tighter(x!(Option<i32>, update(no_modify)), x!(Option<i32>, immutable));
}

#[test]
fn uniqueness() {
    assert_tighter(x!(Vec<i32>, list_type = "atomic"), x!(Vec<i32>, list_type = "set"));
    assert_tighter(
        x!(Vec<Port>, list_type = "map", list_map_key = name, list_map_key = number),
        x!(Vec<Port>, list_type = "map", list_map_key = name),
    );
    assert_tighter(x!(Vec<i32>, list_type = "set", custom_unique), x!(Vec<i32>, list_type = "set"));
    assert_same(x!(Vec<i32>), x!(Vec<i32>, list_type = "atomic"));
}

#[test]
fn tags_are_found_at_the_value_that_they_apply_to() {
    assert_tighter_at(
        "x[*].number",
        x!(Vec<Port>),
        x!(Vec<Port>, each_val(subfield(number, minimum = 1))),
    );
    assert_tighter_at(
        "x (keys)",
        x!(BTreeMap<String, i32>),
        x!(BTreeMap<String, i32>, each_key(max_length = 3)),
    );
    assert_tighter(x!(BTreeMap<String, i32>), x!(BTreeMap<String, i32>, entry("a", required)));
}

#[test]
fn a_rule_on_a_map_says_nothing_of_one_entry() {
    type Map = BTreeMap<String, i32>;
    assert_tighter(x!(Map, required), x!(Map, required, entry("a", required)));
    assert_tighter(x!(Map, optional, entry("a", required)), x!(Map, entry("a", required)));
}

#[test]
fn it_does_not_matter_where_a_tag_is_written() {
    #[derive(Deserialize, Validate)]
    struct Number(#[k8s(minimum = 1)] i32);
    #[derive(Deserialize, Validate)]
    struct Checked {
        name: String,
        number: Number,
    }
    assert_same(x!(Port, subfield(number, minimum = 1)), x!(Checked));
    assert_same(x!(i32), x!(i32, sensitive));
}

#[test]
fn a_condition_narrows_a_rule() {
    assert_tighter(x!(i32, if_not_subresource("/resize", immutable)), x!(i32, immutable));
    assert_same(
        x!(i32, if_subresource("/status", monotonic)),
        x!(i32, if_subresource("status", monotonic)),
    );
    assert_tighter(
        api!(on: bool, #[k8s(when(set(on), maximum = 1))] x: i32),
        api!(on: bool, #[k8s(maximum = 1)] x: i32),
    );
}

#[test]
fn modes_forbid_the_field_elsewhere() {
    assert_tighter(
        api!(#[k8s(mode_discriminator)] m: String, #[k8s(if_mode("A", optional), if_mode("B", optional))] x: Option<i32>),
        api!(#[k8s(mode_discriminator)] m: String, #[k8s(if_mode("A", optional))] x: Option<i32>),
    );
}

#[test]
fn groups() {
    let union = api!(#[k8s(union_member)] a: Option<i32>, #[k8s(union_member)] b: Option<i32>);
    let at_most_one = api!(#[k8s(zero_or_one_of_member)] a: Option<i32>, #[k8s(zero_or_one_of_member)] b: Option<i32>);
    assert_tighter_at("(root)", api!(a: Option<i32>, b: Option<i32>), union.clone());
    assert_tighter_at("(root)", at_most_one.clone(), union.clone());
    let renamed = api!(
        #[k8s(union_member(union = "u"))] a: Option<i32>,
        #[k8s(union_member(union = "u"))] b: Option<i32>,
    );
    assert_same(union.clone(), renamed);

    // After a rollback, an object with only the new member would have none.
    let wider = api!(
        #[k8s(union_member)] a: Option<i32>,
        #[k8s(union_member)] b: Option<i32>,
        #[k8s(union_member)] c: Option<i32>,
    );
    assert_changes(&union, &wider, &["unsafe loosening (root)"]);
    let held_back = api!(
        #[k8s(union_member)] a: Option<i32>,
        #[k8s(union_member)] b: Option<i32>,
        #[k8s(union_member, if_disabled("C", forbidden))] c: Option<i32>,
    );
    assert_changes(&union, &held_back, &[]);
    let wider = api!(
        #[k8s(zero_or_one_of_member)] a: Option<i32>,
        #[k8s(zero_or_one_of_member)] b: Option<i32>,
        #[k8s(zero_or_one_of_member)] c: Option<i32>,
    );
    assert_changes(&at_most_one, &wider, &[]);
}

#[test]
fn what_cannot_refuse_anything_new_is_no_change() {
    assert_same(
        x!(String, format = "k8s-long-name"),
        x!(String, format = "k8s-long-name", max_length = 253),
    );
    assert_same(
        x!(String, enum_values("a", "bc")),
        x!(String, enum_values("a", "bc"), max_length = 2),
    );
    assert_same(
        x!(i32, cel(rule = "self>0")),
        x!(i32, cel(rule = "self > 0", message = "must be positive")),
    );
    assert_same(x!(i32, maximum = 1), x!(i32, message("too many", maximum = 1)));
    assert_changes(&x!(i32), &api!(#[k8s(maximum = field(y))] x: i32, y: Option<i32>), &[]);
    assert_changes(
        &x!(i32),
        &api!(#[k8s(when(set(y), maximum = 1))] x: i32, #[serde(default)] y: bool),
        &[],
    );

    let tightening = ["unsafe tightening x"];
    assert_changes(
        &x!(i32),
        &api!(#[k8s(maximum = field(y))] x: i32, #[serde(default)] y: i32),
        &tightening,
    );
    assert_changes(
        &x!(i32),
        &api!(#[k8s(when(not(set(y)), maximum = 1))] x: i32, y: Option<i32>),
        &tightening,
    );
    assert_changes(
        &api!(x: i32, y: Option<i32>),
        &api!(#[k8s(maximum = field(y))] x: i32, y: Option<i32>),
        &tightening,
    );
}

#[test]
fn selections_totals_and_second_identities() {
    assert_tighter(
        x!(Vec<Port>, matching(is(name, "a"), max_items = 2)),
        x!(Vec<Port>, matching(is(name, "a"), max_items = 1)),
    );
    assert_tighter(
        x!(Vec<Port>, total(number, maximum = 9)),
        x!(Vec<Port>, total(number, maximum = 8)),
    );
    assert_tighter(x!(Vec<Port>, unique_by(name, number)), x!(Vec<Port>, unique_by(name)));
    assert_tighter(x!(Vec<Port>, unique_by(name)), x!(Vec<Port>, unique_by(caseless(name))));
    assert_tighter(x!(Option<Vec<i32>>), x!(Option<Vec<i32>>, min_items = 1));
    assert_tighter(
        api!(x: String, y: BTreeMap<String, i32>),
        api!(#[k8s(not_key_of = field(y))] x: String, y: BTreeMap<String, i32>),
    );
    assert_tighter(
        api!(a: bool, b: bool, #[k8s(when(all(set(a), set(b)), maximum = 1))] x: i32),
        api!(a: bool, b: bool, #[k8s(when(set(a), maximum = 1))] x: i32),
    );
}

#[test]
fn partial_holds_back_what_asks_for_more() {
    #[derive(Deserialize, Validate)]
    struct Inner {
        #[k8s(required)]
        name: Option<String>,
    }
    assert_tighter_at("x.name", x!(Inner, partial), x!(Inner));
}

#[test]
fn a_zero_that_changes_its_meaning_is_unknown() {
    let (plain, lenient) =
        (x!(Option<i32>, minimum = 1), x!(Option<i32>, zero_is_none, minimum = 1));
    assert_changes(&plain, &lenient, &["unsafe unknown x"]);
    assert_changes(&lenient, &plain, &["unsafe unknown x"]);
}
