//! Chosen cases, each judged in process, by the CRD, by the policy and by the webhook.

use cluster_tests::{Cluster, Resource, Route};
use serde_json::{Value, json};
use validation_runtime::Validate;
use validation_tests::cases;

/// Stores `old` before the rules are installed, and then tries each update of it.
pub async fn updates(resource: Resource, old: Value, cases: &[(Value, bool)], invalid: Value) {
    let (cluster, old) = (Cluster::new(&resource).await, json!({"spec": old}));
    let mut stored = Vec::new();
    for route in Route::ALL {
        stored.push(cluster.store(route, "a", &old).await.body);
    }
    cluster.enforce(&json!({"spec": invalid})).await;
    for (changes, accepted) in cases {
        let mut new = old.clone();
        new["spec"].as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        assert_eq!(
            resource.judge(&new, Some(&old), "").unwrap().errors().is_empty(),
            *accepted,
            "{changes}"
        );
        for (route, stored) in Route::ALL.into_iter().zip(&stored) {
            let answer = cluster.try_update(route, stored, &new, "").await;
            assert_eq!(answer.accepted, *accepted, "{route:?} {changes}: {}", answer.body);
        }
    }
}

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

resource! { "Roster":
    pub struct RosterSpec {
        #[k8s(list_type = "set", update(no_remove_item))]
        ids: Vec<i32>,
        #[k8s(minimum = 0)]
        size: i32,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn a_long_list_does_not_stop_other_edits() {
    let stored = json!({"ids": Vec::from_iter(0..3000), "size": 1});
    let cases = [(json!({"size": 2}), true), (json!({"size": -1}), false)];
    updates(Resource::of::<Roster>("roster"), stored, &cases, json!({"ids": [], "size": -1})).await;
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
    for object in recorded.chain(others).map(|spec| json!({"spec": spec})) {
        let valid = resource.judge(&object, None, "").unwrap().errors().is_empty();
        for route in [Route::Crd, Route::Policy] {
            assert_eq!(
                cluster.try_create(route, &object).await.accepted,
                valid,
                "{route:?} {object}"
            );
        }
    }
}

resource! { "Login":
    pub struct LoginSpec {
        #[k8s(sensitive, min_length = 12, max_length = 20, pattern = "^[a-z]+$", neq = "hunter2")]
        password: String,
        #[k8s(sensitive, minimum = 10000)]
        pin: Option<i32>,
        #[k8s(sensitive, list_type = "set", max_items = 4, each_val(max_length = 20))]
        tokens: Vec<String>,
        #[k8s(sensitive, format = "date-time")]
        expiry: Option<String>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn a_refusal_quotes_no_secret() {
    let resource = Resource::of::<Login>("login");
    let spec = json!({"password": "hunter2", "pin": 7391, "tokens": ["sesame", "sesame"], "expiry": "2031-02-31T00:00:00Z"});
    let (cluster, object) = (Cluster::new(&resource).await, json!({"spec": spec}));
    cluster.enforce(&object).await;
    for route in Route::ALL {
        let said = cluster.try_create(route, &object).await.body.to_string();
        assert!(
            ["hunter2", "7391", "sesame", "2031"].iter().all(|secret| !said.contains(secret)),
            "{said}"
        );
    }
}
