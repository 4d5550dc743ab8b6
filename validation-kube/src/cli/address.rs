//! The flags that say where the API server finds the webhook, and why it trusts it.

use std::path::{Path, PathBuf};

use kube::{Resource, ResourceExt};
use validation_runtime::Validate;

use super::Outcome;
use crate::text::note;
use crate::webhook::Endpoint;

#[derive(Debug, clap::Args)]
pub(super) struct Service {
    /// The webhook's name [default: this program's name]
    #[arg(long, value_parser = object_name)]
    name: Option<String>,
    /// The Service in front of `serve` [default: the webhook's name]
    #[arg(long, value_name = "NAME", value_parser = short_name)]
    service: Option<String>,
    /// The Service's namespace
    #[arg(long, short, default_value = "default", value_parser = short_name)]
    pub namespace: String,
    /// The Service's port
    #[arg(long, default_value_t = 443, value_parser = clap::value_parser!(u16).range(1..))]
    pub port: u16,
}

impl Service {
    pub fn webhook_name(&self) -> Outcome<String> {
        Ok(self.name.clone().or_else(program_name).ok_or("pass --name")?)
    }

    pub fn name(&self) -> Outcome<String> {
        let name = self.service.clone().map_or_else(|| self.webhook_name(), Ok)?;
        Ok(short_name(&name).map_err(|why| format!("pass --service: {why}"))?)
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct Address {
    #[command(flatten)]
    pub service: Service,
    /// Reach `serve` at this address, such as https://127.0.0.1:8443, instead of through a Service
    #[arg(long, value_parser = https_url, conflicts_with_all = ["service", "namespace", "port"])]
    url: Option<String>,
    /// The PEM certificate of the authority that signed the webhook's certificate
    #[arg(long, value_name = "FILE")]
    ca_bundle: Option<PathBuf>,
    /// Let cert-manager fill in the authority of this Certificate
    #[arg(long, value_name = "NAMESPACE/NAME", conflicts_with = "ca_bundle")]
    inject_ca_from: Option<String>,
}

impl Address {
    pub fn endpoint(&self) -> Outcome<Endpoint> {
        let Service { namespace, port, .. } = &self.service;
        Ok(match self.url.clone() {
            Some(url) => Endpoint::Url(url),
            None => Endpoint::Service {
                namespace: namespace.clone(),
                name: self.service.name()?,
                port: *port,
            },
        })
    }

    pub fn ca_bundle(&self) -> Outcome<Option<Vec<u8>>> {
        self.ca_bundle.as_deref().map(read_ca_bundle).transpose()
    }

    /// Asks cert-manager to write the authority into `object`, or warns that nobody will.
    pub fn arrange_trust(&self, object: &mut impl Resource) {
        if let Some(source) = self.inject_ca_from.clone() {
            object.annotations_mut().insert("cert-manager.io/inject-ca-from".into(), source);
        } else if self.ca_bundle.is_none() {
            note(
                "warning: without --ca-bundle or --inject-ca-from, the API server trusts only \
                 a certificate that its system's authorities signed",
            );
        }
    }
}

fn program_name() -> Option<String> {
    let program = std::env::current_exe().ok()?;
    Some(program.file_stem()?.to_str()?.to_lowercase().replace('_', "-"))
}

pub(super) fn object_name(text: &str) -> Result<String, String> {
    #[derive(Validate)]
    struct Name(#[k8s(format = "k8s-long-name")] String);
    let name = Name(text.into());
    name.validate().map(|()| name.0).map_err(|errors| errors.to_string())
}

fn short_name(text: &str) -> Result<String, String> {
    #[derive(Validate)]
    struct Name(#[k8s(format = "k8s-short-name")] String);
    let name = Name(text.into());
    name.validate().map(|()| name.0).map_err(|errors| errors.to_string())
}

fn https_url(url: &str) -> Result<String, &'static str> {
    url.starts_with("https://").then(|| url.into()).ok_or("the API server calls only https:// URLs")
}

fn read_ca_bundle(path: &Path) -> Outcome<Vec<u8>> {
    let pem =
        std::fs::read_to_string(path).map_err(|why| format!("cannot read {path:?}: {why}"))?;
    if pem.contains("PRIVATE KEY-----") {
        return Err(format!("{path:?} holds a private key, which this would publish").into());
    }
    if !pem.contains("-----BEGIN CERTIFICATE-----") {
        return Err(format!("{path:?} holds no PEM certificate").into());
    }
    Ok(pem.into_bytes())
}
