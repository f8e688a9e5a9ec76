"""Gathers the licences of the software that a site carries."""

import json
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

from ..hosts.licences import read_asset, read_page_licences
from .fetching import PYODIDE, WHEELS

_LICENCE_PATH = re.compile(r"\.dist-info/(licenses/.*[^/]|LICENSE[^/]*)$")
_SBOM_PATH = re.compile(r"\.dist-info/sboms/.*\.cyclonedx\.json$")
_PYODIDE = "Its source is at https://github.com/pyodide/pyodide."


def licences(wheels: Mapping[str, Path]) -> str:
    """The text of every licence, each under the name of what it covers."""
    texts = read_page_licences() | {
        f"Pyodide {PYODIDE}": f"{_PYODIDE}\n\n{read_asset('licences/pyodide.txt')}",
        "Python": read_asset("licences/python.txt"),
        "Libraries in Pyodide and Python": read_asset("licences/pyodide-libraries.txt"),
    }
    for name, wheel in wheels.items():
        with zipfile.ZipFile(wheel) as archive:
            for path in archive.namelist():
                title = f"{name} {WHEELS[name]}: {path.partition('/')[2]}"
                if _LICENCE_PATH.search(path):
                    texts[title] = archive.read(path).decode(errors="replace")
                elif _SBOM_PATH.search(path):
                    texts[title] = _list_components(archive.read(path))
    texts["Rust crates in python-calamine"] = read_asset("licences/calamine-crates.txt")
    return "\n\n".join(
        f"{'=' * 80}\n{title}\n{'=' * 80}\n\n{text}" for title, text in texts.items()
    )


def _list_components(sbom: bytes) -> str:
    """Return a line for each component of a CycloneDX `sbom`, except the build tools."""
    return "\n".join(
        f"{component['name']} {component['version']}: "
        + ", ".join(licence["expression"] for licence in component["licenses"])
        for component in json.loads(sbom)["components"]
        if component["scope"] != "excluded"
    )
