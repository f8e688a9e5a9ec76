"""Compiles the app for the worker. A site's build runs this in Pyodide, whose bytecode it makes."""

import importlib
import json
import py_compile
import sys
import zipfile
from pathlib import Path

from ..model.address import write_address
from ..paths import ASSETS
from ..session import opening
from ..state import open_address
from ..text.templating import compile_all
from . import worker

# Besides what opening the app imports: Pyodide's unpacking, and what most visits soon need.
_SOON_IMPORTED = ("shutil", "encodings.cp437", "numpy.ma", "numpy.random", "charset_normalizer")
# Large parts of the standard library that have no use in a worker.
_LEFT_OUT = (
    *("_pyrepl/", "doctest", "pdb", "pickletools", "pydoc", "unittest/"),
    *("http/", "imaplib", "mailbox", "multiprocessing/", "smtplib", "wsgiref/", "xmlrpc/"),
)
_PACKAGES = ASSETS.parents[1]


async def main(into: str) -> None:
    """Write the opening, and both zip files, into a folder."""
    (ASSETS / worker.COMPILED_TEMPLATES).mkdir()
    state = worker.new_state()
    compile_all()
    await open_address(state, "")
    address = write_address(state.clustering, state.display, state.cut)
    first = {"opening": opening(state.snapshot), "address": address}
    Path(into, "opening.json").write_text(json.dumps(first), "utf-8")

    for name in _SOON_IMPORTED:
        importlib.import_module(name)
    imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    library = str(Path(zipfile.__file__).parents[1])
    with zipfile.ZipFile(library) as archive:
        names = [name for name in archive.namelist() if not name.startswith(_LEFT_OUT)]
        files = {name: archive.read(name) for name in names}
    _pack(files, library, imported, Path(into, "library.zip"))
    paths = (path for path in sorted(_PACKAGES.rglob("*")) if path.is_file())
    files = {str(path.relative_to(_PACKAGES)): path.read_bytes() for path in paths}
    _pack(files, str(_PACKAGES), imported, Path(into, "packages.zip"))


def _pack(files: dict[str, bytes], home: str, imported: set[str | None], target: Path) -> None:
    """Bytecode is larger than source, so it replaces only the modules that were imported."""
    with zipfile.ZipFile(target, "w") as archive:
        for name, content in files.items():
            if name.endswith(".py") and f"{home}/{name}" in imported:
                name, content = f"{name}c", _compiled(content, f"{home}/{name}")
            archive.writestr(zipfile.ZipInfo(name), content)  # undated, so that builds agree


def _compiled(source: bytes, name: str) -> bytes:
    given, result = Path("module.py"), Path("module.pyc")
    given.write_bytes(source)
    undated = py_compile.PycInvalidationMode.UNCHECKED_HASH
    level = 0 if name.startswith(str(ASSETS.parent)) else 2  # libraries lose their docstrings
    py_compile.compile(
        str(given), str(result), name, doraise=True, optimize=level, invalidation_mode=undated
    )
    return result.read_bytes()
