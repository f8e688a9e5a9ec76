"""Fetches the pinned runtime and wheels, with npm and pip as they are configured, into a cache."""

import os
import sys
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from hclust_core import InputError

from .programs import MissingProgram, failure_of, find

PYODIDE = "314.0.8"
_PYTHON, _PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"  # those of that Pyodide
WHEELS = {
    "cachetools": "8.0.5",
    "charset-normalizer": "3.5.3",
    "jinja2": "3.1.6",
    "markupsafe": "3.0.4",
    "numpy": "2.6.0",
    "python-calamine": "0.12.0",
    "xlrd": "2.0.2",
}
# It has no wheel for Pyodide, but any other holds the plain Python that it falls back on.
_OTHER_PLATFORMS = {"markupsafe": "win_amd64"}

Say = Callable[[str], None]


class NotFetched(InputError):
    """A package could not be fetched."""


def cache_folder() -> Path:
    """Where what has been fetched is kept."""
    usual = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(usual or Path.home() / ".cache") / "dendrogram-cutter"


def runtime(say: Say) -> Path:
    """Pyodide's npm package, as a tar file."""

    def command(into: str) -> list[str]:
        flags = ["--pack-destination", into, "--loglevel", "error", "--logs-max", "0"]
        return [find("npm"), "pack", f"pyodide@{PYODIDE}", *flags]

    return _cached(f"pyodide {PYODIDE}", "npm", command, say)


def wheel(name: str, say: Say) -> Path:
    """The wheel of one of `WHEELS`."""

    def command(into: str) -> list[str]:
        if not find_spec("pip"):
            raise MissingProgram("Building a site needs pip. Run: python -m ensurepip")
        pip = [sys.executable, "-m", "pip", "download", "--disable-pip-version-check", "-qq"]
        target = ["--platform", _OTHER_PLATFORMS.get(name, _PLATFORM), "--python-version", _PYTHON]
        only = ["--no-deps", "--only-binary", ":all:"]
        return [*pip, *target, *only, "--dest", into, f"{name}=={WHEELS[name]}"]

    return _cached(f"{name} {WHEELS[name]}", "pip", command, say)


def _cached(what: str, program: str, command: Callable[[str], list[str]], say: Say) -> Path:
    kept = cache_folder() / _PLATFORM / what.replace(" ", "-")
    if kept.exists():
        return kept
    kept.parent.mkdir(parents=True, exist_ok=True)
    # It is moved into place only when it is whole.
    with tempfile.TemporaryDirectory(dir=kept.parent) as into:
        words = command(into)
        say(f"Fetching {what} with {program}…")
        if said := failure_of(words):
            raise NotFetched(
                f"{program} could not fetch {what}. The first build needs the network; check that, "
                f"and {program}'s settings. It said: {said}"
            )
        next(Path(into).iterdir()).replace(kept)
    return kept
