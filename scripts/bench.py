#!/usr/bin/env python3
"""Runs a benchmark once, and prints each time as a ratio to the others in its group.

usage: scripts/bench.py NAME [FILTER]      NAME is a bench target of the benchmarks crate
"""
import re
import subprocess
import sys
from collections import defaultdict

UNITS = {"ps": 1e-3, "ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9}
# The first of these that a group has is its base. Otherwise the fastest is.
BASES = ("equals", "parse", "bare", "ours")
ROW = re.compile(r"^(?P<indent>[│ ]*)[├╰]─ (?P<name>\S+)\s*(?:(?P<time>[\d.]+) (?P<unit>\S?s)\b)?")

name, *filters = sys.argv[1:] or sys.exit(__doc__)
features = [] if name in ("peers", "scaling") else ["--features", "kube"]
command = ["cargo", "bench", "-q", "-p", "validation-benchmarks", *features, "--bench", name, "--"]
output = subprocess.run([*command, "--min-time", "0.3", *filters], check=True, stdout=subprocess.PIPE, text=True).stdout

# The fastest sample is the one that other programs disturbed least.
rows, path = {}, []
for row in filter(None, map(ROW.match, output.splitlines())):
    path[len(row["indent"]) // 3 :] = [row["name"]]
    if row["time"]:
        rows[tuple(path)] = float(row["time"]) * UNITS[row["unit"]]

# Benches beside a base are compared input by input. Any other is compared across its inputs.
compared = {path[:-2] for path in rows if len(path) > 1 and path[-2] in BASES}
groups = defaultdict(dict)
for path, time in rows.items():
    *group, last = (*path[:-2], path[-1], path[-2]) if path[:-2] in compared else path
    groups[" ".join(group)][last] = time

for group, times in groups.items():
    base = next((times[name] for name in BASES if name in times), min(times.values()))
    print(f"{group}: " + ", ".join(f"{name} {time:,.0f} ns ({time / base:.2f}x)" for name, time in times.items()))
