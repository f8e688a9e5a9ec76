"""Keyboard, touch, screen readers, and the ways of showing the page."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
VIEWS = [
    "?data=penguins&standardise=0&tab=where",
    "?data=nine-points&step=3&tab=working&mode=flip",
    "?data=bacteria&step=1&tab=distances&mode=measure",
    "?tab=compare&mode=edit&linkage=bad",
    "?tab=data&mode=guess&step=2",
    "?tab=export",
    "?data=us-arrests&second=heat&tab=clusters",
    "?tab=learn",
    "?lesson=cost&stop=3",
    "?data=practice-matrix&tab=practice&mode=hidden&step=0",
]


def tab_to(cutter, selector):
    for _ in range(40):
        cutter.page.keyboard.press("Tab")
        if cutter.page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
            return expect(cutter.page.locator(selector)).to_have_css("outline-style", "solid")
    return pytest.fail(f"Tab never reaches {selector}.")


def press(cutter, *keys):
    for key in keys:
        cutter.page.keyboard.press(key)


def test_the_keyboard_alone_cuts_switches_linkage_and_measures(cutter):
    cutter.open("?data=four-profiles&linkage=single&cut=3.5")
    tab_to(cutter, "[value=average]")
    press(cutter, "Space")
    cutter.expect_address(linkage="average")
    tab_to(cutter, "#tree-menu summary")
    press(cutter, "Enter")
    tab_to(cutter, "[value=measure]")
    press(cutter, "Enter")
    expect(cutter.page.locator("#mode")).to_be_visible()
    tab_to(cutter, "#dendrogram .surface")
    press(cutter, "ArrowDown", "Enter", "ArrowDown", "ArrowDown", "Enter")
    expect(cutter.page.locator("#mode")).to_contain_text("A and C first join at height 6")
    tab_to(cutter, "#line")
    press(cutter, "PageDown", "PageDown")
    cutter.expect_clusters(3)
    expect(cutter.page.locator("#clusters-text")).to_contain_text("Cluster 1 holds A, B.")
    press(cutter, "Escape", "?")
    expect(cutter.page.locator("#mode")).to_be_hidden()
    expect(cutter.page.get_by_role("dialog", name="Keys")).to_be_visible()


def test_a_finger_drags_the_line_without_scrolling_the_page(visitor):
    cutter = visitor(**PHONE).open("?data=six-values&cut=3.5&tab=distances")
    expect(cutter.page.get_by_role("tabpanel")).to_contain_text("{8, 11, 12}")
    cutter.page.evaluate("scrollTo(0, 40)")
    touch = cutter.page.context.new_cdp_session(cutter.page)
    for kind, height in [("Start", 3.5), ("Move", 3), ("Move", 2.2), ("Move", 1.5)]:
        x, y = cutter.on_screen("dendrogram", 2, height)
        touch.send(
            "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y}]}
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    cutter.expect_clusters(4)
    assert cutter.page.evaluate("scrollY") == 40


@pytest.mark.parametrize(
    "options",
    [{}, pytest.param({"color_scheme": "dark"} | PHONE, marks=pytest.mark.exhaustive)],
    ids=["desk", "phone"],
)
def test_every_view_fits_the_width_and_satisfies_axe(visitor, options):
    cutter, faults = visitor(**options), []
    for query in VIEWS:
        cutter.open(query).page.wait_for_selector("#side:not(.behind) .panel-head")
        assert (
            cutter.page.evaluate("document.documentElement.scrollWidth")
            == cutter.page.viewport_size["width"]
        ), query
        for found in Axe().run(cutter.page).response["violations"]:
            if found["impact"] in ("serious", "critical"):
                faults.append((query, found["id"], found["nodes"][0]["html"]))
    assert faults == []


def test_presentation_mode_and_dark_reach_the_plots_and_are_remembered(cutter):
    def thickest():
        return max(line["width"] for line in cutter.layer("dendrogram", "lines")[1:])

    usual = cutter.open() and thickest()
    cutter.page.get_by_label("Display and keys").click()
    cutter.page.get_by_role("switch", name="Presentation mode").check()
    cutter.page.get_by_role("switch", name="Dark").check()
    cutter.open()
    assert thickest() > 1.5 * usual
    assert cutter.model("scatter", "background_fill_color") == "#1b222c"
    assert cutter.page.evaluate("document.documentElement.scrollHeight") == 720


def test_reduced_motion_is_respected(visitor):
    cutter = visitor(reduced_motion="reduce").open()
    expect(cutter.page.locator("#future")).to_have_css("transition-duration", "0s")
