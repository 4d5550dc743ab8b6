//! The ways in which serde and schemars lay a type out.

use std::collections::{BTreeMap, BTreeSet};

use cluster_tests::{Resource, compare};
use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::PodTemplateSpec;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::json;
use validation_runtime::Validate;

use crate::agree;

resource! { "Nested" (attr = "k8s(subfield(spec, subfield(floor, maximum = 8)), subfield(metadata, subfield(name, max_length = 40)))"):
    pub struct NestedSpec {
        #[serde(default = "five")]
        #[k8s(minimum = 2, immutable)]
        floor: i32,
        #[serde(default)]
        tuning: Tuning,
        #[serde(flatten)]
        window: Window,
        #[k8s(minimum = field(window.from))]
        cursor: Option<i32>,
        #[k8s(max_items = 6, each_val(max_items = 6, unique = "set", list_type = "atomic", each_val(maximum = field(floor))))]
        grid: Option<Vec<Vec<i32>>>,
        names: Option<Names>,
        #[k8s(max_properties = 6, each_val(max_items = 6, list_type = "map", list_map_key = id, item(key(id = 1), subfield(size, monotonic))))]
        shelves: Option<BTreeMap<String, Vec<Volume>>>,
        #[k8s(max_items = 6, list_type = "atomic", unique = "map", list_map_key = id)]
        ordered: Option<Vec<Volume>>,
        #[k8s(max_items = 6, list_type = "map", list_map_key = id, custom_unique, each_val(opaque), immutable)]
        loose: Option<Vec<Volume>>,
        #[k8s(max_items = 6, each_val(minimum = 1))]
        sparse: Option<Vec<Option<i32>>>,
        #[k8s(list_type = "set", max_items = 2)]
        tags: Option<BTreeSet<String>>,
    }
    #[derive(Default)]
    #[serde(default)]
    #[k8s(update(no_modify))]
    struct Tuning {
        #[k8s(optional, minimum = 2)]
        threads: i32,
        #[k8s(optional, format = "k8s-short-name")]
        profile: String,
    }
    struct Window {
        #[k8s(at_least_one_of_member)]
        from: Option<i32>,
        #[k8s(at_least_one_of_member, warn(exclusive_minimum = field(from)))]
        until: Option<i32>,
    }
    #[k8s(list_type = "set", min_items = 1, max_items = 6)]
    struct Names(Vec<Name>);
    #[k8s(optional, min_length = 2, max_length = 8)]
    struct Name(String);
    struct Volume {
        id: i32,
        #[k8s(maximum = "1Gi")]
        size: Option<Quantity>,
        #[k8s(update(no_unset))]
        fast: Option<bool>,
    }
}

fn five() -> i32 {
    5
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn defaults_newtypes_and_nested_collections() {
    let volumes = json!([{"id": 1, "size": "500m", "fast": true}, {"id": 2}]);
    let spec = json!({"from": 1, "grid": [[1, 2]], "shelves": {"a": volumes}, "ordered": volumes, "loose": [{"id": 1}, {"id": 1}]});
    let left_out = [
        "spec.loose immutable Cost",
        "spec.tags max_items Unbounded",
        "spec.until exclusive_minimum Warning",
    ];
    agree(Resource::of::<Nested>("nested"), spec, &left_out).await;
}

resource! { "Tagged":
    pub struct TaggedSpec {
        #[schemars(schema_with = "probe")]
        #[k8s(cel(rule = "self.kind != 'Tcp' || self.port != 7"))]
        probe: Probe,
        #[schemars(schema_with = "probe")]
        #[k8s(immutable)]
        first: Probe,
        #[schemars(schema_with = "limit")]
        #[k8s(cel(rule = "self.kind == 'Count' || self.value < 8"))]
        limit: Limit,
    }
    #[serde(tag = "kind")]
    enum Probe {
        Off,
        Tcp {
            #[k8s(minimum = 2, immutable)]
            port: Option<i32>,
        },
        Http {
            #[k8s(required, max_length = 2)]
            path: Option<String>,
        },
        #[serde(other)]
        #[k8s(enum_exclude)]
        Unknown,
    }
    #[serde(tag = "kind", content = "value")]
    enum Limit {
        #[k8s(maximum = 5, monotonic)]
        Count(i32),
        #[k8s(multiple_of = 2)]
        Percent(i32),
    }
}

fn probe(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "object", "required": ["kind"], "properties": {
        "kind": {"type": "string", "enum": ["Off", "Tcp", "Http", "Udp", "Icmp"]},
        "port": {"type": "integer"},
        "path": {"type": "string"},
    }})
}

fn limit(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "object", "required": ["kind", "value"], "properties": {
        "kind": {"type": "string", "enum": ["Count", "Percent"]},
        "value": {"type": "integer"},
    }})
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn tagged_enums() {
    let spec = json!({"probe": {"kind": "Tcp", "port": 2}, "first": {"kind": "Off"}, "limit": {"kind": "Count", "value": 2}});
    agree(Resource::of::<Tagged>("tagged"), spec, &["spec.probe cel Expression"]).await;
}

resource! { "Workload":
    pub struct WorkloadSpec {
        #[k8s(immutable)]
        selector: Option<LabelSelector>,
        template: Option<PodTemplateSpec>,
        #[k8s(max_bytes = 2)]
        #[schemars(with = "Option<String>")]
        seed: Option<ByteString>,
        #[k8s(each_key(format = "k8s-label-key"), each_val(format = "k8s-label-value"))]
        labels: Option<BTreeMap<String, String>>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn kubernetes_types() {
    let container = json!({"name": "a", "resources": {"limits": {"cpu": "500m"}}});
    let spec = json!({"selector": {"matchLabels": {"a": "b"}}, "seed": "YWI=", "template": {"spec": {"containers": [container]}}});
    compare(&Resource::of::<Workload>("workload"), &[json!({"spec": spec})], 100).await;
}
