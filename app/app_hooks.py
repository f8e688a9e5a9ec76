"""What `panel serve app` asks of this folder, besides main.py."""

import argparse
from pathlib import Path
from typing import Any

from panel.io.server import RootHandler

from hclust_core import InputError

from .hosts.course import add_course

# Only while this file is run does sys.argv hold what follows --args.
_parser = argparse.ArgumentParser(prog="panel serve app --args")
_parser.add_argument("--lessons", type=Path, metavar="DIR")
_LESSONS = _parser.parse_known_args()[0].lessons


def process_request(request: Any) -> dict[str, Any]:
    """Bokeh would copy these into the websocket's headers, until they outgrew a proxy's limit."""
    return {"cookies": {}, "headers": {}}


def _redirect_with_query(handler: Any, url: str, *others: Any, **named: Any) -> None:
    query = handler.request.query
    super(RootHandler, handler).redirect(f"{url}?{query}" if query else url, *others, **named)


def on_server_loaded(server_context: Any) -> None:
    """Add a teacher's lessons, and keep a link's settings as Panel sends / on to /app."""
    RootHandler.redirect = _redirect_with_query
    try:
        if _LESSONS:
            add_course(_LESSONS)
    except InputError as error:
        raise SystemExit(str(error)) from None
