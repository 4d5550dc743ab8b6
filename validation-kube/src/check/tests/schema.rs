//! What a CRD's schema and the API server add to the tags.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use validation_runtime::{Operation, Validate};

use super::{Format, api, brief, printed};
use crate::{GroupVersionKind, Kind, Scheme};

static SCHEME: LazyLock<Scheme> = LazyLock::new(api::scheme);

/// Each finding as `FIELD: MESSAGE`.
fn messages(scheme: &Scheme, old: Option<&Json>, new: &Json) -> Vec<String> {
    let old = old.map(Json::to_string);
    let report = printed(scheme, Operation::new(), old.as_deref(), &new.to_string(), Format::Json);
    let report: Json = serde_json::from_str(&report).unwrap();
    let findings = report["findings"].as_array().unwrap().iter();
    findings.map(|it| it["message"].as_str().unwrap().to_owned()).collect()
}

/// The sample of this kind, with `value` at the dotted `path`.
fn edited(kind: &str, path: &str, value: Json) -> Json {
    let mut object = api::samples().into_iter().find(|it| it["kind"] == kind).unwrap();
    *path.split('.').fold(&mut object, |parent, name| &mut parent[name]) = value;
    object
}

#[test]
fn what_the_cluster_fills_in_or_lets_through_passes() {
    let cases = [
        ("Broker", "spec", json!({})),
        ("Broker", "spec", json!({"replicas": null, "tier": null, "tuning": {"threads": null}})),
        ("Broker", "spec.auth", json!({"token": "t", "user": "u"})),
        ("Broker", "status.replicas", json!("not written")),
        ("Route", "spec.plugin", json!({"any": ["thing"]})),
        ("Route", "spec.timeout", json!("2 days")),
        ("Route", "spec.peer", json!({"net": "192.0.2.1/24", "version": "not enforced"})),
    ];
    for (kind, path, value) in cases {
        assert_eq!(messages(&SCHEME, None, &edited(kind, path, value)), [""; 0], "{path}");
    }
}

#[test]
fn what_the_cluster_refuses_is_one_error() {
    let broker = [
        ("spec.replicas", json!(101), "spec.replicas: Invalid value: 101: must be at most 100"),
        ("spec.quorum", json!(4), "spec.quorum: Invalid value: 4: needs more replicas"),
        ("spec.quorum", json!("2"), "spec.quorum: Invalid value: expected integer, found string"),
        ("spec.tuning.ratio", json!(0.25), "must be a multiple of 0.1"),
        ("spec.auth", json!({"token": 12345}), "spec.auth.token: Invalid value: expected string"),
        ("spec.tier", json!("Warm"), r#""Warm": supported values: "Hot", "Cold""#),
        ("spec.generation", json!(1), "spec.generation: Forbidden: unknown field"),
        ("spec.partitions", json!(8), "expected string, found number: put it in quotes"),
        ("spec.partitions", json!("500"), "must be at most 100"),
        ("spec.resources.limit", json!({}), "spec.resources.limit: Forbidden: unknown field"),
        ("spec.resources.limits.cpu", json!(0.5), "spec.resources.limits[cpu]: Invalid value"),
        ("metadata.namespace", json!("kube-public"), "metadata.namespace: Invalid value"),
        ("metadata.finalizers", json!([""]), "metadata.finalizers: Invalid value: \"\""),
        ("metadata.finalizers", json!(["orphan", "foregroundDeletion"]), "may not have both"),
    ];
    let route = [
        ("metadata.name", json!("much-too-long"), "failed rule: size(self.metadata.name) < 12"),
        ("spec.backends", json!([{"name": "a", "weight": 50}]), "Invalid value: start a below 50"),
        ("spec.backends", json!([{"name": "a"}, {"name": "a"}]), "spec.backends[1]: Duplicate"),
        ("spec.methods", json!(["GET", "GET"]), r#"spec.methods[1]: Duplicate value: "GET""#),
        ("spec.timeout", json!("3d"), "failed rule: self <= duration('48h')"),
        ("spec.timeout", json!("1y"), "must be a duration"),
        (
            "spec.peer",
            json!({}),
            "spec.peer: Invalid value: must have at least one of ip, net, url",
        ),
        ("spec.peer.net", json!("::/0"), "must not match the schema under `not`"),
        ("spec.peer.url", json!("https://example.com/a"), "spec.peer.url: Too long"),
        ("spec.source.image", json!("a"), "must have exactly one of git, image"),
        ("spec.window.until", json!(2), "spec.window.until: Forbidden: unknown field"),
        ("spec.window.to", json!(0), "it ends before it starts"),
    ];
    let cases = broker.map(|it| ("Broker", it)).into_iter().chain(route.map(|it| ("Route", it)));
    for (kind, (path, value, expected)) in cases {
        let found = messages(&SCHEME, None, &edited(kind, path, value));
        assert!(matches!(&found[..], [only] if only.contains(expected)), "{path}: {found:?}");
    }
}

#[test]
fn an_update_ratchets_as_in_the_cluster() {
    let backends = |list| edited("Route", "spec.backends", list);
    let stored = backends(json!([{"name": "a", "weight": 200}, {"name": "b", "weight": 5}]));
    let after = |list| messages(&SCHEME, Some(&stored), &backends(list));
    assert_eq!(after(json!([{"name": "b", "weight": 60}, {"name": "a", "weight": 200}])), [""; 0]);
    assert_eq!(
        after(json!([{"name": "a", "weight": 201}, {"name": "b"}])),
        [
            "spec.backends[0].weight: Invalid value: 201: must be at most 100",
            "spec.backends[1]: Forbidden: failed rule: self.weight >= oldSelf.weight",
        ]
    );
    let stored = edited("Broker", "spec.quorum", json!(4));
    let mut new = stored.clone();
    new["metadata"]["labels"] = json!({});
    assert_eq!(messages(&SCHEME, Some(&stored), &new), [""; 0]);
    new["spec"]["epoch"] = json!(3);
    assert_eq!(messages(&SCHEME, Some(&stored), &new).len(), 1);
}

#[test]
fn a_built_in_kind_has_its_own_rule_for_names() {
    let api = "rbac.authorization.k8s.io/v1";
    let role = |name| json!({"apiVersion": api, "kind": "ClusterRole", "metadata": {"name": name}});
    assert_eq!(messages(&SCHEME, None, &role("system:foo")), [""; 0]);
    assert_eq!(messages(&SCHEME, None, &role("a/b")).len(), 1);
}

#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize, Validate)]
#[kube(group = "example.com", version = "v1", kind = "Twin", derive = "Validate")]
struct TwinSpec {
    #[k8s(opaque)]
    by_keywords: Option<Bounded>,
    by_both: Option<Bounded>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema, PartialEq, Serialize, Validate)]
struct Bounded {
    #[k8s(minimum = 1)]
    #[schemars(range(min = 1))]
    low: i32,
    #[k8s(min_length = 2, pattern = "^a")]
    #[schemars(length(min = 2), regex(pattern = "^a"))]
    short: String,
    #[k8s(max_length = 1)]
    #[schemars(length(max = 1))]
    long: String,
    #[k8s(max_items = 1)]
    #[schemars(length(max = 1))]
    many: Vec<i32>,
    #[k8s(format = "email")]
    #[schemars(email)]
    email: String,
}

#[test]
fn a_keyword_reads_like_its_tag_and_does_not_repeat_it() {
    let scheme = Scheme::builder().register(Kind::custom_resource::<Twin>()).build().unwrap();
    let bad = json!({"low": 0, "short": "b", "long": "bb", "many": [1, 2], "email": "b"});
    let [by_keywords, by_both] = ["by_keywords", "by_both"].map(|field| {
        let mut twin = json!(Twin::new("a", TwinSpec { by_keywords: None, by_both: None }));
        twin["spec"][field] = bad.clone();
        Vec::from_iter(messages(&scheme, None, &twin).iter().map(|it| it.replace(field, "")))
    });
    assert_eq!((by_keywords.len(), &by_keywords), (6, &by_both));
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Sets {
    #[k8s(each_val(format = "k8s-short-name"))]
    sorted: BTreeSet<String>,
    #[k8s(each_val(warn(max_length = 1)))]
    hashed: HashSet<String>,
    #[k8s(each_val(each_val(max_length = 1)))]
    nested: BTreeSet<BTreeSet<String>>,
}

#[test]
fn an_error_in_a_set_points_at_the_item_as_it_was_written() {
    let sets = Kind::named::<Sets>(GroupVersionKind::gvk("example.com", "v1", "Sets"));
    let scheme = Scheme::builder().register(sets).build().unwrap();
    let findings = |fields: &str| {
        let manifest =
            format!("apiVersion: example.com/v1\nkind: Sets\nmetadata: {{name: a}}\n{fields}");
        brief(&printed(&scheme, Operation::new(), None, &manifest, Format::Json))
    };
    assert_eq!(findings("sorted: [z_bad, good]"), ["4:10 sorted[0] Invalid"]);
    assert_eq!(findings("sorted: [a, a, b_, b_]"), ["4:16 sorted[2] Invalid"]);
    let expected = ["4:10 hashed[0] TooLong", "4:20 hashed[3] TooLong"];
    assert_eq!(findings("hashed: [zz, b, b, aa, c]"), expected);
    let expected = ["4:11 nested[0][0] TooLong", "4:28 nested[2][1] TooLong"];
    assert_eq!(findings("nested: [[zz, x], [c], [b, aa]]"), expected);

    // Past the limit on trials, an error stands at the list and never at another item.
    let long = Vec::from_iter((0..1000).rev().map(|it| format!("a{it:03}{}", ["_", "a"][it % 2])));
    let found = findings(&format!("sorted: [{}]", long.join(", ")));
    let index = |it: &String| it.split(['[', ']']).nth(1)?.parse::<usize>().ok();
    let placed = Vec::from_iter(found.iter().filter_map(index));
    assert!(found.len() == 500 && (1..500).contains(&placed.len()), "{found:?}");
    assert!(placed.iter().all(|it| long[*it].ends_with('_')), "{placed:?}");
}

#[test]
fn audit_counts_what_only_the_schema_refuses() {
    let mut tally = crate::audit::Tally::new(&SCHEME, Operation::new());
    let brokers = [("spec.replicas", 3), ("spec.replicas", 101), ("spec.quorum", 4)]
        .map(|(path, value)| edited("Broker", path, json!(value)))
        .map(|mut broker| {
            broker["metadata"]["namespace"] = json!("shop");
            broker
        });
    crate::audit::read_list(json!({"items": brokers}).to_string().as_bytes(), &mut tally).unwrap();
    let report = tally.to_string();
    for line in ["2 of 3 objects", "1  spec.replicas: maximum", "4: needs more replicas"] {
        assert!(report.contains(line), "{report}");
    }
}
