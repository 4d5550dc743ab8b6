use std::process::ExitCode;

use super::address::Address;
use super::{FeatureGates, Outcome, print_yaml};
use crate::export::{Export, Exporter};
use crate::text::note;
use crate::{GroupVersionKind, Kind, Scheme, webhook};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    options: Options,
    /// Convert through the webhook even between versions that have the same fields and types
    #[arg(long)]
    always_convert: bool,
    #[command(flatten, next_help_heading = "The webhook that converts between versions")]
    address: Address,
}

/// What `crd` and `policy` share.
#[derive(Debug, clap::Args)]
pub(super) struct Options {
    #[command(flatten)]
    gates: FeatureGates,
    /// The oldest Kubernetes that must take the output, from 1.30 up [default: that of k8s-openapi's feature]
    #[arg(long, value_name = "VERSION", value_parser = minor)]
    kubernetes_version: Option<u32>,
    /// Exit with status 1 if anything is left out
    #[arg(long)]
    strict: bool,
}

fn minor(version: &str) -> Result<u32, &'static str> {
    let minor = version
        .trim_start_matches('v')
        .strip_prefix("1.")
        .and_then(|rest| rest.split('.').next()?.parse().ok());
    minor.ok_or("write it like 1.32")
}

impl Arguments {
    pub(super) fn run(self, scheme: &Scheme) -> Outcome {
        let (mut crds, status) = self.options.export(scheme, |mut exporter| {
            if self.always_convert || exporter.needs_conversion() {
                let (endpoint, ca_bundle) = (self.address.endpoint()?, self.address.ca_bundle()?);
                exporter = exporter.conversion(webhook::conversion(endpoint, ca_bundle));
            }
            Ok(exporter.crd()?)
        })?;
        for crd in
            crds.iter_mut().filter(|crd| crd.spec.conversion.iter().any(|it| it.webhook.is_some()))
        {
            note(format_args!(
                "the webhook must run: the API server calls `serve` to convert between the \
                 versions of {}",
                crd.spec.names.kind
            ));
            self.address.arrange_trust(crd);
        }
        print_yaml(crds)?;
        Ok(status)
    }
}

impl Options {
    /// Exports each custom resource, and says on standard error what is left out.
    pub fn export<T>(
        &self,
        scheme: &Scheme,
        make: impl Fn(Exporter) -> Outcome<Export<T>>,
    ) -> Outcome<(Vec<T>, ExitCode)> {
        let exporters = Exporter::all(scheme, &scheme.operation(&self.gates.enable)?);
        if exporters.is_empty() {
            return Err(
                "the scheme has no custom resource: register one with Kind::custom_resource".into(),
            );
        }
        let make = |exporter| {
            make(self.kubernetes_version.into_iter().fold(exporter, Exporter::kubernetes_version))
        };
        let exports = exporters.into_iter().map(make).collect::<Result<Vec<_>, _>>()?;
        let mut notes = Vec::new();
        for (crd, export) in scheme.crds().iter().zip(&exports) {
            for (what, losses) in [
                ("not exported", &export.unexported),
                ("not enforced on /scale", &export.bypassed),
                ("checked only in part", &export.limited),
                ("not merged", &export.unmerged),
            ] {
                notes.extend(
                    export
                        .summarize(losses)
                        .iter()
                        .map(|entry| format!("{what}: {} {entry}", crd.spec.names.kind)),
                );
            }
        }
        notes.extend(scheme.kinds().iter().flat_map(beyond_tags));
        notes.iter().for_each(note);
        let status =
            if self.strict && !notes.is_empty() { ExitCode::FAILURE } else { ExitCode::SUCCESS };
        Ok((exports.into_iter().map(|export| export.manifest).collect(), status))
    }
}

/// What no export can take of a kind.
fn beyond_tags(kind: &Kind) -> impl Iterator<Item = String> {
    let GroupVersionKind { kind: name, version, .. } = kind.gvk();
    let whole = match kind.crd() {
        None => Some("its rules: it is not a custom resource"),
        Some(_) => kind
            .has_hand_written_rules()
            .then_some("its hand-written validator: it is written in Rust"),
    };
    let checks = kind
        .async_checks
        .iter()
        .map(|check| format!("the async check {:?}: it is written in Rust", check.name));
    whole
        .map(str::to_owned)
        .into_iter()
        .chain(checks)
        .map(move |what| format!("not exported: {name} {version}: {what}: run the webhook"))
}
