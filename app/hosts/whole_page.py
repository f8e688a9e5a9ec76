"""The app as the whole of a served page: with the address, saved work and recovery."""

import operator
import sys
from functools import cache
from urllib.parse import urlencode

import jinja2
import panel as pn
from bokeh.document import Document
from bokeh.events import ConnectionLost
from markupsafe import Markup

from ..paths import TEMPLATES
from ..session import opening
from ..state import State, abandon, open_if_quick
from .carrier import Carrier
from .page import page


def fill_page(document: Document, state: State, title: str) -> None:
    """Give the document's visitor the app, until their socket closes."""
    # After each read or write, the event loop waits this long for a job to let it go on.
    sys.setswitchinterval(0.001)
    pn.extension()  # none: left to itself, Panel sends the scripts of its table widget
    pn.config.browser_info = False  # a model for each visitor that nothing here reads
    # Bokeh's own reconnection does not survive a restart; recovery.mjs does.
    document.config.update(reconnect_session=False, notify_connection_status=False)
    request = document.session_context.request
    arguments = {name: values[-1] for name, values in request.arguments.items()}
    is_open = open_if_quick(state, urlencode(arguments))
    document.template = _template()
    document.template_variables.update(
        page=page,
        has_stray_slash=request.path.endswith("/") and request.path != "/",
        opening=Markup(opening(state.snapshot)) if is_open else "null",
    )
    carrier = Carrier(state, width=0, height=0, margin=0)
    carrier.server_doc(document, title=title, location=False)

    def leave(_: object) -> None:
        carrier.close()
        abandon(state)
        state.release()

    document.on_event(ConnectionLost, leave)
    document.on_session_destroyed(leave)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment()
    environment.tests["containing"] = operator.contains
    return environment.from_string((TEMPLATES / "page/served.html").read_text("utf-8"))
