//! `diff`: today's rules against those of the last release.

use std::path::PathBuf;
use std::process::ExitCode;

use super::{FeatureGates, Outcome, print};
use crate::Scheme;
use crate::release::Snapshot;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// What `rules --output json` printed for the last release
    snapshot: PathBuf,
    #[command(flatten)]
    gates: FeatureGates,
}

impl Arguments {
    pub(super) fn run(self, scheme: Scheme) -> Outcome {
        let scheme = self.gates.enable.into_iter().try_fold(scheme, Scheme::enable)?;
        let diff = Snapshot::of_scheme(&scheme).changes_since(&Snapshot::read(&self.snapshot)?);
        print(format_args!("{diff}\n"))?;
        Ok(if diff.is_safe() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
