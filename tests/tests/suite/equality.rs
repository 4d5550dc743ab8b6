use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use validation_runtime::Validate;
use validation_tests::{OK, create, read, update};

#[derive(Validate)]
struct Frozen<T>(#[k8s(immutable)] T);

fn same<T: DeserializeOwned + Validate>(a: &str, b: &str) -> bool {
    let (a, b) = (Frozen(read::<T>(a)), Frozen(read::<T>(b)));
    assert_eq!(a.validate_update(&b).is_ok(), b.validate_update(&a).is_ok());
    a.validate_update(&b).is_ok()
}

#[derive(Default, Deserialize, Validate)]
#[serde(default, rename_all = "camelCase")]
struct Volume {
    read_only: bool,
    shared: Option<bool>,
    labels: Option<BTreeMap<String, String>>,
    #[k8s(list_type = "set", custom_unique, each_val(format = "duration"))]
    retries: Vec<String>,
    #[k8s(unique = "set")]
    order: Vec<i32>,
    #[k8s(format = "date-time")]
    at: Option<String>,
    #[k8s(format = "byte")]
    data: Option<String>,
    #[k8s(if_disabled("Never", format = "duration"))]
    conditional: Option<String>,
    extra: serde_json::Value,
}

#[test]
fn equality_is_by_meaning() {
    for (a, b, expected) in [
        (r#"{"readOnly":false}"#, "{}", true),
        (r#"{"shared":false}"#, "{}", false),
        (r#"{"labels":{}}"#, "{}", true),
        (r#"{"retries":["1h","1s"]}"#, r#"{"retries":["1000ms","60m"]}"#, true),
        (r#"{"retries":["1s","1s","2s"]}"#, r#"{"retries":["2s","2s","1s"]}"#, false),
        (r#"{"retries":["junk"]}"#, r#"{"retries":["other"]}"#, false),
        (r#"{"order":[1,2]}"#, r#"{"order":[2,1]}"#, false),
        (r#"{"at":"2024-01-01T00:00:00Z"}"#, r#"{"at":"2024-01-01T01:00:00+01:00"}"#, true),
        (r#"{"data":"YWI="}"#, r#"{"data":"YWJ="}"#, true),
        (r#"{"conditional":"1h"}"#, r#"{"conditional":"60m"}"#, false),
        (r#"{"extra":{"a":[1]}}"#, r#"{"extra":{"a":[1.0]}}"#, true),
        (r#"{"extra":{"a":[1]}}"#, r#"{"extra":{"a":["1"]}}"#, false),
    ] {
        assert_eq!(same::<Volume>(a, b), expected, "{a} and {b}");
    }
}

#[test]
fn an_immutable_option_can_be_neither_set_late_nor_cleared() {
    assert!(!same::<Option<i32>>("null", "0"));
    assert!(same::<Option<i32>>("0", "0"));
}

#[test]
fn nan_equals_nan_and_zero_has_no_sign() {
    #[derive(PartialEq)]
    struct Foreign(f64);
    #[derive(Validate)]
    struct Reading {
        #[k8s(list_type = "set")]
        plain: Vec<f64>,
        #[k8s(opaque, immutable)]
        foreign: Foreign,
    }
    let reading =
        |plain: &[f64], foreign| Reading { plain: plain.to_vec(), foreign: Foreign(foreign) };
    assert!(reading(&[], f64::NAN).validate_update(&reading(&[], f64::NAN)).is_ok());
    assert!(reading(&[], f64::NAN).validate_update(&reading(&[], 1.0)).is_err());
    assert_eq!(
        reading(&[f64::NAN, -f64::NAN, 0.0, -0.0, 1.0], 0.0).validate().unwrap_err().len(),
        2
    );
}

#[test]
fn sets_find_copies_by_meaning() {
    #[derive(Deserialize, Validate)]
    struct Volumes(#[k8s(list_type = "set")] Vec<Volume>);
    assert_eq!(
        create::<Volumes>(r#"[{"retries":["1h","1s"]},{"retries":["1s","60m"],"labels":{}}]"#),
        ["[1]: Duplicate"]
    );
    assert_eq!(update::<Volumes>(r#"[{"at":"junk"},{}]"#, r#"[{},{"at":"junk"}]"#), OK);
}

#[test]
fn long_sets_are_equal_in_any_order() {
    #[derive(Validate)]
    struct Ids(#[k8s(list_type = "set", custom_unique, immutable)] Vec<u32>);
    let mut random = fastrand::Rng::with_seed(1);
    for length in [2, 33, 34, 35, 500] {
        let old = Ids((0..length).map(|id| id / 2).collect());
        let mut new = Ids(old.0.clone());
        random.shuffle(&mut new.0);
        assert!(new.validate_update(&old).is_ok());
        *new.0.last_mut().unwrap() += 1;
        assert!(new.validate_update(&old).is_err());
    }
}

#[test]
fn long_sets_of_opaque_items_are_compared_item_by_item() {
    #[derive(PartialEq)]
    struct Foreign(u8);
    #[derive(Validate)]
    struct Set(#[k8s(list_type = "set", each_val(opaque), immutable)] Vec<Foreign>);
    let reversed = |last| Set((1..50).rev().chain([last]).map(Foreign).collect());
    let old = Set((0..50).map(Foreign).collect());
    assert!(reversed(0).validate_update(&old).is_ok());
    assert!(reversed(99).validate_update(&old).is_err());
}

#[test]
fn map_entries_pair_by_key_wherever_others_come_and_go() {
    #[derive(Validate)]
    struct Pins(#[k8s(each_val(immutable))] BTreeMap<u8, u8>);
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let [old, new] = [(); 2]
            .map(|()| Pins((0..12).map(|_| (random.u8(..16), random.u8(..8) / 7)).collect()));
        let changed =
            new.0.iter().filter(|(key, value)| old.0.get(key).is_some_and(|old| old != *value));
        assert_eq!(new.validate_update(&old).err().unwrap_or_default().len(), changed.count());
    }
}

#[test]
fn under_zero_is_none_no_rule_tells_a_zero_from_none() {
    #[derive(Clone, Default, Deserialize, PartialEq)]
    #[serde(default)]
    struct Port {
        name: Option<String>,
        number: Option<i32>,
        open: Option<bool>,
    }
    #[derive(Validate)]
    #[k8s(remote = Port)]
    struct PortRules {
        #[k8s(zero_is_none, format = "k8s-port-name", union_member)]
        name: Option<String>,
        #[k8s(zero_is_none, minimum = 1, union_member)]
        number: Option<i32>,
        #[k8s(zero_is_none, when(set(name), forbidden))]
        open: Option<bool>,
    }
    #[derive(Deserialize, Validate)]
    struct Spec(#[k8s(with = PortRules, immutable)] Port);

    let zeros = r#"{"name": "a", "number": 0, "open": false}"#;
    assert_eq!(create::<Spec>(zeros), [""; 0]);
    assert_eq!(create::<Spec>(r#"{"name": "", "number": 0}"#), [": union"]);
    assert_eq!(create::<Spec>(r#"{"name": "", "number": -1}"#), ["number: minimum"]);
    assert_eq!(update::<Spec>(zeros, r#"{"name": "a"}"#), [""; 0]);
    assert_eq!(
        update::<Spec>(r#"{"number": 1}"#, r#"{"number": 1, "open": true}"#),
        [": immutable"]
    );
}
