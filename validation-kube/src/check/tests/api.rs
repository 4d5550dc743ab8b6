//! Resources whose schemas say much that their tags do not.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::core::v1::{ResourceRequirements, Toleration};
use k8s_openapi::api::rbac::v1::ClusterRole;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use kube::{CustomResource, KubeSchema};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value as Json, json};
use validation_runtime::Validate;

use crate::{Kind, Scheme};

pub fn scheme() -> Scheme {
    let scheme = Scheme::builder().register(Kind::custom_resource::<Broker>());
    let scheme = scheme.register(Kind::custom_resource::<Route>());
    scheme.register(Kind::resource::<ClusterRole>()).build().unwrap()
}

macro_rules! parts {
    ($($part:item)*) => {$(
        #[derive(Clone, Debug, Deserialize, JsonSchema, Serialize, Validate)]
        $part
    )*};
}

#[derive(Clone, CustomResource, Debug, Deserialize, KubeSchema, Serialize, Validate)]
#[kube(group = "check.example.com", version = "v1", kind = "Broker", namespaced)]
#[kube(derive = "Validate", status = "BrokerStatus")]
#[kube(scale(spec_replicas_path = ".spec.replicas", status_replicas_path = ".status.replicas"))]
#[kube(attr = "k8s(subfield(metadata, subfield(namespace, required, neq = \"kube-public\")))")]
#[x_kube(validation = Rule::new("self.quorum <= self.replicas").message("needs more replicas").field_path(".quorum"))]
pub struct BrokerSpec {
    #[schemars(default = "one", range(max = 100))]
    replicas: i32,
    #[serde(default = "one")]
    #[k8s(minimum = 1)]
    quorum: i32,
    #[x_kube(validation = Rule::new("self == oldSelf").message("cannot change"))]
    tier: Option<Tier>,
    #[x_kube(validation = "self >= oldSelf")]
    #[serde(alias = "generation")]
    epoch: Option<u8>,
    #[x_kube(validation = "self == oldSelf")]
    storage: Option<Storage>,
    #[schemars(extend("default" = {}))]
    tuning: Tuning,
    auth: Option<Auth>,
    #[serde(default)]
    #[k8s(max_items = 4, each_val(format = "k8s-short-name", max_length = 8))]
    hosts: BTreeSet<String>,
    #[serde(default, deserialize_with = "from_text")]
    #[schemars(with = "Option<String>", regex(pattern = "^[0-9]*$"))]
    #[k8s(maximum = 100)]
    partitions: Option<u64>,
    #[k8s(opaque)]
    resources: Option<ResourceRequirements>,
    tolerations: Option<Vec<Toleration>>,
}

#[derive(Clone, CustomResource, Debug, Deserialize, KubeSchema, Serialize, Validate)]
#[kube(group = "check.example.com", version = "v1", kind = "Route", derive = "Validate")]
#[kube(validation = "size(self.metadata.name) < 12")]
pub struct RouteSpec {
    #[schemars(length(min = 1, max = 3))]
    #[k8s(list_type = "map", list_map_key = name)]
    backends: Vec<Backend>,
    #[x_kube(merge_strategy = ListMerge::Set)]
    methods: Option<Vec<String>>,
    #[schemars(extend("maxProperties" = 2))]
    #[x_kube(validation = "!('host' in self)")]
    headers: Option<BTreeMap<String, String>>,
    #[schemars(extend("format" = "duration"))]
    #[x_kube(validation = "self <= duration('48h')")]
    timeout: Option<String>,
    #[schemars(extend("x-kubernetes-preserve-unknown-fields" = true))]
    plugin: Option<Plugin>,
    peer: Option<Peer>,
    source: Option<Source>,
    window: Option<Window>,
}

parts! {
    pub struct BrokerStatus {
        #[serde(default)]
        #[schemars(range(max = 200))]
        replicas: i32,
    }

    pub enum Tier {
        #[serde(alias = "Warm")]
        Hot,
        Cold,
    }

    pub struct Storage {
        #[schemars(length(min = 2, max = 8), regex(pattern = "^[a-z]+$"))]
        class: Option<String>,
        zones: Option<Vec<String>>,
    }

    pub struct Tuning {
        #[schemars(default = "one", range(min = 1, max = 64))]
        threads: i32,
        #[schemars(range(min = 0, max = 1), extend("multipleOf" = 0.1))]
        ratio: Option<f64>,
    }

    pub struct Auth {
        realm: Option<String>,
        #[serde(flatten)]
        method: Method,
    }

    #[serde(untagged)]
    pub enum Method {
        Token { token: String },
        Login { user: String, #[k8s(sensitive, min_length = 4)] password: String },
        Anonymous {},
    }

    #[schemars(extend("x-kubernetes-validations" = [
        {"rule": "self.weight >= oldSelf.weight", "reason": "FieldValueForbidden"},
        {
            "rule": "oldSelf.hasValue() || self.weight < 50",
            "optionalOldSelf": true,
            "messageExpression": "'start ' + self.name + ' below 50'",
        },
    ]))]
    pub struct Backend {
        #[schemars(length(max = 8))]
        name: String,
        #[schemars(default = "one", range(max = 100))]
        weight: i32,
        port: Option<IntOrString>,
    }

    pub struct Plugin {
        id: Option<i32>,
    }

    #[schemars(extend("anyOf" = [{"required": ["ip"]}, {"required": ["net"]}, {"required": ["url"]}]))]
    #[schemars(extend("not" = {"required": ["ip", "net"]}))]
    #[schemars(extend("allOf" = [{"properties": {"url": {"maxLength": 16}}}]))]
    pub struct Peer {
        #[schemars(extend("format" = "ipv4"))]
        ip: Option<String>,
        #[schemars(extend("format" = "cidr"))]
        net: Option<String>,
        #[schemars(url)]
        url: Option<String>,
        #[schemars(extend("format" = "uuid"))]
        id: Option<String>,
        #[schemars(extend("format" = "date-time"))]
        since: Option<String>,
        #[schemars(extend("format" = "semver"))]
        version: Option<String>,
    }

    #[serde(rename_all = "camelCase")]
    pub enum Source {
        Git(String),
        Image(String),
    }

    #[serde(try_from = "Span")]
    pub struct Window {
        #[k8s(maximum = 10)]
        length: i32,
    }

    pub struct Span {
        from: i32,
        #[serde(alias = "until")]
        to: i32,
    }
}

impl TryFrom<Span> for Window {
    type Error = &'static str;

    fn try_from(span: Span) -> Result<Self, Self::Error> {
        let length = span.to.checked_sub(span.from).filter(|it| *it >= 0);
        length.map(|length| Self { length }).ok_or("it ends before it starts")
    }
}

fn one() -> i32 {
    1
}

fn from_text<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u64>, D::Error> {
    let text = Option::<String>::deserialize(input)?;
    text.map(|it| it.parse().map_err(serde::de::Error::custom)).transpose()
}

/// A valid object of each custom resource, with nearly every field set.
pub fn samples() -> [Json; 2] {
    let metadata = json!({
        "name": "a",
        "labels": {"app": "a"},
        "annotations": {"example.com/note": "a b"},
        "finalizers": ["orphan", "example.com/hold"],
        "ownerReferences": [{"apiVersion": "v1", "kind": "Pod", "name": "a", "uid": "1", "controller": true}],
    });
    let broker = json!({
        "replicas": 3, "quorum": 2, "tier": "Hot", "epoch": 2, "partitions": "8",
        "storage": {"class": "ssd"},
        "tuning": {"threads": 2, "ratio": 0.3},
        "auth": {"realm": "a", "token": "t"},
        "hosts": ["b", "a"],
        "resources": {"limits": {"cpu": "1"}},
        "tolerations": [{"key": "a", "tolerationSeconds": 1}],
    });
    let route = json!({
        "backends": [{"name": "a", "weight": 3, "port": 80}, {"name": "b", "port": "http"}],
        "methods": ["GET", "PUT"],
        "headers": {"a": "b"},
        "timeout": "1h",
        "plugin": {"id": 1, "more": {"a": null}},
        "peer": {"ip": "192.0.2.1", "url": "/a", "version": "1.0.0", "since": "2024-01-01T00:00:00Z",
            "id": "123e4567-e89b-12d3-a456-426614174000"},
        "source": {"git": "a"},
        "window": {"from": 1, "to": 3},
    });
    let mut objects = [("Broker", broker), ("Route", route)].map(|(kind, spec)| {
        json!({"apiVersion": "check.example.com/v1", "kind": kind, "metadata": metadata, "spec": spec})
    });
    objects[0]["status"] = json!({"replicas": 1});
    objects
}
