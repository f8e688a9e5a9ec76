"""Sends the browser whatever it lacks. A view that fails costs that view alone."""

import asyncio
import base64
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from hclust_core import InputError

from ..model import cache, jobs
from ..model.address import write_address
from ..model.clustering import Cut
from ..model.hiding import as_shown
from ..model.positions import estimate_positions_cost, positions_key
from ..model.snapshot import Snapshot
from ..state import State
from ..text.templating import render
from ..views import controls, heat_map, lesson, modes, scatter, scene, tabs, ties
from ..views.layout import layout
from ..views.messages import Annotations, digest
from .feed import Feed

_log = logging.getLogger(__name__)

Send = Callable[[Mapping[str, Any]], None]


def versions_of_plots(shown: Snapshot) -> dict[str, str]:
    """For each part of the plots, a name that changes whenever the part does."""
    return {
        "scene": digest(scene.drawing_id(shown)),
        "cut": digest((shown.cut, shown.display.future)),
        "points": digest(positions_key(shown)),
    }


class _Update:
    """One message in the making. The browser is taken to have its parts only once it is sent."""

    def __init__(self, held: dict[str, Any]) -> None:
        self.message: dict[str, Any] = {}
        self._held = held
        self._added: dict[str, Any] = {}

    def lacks(self, part: str, version: object) -> bool:
        if self._held.get(part) == version:
            return False
        self._added[part] = version
        return True

    def show(self, region: str, html: str) -> None:
        if self.lacks(f"region {region}", html):
            self.message.setdefault("regions", {})[region] = html

    @contextmanager
    def attempt(
        self, part: str, region: str, what: str, template: str = "fault.html"
    ) -> Iterator[None]:
        """If the block fails, the region says so, and the part is made again at the next change."""
        try:
            yield
        except jobs.Superseded:
            raise
        except Exception as error:
            if not isinstance(error, InputError):
                _log.exception("A view failed")
            self._added[part] = None
            reason = str(error) if isinstance(error, InputError) else ""
            self.show(region, render(template, what=what, reason=reason))

    def send(self, send: Send) -> None:
        if self.message:
            send(self.message)
        self._held.update(self._added)


class Updates:
    """
    Attributes:
        done: the number of the browser's latest action, while none is still being carried out.
        files: the names of the files that the browser keeps.
    """

    def __init__(self, state: State, send: Send) -> None:
        self._state, self._send = state, send
        self._held: dict[str, Any] = {}  # the version of each part that the browser has
        self._cuts_sent = 0
        self.done: int | None = None
        self.files: set[str] = set()
        self._is_started = False
        self._loop = asyncio.get_running_loop()
        # The tab and the ties can be slow, so each is sent apart, and never holds up the plots.
        self._feeds = [
            Feed(self._update_page, lambda: state.clustering.dataset.id),
            Feed(self._update_tab, lambda: (state.clustering.key, state.display.tab)),
            Feed(self._update_ties, lambda: state.clustering.key),
        ]
        state.watchers.append(self._changed_soon)

    def finished(self, number: int) -> None:
        """Every action up to this one is done. Nothing is sent before the first is."""
        self.done, self._is_started = number, True
        self.changed()

    def changed(self) -> None:
        """Send whatever the browser now lacks."""
        for feed in self._feeds if self._is_started and self._state.clustering else ():
            feed.changed()

    def _changed_soon(self) -> None:
        self._loop.call_soon_threadsafe(self.changed)  # a program may set Parameters in any thread

    def close(self) -> None:
        """Send nothing more."""
        if self._changed_soon in self._state.watchers:
            self._state.watchers.remove(self._changed_soon)
        while self._feeds:
            self._feeds.pop().cancel()
        self._held.clear()

    def note_held(self, versions: Mapping[str, str]) -> None:
        """The browser already has these parts, from the page's opening."""
        self._held.update(versions)

    def note_painted(self, cut: Cut, future: bool, serial: str | None) -> None:
        """If a cut of Python's crossed the browser's on the way, it has that, and needs its own."""
        crossed = serial is not None and int(serial) != self._cuts_sent
        self._held["cut"] = None if crossed else digest((cut, future))

    async def _update_page(self) -> None:
        snapshot, update = self._state.snapshot, _Update(self._held)
        address = write_address(snapshot.clustering, snapshot.display, snapshot.cut)
        with update.attempt("work", "saving-fault", "Your work could not be saved."):
            await self._add_work(update)
        hides = snapshot.display.hides_merges
        shown = await jobs.run(partial(as_shown, snapshot)) if hides else snapshot
        await self._add_plots(update, shown)
        for region, view, what in (("mode", modes.bar, "mode"), ("lesson", lesson.bar, "lesson")):
            with update.attempt(region, region, f"This {what} could not be shown."):
                update.show(region, view(shown))
        if update.lacks("controls", replace(snapshot, cut=shown.cut if hides else Cut(0, 0))):
            for region in controls.REGIONS:  # most gestures only move the cut, and skip these
                with update.attempt("controls", region, "This could not be shown."):
                    update.show(region, controls.region(shown, region))
        update.message["address"] = address
        if "cut" in update.message:
            self._cuts_sent += 1
            update.message["cut"]["serial"] = self._cuts_sent
        if "files" in (saved := update.message.get("saved", {})):
            self.files = set(saved["files"])
        update.send(self._send)

    async def _add_plots(self, update: _Update, shown: Snapshot) -> None:
        """The tree and its points go together or not at all, since the browser pairs them up."""
        drawn: dict[str, Any] = {}
        versions = versions_of_plots(shown)
        with update.attempt("scene", "dendrogram-fault", "The tree could not be drawn."):
            if update.lacks("scene", versions["scene"]):
                drawn["scene"] = await jobs.run(partial(scene.scene, shown))
            if update.lacks("cut", versions["cut"]) or drawn:
                drawn["cut"] = scene.cut_message(shown)
            update.show("dendrogram-fault", "")
            if update.lacks("points", versions["points"]):
                with update.attempt("points", "scatter-fault", "The scatter could not be drawn."):
                    cost = estimate_positions_cost(shown)
                    drawn["points"] = await jobs.run(partial(scatter.points, shown), cost=cost)
                    update.show("scatter-fault", "")
                drawn["points"] = drawn.get("points") or scatter.unplaced(shown)
            update.message |= drawn | await self._arrangement(update, shown)

    async def _arrangement(self, update: _Update, shown: Snapshot) -> dict[str, Any]:
        """The layout, and the heat map if it has one. If either fails, the scatter stays."""
        parts: dict[str, Any] = {}
        with update.attempt("layout", "scatter-fault", "This could not be drawn."):
            arranged = await jobs.run(partial(layout, shown), cost=estimate_positions_cost(shown))
            version = digest(heat_map.heat_map_key(shown)) if arranged["second"] == "heat" else None
            if update.lacks("heat", version) and version:
                # A small job for any data, since its cells and its feature tree are both capped.
                parts["heat"] = await jobs.run(partial(heat_map.heat_map, shown))
            if update.lacks("layout", digest(arranged)):
                parts["layout"] = arranged
            return parts
        update.lacks("heat", None)
        return {"layout": layout(replace(shown, display=replace(shown.display, second="scatter")))}

    async def _add_work(self, update: _Update) -> None:
        state, done = self._state, self.done
        if done is None:
            return
        work = state.work
        saved: dict[str, Any] = {}
        if state.host.owns_page and update.lacks("work", work):
            saved, contents = (
                await jobs.run(work.saved) if work.own or work.refused else work.saved()
            )
            # The browser keeps its uploads, so this sends only tables, and what Undo brought back.
            known = self.files | state.inbox.uploads
            state.inbox.uploads.clear()
            saved["contents"] = {
                name: base64.b64encode(content).decode()
                for name, content in contents.items()
                if name not in known
            }
            update.show("saving-fault", "")
        if update.lacks("done", done) or saved:
            update.message["saved"] = saved | {"done": done}

    async def _update_tab(self) -> None:
        snapshot, update = self._state.snapshot, _Update(self._held)
        tags: Annotations = {
            "scene": scene.scene_id(snapshot),
            "step": snapshot.cut.step,
            "tab": snapshot.display.tab,
        }
        if not update.lacks(
            "explained", replace(snapshot, job=None, busy="", percent=None, notice="")
        ):
            return
        cost, opening = tabs.cost_of(snapshot), _Update(self._held)
        if opening.lacks("opened", (tags["scene"], tags["tab"])) and tabs.is_slow(snapshot):
            opening.show("panel", render("tabs/waiting.html"))
        opening.send(self._send)
        with update.attempt(
            "explained", "panel", "This could not be worked out.", "tabs/fault.html"
        ):
            update.show(
                "panel",
                await jobs.run(partial(tabs.content, snapshot), cost=cost) if tags["tab"] else "",
            )
        update.message["annotations"] = tags
        with update.attempt(
            "explained", "annotations-fault", "What to point out could not be found."
        ):
            update.message["annotations"] = (
                await jobs.run(partial(tabs.annotations_of, snapshot), cost=cost) | tags
            )
            update.show("annotations-fault", "")
        update.send(self._send)

    async def _update_ties(self) -> None:
        snapshot, update = self._state.snapshot, _Update(self._held)
        if snapshot.display.hides_merges or not update.lacks("ties", scene.scene_id(snapshot)):
            return
        clustering = snapshot.clustering
        cost = 0 if clustering.ties_key in cache.shared else jobs.cost_of(clustering.dataset)
        with update.attempt("ties", "ties-fault", "The search for ties failed."):
            found = await jobs.run(partial(ties.ties, snapshot), cost=cost, background=True)
            update.message["ties"] = found
            update.show("ties-fault", "")
        update.send(self._send)
