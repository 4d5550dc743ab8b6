//! The API server's side.

use std::collections::BTreeSet;

use kube::Client;
use serde_json::{Map, Value, json};

use crate::kinds::{KINDS, Kind};

const NAMESPACE: &str = "builtin";
const APPLY: &str = "fieldManager=builtin&force=true";

/// Refusals that another cluster would not give. The server stops before it validates the rest.
const OF_THE_CLUSTER: &[&str] = &[
    "provided port is not in the valid range",
    "provided port is already allocated",
    "failed to allocate",
    "not configured on this cluster",
    "not configured for dual-stack",
];

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Accepted,
    /// The path and message of each cause.
    Refused(Vec<(String, String)>),
    /// It depends on the cluster, or the request did not get as far as validation.
    Undecided,
}

pub struct Server(Client);

impl Server {
    pub async fn connect() -> Self {
        let server = Self(Client::try_default().await.expect("run under scripts/apiserver.sh"));
        let class = json!({"metadata": {"name": "fast"}, "provisioner": "example.com/disk", "allowVolumeExpansion": true});
        for (url, object) in [
            ("/api/v1/namespaces", json!({"metadata": {"name": NAMESPACE}})),
            (
                &format!("/api/v1/namespaces/{NAMESPACE}/serviceaccounts"),
                json!({"metadata": {"name": "default"}}),
            ),
            ("/apis/storage.k8s.io/v1/storageclasses", class),
        ] {
            server.send("POST", url, &object).await;
        }
        server
    }

    /// The server's own OpenAPI schemas, by name.
    pub async fn schemas(&self) -> Map<String, Value> {
        let mut schemas = Map::new();
        for api in BTreeSet::from_iter(KINDS.iter().map(Kind::api)) {
            let (_, mut document) =
                self.send("GET", &format!("/openapi/v3/{api}"), &Value::Null).await;
            schemas.append(document["components"]["schemas"].as_object_mut().unwrap());
        }
        schemas
    }

    pub async fn try_create(&self, kind: &Kind, object: &Value) -> Verdict {
        verdict(self.send("POST", &format!("{}?dryRun=All", collection(kind)), object).await)
    }

    pub async fn try_update(&self, kind: &Kind, object: &Value, is_applied: bool) -> Verdict {
        let (method, options) = if is_applied { ("PATCH", APPLY) } else { ("PUT", "") };
        let verdict = verdict(
            self.send(method, &format!("{}?dryRun=All&{options}", url(kind, object)), object).await,
        );
        // Merging can put back what a manifest lacks, and then the verdict is on another object.
        let may_be_repaired = is_applied && verdict == Verdict::Accepted;
        if may_be_repaired && matches!(self.try_create(kind, object).await, Verdict::Refused(_)) {
            return Verdict::Undecided;
        }
        verdict
    }

    /// Applies the object, and gives it the status that its controller would if it `is_in_use`.
    pub async fn store(&self, kind: &Kind, object: &Value, is_in_use: bool) -> Option<Value> {
        let url = url(kind, object);
        let (201, mut stored) = self.send("PATCH", &format!("{url}?{APPLY}"), object).await else {
            return None;
        };
        stored["status"] = match kind.name {
            "PersistentVolumeClaim" if is_in_use => {
                json!({"phase": "Bound", "capacity": stored["spec"]["resources"]["requests"]})
            }
            "Job" if is_in_use => json!({"startTime": "2024-01-01T00:00:00Z"}),
            _ => return Some(self.send("GET", &url, &Value::Null).await.1),
        };
        self.send("PUT", &format!("{url}/status"), &stored).await;
        Some(self.send("GET", &url, &Value::Null).await.1)
    }

    /// Frees the object's name, ports and addresses.
    pub async fn delete(&self, kind: &Kind, object: &Value) {
        let url = url(kind, object);
        self.send("DELETE", &url, &json!({"propagationPolicy": "Background"})).await;
        if let (200, mut held) = self.send("GET", &url, &Value::Null).await {
            held["metadata"]["finalizers"] = json!([]);
            self.send("PUT", &url, &held).await;
        }
    }

    async fn send(&self, method: &str, url: &str, body: &Value) -> (u16, Value) {
        let media =
            if method == "PATCH" { "application/apply-patch+yaml" } else { "application/json" };
        let request =
            http::Request::builder().method(method).uri(url).header("content-type", media);
        let request = request.body(body.to_string().into_bytes().into()).unwrap();
        // The server hangs up on an object that makes it panic.
        let Ok(response) = self.0.send(request).await else { return (500, Value::Null) };
        let (head, body) = response.into_parts();
        (
            head.status.as_u16(),
            serde_json::from_slice(&body.collect_bytes().await.unwrap()).unwrap(),
        )
    }
}

fn collection(kind: &Kind) -> String {
    format!("/{}/namespaces/{NAMESPACE}/{}", kind.api(), kind.plural)
}

fn url(kind: &Kind, object: &Value) -> String {
    format!("{}/{}", collection(kind), object["metadata"]["name"].as_str().unwrap())
}

fn verdict((code, status): (u16, Value)) -> Verdict {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let message = text(&status["message"]);
    match code {
        200 | 201 => Verdict::Accepted,
        400 => Verdict::Refused(vec![(String::new(), message)]),
        422 if !OF_THE_CLUSTER.iter().any(|it| message.contains(it)) => {
            let causes = status["details"]["causes"].as_array().into_iter().flatten();
            let causes = causes.map(|it| (text(&it["field"]), text(&it["message"])));
            // Privileged containers need a flag of the server.
            let causes =
                Vec::from_iter(causes.filter(|it| !it.1.contains("disallowed by cluster policy")));
            if causes.is_empty() { Verdict::Accepted } else { Verdict::Refused(causes) }
        }
        // An admission plugin, a name that is taken, or a manifest that cannot be merged.
        403 | 409 | 422 | 500 => Verdict::Undecided,
        _ => panic!("{code}: {status}"),
    }
}
