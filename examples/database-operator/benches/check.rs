//! The CPU time of `check` against that of only parsing the same manifests, and its memory.
//!
//! Run with `cargo bench -p database-operator --bench check`.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, error::Error};

use database_operator::v1::Database;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

const MANIFEST: &str = include_str!("../manifests/valid.yaml");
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
        write(&file, manifests)?;
        cpu_millis(check, "check", &file)?;
        let peak = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss();
        println!("peak memory of check, {manifests:>6} manifests: {peak} KiB");
    }

    write(&file, 10_000)?;
    let this = env::current_exe()?;
    let contenders = [(check, "check"), (&this, "parse-to-type"), (&this, "parse-to-json")];
    let mut best = [f64::MAX; 3];
    for _ in 0..ROUNDS {
        for (best, (program, mode)) in best.iter_mut().zip(contenders) {
            *best = best.min(cpu_millis(program, mode, &file)?);
        }
    }
    for (millis, (_, mode)) in best.iter().zip(contenders) {
        println!(
            "{mode:<14} {millis:>6.0} ms of CPU; check takes {:.2} times as long",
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
            _ => drop(black_box(serde_saphyr::from_str::<serde_json::Value>(document)?)),
        }
    }
    Ok(())
}

fn write(file: &Path, manifests: usize) -> Outcome {
    let mut file = BufWriter::new(File::create(file)?);
    for number in 0..manifests {
        write!(file, "---\n{}", MANIFEST.replace("orders", &format!("orders-{number}")))?;
    }
    Ok(file.flush()?)
}

fn cpu_millis(program: &Path, mode: &str, file: &Path) -> Outcome<f64> {
    let spent = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
        Outcome::Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1000.0)
    };
    let before = spent()?;
    let status = Command::new(program).arg(mode).arg(file).stdout(Stdio::null()).status()?;
    assert!(status.success(), "{mode} failed");
    Ok(spent()? - before)
}
