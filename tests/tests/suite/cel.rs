//! The `cel` tag.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use validation_runtime::{Error, Operation, Validate};

fn errors<T: Validate + DeserializeOwned>(new: Value, old: Option<Value>) -> Vec<String> {
    let read = |json| serde_json::from_value::<T>(json).unwrap();
    let report = read(new).validate_with(old.map(read).as_ref(), &Operation::new());
    report.errors().iter().map(ToString::to_string).collect()
}

fn creates<T: Validate + DeserializeOwned>(new: Value) -> bool {
    errors::<T>(new, None).is_empty()
}

fn updates<T: Validate + DeserializeOwned>(old: Value, new: Value) -> bool {
    errors::<T>(new, Some(old)).is_empty()
}

/// Asserts what each rule says of a value: `true`, `false`, or the cause of its fault.
macro_rules! rules {
    ($type:ty = $json:tt; $($rule:literal => $outcome:expr,)*) => {$({
        #[derive(Deserialize, Validate)]
        struct Holder(#[k8s(cel(rule = $rule, message = "no"))] $type);
        let outcome = match errors::<Holder>(json!($json), None).as_slice() {
            [] => "true".to_owned(),
            [error] if error.ends_with(": no") => "false".to_owned(),
            errors => errors.concat(),
        };
        assert!(outcome.contains(&$outcome.to_string()), "{}: {outcome}", $rule);
    })*};
}

#[derive(Default, Deserialize, Validate)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    max_size: Option<u8>,
    #[serde(rename = "x-y.z/a__b")]
    odd: i32,
    namespace: String,
    #[k8s(format = "duration")]
    timeout: Option<String>,
    #[k8s(optional, format = "duration")]
    grace: String,
    #[k8s(format = "date")]
    day: Option<String>,
    #[k8s(format = "date-time")]
    at: Option<String>,
    #[k8s(format = "byte")]
    blob: Option<String>,
    #[k8s(format = "k8s-quantity")]
    memory: Option<String>,
    ratio: f32,
    #[k8s(list_type = "set")]
    zones: Option<Vec<String>>,
    #[k8s(list_type = "map", list_map_key = name)]
    users: Vec<User>,
    labels: HashMap<String, String>,
    ports: BTreeMap<u16, bool>,
    path: std::path::PathBuf,
    address: Option<std::net::IpAddr>,
    pair: (i32, String),
    extra: Value,
    #[serde(flatten)]
    inline: Inline,
    next: Option<Box<Spec>>,
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct User {
    name: String,
    #[k8s(list_type = "set")]
    roles: Vec<String>,
}

#[derive(Default, Deserialize, Validate)]
struct Inline {
    depth: Option<i64>,
}

#[test]
fn values_have_the_api_servers_names_and_types() {
    rules! {
        Spec = {
            "maxSize": 3, "x-y.z/a__b": 4, "namespace": "é", "timeout": "120m", "day": "2024-02-29",
            "at": "2024-02-29T01:00:00+01:00", "blob": "YWJ=", "memory": "1Gi", "ratio": 0.1,
            "labels": {"a__dash__b": "c"}, "ports": {"80": true}, "path": "/data", "address": "::1",
            "pair": [1, "b"], "extra": {"a": [1, "x"]}, "depth": 7, "next": {"next": {"depth": 9}}
        };
        "self.maxSize - 4 == -1 && type(self.maxSize) == int" => true,
        "self.x__dash__y__dot__z__slash__a__underscores__b == 4" => true,
        "self.namespace == self.__namespace__ && size(self.namespace) == 1" => true,
        "self.timeout >= duration('2h')" => true,
        "self.timeout > duration('2h')" => false,
        "self.day == self.at && self.at.getHours() == 0" => true,
        "self.blob == b'ab'" => true,
        "self.memory == '1Gi' && quantity(self.memory) == quantity('1024Mi')" => true,
        "self.ratio == 0.1" => true,
        "self.labels.a__dash__b == 'c' && !has(self.labels.other) && self.ports['80']" => true,
        "self.path.startsWith('/') && ip(self.address).isLoopback()" => true,
        "self.pair[1] == 'b' && self.extra.a == [dyn(1), dyn('x')]" => true,
        "self.depth == 7 && self.next.next.depth == 9" => true,
    }
}

#[test]
fn none_is_absent() {
    rules! {
        Spec = {"zones": [], "next": {}};
        "has(self.maxSize) || has(self.next.zones) || has(self.grace)" => false,
        "has(self.zones) && has(self.ratio) && has(self.users)" => true,
        "self.?maxSize.orValue(5) == 5 && !self.?next.next.depth.hasValue()" => true,
        "self.maxSize > 1" => "no such key: maxSize",
        "self.maxSize > 1 || true" => true,
    }
    rules! { Option<i32> = null; "false" => true, }
    rules! { Vec<i32> = []; "size(self) > 0" => false, }
}

#[test]
fn a_list_that_is_none_is_empty() {
    #[derive(Deserialize, Validate)]
    struct Names {
        #[k8s(cel(rule = "size(self) > 0"))]
        names: Option<Vec<String>>,
    }
    assert!(!creates::<Names>(json!({})));
}

#[test]
fn enums_have_their_wire_form() {
    macro_rules! source {
        ($name:ident $(, $($serde:tt)*)?) => {
            #[derive(Deserialize, Validate)]
            #[serde(rename_all = "lowercase" $(, $($serde)*)?)]
            enum $name {
                #[k8s(cel(rule = "self.depth > 0", message = "shallow"))]
                Git { depth: i32 },
                User(User),
                Empty,
            }
        };
    }
    source!(External);
    source!(Internal, tag = "type");
    source!(Adjacent, tag = "t", content = "c");
    source!(Untagged, untagged);
    rules! {
        Vec<External> = [{"git": {"depth": 1}}, {"user": {"name": "a"}}, "empty"];
        "self[0].git.depth == 1 && self[1].user.name == 'a' && self[2] == 'empty'" => true,
        "self.exists_one(it, has(it.git))" => true,
    }
    rules! {
        Vec<Internal> = [{"type": "git", "depth": 1}, {"type": "user", "name": "a"}, {"type": "empty"}];
        "self.map(it, it.type) == ['git', 'user', 'empty'] && self[0].depth == 1 && self[1].name == 'a'" => true,
    }
    rules! {
        Vec<Adjacent> = [{"t": "git", "c": {"depth": 1}}, {"t": "empty"}];
        "self[0].t == 'git' && self[0].c.depth == 1 && !has(self[1].c)" => true,
    }
    rules! {
        Vec<Untagged> = [{"depth": 1}, {"name": "a"}];
        "self[0].depth == 1 && self[1].name == 'a' && !has(self[1].depth)" => true,
    }
    assert_eq!(
        errors::<External>(json!({"git": {"depth": 0}}), None),
        ["git: Invalid value: shallow"]
    );
    assert!(!creates::<Internal>(json!({"type": "git", "depth": 0})));
}

#[test]
fn the_language_is_the_api_servers() {
    rules! {
        Vec<i64> = [3, 0, 2];
        "self.all(n, 6 / n > 2)" => false,
        "self.exists(n, 6 / n == 3)" => true,
        "self.all(n, 6 / n > 0)" => "division by zero",
        "self.filter(n, n > 0).map(n, n * 2) == [6, 4] && self.map(n, n > 2, -n) == [-3]" => true,
        "self.all(i, n, self[i] == n) && {'a': 1}.all(k, v, k == 'a' && v == 1)" => true,
        "self.all(a, self.exists(b, a + b == 3 || a == b))" => true,
        "self.transformList(i, n, n > 0, i) == [0, 2] && self.last().value() == 2" => true,
        "self.reverse().slice(0, 2) == [2, 0] && [self, self].flatten().distinct() == self" => true,
        "self.sum() == 5 && self.max() == 3 && self.sort().isSorted() && 2 in self" => true,
        "sets.equivalent(self, [0, 2, 3, 3]) && !sets.contains(self, [1])" => true,
        "self[3] == 0" => "no such index",
        "!self[?3].hasValue() && [?self[?0], ?self[?9]] == [3]" => true,
        "dyn(self[0]) || false" => "found int",
        "dyn(self[0]) < 'a'" => "no such operator for int and string",
        "[9223372036854775807, 1].sum() > 0" => "overflow",
    }
    rules! {
        String = "a,٣";
        "self.split(',').join('-').upperAscii() == 'A-٣' && '%s!'.format([self]) == 'a,٣!'" => true,
        r"self.matches('\\d')" => false,
        "self.matches(self) && self.findAll('[^,]') == ['a', '٣']" => true,
        "format.dns1123Label().validate(self).hasValue() && !isQuantity(self)" => true,
        "url('https://example.com:80/').getPort() == '80' && semver('1.2.3').minor() == 2" => true,
        "isSemver('v1.0', true) && !isSemver('v1.0') && strings.quote('a') == '\"a\"'" => true,
        "cidr('10.0.0.0/8').containsIP('10.1.1.1') && ip('::1').family() == 6" => true,
        "quantity('1e27').isGreaterThan(quantity('1e-100')) && sign(quantity('-1m')) == -1" => true,
        "quantity('1e99').isInteger()" => false,
        "duration(self) > duration('1s')" => "duration() was given",
        "string(timestamp('2024-01-01T01:00:10+01:00')) == '2024-01-01T01:00:10+01:00'" => true,
        "string(duration('1m')) == '60s' && '!!--' != ''" => true,
    }
}

#[test]
fn equality_is_semantic() {
    #[derive(Deserialize, Validate)]
    #[k8s(cel(rule = "self.spec == oldSelf.spec && self.count >= oldSelf.count"))]
    struct Frozen {
        spec: Spec,
        count: i32,
    }
    let keeps = |old, new| {
        updates::<Frozen>(json!({"spec": old, "count": 0}), json!({"spec": new, "count": 1}))
    };
    let users = |roles| json!({"users": [{"name": "a", "roles": roles}, {"name": "b"}]});
    assert!(keeps(
        users(["x", "y"]),
        json!({"users": [{"name": "b"}, {"name": "a", "roles": ["y", "x"]}]})
    ));
    assert!(!keeps(users(["x", "y"]), users(["x", "z"])));
    assert!(keeps(
        json!({"timeout": "1h", "memory": "1Gi"}),
        json!({"timeout": "60m", "memory": "1024Mi", "zones": []})
    ));
    assert!(keeps(json!({"timeout": "junk"}), json!({"timeout": "junk"})));
    assert!(!keeps(json!({}), json!({"maxSize": 0})));
    rules! {
        Spec = {"zones": ["b", "a"]};
        "self.zones == ['a', 'b']" => true,
        "['a', 'b'] == self.zones" => false,
    }
}

#[test]
fn a_rule_ratchets_on_the_fields_that_it_reads() {
    #[derive(Deserialize, Validate)]
    #[k8s(cel(rule = "self.x <= self.y"))]
    struct Range {
        x: i32,
        y: i32,
        z: i32,
        #[serde(flatten)]
        rest: BTreeMap<String, i32>,
    }
    let stored = || json!({"x": 2, "y": 1, "z": 0});
    assert_eq!(errors::<Range>(stored(), None), ["Invalid value: failed rule: self.x <= self.y"]);
    assert!(updates::<Range>(stored(), json!({"x": 2, "y": 1, "z": 5, "other": 1})));
    assert!(!updates::<Range>(stored(), json!({"x": 3, "y": 1, "z": 0})));
    assert!(!updates::<Range>(stored(), json!({"x": 2, "y": 0, "z": 0})));
}

#[test]
fn a_map_that_appears_is_a_change() {
    #[derive(Deserialize, Validate)]
    #[k8s(cel(rule = "!has(self.labels) || has(self.labels.app)"))]
    struct Labelled {
        labels: Option<BTreeMap<String, String>>,
    }
    let labels = |name: &str| json!({"labels": {name: "x"}});
    assert!(!updates::<Labelled>(json!({}), labels("tier")));
    assert!(!updates::<Labelled>(labels("app"), labels("tier")));
    assert!(updates::<Labelled>(labels("zone"), labels("tier")));
}

#[test]
fn kubernetes_types_need_nothing_more() {
    use k8s_openapi::api::core::v1::{Pod, Secret};
    rules! {
        Pod = {
            "metadata": {"creationTimestamp": "2024-01-01T00:00:00Z"},
            "spec": {"hostIPC": true, "containers": [{
                "resources": {"limits": {"cpu": "500m"}},
                "livenessProbe": {"httpGet": {"port": "http"}, "tcpSocket": {"port": 80}}
            }]}
        };
        "self.spec.hostIPC && self.metadata.creationTimestamp.getFullYear() == 2024" => true,
        "self.spec.containers.all(c, quantity(c.resources.limits.cpu).isLessThan(quantity('1')))" => true,
        "self.spec.containers.all(c, type(c.livenessProbe.httpGet.port) == string)" => true,
        "self.spec.containers[0].livenessProbe.tcpSocket.port == 81" => false,
    }
    rules! { Secret = {"data": {"key": "YWI="}}; "self.data.key == b'ab'" => true, }
}

#[test]
fn an_opaque_field_is_left_alone() {
    #[derive(Deserialize, PartialEq)]
    struct Foreign(i32);

    #[derive(Deserialize, Validate)]
    #[k8s(cel(rule = "has(self.foreign) == (self.count > 0)"))]
    struct Wrapper {
        #[k8s(opaque)]
        foreign: Option<Foreign>,
        count: i32,
    }
    assert!(creates::<Wrapper>(json!({"foreign": 1, "count": 1})));
    assert!(!creates::<Wrapper>(json!({"count": 1})));
    rules! { (Wrapper, Wrapper) = [{"foreign": 1, "count": 1}, {"foreign": 2, "count": 1}]; "self[0] == self[1]" => "opaque", }
}

#[test]
fn deep_nesting_is_refused() {
    #[derive(Validate)]
    #[k8s(cel(rule = "self == self"))]
    struct Chain {
        next: Option<Box<Chain>>,
    }
    let chain =
        |links| (0..links).fold(Chain { next: None }, |next, _| Chain { next: Some(next.into()) });
    assert_eq!(chain(250).validate(), Ok(()));
    assert!(chain(1000).validate().unwrap_err().to_string().contains("256 levels"));
}

#[test]
fn a_transition_rule_needs_a_counterpart() {
    #[derive(Deserialize, Validate)]
    struct Counter {
        #[k8s(cel(rule = "self > oldSelf"))]
        count: Option<i32>,
        #[k8s(cel(rule = "oldSelf.all(it, it in self)"))]
        seen: Option<Vec<i32>>,
    }
    let count = |old: Option<i32>, new: Option<i32>| {
        updates::<Counter>(json!({"count": old}), json!({"count": new}))
    };
    assert!(creates::<Counter>(json!({"count": 1})));
    assert!(
        count(None, Some(1))
            && count(Some(1), None)
            && count(Some(1), Some(1))
            && count(Some(1), Some(2))
    );
    assert!(!count(Some(2), Some(1)));
    assert!(!updates::<Counter>(json!({"seen": [1]}), json!({})));
}

#[test]
fn it_nests_in_other_tags() {
    #[derive(Deserialize, Validate)]
    struct Team<T> {
        strict: bool,
        #[k8s(when(set(strict), each_val(subfield(name, cel(rule = "self != 'root'")))))]
        #[k8s(
            warn(cel(rule = "size(self) > 1")),
            tightened(each_val(cel(rule = "size(self.roles) < 2")))
        )]
        users: Vec<User>,
        #[k8s(each_key(cel(rule = "self != 'a'")), each_val(cel(rule = "self > 0")))]
        #[serde(default = "BTreeMap::new")]
        quotas: BTreeMap<String, T>,
    }
    let team = |strict| json!({"strict": strict, "users": [{"name": "root"}]});
    assert!(creates::<Team<i32>>(team(false)));
    let found = errors::<Team<i32>>(team(true), Some(team(false)));
    assert_eq!(
        found,
        [r#"users[0].name: Invalid value: "root": failed rule: self != 'root' when strict is set"#]
    );
    let quotas = json!({"strict": false, "users": [{"roles": ["a", "b"]}], "quotas": {"a": 0}});
    assert_eq!(errors::<Team<i32>>(quotas, None).len(), 3);
}

#[test]
fn a_malformed_string_is_refused_once() {
    #[derive(Deserialize, Validate)]
    #[k8s(cel(rule = "self.timeout.getSeconds() >= self.least"))]
    struct Probe {
        #[k8s(cel(rule = "self != duration('0s')"), format = "duration")]
        timeout: String,
        least: i32,
    }
    let probe = |least| json!({"timeout": "soon", "least": least});
    let errors = serde_json::from_value::<Probe>(probe(1)).unwrap().validate().unwrap_err();
    assert_eq!(errors.iter().map(Error::origin).collect::<Vec<_>>(), [Some("format=duration")]);
    assert!(updates::<Probe>(probe(1), probe(1)));
    assert!(!updates::<Probe>(probe(1), probe(2)));
}

#[test]
fn a_fault_never_quotes_a_sensitive_value() {
    #[derive(Deserialize, Validate)]
    #[k8s(cel(rule = "int(self.token) > 0"), cel(rule = "{'a': true}[self.token]"))]
    #[k8s(cel(rule = "dyn(self.token) + 1 == 2"), cel(rule = "dyn(self.token) || false"))]
    struct Login {
        #[k8s(sensitive, cel(rule = "'a'.matches(self)"))]
        token: String,
    }
    let found = errors::<Login>(json!({"token": "hunter2("}), None);
    assert_eq!(found.len(), 5);
    assert!(!found.concat().contains("hunter2"), "{found:?}");
}

#[test]
fn evaluation_is_bounded() {
    let (numbers, text) = ((0..20_000).collect::<Vec<_>>(), "a".repeat(100_000));
    rules! {
        Vec<i64> = numbers;
        "self.map(n, n + 1).filter(n, n > 0).all(n, n <= size(self))" => true,
        "self.all(a, self.all(b, self.all(c, true))) || true" => "10000000 steps",
        "size(lists.range(self[19999] * 1000000)) > 0" => "10000000 steps",
    }
    rules! {
        String = text;
        "size(self.replace('a', self)) > 0" => "10000000 steps",
        "size(self.split('').join(self)) > 0" => "10000000 steps",
    }
}

#[test]
fn the_description_holds_the_rule() {
    #[derive(Validate)]
    struct Positive(#[k8s(cel(rule = "self > 0", message = "must be positive"))] i32);
    let description = validation_runtime::describe::Description::of::<Positive>();
    let json = serde_json::to_string(&description).unwrap();
    assert!(json.contains(r#"{"cel":{"rule":"self > 0","message":"must be positive"}}"#), "{json}");
}
