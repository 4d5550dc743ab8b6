use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use validation_runtime::Validate;
use validation_tests::{OK, brief, create, update};

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Limits {
    replicas: Option<u8>,
    #[k8s(format = "k8s-quantity")]
    memory: Option<String>,
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Spec {
    limits: Option<Limits>,
    #[k8s(maximum = field(limits.replicas, or = 3))]
    replicas: i64,
    #[k8s(format = "k8s-quantity", maximum = field(limits.memory))]
    memory: Option<String>,
    #[k8s(max_items = 1, each_val(multiple_of = field(replicas)))]
    shards: Vec<i32>,
    note: String,
}

#[test]
fn a_default_stands_in_for_none() {
    assert_eq!(create::<Spec>(r#"{"replicas":4}"#), ["replicas: maximum"]);
    assert_eq!(create::<Spec>(r#"{"replicas":4,"limits":{"replicas":4}}"#), OK);
    assert_eq!(
        update::<Spec>(r#"{"replicas":4,"limits":{"replicas":4}}"#, r#"{"replicas":4}"#),
        ["replicas: maximum"]
    );
    assert_eq!(
        update::<Spec>(r#"{"replicas":4}"#, r#"{"replicas":4,"limits":{"replicas":3}}"#),
        OK
    );
}

#[test]
fn a_reference_is_rechecked_only_when_one_of_its_values_changes() {
    let spec = |memory, limit, note| {
        format!(r#"{{"memory":"{memory}","limits":{{"memory":"{limit}"}},"note":"{note}"}}"#)
    };
    let stored = spec("2Gi", "1Gi", "");
    assert_eq!(create::<Spec>(&stored), ["memory: maximum"]);
    assert_eq!(update::<Spec>(&stored, &spec("2048Mi", "1024Mi", "edited")), OK);
    assert_eq!(update::<Spec>(&stored, &spec("2Gi", "1.5Gi", "")), ["memory: maximum"]);
}

#[test]
fn a_reference_runs_behind_a_failed_gate() {
    assert_eq!(
        create::<Spec>(r#"{"replicas":2,"shards":[2,3]}"#),
        ["shards: maxItems", "shards[1]: multipleOf"]
    );
    assert_eq!(create::<Spec>(r#"{"replicas":0,"shards":[1]}"#), ["shards[0]: multipleOf"]);
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Volume {
    size: i32,
    name: String,
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Pod {
    #[k8s(list_type = "map", list_map_key = name)]
    volumes: Option<Vec<Volume>>,
    #[k8s(each_val(key_of = field(volumes)))]
    mounts: Vec<String>,
    ports: BTreeMap<u16, String>,
    #[k8s(optional, key_of = field(ports))]
    main_port: i32,
    zones: BTreeSet<String>,
    #[k8s(each_key(key_of = field(zones)))]
    weights: BTreeMap<String, i32>,
}

#[test]
fn key_of_names_an_item_or_a_key() {
    let valid = r#"{"volumes":[{"name":"a"}],"mounts":["a"],"ports":{"80":""},"main_port":80,"zones":["z"],"weights":{"z":1}}"#;
    let dangling = r#"{"mounts":["a"],"main_port":80,"weights":{"z":1}}"#;
    assert_eq!(create::<Pod>(valid), OK);
    assert_eq!(create::<Pod>("{}"), OK);
    assert_eq!(
        update::<Pod>(valid, dangling),
        ["mounts[0]: keyOf", "main_port: keyOf", "weights: keyOf"]
    );
    assert_eq!(update::<Pod>(dangling, &dangling.replace(r#""z":1"#, r#""z":2"#)), OK);
}

#[test]
fn key_of_finds_names_in_a_long_list() {
    let volumes = (0..100).map(|name| Volume { name: name.to_string(), size: 0 });
    let pod = Pod {
        volumes: Some(volumes.collect()),
        mounts: (0..=100).map(|name| name.to_string()).collect(),
        ..Pod::default()
    };
    assert_eq!(brief(&pod.validate().unwrap_err()), ["mounts[100]: keyOf"]);
}

#[test]
fn tags_on_a_struct_reach_its_fields() {
    #[derive(Default, Deserialize, Validate)]
    #[serde(default)]
    #[k8s(subfield(status, subfield(size, maximum = field(spec.size))), subfield(spec, subfield(name, immutable)))]
    struct Claim {
        spec: Volume,
        status: Option<Volume>,
    }
    assert_eq!(create::<Claim>(r#"{"status":{"size":1}}"#), ["status.size: maximum"]);
    assert_eq!(update::<Claim>("{}", r#"{"spec":{"name":"a"}}"#), ["spec.name: immutable"]);
}

#[test]
fn an_unchanged_immutable_value_is_judged_again_when_its_limit_moves() {
    #[derive(Deserialize, Validate)]
    struct Pool {
        limit: i32,
        #[k8s(immutable, maximum = field(limit))]
        size: i32,
        #[k8s(each_val(immutable, maximum = field(limit)))]
        zones: BTreeMap<String, i32>,
    }
    let pool = |limit: i32| format!(r#"{{"limit":{limit},"size":5,"zones":{{"a":5}}}}"#);
    assert_eq!(update::<Pool>(&pool(4), &pool(4)), OK);
    assert_eq!(update::<Pool>(&pool(9), &pool(3)), ["size: maximum", "zones[a]: maximum"]);
}
