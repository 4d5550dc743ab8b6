use std::collections::BTreeSet;

use k8s_openapi::ByteString;
use k8s_openapi::api::admissionregistration::v1::{
    RuleWithOperations, ValidatingWebhook, ValidatingWebhookConfiguration,
};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::{
    CustomResourceConversion, WebhookConversion,
};
use kube::core::ObjectMeta;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{CONVERSION_PATH, PATH, scale};
use crate::{Kind, Scheme};

/// Where the API server finds the webhook.
#[derive(Clone, Debug)]
pub enum Endpoint {
    /// A Service in the cluster.
    Service {
        /// Its namespace.
        namespace: String,
        /// Its name.
        name: String,
        /// Its port.
        port: u16,
    },
    /// An address such as `https://webhook.example.com:8443`, to which [`PATH`] or
    /// [`CONVERSION_PATH`] is added.
    Url(String),
}

/// The configuration that sends every create and update of the scheme's kinds to the webhook,
/// through `/status` and `/scale` too. So it does with the deletes that an async check asks for.
/// While the webhook is down, they are refused.
///
/// `ca_bundle` is the PEM of the authority that signed the webhook's certificate.
pub fn configuration(
    scheme: &Scheme,
    name: &str,
    endpoint: Endpoint,
    ca_bundle: Option<Vec<u8>>,
) -> ValidatingWebhookConfiguration {
    let webhook = ValidatingWebhook {
        // The API server wants a domain of three parts or more.
        name: format!("{name}.validation.webhook"),
        admission_review_versions: vec!["v1".into()],
        client_config: client_config(endpoint, PATH, ca_bundle),
        failure_policy: Some("Fail".into()),
        match_policy: Some("Equivalent".into()),
        // The API server would add these, which a GitOps tool then shows as drift.
        namespace_selector: Some(Default::default()),
        object_selector: Some(Default::default()),
        rules: Some(scheme.kinds().iter().map(rule).collect()),
        side_effects: "None".into(),
        timeout_seconds: Some(10),
        ..Default::default()
    };
    let metadata = ObjectMeta { name: Some(name.into()), ..Default::default() };
    ValidatingWebhookConfiguration { metadata, webhooks: Some(vec![webhook]) }
}

/// The part of a CRD that has the API server convert objects through the webhook.
///
/// `ca_bundle` is the PEM of the authority that signed the webhook's certificate.
pub fn conversion(endpoint: Endpoint, ca_bundle: Option<Vec<u8>>) -> CustomResourceConversion {
    let webhook = WebhookConversion {
        client_config: Some(client_config(endpoint, CONVERSION_PATH, ca_bundle)),
        conversion_review_versions: vec!["v1".into()],
    };
    CustomResourceConversion { strategy: "Webhook".into(), webhook: Some(webhook) }
}

/// The two API groups each have a `WebhookClientConfig` of their own, with the same fields.
fn client_config<T: DeserializeOwned>(
    endpoint: Endpoint,
    path: &str,
    ca_bundle: Option<Vec<u8>>,
) -> T {
    let mut config = match endpoint {
        Endpoint::Service { namespace, name, port } => {
            json!({"service": {"namespace": namespace, "name": name, "path": path, "port": port}})
        }
        Endpoint::Url(url) => {
            let url = url.trim_end_matches('/');
            let base = url.strip_suffix(PATH).or(url.strip_suffix(CONVERSION_PATH)).unwrap_or(url);
            json!({"url": format!("{base}{path}")})
        }
    };
    config["caBundle"] = json!(ca_bundle.map(ByteString));
    T::deserialize(config).expect("these are the fields of a WebhookClientConfig")
}

fn rule(kind: &Kind) -> RuleWithOperations {
    let resource = kind.api_resource();
    let mut subresources = BTreeSet::from(["status"]);
    // Without its CRD, nothing says that a kind has no `/scale`.
    let may_scale = scale::replicas_path(kind).is_some() || kind.crd_failure.is_some();
    subresources.extend(may_scale.then_some("scale"));
    subresources.extend(kind.subresources().map(|(path, _)| path));
    let subresources = subresources.iter().map(|path| format!("{}/{path}", resource.plural));
    let deletes = kind.async_checks.iter().any(|check| check.on_delete).then_some("DELETE");
    RuleWithOperations {
        api_groups: Some(vec![resource.group.clone()]),
        api_versions: Some(vec![resource.version.clone()]),
        operations: Some(["CREATE", "UPDATE"].into_iter().chain(deletes).map(Into::into).collect()),
        resources: Some([resource.plural.clone()].into_iter().chain(subresources).collect()),
        scope: Some("*".into()),
    }
}
