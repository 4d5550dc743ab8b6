//! `check`, from the manifest reader to the printed excerpt, on any file.

#![no_main]

use clap::Parser;
use validation_kube::cli::Command;

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let arguments = Arguments::parse_from(["operator".as_ref(), "check".as_ref(), file.path().as_os_str()]);
    arguments.command.run(database_operator::scheme().unwrap());
});
