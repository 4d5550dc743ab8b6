//! Subcommands for an operator's own binary.
//!
//! ```no_run
//! use clap::Parser;
//! use validation_kube::{Scheme, cli::Command};
//!
//! #[derive(Parser)]
//! struct Arguments {
//!     #[command(subcommand)]
//!     command: Command,
//! }
//!
//! # fn scheme() -> Scheme { unimplemented!() }
//! fn main() -> std::process::ExitCode {
//!     Arguments::parse().command.run(scheme())
//! }
//! ```
//!
//! To keep subcommands of your own, put [`Command`] in a variant marked `#[command(flatten)]`.
//! In an async `main`, call [`Command::run_async`].

mod address;
mod audit;
mod check;
mod crd;
mod diff;
mod policy;
mod rules;
mod selector;
mod serve;
mod streams;
mod webhook_config;
mod webhook_manifests;

use std::process::ExitCode;
use std::{panic, thread};

use crate::Scheme;
use crate::text::note;
use streams::{print, print_yaml};

/// The exit status when a command could not do its job.
const TROUBLE: u8 = 2;

type Outcome<T = ExitCode> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// What a binary can do with its [`Scheme`].
#[derive(Debug, clap::Subcommand)]
// Otherwise the comment above would describe the user's program in its --help.
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub enum Command {
    /// Check manifests against the rules, with no cluster
    Check(check::Arguments),
    /// Count the stored objects that would be refused if every rule were enforced
    Audit(audit::Arguments),
    /// Print the rules as a Markdown reference or a JSON snapshot
    Rules(rules::Arguments),
    /// Compare the rules with the last release's snapshot
    Diff(diff::Arguments),
    /// Print the CustomResourceDefinitions, with the rules that they can enforce
    Crd(crd::Arguments),
    /// Print the rules as ValidatingAdmissionPolicies and their bindings
    Policy(policy::Arguments),
    /// Print the ValidatingWebhookConfiguration that sends requests to `serve`
    WebhookConfig(webhook_config::Arguments),
    /// Print the Service, the RBAC and the cert-manager certificate that `serve` needs
    WebhookManifests(webhook_manifests::Arguments),
    /// Run the admission and conversion webhook over TLS
    Serve(serve::Arguments),
}

impl Command {
    /// Runs the command. If it cannot do its job, it says why on standard error and returns 2.
    ///
    /// It blocks, and starts a runtime of its own where it needs one, in async code too.
    pub fn run(self, scheme: Scheme) -> ExitCode {
        exit_code(match self {
            Self::Check(arguments) => arguments.run(scheme),
            Self::Audit(arguments) => block_on(arguments.run(&scheme)),
            Self::Rules(arguments) => arguments.run(scheme),
            Self::Diff(arguments) => arguments.run(scheme),
            Self::Crd(arguments) => arguments.run(&scheme),
            Self::Policy(arguments) => arguments.run(&scheme),
            Self::WebhookConfig(arguments) => arguments.run(&scheme),
            Self::WebhookManifests(arguments) => arguments.run(&scheme),
            Self::Serve(arguments) => block_on(arguments.run(scheme)),
        })
    }

    /// Like [`run`](Self::run), but `serve` and `audit` run on the caller's tokio runtime, beside
    /// its other tasks.
    pub async fn run_async(self, scheme: Scheme) -> ExitCode {
        match self {
            Self::Audit(arguments) => exit_code(arguments.run(&scheme).await),
            Self::Serve(arguments) => exit_code(arguments.run(scheme).await),
            other => other.run(scheme),
        }
    }
}

fn exit_code(outcome: Outcome) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        note(format_args!("error: {error}"));
        ExitCode::from(TROUBLE)
    })
}

// A doc comment here would become the --help text of each subcommand.
#[derive(Debug, clap::Args)]
struct FeatureGates {
    /// Turn on a feature gate; repeat the flag or separate names with commas
    #[arg(long, value_name = "GATE", value_delimiter = ',')]
    enable: Vec<String>,
}

/// Runs a command on a runtime of its own. That takes a new thread, as this one may have a runtime.
fn block_on(command: impl Future<Output = Outcome> + Send) -> Outcome {
    let run = || {
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        let outcome = runtime.block_on(command);
        runtime.shutdown_background();
        outcome
    };
    thread::scope(|scope| {
        let thread = thread::Builder::new().spawn_scoped(scope, run)?;
        thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
    })
}

/// Why input that holds none of the scheme's objects is not a success.
fn nothing_found(scheme: &Scheme) -> String {
    let kinds: Vec<_> = scheme.kinds().iter().map(ToString::to_string).collect();
    format!("found no object of these kinds: {}", kinds.join(", "))
}
