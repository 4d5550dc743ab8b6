use std::process::ExitCode;

use clap::Parser;
use validation_kube::SetupError;
use validation_kube::cli::Command;

/// Serves and publishes the rules of the Database API.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

fn main() -> Result<ExitCode, SetupError> {
    Ok(Arguments::parse().command.run(database_operator::scheme()?))
}
