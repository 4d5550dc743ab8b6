use std::fs;

use serde_json::{Value, json};

use crate::{VALID, database, edited, operator};

/// The exit status, and each finding as `LINE:COLUMN FIELD REASON`.
pub fn check_with(arguments: &[&str], manifests: impl AsRef<[u8]>) -> (i32, Vec<String>) {
    let run = operator(&[&["check", "-", "--output", "json"], arguments].concat(), manifests);
    let report: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    let brief = |it: &Value| {
        let reason = it["reason"].as_str().unwrap_or("unreadable").trim_start_matches("FieldValue");
        format!("{}:{} {} {reason}", it["line"], it["column"], it["field"].as_str().unwrap_or("-"))
    };
    (run.code, report["findings"].as_array().unwrap().iter().map(brief).collect())
}

#[track_caller]
fn assert_finds(manifests: impl AsRef<[u8]>, code: i32, findings: &[&str]) {
    assert_eq!(
        check_with(&[], manifests),
        (code, findings.iter().map(|it| it.to_string()).collect())
    );
}

pub fn against(old: &str, arguments: &[&str], new: &str) -> (i32, Vec<String>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, old).unwrap();
    check_with(&[arguments, &["--old", file.path().to_str().unwrap()]].concat(), new)
}

#[test]
fn a_valid_file_passes() {
    let run = operator(&["check", "manifests/valid.yaml"], "");
    assert_eq!((run.code, &*run.stdout), (0, "1 object checked, 0 invalid\n"));
}

#[test]
fn an_error_shows_its_line_with_no_colour_in_a_pipe() {
    let run = operator(&["check", "manifests/invalid.yaml"], "");
    let first = "\
error: spec.replicas: Invalid value: 0: must be at least 1
 --> manifests/invalid.yaml:8:13
  |
8 |   replicas: 0
  |             ^ in Database \"invoices\"
";
    let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(spaced(&run.stdout).starts_with(&spaced(first)), "{}", run.stdout);
    assert!(
        run.stdout.contains("password: ***") && !run.stdout.contains("hunter2"),
        "{}",
        run.stdout
    );
    assert_eq!(run.code, 1);
}

#[test]
fn github_gets_annotations() {
    let run =
        operator(&["check", "-", "-o", "github"], edited("name: orders", "name: \"a,%\\n::b\""));
    let start =
        r#"::error file=<stdin>,line=4,col=9,title=Database "a%2C%25\n%3A%3Ab"::metadata.name: "#;
    assert!(run.stdout.starts_with(start) && run.stdout.lines().count() == 2, "{}", run.stdout);
}

#[test]
fn two_users_cannot_share_a_secret() {
    assert_finds(edited("orders-reporting", "orders-app"), 1, &["16:7 spec.users[1] Duplicate"]);
}

#[test]
fn a_warning_does_not_fail() {
    let short = edited("retentionDays: 30", "retentionDays: 3");
    assert_finds(short, 0, &["21:20 spec.backup.retentionDays Invalid"]);
}

#[test]
fn mistakes_of_form_are_found_at_their_lines() {
    assert_finds(edited("    sizeGib: 100\n", ""), 1, &["9:3 spec.storage.sizeGib Required"]);
    assert_finds(edited("className", "classname"), 1, &["12:5 spec.storage.classname Forbidden"]);
    assert_finds(
        edited("  replicas: 3", "  replicas: 3\n  replicas: 3"),
        1,
        &["9:3 spec.replicas Duplicate"],
    );
    assert_finds(edited("replicas: 3", "replicas: '3'"), 1, &["8:13 spec.replicas TypeInvalid"]);
    assert_finds(edited("name: app", "name: no"), 1, &["14:13 spec.users[0].name TypeInvalid"]);
    assert_finds(edited("Postgres", "Oracle"), 1, &["6:11 spec.engine NotSupported"]);
}

#[test]
fn metadata_is_checked() {
    let with = |metadata: &str| edited("  name: orders\n", &format!("  {metadata}\n"));
    assert_finds(with("name: Orders"), 1, &["4:9 metadata.name Invalid"]);
    assert_finds(with("namespace: a"), 1, &["3:1 metadata.name Required"]);
    assert_finds(
        with("{generateName: a-, namespace: a.b}"),
        1,
        &["4:33 metadata.namespace Invalid"],
    );
    let labels = ["4:22 metadata.labels Invalid", "4:34 metadata.labels Invalid"];
    assert_finds(with("{name: a, labels: {a b: ok, c: d/e}}"), 1, &labels);
    assert_finds(with("{name: a, annotations: {Example.com/a: b c}}"), 0, &[]);
    let large = format!("{{name: a, annotations: {{a: {}}}}}", "x".repeat(256 << 10));
    assert_finds(with(&large), 1, &["4:13 metadata.annotations TooLong"]);
}

#[test]
fn a_slip_in_our_type_is_an_error_and_other_types_are_skipped() {
    assert_finds(edited("kind: Database", "kind: Databse"), 1, &["2:7 kind NotSupported"]);
    for slip in ["example.com/v2", "exmaple.com/v1", "v1"] {
        assert_finds(edited("example.com/v1", slip), 1, &["1:13 apiVersion NotSupported"]);
    }
    let others = format!(
        "{VALID}---\napiVersion: v1\nkind: Secret\n---\n{}",
        edited("example.com", "other.io")
    );
    assert_eq!(
        operator(&["check", "-"], others).stdout,
        "1 object checked, 0 invalid, 2 of other kinds skipped\n"
    );
}

#[test]
fn a_flag_skips_our_kinds_that_are_not_registered() {
    let manifests = format!("{VALID}---\n{}", edited("kind: Database", "kind: Backup"));
    assert_eq!(check_with(&[], &manifests).0, 1);
    assert_eq!(check_with(&["--skip-unregistered"], &manifests), (0, vec![]));
    assert_eq!(check_with(&["--skip-unregistered"], edited("com/v1", "com/v2")).0, 1);
}

#[test]
fn nothing_to_check_is_not_success() {
    for nothing in ["", "---\n# empty\n", "apiVersion: v1\nkind: Secret\n"] {
        let run = operator(&["check", "-"], nothing);
        assert!(run.code == 2 && run.stderr.contains("example.com/v1 Database"), "{run:?}");
    }
    assert_eq!(operator(&["check", "manifests/valid.yaml", "missing.yaml"], "").code, 2);
}

#[test]
fn a_bad_document_does_not_hide_the_next() {
    let manifests = format!("a: b: c\n---\n{}", edited("replicas: 3", "replicas: 0"));
    assert_finds(manifests, 2, &["1:5 - unreadable", "10:13 spec.replicas Invalid"]);
}

#[test]
fn the_encoding_changes_nothing() {
    let bad = edited("replicas: 3", "replicas: 0");
    let utf16: Vec<u8> =
        format!("\u{feff}{bad}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [format!("\u{feff}{bad}").into_bytes(), bad.replace('\n', "\r\n").into_bytes(), utf16]
    {
        assert_finds(bytes, 1, &["8:13 spec.replicas Invalid"]);
    }
}

#[test]
fn lists_are_opened_and_other_items_stay_out_of_the_line() {
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "stringData": {"z": "hunter2"}});
    let list =
        json!({"apiVersion": "v1", "kind": "List", "items": [secret, database("a", 0), secret]});
    let run = operator(&["check", "-"], list.to_string());
    assert!(
        run.stdout.ends_with("1 object checked, 1 invalid, 2 of other kinds skipped\n"),
        "{run:?}"
    );
    assert!(run.stdout.contains("\"replicas\":0") && !run.stdout.contains("hunter2"), "{run:?}");

    let item = json!({"metadata": {"name": "a"}, "spec": database("a", 1)["spec"]});
    assert_finds(
        json!({"apiVersion": "example.com/v1", "kind": "DatabaseList", "items": [item]})
            .to_string(),
        0,
        &[],
    );
}

#[test]
fn folders_are_searched_for_manifests() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.yaml", "deep/b.yml", "deep/notes.txt", ".git/c.yaml"] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, VALID).unwrap();
    }
    let run = operator(&["check", folder.path().to_str().unwrap()], "");
    assert_eq!(run.stdout, "2 objects checked, 0 invalid\n");
}

#[test]
fn old_objects_ratchet() {
    let old = edited("replicas: 3", "replicas: 12");
    assert_eq!(against(&old, &[], &old.replace("version: 17", "version: 18")), (0, vec![]));
    let downgrade = against(&old, &[], &old.replace("version: 17", "version: 16"));
    assert_eq!(downgrade, (1, vec!["7:12 spec.version Invalid".into()]));
    assert_eq!(against(&old.replace("/v1", "/v1beta1"), &[], &old).0, 0);
    assert_eq!(against(&old.replace("name: orders", "name: other"), &[], &old).0, 1);

    let stored = old.replace("name: orders", "name: orders\n  namespace: shop");
    assert_eq!(against(&stored, &[], &old).0, 1);
    assert_eq!(against(&stored, &["--namespace", "shop"], &old).0, 0);
    assert_eq!(against(&format!("{old}---\n{VALID}"), &[], &old).0, 2);
}

#[test]
fn status_is_written_only_through_its_subresource() {
    let new = format!("{VALID}status: {{replicas: -1}}\n");
    assert_finds(&new, 0, &[]);
    let (code, findings) =
        against(VALID, &["--subresource", "/status"], &new.replace(": 17", ": 16"));
    assert!(code == 1 && findings.iter().all(|it| it.contains(" status.")), "{findings:?}");
    assert_eq!(operator(&["check", "-", "--subresource", "/staus"], VALID).code, 2);
}

#[test]
fn gates_are_off_until_enabled() {
    let pooled = format!("{VALID}  pooler: {{minConnections: 1, maxConnections: 2}}\n");
    assert_finds(&pooled, 1, &["23:3 spec.pooler Forbidden"]);
    assert_eq!(check_with(&["--enable", "ConnectionPooling"], &pooled), (0, vec![]));
    let run = operator(&["check", "-", "--enable", "ConectionPooling"], &pooled);
    assert!(run.code == 2 && run.stderr.contains("did you mean"), "{run:?}");
}

#[test]
fn escape_codes_do_not_reach_the_terminal() {
    let run = operator(
        &["check", "-"],
        edited("name: app", "\"\\e[2J\": a\n      name: \"\\e[2J\" # \u{9b}2J"),
    );
    assert!(run.code != 0 && !run.stdout.contains(['\u{1b}', '\u{9b}']), "{run:?}");
}
