#!/usr/bin/env python3
"""Fails if the top-level modules of a published crate import each other in a circle."""

import graphlib
import re
import sys
from pathlib import Path


def imports(source):
    """Maps each top-level module to those that it names, also through the crate's re-exports."""
    exports = re.findall(r"pub use (?:crate::)?(\w+)::([^;]*);", (source / "lib.rs").read_text())
    home = {name: module for module, names in exports for name in re.findall(r"\w+", names)}
    graph = {}
    for file in source.rglob("*.rs"):
        parts = file.relative_to(source).with_suffix("").parts
        if "tests" in parts:
            continue
        code = re.sub(r"//.*", "", file.read_text())
        for path in re.findall(r"(?<!\$)\bcrate::(\{[^;]*\}|\w+)", code):
            names = re.findall(r"(?:^|[{,]\s*)(\w+)", path)
            graph.setdefault(parts[0], set()).update(home.get(name, name) for name in names)
    return {module: used - {module} for module, used in graph.items()}


for source in sorted(Path(__file__).resolve().parent.parent.glob("validation-*/src")):
    try:
        graphlib.TopologicalSorter(imports(source)).prepare()
    except graphlib.CycleError as error:
        sys.exit(f"{source.parent.name}: {' <- '.join(error.args[1])}")
