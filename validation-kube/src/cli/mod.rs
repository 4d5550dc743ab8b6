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

mod address;
mod audit;
mod check;
mod crd;
mod diff;
mod policy;
mod rules;
mod serve;
mod webhook_config;

use std::io::{self, Write};
use std::process::ExitCode;

use serde::Serialize;

use crate::Scheme;

/// The exit status when a command could not do its job.
const TROUBLE: u8 = 2;

type Outcome<T = ExitCode> = Result<T, Box<dyn std::error::Error>>;

/// What a binary can do with its [`Scheme`].
#[derive(Debug, clap::Subcommand)]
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
    /// Run the admission webhook over TLS
    Serve(serve::Arguments),
}

impl Command {
    /// Runs the command. If it cannot do its job, it says why on standard error and returns 2.
    ///
    /// It starts its own async runtime where it needs one, so call it from synchronous code.
    pub fn run(self, scheme: Scheme) -> ExitCode {
        let outcome = match self {
            Self::Check(arguments) => arguments.run(&scheme),
            Self::Audit(arguments) => arguments.run(&scheme),
            Self::Rules(arguments) => arguments.run(scheme),
            Self::Diff(arguments) => arguments.run(scheme),
            Self::Crd(arguments) => arguments.run(&scheme),
            Self::Policy(arguments) => arguments.run(&scheme),
            Self::WebhookConfig(arguments) => arguments.run(&scheme),
            Self::Serve(arguments) => arguments.run(scheme),
        };
        outcome.unwrap_or_else(|error| {
            eprintln!("error: {error}");
            ExitCode::from(TROUBLE)
        })
    }
}

/// The flag that turns options on. `Scheme::operation` checks the names.
#[derive(Debug, clap::Args)]
struct FeatureGates {
    /// Turn on a feature gate; repeat the flag or separate names with commas
    #[arg(long, value_name = "GATE", value_delimiter = ',')]
    enable: Vec<String>,
}

/// Writes a line to standard error. If that is closed, there is nobody left to tell.
fn note(line: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{line}");
}

/// Prints objects as a stream of YAML documents.
fn print_yaml(objects: impl IntoIterator<Item: Serialize>) -> Outcome<()> {
    for object in objects {
        write!(io::stdout(), "---\n{}", serde_saphyr::to_string(&object)?)?;
    }
    Ok(())
}

/// Runs a command's async part on a runtime of its own.
fn block_on<T>(work: impl Future<Output = Outcome<T>>) -> Outcome<T> {
    tokio::runtime::Builder::new_multi_thread().enable_all().build()?.block_on(work)
}

/// Why input that holds none of the scheme's objects is not a success.
fn nothing_found(scheme: &Scheme) -> String {
    let kinds: Vec<_> = scheme.kinds().iter().map(ToString::to_string).collect();
    format!("found no object of these kinds: {}", kinds.join(", "))
}
