//! No rule and no value can take unbounded time, memory or stack.

use validation_cel::{Identity, Rule, Value};

use crate::support::{assert_rules, evaluate, list_of};

#[test]
fn work_is_bounded() {
    let numbers = || (0..20_000).map(Value::Int);
    assert_rules(
        &list_of(Identity::Set, numbers()),
        "
        self.map(n, n + 1).filter(n, n > 0).all(n, n <= size(self))
        self + self == self.reverse() && self.distinct().sortBy(n, -n)[0] == 19999
        self.all(a, self.all(b, self.all(c, true))) || true => 10000000 steps
        lists.range(self[19999] * 1000000) => 10000000 steps
        self.map(n, self).flatten() => 10000000 steps
        ",
    );
    assert_rules(
        &"a".repeat(100_000).into(),
        r"
        self.replace('a', self) => 10000000 steps
        self.split('').join(self) => 10000000 steps
        'a'.matches(self.substring(0, 1) + r'\pL{1000}\pL{1000}') => 10000000 steps
        self.matches(self.substring(0, 1) + '{1000}b') => 10000000 steps
        ",
    );
}

#[test]
fn a_value_that_doubles_is_paid_for_when_it_is_used() {
    let doubled = format!("[1]{}", ".map(a, dyn([a, a]))".repeat(40));
    assert_rules(&Value::Null, &format!("size({doubled}) == 1\n{doubled} == {doubled} => steps"));
}

#[test]
fn the_deepest_rules_fit_on_a_default_stack() {
    let nest =
        |before: &str, after: &str, depth| before.repeat(depth) + "self" + &after.repeat(depth);
    let shapes =
        [("(", ")"), ("-(", ")"), ("dyn([", "])"), ("[1].map(a, dyn(", "))"), ("true ? 1 : ", "")];
    let chains = [("", " + 1"), ("", ".?a"), ("", ".orValue(1)"), ("", ".optMap(a, a)")];
    let check = move || {
        for (before, after) in shapes.into_iter().chain(chains) {
            let depths = Vec::from_iter(0..300);
            let refused = depths.partition_point(|it| Rule::new(&nest(before, after, *it)).is_ok());
            let flaw = Rule::new(&nest(before, after, refused)).unwrap_err();
            assert!(refused > 40 && flaw.message.contains("too"), "{before}{after}: {flaw}");
            let deepest = Rule::new(&nest(before, after, refused - 1)).unwrap().expr.to_string();
            let this =
                if after.starts_with(".opt") { Value::Optional(None) } else { Value::Int(1) };
            assert!(evaluate(&deepest, this).is_ok(), "{before}{after}");
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn huge_rules_are_refused_or_summed_up() {
    let refusal = |source: String| Rule::new(&source).unwrap_err().message;
    assert!(refusal("(".repeat(100_000)).contains("nested too deeply"));
    assert!(refusal("true || ".repeat(20_000)).contains("more than 100000 characters"));
    assert!(refusal(format!("[1]{}", ".map(a, {'k': {dyn(a): a}})".repeat(70))).contains("too"));
    assert!(Rule::new(&("true && ".repeat(10_000) + "true")).is_ok());
    let branching = format!("self{}[0]", ".map(a, true ? a.x : a.y)".repeat(60));
    assert!(Rule::new(&branching).unwrap().reads.items.is_some());
}
