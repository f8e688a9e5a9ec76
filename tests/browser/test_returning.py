"""Whose stored work a page shows: by student, by site, and from the version 1 layout."""

import json

import pytest
from playwright.sync_api import expect

from .harness import serve
from .test_homework import FILES, box, drop, from_learn
from .test_keeping import BAD, BOX, expect_values

LINK = "?tab=assignment&assignment=186c94dd2e1d" + (FILES / "homework/link-1.txt").read_text()
HEIGHT = "Merge 1, height"
_LOAD_SAMPLE = """async (sample) => {
    const request = indexedDB.open(sample.database, sample.version)
    request.onupgradeneeded = () => request.result.createObjectStore(sample.store)
    await new Promise((resolve) => (request.onsuccess = resolve))
    const transaction = request.result.transaction(sample.store, "readwrite")
    for (const [key, value] of sample.records) {
        if (value.used) value.used = Date.now() - 1000  // or the sample would expire
        transaction.objectStore(sample.store).put(value, key)
    }
    await new Promise((resolve) => (transaction.oncomplete = resolve))
    Object.assign(localStorage, sample.localStorage)
    Object.assign(sessionStorage, sample.sessionStorage)
}"""
_COUNT_PERSIST_CALLS = """StorageManager.prototype.persist = async () => {
    localStorage.persistCalls = Number(localStorage.persistCalls ?? 0) + 1
    return false
}"""


def follow_link(student):
    student.page.goto(student.url + LINK.strip())
    return student


def expect_question(student, name):
    expect(student.page.get_by_text(f"Continue as {name}, or start afresh?")).to_be_visible()
    expect(box(student, HEIGHT)).to_have_count(0)


def answer_as(student, name, height):
    box(student, "Your name").fill(name)
    box(student, HEIGHT).fill(height)
    return student.idle()


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_students_who_share_a_browser_are_asked_and_keep_their_own_answers(visitor):
    ada = answer_as(follow_link(visitor()), "Ada", "2.5")
    ada.page.reload()
    expect(box(ada, HEIGHT)).to_have_value("2.5")

    bo = follow_link(ada)  # in the same tab
    expect_question(bo, "Ada")
    bo.press("Start afresh")
    expect(box(bo, "Your name")).to_have_value("")
    answer_as(bo, "Bo", "7")
    bo.page.goto(bo.page.url + "&future=0")  # the address alone, without the link's fragment
    expect_question(bo, "Bo")

    later = visitor(beside=bo)
    bo.idle().page.close()
    from_learn(later.open(), "Week 1")
    expect_question(later, "Bo")
    later.press("Continue as Ada")
    expect(box(later, HEIGHT)).to_have_value("2.5")


def test_two_open_tabs_converge_on_the_newest_answers(visitor):
    first = answer_as(follow_link(visitor()), "Ada", "2.5")
    second = visitor(beside=first).open()
    drop(second, {"week-1.json": (FILES / "course/week-1.json").read_bytes()})
    second.press("Continue as Ada")
    box(second, HEIGHT).fill("3.5")
    expect(box(first, HEIGHT)).to_have_value("3.5")
    box(first, "Merge 2, height").fill("4")
    expect(box(second, "Merge 2, height")).to_have_value("4")
    expect(box(second, HEIGHT)).to_have_value("3.5")


def test_two_apps_on_one_host_do_not_share_work(visitor, tmp_path):
    script = "from app import DendrogramCutter\nDendrogramCutter(whole_page=True).servable()"
    for name in ("week1", "week2"):
        (tmp_path / f"{name}.py").write_text(script)
    with serve(app=str(tmp_path / "week*.py"), options=["--glob"]) as (pattern_url, _):
        first_url = pattern_url.replace("*", "1")
        first = visitor(first_url).show("1 5 20 21")
        answer_as(follow_link(first), "Ada", "2.5")
        first.url = first_url.replace("week1", "week2")
        first.open("?data=own")
        expect(first.page.get_by_text("lacks its owner’s data")).to_be_visible()
        first.choose("Your data")
        first.press("Forget them")
        expect(first.page.get_by_role("dialog")).not_to_contain_text("Typed data")
        first.press("Delete them")
        expect(box(follow_link(first.idle()), "Your name")).to_have_value("")
        first.url = first_url
        expect_values(first.open("?data=own"), 1, 5, 20, 21)
        first.page.close()


@pytest.mark.parametrize(
    "arrival", ["reload", pytest.param("new tab", marks=pytest.mark.exhaustive)]
)
def test_browser_storage_from_version_1_opens_whole(visitor, url, arrival):
    """Never change this sample: it is a dump of all that version 1 stored in Chromium."""
    sample = json.loads((FILES / "browser-storage-1.json").read_text("utf-8"))
    cutter = visitor()
    cutter.page.route("**/*", lambda route: route.fulfill(content_type="text/html"), times=1)
    cutter.page.goto(url + sample["address"])
    cutter.page.evaluate(_LOAD_SAMPLE, sample)
    if arrival == "reload":
        cutter.reload()
    else:
        cutter = visitor(beside=cutter).open(sample["address"])
    page = cutter.page
    expect_values(cutter, "p", "q", "r")
    expect(page.get_by_label("Distance", exact=True)).to_have_value("manhattan")
    expect(page.get_by_text("bad.csv was not used")).to_be_visible()
    expect(page.get_by_label(BOX)).to_have_value("half typed")
    expect(page.locator("#dark")).to_be_checked()
    page.get_by_label("Data", exact=True).select_option("nine-points-edited")
    expect(cutter.status).to_contain_text("of 9")
    cutter.visit("?data=islr&tab=check&mode=hidden&step=0")
    expect(page.get_by_text("Right so far")).to_be_visible()
    expect(box(cutter, "Merge 2, height")).to_have_value("0.4")
    cutter.choose("Learn")
    expect(page.locator("[data-lesson=building]")).to_contain_text("1 of 5 done")

    cutter.choose("Your data")
    with page.expect_event("load"):
        cutter.press("Reopen Week 1")
    expect_question(cutter, "Ada")
    expect(cutter.button("Continue as Zoë Example")).to_be_visible()
    cutter.press("Continue as Ada")
    expect(box(cutter, HEIGHT)).to_have_value("2.5")


def test_a_marked_cell_survives_a_reload_and_the_keys_undo_and_redo(cutter):
    cutter.page.add_init_script(_COUNT_PERSIST_CALLS)
    cutter.open().choose("Single")
    assert cutter.idle().page.evaluate("localStorage.persistCalls") is None
    cell = cutter.upload("bad.csv", BAD).get_by_label("Retype row 2")
    cell.fill("4")
    cutter.reload()
    expect(cell).to_have_value("4")
    cell.press("Enter")
    expect_values(cutter, *"pqrs")
    cutter.paste(cutter.page.get_by_label(BOX).input_value() + "t,1,1")
    for keys, labels in [("z", "pqrs"), ("Shift+Z", "pqrst"), ("z", "pqrs"), ("y", "pqrst")]:
        cutter.idle().settle()
        expect(cutter.button("Undo" if keys == "z" else "Redo")).to_be_enabled()
        cutter.page.keyboard.press(f"Control+{keys}")
        expect_values(cutter, *labels)
    assert cutter.page.evaluate("localStorage.persistCalls") == "1"
    text = cutter.page.get_by_label(BOX).input_value()
    expect(cutter.paste(text.replace("t,1,1", "t,1,oops"))).to_contain_text("was not used")
    cutter.press("Undo")
    expect(cutter.page.get_by_label(BOX)).to_have_value(text)
