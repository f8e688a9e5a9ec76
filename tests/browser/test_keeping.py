"""What a visitor has made comes back, whatever happens to the page or the server."""

import re
import signal
import time

import numpy as np
import pytest
from playwright.sync_api import expect

from ..app.support import workbook
from .cutter import Cutter
from .harness import places_of

BOX = "Type or paste your data"
ISLR = "?data=islr&tab=check&mode=hidden&step=0"
BAD = b"name,x,y\np,0,0\nq,3,oops\nr,6,8\ns,7,8"


def expect_values(cutter, *values):
    cutter.page.wait_for_function(
        "(labels) => window.cutter?.['store.mjs'].now.points?.labels.join() === labels",
        arg=",".join(map(str, values)),
    )


def stored(cutter):
    """Everything in the browser's database, as text."""
    return cutter.page.evaluate(
        """async () => {
            const done = (request) => new Promise((resolve) => (request.onsuccess = resolve))
            const database = (await done(indexedDB.open(cutter["scope.mjs"].SCOPE))).target.result
            const all = database.transaction("work").objectStore("work").getAll()
            return JSON.stringify((await done(all)).target.result)
        }"""
    )


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_data_outlive_a_reload_after_any_change_of_address(cutter):
    cutter.show("1 5 20 21")
    for change in (lambda: cutter.press("Restart"), lambda: cutter.menu("tree", "Flip")):
        change()
        expect_values(cutter.reload(), 1, 5, 20, 21)
    cutter.expect_clusters(4)
    cutter.zoom_in("scatter", 5, 0)
    cutter.page.wait_for_url(lambda url: "zoom=" in url)
    expect(cutter.reload().button("Show all")).to_be_visible()


@pytest.mark.parametrize("has_own_data", [False, True])
def test_a_change_that_is_answered_during_a_slow_reload_is_kept(cutter, has_own_data):
    page = (cutter.show("1 5 20 21", "?linkage=ward") if has_own_data else cutter.open()).page
    page.route(re.compile(r"\?data="), lambda route: (time.sleep(1), route.continue_()), times=1)
    with page.expect_event("load"):
        cutter.idle().button("Single").evaluate("button => { location.reload(); button.click() }")
    expect(cutter.ready().idle().button("Single")).to_have_attribute("aria-pressed", "true")
    cutter.expect_address(linkage="single")


def test_going_back_and_reloading_keeps_to_that_page_s_address(cutter):
    cutter.open("?data=iris").idle().open("?data=islr").idle().page.go_back()
    cutter.ready().idle().reload().idle().expect_address(data="iris")


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_answers_outlive_a_reload_handed_in_or_not(cutter):
    page = cutter.open(ISLR).page
    page.get_by_label("Merge 1, first cluster").fill("1")
    cutter.type_into("Merge 1, second cluster", "2")
    expect(page.get_by_text("Right so far")).to_be_visible()
    page.get_by_label("Merge 2, height").fill("0.4")
    cutter.reload()
    expect(page.get_by_text("Right so far")).to_be_visible()
    expect(page.get_by_label("Merge 2, height")).to_have_value("0.4")
    cutter.open("?lesson=building&stop=2").page.get_by_label("Your answer").fill("1 + ")
    expect(cutter.reload().page.get_by_label("Your answer")).to_have_value("1 + ")


@pytest.mark.also_in_firefox
def test_a_file_at_the_limit_outlives_a_reload(cutter, tmp_path):
    file = tmp_path / "large.csv"
    remarks = np.random.default_rng(0).bytes(12_900_000).hex()
    rows = (f"p{at},{at},x{remarks[at * 50_000 :][:50_000]}" for at in range(516))
    file.write_text("\n".join(["name,x,remark", *rows]))
    assert 24 * 2**20 < file.stat().st_size < 25 * 2**20
    cutter.open().choose("Your data")
    cutter.page.set_input_files("#file", file)
    expect(cutter.status).to_contain_text("of 515", timeout=90_000)
    expect(cutter.idle().reload().status).to_contain_text("of 515")


@pytest.mark.also_in_firefox
def test_what_is_done_during_an_outage_is_carried_out_afterwards(visitor, server):
    waiting, typing, dragging = (visitor(server.url) for _ in range(3))
    expect(waiting.open().upload("bad.csv", BAD)).to_contain_text("oops")
    waiting.page.get_by_label(BOX).fill("half typed")
    typing.open().choose("Your data")
    dragging.open("?data=nine-points&k=1").menu("scatter", "Edit points")
    dragging.settle()
    server.stop()
    typing.expect_lost()
    typing.paste("0 3 10 11")
    typing.press("Single", "Step")
    dragging.expect_lost()
    dragging.settle()
    dragging.page.mouse.move(*dragging.on_screen("scatter", 4, 4))
    dragging.page.mouse.down()
    dragging.page.mouse.move(*dragging.on_screen("scatter", 7, 1), steps=5)
    dragging.page.mouse.up()
    address = typing.page.url
    with pytest.raises(Exception, match=r"REFUSED|connectionFailure"):
        typing.page.reload()

    server.start()
    typing.page.goto(address)
    expect_values(typing.expect_back(), 0, 3, 10, 11)
    typing.expect_address(linkage="single")
    expect(dragging.expect_back().status).to_contain_text("{5, 6, 7, 8, 9} at height 5")
    expect(waiting.expect_back().page.get_by_label(BOX)).to_have_value("half typed")
    waiting.page.get_by_role("button", name="Drop row").click()
    expect_values(waiting, "p", "r", "s")


def test_the_place_outlives_a_restart_and_the_plots_work_meanwhile(visitor, server):
    cutter = visitor(server.url).open("?linkage=complete&k=4")
    cutter.upload("lab.xlsx", workbook(Data=[[at * at] for at in range(9)]))
    cutter.expect_address(data="own")
    server.stop()
    cutter.expect_lost()
    cutter.press("Step")
    cutter.expect_clusters(3)
    server.start()
    expect(cutter.expect_back().status).to_contain_text("Merge 6 of 8")
    expect(cutter.button("Complete")).to_have_attribute("aria-pressed", "true")


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="Windows cannot pause a process")
@pytest.mark.parametrize("gives_up", [False, True])
def test_a_stalled_server_is_reported_and_loses_nothing(visitor, server, gives_up):
    cutter = visitor(server.url)
    cutter.page.clock.install()
    cutter.show("1 5 20 21", "?linkage=ward")
    server.process.send_signal(signal.SIGSTOP)
    cutter.press("Single")
    cutter.page.clock.fast_forward(60_000 if gives_up else 7000)
    expect(cutter.page.get_by_role("alert")).to_contain_text(
        "is lost" if gives_up else "not answering", use_inner_text=True
    )
    server.process.send_signal(signal.SIGCONT)
    cutter.expect_back().expect_address(data="own", linkage="single")
    expect_values(cutter, 1, 5, 20, 21)


def test_the_page_comes_back_after_the_network_drops(cutter):
    cutter.show("1 5 20 21").page.context.set_offline(True)
    cutter.expect_lost()
    cutter.page.context.set_offline(False)
    expect_values(cutter.expect_back(), 1, 5, 20, 21)


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_two_tabs_keep_their_own(visitor):
    first = visitor().show("1 5 20 21")
    second = visitor(beside=first).open()
    expect(second.status).to_contain_text("Merge 17 of 19")
    second.show("2 6 30")
    expect_values(first.reload(), 1, 5, 20, 21)
    expect_values(second.reload(), 2, 6, 30)


def test_a_duplicated_tab_starts_from_a_copy(cutter):
    cutter.show("1 5 20 21")
    with cutter.page.expect_popup() as popup:
        cutter.page.evaluate("void open(location.href)")
    copy = Cutter(popup.value, cutter.url).ready()
    expect_values(copy, 1, 5, 20, 21)
    copy.paste("2 6 30")
    expect_values(copy.idle().reload(), 2, 6, 30)
    expect_values(cutter.reload(), 1, 5, 20, 21)


def test_answers_follow_into_a_new_tab_only_once_their_own_is_closed(visitor):
    first = visitor().open(ISLR)
    first.page.get_by_label("Merge 1, height").fill("0.3")
    expect(visitor(beside=first).open(ISLR).page.get_by_label("Merge 1, height")).to_have_value("")
    first.page.close()
    expect(visitor(beside=first).open(ISLR).page.get_by_label("Merge 1, height")).to_have_value(
        "0.3"
    )


def test_work_outlives_the_browser_itself(playwright, browser, url, tmp_path):
    def start():
        context = playwright.chromium.launch_persistent_context(
            tmp_path, **places_of("chromium")[0]
        )
        return Cutter(context.new_page(), url)

    before = start()
    before.open().upload("lab.csv", b"1 5 20 21")
    before.expect_address(data="own")
    before.page.context.close()
    after = start()
    after.open().choose("Your data")
    after.press("Reopen lab.csv")
    expect_values(after, 1, 5, 20, 21)
    after.page.context.close()


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="Windows cannot pause a process")
def test_a_file_that_was_not_yet_read_when_its_tab_closed_can_be_reopened(visitor, server):
    closed = visitor(server.url).open()
    closed.choose("Your data")
    server.process.send_signal(signal.SIGSTOP)
    closed.upload("lab.csv", b"1 5 20 21")
    expect(closed.page.locator("#sending")).to_be_visible()
    assert "lab.csv" in stored(closed)
    cutter = visitor(server.url, beside=closed)
    closed.page.close()
    server.process.send_signal(signal.SIGCONT)
    cutter.open().choose("Your data")
    cutter.press("Reopen lab.csv")
    expect_values(cutter, 1, 5, 20, 21)


@pytest.mark.also_on_the_site
def test_forget_lists_the_work_and_deletes_it_only_when_confirmed(visitor):
    closed = visitor().show("7 8 99")
    cutter = visitor(beside=closed).open(ISLR)
    closed.page.close()
    cutter.page.get_by_label("Merge 1, height").fill("0.3")
    cutter.paste("1 5 20 21")
    cutter.expect_address(data="own")
    assert "0.3" in stored(cutter)
    cutter.press("Forget them")
    dialog = cutter.page.get_by_role("dialog")
    expect(dialog).to_contain_text("Typed data (2 datasets)")
    cutter.page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()
    assert "0.3" in stored(cutter.idle())
    cutter.press("Forget them", "Delete them")
    cutter.expect_address(data="twenty-points")
    assert stored(cutter.idle()) == "[]"
    expect(cutter.reload().page.get_by_role("option", name="Your data")).to_have_count(0)


@pytest.mark.parametrize(("days", "is_kept"), [(29, True), (31, False)])
def test_old_work_expires(visitor, days, is_kept):
    before = visitor().show("1 5 20 21")
    now = before.page.evaluate("Date.now() / 1000")
    later = visitor(beside=before)
    before.page.close()
    later.page.clock.set_system_time(now + days * 24 * 3600)
    assert (stored(later.open()) != "[]") == is_kept


@pytest.mark.parametrize(
    "refusal",
    [
        "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError') }",
        "IDBTransaction.prototype.commit = IDBTransaction.prototype.abort",
    ],
    ids=["forbidden", "full"],
)
def test_where_storage_is_refused_the_page_says_so_and_claims_nothing(visitor, server, refusal):
    cutter = visitor(server.url)
    cutter.page.add_init_script(refusal)
    cutter.show("1 5 20 21").choose("Your data")
    expect(cutter.page.locator("#unkept")).to_be_visible()
    server.stop()
    cutter.expect_lost()
    words = cutter.page.inner_text("#app")
    assert ("not keeping your work" in words, " kept" in words) == (True, False)
    cutter.forgive_network_errors()


def test_what_the_database_has_not_yet_confirmed_outlives_a_reload(cutter):
    cutter.open().page.evaluate(
        """() => {
            IDBTransaction.prototype.commit = function () {
                const store = this.objectStore("work")
                const hold = () => (store.get(0).onsuccess = hold)
                hold()
            }
        }"""
    )
    cutter.paste("1 5 20 21")
    cutter.expect_address(data="own")
    expect_values(cutter.reload(), 1, 5, 20, 21)
