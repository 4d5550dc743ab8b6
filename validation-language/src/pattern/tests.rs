use super::{check, compile, size};

fn found(pattern: &str, text: &str) -> Option<String> {
    compile(pattern).unwrap().find(text).map(|found| found.as_str().to_owned())
}

#[test]
fn patterns_mean_what_they_mean_in_go() {
    for (pattern, text, expected) in [
        (r"[\w-.]+", "é a-b.c", Some("a-b.c")),
        (r"\Qa.*\E+", "ab a.**", Some("a.**")),
        (r"\Q(a", "(a", Some("(a")),
        ("[a&&b]+", "a&b", Some("a&b")),
        ("[a~~b]+", "a~b", Some("a~b")),
        ("[+--]+", "+,-", Some("+,-")),
        ("[[a]+]", "[a]", Some("[a]")),
        ("[]a-]+", "]-a", Some("]-a")),
        ("[[:^alpha:]x]+", "a1xé", Some("1xé")),
        (r"\d|\s|\w", "٣\u{a0}é\x0b", None),
        (r"\bb", "éb", Some("b")),
        ("a{,2}|b{01}|{", "aa b{01}", Some("b{01}")),
        (r"\101\0\x41\x{e9}\v", "A\0Aé\x0b", Some("A\0Aé\x0b")),
        (r"\<a\>\ ", "<a> ", Some("<a> ")),
        ("(?i)a(?-i:b)|c", "AB C", Some("C")),
        ("(a(?i))b", "aB", None),
        ("(?U)a+", "aa", Some("a")),
        ("(?U)a+?", "aa", Some("aa")),
        ("a(?i)*", "aaA", Some("aa")),
        ("(?m)^b$", "a\nb\nc", Some("b")),
        ("a$", "a\n", None),
        ("(?s)a.", "a\n", Some("a\n")),
        ("(?P<1>a)(?<1>b)", "ab", Some("ab")),
        (r"\p{Greek}\p{^L}\PN\p{lowercase letter}", "α1.é", Some("α1.é")),
        (r"[\x{d000}-\x{dfff}]|\p{Cs}", "\u{e000}\u{d7ff}", Some("\u{d7ff}")),
    ] {
        assert_eq!(found(pattern, text).as_deref(), expected, "{pattern}");
    }
}

#[test]
fn what_go_refuses_is_refused() {
    let patterns = r"( ) [ [] [z-a] [a-\d] [\b] [[:wort:]] \ \1 \8 \e \Z \é \u0041 \xf \x{} \x{+1}
        \x{110000} * |+ (?i)* a** a*+ a{2}{3} a{2,1} a{1001} (a{50}){21} (?x)a (?=a) (?<=a) (?i-)
        (?P<>a) (?P=a) \p \p{L \p{Grek} \p{Alphabetic} \p{sc=Greek}";
    for pattern in patterns.split_whitespace() {
        assert!(check(pattern).is_err() && compile(pattern).is_err(), "{pattern}");
    }
    assert!(check("(a{50}){20}").is_ok());
}

#[test]
fn every_unicode_class_compiles() {
    for name in super::unicode::CATEGORIES.split(' ').chain(super::unicode::SCRIPTS.split(' ')) {
        assert!(compile(&format!(r"\p{{{name}}}")).is_ok(), "{name}");
    }
}

#[test]
fn depth_and_size_are_bounded() {
    let nested = |depth| format!("{}a{}", "(b|c".repeat(depth), ")".repeat(depth));
    assert!(compile(&nested(100)).is_ok());
    assert!(check(&nested(101)).is_err() && check(&"(".repeat(100_000)).is_err());
    assert!(check(&format!("a{}", "*(?i)".repeat(1000))).is_err());
    assert!(size(r"\pL{100}").unwrap() > 100 * size("[a-z]{100}").unwrap());
    assert!(check(&format!(r"({}){{1000}}", r"\pL".repeat(10))).is_err());
}
