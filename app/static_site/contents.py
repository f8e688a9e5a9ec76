"""Chooses the files that the browser's Python is given. Each is named by its path for import."""

import re
import zipfile
from pathlib import Path

import hclust_core

from ..data.examples import DATA_FILES
from ..data.own_data import OwnData
from ..data.publication import serialize_used
from ..hosts import worker
from ..hosts.page import page
from ..paths import ASSETS

Files = dict[str, bytes]

_PACKAGE = "dendrogram_cutter"
# Only these are published, since a clone may also hold a lecturer's private files.
_APP_PATTERNS = ("**/*.py", "templates/**/*.html", "templates/**/*.css")
_ASSET_PATTERNS = ("fonts/*.woff2", "icons/*.svg", "lessons/*.toml")
_UNUSED_IN_BROWSER = ("assets/", "commands/", "static_site/")
_NOT_OF_A_WHEEL = re.compile(
    r"/$|\.dist-info/|/tests/|_tests\.|\.(pyi|pxd|pyx|pyd|h|c|a|ini|pc)$"
    r"|^numpy/(f2py|fft|polynomial|testing|_pyinstaller|random/_examples)/"
)


def app_files(data: OwnData | None, course: Files | None = None) -> Files:
    """The app, its assets, and what this site adds to them."""
    stored = page("stored", bokeh=worker.BOKEH, opening=worker.CONTENTS)
    added = {worker.STORED_PAGE: stored.encode()}
    added |= {f"{worker.COURSE}/{name}": content for name, content in (course or {}).items()}
    if data:
        added[worker.DATA] = serialize_used(data)
    example_files = (f"data/{name}" for name in DATA_FILES)
    folders = {
        "hclust_core": _read_files(Path(hclust_core.__file__).parent, "**/*.py"),
        _PACKAGE: _read_files(Path(__file__).parents[1], *_APP_PATTERNS),
        f"{_PACKAGE}/assets": _read_files(ASSETS, *_ASSET_PATTERNS, *example_files) | added,
    }
    return {
        f"{folder}/{name}": content
        for folder, files in folders.items()
        for name, content in files.items()
    }


def wheel_files(wheel: Path) -> Files:
    """A wheel without its tests, its type hints, and the large parts that the app never uses."""
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if not _NOT_OF_A_WHEEL.search(name)]
        return {name: archive.read(name) for name in names}


def _read_files(directory: Path, *patterns: str) -> Files:
    """Read the files in `directory` that match the glob `patterns`, except hidden ones."""
    paths = sorted(path for pattern in patterns for path in directory.glob(pattern))
    names = (path.relative_to(directory).as_posix() for path in paths)
    return {
        name: (directory / name).read_bytes()
        for name in names
        if "/." not in f"/{name}" and not name.startswith(_UNUSED_IN_BROWSER)
    }
