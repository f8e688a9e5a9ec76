"""Runs the app once in Pyodide, under Node.js, to do ahead what every visit would repeat."""

import json
import tarfile
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from hclust_core import InputError

from .contents import Files
from .programs import failure_of, find

SCRIPTS = Path(__file__).with_name("scripts")


@dataclass(frozen=True)
class Rehearsed:
    """What came of the run.

    Attributes:
        library: Python's standard library as a zip file, compiled as far as a visit imports it.
        packages: the same for the app and its wheels.
        opening: the page's first message. The Python that will check its ids has made them.
        address: the address of what that message shows.
    """

    library: bytes
    packages: bytes
    opening: str
    address: str


def runtime_files(package: Path) -> Files:
    """The files of Pyodide's npm package."""
    with tarfile.open(package) as archive:
        opened = ((Path(each.name).name, archive.extractfile(each)) for each in archive)
        return {name: file.read() for name, file in opened if file}


def rehearse(runtime: Files, packages: Files) -> Rehearsed:
    """Start the app on these packages. It fails here, and not in a browser, if one is missing."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name, content in runtime.items():
            (folder / name).write_bytes(content)
        with zipfile.ZipFile(folder / "given.zip", "w") as archive:
            for name, content in packages.items():
                archive.writestr(name, content)
        if said := failure_of([find("node"), str(SCRIPTS / "rehearse.mjs")], folder):
            raise InputError(
                f"The app did not start in Pyodide, which needs Node.js 26 or later: {said}"
            )
        return Rehearsed(
            (folder / "library.zip").read_bytes(),
            (folder / "packages.zip").read_bytes(),
            **json.loads((folder / "opening.json").read_text("utf-8")),
        )
