//! The expected values are what kubectl 1.34 makes of the same text.

use serde_json::{Value as Json, json};

use super::{Documents, MAX_DOCUMENT_BYTES};

/// Each document as JSON, or as `LINE: MESSAGE`.
fn read(text: &str) -> Vec<Json> {
    let json = |document: super::Document| match document.parse() {
        Ok(node) => node.to_json(),
        Err(flaw) => format!("{}: {}", flaw.span.line, flaw.message).into(),
    };
    Documents::new(text.as_bytes()).map(|document| json(document.unwrap())).collect()
}

#[track_caller]
fn assert_refused(text: &str, message: &str) {
    let found = read(text);
    assert!(found[0].as_str().is_some_and(|it| it.contains(message)), "{found:?}");
}

#[test]
fn scalars_follow_yaml_1_1() {
    let booleans = "[y, Yes, ON, true, n, no, Off, yEs, 'yes']";
    assert_eq!(
        read(booleans),
        [json!([true, true, true, true, false, false, false, "yEs", "yes"])]
    );
    assert_eq!(read("[~, null, NULL, nULL, '']"), [json!([null, null, null, "nULL", ""])]);
    let integers = "[0755, 0o17, 089, -0x1F, 0b11, 1_000, +1, 00, 1e3, 1.0, 1., -0.0]";
    assert_eq!(read(integers), [json!([493, 15, 89, -31, 3, 1000, 1, 0, 1000, 1, 1, 0])]);
    assert_eq!(read("[.5, +.5, 1_0.5, 1.10, 1e30]"), [json!([0.5, 0.5, 10.5, 1.1, 1e30])]);
    for string in
        ["_1", "._5", "1e999", "1:30", "2024-01-01", "0x", "1e", "-inf", "0x1p3", "1.2.3", "5m"]
    {
        assert_eq!(read(string), [json!(string)]);
    }
    assert_refused(".inf", "infinity");
}

#[test]
fn tags_set_the_type() {
    let tagged =
        "[!!str 1, !!int '1', !!float 1, !!binary YWI=, !own 1, ! 1, !!bool yes, !!null '']";
    assert_eq!(read(tagged), [json!(["1", 1, 1, "ab", "1", "1", true, null])]);
    assert_refused("!!int a", "tag");
}

#[test]
fn keys_become_strings() {
    assert_eq!(
        read("{1: a, yes: b, 1.50: c, 0x10: d}"),
        [json!({"1": "a", "true": "b", "1.5": "c", "16": "d"})]
    );
    assert_refused("{~: a}", "a key must be");
    assert_refused("name: {{ .Values.name }}", "template");
}

#[test]
fn a_merge_overrides_what_is_above_it() {
    let merged =
        &read("- &b {a: 1, c: 1}\n- {a: 2, <<: *b, c: 3}\n- <<: [{a: 1}, {a: 2}]\n- '<<': 1")[0];
    assert_eq!(*merged, json!([{"a": 1, "c": 1}, {"a": 1, "c": 3}, {"a": 1}, {"<<": 1}]));
    assert_refused("<<: 1", "takes a map");
}

#[test]
fn documents_are_read_apart() {
    let found =
        read("---\n# comment\n---\n--- # c\r\na: 1\n---\nb: [\n---\n{\"c\": 1}\n{\"d\": 1}\n...\n");
    assert_eq!(found[..2], [json!(null), json!({"a": 1})]);
    assert!(found[2].as_str().unwrap().starts_with("7: not valid YAML"), "{found:?}");
    assert_eq!(found[3..], [json!({"c": 1}), json!({"d": 1})]);
}

#[test]
fn json_objects_may_share_a_line() {
    let text = "{\n\"a\": \"}{\"\n}{\"b\": 1} {\"c\": 1}";
    assert_eq!(read(text), [json!({"a": "}{"}), json!({"b": 1}), json!({"c": 1})]);
    let last = Documents::new(text.as_bytes()).last().unwrap().unwrap();
    let key = last.parse().unwrap().head();
    assert_eq!((key.line, key.column), (3, 12));
}

#[test]
fn what_kubectl_would_not_read_is_refused() {
    assert_eq!(read("a: 1\n----\nb: 1\n")[1], "2: only a comment may follow `---` on its line");
    assert_refused("a: 1\n...\nb: 1\n", "3: kubectl ignores this");
}

#[test]
fn yaml_that_is_too_new_for_kubectl_is_refused() {
    let cases = [
        ("a: 1\nargs: [http://a.test/x?y=1]", "2: not YAML that kubectl reads: inside `[]`"),
        ("[::1]", "in quotes"),
        ("{a\n: 1}", "on one line"),
        ("a: 1\n\t\nb: 1", "2: not YAML that kubectl reads: a tab"),
        ("-\ta", "a tab"),
        ("a: |\n  \tb", "a tab"),
        (r#"a: "a\/b""#, "only JSON"),
        ("---\n{\"a\": \"\\/\"}", "only JSON"),
        ("a: '\u{92}'", "control character"),
        ("a: b\u{2028}c", "end a line"),
        ("&a.b c", "anchor's name"),
    ];
    cases.iter().for_each(|(text, message)| assert_refused(text, message));
    let fine = "a:\tb?c\t# d\te\nf: [\n \t'?', \"\\\\/\"]\ng: |2\n  \th\n";
    assert_eq!(read(fine), [json!({"a": "b?c", "f": ["?", "\\/"], "g": "\th\n"})]);
}

#[test]
fn json_is_read_by_its_own_rules() {
    let text = "{\n\t\"a\"\n: \"\u{92}\u{7f}\\/\\ud83d\\ude00\"}";
    assert_eq!(read(&text.repeat(2)), vec![json!({"a": "\u{92}\u{7f}/\u{1f600}"}); 2]);
}

#[test]
fn a_block_at_the_end_gets_its_line_break() {
    assert_eq!(read("a: |\n  text"), [json!({"a": "text\n"})]);
}

#[test]
fn alias_bombs_are_refused() {
    let level = |n: usize| format!("a{}: &a{} [{}]\n", n + 1, n + 1, format!("*a{n},").repeat(10));
    assert_refused(
        &format!("a0: &a0 x\n{}", (0..30).map(level).collect::<String>()),
        "aliases expand",
    );
    assert_refused("&a [*a]", "its own anchor");
}

#[test]
fn deep_nesting_is_refused() {
    assert_refused(&"- ".repeat(100_000), "deeper than 128");
    assert_refused(&"[".repeat(100_000), "deeper than 128");
    let level = |n: usize| format!("- &a{} [*a{n}]\n", n + 1);
    assert_refused(
        &format!("- &a0 x\n{}", (0..200).map(level).collect::<String>()),
        "deeper than 128",
    );
}

#[test]
fn too_many_values_are_refused() {
    assert_refused(&"- a\n".repeat(super::MAX_NODES), "more than 1000000");
}

#[test]
fn an_invisible_cause_is_named() {
    assert_refused("a:\u{a0}1\nb: 2", "no-break space");
}

#[test]
fn an_oversized_document_does_not_hide_the_next() {
    let found = read(&format!("a: {}\nb: 1\n---\nc: [", "x".repeat(MAX_DOCUMENT_BYTES)));
    assert_eq!(found[0], "1: the document is larger than 32 MiB");
    assert!(found[1].as_str().unwrap().starts_with("4: not valid YAML"), "{found:?}");
}
