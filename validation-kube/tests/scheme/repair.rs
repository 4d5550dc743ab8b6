//! Updates of stored objects that today's types cannot read.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use validation_runtime::Validate;

use crate::{NONE, as_widget, brief, scheme_of, write};

#[derive(Deserialize, Validate)]
struct Widget {
    spec: Spec,
}

#[derive(Deserialize, Validate)]
struct Spec {
    #[k8s(immutable)]
    engine: String,
    #[k8s(immutable, maximum = 10)]
    size: i32,
    #[k8s(maximum = field(size))]
    used: i32,
    #[k8s(max_length = 3)]
    zone: String,
    #[k8s(list_type = "map", list_map_key = name)]
    disks: Vec<Disk>,
    source: Source,
}

#[derive(Deserialize, Validate)]
struct Disk {
    name: String,
    #[k8s(monotonic)]
    blocks: i32,
    #[k8s(minimum = 1)]
    speed: i32,
}

#[derive(Deserialize, Validate)]
#[serde(tag = "type")]
enum Source {
    Git {
        #[k8s(immutable)]
        url: String,
        depth: i32,
    },
}

/// A readable object, with a `zone` that only ratcheting lets stay, after these edits to its spec.
fn widget(edits: &[(&str, Value)]) -> Value {
    let mut object = json!({"metadata": {"finalizers": ["a"]}, "spec": {
        "engine": "a", "size": 5, "used": 4, "zone": "too long",
        "disks": [{"name": "a", "blocks": 5, "speed": 1}, {"name": "b", "blocks": 9, "speed": 1}],
        "source": {"type": "Git", "url": "a", "depth": 1},
    }});
    for (path, value) in edits {
        *object["spec"].pointer_mut(path).unwrap() = value.clone();
    }
    object
}

fn update(old: &Value, new: &Value) -> Vec<String> {
    brief(write(&scheme_of(as_widget::<Widget>()), new, Some(old)).errors())
}

fn unreadable_objects() -> Vec<Value> {
    let mut without_size = widget(&[]);
    without_size["spec"].as_object_mut().unwrap().remove("size");
    let everywhere = ["/size", "/disks/0/speed", "/disks/1/speed", "/source/depth"];
    vec![
        without_size,
        widget(&[("/size", json!("big"))]),
        widget(&everywhere.map(|it| (it, json!("?")))),
    ]
}

#[test]
fn only_metadata_may_change_without_a_repair() {
    let old = widget(&[("/size", json!("big"))]);
    let mut new = old.clone();
    new["metadata"] = json!({"labels": {"a": "b"}});
    assert_eq!(update(&old, &new), NONE);
    new["spec"]["engine"] = json!("b");
    assert_eq!(update(&old, &new), ["TypeInvalid spec.size"]);
}

#[test]
fn a_readable_object_cannot_be_made_unreadable() {
    assert_eq!(
        update(&widget(&[]), &widget(&[("/size", json!("big"))])),
        ["TypeInvalid spec.size"]
    );
}

#[test]
fn a_repair_passes_and_ratchets_the_readable_fields() {
    for old in unreadable_objects() {
        assert_eq!(update(&old, &widget(&[])), NONE, "{old}");
    }
}

#[test]
fn a_repaired_value_is_checked_as_on_create() {
    for old in unreadable_objects() {
        assert_eq!(update(&old, &widget(&[("/size", json!(11))])), ["Invalid spec.size"], "{old}");
        assert_eq!(update(&old, &widget(&[("/size", json!(3))])), ["Invalid spec.used"], "{old}");
    }
    let old = widget(&[("/disks/1/speed", json!("fast"))]);
    let new = widget(&[("/disks/1/speed", json!(0))]);
    assert_eq!(update(&old, &new), ["Invalid spec.disks[1].speed"]);
}

#[test]
fn transition_rules_on_readable_fields_hold_during_a_repair() {
    let new = widget(&[
        ("/engine", json!("b")),
        ("/source/url", json!("b")),
        ("/disks", json!([{"name": "b", "blocks": 8, "speed": 1}])),
    ]);
    let expected =
        ["Invalid spec.disks[0].blocks", "Invalid spec.engine", "Invalid spec.source.url"];
    for old in unreadable_objects() {
        assert_eq!(update(&old, &new), expected, "{old}");
    }
}

#[test]
fn a_value_repaired_in_a_moved_item_is_still_checked() {
    let old = widget(&[("/disks/0/speed", json!("fast"))]);
    let disks =
        json!([{"name": "b", "blocks": 9, "speed": 1}, {"name": "a", "blocks": 5, "speed": 0}]);
    assert_eq!(update(&old, &widget(&[("/disks", disks)])), ["Invalid spec.disks[1].speed"]);
}

#[test]
fn a_value_repaired_in_a_shortened_list_is_still_checked() {
    let old = widget(&[("/disks/1/speed", json!("fast"))]);
    let only_b = |speed| widget(&[("/disks", json!([{"name": "b", "blocks": 9, "speed": speed}]))]);
    assert_eq!(update(&old, &only_b(1)), NONE);
    assert_eq!(update(&old, &only_b(0)), ["Invalid spec.disks[0].speed"]);
    assert_eq!(update(&old, &widget(&[("/disks", json!([]))])), NONE);
}

#[test]
fn removing_an_unreadable_object_counts_as_a_removal() {
    #[derive(Default, Deserialize, Validate)]
    #[serde(default)]
    struct Machine {
        #[k8s(list_type = "map", list_map_key = name, update(no_remove_item))]
        disks: Vec<Disk>,
        #[k8s(update(no_remove_item))]
        spares: BTreeMap<String, Disk>,
        #[k8s(update(no_unset))]
        boot: Option<Disk>,
        scratch: Option<Disk>,
    }
    let scheme = scheme_of(as_widget::<Machine>());
    let update = |old: &Value, new: Value| write(&scheme, &new, Some(old));
    let disk = |speed: Value| json!({"name": "a", "blocks": 1, "speed": speed});
    let unreadable = disk(json!("fast"));

    let listed = json!({"disks": [unreadable]});
    for emptied in [json!({"disks": []}), json!({})] {
        let refusal = update(&listed, emptied).errors().to_string();
        assert_eq!(refusal, r#"disks: Forbidden: the item {"name":"a"} may not be removed"#);
    }
    assert_eq!(brief(update(&listed, json!({"disks": [disk(json!(1))]})).errors()), NONE);

    let removal = |old: Value| brief(update(&old, json!({"boot": null})).errors());
    assert_eq!(removal(json!({"spares": {"a": unreadable}})), ["Forbidden spares[a]"]);
    assert_eq!(removal(json!({"boot": unreadable})), ["Invalid boot"]);
    assert_eq!(removal(json!({"scratch": unreadable})), NONE);
}

#[test]
fn a_repair_that_would_take_too_long_is_refused() {
    let disks = |speed: Value| {
        let disk = |name: i32| json!({"name": name.to_string(), "blocks": 1, "speed": speed});
        widget(&[("/disks", (0..200).map(disk).collect()), ("/engine", json!("a".repeat(1 << 20)))])
    };
    assert_eq!(update(&disks(json!("fast")), &disks(json!(1))), ["InternalError"]);
}
