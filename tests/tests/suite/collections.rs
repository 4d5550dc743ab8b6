use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};

use serde::Deserialize;
use validation_runtime::{Context, Validate};
use validation_tests::{OK, brief, create, update};

#[derive(Clone, Default, Deserialize, Validate)]
#[serde(default)]
struct User {
    #[k8s(required, max_length = 5)]
    name: String,
    #[k8s(maximum = 9)]
    age: i32,
}

#[test]
fn too_few_items_does_not_hide_a_bad_item() {
    #[derive(Deserialize, Validate)]
    struct Team(#[k8s(min_items = 2)] Vec<User>);
    assert_eq!(create::<Team>("[{}]"), [": minItems", "[0].name: Required"]);
}

#[test]
fn too_many_items_are_not_visited() {
    thread_local!(static VISITS: Cell<usize> = const { Cell::new(0) });
    fn visit(_: &User, _: Option<&User>, _: &Context) {
        VISITS.set(VISITS.get() + 1);
    }
    #[derive(Validate)]
    struct Team(#[k8s(max_items = 2, list_type = "set", each_val(custom = visit))] Vec<User>);

    assert_eq!(
        brief(&Team(vec![User::default(); 100_000]).validate().unwrap_err()),
        [": maxItems"]
    );
    assert_eq!(VISITS.get(), 0);
    assert!(Team(vec![User::default()]).validate().is_err());
    assert_eq!(VISITS.get(), 1);
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Standard {
    deque: VecDeque<User>,
    linked: LinkedList<User>,
    array: [User; 1],
    boxed: Box<[User]>,
    pair: (User, i32),
    #[k8s(each_val(max_length = 1), update(no_remove_item))]
    sorted: BTreeSet<String>,
    #[k8s(each_val(max_length = 1))]
    hashed: HashSet<String>,
    #[k8s(each_key(minimum = 1))]
    numbered: HashMap<u8, User>,
    indexed: indexmap::IndexMap<String, User>,
    nested: Vec<Vec<Option<User>>>,
}

#[test]
fn every_standard_collection_is_descended_into() {
    let json = r#"{"deque":[{}],"linked":[{}],"array":[{}],"boxed":[{}],"pair":[{},1],"sorted":["zz","a"],
        "hashed":["zz","a"],"numbered":{"0":{}},"indexed":{"b":{},"a":{}},"nested":[[],[null,{}]]}"#;
    let expected = [
        "deque[0].name: Required",
        "linked[0].name: Required",
        "array[0].name: Required",
        "boxed[0].name: Required",
        "pair[0].name: Required",
        "sorted[1]: maxLength",
        "hashed[1]: maxLength",
        "numbered: minimum",
        "numbered[0].name: Required",
        "indexed[b].name: Required",
        "indexed[a].name: Required",
        "nested[1][1].name: Required",
    ];
    assert_eq!(create::<Standard>(json), expected);
    assert_eq!(update::<Standard>(json, json), OK);
    assert_eq!(
        update::<Standard>(r#"{"sorted":["a","b"]}"#, r#"{"sorted":["b"]}"#),
        ["sorted: update"]
    );
}

#[test]
fn hash_maps_report_in_key_order_even_when_cut_short() {
    let users = |count| (0..count).map(|key| (format!("{key:04}"), User::default()));
    for count in [20, 1500] {
        let sorted = users(count).collect::<BTreeMap<_, _>>().validate();
        assert!(sorted.is_err());
        assert_eq!(users(count).collect::<HashMap<_, _>>().validate(), sorted);
    }
}

#[test]
fn keys_of_derived_types_are_checked_and_shown() {
    #[derive(Deserialize, Eq, Ord, PartialEq, PartialOrd, Validate)]
    #[k8s(max_length = 2)]
    struct Zone(String);
    #[derive(Deserialize, Eq, Hash, PartialEq, Validate)]
    #[serde(rename_all = "lowercase")]
    enum Tier {
        Hot,
    }
    #[derive(Deserialize, Validate)]
    struct Placement {
        zones: BTreeMap<Zone, HashMap<Tier, BTreeMap<std::net::IpAddr, User>>>,
    }
    let json = r#"{"zones":{"long":{"hot":{"::1":{}}}}}"#;
    assert_eq!(
        create::<Placement>(json),
        ["zones: maxLength", "zones[long][hot][::1].name: Required"]
    );
}

#[test]
fn an_entry_is_an_optional_field() {
    #[derive(Deserialize, Validate)]
    struct Labels(
        #[k8s(entry("app", required, max_length = 3), entry("id", immutable))]
        BTreeMap<String, String>,
    );
    assert_eq!(
        Labels(BTreeMap::new()).validate().unwrap_err().to_string(),
        r#"Required value: must have the item "app""#
    );
    assert_eq!(create::<Labels>(r#"{"app":"long"}"#), ["[app]: maxLength"]);
    assert_eq!(update::<Labels>(r#"{"app":"long"}"#, r#"{"app":"long","x":""}"#), OK);
    assert_eq!(update::<Labels>(r#"{"app":""}"#, r#"{"app":"","id":""}"#), ["[id]: immutable"]);
    assert_eq!(update::<Labels>(r#"{"app":"","id":""}"#, r#"{"app":""}"#), [": immutable"]);
}

#[test]
fn a_newtype_and_its_field_share_the_lists_identity() {
    #[derive(Default, Deserialize, Validate)]
    #[k8s(list_type = "map", list_map_key = name)]
    struct Keyed(Vec<User>);
    #[derive(Default, Deserialize, Validate)]
    #[k8s(max_items = 2)]
    struct Bounded(Vec<User>);
    #[derive(Default, Deserialize, Validate)]
    #[serde(default)]
    struct Teams {
        #[k8s(each_val(subfield(age, monotonic)), item(key(name = "root"), immutable))]
        keyed: Keyed,
        #[k8s(list_type = "map", list_map_key = name)]
        bounded: Bounded,
    }
    let keyed = |age| format!(r#"{{"keyed":[{{"name":"a","age":{age}}}]}}"#);
    assert_eq!(update::<Teams>(&keyed(2), &keyed(1)), ["keyed[0].age: monotonic"]);
    let bounded = |age| format!(r#"{{"bounded":[{{"name":"too long","age":{age}}}]}}"#);
    assert_eq!(update::<Teams>(&bounded(2), &bounded(1)), OK);
    assert_eq!(
        create::<Teams>(r#"{"bounded":[{},{"name":"a"},{"name":"b"}]}"#),
        ["bounded: maxItems"]
    );
}

/// Short lists are scanned and long ones hashed, and both must give what the rules say.
#[test]
fn lists_of_any_length_pair_and_count_copies_as_defined() {
    #[derive(Validate)]
    struct Team(#[k8s(list_type = "map", list_map_key = name)] Vec<User>);
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..600 {
        let size = [3, 20, 90][round % 3];
        let user = |random: &mut fastrand::Rng| User {
            name: random.usize(..size * 4).to_string(),
            age: random.i32(8..12),
        };
        let old: Vec<User> = (0..size).map(|_| user(&mut random)).collect();
        let mut new = old.clone();
        for _ in 0..random.usize(..8) {
            let at = random.usize(..new.len());
            match random.u8(..5) {
                0 => new.insert(at, user(&mut random)),
                1 => new[at].age = random.i32(8..12),
                2 => new.push(new[at].clone()),
                3 if new.len() > 1 => _ = new.remove(at),
                _ => random.shuffle(&mut new[at..]),
            }
        }
        let copies =
            |list: &[User], of: &User| list.iter().filter(|user| user.name == of.name).count();
        let repeats = (0..new.len())
            .filter(|&at| copies(&new[..=at], &new[at]) > copies(&old, &new[at]).max(1));
        let too_old = (0..new.len()).filter(|&at| {
            new[at].age > 9
                && !old.iter().any(|user| user.name == new[at].name && user.age == new[at].age)
        });
        let expected: Vec<_> = repeats
            .map(|at| format!("[{at}]: Duplicate"))
            .chain(too_old.map(|at| format!("[{at}].age: maximum")))
            .collect();
        assert_eq!(
            brief(&Team(new).validate_update(&Team(old)).err().unwrap_or_default()),
            expected
        );
    }
}

#[test]
fn an_empty_tagged_newtype_cannot_be_stored_by_an_update() {
    #[derive(Deserialize, Validate)]
    #[k8s(min_items = 1)]
    struct Hosts(Vec<String>);
    #[derive(Deserialize, Validate)]
    struct Route {
        hosts: Option<Hosts>,
    }
    assert_eq!(create::<Vec<Route>>("[{}]"), OK);
    assert_eq!(update::<Vec<Route>>("[{}]", r#"[{"hosts":[]}]"#), ["[0].hosts: minItems"]);

    #[derive(Deserialize, Validate)]
    struct Frozen {
        #[k8s(immutable)]
        hosts: Option<Hosts>,
    }
    assert_eq!(update::<Frozen>("{}", r#"{"hosts":[]}"#), ["hosts: minItems"]);
}
