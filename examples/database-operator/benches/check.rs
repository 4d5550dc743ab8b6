//! The CPU time of `check` against that of only parsing the same manifests, and its memory.
//! Then the same for the built-in rules.
//!
//! Run with `cargo bench -p database-operator --bench check`.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, error::Error};

use database_operator::v1::Database;
use k8s_openapi::api::apps::v1::Deployment;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

const MANIFEST: &str = include_str!("../manifests/valid.yaml");
const CHART: &str = include_str!("../manifests/chart.yaml");
const ROUNDS: usize = 7;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    if let [_, mode, file] = &env::args().collect::<Vec<_>>()[..] {
        return parse(mode, file);
    }
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("manifests.yaml");
    let check = Path::new(env!("CARGO_BIN_EXE_database-operator"));

    // The kernel keeps one peak for all children, so these run first and from small to large.
    for manifests in [1_000, 10_000, 100_000] {
        write(&file, MANIFEST, manifests)?;
        cpu_millis(check, "check", &file)?;
        let peak = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss();
        println!("peak memory of check, {manifests:>6} manifests: {peak} KiB");
    }

    let this = env::current_exe()?;
    write(&file, MANIFEST, 10_000)?;
    race([(check, "check"), (&this, "parse-to-type"), (&this, "parse-to-json")], &file)?;
    write(&file, deployment(), 5_000)?;
    race(
        [(check, "check --builtin"), (&this, "parse-to-deployment"), (&this, "parse-to-json")],
        &file,
    )?;
    validate_against_json()
}

fn deployment() -> &'static str {
    CHART.rsplit("---\n").next().unwrap_or(CHART)
}

/// Times `validate` on a Deployment against reading it from JSON, within this process.
fn validate_against_json() -> Outcome {
    let deployment: Deployment = serde_saphyr::from_str(deployment())?;
    let json = serde_json::to_string(&deployment)?;
    let nanos = |work: &dyn Fn() -> bool| {
        let round = |_| {
            let start = Instant::now();
            assert!((0..100).all(|_| work()));
            start.elapsed().as_nanos() as f64 / 100.0
        };
        (0..1000).map(round).fold(f64::MAX, f64::min)
    };
    let parse = nanos(&|| serde_json::from_str::<Deployment>(black_box(&json)).is_ok());
    let validate = nanos(&|| validation_builtin::validate(black_box(&deployment)).is_ok());
    println!(
        "a Deployment: serde_json {parse:.0} ns, validate {validate:.0} ns, ratio {:.2}",
        validate / parse
    );
    Ok(())
}

fn race(contenders: [(&Path, &str); 3], file: &Path) -> Outcome {
    let mut best = [f64::MAX; 3];
    for _ in 0..ROUNDS {
        for (best, (program, mode)) in best.iter_mut().zip(contenders) {
            *best = best.min(cpu_millis(program, mode, file)?);
        }
    }
    for (millis, (_, mode)) in best.iter().zip(contenders) {
        println!(
            "{mode:<20} {millis:>6.0} ms of CPU; check takes {:.2} times as long",
            best[0] / millis
        );
    }
    Ok(())
}

/// Only parses, with serde on the YAML parser that `check` uses.
fn parse(mode: &str, file: &str) -> Outcome {
    for document in fs::read_to_string(file)?.split("---\n").skip(1) {
        match mode {
            "parse-to-type" => drop(black_box(serde_saphyr::from_str::<Database>(document)?)),
            "parse-to-deployment" => {
                drop(black_box(serde_saphyr::from_str::<Deployment>(document)?))
            }
            _ => drop(black_box(serde_saphyr::from_str::<serde_json::Value>(document)?)),
        }
    }
    Ok(())
}

fn write(file: &Path, manifest: &str, manifests: usize) -> Outcome {
    let mut file = BufWriter::new(File::create(file)?);
    for number in 0..manifests {
        write!(file, "---\n{}", manifest.replace("orders", &format!("orders-{number}")))?;
    }
    Ok(file.flush()?)
}

fn cpu_millis(program: &Path, mode: &str, file: &Path) -> Outcome<f64> {
    let spent = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
        Outcome::Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1000.0)
    };
    let before = spent()?;
    let status =
        Command::new(program).args(mode.split(' ')).arg(file).stdout(Stdio::null()).status()?;
    assert!(status.success(), "{mode} failed");
    Ok(spent()? - before)
}
