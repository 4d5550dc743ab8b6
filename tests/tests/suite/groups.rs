use std::collections::BTreeMap;

use serde::Deserialize;
use validation_runtime::{Operation, Validate};
use validation_tests::{OK, brief, create, read, update};

#[test]
fn a_new_map_entry_is_checked_and_a_stored_one_is_not() {
    #[derive(Deserialize, Validate)]
    struct Source {
        #[k8s(union_member)]
        git: Option<String>,
        #[k8s(union_member)]
        image: Option<String>,
    }
    #[derive(Deserialize, Validate)]
    struct Spec {
        m: BTreeMap<String, Source>,
    }
    assert_eq!(update::<Spec>(r#"{"m":{}}"#, r#"{"m":{"a":{}}}"#), ["m[a]: union"]);
    assert_eq!(update::<Spec>(r#"{"m":{"a":{}}}"#, r#"{"m":{"a":{},"b":{"git":""}}}"#), OK);
}

#[test]
fn an_enum_discriminator_answers_to_rust_and_serde_names() {
    #[derive(Deserialize, Validate)]
    #[serde(rename_all = "kebab-case")]
    enum Kind {
        RollingUpdate,
        Canary,
        Recreate,
    }
    #[derive(Deserialize, Validate)]
    struct Strategy {
        #[k8s(union_discriminator)]
        r#type: Option<Kind>,
        #[k8s(union_member)]
        rolling_update: Option<i32>,
        #[k8s(union_member(member_name = "canary"))]
        steps: Option<i32>,
    }
    assert_eq!(
        create::<Strategy>(r#"{"type":"rolling-update","steps":1}"#),
        ["rolling_update: union", "steps: union"]
    );
    assert_eq!(create::<Strategy>(r#"{"type":"canary","steps":1}"#), OK);
    assert_eq!(create::<Strategy>(r#"{"type":"recreate"}"#), OK);
    assert_eq!(create::<Strategy>(r#"{"steps":1}"#), ["steps: union"]);
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Parts {
    a: Option<i32>,
    b: Option<i32>,
}

#[test]
fn subfields_and_entries_form_groups_on_their_parent() {
    #[derive(Default, Deserialize, Validate)]
    #[serde(default)]
    struct Spec {
        #[k8s(subfield(a, union_member), subfield(b, union_member))]
        one: Option<Parts>,
        #[k8s(each_val(subfield(a, dependent_required(b))))]
        many: Vec<Parts>,
        #[k8s(entry("a", zero_or_one_of_member), entry("b", zero_or_one_of_member))]
        map: BTreeMap<String, i32>,
    }
    assert_eq!(create::<Spec>("{}"), OK);
    let both = read::<Spec>(r#"{"map":{"a":1,"b":1}}"#).validate().unwrap_err();
    assert_eq!(both[0].detail(), r#"must have at most one of "a", "b", but has "a", "b""#);
    let bad = r#"{"one":{},"many":[{"a":1}],"map":{"a":1,"b":1}}"#;
    assert_eq!(
        create::<Spec>(bad),
        ["one: union", "many[0].b: dependentRequired", "map: zeroOrOneOf"]
    );
    assert_eq!(update::<Spec>(bad, r#"{"one":{},"many":[{"a":1},{}],"map":{"a":2,"b":1}}"#), OK);
}

#[test]
fn members_inside_a_mode_form_that_modes_group() {
    #[derive(Default, Deserialize, Validate)]
    #[serde(default)]
    struct Spec {
        strict: bool,
        #[k8s(when(set(strict), union_member))]
        a: Option<i32>,
        #[k8s(when(set(strict), union_member))]
        b: Option<i32>,
    }
    assert_eq!(create::<Spec>("{}"), OK);
    assert_eq!(update::<Spec>("{}", r#"{"strict":true}"#), [": union"]);
    assert_eq!(
        update::<Spec>(r#"{"strict":true,"a":1,"b":1}"#, r#"{"strict":true,"a":1,"b":2}"#),
        OK
    );
}

#[test]
fn a_member_behind_a_wrapper_counts_only_as_the_wrapper_says() {
    #[derive(Default, Deserialize, Validate)]
    #[serde(default)]
    struct Spec {
        #[k8s(zero_or_one_of_member)]
        a: bool,
        #[k8s(if_enabled("B", zero_or_one_of_member))]
        b: bool,
        #[k8s(warn(zero_or_one_of_member))]
        c: bool,
    }
    let counts = |json, operation| {
        let report = read::<Spec>(json).validate_with(None, &operation);
        (report.errors().len(), report.warnings().len())
    };
    assert_eq!(counts(r#"{"a":true,"b":true}"#, Operation::new()), (0, 0));
    assert_eq!(counts(r#"{"a":true,"b":true}"#, Operation::new().enable("B")), (1, 0));
    assert_eq!(counts(r#"{"a":true,"c":true}"#, Operation::new()), (0, 1));
}

#[test]
fn a_group_can_be_tightened_and_relaxed() {
    #[derive(Default, Deserialize, Validate)]
    #[serde(default)]
    struct Spec {
        #[k8s(tightened(zero_or_one_of_member))]
        a: bool,
        #[k8s(tightened(zero_or_one_of_member))]
        b: bool,
        #[k8s(tightened(zero_or_one_of_member))]
        c: bool,
    }
    #[derive(Default, Deserialize, Validate)]
    #[serde(default)]
    struct Loosened {
        #[k8s(relaxed("Many", from(union_member), to(at_least_one_of_member)))]
        a: bool,
        #[k8s(relaxed("Many", from(union_member), to(at_least_one_of_member)))]
        b: bool,
        #[k8s(relaxed("Many", from(union_member), to(at_least_one_of_member)))]
        c: bool,
    }
    let (one, two, other_two) =
        (r#"{"a":true}"#, r#"{"a":true,"b":true}"#, r#"{"a":true,"c":true}"#);
    assert_eq!(update::<Spec>(one, two), [": zeroOrOneOf"]);
    let report = read::<Spec>(other_two).validate_with(Some(&read(two)), &Operation::new());
    assert_eq!(
        (brief(report.errors()).len(), brief(report.warnings())),
        (0, vec![": zeroOrOneOf".to_owned()])
    );
    assert_eq!(update::<Loosened>(one, two), [": union"]);
    assert_eq!(update::<Loosened>(two, other_two), OK);
    assert_eq!(update::<Loosened>(two, "{}"), [": atLeastOneOf"]);
}
