use super::*;
use crate::Reason::{self, Invalid, TooLong};

type Format = fn(&str) -> Verdict;

fn reasons(format: Format, text: &str) -> Vec<Reason> {
    format(text).flaws().map(|flaw| flaw.reason()).collect()
}

fn a(count: usize) -> String {
    "a".repeat(count)
}

#[test]
fn details_point_at_the_character() {
    let cases: [(Format, &str, &str); 10] = [
        (k8s_short_name, "a\n", r"'\n' at position 2 is not allowed: use lower-case"),
        (k8s_short_name, "ab-", "'-' at position 3 is not allowed: start and end with"),
        (k8s_long_name, "a.-b", "'-' at position 3 is not allowed: start and end each part"),
        (k8s_long_name, "a-.b", "'-' at position 2"),
        (k8s_long_name, "a._b", "'_' at position 3"),
        (k8s_label_key, "a.b/c/d", "'/' at position 6"),
        (k8s_label_value, "a\u{202e}", r"'\u{202e}' at position 2"),
        (k8s_path_segment_name, "日本%", "'%' at position 3"),
        (k8s_resource_fully_qualified_name, "a/1", "'1' at position 3"),
        (k8s_uuid, "123e4567-e89b-12d3-a456-4266141740é", "'é' at position 35"),
    ];
    for (format, text, start) in cases {
        let detail = format(text).flaws().next().unwrap().detail(text);
        assert!(detail.starts_with(start), "{text:?}: {detail}");
    }
}

#[test]
fn details_name_the_part_of_the_wrong_length() {
    let detail = |text: &str| k8s_label_key(text).flaws().next().unwrap().detail(text);
    assert_eq!(detail("/a"), "the prefix before '/' must not be empty");
    assert_eq!(
        detail(&format!("a/{}", a(64))),
        "the name after '/' has 64 characters: use at most 63"
    );
}

#[test]
fn what_is_expected_does_not_depend_on_the_value() {
    let expected = |text| k8s_label_key(text).flaws().next().unwrap().expected();
    assert_eq!(expected("a b"), expected("/a"));
}

#[test]
fn too_long_and_invalid_are_independent() {
    assert_eq!(reasons(k8s_resource_pool_name, &format!("{}/b", a(253))), [TooLong]);
    assert_eq!(reasons(k8s_resource_pool_name, &format!("{}/b", a(254))), [Invalid, TooLong]);
    let qualified = |text: String| reasons(k8s_resource_fully_qualified_name, &text);
    assert_eq!(qualified(format!("{}/{}", a(63), a(32))), []);
    assert_eq!(qualified(format!("a/{}", a(33))), [TooLong]);
    assert_eq!(qualified(format!("{}/b", a(254))), [Invalid, TooLong]);
    assert_eq!(qualified(format!("a/b/{}", a(33))), [Invalid]);
}

#[test]
fn an_extended_resource_leaves_room_for_the_quota_prefix() {
    assert!(k8s_extended_resource_name(&format!("{}/b", a(244))).is_ok());
    assert!(k8s_extended_resource_name("requests/b").is_ok());
    for text in [&format!("{}/b", a(245)), "requests.a/b", "notkubernetes.io/b"] {
        assert_eq!(reasons(k8s_extended_resource_name, text), [Invalid], "{text}");
    }
}

#[test]
fn address_families_stay_apart() {
    assert!(ipv4("192.0.2.1").is_ok() && ipv6("::1").is_ok());
    assert!(
        !ipv4("::1").is_ok() && !ipv6("192.0.2.1").is_ok() && !ipv6("::ffff:192.0.2.1").is_ok()
    );
}
