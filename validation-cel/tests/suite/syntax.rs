//! Parsing and printing.

use validation_cel::{Expr, Literal, Member, Op, Position, Rule, Value, is_identifier};

use crate::parity::grammar::Generator;
use crate::support::{assert_refused, assert_rules};

#[test]
fn literals_are_read_as_the_api_server_reads_them() {
    assert_rules(
        &r#"a"b"#.into(),
        r#"
        self.contains('\"') && self == "a\"b" && self == '''a"b'''
        '\x41\X41\101\u0041\U00000041' == 'AAAAA' && '\?\`' == '?`' && '\a\v' == '\007\013'
        '\xe9' == 'é' && b'\xc3\xa9' == b'é' && size(b'\xe9') == 1
        r'\n' == '\\n' && R"""a"\""" == 'a"\\' && br'\x' == b'\\x'
        -9223372036854775808 + 1 == -0x7fffffffffffffff && 0xFFu == 255U && 007 == 7
        .5 == 5e-1 && 1E+2 == 100.0 && 2-1 == 1 && 2 - -1 == 3
        !!true && --1 == 1 && [1,] == [1] && {1: 2,} == {1: 2} && .size('a') == 1 // a comment
        "#,
    );
    let rule = Rule::new("'''a\r\nb'''").unwrap();
    assert_eq!(rule.expr, Expr::Literal(Literal::String("a\nb".into())));
}

#[test]
fn mistakes_are_placed_and_explained() {
    assert_refused(
        |source| Rule::new(source).map(drop),
        r"
        self = 1 => 1:6: `=` is no operator: write `==`
        'é' + '\d' => 1:8: this is not an escape
        '\ud800' => not an escape
        b'\u0041' => not an escape
        'a => 1:1: this string is not closed
        9223372036854775808 => out of the range
        1e999 => out of the range
        self.a self.b => 1:8: expected an operator, found `self`
        (1 => expected `)`, found the end of the rule
        size(1,) => expected a value, found `)`
        true ? true ? 1 : 2 : 3 => expected `:`
        self.in => write `__in__`
        self.all(if, true) => `if` is reserved
        self.all(x) => write `value.all(item, …)`
        self.all(x.y, true) => write `value.all(item, …)`
        self.all(x, x, true) => different names
        has(self['a']) => write `has(self.field)`
        ",
    );
    assert!(Rule::new("true &&\n  slef").unwrap_err().to_string().starts_with("2:3: "));
}

#[test]
fn printing_keeps_only_the_parentheses_that_matter() {
    for (source, printed) in [
        ("((1 + 2)) * (3 * 4) - (5 - 6) + (7 / 8)", "(1 + 2) * (3 * 4) - (5 - 6) + 7 / 8"),
        (
            "(true && false) || (true && (true || false))",
            "true && false || true && (true || false)",
        ),
        (
            "(true ? true : false) ? (1) : (true ? 2 : 3)",
            "(true ? true : false) ? 1 : true ? 2 : 3",
        ),
        ("!(!self) == (-(1) < -(self.a))", "!(!self) == (-(1) < -self.a)"),
        ("(self + self).a[?(1)].?b", "(self + self).a[?1].?b"),
        (r#"{?"é'\n😀\"": self.?a}"#, r#"{?'\xe9\'\n\U0001f600"': self.?a}"#),
        (
            "[dyn(1.0), dyn(1e30), dyn(0x1u), dyn(b'é')]",
            r"[dyn(1.0), dyn(1e30), dyn(1u), dyn(b'\xc3\xa9')]",
        ),
        ("self.exists_one(k,v,has(v.a))", "self.existsOne(k, v, has(v.a))"),
    ] {
        assert_eq!(Rule::new(source).unwrap().expr.to_string(), printed);
    }
    let gap = Expr::Apply(Op::Not, [Expr::Gap(0)].into(), Position::default());
    assert_eq!(gap.to_string(), "!?");
}

#[test]
fn any_text_is_refused_or_prints_as_the_same_tree() {
    let mut generator = Generator::new();
    let rules = Vec::from_iter((0..3000).filter_map(|_| Rule::new(&generator.string("rule")).ok()));
    assert!(rules.len() > 1000);
    for Rule { expr, source, .. } in rules {
        let printed = expr.to_string();
        assert!(printed.bytes().all(|byte| matches!(byte, b' '..=b'~')), "{printed}");
        assert_eq!(Rule::new(&printed).map(|rule| rule.expr), Ok(expr), "{source}");
    }
}

#[test]
fn fields_are_escaped_as_in_a_crd() {
    for (field, written) in [
        ("a_b", "a_b"),
        ("x-y.z/a__b", "x__dash__y__dot__z__slash__a__underscores__b"),
        ("a_.b", "a___dot__b"),
        ("__in__", "__underscores__in__underscores__"),
        ("namespace", "__namespace__"),
    ] {
        assert_eq!(&*Member::escaped(field).unwrap().written, written);
        assert_eq!(&*Member::written(written).field, field);
    }
    assert_eq!(["", "1a", "a b", "é"].map(Member::escaped), [None, None, None, None]);
    assert_eq!(["_a1", "if", "null", "a-b"].map(is_identifier), [true, false, false, false]);
}

#[test]
fn a_variable_may_be_named_like_a_namespace() {
    assert_rules(
        &Value::Null,
        "[ip('::1')].all(ip, ip.family() == 6 && ip.isCanonical('::1') && type(ip) == net.IP)
        ['a'].all(string, string.size() == 1)",
    );
}

#[test]
fn a_rule_needs_the_release_of_its_newest_part() {
    for (source, since) in [
        ("self.?a.optMap(a, quantity(a).isLessThan(quantity('1')))", Some(30)),
        ("self.all(a, isIP(a))", Some(31)),
        ("type(self) == net.CIDR", Some(31)),
        ("format.uri().validate(self).hasValue() && isIP(self)", Some(32)),
        ("self.all(key, value, true)", Some(33)),
        ("semver(self).isLessThan(semver('1.0.0'))", Some(34)),
        ("size(self.sort()) > 0", None),
        ("self.sortBy(a, a)", None),
    ] {
        assert_eq!(Rule::new(source).unwrap().expr.since(), since, "{source}");
    }
}
