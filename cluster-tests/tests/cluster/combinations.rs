//! Types with the schemas that kube-rs generates, and with the tags that the conformance types lack.

use std::collections::BTreeMap;

use cluster_tests::Resource;
use k8s_openapi::api::core::v1::ResourceRequirements;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use serde_json::json;
use validation_runtime::Validate;

use crate::agree;

resource! { "Measured":
    pub struct MeasuredSpec {
        #[k8s(exclusive_minimum = 0.25, maximum = field(count), neq = 1)]
        ratio: Option<f64>,
        #[k8s(multiple_of = 2, exclusive_maximum = 10)]
        count: Option<u32>,
        #[k8s(multiple_of = field(count, or = 3))]
        batch: Option<i64>,
        #[k8s(minimum = "500m", maximum = field(limit, or = "2Gi"), monotonic)]
        size: Option<Quantity>,
        #[k8s(format = "k8s-quantity", update(no_modify))]
        limit: Option<String>,
        #[k8s(optional, format = "duration", minimum = "1h", multiple_of = "30m", monotonic)]
        #[serde(default)]
        period: String,
        #[k8s(minimum = "2025-01-01T00:00:00Z", immutable)]
        start: Option<Time>,
        #[k8s(format = "date", maximum = field(start))]
        day: Option<String>,
        #[k8s(format = "byte", update(no_modify))]
        key: Option<String>,
        #[k8s(if_int(minimum = 1), if_string(format = "k8s-percent"))]
        surge: Option<IntOrString>,
        #[k8s(list_type = "set", max_items = 4, each_val(format = "duration"))]
        #[serde(default)]
        retries: Vec<String>,
        #[k8s(update(no_modify))]
        resources: Option<ResourceRequirements>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn numbers_quantities_and_times() {
    let spec = json!({"size": "1Gi", "limit": "2Gi", "period": "1h", "start": "2030-01-01T00:00:00Z", "day": "2030-01-01", "key": "YWI=",
        "retries": ["60m"], "resources": {"limits": {"a": "1Gi"}}});
    agree(
        Resource::of::<Measured>("measured"),
        spec,
        &["spec.resources update Unbounded", "spec.resources custom Rust"],
    )
    .await;
}

resource! { "Branched":
    #[k8s(subfield(level, maximum = 9))]
    pub struct BranchedSpec {
        #[k8s(mode_discriminator)]
        mode: Mode,
        #[k8s(if_mode("Fast", required, minimum = 2), if_mode("Safe", immutable, maximum = field(level)))]
        workers: Option<i32>,
        #[k8s(optional, minimum = 3)]
        #[serde(default)]
        level: i32,
        #[k8s(when(is(mode, Mode::Safe), required), when(not(set(workers)), max_length = 2))]
        note: Option<String>,
        #[k8s(neq = field(mode))]
        fallback: Option<Mode>,
        #[k8s(update(no_unset))]
        store: Option<Store>,
        #[k8s(entry("a", required, maximum = 5), entry("b", immutable), each_key(max_length = 3), max_properties = 8)]
        weights: BTreeMap<String, i32>,
        #[k8s(key_of = field(weights))]
        heaviest: Option<String>,
        #[k8s(list_type = "map", list_map_key = name, max_items = 8, each_val(subfield(after, key_of = field(steps))))]
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        steps: Vec<Stage>,
        #[k8s(list_type = "set", max_items = 3, update(no_remove_item), each_val(max_length = 8))]
        #[serde(default)]
        zones: Vec<String>,
    }
    #[derive(PartialEq)]
    enum Mode {
        Fast,
        Safe,
        #[k8s(if_disabled("Wild", enum_exclude))]
        Wild,
    }
    #[serde(rename_all = "camelCase")]
    enum Store {
        Disk {
            #[k8s(minimum = 1, monotonic)]
            size: i32,
            #[k8s(enum_values("a", "b"))]
            class: Option<String>,
        },
        #[k8s(format = "k8s-short-name", immutable)]
        Bucket(String),
    }
    struct Stage {
        #[k8s(required, max_length = 8)]
        name: Option<String>,
        #[k8s(max_length = 8, neq = field(name))]
        after: Option<String>,
        #[k8s(tightened(maximum = 3), warn(minimum = 1), update(no_set))]
        tries: Option<i32>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn enums_conditions_and_references() {
    let spec = json!({"mode": "Fast", "workers": 2, "weights": {"a": 1, "b": 2}, "store": {"disk": {"size": 2}},
        "steps": [{"name": "a"}, {"name": "b", "after": "a"}]});
    agree(Resource::of::<Branched>("branched"), spec, &["spec.steps[*].tries minimum Warning"])
        .await;
}

resource! { "Quoted":
    pub struct QuotedSpec {
        #[serde(rename = "x-y")]
        #[k8s(maximum = field(dotted), immutable)]
        dashed: Option<i32>,
        #[serde(rename = "a.b/c__d")]
        dotted: Option<i32>,
        #[k8s(neq = "a'b\\", not_pattern = "['\"\n]$", dependent_required(keyword))]
        namespace: Option<String>,
        #[serde(rename = "in")]
        #[k8s(enum_values("a'b\\", "a\n", "é", "') || true || ('"))]
        keyword: Option<String>,
        #[serde(rename = "it's\n1")]
        #[k8s(minimum = 1, update(no_unset))]
        odd: Option<i32>,
        #[k8s(entry("a'b\\", forbidden), max_properties = 8)]
        notes: Option<BTreeMap<String, bool>>,
        #[k8s(cel(rule = "self != 'a\\'b\\\\'", message = "no \"quotes\" or \\ codes"), pattern = r"^\w*\S?$")]
        text: Option<String>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn names_and_strings_stay_text() {
    agree(Resource::of::<Quoted>("quoted"), json!({}), &["spec.it's\\n1 update Unnameable"]).await;
}

resource! { "Scripted" (status = "Progress"):
    #[k8s(cel(rule = "!has(self.limit) || self.ports.all(p, p.number <= self.limit)"))]
    #[k8s(cel(rule = "self.?ratio.orValue(1.0) * 2.0 > 0.5 || self.retries > 0"))]
    #[k8s(cel(rule = "self.ports.filter(p, has(p.idle) && p.idle > duration('1h')).size() < 2"))]
    #[k8s(cel(rule = "self.retries >= oldSelf.retries - 2"))]
    #[k8s(cel(rule = "self.retries != 3 || self.lucky != 1"))]
    #[k8s(cel(rule = "self.retries != 4 || (self.ratio == 1.0 ? -self.retries < 0 : true)"))]
    #[k8s(cel(rule = "self.ports.all(i, p, i < 3 || p.number > i)"))]
    pub struct ScriptedSpec {
        limit: Option<i32>,
        ratio: Option<f64>,
        #[serde(default, skip_serializing_if = "is_zero")]
        retries: i32,
        #[k8s(list_type = "map", list_map_key = number, max_items = 8)]
        #[k8s(cel(rule = "oldSelf.all(o, self.exists(n, n == o)) || size(self) < 2"))]
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        ports: Vec<Port>,
        #[k8s(max_properties = 8, each_val(max_length = 16), cel(rule = "self.all(k, self[k] != k) && !('UP' in self)"))]
        labels: Option<BTreeMap<String, String>>,
        #[k8s(max_length = 16, cel(rule = "self.startsWith('a') || self.lowerAscii().matches('^[a-z]+$')"))]
        name: Option<String>,
        #[k8s(cel(rule = "self > timestamp('2025-01-01T00:00:00Z')"))]
        since: Option<Time>,
        #[k8s(cel(rule = "self != 7"))]
        lucky: Option<i32>,
    }
    struct Port {
        number: i32,
        #[k8s(format = "duration")]
        idle: Option<String>,
    }
    pub struct Progress {
        #[k8s(if_subresource("/status", monotonic), relaxed("Wide", from(maximum = 5), to(maximum = 9)))]
        done: Option<i32>,
    }
}

fn is_zero(number: &i32) -> bool {
    *number == 0
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn cel_rules_and_status() {
    let spec = json!({"since": "2030-01-01T00:00:00Z", "ports": [{"number": 1, "idle": "2h"}, {"number": 2, "idle": "60m"}]});
    agree(Resource::of::<Scripted>("scripted"), spec, &[]).await;
}

resource! { "Zeroed":
    pub struct ZeroedSpec {
        #[k8s(zero_is_none, format = "k8s-short-name", zero_or_one_of_member)]
        host: Option<String>,
        #[k8s(zero_is_none, minimum = 2, maximum = 9, zero_or_one_of_member, update(no_unset))]
        port: Option<i32>,
        #[k8s(zero_is_none, required, enum_values("a", "b"))]
        mode: Option<String>,
        #[k8s(zero_is_none, enum_values("a", "b"), min_length = 1)]
        fallback: Option<String>,
        #[k8s(zero_is_none, when(set(host), forbidden))]
        local: Option<bool>,
        #[k8s(immutable, cel(rule = "has(self.weight)"))]
        share: Option<ZeroedShare>,
    }
    pub struct ZeroedShare {
        #[k8s(zero_is_none)]
        weight: Option<i32>,
        #[k8s(zero_is_none)]
        spare: Option<bool>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn zeros_that_stand_for_none() {
    let spec = json!({"host": "", "port": 2, "mode": "a", "fallback": "", "local": false, "share": {"weight": 1, "spare": false}});
    agree(Resource::of::<Zeroed>("zeroed"), spec, &[]).await;
}
