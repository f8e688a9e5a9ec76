"""Nothing is clipped, overlapped or out of reach, in any tab or mode, on any usual screen."""

from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from app.views.tabs import TABS

FAULTS = Path(__file__).with_name("layout_faults.js").read_text("utf-8").replace("\n;(", "\n(", 1)
SCREENS = [(1280, 720), (1024, 768), (900, 600), (390, 664)]
DEFAULT_DISPLAYS = [(1280, 720, False), (390, 664, False)]
DISPLAYS = [
    pytest.param(*display, marks=[] if display in DEFAULT_DISPLAYS else pytest.mark.exhaustive)
    for size in [*SCREENS, (390, 844), (360, 640), (844, 390)]
    for display in [(*size, False), (*size, True)]
]
PRESENTING = "localStorage.setItem('dendrogram-cutter-presenting', 'true')"
IN_THE_BAR = [key for key, tab in TABS.items() if tab.place == "bar"]
VIEWS = [
    "",
    "linkage=ward",
    "data=islr&scale=similarity",
    *(f"data={data}" for data in ("iris", "us-arrests", "own", "us-arrests&second=heat")),
    *(f"data=iris&linkage=ward&tab={tab}" for tab in TABS),
    *(f"data={data}&tab={tab}" for data in ("us-arrests", "own") for tab in IN_THE_BAR),
    "data=dune&second=heat",
    "data=dune&second=heat&away=dendrogram",
    "data=penguins&linkage=ward&tab=working",
    "data=us-arrests&turn=upright",
    "data=own&tab=data",
    "data=iris&tab=compare&against=kmeans",
    "data=practice-matrix&tab=practice&mode=hidden&step=0",
    "data=islr&tab=check&mode=hidden&step=0",
    *(f"data=nine-points&step=3&mode={mode}" for mode in ("flip", "measure", "edit", "guess")),
    "data=us-arrests&mode=guess&step=3&tab=distances",
    "lesson=building&stop=2",
    "lesson=linkages&stop=3",
    "lesson=pitfalls&stop=2",
]


def wide_file():
    rows = np.random.default_rng(0).normal(size=(40, 300)).round(2).astype(str).tolist()
    titles = ["line", "tissue", *(f"gene {at}" for at in range(300))]
    named = [[f"cell line {at}", f"tissue {'ABCD'[at % 4]}", *row] for at, row in enumerate(rows)]
    return "\n".join(map(",".join, [titles, *named])).encode()


@pytest.mark.parametrize(("width", "height", "presenting"), DISPLAYS)
def test_every_tab_and_mode_fits(visitor, width, height, presenting):
    cutter, faults = visitor(viewport={"width": width, "height": height}), {}
    if presenting:
        cutter.page.add_init_script(PRESENTING)
    cutter.open().upload("wide.csv", wide_file())
    cutter.expect_address(data="own")
    for view in VIEWS:
        cutter.visit(f"?{view}").wait_for_panel()
        expect(cutter.page.locator("#side.behind, .busy:visible")).to_have_count(0)
        cutter.settle()
        if found := cutter.page.evaluate(FAULTS):
            faults[view] = found
    assert not faults, "\n".join(f"{view}: {found}" for view, found in faults.items())


def test_the_check_finds_a_covered_control(cutter):
    cutter.open().page.add_style_tag(content="#back { margin-right: -3rem }")
    assert cutter.page.evaluate(FAULTS) == ["out of reach: button#back “Back”"]


@pytest.mark.parametrize(
    ("width", "height"),
    [
        SCREENS[0],
        SCREENS[-1],
        *(pytest.param(*size, marks=pytest.mark.exhaustive) for size in SCREENS[1:-1]),
    ],
)
def test_every_menu_opens_in_view(visitor, width, height):
    cutter = visitor(viewport={"width": width, "height": height}).open("?data=iris&linkage=ward")
    for menu in cutter.page.locator("details.menu").filter(visible=True).all():
        menu.locator("> summary").click()
        expect(menu.locator("> div")).to_be_in_viewport(ratio=1)
        cutter.page.keyboard.press("Escape")
        expect(menu.locator("> div")).to_be_hidden()
