//! Rules on some of a list's items, or on all of them together.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use serde::Deserialize;
use validation_runtime::Validate;
use validation_tests::{create, said, update};

const NONE: [&str; 0] = [];

#[derive(Clone, Copy, Default, Deserialize, Validate)]
#[serde(rename_all = "kebab-case")]
enum Action {
    #[default]
    Forward,
    HttpRedirect,
    Rewrite,
}

#[derive(Default, Deserialize, Validate)]
#[serde(default, rename_all = "camelCase")]
struct Hop {
    next_action: Action,
    host: Option<String>,
    port: Option<u16>,
    weight: Option<u8>,
    limits: Option<Limits>,
    headers: Vec<String>,
}

#[derive(Deserialize, Validate)]
struct Limits {
    memory: Quantity,
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Route {
    #[k8s(matching(
        is(next_action, Action::HttpRedirect),
        max_items = 1,
        each_val(subfield(host, required))
    ))]
    #[k8s(matching(is(next_action, Action::HttpRedirect), zero_or_one_of_member))]
    #[k8s(matching(is(next_action, Action::Rewrite), zero_or_one_of_member))]
    filters: Vec<Hop>,
    #[k8s(unique_by(caseless(host), port), matching(set(limits), unique_by(limits.memory)))]
    peers: Vec<Hop>,
    #[k8s(total(weight, maximum = 300), total(limits.memory, maximum = "1Gi"))]
    #[k8s(total(headers, maximum = field(most)))]
    backends: Vec<Hop>,
    most: Option<i32>,
    #[k8s(unique_by(caseless))]
    names: Vec<String>,
    #[k8s(total(multiple_of = 10))]
    shares: Vec<u8>,
    reserved: BTreeMap<String, bool>,
    #[k8s(each_val(not_key_of = field(reserved)))]
    extra: Vec<String>,
    #[k8s(min_items = 1)]
    zones: Option<Vec<String>>,
}

const REDIRECT: &str = r#"{"nextAction": "http-redirect", "host": "a"}"#;

fn filters(items: &[&str]) -> String {
    format!(r#"{{"filters": [{}]}}"#, items.join(","))
}

#[test]
fn matching_sees_only_its_items_and_says_which() {
    assert_eq!(create::<Route>(&filters(&["{}", REDIRECT, "{}"])), NONE);
    assert_eq!(
        said::<Route>(&filters(&[REDIRECT, "{}", REDIRECT])),
        [r#"filters: Too many: 2: must have at most 1 item whose nextAction is "http-redirect""#]
    );
    assert_eq!(
        said::<Route>(&filters(&["{}", r#"{"nextAction": "http-redirect"}"#])),
        [r#"filters[1].host: Required value: must be set when nextAction is "http-redirect""#]
    );
    assert_eq!(
        create::<Route>(&filters(&[REDIRECT, r#"{"nextAction": "rewrite"}"#])),
        ["filters: zeroOrOneOf"]
    );
}

#[test]
fn the_inputs_of_matching_are_the_items_that_match() {
    let stored = filters(&[REDIRECT, REDIRECT]);
    assert_eq!(update::<Route>(&stored, &filters(&["{}", REDIRECT, REDIRECT])), NONE);
    assert_eq!(update::<Route>(&stored, &filters(&[REDIRECT; 3])), ["filters: maxItems"]);
    assert_eq!(
        update::<Route>(&filters(&["{}"]), &filters(&[r#"{"nextAction": "http-redirect"}"#])),
        ["filters[0].host: Required"]
    );
}

#[test]
fn unique_by_refuses_each_later_copy() {
    assert_eq!(
        said::<Route>(
            r#"{"peers": [{"host": "a", "port": 1}, {"host": "a"}, {"host": "A", "port": 1}]}"#
        ),
        [r#"peers[2]: Duplicate value: {"host":"A","port":1}: repeats item 0"#]
    );
    assert_eq!(create::<Route>(r#"{"peers": [{}, {"weight": 1}]}"#), ["peers[1]: uniqueBy"]);
    assert_eq!(create::<Route>(r#"{"names": ["é", "É", "x", "X"]}"#), ["names[3]: uniqueBy"]);
    let sized = |port, memory| format!(r#"{{"port": {port}, "limits": {{"memory": "{memory}"}}}}"#);
    let peers = format!(
        r#"{{"peers": [{{}}, {}, {{"port": 9}}, {}]}}"#,
        sized(1, "1Gi"),
        sized(2, "1024Mi")
    );
    assert_eq!(create::<Route>(&peers), ["peers[3]: uniqueBy"]);
}

#[test]
fn unique_by_allows_the_copies_that_are_stored() {
    let stored = r#"{"names": ["a", "A"]}"#;
    assert_eq!(update::<Route>(stored, r#"{"names": ["b", "A", "A"]}"#), NONE);
    assert_eq!(update::<Route>(stored, r#"{"names": ["a", "A", "a"]}"#), ["names[2]: uniqueBy"]);
}

#[test]
fn unique_by_agrees_with_itself_on_a_long_list() {
    let mut route =
        Route { names: (0..500).map(|n| format!("n{n}")).collect(), ..Route::default() };
    route.validate().unwrap();
    route.names.push("N77".into());
    assert_eq!(
        route.validate().unwrap_err()[0].to_string(),
        r#"names[500]: Duplicate value: "N77": repeats item 77"#
    );
}

#[test]
fn a_total_is_not_limited_by_the_items_type() {
    assert_eq!(create::<Route>(r#"{"backends": [{"weight": 200}, {}, {"weight": 100}]}"#), NONE);
    assert_eq!(
        said::<Route>(r#"{"backends": [{"weight": 200}, {"weight": 200}]}"#),
        ["backends: Invalid value: 400: the total of weight must be at most 300"]
    );
    let memory = r#"{"backends": [{"limits": {"memory": "1Gi"}}, {"limits": {"memory": "1m"}}]}"#;
    assert_eq!(create::<Route>(memory), ["backends: maximum"]);
    assert_eq!(
        said::<Route>(r#"{"shares": [4, 7]}"#),
        ["shares: Invalid value: 11: the total must be a multiple of 10"]
    );
}

#[test]
fn the_input_of_a_total_is_the_sum() {
    assert_eq!(update::<Route>(r#"{"shares": [4, 7]}"#, r#"{"shares": [1, 2, 8]}"#), NONE);
    assert_eq!(
        update::<Route>(r#"{"shares": [4, 7]}"#, r#"{"shares": [4, 8]}"#),
        ["shares: multipleOf"]
    );
    let with = |most| {
        format!(
            r#"{{"most": {most}, "backends": [{{"headers": ["a", "b"]}}, {{"headers": ["c"]}}]}}"#
        )
    };
    assert_eq!(update::<Route>(&with(3), &with(2)), ["backends: maximum"]);
}

#[test]
fn not_key_of_is_judged_when_either_side_changes() {
    let both = r#"{"reserved": {"a": true}, "extra": ["b", "a"]}"#;
    assert_eq!(
        said::<Route>(both),
        [r#"extra[1]: Invalid value: "a": may not name an item of reserved"#]
    );
    assert_eq!(update::<Route>(r#"{"extra": ["b", "a"]}"#, both), ["extra[1]: notKeyOf"]);
    assert_eq!(update::<Route>(&both.replace("true", "false"), both), NONE);
}

#[test]
fn a_minimum_size_alone_tells_none_from_empty() {
    assert_eq!(create::<Route>(r#"{"zones": []}"#), ["zones: minItems"]);
    assert_eq!(update::<Route>("{}", r#"{"zones": []}"#), ["zones: minItems"]);
    assert_eq!(update::<Route>(r#"{"zones": []}"#, r#"{"zones": []}"#), NONE);
    assert_eq!(update::<Route>(r#"{"zones": ["a"]}"#, "{}"), NONE);
}

#[test]
fn conditions_combine_and_are_told() {
    #[derive(Default, Deserialize, Validate)]
    #[serde(default, rename_all = "camelCase")]
    struct Policy {
        #[k8s(when(contains(allowed_origins, "*"), max_items = 1))]
        allowed_origins: Vec<String>,
        hops: Vec<Hop>,
        #[k8s(when(some(hops, all(set(host), not(is(port, 80, 443)))), required))]
        proxy: Option<String>,
        #[k8s(when(not(any(set(proxy), contains(allowed_origins, "*"))), forbidden))]
        open: bool,
    }
    assert_eq!(
        said::<Policy>(r#"{"allowedOrigins": ["a", "*"]}"#),
        [
            r#"allowedOrigins: Too many: 2: must have at most 1 item when allowedOrigins contains "*""#
        ]
    );
    assert_eq!(create::<Policy>(r#"{"hops": [{"host": "a", "port": 443}, {"port": 1}]}"#), NONE);
    assert_eq!(
        said::<Policy>(r#"{"hops": [{"host": "a", "port": 1}]}"#),
        [
            "proxy: Required value: must be set when hops has an item whose (host is set and port is not 80 or 443)"
        ]
    );
    assert_eq!(
        said::<Policy>(r#"{"open": true}"#),
        [
            r#"open: Forbidden: may not be set when proxy is not set and allowedOrigins does not contain "*""#
        ]
    );
    assert_eq!(
        update::<Policy>(r#"{"open": true, "proxy": "a"}"#, r#"{"open": true}"#),
        ["open: Forbidden"]
    );
}

#[test]
fn these_tags_allocate_nothing_on_a_valid_short_list() {
    let route = |port: u16| -> Route {
        let peers = format!(
            r#"[{{"host": "a", "port": {port}, "weight": 1}}, {{"host": "b", "limits": {{"memory": "1"}}}}]"#
        );
        validation_tests::read(&format!(
            r#"{{"filters": [{REDIRECT}, {{"port": {port}}}], "peers": {peers}, "backends": {peers}, "most": 1,
                "names": ["a", "{port}"], "shares": [10], "reserved": {{"a": true}}, "extra": ["{port}"]}}"#
        ))
    };
    let (old, new) = (route(1), route(2));
    let counted = allocation_counter::measure(|| {
        assert!(new.validate().is_ok() && new.validate_update(&old).is_ok())
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn an_item_that_starts_to_match_is_judged_afresh_beside_its_stored_self() {
    #[derive(Deserialize, Validate)]
    struct Pool {
        #[k8s(list_type = "map", list_map_key = port)]
        #[k8s(matching(set(host), each_val(subfield(weight, monotonic, maximum = 5))))]
        hops: Vec<Hop>,
    }
    let pool = |host: Option<&str>, weight: u8| {
        let hop = serde_json::json!({"port": 2, "host": host, "weight": weight});
        format!(r#"{{"hops": [{{"port": 1}}, {hop}]}}"#)
    };
    let on = Some("a");
    assert_eq!(update::<Pool>(&pool(None, 2), &pool(on, 1)), ["hops[1].weight: monotonic"]);
    assert_eq!(update::<Pool>(&pool(None, 9), &pool(on, 9)), ["hops[1].weight: maximum"]);
    assert_eq!(update::<Pool>(&pool(None, 2), &pool(on, 2)), NONE);
    assert_eq!(update::<Pool>(&pool(on, 9), &pool(Some("b"), 9)), NONE);
    assert_eq!(update::<Pool>(&pool(on, 2), &pool(None, 1)), NONE);
}
