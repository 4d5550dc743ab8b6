#!/usr/bin/env python3
"""Times builds of 300 derived structs, with this crate and with garde.

It prints CPU seconds, which other programs disturb less than the clock. With a folder as its
argument it keeps the two projects there.
"""
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

STRUCTS = 300
RUNTIME = Path(__file__).resolve().parent.parent / "validation-runtime"

# Each field with the same rule in both libraries. `{n}` differs from struct to struct.
FIELDS = [
    ("name: String", "min_length = 1, max_length = {n}", "length(chars, min = 1, max = {n})"),
    ("replicas: Option<i32>", "required, minimum = 0, maximum = {n}", "required, range(min = 0, max = {n})"),
    ("port: u16", "minimum = 1", "range(min = 1)"),
    ("hosts: Vec<String>", "max_items = 8, each_val(max_length = {n})", "length(max = 8), inner(length(chars, max = {n}))"),
    ("note: Option<String>", "max_length = 256", "length(chars, max = 256)"),
    ("enabled: bool", None, "skip"),
]
LIBRARIES = {
    "ours": (f"validation-runtime = {{ path = {json.dumps(str(RUNTIME))} }}", "validation_runtime", "k8s", 1),
    "garde": ('garde = { version = "0.23", features = ["derive", "regex"] }', "garde", "garde", 2),
}
BUILDS = {"debug": ["build"], "check": ["check"], "release": ["build", "--release"]}


def source(crate, attribute, column):
    """Chains of ten structs. Each holds a `Vec` of the one before, and each is validated."""
    lines = [f"use {crate}::Validate;", "use std::hint::black_box;"]
    for index in range(STRUCTS):
        nested = [(f"inner: Vec<S{index - 1}>", "max_items = 16", "length(max = 16), dive")] if index % 10 else []
        lines += ["#[derive(Default, Validate)]", f"pub struct S{index} {{"]
        for field in FIELDS + nested:
            tags = field[column] and field[column].format(n=10 + index)
            lines.append((f"#[{attribute}({tags})] " if tags else "") + f"pub {field[0]},")
        lines.append("}")
    calls = (f"assert!(black_box(S{index}::default()).validate().is_err());" for index in range(STRUCTS))
    return "\n".join([*lines, "fn main() {", *calls, "}"])


def cpu_seconds(folder, command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(["cargo", *command, "-q"], cwd=folder, check=True, env={**os.environ, "CARGO_INCREMENTAL": "0"})
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(folder, dependency, *dialect):
    main = folder / "src/main.rs"
    main.parent.mkdir(parents=True, exist_ok=True)
    (folder / "Cargo.toml").write_text(f'[package]\nname = "structs"\nedition = "2024"\n[dependencies]\n{dependency}\n')
    main.write_text("fn main() {}")
    times = {"dependencies": cpu_seconds(folder, ["build"])}
    for name, command in BUILDS.items():
        samples = []
        for _ in range(3):
            main.write_text(source(*dialect))
            samples.append(cpu_seconds(folder, command))
        times[name] = min(samples)
    return times


with tempfile.TemporaryDirectory() as scratch:
    root = Path(sys.argv[1] if sys.argv[1:] else scratch)
    ours, garde = (measure(root / name, *library) for name, library in LIBRARIES.items())
for name in ours:
    print(f"{name}: {ours[name]:.2f} s, garde {garde[name]:.2f} s, ratio {ours[name] / garde[name]:.2f}")
