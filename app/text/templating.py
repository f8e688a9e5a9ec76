"""HTML from templates. Values are escaped, so users' text stays text."""

import math
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from ..paths import ASSETS, TEMPLATES
from .names import shorten
from .wording import compact, count, memory, number, score, told_apart

_COLOURS = 8


@cache
def icon(name: str) -> Markup:
    """The SVG of an icon, to go inside a page."""
    return Markup((ASSETS / "icons" / f"{name}.svg").read_text("utf-8").strip())


def paint(number: int) -> str:
    """The style that gives an element a cluster's colour from the stylesheet."""
    slot = (number - 1) % _COLOURS + 1
    return f"--fill: var(--cluster-{slot}); --on-fill: var(--on-cluster-{slot})"


_environment = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    autoescape=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
)
_environment.globals.update(icon=icon)
_environment.filters.update(shorten=shorten, compact=compact, told_apart=told_apart)
_environment.filters.update(
    number=number, count=count, paint=paint, score=score, memory=memory, log10=math.log10
)


def keep_compiled(folder: Path) -> None:
    """Keep compiled templates in a folder, so that another process need not compile them."""
    _environment.bytecode_cache = jinja2.FileSystemBytecodeCache(str(folder))


def compile_all() -> None:
    """Compile every template now, and not when it is first used."""
    for name in _environment.list_templates():
        if name != "page/served.html":  # Bokeh renders that one
            _environment.get_template(name)


def render(template: str, /, **values: object) -> str:
    """Fill in a template. Every value is escaped."""
    return _environment.get_template(template).render(values, template=template)
