use std::process::ExitCode;

use super::address::Address;
use super::{Outcome, print_yaml};
use crate::Scheme;
use crate::webhook::configuration;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    address: Address,
}

impl Arguments {
    pub(super) fn run(self, scheme: &Scheme) -> Outcome {
        let (address, name) = (&self.address, self.address.service.webhook_name()?);
        let mut configuration =
            configuration(scheme, &name, address.endpoint()?, address.ca_bundle()?);
        address.arrange_trust(&mut configuration);
        print_yaml([configuration])?;
        Ok(ExitCode::SUCCESS)
    }
}
