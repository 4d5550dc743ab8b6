//! `webhook-manifests`: what a cluster needs beside the webhook's pod and its configuration.
//!
//! The objects are JSON, since k8s-openapi's structs differ between versions of Kubernetes.

use std::collections::{BTreeMap, BTreeSet};
use std::process::ExitCode;

use kube::core::ApiResource;
use serde_json::{Value, json};
use validation_runtime::Validate;

use super::address::{Service, object_name};
use super::{Outcome, print_yaml};
use crate::Scheme;
use crate::text::note;
use crate::webhook::replicas_path;

const RBAC: &str = "rbac.authorization.k8s.io";

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    service: Service,
    /// The port on which `serve` listens
    #[arg(long, default_value_t = 8443, value_parser = clap::value_parser!(u16).range(1..))]
    target_port: u16,
    /// The labels of the pods that run `serve` [default: app.kubernetes.io/name=the webhook's name]
    #[arg(long, value_name = "KEY=VALUE", value_delimiter = ',', value_parser = label)]
    selector: Vec<(String, String)>,
    /// The pods' existing ServiceAccount [default: a new one, with the webhook's name]
    #[arg(long, value_name = "NAME", value_parser = object_name)]
    service_account: Option<String>,
}

impl Arguments {
    pub(super) fn run(self, scheme: &Scheme) -> Outcome {
        let (name, service) = (self.service.webhook_name()?, self.service.name()?);
        let mut objects = vec![self.service_object(&name, &service)];
        if self.service_account.is_none() {
            objects.push(self.object("v1", "ServiceAccount", &name));
        }
        let account = self.service_account.as_ref().unwrap_or(&name);
        objects.extend(self.role(&format!("{name}-webhook"), account, needs_of_serve(scheme)));
        let lists = scheme.kinds().iter().map(|kind| ("list", kind.api_resource()));
        objects.extend(self.role(&format!("{name}-audit"), account, lists));
        objects.extend(self.certificate(&name, &service));
        note(format_args!(
            "mount the Secret {name}-tls in the pod, and pass --inject-ca-from {}/{name} to \
             `webhook-config` and `crd`",
            self.service.namespace
        ));
        print_yaml(objects)?;
        Ok(ExitCode::SUCCESS)
    }

    fn object(&self, api_version: &str, kind: &str, name: &str) -> Value {
        let metadata = json!({"name": name, "namespace": self.service.namespace});
        json!({"apiVersion": api_version, "kind": kind, "metadata": metadata})
    }

    fn service_object(&self, name: &str, service: &str) -> Value {
        let mut selector = BTreeMap::from_iter(self.selector.clone());
        if selector.is_empty() {
            selector.insert("app.kubernetes.io/name".into(), name.into());
        }
        let (port, target) = (self.service.port, self.target_port);
        let port = json!({"name": "https", "protocol": "TCP", "port": port, "targetPort": target});
        let mut object = self.object("v1", "Service", service);
        object["spec"] = json!({"selector": selector, "ports": [port]});
        object
    }

    /// A ClusterRole and its binding, unless there is nothing to grant.
    fn role<'a>(
        &self,
        name: &str,
        account: &str,
        needs: impl Iterator<Item = (&'a str, &'a ApiResource)>,
    ) -> Vec<Value> {
        let needs: BTreeSet<_> = needs.map(|(verb, it)| (&it.group, &it.plural, verb)).collect();
        if needs.is_empty() {
            return Vec::new();
        }
        let rule = |(group, plural, verb)| json!({"apiGroups": [group], "resources": [plural], "verbs": [verb]});
        let [mut role, mut binding] = ["ClusterRole", "ClusterRoleBinding"].map(|kind| {
            json!({"apiVersion": format!("{RBAC}/v1"), "kind": kind, "metadata": {"name": name}})
        });
        role["rules"] = needs.into_iter().map(rule).collect();
        binding["roleRef"] = json!({"apiGroup": RBAC, "kind": "ClusterRole", "name": name});
        let namespace = &self.service.namespace;
        binding["subjects"] =
            json!([{"kind": "ServiceAccount", "name": account, "namespace": namespace}]);
        vec![role, binding]
    }

    fn certificate(&self, name: &str, service: &str) -> [Value; 2] {
        let [mut issuer, mut certificate] =
            ["Issuer", "Certificate"].map(|kind| self.object("cert-manager.io/v1", kind, name));
        issuer["spec"] = json!({"selfSigned": {}});
        certificate["spec"] = json!({
            "secretName": format!("{name}-tls"),
            "dnsNames": [format!("{service}.{}.svc", self.service.namespace)],
            "issuerRef": {"kind": "Issuer", "name": name},
        });
        [issuer, certificate]
    }
}

fn needs_of_serve(scheme: &Scheme) -> impl Iterator<Item = (&str, &ApiResource)> {
    let scaled = scheme.kinds().iter().filter(|kind| replicas_path(kind).is_some());
    let bodies = scheme.kinds().iter().flat_map(|kind| kind.subresources().map(|(_, body)| body));
    let checks = scheme.kinds().iter().chain(bodies).flat_map(|kind| &kind.async_checks);
    let declared = checks.flat_map(|check| &check.permissions).map(|it| (it.verb, &it.resource));
    scaled.map(|kind| ("get", kind.api_resource())).chain(declared)
}

fn label(text: &str) -> Result<(String, String), String> {
    #[derive(Validate)]
    struct Label<'a> {
        #[k8s(format = "k8s-label-key")]
        key: &'a str,
        #[k8s(format = "k8s-label-value")]
        value: &'a str,
    }
    let (key, value) = text.split_once('=').ok_or("write a label as KEY=VALUE")?;
    Label { key, value }.validate().map_err(|errors| errors.to_string())?;
    Ok((key.into(), value.into()))
}
