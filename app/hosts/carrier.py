"""Carries messages between a state and each page that shows it. Its other end is carrier.mjs."""

from collections import deque
from functools import partial
from pathlib import Path
from typing import Any

import panel as pn
import param
from panel.custom import JSComponent

from ..session import Session
from ..state import State

_MOST_CONNECTIONS = 16  # a notebook that is closed does not always say so


class _Connection:
    """One page's session. Panel may hand its messages over in any order, so they are numbered."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._early: dict[int, str] = {}
        self._next = 0

    def hear(self, place: int, text: str) -> None:
        self._early[place] = text
        while self._next in self._early:
            self.session.receive(self._early.pop(self._next))
            self._next += 1


class Carrier(JSComponent):
    """With a `page`, it shows that in a frame. Without, it is invisible."""

    page = param.String(doc="The page's HTML, gzipped and in base64.")

    _esm = Path(__file__).with_suffix(".mjs").read_text("utf-8")

    def __init__(self, state: State, **params: Any) -> None:
        super().__init__(**params)
        self._state = state
        self._connections: dict[str, _Connection] = {}
        self._outbox: deque[dict[str, str]] = deque()
        self.on_msg(self._hear)

    def close(self) -> None:
        """End every connection."""
        while self._connections:
            self._connections.popitem()[1].session.close()

    async def _hear(self, event: Any) -> None:
        """Only an `async` callback is sure of an event loop."""
        name, text = event.data["connection"], event.data["text"]
        connection = self._connections.pop(name, None)
        if text is None:
            return connection.session.close() if connection else None
        if len(self._connections) == _MOST_CONNECTIONS:
            self._connections.pop(next(iter(self._connections))).session.close()
        send = partial(self._send, name, pn.state.curdoc)
        self._connections[name] = connection or _Connection(Session(self._state, send))
        return self._connections[name].hear(event.data["place"], text)

    def _send(self, connection: str, document: Any, text: str) -> None:
        """On a server, callbacks may run in any order, so each sends the oldest queued message."""
        message = {"connection": connection, "text": text}
        if document and document.session_context:
            self._outbox.append(message)
            document.add_next_tick_callback(lambda: self._send_msg(self._outbox.popleft()))
        else:
            self._send_msg(message)
