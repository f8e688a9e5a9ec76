"""What only the static site does. The main jobs are tested there by `also_on_the_site`."""

import re
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from app.cli import main
from app.views.tabs import TABS

from ..app.support import workbook
from .harness import FileServer

SLOW = 120_000  # ms; reached only when something hangs

# Runs some code of the test's in each worker, before the site's own, and counts the workers.
_IN_WORKERS = """(code) => {
    const script = (text) => URL.createObjectURL(new Blob([text], {type: "text/javascript"}))
    window.workers = []
    window.Worker = class extends Worker {
        constructor(url, options) {
            super(script(`import "${script(code)}"; import "${url}"`), options)
            workers.push(this)
        }
    }
}"""
_NO_PAUSES = "delete WebAssembly.Suspending; delete WebAssembly.promising"
_ON_MESSAGE = "addEventListener('message', ({data}) => /%s/.test(data.text) && %s)"
_STICKS = "eval('for (;;);')"
_IDLE = "cutter['work.mjs'].work.visit.unfinished.length === 0 && starting.hidden"


@pytest.fixture
def url(site_url):
    return site_url


@pytest.fixture
def files(site, tmp_path):
    """A server of a copy of the site, which the test may stop or change."""
    files = FileServer(shutil.copytree(site, tmp_path / "copy"))
    yield files
    files.stop()


def in_workers(cutter, code):
    cutter.page.add_init_script(f"({_IN_WORKERS})({code!r})")
    return cutter


def started(cutter):
    """Wait until Python has done all that it was asked to."""
    cutter.page.wait_for_function(_IDLE, timeout=SLOW)
    return cutter


def kept_for_offline(cutter):
    cutter.page.wait_for_selector("html[data-offline]", timeout=SLOW)
    return cutter


def banner(cutter):
    return cutter.page.locator("#connection p > span:visible")


def slow_to_cluster():
    rows = np.random.default_rng(0).integers(10, size=(6000, 300))
    return "\n".join(",".join(f"{cell}.5" for cell in row) for row in rows).encode()


@pytest.mark.also_in_firefox
def test_the_opening_works_before_python_and_other_gestures_follow(visitor, files):
    files.python_may_come.clear()
    cutter = visitor(files.url).open()
    cutter.expect_clusters(3)
    cutter.drag_line(0.01)
    cutter.expect_clusters(20)
    cutter.press("Step", "Step")
    cutter.expect_clusters(18)
    expect(cutter.page.get_by_role("progressbar")).to_be_visible()
    expect(cutter.page.get_by_text("Starting Python in this browser")).to_be_hidden()
    cutter.press("Single")
    expect(cutter.page.get_by_text("Starting Python in this browser")).to_be_visible()
    files.python_may_come.set()
    started(cutter).expect_address(linkage="single")
    cutter.expect_clusters(18)
    expect(cutter.page.get_by_role("progressbar")).to_be_hidden()


def test_an_address_of_other_data_never_shows_the_opening(visitor, files):
    files.python_may_come.clear()
    cutter = visitor(files.url)
    cutter.page.goto(f"{files.url}?data=iris")
    expect(cutter.page.get_by_text("Your data never leave it.")).to_be_visible()
    assert cutter.page.locator("#count").text_content() == ""
    files.python_may_come.set()
    expect(cutter.ready().status).to_contain_text("of 149")


@pytest.mark.also_in_firefox
def test_after_one_visit_it_needs_no_server(visitor, files):
    cutter = kept_for_offline(visitor(files.url).show("1 5 20 21"))
    files.stop()
    expect(cutter.reload().status).to_contain_text("{20} joins {21}")
    book = workbook(lab=[["name", "x"], ["a", 1], ["b", 2], ["c", 9]])
    expect(cutter.upload("book.xlsx", book)).to_contain_text("3 rows")
    cutter.choose("Share")
    assert b"Bokeh Contributors" in cutter.download("Download as a page")
    expect(cutter.open("index.html?data=iris").status).to_contain_text("of 149")
    cutter.forgive_network_errors()


def test_a_first_visit_fetches_each_file_once_and_a_second_none(visitor, files):
    cutter = kept_for_offline(started(visitor(files.url).open()))
    assert sorted(files.sent) == sorted(set(files.sent))
    assert len(files.sent) > 5
    files.sent.clear()
    kept_for_offline(started(visitor(files.url, beside=cutter).open("?data=iris")))
    assert files.sent == []


def test_a_rebuilt_site_replaces_the_old_one_and_keeps_the_work(visitor, files, tmp_path):
    cutter = kept_for_offline(visitor(files.url).show("1 5 20 21"))
    data = tmp_path / "lab.csv"
    data.write_text("site;depth;cost\nA;1,5;9\nB;2;70\nC;7;3\nD;20;1")
    main(["site", str(tmp_path / "copy"), "--data", str(data), "--ignore", "cost"])
    expect(kept_for_offline(cutter.reload()).status).to_contain_text("{20} joins {21}")
    cached = "caches.keys().then(([name]) => caches.open(name)).then((cache) => cache.keys())"
    names = cutter.page.evaluate(f"{cached}.then((all) => all.map(({{url}}) => url))")
    current = [f"{files.url}files/{path.name}" for path in (tmp_path / "copy/files").iterdir()]
    assert sorted(names) == sorted([files.url, *current])
    files.stop()
    newcomer = visitor(files.url, beside=cutter).open()
    expect(started(newcomer).status).to_contain_text("{A} joins {B} at height 0.5")


@pytest.mark.also_in_firefox
@pytest.mark.parametrize(
    ("code", "workers"),
    [
        pytest.param("", {1}, id="it pauses"),
        pytest.param(
            _ON_MESSAGE % ('^{"action":"cancel"', _STICKS),
            {2},
            id="it does not hear",
            marks=pytest.mark.exhaustive,
        ),
        # It may receive the message between two jobs.
        pytest.param(_NO_PAUSES, {1, 2}, id="it cannot pause", marks=pytest.mark.exhaustive),
    ],
)
def test_a_long_job_is_cancelled_and_not_done_again(cutter, code, workers):
    in_workers(cutter, code).show("1 5 20 21").upload("slow.csv", slow_to_cluster())
    bar = cutter.page.get_by_role("progressbar", name="Progress")
    if code != _NO_PAUSES:
        expect(bar).to_have_attribute("value", re.compile("[1-9]"), timeout=SLOW)
    cutter.press("Back")
    cutter.expect_clusters(4)
    cutter.press("Cancel")
    started(cutter).choose("Complete")
    expect(bar).to_be_hidden()
    expect(cutter.status).to_contain_text("4 clusters")
    assert cutter.page.evaluate("workers.length") in workers
    assert cutter.reload().texts("dendrogram")[:4] == ["1", "5", "20", "21"]


@pytest.mark.also_in_firefox
@pytest.mark.parametrize(
    "death",
    [
        pytest.param("close()", id="silent"),
        pytest.param("Promise.reject(Error())", id="loud", marks=pytest.mark.exhaustive),
    ],
)
def test_a_worker_that_dies_starts_again_with_nothing_lost(cutter, death):
    in_workers(cutter, _ON_MESSAGE % ('^{"action":"choose".*ward', death)).show("1 5 20 21")
    cutter.press("Ward")
    cutter.page.wait_for_function("workers.length === 2")
    started(cutter).expect_address(data="own", linkage="ward")
    expect(cutter.status).to_contain_text("{20} joins {21}")
    cutter.faults.clear()  # Firefox logs the worker's error


def test_an_action_that_kills_the_worker_each_time_is_left_out(cutter):
    in_workers(cutter, _ON_MESSAGE % ("ward", "close()")).show("1 5 20 21")
    cutter.press("Ward")
    expect(cutter.page.locator("#notice")).to_contain_text("left out", timeout=SLOW)
    cutter.choose("Complete")
    expect(cutter.status).to_contain_text("{20} joins {21}")


def test_an_action_that_took_the_tab_down_twice_is_left_out(cutter):
    """A tab that crashes is never told that it is going."""
    crashes = "addEventListener('pagehide', (event) => event.stopImmediatePropagation())"
    cutter.page.add_init_script(crashes)
    in_workers(cutter, _ON_MESSAGE % ("ward", _STICKS)).show("1 5 20 21").press("Ward")
    cutter.page.reload()
    cutter.page.wait_for_selector("#app[data-connection='']")
    expect(cutter.reload().page.locator("#notice")).to_contain_text("left out")
    expect(cutter.status).to_contain_text("{20} joins {21}")


def test_a_worker_that_always_dies_is_given_up_on(cutter, url):
    in_workers(cutter, _ON_MESSAGE % ("resume", "close()")).page.goto(url)
    expect(banner(cutter)).to_contain_text("Python keeps stopping", timeout=SLOW)


def test_a_python_that_is_stuck_can_be_stopped(cutter):
    in_workers(cutter, _ON_MESSAGE % ("^stick$", _STICKS)).show("1 5 20 21")
    started(cutter).page.evaluate("workers[0].postMessage({text: 'stick'})")
    cutter.press("Complete")
    expect(banner(cutter)).to_contain_text("Python is busy")
    cutter.press("Stop it")
    started(cutter).expect_address(data="own", linkage="complete")


def test_the_limits_and_the_privacy_are_stated_and_a_larger_file_is_refused(cutter):
    cutter.open().choose("Your data")
    panel = cutter.page.get_by_role("tabpanel")
    expect(panel).to_contain_text("Up to 10 MB and 10,000 rows. Your data never leave")
    cutter.press("Close the panel")
    expect(panel).to_be_hidden()
    cutter.upload("huge.csv", b"1,2\n" * 3_000_000)
    expect(cutter.page.locator("#notice")).to_contain_text("11.4 MB, and the limit is 10 MB")


@pytest.mark.also_in_firefox
def test_a_page_opened_from_disk_says_what_to_do(visitor, site):
    cutter = visitor((site / "index.html").as_uri()).open()
    expect(banner(cutter)).to_contain_text("Put its folder on a web server")
    cutter.press("Step")
    cutter.expect_clusters(2)


def test_an_old_browser_is_told_to_update(visitor, url):
    lacking, outdated = visitor(), in_workers(visitor(), "WebAssembly.validate = () => false")
    lacking.page.add_init_script("delete window.DecompressionStream")
    for cutter in (lacking, outdated):
        expect(banner(cutter.open())).to_contain_text("too old to run Python. Update it")


def test_a_download_that_fails_is_reported_and_can_be_tried_again(visitor, files, tmp_path):
    (part,) = tmp_path.glob("copy/files/packages-*")
    whole = part.read_bytes()
    part.write_bytes(whole[:100_000])
    cutter = visitor(files.url).open()
    cutter.press("Single")
    expect(banner(cutter)).to_contain_text("Python could not be started", timeout=SLOW)
    part.write_bytes(whole)
    cutter.page.get_by_role("link", name="Try again").click()
    cutter.expect_address(linkage="single")


def test_it_works_in_the_frame_of_another_site(browser, files, tmp_path):
    frame = f'<iframe src="{files.url}?data=iris" width="1200" height="680"></iframe>'
    (tmp_path / "course.html").write_text(frame)
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(files.url.replace("localhost", "127.0.0.1").replace("copy/", "course.html"))
        status = page.frame_locator("iframe").get_by_role("status")
        expect(status).to_contain_text("of 149", timeout=SLOW)


@pytest.mark.exhaustive
def test_a_link_opens_alike_on_the_site_and_on_a_server(visitor, url, server_url):
    def link_from(cutter):
        cutter.choose("Share")
        link = cutter.page.locator("#copy-link")
        return link.get_attribute("data-query") + link.get_attribute("data-fragment")

    for here, there in ((url, server_url), (server_url, url)):
        first = visitor(here).show("name;x\nZoé;0\nBob;2,5\nCy;7\nDi;20", "?linkage=ward")
        second = visitor(there).open(link_from(first))
        expect(second.status).to_have_text(first.status.text_content())


@pytest.mark.parametrize(
    "query",
    [
        "?data=blobs&n=2000&seed=4&linkage=complete&k=9",
        pytest.param("?data=iris&linkage=single&k=20", marks=pytest.mark.exhaustive),
    ],
)
def test_the_site_finds_the_same_clusters_as_a_server(visitor, url, server_url, query):
    """Its integers have 32 bits, and its numpy is another release."""

    def clusters(address):
        cutter = visitor(address).open(f"{query}&tab=export")
        rows = cutter.download("Data with clusters").splitlines()
        return [row.rpartition(b",")[2] for row in rows]

    assert clusters(url) == clusters(server_url)


def test_every_tab_opens(cutter):
    panel = cutter.open("?data=penguins").page.get_by_role("tabpanel")
    for key in TABS:
        cutter.page.evaluate("(tab) => cutter['wire.mjs'].send('choose', {tab})", key)
        cutter.page.wait_for_function(
            "(tab) => cutter['store.mjs'].now.annotations.tab === tab", arg=key, timeout=SLOW
        )
        expect(panel).not_to_be_empty()
        expect(cutter.page.locator(".fault:visible")).to_have_count(0)
