"""The page's HTML, with its styles and scripts inline so that it asks for nothing outside."""

from functools import cache

from bokeh.embed import components
from bokeh.resources import Resources
from markupsafe import Markup

from ..paths import ASSETS
from ..reading import MAX_BYTES
from ..text.font import get_font_url
from ..text.templating import render
from .licences import read_page_licences
from .plots import blank_plot
from .scripts import bundle


def page(
    host: str, *, bokeh: str, opening: str = "null", ending: str = "", most_bytes: int = MAX_BYTES
) -> str:
    """The whole page.

    Args:
        host: a key of `HOSTS` in browser/host.mjs.
        bokeh: the HTML that loads BokehJS.
        opening: the first message, or a stored page's contents, as JSON.
        ending: HTML for the host's own scripts.
        most_bytes: the size of the largest file that the page will send to Python.
    """
    start, scripts = _shared_parts(host, most_bytes)
    data = f'<script type="application/json" id="opening">{opening}</script>'
    return f"{start}\n{data}\n{bokeh}\n{scripts}\n{ending}\n</body>\n</html>"


def stored_page(contents: str) -> str:
    """The page as one file that needs no server."""
    return page("stored", bokeh=inline_bokeh(), opening=contents)


def inline_bokeh() -> str:
    """BokehJS itself, as HTML."""
    return f"<script>{bokeh_script()}</script>"


@cache
def bokeh_script() -> str:
    """BokehJS itself."""
    return str(Resources(mode="inline", components=["bokeh"]).js_raw[0])


@cache
def _shared_parts(host: str, most_bytes: int) -> tuple[str, str]:
    """Up to the end of the markup, and then the scripts. The plots are the same for everyone."""
    plots = {name: blank_plot(name) for name in ("dendrogram", "scatter")}
    embedding, places = components(plots, theme=None)
    start = render(
        "page/document.html",
        host=host,
        styles=Markup(_styles()),
        plots={name: Markup(place) for name, place in places.items()},
        most_bytes=most_bytes,
        licences=read_page_licences(),
    )
    return start, f"{embedding}\n<script>{bundle()}</script>"


def _styles() -> str:
    sheets = (path.read_text("utf-8") for path in sorted((ASSETS / "css").glob("*.css")))
    return "\n".join(sheets).replace("../fonts/inter.woff2", get_font_url())
