//! Transition rules beside `optional`, and on stored values that are malformed or repeated.

use std::collections::BTreeMap;

use serde::Deserialize;
use validation_runtime::Validate;
use validation_tests::{create, update};

const NONE: [&str; 0] = [];

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Member {
    name: String,
    #[k8s(maximum = 9)]
    votes: i32,
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Cluster {
    #[k8s(optional, monotonic, minimum = 5)]
    term: i64,
    #[k8s(optional, min_properties = 2, entry("zone", required, immutable))]
    labels: BTreeMap<String, String>,
    #[k8s(optional, cel(rule = "oldSelf.all(n, n in self)"), cel(rule = "size(self) > 1"))]
    log: Vec<i32>,
    #[k8s(optional, list_type = "map", list_map_key = name, item(key(name = "leader"), immutable))]
    members: Vec<Member>,
    #[k8s(key_of = field(members))]
    leader: Option<String>,
    #[k8s(format = "duration", cel(rule = "self >= oldSelf"))]
    lease: Option<String>,
    #[k8s(format = "k8s-quantity", monotonic)]
    disk: Option<String>,
    #[k8s(format = "date", immutable)]
    founded: Option<String>,
}

#[test]
fn clearing_an_optional_value_meets_its_transition_rules_and_no_others() {
    assert_eq!(update::<Cluster>(r#"{"term": 10}"#, "{}"), ["term: monotonic"]);
    assert_eq!(update::<Cluster>(r#"{"log": [1, 2]}"#, "{}"), ["log: cel"]);
    assert_eq!(update::<Cluster>(r#"{"labels": {"zone": "a"}}"#, "{}"), ["labels: immutable"]);
    assert_eq!(
        update::<Cluster>(r#"{"members": [{"name": "leader"}]}"#, "{}"),
        ["members: immutable"]
    );
    assert_eq!(update::<Cluster>(r#"{"labels": {"other": "a"}}"#, "{}"), NONE);
    assert_eq!(create::<Cluster>("{}"), NONE);
}

#[test]
fn a_malformed_stored_value_can_be_replaced_by_any_valid_one() {
    let stored = r#"{"lease": "7d", "disk": "much", "founded": "May"}"#;
    assert_eq!(
        update::<Cluster>(stored, r#"{"lease": "1s", "disk": "1", "founded": "2020-05-01"}"#),
        NONE
    );
    assert_eq!(
        update::<Cluster>(stored, r#"{"lease": "8d", "disk": "much", "founded": "May"}"#),
        ["lease: format=duration"]
    );
    assert_eq!(update::<Cluster>(r#"{"lease": "2s"}"#, r#"{"lease": "1s"}"#), ["lease: cel"]);
}

#[test]
fn key_of_runs_again_only_when_a_key_comes_or_goes() {
    let with = |members: &str| format!(r#"{{"leader": "gone", "members": [{members}]}}"#);
    let stored = with(r#"{"name": "a", "votes": 1}, {"name": "b"}"#);
    assert_eq!(
        update::<Cluster>(&stored, &with(r#"{"name": "b"}, {"name": "a", "votes": 2}"#)),
        NONE
    );
    assert_eq!(update::<Cluster>(&stored, &with(r#"{"name": "b"}"#)), ["leader: keyOf"]);
}

#[test]
fn reordering_stored_duplicates_changes_nothing() {
    let (first, second) =
        (r#"{"name": "leader", "votes": 1}"#, r#"{"name": "leader", "votes": 20}"#);
    let list = |a, b| format!(r#"{{"members": [{a}, {b}]}}"#);
    assert_eq!(update::<Cluster>(&list(first, second), &list(second, first)), NONE);
}

#[test]
fn cel_runs_again_on_whatever_it_can_tell_apart() {
    #[derive(Default, Deserialize, Validate)]
    #[serde(default)]
    #[k8s(cel(rule = "!has(self.hosts)"))]
    struct Spec {
        hosts: Option<Vec<i32>>,
        #[k8s(format = "k8s-quantity", cel(rule = "self.endsWith('Gi')"))]
        size: Option<String>,
        #[k8s(list_type = "set", cel(rule = "self.isSorted()"))]
        ports: Vec<i32>,
    }
    assert_eq!(update::<Spec>("{}", r#"{"hosts": []}"#), [": cel"]);
    assert_eq!(update::<Spec>(r#"{"size": "1Gi"}"#, r#"{"size": "1024Mi"}"#), ["size: cel"]);
    assert_eq!(update::<Spec>(r#"{"ports": [1, 2]}"#, r#"{"ports": [2, 1]}"#), ["ports: cel"]);
    // The stored value failed as well, and means the same.
    assert_eq!(update::<Spec>(r#"{"size": "1Mi"}"#, r#"{"size": "1024Ki"}"#), NONE);
}
