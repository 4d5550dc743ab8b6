use serde::Deserialize;
use serde::de::DeserializeOwned;
use validation_runtime::{Operation, Validate};
use validation_tests::{OK, brief, create, read, update};

/// The errors, the warnings and the shadowed errors, each list joined by commas.
fn found<T: DeserializeOwned + Validate>(
    old: Option<&str>,
    new: &str,
    operation: &Operation,
) -> [String; 3] {
    let report = read::<T>(new).validate_with(old.map(read).as_ref(), operation);
    [report.errors(), report.warnings(), report.shadowed()].map(|list| brief(list).join(", "))
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Stages {
    #[k8s(warn(maximum = 0))]
    w: u8,
    #[k8s(alpha(since = "1.2", maximum = 0))]
    a: u8,
    #[k8s(beta(maximum = 0, since = "1.3"))]
    b: u8,
    #[k8s(tightened(maximum = 0))]
    t: u8,
}

#[test]
fn the_operation_decides_where_each_stage_reports() {
    let found = |operation| {
        found::<Stages>(None, r#"{"w":1,"a":1,"b":1,"t":1}"#, &operation)
            .map(|list| list.replace(": maximum", ""))
    };
    assert_eq!(found(Operation::new()), ["b, t", "w", "a"]);
    assert_eq!(found(Operation::new().shadow_beta()), ["t", "w", "a, b"]);
    assert_eq!(found(Operation::new().lift_new_rules()), ["", "w, b, t", "a"]);
    assert_eq!(found(Operation::new().enforce_all()), ["w, a, b, t", "", ""]);
}

#[test]
fn lifting_new_rules_lifts_nothing_else_and_adds_nothing() {
    #[derive(Default, Deserialize, Validate)]
    #[serde(default)]
    struct Spec {
        #[k8s(beta(optional), minimum = 2)]
        priority: u8,
        #[k8s(beta(max_items = 1), each_val(maximum = 1))]
        ids: Vec<u8>,
    }
    assert_eq!(
        found::<Spec>(None, r#"{"ids":[1,2]}"#, &Operation::new().lift_new_rules()),
        ["ids[1]: maximum", "ids: maxItems", ""]
    );
}

#[test]
fn a_gate_that_is_not_enforced_stops_only_tags_that_are_not() {
    #[derive(Deserialize, Validate)]
    struct Item(#[k8s(maximum = 1, warn(neq = 2))] u8);
    #[derive(Deserialize, Validate)]
    struct Items(#[k8s(alpha(max_items = 1))] Vec<Item>);
    assert_eq!(found::<Items>(None, "[2]", &Operation::new()), ["[0]: maximum", "[0]: neq", ""]);
    assert_eq!(
        found::<Items>(None, "[2,0]", &Operation::new()),
        ["[0]: maximum", "", ": maxItems"]
    );
}

#[test]
fn gates_stop_tags_with_the_same_target_in_other_wrappers() {
    #[derive(Deserialize, Validate)]
    struct Names(
        #[k8s(
            each_val(optional),
            tightened(each_val(min_length = 2)),
            if_disabled("X", each_val(neq = ""))
        )]
        Vec<String>,
    );
    assert_eq!(create::<Names>(r#"["","a"]"#), ["[1]: minLength"]);
    assert_eq!(update::<Names>(r#"[""]"#, r#"["","a"]"#), ["[1]: minLength"]);
}

#[test]
fn a_tightened_reference_is_judged_on_the_stored_bound() {
    #[derive(Deserialize, Validate)]
    struct Range(u8, #[k8s(tightened(minimum = field(0)))] u8);
    assert_eq!(update::<Range>("[1,1]", "[2,1]"), ["[1]: minimum"]);
    assert_eq!(found::<Range>(Some("[2,1]"), "[3,1]", &Operation::new()), ["", "[1]: minimum", ""]);
}

#[test]
fn a_rule_that_never_applied_gives_no_allowance() {
    #[derive(Deserialize, Validate)]
    struct Spec(bool, #[k8s(when(set(0), tightened(maximum = 1)))] u8);
    assert_eq!(update::<Spec>("[false,2]", "[true,3]"), ["[1]: maximum"]);
    assert_eq!(update::<Spec>("[true,2]", "[true,3]"), OK);
}

#[test]
fn an_identity_inside_a_wrapper_pairs_items_while_it_is_enforced() {
    #[derive(Deserialize, Validate)]
    struct Disk(u8, #[k8s(monotonic)] u8);
    #[derive(Deserialize, Validate)]
    struct Disks(#[k8s(beta(list_type = "map"), beta(list_map_key = 0))] Vec<Disk>);
    let shrink = |operation| found::<Disks>(Some("[[1,5]]"), "[[1,4],[1,6]]", &operation);
    assert_eq!(shrink(Operation::new()), ["[1]: Duplicate, [0][1]: monotonic", "", ""]);
    assert_eq!(shrink(Operation::new().shadow_beta()), ["", "", "[1]: Duplicate"]);
}

#[test]
fn a_mode_can_be_added_behind_a_gate() {
    const GATE: &str = "Both";
    #[derive(Deserialize, Validate)]
    struct Spec(
        #[k8s(mode_discriminator)] String,
        #[k8s(if_mode("A", optional), relaxed(GATE, from(), to(if_mode("B", optional))))] u8,
    );
    assert_eq!(create::<Spec>(r#"["B",1]"#), ["[1]: Forbidden"]);
    assert_eq!(found::<Spec>(None, r#"["B",1]"#, &Operation::new().enable(GATE)), ["", "", ""]);
    assert_eq!(update::<Spec>(r#"["B",1]"#, r#"["B",2]"#), OK);
}
