use std::process::ExitCode;
use std::time::Duration;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;

use super::address::Address;
use super::{Outcome, print_yaml, selector};
use crate::Scheme;
use crate::text::note;
use crate::webhook::configuration;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    address: Address,
    /// What becomes of a request that the webhook does not answer
    #[arg(long, value_enum, ignore_case = true, default_value = "fail")]
    failure_policy: FailurePolicy,
    /// How long the API server waits for an answer, from 1 to 30
    #[arg(long, value_name = "SECONDS", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=30))]
    timeout: u8,
    /// Only namespaces with these labels, such as 'kubernetes.io/metadata.name notin (kube-system)'
    #[arg(long, value_name = "SELECTOR", value_parser = selector::parse)]
    namespace_selector: Option<LabelSelector>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum FailurePolicy {
    /// It is refused
    Fail,
    /// It passes unchecked
    Ignore,
}

impl Arguments {
    pub(super) fn run(self, scheme: &Scheme) -> Outcome {
        let (address, name) = (&self.address, self.address.service.webhook_name()?);
        let mut configuration =
            configuration(scheme, &name, address.endpoint()?, address.ca_bundle()?);
        address.arrange_trust(&mut configuration);
        for webhook in configuration.webhooks.iter_mut().flatten() {
            webhook.failure_policy = Some(format!("{:?}", self.failure_policy));
            webhook.timeout_seconds = Some(self.timeout.into());
            webhook.namespace_selector = Some(self.namespace_selector.clone().unwrap_or_default());
        }
        self.warn_of_deadlines(scheme);
        print_yaml([configuration])?;
        Ok(ExitCode::SUCCESS)
    }

    fn warn_of_deadlines(&self, scheme: &Scheme) {
        let timeout = Duration::from_secs(self.timeout.into());
        for kind in scheme.kinds() {
            for check in kind.async_checks.iter().filter(|check| check.deadline >= timeout) {
                note(format_args!(
                    "warning: the check {:?} of {kind} may take {:?}, by when the API server has \
                     stopped waiting: raise --timeout",
                    check.name, check.deadline
                ));
            }
        }
    }
}
