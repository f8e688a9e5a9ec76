"""The static site, beside a page that only starts Pyodide and numpy, and beside the server."""

import gzip
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from app.static_site import fetching, write_site
from app.static_site.rehearsal import runtime_files

from ..browser.cutter import Cutter
from ..browser.harness import FileServer, launch, serve
from .report import print_table

_VISITS = 5
_BARE_PAGE = """<!DOCTYPE html><script>
window.ready = new Promise((resolve) => {
    new Worker("worker.js", {type: "module"}).onmessage = () => resolve(performance.now())
})</script>"""
_BARE_WORKER = """import {loadPyodide} from "./pyodide.mjs"
const wheel = fetch("numpy.whl").then((response) => response.arrayBuffer())
const pyodide = await loadPyodide()
pyodide.unpackArchive(await wheel, "wheel")
pyodide.runPython("import numpy")
postMessage("ready")"""

# Both are times since the navigation began. The line can be dragged from the frame that shows it,
# and the app is ready when Python has drawn the page again and brought the address up to date.
_STOPWATCH = """{
    const when = (test) => new Promise((resolve) => {
        const look = () => test() ? requestAnimationFrame(() => resolve(performance.now()))
                                  : setTimeout(look, 5)
        look()
    })
    window.draggable = when(() => document.querySelector("#app:not(.loading)"))
    window.ready = when(() => location.search)
}"""
_CHANGE_LINKAGE = """async (name) => {
    const button = [...document.querySelectorAll("button")].find((b) => b.innerText.trim() === name)
    const {watch} = cutter["store.mjs"]
    const start = performance.now()
    button.click()
    await new Promise((resolve) => { const stop = watch(["scene"], () => resolve(stop())) })
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
    return performance.now() - start
}"""


def write_bare_page(folder):
    """Pyodide and numpy as they are published."""
    folder.mkdir()
    files = runtime_files(fetching.runtime(print)) | {
        "numpy.whl": fetching.wheel("numpy", print).read_bytes(),
        "index.html": _BARE_PAGE.encode(),
        "worker.js": _BARE_WORKER.encode(),
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)


def megabytes(files):
    """What the server has sent since this was last asked, were it to compress everything."""
    sizes = [len(gzip.compress(path.read_bytes(), 6)) for path in files.sent]
    files.sent.clear()
    return sum(sizes) / 1e6


def bare_visit(browser, files):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(files.url)
        return page.evaluate("ready"), megabytes(files)


def two_visits(browser, files):
    """For a first visit and then a second: the time to a drag, the time to ready, and the MB."""
    figures = []
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.add_init_script(_STOPWATCH)
        for _ in range(2):
            page = context.new_page()
            page.goto(files.url)
            times = page.evaluate("Promise.all([draggable, ready])")
            page.wait_for_selector("html[data-offline]")
            page.close()
            figures += [*times, megabytes(files)]
    return figures


def linkage_ms(browser, url):
    """Each change is to a tree that has not been made before, so that no cache answers."""
    laps = []
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        cutter = Cutter(context.new_page(), url)
        for metric in ("euclidean", "manhattan", "chebyshev", "cosine"):
            cutter.open(f"?data=penguins&linkage=weighted&metric={metric}").idle()
            for name in ("Single", "Complete", "Average"):
                cutter.page.wait_for_timeout(500)
                laps.append(cutter.page.evaluate(_CHANGE_LINKAGE, name))
    return statistics.median(laps)


def main():
    with tempfile.TemporaryDirectory() as web, sync_playwright() as playwright:
        write_site(Path(web, "site"))
        write_bare_page(Path(web, "bare"))
        site, bare = FileServer(Path(web, "site")), FileServer(Path(web, "bare"), is_old=False)
        browser = launch(playwright)
        # In turns, so that whatever else the machine is doing slows both alike.
        runs = [[*bare_visit(browser, bare), *two_visits(browser, site)] for _ in range(_VISITS)]
        peer, peer_size, *ours = map(statistics.median, zip(*runs, strict=True))
        rows = [("Pyodide and numpy alone", "", "", peer, "", f"{peer_size:.2f}")]
        for name, (drag, ready, size) in (("First visit", ours[:3]), ("Second visit", ours[3:])):
            ratios = f"{drag / peer:.2f}×", f"{ready / peer:.2f}×"
            rows.append((name, drag, ratios[0], ready, ratios[1], f"{size:.2f}"))
        header = ["", "First drag, ms", "Of the peer", "Ready, ms", "Of the peer", "MB, gzipped"]
        print_table("Starting the static site", header, rows)

        with serve() as (url, _):
            served, here = linkage_ms(browser, url), linkage_ms(browser, site.url)
        row = served, here, f"{here / served:.2f}×"
        header = ["Server, ms", "Site, ms", "Site / server"]
        print_table("A change of linkage on the penguins, from click to frame", header, [row])


if __name__ == "__main__":
    main()
