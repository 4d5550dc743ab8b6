//! One resource, served three times over: once for each way to enforce its rules.

use std::fmt::Display;
use std::time::Duration;

use kube::Client;
use serde::Serialize;
use serde_json::{Value, json};
use validation_kube::export::Policy;
use validation_kube::webhook::{Endpoint, Server, Webhook, configuration};

use crate::Resource;
use crate::resource::each_object;

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const POLICIES: &str = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies";
const BINDINGS: &str = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings";
const WEBHOOKS: &str = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations";

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Route {
    Crd,
    Policy,
    Webhook,
}

impl Route {
    pub const ALL: [Self; 3] = [Self::Crd, Self::Policy, Self::Webhook];
}

#[derive(Debug)]
pub struct Answer {
    pub accepted: bool,
    pub body: Value,
    pub warnings: Vec<String>,
}

pub struct Cluster<'a> {
    client: Client,
    resource: &'a Resource,
}

impl<'a> Cluster<'a> {
    /// Installs the resource without its rules, so that anything can be stored.
    pub async fn new(resource: &'a Resource) -> Self {
        let cluster = Self {
            client: Client::try_default().await.expect("run under scripts/apiserver.sh"),
            resource,
        };
        for route in Route::ALL {
            let mut crd = json!(resource.plain_crd(route));
            // The `enum` that kube-rs writes for an `Option` would refuse null on every route.
            each_object(&mut crd, &|node| {
                if node.get("nullable") == Some(&json!(true)) {
                    node.remove("enum");
                }
            });
            cluster.apply(CRDS, crd).await;
        }
        for route in Route::ALL {
            eventually("the CRD is served", async || {
                cluster.send("GET", &cluster.url(route, ""), &Value::Null).await.accepted
            })
            .await;
        }
        cluster
    }

    /// Takes the rules from another resource of the same name, and keeps the CRDs that are installed.
    pub fn with_rules_of(self, resource: &'a Resource) -> Self {
        Self { resource, ..self }
    }

    /// Installs the rules, and waits until each route refuses `invalid`.
    pub async fn enforce(&self, invalid: &Value) {
        let crd = self.resource.exporter(Route::Crd).crd().unwrap().manifest;
        let policies = self.resource.exporter(Route::Policy).policies().unwrap().manifest;
        self.install_all(&crd, &policies, invalid).await;
    }

    pub(crate) async fn install_all(
        &self,
        crd: impl Serialize,
        policies: &[Policy],
        invalid: &Value,
    ) {
        self.install(CRDS, crd).await;
        for Policy { policy, binding } in policies {
            self.install(POLICIES, policy).await;
            self.install(BINDINGS, binding).await;
        }
        self.await_policies(invalid).await;
        self.serve_webhook().await;
        for route in Route::ALL {
            let refuses = async || !self.try_create(route, invalid).await.accepted;
            eventually(&format!("{route:?} refuses {invalid}"), refuses).await;
        }
    }

    /// Applies an export, which must be stored as it is written.
    async fn install(&self, collection: &str, object: impl Serialize) {
        let (sent, stored) = (json!(object), self.apply(collection, &object).await);
        let drift = ["spec", "webhooks"].iter().find_map(|it| difference(&sent[it], &stored[it]));
        assert_eq!(drift, None, "{}: the API server changed the manifest", self.resource.name);
    }

    /// Policies come into force in order, so one more that warns tells when all have.
    async fn await_policies(&self, object: &Value) {
        let (group, api) = (self.resource.group(Route::Policy), "admissionregistration.k8s.io/v1");
        let manifest = |kind, spec| json!({"apiVersion": api, "kind": kind, "metadata": {"name": group}, "spec": spec});
        let rule = json!({"apiGroups": [group], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["samples"]});
        let validation =
            json!({"expression": "object.metadata.name != 'probe'", "message": "all in force"});
        let policy =
            json!({"matchConstraints": {"resourceRules": [rule]}, "validations": [validation]});
        let binding = json!({"policyName": group, "validationActions": ["Warn"]});
        self.apply(POLICIES, manifest("ValidatingAdmissionPolicy", policy)).await;
        self.apply(BINDINGS, manifest("ValidatingAdmissionPolicyBinding", binding)).await;
        let (url, probe) =
            (self.url(Route::Policy, "?dryRun=All"), self.named(Route::Policy, "probe", object));
        let warns = async || {
            self.send("POST", &url, &probe)
                .await
                .warnings
                .iter()
                .any(|it| it.contains("all in force"))
        };
        eventually("the policies are in force", warns).await;
    }

    async fn serve_webhook(&self) {
        let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let (certificate, key) = (folder.path().join("tls.crt"), folder.path().join("tls.key"));
        std::fs::write(&certificate, identity.cert.pem()).unwrap();
        std::fs::write(&key, identity.signing_key.serialize_pem()).unwrap();
        let server = Server::bind(([127, 0, 0, 1], 0).into(), certificate, key).await.unwrap();
        let (scheme, endpoint) =
            (self.resource.scheme(), Endpoint::Url(format!("https://{}", server.address())));
        let configuration = configuration(
            &scheme,
            &self.resource.group(Route::Webhook),
            endpoint,
            Some(identity.cert.pem().into()),
        );
        tokio::spawn(async move {
            let _certificates = folder;
            server.run(Webhook::new(scheme), std::future::pending()).await
        });
        self.install(WEBHOOKS, configuration).await;
    }

    /// Stores an object, with its status, under `name`.
    pub async fn store(&self, route: Route, name: &str, object: &Value) -> Answer {
        let created =
            self.send("POST", &self.url(route, ""), &self.named(route, name, object)).await;
        if !created.accepted || !self.resource.has_status() || object["status"].is_null() {
            return created;
        }
        self.put(route, &created.body, object, "/status").await
    }

    pub async fn try_create(&self, route: Route, object: &Value) -> Answer {
        self.send("POST", &self.url(route, "?dryRun=All"), &self.named(route, "new", object)).await
    }

    /// Tries to replace `stored`, as [`store`](Self::store) returned it.
    pub async fn try_update(
        &self,
        route: Route,
        stored: &Value,
        object: &Value,
        subresource: &str,
    ) -> Answer {
        self.put(route, stored, object, &format!("{subresource}?dryRun=All")).await
    }

    /// Tries a Server-Side Apply, which drops no null.
    pub async fn try_apply(&self, route: Route, object: &Value) -> Answer {
        let url = self.url(route, "/new?fieldManager=parity&dryRun=All");
        self.send("PATCH", &url, &self.named(route, "new", object)).await
    }

    pub async fn try_scale(&self, route: Route, name: &str, replicas: i32) -> Answer {
        let scale = json!({"apiVersion": "autoscaling/v1", "kind": "Scale", "metadata": {"name": name}, "spec": {"replicas": replicas}});
        self.send("PUT", &self.url(route, &format!("/{name}/scale?dryRun=All")), &scale).await
    }

    async fn put(&self, route: Route, stored: &Value, object: &Value, suffix: &str) -> Answer {
        let name = stored["metadata"]["name"].as_str().unwrap();
        let mut object = self.named(route, name, object);
        object["metadata"]["resourceVersion"] = stored["metadata"]["resourceVersion"].clone();
        self.send("PUT", &self.url(route, &format!("/{name}{suffix}")), &object).await
    }

    fn named(&self, route: Route, name: &str, object: &Value) -> Value {
        let mut object = object.clone();
        object["apiVersion"] = json!(format!("{}/v1", self.resource.group(route)));
        (object["kind"], object["metadata"]["name"]) = (json!("Sample"), json!(name));
        object
    }

    fn url(&self, route: Route, suffix: &str) -> String {
        format!("/apis/{}/v1/namespaces/default/samples{suffix}", self.resource.group(route))
    }

    async fn apply(&self, collection: &str, object: impl Serialize) -> Value {
        let object = json!(object);
        let url = format!(
            "{collection}/{}?fieldManager=parity&force=true",
            object["metadata"]["name"].as_str().unwrap()
        );
        let answer = self.send("PATCH", &url, &object).await;
        assert!(answer.accepted, "{}: {}", self.resource.name, answer.body["message"]);
        answer.body
    }

    async fn send(&self, method: &str, url: &str, body: &Value) -> Answer {
        let media =
            if method == "PATCH" { "application/apply-patch+yaml" } else { "application/json" };
        let request =
            http::Request::builder().method(method).uri(url).header("content-type", media);
        let response = self
            .client
            .send(request.body(body.to_string().into_bytes().into()).unwrap())
            .await
            .unwrap();
        let (head, body) = response.into_parts();
        let body: Value =
            serde_json::from_slice(&body.collect_bytes().await.unwrap()).unwrap_or_default();
        assert!(
            head.status.is_success() || matches!(head.status.as_u16(), 404 | 422),
            "{method} {url}: {body}"
        );
        let warnings = head
            .headers
            .get_all("warning")
            .iter()
            .map(|text| String::from_utf8_lossy(text.as_bytes()).into());
        Answer { accepted: head.status.is_success(), body, warnings: warnings.collect() }
    }
}

/// The first place where two values differ, and how.
pub(crate) fn difference(a: &Value, b: &Value) -> Option<String> {
    let within = |key: &dyn Display, a, b| Some(format!(".{key}{}", difference(a, b)?));
    match (a, b) {
        (Value::Object(x), Value::Object(y)) => {
            let added = y.keys().filter(|key| !x.contains_key(*key));
            x.keys().chain(added).find_map(|key| within(key, &a[key], &b[key]))
        }
        (Value::Array(x), Value::Array(y)) if x.len() == y.len() => {
            (0..x.len()).find_map(|index| within(&index, &a[index], &b[index]))
        }
        _ => (a != b && (!a.is_number() || a.as_f64() != b.as_f64()))
            .then(|| format!(": {a} to {b}")),
    }
}

/// The API server takes up new rules in the background.
async fn eventually(what: &str, holds: impl AsyncFn() -> bool) {
    for _ in 0..600 {
        if holds().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("timed out waiting until {what}");
}
