//! The subcommands that print or check something, through the built binary.

mod audit;
mod builtin;
mod check;
mod cluster;
mod deployment;
mod export;
mod listing;
mod pipes;
mod rules;

use std::io::Write;
use std::process::{Command, Stdio};

const OPERATOR: &str = env!("CARGO_BIN_EXE_database-operator");
const VALID: &str = include_str!("../../manifests/valid.yaml");

#[derive(Debug)]
struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

fn run(program: &str, arguments: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    let mut input = tempfile::NamedTempFile::new().unwrap();
    input.write_all(stdin.as_ref()).unwrap();
    let mut command = Command::new(program);
    command.args(arguments).current_dir(env!("CARGO_MANIFEST_DIR")).env_remove("CLICOLOR_FORCE");
    let output = command.stdin(Stdio::from(input.reopen().unwrap())).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Run { code: output.status.code().unwrap(), stdout, stderr }
}

fn operator(arguments: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    run(OPERATOR, arguments, stdin)
}

/// The valid manifest with one piece of text replaced.
#[track_caller]
fn edited(from: &str, to: &str) -> String {
    assert!(VALID.contains(from), "{from:?} is not in the manifest");
    VALID.replacen(from, to, 1)
}

/// A small database as JSON.
fn database(name: &str, replicas: i32) -> serde_json::Value {
    serde_json::json!({
        "apiVersion": "example.com/v1",
        "kind": "Database",
        "metadata": {"name": name},
        "spec": {"engine": "Postgres", "version": 17, "replicas": replicas, "storage": {"sizeGib": 1}},
    })
}
