#!/usr/bin/env python3
"""Times a debug build of 300 derived structs, with this crate and with garde.

It prints CPU seconds, which other programs disturb less than the clock, and dependency counts.
"""
import json
import os
import resource
import subprocess
import tempfile
from pathlib import Path

STRUCTS = 300
RUNTIME = Path(__file__).resolve().parent.parent / "validation-runtime"

# Each field with the same rule in both libraries.
FIELDS = [
    ("name: String", "min_length = 1, max_length = 63", "length(chars, min = 1, max = 63)"),
    ("replicas: Option<i32>", "required, minimum = 0, maximum = 100", "required, range(min = 0, max = 100)"),
    ("port: u16", "minimum = 1", "range(min = 1)"),
    ("hosts: Vec<String>", "max_items = 8, each_val(max_length = 253)", "length(max = 8), inner(length(chars, max = 253))"),
    ("note: Option<String>", "max_length = 256", "length(chars, max = 256)"),
    ("enabled: bool", None, "skip"),
]
LIBRARIES = {
    "ours": (f"validation-runtime = {{ path = {json.dumps(str(RUNTIME))} }}", "validation_runtime", "k8s", 1),
    "garde": ('garde = { version = "0.23", features = ["derive", "regex"] }', "garde", "garde", 2),
}


def source(crate, attribute, column):
    """Chains of ten structs, each of which is validated, so that its code is generated."""
    lines = [f"use {crate}::Validate;"]
    for index in range(STRUCTS):
        nested = [(f"inner: Option<Box<S{index - 1}>>", None, "dive")] if index % 10 else []
        lines += ["#[derive(Default, Validate)]", f"pub struct S{index} {{"]
        for field in FIELDS + nested:
            lines.append((f"#[{attribute}({field[column]})] " if field[column] else "") + f"pub {field[0]},")
        lines.append("}")
    calls = (f"assert!(S{index}::default().validate().is_err());" for index in range(9, STRUCTS, 10))
    return "\n".join([*lines, "fn main() {", *calls, "}"])


def cpu_seconds(folder):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(["cargo", "build", "-q"], cwd=folder, check=True, env={**os.environ, "CARGO_INCREMENTAL": "0"})
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


for name, (dependency, *dialect) in LIBRARIES.items():
    with tempfile.TemporaryDirectory() as folder:
        main = Path(folder, "src/main.rs")
        main.parent.mkdir()
        main.write_text("fn main() {}")
        Path(folder, "Cargo.toml").write_text(f'[package]\nname = "structs"\nedition = "2024"\n[dependencies]\n{dependency}\n')
        clean = cpu_seconds(folder)
        times = []
        for _ in range(3):
            main.write_text(source(*dialect))
            times.append(cpu_seconds(folder))
        tree = subprocess.check_output(["cargo", "tree", "--prefix=none", "--no-dedupe"], cwd=folder, text=True)
        print(f"{name}: {STRUCTS} structs {min(times):.2f} s, clean build {clean:.1f} s, {len(set(tree.splitlines())) - 1} crates")
