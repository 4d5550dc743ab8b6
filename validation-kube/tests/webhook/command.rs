//! The subcommands inside a program of the user's.

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use validation_kube::cli::Command;
use validation_kube::{Kind, Scheme};

use crate::api::scheme;
use crate::versions::{bounded, builder, v1};

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

fn command(arguments: &str) -> Command {
    Arguments::parse_from(["operator"].into_iter().chain(arguments.split(' '))).command
}

#[test]
fn crd_exits_with_2_if_a_conversion_is_missing() {
    let scheme = builder().register(Kind::custom_resource::<bounded::Pool>()).build().unwrap();
    assert_eq!(command("crd").run(scheme), ExitCode::from(2));
}

#[test]
fn always_convert_needs_functions_between_versions_that_are_alike() {
    let stored = Kind::custom_resource::<v1::Pool>().storage_version();
    let alike =
        Scheme::builder().register(stored).register(Kind::custom_resource::<bounded::Pool>());
    assert_eq!(command("crd --always-convert").run(alike.build().unwrap()), ExitCode::from(2));
}

#[tokio::test]
async fn the_commands_that_need_a_runtime_run_inside_one() {
    for arguments in ["audit missing.json", "serve --tls-cert missing --tls-key missing"] {
        assert_eq!(command(arguments).run(scheme()), ExitCode::from(2));
        let task = tokio::spawn(command(arguments).run_async(scheme()));
        assert_eq!(task.await.unwrap(), ExitCode::from(2));
    }
}

#[test]
fn help_says_nothing_of_the_library() {
    let program = Arguments::command();
    assert_eq!((program.get_about(), program.get_long_about()), (None, None));
    for subcommand in program.get_subcommands() {
        let help = subcommand.clone().render_long_help().to_string();
        assert!(!help.contains("Scheme") && !help.contains("::"), "{help}");
    }
}
