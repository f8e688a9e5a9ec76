"""The browser's modules joined into one inline script, which any host of a page will run.

They use only `import {…} from "cutter/…"` and `export` before a declaration, and have no cycles.
"""

import re
from functools import cache
from graphlib import TopologicalSorter

from ..paths import ASSETS, SCRIPTS

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "cutter/([\w/.]+)"', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|class|const) (\w+))", re.MULTILINE)


@cache
def bundle() -> str:
    """Each module's exports end up in `window.cutter`, under its path."""
    paths = sorted(SCRIPTS.rglob("*.mjs"))
    sources = {path.relative_to(SCRIPTS).as_posix(): path.read_text("utf-8") for path in paths}
    needs = {name: [each for _, each in _IMPORT.findall(text)] for name, text in sources.items()}
    modules = (_module(name, sources[name]) for name in TopologicalSorter(needs).static_order())
    patcher = (ASSETS / "vendor/idiomorph.min.js").read_text("utf-8")
    return "\n".join(['"use strict";', patcher, "const cutter = (window.cutter = {});", *modules])


def _module(name: str, source: str) -> str:
    exported = ", ".join(each for _, each in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1", _IMPORT.sub(r'const \1 = cutter["\2"]', source))
    return f'cutter["{name}"] = (() => {{\n{body}return {{{exported}}}\n}})();'
