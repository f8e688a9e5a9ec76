"""From asking for the page until its plots are painted, beside a bare two-figure Panel page."""

import statistics

from playwright.sync_api import sync_playwright

from ..browser.cutter import PAINTED
from ..browser.harness import launch, serve
from .report import print_table

RUNS = 7
VIEWS = {
    "The opening example": "",
    "The penguins": "?data=penguins",
    "1,000 new points": "?data=blobs&n=1000&seed={seed}",
    "10,000 new points": "?data=blobs&n=10000&seed={seed}",
}

# Timed in the page, since the driver's own polling would add a tenth of a second or more.
_STOPWATCH = f"""window.firstPaint = new Promise((resolve) => {{
    const hasTree = () => !document.querySelector("#app.loading") && ({PAINTED})()
    const isPainted = () => window.Bokeh?.documents[0]?.is_idle && (!window.cutter || hasTree())
    const look = () =>
        isPainted() ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look)
    requestAnimationFrame(look)
}})"""


def visits_ms(browser, addresses):
    """A first visit, and a later one with the scripts cached."""
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.add_init_script(_STOPWATCH)
        page, times = context.new_page(), []
        for address in addresses:
            page.goto(address, wait_until="commit")
            times.append(page.evaluate("firstPaint"))
            page.wait_for_timeout(700)  # for what loads after the paint
        return times


def row(browser, url, bare_url, view):
    runs = []
    for run in range(RUNS):
        ours = [url + VIEWS[view].format(seed=2 * run + visit) for visit in (20, 21)]
        runs.append(visits_ms(browser, ours) + visits_ms(browser, [bare_url] * 2))
    first, later, bare_first, bare_later = map(statistics.median, zip(*runs, strict=True))
    pairs = ((first, bare_first), (later, bare_later))
    return [view, *(f"{ours:,.0f} ({ours / bare:.2f} of {bare:,.0f})" for ours, bare in pairs)]


def main():
    with (
        serve() as (url, _),
        serve(app="tests/benchmarks/bare_page.py") as (bare_url, _),
        sync_playwright() as playwright,
    ):
        browser = launch(playwright)
        print_table(
            "First paint, ms (of the bare page's)",
            ["View", "First visit", "Later visit"],
            (row(browser, url, bare_url, view) for view in VIEWS),
        )


if __name__ == "__main__":
    main()
