"""The component in someone else's Panel app, and in JupyterLab. Both run the manual's examples."""

import json
import os
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from .harness import ROOT, free_port, serve, wait_for_port

EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/component.md").read_text("utf-8"), re.S)
TWO_CUTTERS = """
import panel as pn
from bokeh.plotting import figure
from dendrogram_cutter import DendrogramCutter

pn.extension()
first = DendrogramCutter(linkage="single")
second = DendrogramCutter([1, 2, 4, 8], labels=["</script><b>a", "b", "c", "d"], k=2)
plot = figure(height=150, name="theirs")
plot.line([0, 1], [0, 1])
pn.Column(
    pn.widgets.IntInput.from_param(first.param.k, name="Their K"),
    pn.bind(lambda a, b: f"Cuts: {a} and {b}", first.param.k, second.param.k),
    pn.bind(lambda a, b: f"Linkages: {a} and {b}", first.param.linkage, second.param.linkage),
    first, second, plot, sizing_mode="stretch_width",
).servable()
"""


def cutter_in(page, index=0):
    frame = page.locator("iframe[title='Dendrogram cutter']").nth(index).content_frame
    expect(frame.locator("#app:not(.loading)")).to_be_visible(timeout=90_000)
    return frame


def press(frame, name):
    frame.get_by_role("button", name=name, exact=True).click()


@pytest.fixture
def their_app(visitor, tmp_path):
    def run(code):
        (tmp_path / "mine.py").write_text(code)
        running = serve(app=str(tmp_path / "mine.py"))
        url, _ = running.__enter__()
        servers.append(running)
        page = visitor(url, viewport={"width": 1280, "height": 1700}).page
        # Panel's own page fetches a style sheet and icons from the web.
        page.route(re.compile(r"^https://"), lambda route: route.fulfill(body=""))
        page.goto(f"{url}?theirs=1")
        return page

    servers = []
    yield run
    for each in servers:
        each.__exit__(None, None, None)


def test_two_cutters_among_other_widgets(their_app):
    page = their_app(TWO_CUTTERS)
    first, second = cutter_in(page), cutter_in(page, 1)
    expect(second.get_by_role("status")).to_contain_text("{</script><b>a, b} joins {c}")
    press(first, "Step")
    press(second, "Complete")
    expect(page.get_by_text("Cuts: 2 and 2")).to_be_visible()
    expect(page.get_by_text("Linkages: single and complete")).to_be_visible()

    box = page.get_by_label("Their K")
    box.fill("6")
    box.press("Enter")
    expect(first.get_by_role("status")).to_contain_text("6 clusters")
    knob = second.locator("#knob").bounding_box()
    page.mouse.move(knob["x"] + 10, knob["y"] + 10)
    page.mouse.down()
    page.mouse.move(knob["x"] + 10, knob["y"] + 500, steps=5)
    page.mouse.up()
    expect(page.get_by_text("Cuts: 6 and 4")).to_be_visible()

    page.get_by_text("Cuts: 6 and 4").click()
    page.keyboard.press("ArrowRight")
    press(second, "Share")
    expect(second.get_by_role("button", name="Newick")).to_be_visible()
    expect(second.get_by_role("button", name="Copy link")).to_have_count(0)
    expect(page.get_by_text("Cuts: 6 and 4")).to_be_visible()
    assert page.url.endswith("?theirs=1")
    assert "Inter" not in page.evaluate("getComputedStyle(document.documentElement).fontFamily")
    assert page.evaluate("Bokeh.documents.map((each) => !!each.get_model_by_name('theirs'))") == [
        True
    ]
    assert page.evaluate("indexedDB.databases()") == []


def test_the_manuals_app(their_app):
    page = their_app(EXAMPLES[2])
    expect(page.get_by_text("The clusters are [1, 1, 2].")).to_be_visible()
    page.get_by_label("Linkage", exact=True).select_option("complete")
    chosen = cutter_in(page).get_by_role("button", name="Complete")
    expect(chosen).to_have_attribute("aria-pressed", "true")
    press(cutter_in(page), "Step")
    expect(cutter_in(page).get_by_role("status")).to_contain_text("at height 6")
    expect(page.get_by_text("The clusters are [1, 1, 1].")).to_be_visible()


@pytest.fixture
def jupyter(tmp_path):
    port = free_port()
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += [f"--port={port}", "--IdentityProvider.token=t", "--LabApp.news_url=None"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command += ["--LabApp.extension_manager=readonly"]
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    settings = os.environ | dict.fromkeys(places, str(tmp_path / ".jupyter"))
    with subprocess.Popen(
        command, cwd=tmp_path, env=settings, stderr=subprocess.DEVNULL
    ) as process:
        try:
            wait_for_port(port, process)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def test_the_manuals_notebook(browser, jupyter, tmp_path):
    sources = [EXAMPLES[0].replace("pn.extension()", "pn.extension(inline=True)"), EXAMPLES[1]]
    sources += ["print('now', cutter.linkage, cutter.k); cutter.k = 4"]
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {
        "cells": [blank | {"id": f"c{at}", "source": each} for at, each in enumerate(sources)],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    (tmp_path / "mine.ipynb").write_text(json.dumps(notebook))
    with browser.new_context(viewport={"width": 1700, "height": 1500}) as context:
        page = context.new_page()
        page.route(re.compile(r"^https://"), lambda route: route.fulfill(body=""))
        page.goto(f"{jupyter}/lab/tree/mine.ipynb?token=t")
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=90_000)

        def run(cell):
            page.locator(".jp-Cell .cm-content").nth(cell).click()
            page.keyboard.press("Control+Enter")

        run(0)
        cutter = cutter_in(page)
        expect(cutter.get_by_role("status")).to_contain_text("2 clusters")
        press(cutter, "Back")
        press(cutter, "Single")
        expect(cutter.get_by_role("button", name="Single")).to_have_attribute(
            "aria-pressed", "true"
        )
        run(1)
        expect(page.locator(".jp-OutputArea table tbody tr")).to_have_count(3)
        run(2)
        expect(page.locator(".jp-OutputArea").get_by_text("now single 3")).to_be_visible()
        expect(cutter.get_by_role("status")).to_contain_text("4 clusters")

        with page.expect_response(
            lambda response: response.request.method == "PUT" and "/contents/" in response.url
        ):
            page.locator(".jp-Cell .cm-content").nth(2).press("ControlOrMeta+s")
        page.goto("about:blank")
        for session in page.request.get(f"{jupyter}/api/sessions?token=t").json():
            page.request.delete(f"{jupyter}/api/sessions/{session['id']}?token=t")
        page.goto(f"{jupyter}/lab/tree/mine.ipynb?token=t")
        expect(cutter_in(page).get_by_text("Run this cell again")).to_be_visible(timeout=30_000)
        expect(page.get_by_text("| Idle")).to_be_visible()
        run(0)
        expect(cutter.get_by_text("Run this cell again")).to_be_hidden()
        press(cutter_in(page), "Single")
        expect(cutter.get_by_role("button", name="Single")).to_have_attribute(
            "aria-pressed", "true"
        )
