//! `check`: manifests against the rules, with no cluster.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::streams::UntilClosed;
use super::{FeatureGates, Outcome, TROUBLE};
use crate::Scheme;
use crate::check::{self, Checker, Format, Output, Summary};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// YAML or JSON files, folders of them, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The stored objects; a manifest that has one is checked as an update of it
    #[arg(long, value_name = "PATH", num_args = 1..)]
    old: Vec<PathBuf>,
    /// The namespace of objects that name none
    #[arg(long, short, default_value = "default")]
    namespace: String,
    /// Also check Kubernetes' own kinds, such as Deployments and Services
    #[cfg(feature = "builtin")]
    #[arg(long)]
    builtin: bool,
    /// Skip the kinds of your own groups that are not registered, instead of refusing them
    #[arg(long)]
    skip_unregistered: bool,
    #[command(flatten)]
    gates: FeatureGates,
    /// Check a write to a subresource, such as /status
    #[arg(long, value_name = "PATH", default_value = "/")]
    subresource: String,
    /// How to print the findings
    #[arg(long, short, value_enum, default_value = "text")]
    output: Format,
}

impl Arguments {
    pub(super) fn run(self, scheme: Scheme) -> Outcome {
        #[cfg(feature = "builtin")]
        let scheme = if self.builtin { scheme.with_builtin_kinds() } else { scheme };
        let scheme = &scheme;
        if self.paths.iter().chain(&self.old).filter(|path| *path == Path::new("-")).count() > 1 {
            return Err("standard input (-) can be read only once".into());
        }
        let operation = scheme.operation(&self.gates.enable)?.subresource(&self.subresource);
        check::known_subresource(scheme, &operation)?;
        let mut checker = Checker::new(scheme, operation, &self.namespace);
        checker.skips_unregistered = self.skip_unregistered;
        let mut stdout = UntilClosed(anstream::stdout().lock());
        let mut output = Output::new(&mut stdout, self.output)?;
        checker.remember(&self.old, &mut output)?;
        checker.check(&self.paths, &mut output)?;
        match output.finish()? {
            Summary { unreadable: 1.., .. } => Ok(ExitCode::from(TROUBLE)),
            Summary { checked: 0, .. } => Err(super::nothing_found(scheme).into()),
            Summary { invalid: 0, .. } => Ok(ExitCode::SUCCESS),
            Summary { .. } => Ok(ExitCode::FAILURE),
        }
    }
}
