"""A session, with a list in place of the browser."""

import asyncio
import base64
import contextvars
import functools
import itertools
import json
from pathlib import Path

import pytest

from app.data import own_data
from app.model import cache, clustering
from app.session import Session
from app.state import State, abandon, progress_of, work
from app.views import annotations, controls, lesson, modes, scatter, scene, tabs
from hclust_core.interruption import checkpoint

from .support import decoded, text_of
from .test_jobs import PATIENCE, Endless, happens

FILES = Path(__file__).parent / "files"


class Tab:
    """Keeps what a browser keeps, and can hand it to a new session as a reload does."""

    def __init__(self):
        self.now, self.regions, self.files = {}, {}, {}
        self.saved = {"work": "", "files": []}
        self._numbers = itertools.count(1)
        self.session = Session(State(), self._hear)

    def _hear(self, text):
        message = decoded(text)
        self.now |= message
        self.regions |= message.get("regions", {})
        self.saved |= message.get("saved", {})
        self.files |= message.get("saved", {}).get("contents", {})

    def start(self, action, also=None, **fields):
        number = next(self._numbers)
        self.say({"action": action, "fields": fields, "number": number} | (also or {}))
        return number

    def start_upload(self, text, name="a.csv"):
        upload = f"upload-{len(self.files)}"
        self.files[upload] = base64.b64encode(text.encode()).decode()
        self._send_file(upload)
        return self.start("load", upload=upload, size=str(len(text.encode())), name=name)

    def _send_file(self, upload):
        fields = {"upload": upload, "offset": "0", "data": self.files[upload]}
        self.say({"action": "chunk", "fields": fields})

    def say(self, message):
        self.session.receive(json.dumps(message))

    def leave(self):
        self.session.close()
        abandon(self.session.state)
        self.session.state.release()

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                await asyncio.sleep(0.002)

    async def finished(self, number):
        await self.until(lambda: self.saved.get("done", 0) >= number)
        return self

    async def do(self, action, **fields):
        return await self.finished(self.start(action, **fields))

    async def upload(self, text, name="a.csv"):
        return await self.finished(self.start_upload(text, name))

    async def shows(self, region, words):
        await self.until(lambda: words in text_of(self.regions.get(region, "")))

    async def reloaded(self):
        self.leave()
        return await resumed(
            self.saved["work"], self.saved["files"], self.files, self.now["address"]
        )


async def resumed(work, names, files, address):
    tab = Tab()
    tab.files = {name: files[name] for name in names}
    for name in names:
        tab._send_file(name)
    messages = [
        {"action": "restore", "fields": {"work": work}},
        {"action": "visit", "fields": {"address": address, "arriving": ""}},
    ]
    given = {"messages": messages[not work :], "files": names, "versions": {}}
    return await tab.do("resume", given=json.dumps(given))


def visit(address=""):
    return Tab().do("visit", address=address)


def on_a_loop(test):
    @functools.wraps(test)
    def run(*arguments, **named):
        asyncio.run(test(*arguments, **named))

    return run


def broken(*_, **__):
    raise ZeroDivisionError


@pytest.mark.parametrize(
    ("module", "view", "region"),
    [
        (scene, "scene", "dendrogram-fault"),
        (scatter, "points", "scatter-fault"),
        (modes, "bar", "mode"),
        (lesson, "bar", "lesson"),
        (controls, "region", "linkages"),
        (tabs, "content", "panel"),
        (annotations, "annotations", "annotations-fault"),
        (clustering, "classify_tie_effects", "ties-fault"),
    ],
)
@on_a_loop
async def test_a_view_that_fails_says_so_costs_only_itself_and_recovers(
    module, view, region, monkeypatch
):
    def faults():
        return {name for name, html in tab.regions.items() if 'class="fault"' in html}

    with monkeypatch.context() as patch:
        patch.setattr(module, view, broken)
        tab = await visit(f"?data=noise&seed={len(view + region)}77&tab=working&mode=flip")
        await tab.until(lambda: region in faults() and "annotations" in tab.now)
    assert faults() == (set(controls.REGIONS) if module is controls else {region})
    assert ("scene" in tab.now) == (module is not scene)
    await tab.do("cut_into", k="5")
    await tab.until(lambda: not faults())
    assert tab.now["points"]["x"].any() and tab.now["scene"]["n"] == 200
    await tab.shows("panel", "The working of merge 195")


@on_a_loop
async def test_lesson_address_with_a_refused_metric_leaves_the_tree_drawn():
    tab = await visit("?lesson=pitfalls&stop=2&metric=jaccard")
    assert tab.now["scene"]["n"] == 150
    assert "In the panel, click" in text_of(tab.regions["lesson"])


@on_a_loop
async def test_an_action_that_fails_says_so_and_the_next_one_works():
    tab = await visit()
    await tab.do("no such action")
    await tab.shows("messages", "that was not done")
    assert "linkage=ward" in (await tab.do("choose", linkage="ward")).now["address"]


@pytest.mark.parametrize("how", ["closing the panel", "another tree", "leaving"])
@on_a_loop
async def test_a_slow_panel_holds_up_nothing_and_stops_when_it_is_not_wanted(how, monkeypatch):
    tab, slow = await visit(), Endless()
    monkeypatch.setattr(tabs, "content", slow)
    await tab.do("choose", tab="compare")
    assert await happens(slow.started)
    assert (await tab.do("cut_into", k="7")).now["cut"]["step"] == 13
    monkeypatch.undo()
    if how == "leaving":
        tab.leave()
    else:
        await tab.do("choose", **{"tab": ""} if how == "closing the panel" else {"linkage": "ward"})
    assert await happens(slow.stopped)


@pytest.mark.parametrize("how", ["cancel", "leaving"])
@pytest.mark.parametrize("work", ["reading", "clustering", "exporting"])
@on_a_loop
async def test_every_kind_of_job_can_be_stopped(work, how, monkeypatch):
    tab, slow = await visit("?data=noise&seed=9001"), Endless()
    before = tab.now["address"]
    if work == "reading":
        monkeypatch.setattr(own_data, "read", slow)
        tab.start_upload("1 2 4")
    elif work == "clustering":
        monkeypatch.setattr(clustering, "build_tree", slow)
        tab.start("choose", linkage="median")
    else:
        monkeypatch.setattr("app.exports.newick", slow)
        tab.say({"action": "download", "fields": {"file": "tree.nwk"}})
    assert await happens(slow.started)
    await tab.shows("messages", "Cancel")
    if how == "leaving":
        tab.leave()
    else:
        await tab.do("cancel")
        assert tab.now["address"].replace("&tab=data", "") == before
        assert text_of(tab.regions["messages"]) == ""
    assert await happens(slow.stopped)


@on_a_loop
async def test_a_slow_bad_file_does_not_overrule_a_later_good_one(monkeypatch):
    tab, slow, read = await visit(), Endless(), own_data.read
    monkeypatch.setattr(own_data, "read", lambda *given: (slow(), read(*given)))
    tab.start_upload("x,y\n1,2\n3,oops\n4,5", "bad.csv")
    assert await happens(slow.started)
    monkeypatch.undo()
    good = tab.start_upload("1 2 4", "good.csv")
    slow.let_go.set()
    await tab.finished(good)
    await tab.shows("panel", "good.csv: 3 rows")
    assert tab.session.state.refused is None


@on_a_loop
async def test_a_gesture_on_a_replaced_tree_is_dropped_and_a_crossed_cut_is_sent_back():
    tab = await visit()
    old, serial = tab.now["scene"]["id"], tab.now["cut"]["serial"]
    await tab.do("choose", linkage="single")
    await tab.finished(tab.start("cut", {"scene": old}, step="3", future="1"))
    assert "step=17" in tab.now["address"]
    await tab.do("cut", step="4", future="1", serial=serial)
    assert tab.now["cut"]["step"] == 4
    await tab.do("cut", step="5", future="1", serial=tab.now["cut"]["serial"])
    assert (tab.now["cut"]["step"], "step=5" in tab.now["address"]) == (4, True)


@on_a_loop
async def test_an_upload_counts_as_done_only_once_the_saved_work_holds_it(monkeypatch):
    tab, slow, build = await visit(), Endless(), clustering.build_tree
    monkeypatch.setattr(
        clustering, "build_tree", lambda *given, **named: (slow(), build(*given, **named))[1]
    )
    loading = tab.start_upload("1 2 4 4.001")
    assert await happens(slow.started)
    choosing = tab.start("choose", linkage="ward")  # takes over the job that brings the data
    await tab.until(lambda: slow.stopped.is_set())
    assert tab.saved["done"] < loading
    slow.let_go.set()
    await tab.finished(choosing)
    assert (tab.saved["files"], tab.saved["contents"]) == (["upload-0"], {})


async def busy_tab():
    tab = await visit("?data=islr&tab=check")
    await tab.do("answer", a1="1", b1="2", height1="0.3")
    await tab.upload("name,x,y\np,0,0\nq,3,4\nr,6,9", "lab.csv")
    await tab.do("choose", metric="manhattan")
    await tab.do("choose", data="nine-points")
    await tab.do("add_point", x="9", y="9")
    return await tab.upload("x,y\n1,2\n3,oops\n4,5", "bad.csv")


async def assert_whole(tab):
    await tab.shows("panel", "bad.csv was not used")
    assert tab.now["scene"]["n"] == 10
    await tab.do("choose", data="own")
    assert "metric=manhattan" in tab.now["address"]
    assert tab.now["points"]["labels"] == ["p", "q", "r"]
    await tab.do("visit", address="?data=islr&tab=check")
    await tab.shows("panel", "Right so far")


@on_a_loop
async def test_all_that_was_made_comes_back_in_a_new_session():
    await assert_whole(await (await (await busy_tab()).reloaded()).reloaded())


@on_a_loop
async def test_work_saved_in_version_1_opens_whole():
    """Never change this sample. Add another for a later version."""
    await assert_whole(await resumed(**json.loads((FILES / "saved-work-1.json").read_text())))


@on_a_loop
async def test_forgetting_leaves_nothing_to_keep():
    tab = await (await busy_tab()).do("forget")
    assert (tab.saved["work"], tab.saved["files"], tab.now["scene"]["n"]) == ("", [], 20)
    assert "Your data" not in tab.regions["examples"]


@on_a_loop
async def test_uploads_count_against_the_memory_and_free_it_on_leaving(monkeypatch):
    monkeypatch.setattr(cache, "shared", cache.Cache(budget=1_000_000))
    text = "\n".join(f"{row / 2},{row * row % 97}" for row in range(1500))
    first, second = await (await visit()).upload(text), await (await visit()).upload(text)
    await second.shows("panel", "no memory left")
    assert (first.now["scene"]["n"], second.now["scene"]["n"]) == (1500, 20)
    first.leave()
    assert (await second.upload(text)).now["scene"]["n"] == 1500

    # Work that there is no room for stays in the browser, and opens when there is.
    crowded_out = await resumed(first.saved["work"], ["upload-0"], first.files, "?data=own")
    await crowded_out.shows("messages", "still kept in this browser")
    second.leave()
    assert (await (await crowded_out.reloaded()).do("choose", data="own")).now["scene"]["n"] == 1500


def test_what_follows_a_jobs_progress_does_not_stop_with_the_job():
    async def scene():
        state, seen = State(), []
        state.watchers.append(lambda: seen.append(contextvars.copy_context()))
        report = progress_of(state)
        await work(state, "Working…", lambda: report(0.5))
        return seen

    contexts = asyncio.run(scene())
    assert len(contexts) == 3  # it began, was half done, and ended
    for context in contexts:
        context.run(checkpoint)
