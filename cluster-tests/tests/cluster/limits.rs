//! What the API server cannot do is reported, and what it can do is exported.

use std::collections::BTreeMap;

use cluster_tests::{Cluster, Resource, Route};
use k8s_openapi::api::core::v1::PodTemplateSpec;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde_json::json;
use validation_kube::export::Exporter;
use validation_kube::{Kind, Scheme};
use validation_runtime::{Operation, Validate};

use crate::{brief, updates};

fn always<T>(_: &T) -> bool {
    true
}

resource! { "Hidden":
    pub struct HiddenSpec {
        #[serde(default = "three", skip_serializing_if = "always")]
        #[k8s(minimum = 1, immutable)]
        count: i32,
        #[k8s(minimum = field(count))]
        above: Option<i32>,
        #[serde(default, skip_serializing_if = "always")]
        #[k8s(immutable)]
        speed: Speed,
        #[serde(default = "hour", skip_serializing_if = "always")]
        #[k8s(required, format = "duration", immutable)]
        every: String,
        #[serde(default = "some", skip_serializing_if = "always")]
        #[k8s(required)]
        maybe: Option<i32>,
        #[serde(default = "several", skip_serializing_if = "always")]
        #[k8s(min_items = 1)]
        list: Vec<i32>,
    }
    #[derive(Default)]
    enum Speed {
        Slow,
        #[default]
        Fast,
    }
}

fn three() -> i32 {
    3
}

fn hour() -> String {
    "1h".into()
}

fn some() -> Option<i32> {
    Some(1)
}

fn several() -> Vec<i32> {
    vec![1]
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn a_default_that_the_schema_lacks_is_used_or_reported() {
    let exporter = Exporter::of::<Hidden>();
    let unknown = ["spec.maybe required UnknownDefault", "spec.list min_items UnknownDefault"];
    let crd = exporter.crd().unwrap();
    assert_eq!([brief(&crd.unexported), brief(&crd.limited)].concat(), unknown);
    assert_eq!(crd.limited[0].rule.tag, "min_items");
    assert_eq!(brief(&exporter.policies().unwrap().unexported), unknown);
    let cases = [
        (json!({"count": 3, "speed": "Fast", "every": "60m"}), true),
        (json!({"count": 4}), false),
        (json!({"speed": "Slow"}), false),
        (json!({"every": "2h"}), false),
        (json!({"above": 3}), true),
        (json!({"above": 2}), false),
    ];
    updates(Resource::of::<Hidden>("hidden"), json!({}), &cases, json!({"count": 0})).await;
}

resource! { "Clock":
    pub struct ClockSpec {
        #[k8s(monotonic)]
        at: Option<Time>,
        #[k8s(minimum = 0)]
        size: Option<i32>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn a_time_in_lower_case_blocks_no_field() {
    let resource = Resource::of::<Clock>("clock");
    let cluster = Cluster::new(&resource).await;
    cluster.enforce(&json!({"spec": {"size": -1}})).await;
    let at = |time| json!({"spec": {"at": time}});
    assert!(!cluster.try_create(Route::Crd, &at("2024-01-01t00:00:00z")).await.accepted);
    for (route, name, time) in [
        (Route::Policy, "a", "2024-01-01t00:00:00z"),
        (Route::Policy, "b", "2024-01-01T00:00:00,5Z"),
        (Route::Crd, "b", "2024-01-01T00:00:00,5Z"),
    ] {
        let stored = cluster.store(route, name, &at(time)).await.body;
        for (next, accepted) in [("2025-01-01T00:00:00Z", true), ("2023-01-01T00:00:00Z", false)] {
            let answer = cluster.try_update(route, &stored, &at(next), "").await;
            assert_eq!(answer.accepted, accepted, "{route:?} {time}: {}", answer.body);
        }
    }
}

resource! { "Chosen":
    pub struct ChosenSpec {
        source: Source,
    }
    #[serde(tag = "type")]
    enum Source {
        Git { url: String },
        Image { name: String },
    }
}

resource! { "Tree":
    pub struct TreeSpec {
        root: Node,
    }
    struct Node {
        children: Vec<Node>,
    }
}

resource! { "Numbered":
    pub struct NumberedSpec {
        ports: BTreeMap<u16, String>,
    }
}

resource! { "Paired":
    pub struct PairedSpec {
        range: (i32, String),
    }
}

#[test]
fn a_type_that_no_crd_can_describe_is_an_error() {
    let scheme = Scheme::builder().register(Kind::custom_resource::<Chosen>()).build().unwrap();
    let tagged = "Chosen v1: kube-rs cannot write its schema: Property \"type\" differs between the \
                  variants of an enum, as with #[serde(tag)] on Source";
    for (exporter, start) in [
        (Exporter::all(&scheme, &Operation::new()).remove(0), tagged),
        (Exporter::of::<Chosen>(), tagged),
        (Exporter::of::<Tree>(), "Tree v1: spec.root.children[*] is a recursive type"),
        (Exporter::of::<Paired>(), "Paired v1: spec.range is a tuple"),
        (Exporter::of::<Numbered>(), "Numbered v1: spec.ports is a map whose keys"),
    ] {
        let said = exporter.crd().unwrap_err().to_string();
        assert!(said.starts_with(start), "{said}");
    }
}

resource! { "Runner":
    pub struct RunnerSpec {
        #[k8s(warn(minimum = 1))]
        size: i32,
        #[k8s(required)]
        template: Option<PodTemplateSpec>,
    }
}

#[test]
fn built_in_rules_take_one_line_for_each_field() {
    let export = Exporter::of::<Runner>().crd().unwrap();
    let count = export.unexported.len() - 1;
    let line = format!(
        "v1: {count} of the rules built into Kubernetes' types in spec.template: run the webhook"
    );
    assert_eq!(export.summary(), [export.unexported[count].to_string(), line]);
}
