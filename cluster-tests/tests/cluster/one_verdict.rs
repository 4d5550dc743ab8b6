//! Chosen cases, each judged in process, by the CRD, by the policy and by the webhook.

use cluster_tests::{Cluster, Resource, Route, minor};
use serde_json::{Value, json};
use validation_runtime::Validate;
use validation_tests::cases;

use crate::{brief, updates};

resource! { "Range":
    pub struct RangeSpec {
        #[k8s(maximum = field(y))]
        x: i32,
        y: i32,
        z: i32,
        #[k8s(required)]
        owner: Option<String>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn a_new_rule_ratchets_on_its_own_inputs() {
    let stored = json!({"x": 5, "y": 1, "z": 0});
    let cases = [
        (json!({"z": 1}), true),
        (json!({"x": 4}), false),
        (json!({"y": 2}), false),
        (json!({"y": 5}), true),
    ];
    updates(Resource::of::<Range>("range"), stored.clone(), &cases, stored).await;
}

resource! { "Job":
    #[k8s(cel(rule = "self.timeout >= duration('2h')"))]
    pub struct JobSpec {
        #[k8s(format = "duration")]
        timeout: String,
        #[k8s(list_type = "set", cel(rule = "self == oldSelf"))]
        zones: Vec<String>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn cel_sees_durations_and_sets() {
    let cases = [
        (json!({"timeout": "120m"}), true),
        (json!({"timeout": "10h"}), true),
        (json!({"timeout": "30m"}), false),
        (json!({"timeout": "1d"}), false),
        (json!({"zones": ["b", "a"]}), true),
        (json!({"zones": ["a", "c"]}), false),
        (json!({"zones": ["a"]}), false),
    ];
    let (stored, invalid) =
        (json!({"timeout": "3h", "zones": ["a", "b"]}), json!({"timeout": "1h", "zones": []}));
    updates(Resource::of::<Job>("job"), stored, &cases, invalid).await;
}

resource! { "Fence":
    pub struct FenceSpec {
        #[k8s(list_type = "set", max_items = 8, update(no_add_item))]
        gates: Vec<i32>,
        #[k8s(list_type = "set", immutable)]
        posts: Vec<i32>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn a_stored_repeat_hides_no_new_item() {
    let stored = json!({"gates": [1, 1], "posts": [1, 1]});
    let cases = [
        (json!({"gates": [1]}), true),
        (json!({"gates": [1, 2]}), false),
        (json!({"posts": [1, 2]}), false),
    ];
    updates(Resource::of::<Fence>("fence"), stored.clone(), &cases, stored).await;
}

macro_rules! formats {
    ($($field:ident $format:tt)*) => {
        resource! { "Spelled": pub struct SpelledSpec { $(#[k8s(format = $format)] #[serde(rename = $format)] $field: Option<String>),* } }
        const FORMATS: &[&str] = &[$($format),*];
    };
}

formats! {
    a "k8s-quantity" b "duration" c "k8s-ip" d "k8s-cidr" e "k8s-port-name" f "k8s-percent" g "k8s-env-var-name"
    h "k8s-env-var-name-relaxed" i "ipv4" j "ipv6" k "date" l "date-time" m "byte" n "k8s-path-segment-name"
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn formats_take_the_same_strings() {
    let resource = Resource::of::<Spelled>("spelled");
    let cluster = Cluster::new(&resource).await;
    cluster.enforce(&json!({"spec": {"k8s-percent": "a"}})).await;
    let recorded = cases::<Value>("values").into_iter().flat_map(|case| {
        let formats = if case["format"] == "k8s-ip" {
            vec!["k8s-ip", "ipv4", "ipv6"]
        } else {
            vec![case["format"].as_str().unwrap()]
        };
        formats.into_iter().map(|format| json!({format: case["value"]})).collect::<Vec<_>>()
    });
    let others = [
        "",
        ".",
        "..",
        "...",
        "..a",
        "2024-02-29",
        "2023-02-29",
        "0000-01-01",
        "2024-01-01T00:00:00Z",
        "2024-01-01t00:00:00z",
        "2024-01-01T24:00:00Z",
        "2024-01-01T00:00:60Z",
        "2024-01-01T00:00:00.5+24:00",
        "2024-01-01T00:00:00,5Z",
        "YQ==",
        "YWJ=",
        "YWI",
        "+/+/",
        "YQ=a",
    ];
    let others = FORMATS[10..].iter().flat_map(|&format| others.map(|text| json!({format: text})));
    let routes = [Route::Crd, Route::Policy].map(|route| (route, crate::too_new(&resource, route)));
    for object in recorded.chain(others).map(|spec| json!({"spec": spec})) {
        let valid = resource.judge(&object, None, "").unwrap().errors().is_empty();
        for (route, too_new) in &routes {
            if !valid && too_new.iter().any(|it| object["spec"].get(it).is_some()) {
                continue;
            }
            assert_eq!(
                cluster.try_create(*route, &object).await.accepted,
                valid,
                "{route:?} {object}"
            );
        }
    }
}

resource! { "Shelf":
    pub struct ShelfSpec {
        #[k8s(max_items = 16)]
        items: Vec<Book>,
        #[k8s(maximum = 1)]
        share: f64,
        note: Option<String>,
    }
    struct Book {
        #[k8s(max_length = 63, pattern = "^[a-z]+$")]
        name: String,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn items_without_keys_are_checked_and_a_respelled_float_is_unchanged() {
    let cases = [
        (json!({"items": [{"name": "good"}]}), true),
        (json!({"items": [{"name": "BAD"}]}), false),
        (json!({"share": 2.0, "note": "edited"}), true),
        (json!({"share": 2.5}), false),
    ];
    let stored = json!({"items": [], "share": 2});
    updates(Resource::of::<Shelf>("shelf"), stored.clone(), &cases, stored).await;
}

resource! { "Scaled" (status = "Counted", scale(spec_replicas_path = ".spec.replicas", status_replicas_path = ".status.replicas")):
    pub struct ScaledSpec {
        #[k8s(minimum = 1)]
        replicas: Option<i32>,
    }
    pub struct Counted {
        replicas: i32,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn scaling_an_unset_count_to_zero_is_a_change() {
    let resource = Resource::of::<Scaled>("unset");
    let cluster = Cluster::new(&resource).await;
    cluster.enforce(&json!({"spec": {"replicas": 0}})).await;
    for route in [Route::Crd, Route::Policy] {
        cluster.store(route, "a", &json!({"spec": {}})).await;
        for replicas in [0, 1] {
            let answer = cluster.try_scale(route, "a", replicas).await;
            assert_eq!(answer.accepted, replicas > 0, "{route:?}: {}", answer.body);
        }
    }
}

resource! { "Tinted":
    pub struct TintedSpec {
        #[k8s(enum_values("Warm", "Cool"))]
        tone: Option<String>,
        tier: Option<crate::parts::Tier>,
        #[k8s(enum_values(1, 2))]
        level: Option<i32>,
        #[k8s(not_pattern = "^b", format = "hostname")]
        host: Option<String>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn none_can_be_applied_as_null() {
    let resource = Resource::of::<Tinted>("tinted");
    let cluster = Cluster::new(&resource).await;
    cluster.enforce(&json!({"spec": {"tone": "Hot"}})).await;
    for route in Route::ALL {
        for (field, wrong) in [
            ("tone", json!("Hot")),
            ("tier", json!("Retired")),
            ("level", json!(3)),
            ("host", json!("b")),
        ] {
            let answer = cluster.try_apply(route, &json!({"spec": {field: null}})).await;
            assert!(answer.accepted, "{route:?}: {}", answer.body);
            assert!(!cluster.try_apply(route, &json!({"spec": {field: wrong}})).await.accepted);
        }
    }
    assert!(!cluster.try_apply(Route::Crd, &json!({"spec": {"tier": "Tepid"}})).await.accepted);
}

resource! { "Guarded":
    #[k8s(cel(rule = "!self.secure || has(self.port)"))]
    pub struct GuardedSpec {
        #[serde(default)]
        secure: bool,
        #[k8s(when(is(secure, true), minimum = 443))]
        port: Option<i32>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn a_policy_counts_on_no_default_in_the_crd() {
    let (installed, resource) = (
        Resource::of::<Guarded>("guarded").without(&["default"]),
        Resource::of::<Guarded>("guarded"),
    );
    let cluster = Cluster::new(&installed).await.with_rules_of(&resource);
    cluster.enforce(&json!({"spec": {"secure": true}})).await;
    for spec in [json!({}), json!({"port": 80})] {
        let answer = cluster.try_create(Route::Policy, &json!({"spec": spec})).await;
        assert_eq!(answer.body["spec"], spec, "{}", answer.body);
    }
}

resource! { "Growing":
    pub struct GrowingSpec {
        #[k8s(list_type = "set", max_items = 8, cel(rule = "oldSelf + self == self"))]
        ids: Vec<i32>,
        #[k8s(list_type = "map", list_map_key = id, max_items = 8, cel(rule = "oldSelf + self == self"))]
        slots: Vec<Slot>,
    }
    struct Slot {
        id: i32,
        size: Option<i32>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn adding_lists_unites_sets_and_merges_by_key() {
    let cases = [
        (json!({"ids": [2, 1]}), true),
        (json!({"ids": [2]}), false),
        (json!({"slots": [{"id": 2}, {"id": 1, "size": 5}]}), true),
        (json!({"slots": [{"id": 2}]}), false),
    ];
    let (stored, invalid) =
        (json!({"ids": [1], "slots": [{"id": 1}]}), json!({"ids": [1, 1], "slots": []}));
    updates(Resource::of::<Growing>("growing"), stored, &cases, invalid).await;
}

resource! { "Paced":
    pub struct PacedSpec {
        #[k8s(max_items = 4, each_val(format = "duration"))]
        #[k8s(cel(rule = "self.exists_one(i, v, i > 0 && v > duration('1h'))"))]
        waits: Vec<String>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn a_loop_with_two_variables_sees_durations() {
    let resource = Resource::of::<Paced>("paced");
    let left_out = brief(&resource.exporter(Route::Policy).policies().unwrap().unexported);
    assert_eq!(left_out, ["spec.waits cel Function"][..usize::from(minor() < 33)]);
    let cases = [(json!({"waits": ["3h", "90m"]}), true), (json!({"waits": ["3h", "60m"]}), false)];
    let (stored, invalid) = (json!({"waits": ["1s", "2h"]}), json!({"waits": ["soon"]}));
    updates(resource, stored, &cases[..cases.len() - left_out.len()], invalid).await;
}
