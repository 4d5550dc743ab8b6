use std::process::ExitCode;

use super::{FeatureGates, Outcome, crd, print_yaml};
use crate::Scheme;
use crate::export::Policy;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    gates: FeatureGates,
}

impl Arguments {
    pub(super) fn run(self, scheme: &Scheme) -> Outcome {
        for Policy { policy, binding } in
            crd::export(scheme, &self.gates, |exporter| Ok(exporter.policies()?))?.concat()
        {
            print_yaml([policy])?;
            print_yaml([binding])?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
