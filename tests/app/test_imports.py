"""Packages import one way, and only what the project declares."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[2]
APP = ROOT / "app"
LAYERS = [
    {"__init__", "main", "app_hooks", "cli"},
    {"static_site"},
    {"hosts"},
    {"commands"},
    {"session"},
    {"actions"},
    {"state"},
    {"views"},
    {"homework"},
    {"study", "exports"},
    {"model"},
    {"data"},
    {"reading"},
    {"text"},
    {"paths"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}


def imports():
    """For each import, the package that makes it, what it names, and whether that is the app's."""
    for file in APP.rglob("*.py"):
        parts = file.relative_to(APP).with_suffix("").parts
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((parts[0], each.name.split(".")[0], False) for each in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield parts[0], node.module.split(".")[0], False
            elif isinstance(node, ast.ImportFrom) and node.level == len(parts):
                names = [node.module] if node.module else [each.name for each in node.names]
                yield from ((parts[0], name.split(".")[0], True) for name in names)


def test_each_package_imports_only_those_below_it():
    pairs = {(source, target) for source, target, is_ours in imports() if is_ours}
    assert ("session", "actions") in pairs
    assert {(a, b) for a, b in pairs if a != b and DEPTH[a] >= DEPTH[b]} == set()


def test_only_the_hosts_know_of_panel_and_bokeh():
    users = {source for source, target, _ in imports() if target in ("panel", "bokeh", "param")}
    assert users == {"hosts", "app_hooks"}


def test_every_library_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {re.match(r"[\w-]+", each)[0] for each in project["dependencies"]}
    modules = {target for _, target, is_ours in imports() if not is_ours}
    modules -= {*sys.stdlib_module_names, "hclust_core", "js", "pyodide"}  # these come with Pyodide
    providers = packages_distributions()
    assert {providers[each][0].lower().replace("_", "-") for each in modules} <= declared
