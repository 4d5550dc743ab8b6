use std::process::ExitCode;

use super::address::Address;
use super::{FeatureGates, Outcome, print_yaml};
use crate::export::{Export, Exporter};
use crate::text::note;
use crate::{GroupVersionKind, Scheme, webhook};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    gates: FeatureGates,
    /// Convert through the webhook even between versions that have the same fields and types
    #[arg(long)]
    always_convert: bool,
    #[command(flatten, next_help_heading = "The webhook that converts between versions")]
    address: Address,
}

impl Arguments {
    pub(super) fn run(self, scheme: &Scheme) -> Outcome {
        let mut crds = export(scheme, &self.gates, |mut exporter| {
            if self.always_convert || exporter.needs_conversion() {
                let (endpoint, ca_bundle) = (self.address.endpoint()?, self.address.ca_bundle()?);
                exporter = exporter.conversion(webhook::conversion(endpoint, ca_bundle));
            }
            Ok(exporter.crd()?)
        })?;
        for crd in crds.iter_mut().filter(|crd| crd.spec.conversion.is_some()) {
            note(format_args!(
                "the webhook must run: the API server calls `serve` to convert between the \
                 versions of {}",
                crd.spec.names.kind
            ));
            self.address.arrange_trust(crd);
        }
        print_yaml(crds)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Exports each custom resource, and says on standard error what is left out.
pub(super) fn export<T>(
    scheme: &Scheme,
    gates: &FeatureGates,
    make: impl Fn(Exporter) -> Outcome<Export<T>>,
) -> Outcome<Vec<T>> {
    let exporters = Exporter::all(scheme, &scheme.operation(&gates.enable)?);
    if exporters.is_empty() {
        return Err(
            "the scheme has no custom resource: register one with Kind::custom_resource".into()
        );
    }
    let exports = exporters.into_iter().map(make).collect::<Result<Vec<_>, _>>()?;
    for (crd, export) in scheme.crds().iter().zip(&exports) {
        let kind = &crd.spec.names.kind;
        export.summary().iter().for_each(|line| note(format_args!("not exported: {kind} {line}")));
        for rule in &export.bypassed {
            note(format_args!("not enforced on /scale: {kind} {rule}"));
        }
    }
    for kind in scheme.kinds() {
        let GroupVersionKind { kind: name, version, .. } = kind.gvk();
        let left_out =
            |what| note(format_args!("not exported: {name} {version}: {what}: run the webhook"));
        if kind.crd().is_none() {
            left_out("its rules: it is not a custom resource".to_owned());
        } else if kind.has_hand_written_rules() {
            left_out("its hand-written validator: it is written in Rust".to_owned());
        }
        for check in &kind.async_checks {
            left_out(format!("the async check {:?}: it is written in Rust", check.name));
        }
    }
    Ok(exports.into_iter().map(|export| export.manifest).collect())
}
