//! The API under test, and reviews of it.

use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use validation_kube::webhook::Webhook;
use validation_kube::{Kind, Scheme};
use validation_runtime::{Context, Validate};

pub const GROUP: &str = "webhook.test.example.com";

#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize, Validate)]
#[kube(group = "webhook.test.example.com", version = "v1", kind = "Queue", namespaced)]
#[kube(derive = "Validate", status = "QueueStatus")]
#[kube(scale(spec_replicas_path = ".spec.replicas", status_replicas_path = ".status.replicas"))]
pub struct QueueSpec {
    #[k8s(minimum = 1, maximum = field(limit))]
    pub replicas: i32,
    limit: u8,
    #[k8s(immutable, max_length = 8)]
    pub engine: Option<String>,
    #[k8s(each_val(warn(format = "k8s-short-name")))]
    #[serde(default)]
    topics: Vec<String>,
    #[k8s(beta(maximum = 5), custom = avoid_thirteen)]
    shards: Option<i32>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize, Validate)]
pub struct QueueStatus {
    #[k8s(minimum = 0)]
    replicas: i32,
}

fn avoid_thirteen(shards: &i32, _: Option<&i32>, _: &Context) {
    assert_ne!(*shards, 13);
}

pub fn scheme() -> Scheme {
    Scheme::builder().register(Kind::custom_resource::<Queue>()).build().unwrap()
}

pub fn webhook() -> Webhook {
    Webhook::new(scheme())
}

/// A valid queue, with these fields laid over its spec.
pub fn queue(fields: Value) -> Value {
    let mut spec = json!({"replicas": 1, "limit": 5});
    spec.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    json!({"apiVersion": format!("{GROUP}/v1"), "kind": "Queue", "metadata": {"name": "jobs"}, "spec": spec})
}

pub fn review(new: &Value, old: Option<&Value>) -> Value {
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
        "uid": "42",
        "kind": {"group": GROUP, "version": "v1", "kind": "Queue"},
        "resource": {"group": GROUP, "version": "v1", "resource": "queues"},
        "name": "jobs",
        "namespace": "work",
        "operation": if old.is_some() { "UPDATE" } else { "CREATE" },
        "object": new,
        "oldObject": old,
    }})
}

/// The `response` of the answer.
pub fn ask(webhook: &Webhook, review: &Value) -> Value {
    json!(webhook.review(review.to_string().as_bytes()).unwrap())["response"].take()
}

/// Each cause of a denial as `reason field`. None means that the request is allowed.
pub fn causes(webhook: &Webhook, review: &Value) -> Vec<String> {
    let response = ask(webhook, review);
    let causes = response["status"]["details"]["causes"].as_array().cloned().unwrap_or_default();
    assert_eq!(response["allowed"], causes.is_empty());
    let text = |cause: &Value, key| cause[key].as_str().unwrap().to_owned();
    causes.iter().map(|cause| text(cause, "reason") + " " + &text(cause, "field")).collect()
}

pub const ALLOWED: [&str; 0] = [];
