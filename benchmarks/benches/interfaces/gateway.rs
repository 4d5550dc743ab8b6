//! A custom resource with names, labels and a keyed list, and reviews as the API server writes them.

use std::collections::BTreeMap;

use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use validation_kube::{Kind, Scheme};
use validation_runtime::Validate;

#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize, Validate)]
#[kube(group = "example.com", version = "v1", kind = "Gateway", namespaced, derive = "Validate")]
#[serde(rename_all = "camelCase")]
pub struct GatewaySpec {
    #[k8s(required, immutable, format = "k8s-short-name", max_length = 63)]
    pub class_name: String,
    #[k8s(minimum = 1, maximum = field(max_replicas))]
    pub replicas: i32,
    pub max_replicas: Option<i32>,
    #[k8s(max_properties = 64, each_key(format = "k8s-label-key"))]
    #[k8s(each_val(format = "k8s-label-value", max_length = 63))]
    pub selector: BTreeMap<String, String>,
    #[k8s(list_type = "map", list_map_key = name, max_items = 5000)]
    pub routes: Vec<Route>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize, Validate)]
pub struct Route {
    #[k8s(required, format = "k8s-short-name", max_length = 63)]
    pub name: String,
    #[k8s(format = "k8s-long-name", max_length = 253)]
    pub host: String,
    #[k8s(minimum = 1, maximum = 65_535)]
    pub port: i32,
}

pub fn scheme() -> Scheme {
    Scheme::builder().register(Kind::custom_resource::<Gateway>()).build().unwrap()
}

/// A gateway whose routes all lead to `port`. It is valid unless that is 0.
pub fn gateway(routes: usize, port: i32) -> Value {
    let route = |index| json!({"name": format!("route-{index}"), "host": format!("app-{index}.example.com"), "port": port});
    json!({
        "apiVersion": "example.com/v1",
        "kind": "Gateway",
        "metadata": {
            "name": "public",
            "namespace": "edge",
            "uid": "6f1c1f0e-8a53-4b0c-9d43-0c6a4f1b7e21",
            "creationTimestamp": "2026-01-01T00:00:00Z",
            "generation": 1,
            "labels": {"app.kubernetes.io/name": "public"},
        },
        "spec": {
            "className": "envoy",
            "replicas": 2,
            "maxReplicas": 5,
            "selector": {"app.kubernetes.io/name": "public", "tier": "edge"},
            "routes": (0..routes).map(route).collect::<Value>(),
        },
    })
}

/// The new and the old object of an update that edits one route.
pub fn edit(routes: usize) -> (Value, Option<Value>) {
    let mut new = gateway(routes, 80);
    new["spec"]["routes"][routes / 2]["port"] = 443.into();
    (new, Some(gateway(routes, 80)))
}

pub fn review((new, old): (Value, Option<Value>)) -> String {
    let kind = json!({"group": "example.com", "version": "v1", "kind": "Gateway"});
    let resource = json!({"group": "example.com", "version": "v1", "resource": "gateways"});
    let operation = if old.is_some() { "UPDATE" } else { "CREATE" };
    let old = old.unwrap_or_default();
    // Text, because a `Value` would sort the fields.
    format!(
        r#"{{"kind":"AdmissionReview","apiVersion":"admission.k8s.io/v1","request":{{
        "uid":"0d3a7a52-6c1e-4f7b-8a0d-5b9e2c4d1f36","kind":{kind},"resource":{resource},
        "requestKind":{kind},"requestResource":{resource},"name":"public","namespace":"edge",
        "operation":"{operation}","userInfo":{{"username":"admin","groups":["system:authenticated"]}},
        "object":{new},"oldObject":{old},"dryRun":false}}}}"#
    )
}
