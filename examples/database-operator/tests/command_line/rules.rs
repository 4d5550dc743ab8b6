use std::fs;

use crate::{Run, operator};

fn diff(snapshot: &str, arguments: &[&str]) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, snapshot).unwrap();
    operator(&[&["diff", file.path().to_str().unwrap()], arguments].concat(), "")
}

fn snapshot() -> String {
    operator(&["rules", "--output", "json"], "").stdout
}

#[test]
fn the_reference_has_a_row_for_each_field_with_rules() {
    let page = operator(&["rules"], "").stdout;
    let rows = [
        "## `example.com/v1beta1 Database`",
        "| `spec.replicas` | integer, must be present | `minimum = 1`, `maximum = 9` |",
        "| `spec.engine` | string, must be present | one of `\"Postgres\"` `\"MySQL\"`, `immutable` |",
        "| `spec.extensions[*]` | string | `min_length = 1`, `max_length = 63` |",
        "| `spec.pooler` | object | `if_disabled(\"ConnectionPooling\", forbidden)` |",
    ];
    for row in rows {
        assert!(page.lines().any(|line| line == row), "{row} is not in\n{page}");
    }
}

#[test]
fn a_fresh_snapshot_is_stable_and_shows_no_change() {
    assert_eq!(snapshot(), snapshot());
    let run = diff(&snapshot(), &[]);
    assert_eq!((run.code, &*run.stdout), (0, "0 changes, 0 unsafe\n"));
}

#[test]
fn an_unsafe_change_fails() {
    let run = diff(&snapshot().replace("\"integer\": 365", "\"integer\": 730"), &[]);
    let line =
        "UNSAFE tightening at spec.backup.retentionDays: `maximum = 730` became `maximum = 365`";
    assert!(run.code == 1 && run.stdout.contains(line), "{run:?}");
    let run = diff(&snapshot(), &["--enable", "ConnectionPooling"]);
    assert!(run.code == 1 && run.stdout.contains("UNSAFE loosening at spec.pooler"), "{run:?}");
}

#[test]
fn a_file_that_is_no_snapshot_is_trouble() {
    let run = diff("# Validation rules", &[]);
    assert!(run.code == 2 && run.stderr.contains("not a rule snapshot"), "{run:?}");
}
