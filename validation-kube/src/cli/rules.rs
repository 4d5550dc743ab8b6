//! `rules`: the API's rules as a reference or as a snapshot.

use std::process::ExitCode;

use super::{FeatureGates, Outcome, print};
use crate::release::Snapshot;
use crate::{Scheme, reference};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// What to print
    #[arg(long, short, value_enum, default_value = "markdown")]
    output: Format,
    #[command(flatten)]
    gates: FeatureGates,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    /// A reference for the API's users
    Markdown,
    /// The snapshot that `diff` reads
    Json,
}

impl Arguments {
    pub(super) fn run(self, scheme: Scheme) -> Outcome {
        let scheme = self.gates.enable.into_iter().try_fold(scheme, Scheme::enable)?;
        let text = match self.output {
            Format::Markdown => reference::markdown(&scheme),
            Format::Json => Snapshot::of_scheme(&scheme).to_json(),
        };
        print(text)?;
        Ok(ExitCode::SUCCESS)
    }
}
