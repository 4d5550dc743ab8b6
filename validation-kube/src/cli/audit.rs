//! `audit`: what would break if every rule were enforced.

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{FeatureGates, Outcome, print};
use crate::Scheme;
use crate::audit::{self, Tally};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Read the output of `kubectl get -o json` (- for standard input) and not the cluster
    file: Option<PathBuf>,
    /// Only this namespace [default: all]
    #[arg(long, short, conflicts_with = "file")]
    namespace: Option<String>,
    /// How many objects to fetch and hold at a time
    #[arg(long, value_name = "OBJECTS", default_value = "500", conflicts_with = "file")]
    page_size: NonZeroU32,
    #[command(flatten)]
    gates: FeatureGates,
}

impl Arguments {
    pub(super) async fn run(self, scheme: &Scheme) -> Outcome {
        let mut tally = Tally::new(scheme, scheme.operation(&self.gates.enable)?);
        match &self.file {
            Some(file) => {
                let read = open(file).and_then(|input| Ok(audit::read_list(input, &mut tally)?));
                read.map_err(|error| format!("cannot read {file:?} as JSON: {error}"))?;
                if tally.is_empty() && tally.skipped > 0 {
                    return Err(super::nothing_found(scheme).into());
                }
            }
            None => {
                let namespace = self.namespace.as_deref();
                audit::read_cluster(namespace, self.page_size.get(), &mut tally).await?;
            }
        }
        print(&tally)?;
        Ok(if tally.is_clean() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn open(file: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if file == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(file)?) })
}
