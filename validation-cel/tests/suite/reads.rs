//! What a rule reads.

use std::rc::Rc;

use validation_cel::{Program, Reads, Rule, Value};

use crate::parity::grammar::Generator;
use crate::parity::sample;
use crate::support::run;

/// The paths to its ends. `*` is any item, and `?` marks what is only tested for.
fn paths(reads: &Reads, path: &str) -> Vec<String> {
    let own =
        (reads.whole.then(|| path.to_owned())).or(reads.is_presence().then(|| format!("{path}?")));
    let fields = reads.fields.iter().map(|(member, reads)| (&*member.field, reads));
    let parts = fields.chain(reads.items.as_deref().map(|items| ("*", items)));
    let inner = parts.flat_map(|(name, reads)| paths(reads, &format!("{path}.{name}")));
    own.into_iter().chain(inner).collect()
}

#[test]
fn reads_are_followed_through_optionals_and_macros() {
    for (source, expected) in [
        ("self.a__dash__b > oldSelf.c.d", ".a-b .c.d"),
        ("has(self.a.b) && self.?c.hasValue() && size(self.d) > 0", ".a.b? .c? .d.*?"),
        ("oldSelf.value().a == oldSelf.orValue(self.b).c", ".a .c .b.c"),
        ("self.?a.optMap(a, a.b).value().c", ".a.b.c"),
        ("self.a.filter(x, x.b)[self.i].c", ".a.*.b .a.*.c .i"),
        ("self.sortBy(x, x.a).first().b", ".*.a .*.b"),
        ("self.filter(x, x.a) == []", ".* .*.a"),
        ("self.map(x, x.a).all(y, y.b)", ".*.a.b"),
        ("self.all(k, v, v.a == k.b)", ".*.a"),
        ("(self.a ? self.b : self.c).d", ".a .b.d .c.d"),
        ("(self.a + self.b)[0].c", ".a .b"),
        ("self.a.all(self, self.b)", ".a.*.b"),
    ] {
        assert_eq!(paths(&Rule::new(source).unwrap().reads, "").join(" "), expected, "{source}");
    }
}

#[test]
fn only_the_real_old_self_makes_a_transition_rule() {
    let is_transition = |source| Rule::new(source).unwrap().is_transition;
    assert!(is_transition("oldSelf.hasValue()") && !is_transition("[1].all(oldSelf, oldSelf > 0)"));
}

#[test]
fn a_member_that_is_read_in_two_ways_is_read_whole() {
    let reads = |source| Rule::new(source).unwrap().reads;
    let mut both = reads("has(self.a.b)");
    assert!(both.of_member("a").is_some_and(|a| !a.whole) && both.of_member("b").is_none());
    both.merge(&reads("self.all(k, v, v.c)"));
    assert_eq!(both.of_member("a"), Some(Reads::whole()));
}

/// Without what `reads` does not cover.
fn pruned(value: &Value, reads: &Reads) -> Value {
    match value {
        _ if reads.is_presence() => Value::Bool(true),
        Value::List(items, identity) => {
            let items = items.iter().map(|item| pruned(item, reads.of_items()));
            Value::List(Rc::new(items.collect()), identity.clone())
        }
        Value::Object(fields) => {
            let kept = fields.iter().filter_map(|(name, field)| {
                Some((name.clone(), pruned(field, reads.of_member(name)?)))
            });
            Value::Object(Rc::new(kept.collect()))
        }
        _ => value.clone(),
    }
}

#[test]
fn a_rule_needs_no_more_than_it_reads() {
    let (mut generator, this) = (Generator::new(), sample::value());
    let rules =
        Vec::from_iter((0..3000).filter_map(|_| Rule::new(&generator.expand("any", 0)).ok()));
    assert!(rules.len() > 1000);
    for rule in rules {
        let (part, program) = (pruned(&this, &rule.reads), Program::new(rule));
        let result = |this| format!("{:?}", run(&program, this, None));
        assert_eq!(result(part), result(this.clone()), "{program:?}");
    }
}
