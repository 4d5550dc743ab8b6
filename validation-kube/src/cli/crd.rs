use std::process::ExitCode;

use super::{Gates, Outcome, print_yaml};
use crate::Scheme;
use crate::export::{Export, ExportError, Exporter};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    gates: Gates,
}

impl Arguments {
    pub(super) fn run(self, scheme: &Scheme) -> Outcome {
        print_yaml(export(scheme, &self.gates, Exporter::crd)?)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Exports each custom resource, and says on standard error what is left out.
pub(super) fn export<T>(
    scheme: &Scheme,
    gates: &Gates,
    make: fn(&Exporter) -> Result<Export<T>, ExportError>,
) -> Outcome<Vec<T>> {
    let exporters = Exporter::all(scheme, &scheme.operation(&gates.enable)?);
    if exporters.is_empty() {
        return Err(
            "the scheme has no custom resource: register one with Kind::custom_resource".into()
        );
    }
    let exports = exporters.iter().map(make).collect::<Result<Vec<_>, _>>()?;
    for (crd, export) in scheme.crds().iter().zip(&exports) {
        let kind = &crd.spec.names.kind;
        export.summary().iter().for_each(|line| eprintln!("not exported: {kind} {line}"));
        export.bypassed.iter().for_each(|rule| eprintln!("not enforced on /scale: {kind} {rule}"));
    }
    for kind in scheme.kinds() {
        let what = match kind.crd() {
            None => "its rules: it is not a custom resource",
            Some(_) if kind.has_hand_written_rules() => {
                "its hand-written validator: it is written in Rust"
            }
            Some(_) => continue,
        };
        eprintln!(
            "not exported: {} {}: {what}: run the webhook",
            kind.gvk().kind,
            kind.gvk().version
        );
    }
    Ok(exports.into_iter().map(|export| export.manifest).collect())
}
