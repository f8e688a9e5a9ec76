"""How soon each side panel follows a Step, beside the same Step with no panel open."""

import statistics

from playwright.sync_api import sync_playwright

from ..browser.cutter import Cutter
from ..browser.harness import launch, serve
from .report import TABS, print_table

# From the click until the server's answer for that step is on the page and a frame has passed.
_STOPWATCH = """async () => {
    const {now, watch} = cutter["store.mjs"]
    window.lap = new Promise((resolve) => addEventListener("click", ({timeStamp}) => {
        const stop = watch(["annotations"], () => {
            if (now.annotations.step !== now.step) return
            stop()
            requestAnimationFrame(() => resolve(performance.now() - timeStamp))
        })
    }, {capture: true, once: true}))
}"""


def following_ms(cutter, n, tab, k):
    cutter.open(f"?data=blobs&n={n}&seed=12&k={k}&tab={tab}")
    laps = []
    for _ in range(7):
        cutter.page.wait_for_selector("#side:not(.behind)", state="attached")
        cutter.page.wait_for_timeout(150)  # a person's pace: faster steps are gathered
        cutter.page.evaluate(_STOPWATCH)
        cutter.press("Step")
        laps.append(cutter.page.evaluate("lap"))
    return statistics.median(laps)


def main():
    cases = [(2000, 1500), (2000, 40), (2000, 9), (10_000, 40), (10_000, 9)]
    header = ["Panel", *(f"n = {n:,}, K ≈ {k:,}" for n, k in cases)]
    with serve() as (url, _), sync_playwright() as playwright:
        cutter = Cutter(launch(playwright).new_page(viewport={"width": 1280, "height": 720}), url)
        rows = (
            [title, *(following_ms(cutter, n, tab, k) for n, k in cases)]
            for tab, title in ({"": "None"} | TABS).items()
        )
        print_table("Step to panel, ms", header, rows)


if __name__ == "__main__":
    main()
