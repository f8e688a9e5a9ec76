"""Runs the outside programs that the build needs, and says plainly when they fail."""

import shutil
import subprocess
from pathlib import Path

from hclust_core import InputError

_MOST_QUOTED = 400  # characters


class MissingProgram(InputError):
    """Node.js or npm is not installed."""


def find(name: str) -> str:
    """The path of `npm` or `node`."""
    if path := shutil.which(name):
        return path
    raise MissingProgram(
        f"Building a site needs {name}, which was not found. Install Node.js 26, with npm."
    )


def failure_of(command: list[str], folder: Path | None = None) -> str:
    """Run a command. Returns the end of what it said if it failed, and otherwise nothing."""
    result = subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )
    if not result.returncode:
        return ""
    said = " ".join((result.stderr or result.stdout).split()) or f"exit status {result.returncode}"
    return said if len(said) <= _MOST_QUOTED else f"…{said[-_MOST_QUOTED:]}"
