use super::{Outcome, crd, print_yaml};
use crate::Scheme;
use crate::export::Policy;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    options: crd::Options,
}

impl Arguments {
    pub(super) fn run(self, scheme: &Scheme) -> Outcome {
        let (policies, status) =
            self.options.export(scheme, |exporter| Ok(exporter.policies()?))?;
        for Policy { policy, binding } in policies.concat() {
            print_yaml([policy])?;
            print_yaml([binding])?;
        }
        Ok(status)
    }
}
