"""The page is never dead in silence."""

import re
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect

_SOCKETS = """{
    window.sockets = []
    window.WebSocket = class extends WebSocket {
        constructor(url, ...others) {
            super(localStorage.blocked ? url.replace("/ws", "/nowhere") : url, ...others)
            sockets.push(this)
        }
    }
}"""


@pytest.mark.also_in_firefox
def test_a_socket_that_closes_after_a_stopped_navigation_is_noticed(cutter):
    cutter.page.add_init_script(_SOCKETS)
    cutter.open("?data=iris").idle()
    cutter.page.evaluate("dispatchEvent(new Event('beforeunload')); sockets[0].close()")
    cutter.expect_lost()
    cutter.expect_back().choose("Single")


def test_a_socket_that_never_opens_gets_a_message_and_a_retry(cutter):
    page = cutter.page
    page.add_init_script(_SOCKETS)
    cutter.open()
    page.evaluate("localStorage.blocked = 1")
    page.reload()
    expect(page.get_by_text("could not connect to the server")).to_be_visible()
    page.wait_for_function("sessionStorage['dendrogram-cutter-false-starts'] == 4")
    page.evaluate("delete localStorage.blocked")
    page.get_by_role("link", name="Try again").click()
    cutter.expect_back().expect_clusters(3)


def test_a_page_whose_scripts_never_run_says_so(visitor):
    page = visitor(java_script_enabled=False).page
    page.goto(visitor().url)
    expect(page.get_by_text("The page has not started.")).to_be_visible()


@pytest.mark.parametrize("path", ["/app/", "/"])
def test_the_other_ways_to_write_the_address_open_the_same_view(visitor, url, path):
    cutter = visitor(url.removesuffix("/app") + path).open("?data=iris&k=5")
    expect(cutter.status).to_contain_text("Merge 145 of 149")


def test_cookies_do_not_swell_the_websockets_headers(url):
    request = Request(url, headers={"Cookie": "login=" + "".join(map(str, range(2000)))})
    with build_opener(ProxyHandler({})).open(request) as response:
        assert len(re.search(r'"token":\s*"([^"]+)"', response.read().decode())[1]) < 1000


def test_a_painter_that_fails_says_so_and_paints_again_at_the_next_change(cutter):
    cutter.open().page.evaluate(
        """() => {
            const {prototype} = cutter["paint/scatter.mjs"].Scatter
            const {paint} = prototype
            prototype.paint = () => { prototype.paint = paint; throw new Error("on purpose") }
        }"""
    )
    cutter.press("Step")
    cutter.expect_clusters(2)
    assert "on purpose" in cutter.faults.pop()
    cutter.press("Step")
    expect(cutter.page.locator("#painting-fault")).to_be_hidden()
    assert cutter.numbers_drawn("scatter", [(1.2, 2.0), (4.9, 9.5)]) == [1, 1]


@pytest.mark.parametrize("zoom", ["0_1_0_1_0_0_0_0", "1_0_1_0_1_0_1_0", "0_1_0_1_.5_0_.3_0"])
def test_any_zoom_comes_to_rest(cutter, zoom):
    cutter.open(f"?zoom={zoom}").settle()
    repaints = cutter.page.evaluate(
        """async () => {
            let count = 0
            for (const view of Bokeh.index) view.repainted?.connect(() => count++)
            for (let frame = 0; frame < 40; frame++) await new Promise(requestAnimationFrame)
            return count
        }"""
    )
    assert repaints < 8


def test_of_messages_sent_in_a_burst_none_is_left_behind(cutter):
    cutter.open()
    for title in ("Working", "Clusters", "Where to cut") * 12:
        expect(cutter.open_tab(title).get_by_role("heading").first).to_contain_text(
            {"Working": "working", "Clusters": "clusters are"}.get(title, title)
        )
