use super::*;
use crate::Reason::{self, Invalid, TooLong};

fn reasons(format: &str, text: &str) -> Vec<Reason> {
    Format::named(format).unwrap().flaws(text, true).map(|(reason, _)| reason).collect()
}

fn detail(format: &str, text: &str, may_quote: bool) -> String {
    Format::named(format).unwrap().flaws(text, may_quote).next().unwrap().1.into()
}

fn accepts(format: &str, text: &str) -> bool {
    Format::named(format).unwrap().accepts(text)
}

fn a(count: usize) -> String {
    "a".repeat(count)
}

#[test]
fn details_point_at_the_character() {
    let cases: [(&str, &str, &str); 10] = [
        ("k8s-short-name", "a\n", r"'\n' at position 2 is not allowed: use lower-case"),
        ("k8s-short-name", "ab-", "'-' at position 3 is not allowed: start and end with"),
        ("k8s-long-name", "a.-b", "'-' at position 3 is not allowed: start and end each part"),
        ("k8s-long-name", "a-.b", "'-' at position 2"),
        ("k8s-long-name", "a._b", "'_' at position 3"),
        ("k8s-label-key", "a.b/c/d", "'/' at position 6"),
        ("k8s-label-value", "a\u{202e}", r"'\u{202e}' at position 2"),
        ("k8s-path-segment-name", "日本%", "'%' at position 3"),
        ("k8s-resource-fully-qualified-name", "a/1", "'1' at position 3"),
        ("k8s-uuid", "123e4567-e89b-12d3-a456-4266141740é", "'é' at position 35"),
    ];
    for (format, text, start) in cases {
        let detail = detail(format, text, true);
        assert!(detail.starts_with(start), "{text:?}: {detail}");
    }
}

#[test]
fn details_name_the_part_of_the_wrong_length() {
    let detail = |text: &str| detail("k8s-label-key", text, true);
    assert_eq!(detail("/a"), "the prefix before '/' must not be empty");
    assert_eq!(
        detail(&format!("a/{}", a(64))),
        "the name after '/' has 64 characters: use at most 63"
    );
}

#[test]
fn what_is_expected_does_not_depend_on_the_value() {
    let expected = |text| detail("k8s-label-key", text, false);
    assert_eq!(expected("a b"), expected("/a"));
}

#[test]
fn too_long_and_invalid_are_independent() {
    assert_eq!(reasons("k8s-resource-pool-name", &format!("{}/b", a(253))), [TooLong]);
    assert_eq!(reasons("k8s-resource-pool-name", &format!("{}/b", a(254))), [Invalid, TooLong]);
    let qualified = |text: String| reasons("k8s-resource-fully-qualified-name", &text);
    assert_eq!(qualified(format!("{}/{}", a(63), a(32))), []);
    assert_eq!(qualified(format!("a/{}", a(33))), [TooLong]);
    assert_eq!(qualified(format!("{}/b", a(254))), [Invalid, TooLong]);
    assert_eq!(qualified(format!("a/b/{}", a(33))), [Invalid]);
}

#[test]
fn an_extended_resource_leaves_room_for_the_quota_prefix() {
    assert!(accepts("k8s-extended-resource-name", &format!("{}/b", a(244))));
    assert!(accepts("k8s-extended-resource-name", "requests/b"));
    for text in [&format!("{}/b", a(245)), "requests.a/b", "notkubernetes.io/b"] {
        assert_eq!(reasons("k8s-extended-resource-name", text), [Invalid], "{text}");
    }
}

#[test]
fn address_families_stay_apart() {
    assert!(accepts("ipv4", "192.0.2.1") && accepts("ipv6", "::1"));
    assert!(
        !accepts("ipv4", "::1")
            && !accepts("ipv6", "192.0.2.1")
            && !accepts("ipv6", "::ffff:192.0.2.1")
    );
}

#[test]
fn formats_from_other_standards_follow_the_api_server() {
    let sha = "0123456789abcdef".repeat(4);
    let image = format!("a|Example.com:5000/a/b__c:V1.0|[::1]/a@sha256:{sha}");
    for (format, valid, invalid) in [
        ("uri", "https://example.com/a b|/a|mailto:a|*", "|example.com|https://a b|/%"),
        ("hostname", "a-b.example.com|localhost|a-b|€.éé", "|my-host|a.b|a.c0m|a..com|a.com."),
        ("email", r#"a@b|A <a@[::1]>|"a b"@c (d)|g: a@b;"#, "|a|a@|a..b@c|a@b, c@d|<a@b|g:;"),
        ("mac", "00:00:5e:00:53:01|0000.5E00.5301.0000", "|00:00:5e:00:53|00:00-5e:00:53:01"),
        ("host-port", "A.b:1|192.0.2.1:65535|[::1]:443", "|a|:1|a:0|a:65536|a:080|::1:80|[a]:1"),
        ("k8s-config-key", "tls.crt|.a|1_B-|a..", "|.|..|..a|a/b|a b"),
        ("k8s-relative-path", "|.|a//b/|..a/b../...", "/|/a|..|../a|a/..|a/../b"),
        ("semver", "1.2.3|1.2.3-rc.1+01", "|1.2|v1.2.3|1.2.03"),
        (
            "k8s-cron",
            "*/5 0-6,9 ? JAN-mar sun|@daily|@every 1h30m",
            "|* * * *|60 * * * *|* * * * 7|5-1 * * * *|*/0 * * * *|@every 1d|TZ=UTC * * * * *",
        ),
        ("image-reference", &image, "|A|a/|a___b|a:|a:-1|a@sha256:abc|a:b/c"),
    ] {
        valid.split('|').for_each(|text| assert!(accepts(format, text), "{format}: {text}"));
        invalid.split('|').for_each(|text| assert!(!accepts(format, text), "{format}: {text}"));
    }
}

#[cfg(feature = "regex")]
#[test]
fn the_tables_of_letters_and_symbols_are_unicodes() {
    let all = String::from_iter('\0'..=char::MAX);
    for (class, has) in [("L", unicode::is_letter as fn(char) -> bool), ("S", unicode::is_symbol)] {
        let regex = regex::Regex::new(&format!(r"[\p{{{class}}}&&\p{{age=15.0}}]+")).unwrap();
        let members = regex.find_iter(&all).flat_map(|run| run.as_str().chars());
        assert!(members.eq(all.chars().filter(|it| has(*it))), "{class}");
    }
}
