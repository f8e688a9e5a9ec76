"""Puts a site together: the page, and the files from which it starts Python."""

import gzip
import hashlib
import json
from pathlib import Path

from markupsafe import Markup

from hclust_core import InputError

from ..data.own_data import OwnData
from ..hosts.page import bokeh_script, page
from ..hosts.worker import MOST_BYTES
from ..text.templating import render
from . import fetching
from .contents import Files, app_files, wheel_files
from .folder import check_is_free, write_folder
from .licences import licences
from .programs import find
from .rehearsal import SCRIPTS, Rehearsed, rehearse, runtime_files


def write_site(
    folder: Path,
    data: OwnData | None = None,
    say: fetching.Say = print,
    course: Files | None = None,
) -> int:
    """Write the site, to open on these data if there are any. Returns its size in bytes.

    Only the rows and columns in use of `data` are written. `course` is the result of `add_course`.
    """
    for name, content in (course or {}).items():
        if len(content) > MOST_BYTES:
            raise InputError(f"{name}: a site takes a file of up to {MOST_BYTES // 2**20} MB.")
    if data and data.origin.size > MOST_BYTES:
        raise InputError(f"A site takes a file of up to {MOST_BYTES // 2**20} MB.")
    try:
        check_is_free(folder)
        files = _site_files(data, course, say)
        write_folder(folder, files)
    except OSError as error:
        raise InputError(f"Cannot write {error.filename or folder}: {error.strerror}.") from None
    return sum(map(len, files.values()))


def _site_files(data: OwnData | None, course: Files | None, say: fetching.Say) -> Files:
    runtime = runtime_files(fetching.runtime(say))
    find("node")  # so that its absence is known before the other downloads
    wheels = {name: fetching.wheel(name, say) for name in fetching.WHEELS}
    packages = app_files(data, course)
    for wheel in wheels.values():
        packages |= wheel_files(wheel)
    say("Compiling the app for the browser…")
    rehearsed = rehearse(runtime, packages)

    # Not every server knows .mjs or .wasm, or compresses anything. Hence .js, and .bin for gzip.
    parts = {
        "bokeh.js": bokeh_script().encode(),
        "worker.js": (SCRIPTS / "worker.mjs").read_bytes(),
        "loader.js": runtime["pyodide.mjs"],
        "runtime.js": runtime["pyodide.asm.mjs"],
        "python.bin": _gzipped(runtime["pyodide.asm.wasm"]),
        "library.bin": _gzipped(rehearsed.library),
        "packages.bin": _gzipped(rehearsed.packages),
    }
    paths = {name: _path(name, content) for name, content in parts.items()}
    site = {
        "files": {name.partition(".")[0]: path for name, path in paths.items()},
        "bytes": sum(len(content) for name, content in parts.items() if name.endswith(".bin")),
        "lock": {"info": json.loads(runtime["pyodide-lock.json"])["info"], "packages": {}},
        "address": rehearsed.address,
    }
    return {paths[name]: content for name, content in parts.items()} | {
        "licences.txt": licences(wheels).encode("utf-8-sig"),  # a server may not name the encoding
        "service-worker.js": (SCRIPTS / "service-worker.mjs").read_bytes(),
        "index.html": _page(site, rehearsed).encode(),  # last, so that all it names is there
    }


def _page(site: dict[str, object], rehearsed: Rehearsed) -> str:
    check = Markup((SCRIPTS / "check.js").read_text("utf-8"))
    scripts = render("page/site.html", site=site, check=check)
    return page("site", bokeh=scripts, opening=rehearsed.opening, most_bytes=MOST_BYTES)


def _path(name: str, content: bytes) -> str:
    """A name that changes with the content, so that no cache can serve a stale file."""
    return "files/" + name.replace(".", f"-{hashlib.sha256(content).hexdigest()[:12]}.")


def _gzipped(content: bytes) -> bytes:
    return gzip.compress(content, compresslevel=9, mtime=0)
