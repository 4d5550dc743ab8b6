//! What is accepted and refused, once the type of `self` is known and before.

use std::rc::Rc;

use validation_cel::{Flaw, Object, Rule, Type};

use crate::support::{assert_refused, object_type};

fn spec() -> Type {
    let user = |name| object_type(name, [("name", Type::String)]);
    object_type(
        "Spec",
        [
            ("replicas", Type::Int),
            ("ratio", Type::Double),
            ("name", Type::String),
            ("a__b", Type::Int),
            ("namespace", Type::String),
            ("port", Type::Dyn),
            ("timeout", Type::Duration),
            ("users", user("User").list()),
            ("admin", user("User")),
            ("owner", user("Owner")),
            ("labels", Type::String.map_to(Type::String)),
        ],
    )
}

fn check(source: &str) -> Result<(), Flaw> {
    Rule::new(source)?.check(&spec(), false, &Type::Bool)
}

#[test]
fn well_typed_rules_are_accepted() {
    let rules = "self.replicas < self.ratio && self.timeout != null && self.admin in self.users
        self.namespace == self.__namespace__ && self.a__underscores__b == 1
        self.port == 1 || self.port.startsWith('a') || type(self.port) == string
        'a' in [self.name, 'b'] && [[], [self.replicas]].size() == 2
        self.?users.orValue([]).all(user, user.name.size() > 0 && user.name.startsWith('a'))
        self.?labels.a.orValue('') == self.labels['b'] && has(self.labels.c)
        self.labels.transformMapEntry(k, v, {size(k): v})[1] == 'a'
        {}.transformMap(k, v, v + self.replicas) == {'a': 1}
        '%s %d'.format([self.name, self.replicas]) != '' && [dyn(1), dyn('a')].size() == 2";
    rules.lines().for_each(|source| assert_eq!(check(source), Ok(()), "{source}"));
}

#[test]
fn types_are_checked_against_the_fields() {
    assert_refused(
        check,
        "
        self.replicas != '0' => 1:15: there is no `int != string`: give both sides one type
        self.ratio == 1 => there is no `double == int`
        self.name == null => test for a field with `has(…)`
        self.admin == self.owner => there is no `User == Owner`
        self.replica > 0 => 1:6: unknown field `replica`: did you mean `replicas`?
        self.users.all(u, has(u.nmae)) => did you mean `name`?
        self.users.filter(u, true)[0].age > 1 => unknown field `age`
        self.a__b > 0 => is written `a__underscores__b`
        self.users.name == 'a' => reach its items
        self.name.size > 0 => call it
        self['name'] == 'a' => an object is no map
        self.labels[1] == 'a' => there is no `map(string, string)[int]`
        self.replicas.startsWith('a') => it takes `string.startsWith(string)`
        self.?replicas > 1 => take the value out of the optional
        self.replicas && true => expected bool, found int
        self.users.all(u, u.name) => expected bool, found string
        self.name.all(c, true) => `all` needs a list or a map, not string
        self.name.optMap(n, n).hasValue() => needs an optional
        self.users.sortBy(u, u) == [] => User has no order
        (true ? self.name : 1) == 1 => give both branches one type
        true ? has(self.?admin.name) : false => 1:8: the API server misreads `has`
        1 in [self.port, 1] => this mixes dyn and int
        [?self.name] == [] => string is no optional
        '%d'.format([self.name]) == '' => `%d` cannot print string
        self.replicas => the rule must give bool, not int
        self.port => not dyn: add `== true`
        ",
    );
}

#[test]
fn some_mistakes_need_no_types() {
    assert_refused(
        |source| Rule::new(source).map(drop),
        r"
        slef.a => unknown variable `slef`: did you mean `self`?
        self.all(a, true) && a => unknown variable `a`
        self.startWith('a') => did you mean `startsWith`?
        sets.contain(self, []) => did you mean `sets.contains`?
        self.isIP() => write `isIP(…)`
        trim(self) => write `value.trim(…)`
        self.split() => it takes `string.split(string)`, `string.split(string, int)`
        size(self) == '1' => there is no `int == string`
        quantity(self) < quantity('1') => `isLessThan`
        quantity(self) == quantity('1').add(1) => write `a.compareTo(b.add(c)) == 0`
        type(self) in [int, string] => this mixes type(int) and type(string)
        {1.5: 1} => double cannot be a key
        self[b'a'] => is no index
        self.matches('(') => not a valid regular expression
        duration('1d') => '1d' is no duration
        timestamp('2024-02-30T00:00:00Z') => is no timestamp
        timestamp(253402300800) => years 1 to 9999
        uint(int(dyn('-1'))) => -1 is no uint
        '%s %s'.format([1]) => has 2 clause(s)
        '%z'.format([1]) => malformed clause
        ",
    );
}

#[test]
fn old_self_may_be_optional_and_the_result_a_string() {
    let rule = Rule::new("oldSelf.?name.orValue('') + oldSelf.value().name").unwrap();
    assert_eq!(rule.check(&spec(), true, &Type::String), Ok(()));
    assert_eq!(rule.check(&spec(), true, &Type::Dyn), Ok(()));
    assert!(rule.check(&spec(), true, &Type::Bool).is_err());
    assert!(rule.check(&spec(), false, &Type::String).is_err());
}

#[test]
fn nothing_is_refused_for_an_unknown_type() {
    let rule = Rule::new("[self[0], true][0]").unwrap();
    assert_eq!(rule.check(&Type::Unknown.list(), false, &Type::Bool), Ok(()));
    assert!(rule.check(&Type::Dyn.list(), false, &Type::Bool).is_err());
}

#[test]
fn a_type_may_hold_itself() {
    struct Node;
    impl Object for Node {
        fn name(&self) -> String {
            "Node".into()
        }
        fn field(&self, name: &str) -> Option<Type> {
            (name == "next").then(|| Type::Object(Rc::new(Node)))
        }
        fn field_names(&self) -> Vec<String> {
            vec!["next".into()]
        }
    }
    let node = Type::Object(Rc::new(Node));
    let check = |source| Rule::new(source).unwrap().check(&node, false, &Type::Bool);
    assert_eq!(check("self.next.next == self"), Ok(()));
    assert!(check("has(self.next.next.nest)").is_err());
}
