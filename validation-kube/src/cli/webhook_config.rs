use std::path::{Path, PathBuf};
use std::process::ExitCode;

use kube::ResourceExt;

use super::{Outcome, print_yaml};
use crate::Scheme;
use crate::webhook::{Endpoint, configuration};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The configuration's name [default: this program's name]
    #[arg(long)]
    name: Option<String>,
    /// The Service in front of `serve` [default: the configuration's name]
    #[arg(long, value_name = "NAME")]
    service: Option<String>,
    /// The Service's namespace
    #[arg(long, short, default_value = "default")]
    namespace: String,
    /// The Service's port
    #[arg(long, default_value_t = 443)]
    port: u16,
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

impl Arguments {
    pub(super) fn run(self, scheme: &Scheme) -> Outcome {
        let name = self.name.or_else(program_name).ok_or("pass --name")?;
        let service = Endpoint::Service {
            namespace: self.namespace,
            name: self.service.unwrap_or_else(|| name.clone()),
            port: self.port,
        };
        let ca_bundle = self.ca_bundle.as_deref().map(read_ca_bundle).transpose()?;
        if ca_bundle.is_none() && self.inject_ca_from.is_none() {
            eprintln!(
                "warning: without --ca-bundle or --inject-ca-from, the API server trusts only \
                 a certificate that its system's authorities signed"
            );
        }
        let endpoint = self.url.map_or(service, Endpoint::Url);
        let mut configuration = configuration(scheme, &name, endpoint, ca_bundle);
        if let Some(source) = self.inject_ca_from {
            configuration.annotations_mut().insert("cert-manager.io/inject-ca-from".into(), source);
        }
        print_yaml([configuration])?;
        Ok(ExitCode::SUCCESS)
    }
}

fn program_name() -> Option<String> {
    let program = std::env::current_exe().ok()?;
    Some(program.file_stem()?.to_str()?.to_lowercase().replace('_', "-"))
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
