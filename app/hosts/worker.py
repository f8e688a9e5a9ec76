"""The app in a browser's worker, under Pyodide. static_site/ builds the site that starts it."""

import asyncio
from collections.abc import Callable
from functools import partial

from ..actions.registry import Fields, action
from ..data.publication import deserialize_used
from ..model import jobs
from ..model.host import Host
from ..paths import ASSETS
from ..session import Session
from ..state import State
from ..text.templating import keep_compiled
from .course import add_course
from .in_line import InLine

MOST_BYTES = 10 * 2**20  # reading takes longer here, and a phone has little memory to spare

# The build adds these files to the assets.
STORED_PAGE, DATA = "site/stored.html", "site/data"
COMPILED_TEMPLATES, COURSE = "site/templates", "site/course"
BOKEH, CONTENTS = "<!--BokehJS-->", "<!--the stored page's contents-->"  # the gaps in STORED_PAGE


def new_state(bokeh: str = "") -> State:
    """The state of the site's one visitor, with the site's data if it has any."""
    keep_compiled(ASSETS / COMPILED_TEMPLATES)
    host = Host(
        stored_page=partial(_stored_page, bokeh),
        most_bytes=MOST_BYTES,
        privacy="Your data never leave this browser.",
        answers_go="Names and answers are not sent anywhere.",
        link_reaches="The link works for those who can reach this site; the file, anywhere.",
    )
    if (ASSETS / COURSE).exists():
        add_course(ASSETS / COURSE, is_published=True)
    if not (ASSETS / DATA).exists():
        return State(host)
    return State(host, served=deserialize_used((ASSETS / DATA).read_bytes()))


async def start(send: Callable[[str], None], bokeh: str) -> Callable[[str], None]:
    """Start the app, given the text of BokehJS. Returns what takes the page's messages."""
    from pyodide.ffi import can_run_sync, run_sync  # type: ignore[import-not-found]

    def wait(seconds: float) -> None:
        run_sync(asyncio.sleep(seconds))

    # Only a browser with WebAssembly's promise integration can suspend Python in mid-call.
    jobs.runner = InLine(wait if can_run_sync() else None)
    return Session(new_state(bokeh), send).receive


@action
async def gave_up(state: State, fields: Fields) -> None:
    """Say that the page has left out what it found to stop Python."""
    state.notice = (
        "Python stopped twice, perhaps for lack of memory, so what it was doing has been left out. "
        "Your earlier work is kept."
    )


def _stored_page(bokeh: str, contents: str) -> str:
    """The build made the rest of the page, since that takes Bokeh's Python."""
    page = (ASSETS / STORED_PAGE).read_text("utf-8")
    return page.replace(BOKEH, f"<script>{bokeh}</script>", 1).replace(CONTENTS, contents, 1)
