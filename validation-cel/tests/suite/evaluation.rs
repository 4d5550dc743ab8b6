//! Operators, macros and equality.

use std::cell::Cell;

use serde_json::json;
use validation_cel::{Budget, Fault, Identity, Program, Rule, Value};

use crate::support::{assert_rules, evaluate, list_of, object, run, value};

#[test]
fn arithmetic_is_checked() {
    assert_rules(
        &Value::Null,
        "
        -7 / 2 == -3 && -7 % 2 == -1 && 1.0 / 0.0 > 1e308 && 1u < 2 && dyn(1) == 1.0
        9223372036854775807 + 1 => overflow
        -9223372036854775808 % -1 => overflow
        -(-9223372036854775808) => overflow
        0u - 1u => overflow
        1 / 0 => division by zero
        duration('2562047h') + duration('1h') => overflow
        timestamp('9999-12-31T23:59:59Z') + duration('1s') => overflow
        double('NaN') != double('NaN') && [double('NaN')] != [double('NaN')]
        double('NaN') < 1.0 => NaN has no order
        dyn(1) + 1.0 => no such operator for int and double
        ",
    );
}

#[test]
fn macros_bind_items_keys_and_optionals() {
    assert_rules(
        &value(&json!([3, 0, 2])),
        "
        !self.all(n, 6 / n > 2) && self.exists(n, 6 / n == 3) && (1 / 0 > 0 || true)
        self.all(n, 6 / n > 0) => division by zero
        self.exists_one(n, 6 / n == 3) => division by zero
        self.filter(n, n > 0).map(n, n * 2) == [6, 4] && self.map(n, n > 2, -n) == [-3]
        self.all(a, self.exists(b, a + b == 3 || a == b)) && self.all(self, self < 4)
        self.existsOne(i, n, i == n) && self.transformList(i, n, n > 0, i) == [0, 2]
        self.sortBy(n, -n) == [3, 2, 0] && self.transformMap(i, n, n > 2, -n) == {0: -3}
        {'a': 1}.transformMapEntry(k, v, {v: k}) == {1: 'a'} && {'a': 1}.map(k, k) == ['a']
        self.transformMapEntry(i, n, {'a': n}) => transformMapEntry()
        self[?0].optMap(n, n + 1).value() == 4 && !self[?0].optFlatMap(n, self[?n]).hasValue()
        [?self[?0], ?self[?9]] == [3] && {?1: self[?9]} == {} && self[?0].orValue(1 / 0) == 3
        self[3] => no such index
        ",
    );
}

#[test]
fn absent_fields_and_null_entries_differ() {
    let labels = value(&json!({"a__dash__b": null}));
    assert_rules(
        &object([("a-b", labels), ("text", "a".into())]),
        "
        has(self.a__dash__b.a__dash__b) && size(self.a__dash__b) == 1 && self.a__dash__b != {}
        !has(self.other) && !self.?other.deeper.hasValue() && !has(self.text.deeper)
        self.other => no such key: other
        {1: 'a'}[dyn(1u)] == 'a' && dyn(1.0) in {1: 'a'} && {1: 'a'} == dyn({1u: 'a'})
        ",
    );
}

#[test]
fn the_left_list_decides_about_order_and_addition() {
    let user = |name: &str, id: i64| object([("name", name.into()), ("id", id.into())]);
    let keyed = |users: [Value; 2]| list_of(Identity::Keys(["name".into()].into()), users);
    assert_rules(
        &object([
            ("set", list_of(Identity::Set, ["b".into(), "a".into()])),
            ("users", keyed([user("a", 1), user("b", 2)])),
            ("others", keyed([user("c", 3), user("a", 4)])),
        ]),
        "
        self.set == ['a', 'b'] && ['a', 'b'] != self.set && self.set != ['a', 'a']
        (self.set + ['c', 'a', 'c']).join() == 'bac' && (['a'] + self.set).join() == 'aba'
        self.set + ['c'] == ['a', 'b', 'c'] && self.users == [self.users[1], self.users[0]]
        (self.users + self.others).map(user, user.id) == [4, 2, 3]
        ",
    );
}

#[test]
fn the_sum_of_nothing_is_the_zero_of_any_type() {
    assert_rules(
        &Value::list(Vec::new()),
        "
        self.sum() + 1 == 1 && self.sum() + 1u == 1u && 1.5 - self.sum() == 1.5
        self.sum() == 0 && self.sum() <= 0.0 && self.sum() == duration('0s')
        self.sum() + self.sum() < duration('1s') && timestamp(0) + self.sum() == timestamp(0)
        self.sum().getSeconds() == 0 && double(self.sum()) == 0.0 && [7][self.sum()] == 7
        '%d %.1f'.format([self.sum(), self.sum()]) == '0 0.0'
        ",
    );
    assert!(matches!(evaluate("[].sum()", Value::Null), Ok(Value::Int(0))));
}

#[test]
fn equal_values_need_not_be_identical() {
    let holding = |value| object([("a", value)]);
    let set = |items: [i64; 2]| list_of(Identity::Set, items.map(Value::Int));
    let time = |text| Value::timestamp(text).unwrap();
    for (a, b) in [
        (holding(Value::list(Vec::new())), object([])),
        (Value::Quantity("1Gi".into()), Value::Quantity("1024Mi".into())),
        (holding(set([1, 2])), holding(set([2, 1]))),
        (time("2024-01-01T01:00:00+01:00"), time("2024-01-01T00:00:00Z")),
        (Value::Double(0.0), Value::Double(-0.0)),
        (Value::Int(1), Value::Double(1.0)),
    ] {
        assert_eq!(a.equals(&b, &Budget::new(&Cell::new(0))), Ok(true), "{a:?}");
        assert!(a.is_identical(&a) && !a.is_identical(&b), "{a:?}");
    }
    let nan = Value::Double(f64::NAN);
    assert!(nan.is_identical(&nan) && !Value::Opaque.is_identical(&Value::Opaque));
    assert_eq!(nan.equals(&nan, &Budget::new(&Cell::new(0))), Ok(true));
    assert_rules(&holding(nan), "self == self && self.a != self.a");
}

#[test]
fn unreadable_values_fail_only_when_they_are_read() {
    let quantities = ["1Gi", "1024Mi"].map(|text| object([("size", Value::Quantity(text.into()))]));
    assert_rules(
        &object([
            ("bad", Value::Malformed("soon".into())),
            ("hidden", Value::list(vec![Value::Opaque])),
            ("disks", Value::list(quantities.into())),
        ]),
        "
        has(self.bad) && size(self.hidden) == 1 && self.hidden.all(it, true)
        self.bad == 1 => does not have its format
        self.hidden == self.hidden => opaque
        self.disks[0] == self.disks[1] && self.disks[0].size != self.disks[1].size
        ",
    );
}

#[test]
fn a_program_is_shared_between_threads_and_sees_old_self() {
    let program = Program::new(Rule::new("self > oldSelf").unwrap());
    let rises = |old: Option<i64>| {
        run(&program, Value::Int(2), old.map(Value::Int)).map(|it| it.is_identical(&true.into()))
    };
    assert_eq!(std::thread::scope(|all| all.spawn(|| rises(Some(1))).join().unwrap()), Ok(true));
    assert_eq!(rises(Some(2)), Ok(false));
    assert_eq!(rises(None), Err(Fault::NotSet("oldSelf".into())));
}

#[test]
fn a_fault_never_quotes_a_value() {
    for source in ["int(self)", "{'a': 1}[self]", "self + 1", "url(self)", "'a'.matches(self)"] {
        let fault = evaluate(source, "hunter2(".into()).unwrap_err();
        assert!(!format!("{fault} {fault:?}").contains("hunter2"), "{source}");
    }
}
