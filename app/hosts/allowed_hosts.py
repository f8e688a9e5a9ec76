"""Rejects requests whose Host header is not a name of this server.

A web site can point its own name at this machine (DNS rebinding) and then read the page as its
own. Bokeh checks only the websocket's Origin, so its allowlist is applied here to Host too.
"""

import argparse
import sys
from http import HTTPStatus
from urllib.parse import urlsplit

import jinja2
import panel as pn
from bokeh.document import Document
from bokeh.server.util import match_host
from bokeh.settings import settings
from panel.io.state import set_curdoc

# No other web site can have these names. Proxies send one unless they forward the client's Host.
_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_ERROR_PAGE = jinja2.Template(
    '<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>Forbidden</title>'
    "<p>The Host header of this request is not an allowed name of this server. Use the address "
    "that the server printed, or give <code>panel serve</code> this name with "
    "<code>--allow-websocket-origin</code>.</p></html>"
)


def reject_foreign_host(document: Document) -> bool:
    """If the request for `document` has a foreign Host, respond with 403 and return True."""
    # JupyterLab's preview has a session with no HTTP request. Jupyter has checked that Host itself.
    host = getattr(document.session_context.request, "host", None)
    if host is None or is_allowed_host(host, _get_allowed_origins()):
        return False
    document.template = _ERROR_PAGE
    with set_curdoc(document):
        pn.state.set_response_status(HTTPStatus.FORBIDDEN)
    return True


def is_allowed_host(host: str, origins: list[str]) -> bool:
    """Return whether the header value `host` names loopback or one of `origins`, on any port."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    patterns = (origin.lower().partition(":")[0] for origin in origins)
    return name in _LOOPBACK_NAMES or any(match_host(name, pattern) for pattern in patterns)


def _get_allowed_origins() -> list[str]:
    """Return the websocket allowlist, which Bokeh does not expose to a session.

    It comes from BOKEH_ALLOW_WS_ORIGIN, from `panel serve`'s arguments, or from `pn.serve`.
    """
    parser = argparse.ArgumentParser(add_help=False, exit_on_error=False)
    parser.add_argument("--allow-websocket-origin", action="append", default=[], dest="origins")
    origins = [*settings.allowed_ws_origin(), *parser.parse_known_args(sys.orig_argv)[0].origins]
    for application in pn.state._server_config:
        origins += getattr(application, "websocket_origins", ())
    return origins
