use serde_json::json;

use crate::{database, operator};

#[test]
fn failures_are_counted_by_rule_with_every_stage_enforced() {
    let mut items: Vec<_> = (0..5).map(|n| database(&format!("big-{n}"), 12)).collect();
    items[0]["spec"]["backup"] = json!({"interval": "1h", "retentionDays": 3, "bucket": "b"});
    items[1]["spec"]["users"] =
        json!([{"name": "a", "password": "hunter2"}, {"name": "b", "password": "hunter2"}]);
    items.extend([database("fine", 1), json!({"apiVersion": "v1", "kind": "Secret"})]);
    let run = operator(&["audit", "-"], json!({"items": items, "kind": "List"}).to_string());
    let headings: Vec<_> =
        run.stdout.lines().filter(|line| !line.starts_with("        ")).collect();
    let expected = [
        "example.com/v1 Database: 5 of 6 objects would be refused",
        "      5  spec.replicas: maximum = 9",
        "      1  spec.backup.retentionDays: warn(minimum = 7)",
        "      1  spec.users[*].password: min_length = 12",
        "1 object of other kinds skipped",
    ];
    assert_eq!((run.code, headings), (1, expected.into()));
    assert!(
        run.stdout.contains("big-2: spec.replicas") && !run.stdout.contains("big-3"),
        "{run:?}"
    );
    assert!(!run.stdout.contains("hunter2"));
}

#[test]
fn an_object_that_no_longer_deserialises_is_counted() {
    let mut object = database("a", 1);
    object["spec"]["engine"] = "Oracle".into();
    let run = operator(&["audit", "-"], object.to_string());
    assert!(run.code == 1 && run.stdout.contains("1  spec.engine: Unsupported value"), "{run:?}");
}

#[test]
fn clean_objects_pass() {
    let run = operator(&["audit", "-"], database("a", 1).to_string());
    assert_eq!(
        (run.code, &*run.stdout),
        (0, "example.com/v1 Database: 0 of 1 object would be refused\n")
    );
}

#[test]
fn input_that_cannot_be_audited_is_not_success() {
    let unknown_version = database("a", 1).to_string().replace("/v1", "/v9");
    let foreign = r#"{"apiVersion": "v1", "kind": "Secret"}"#;
    for input in ["", "kind: List", "{}", r#"{"items": ["#, foreign, &unknown_version] {
        let run = operator(&["audit", "-"], input);
        assert!(run.code == 2 && run.stdout.is_empty(), "{input}: {run:?}");
    }
}
