"""Keeps one browser in step with one state: actions come in, and what has changed goes out."""

import asyncio
import json
import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from hclust_core import InputError

from ..actions import ACTIONS
from ..model import jobs
from ..state import State
from ..views.messages import encoded
from ..views.scene import scene_id
from .updates import Send, Updates

_log = logging.getLogger(__name__)

Message = Mapping[str, Any]
"""An `action` and its `fields`. A `number` marks one that the browser keeps until it is done."""


class Session:
    """Knows nothing of how messages travel: its host calls `receive`, and provides `send`."""

    def __init__(self, state: State, send: Callable[[str], None]) -> None:
        self.state = state
        self._send: Send = lambda message: send(encoded(message))
        self._updates = Updates(state, self._send)
        self._tasks: set[asyncio.Task[None]] = set()
        self._unfinished = self._latest_number = 0
        self._resuming = asyncio.Lock()

    def receive(self, text: str) -> None:
        """Start on a message from the browser, which is JSON."""
        task = asyncio.create_task(self._handle(json.loads(text)))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def close(self) -> None:
        """The browser has gone: stop what it asked for, and send it nothing more."""
        self._updates.close()
        for task in self._tasks:
            task.cancel()

    async def _handle(self, message: Message) -> None:
        if "number" not in message:
            await self._carry_out(message)
            return
        self._unfinished += 1
        self._latest_number = max(self._latest_number, int(message["number"]))
        self._updates.done = None
        # A gesture made on the page's opening waits until the state has caught up with that.
        async with self._resuming:
            if message["action"] == "resume":
                await self._carry_out(message)
        if message["action"] != "resume":
            await self._carry_out(message)
        self._unfinished -= 1
        # Work is saved only between changes, so it holds the whole of each or none of it.
        if not self._unfinished:
            self.state.make_room()
            self._updates.finished(self._latest_number)

    async def _carry_out(self, message: Message) -> None:
        try:
            name, given = message["action"], message["fields"]
            if "scene" in message and message["scene"] != scene_id(self.state.snapshot):
                return  # a gesture on a tree that has since been replaced
            if name == "resume":
                await self._resume(given)
            elif name == "cut":
                self._follow_cut(given)
            else:
                if name not in ("ping", "chunk", "sync_homework"):
                    self.state.notice = ""
                if reply := await ACTIONS[name](self.state, given):
                    self._send(reply)
        except jobs.Superseded:
            pass
        except InputError as error:
            self.state.notice = str(error)
        except Exception:
            _log.exception("A request failed")
            self.state.notice = "Something went wrong, and that was not done."

    async def _resume(self, given: Mapping[str, str]) -> None:
        """After a reload: open the saved work, then do in turn what had not been done to it."""
        kept = json.loads(given["given"])
        self._updates.files = set(kept["files"])
        self._updates.note_held(kept["versions"])
        notices = []
        for message in kept["messages"]:
            await self._carry_out(message)
            notices.append(self.state.notice)
        self.state.notice = " ".join(dict.fromkeys(filter(None, notices)))

    def _follow_cut(self, given: Mapping[str, str]) -> None:
        """The browser has already painted this cut, so it is not sent back."""
        clustering = self.state.clustering
        if "height" in given:
            cut = clustering.cut_at_height(max(0.0, float(given["height"])))
        else:
            cut = clustering.cut_at_step(range(clustering.tree.n)[int(given["step"])])
        display = replace(self.state.display, future=given["future"] == "1")
        self._updates.note_painted(cut, display.future, given.get("serial"))
        self.state.update(cut=cut, display=display)
        self._updates.changed()
