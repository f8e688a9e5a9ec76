"""Linkages, examples and the address."""

import pytest
from playwright.sync_api import expect

from app.data.examples import EXAMPLES
from hclust_core import agglomerate


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_a_new_linkage_keeps_k_and_recolours_both_plots(cutter):
    cutter.open().type_into("K", "4")
    points = EXAMPLES["twenty-points"].load(0, 0).points
    for linkage in ("single", "complete", "ward", "average"):
        cutter.choose(linkage.title())
        tree = agglomerate(points, linkage=linkage)
        numbers = tree.cut(k=4)
        cutter.expect_clusters(4)
        assert tree.step_for(height=cutter.line) == 16
        assert cutter.numbers_drawn("scatter", points.tolist()) == numbers.tolist()
        leaves = [(position, 0) for position in range(20)]
        assert cutter.numbers_drawn("dendrogram", leaves) == numbers[tree.leaf_order].tolist()
        cutter.expect_address(linkage=linkage)


def test_ward_names_its_scale_on_the_axis_and_in_the_address(cutter):
    cutter.open("?data=four-profiles&linkage=ward&step=3")
    for button, scale, height in [("√(2Δ)", "scipy", "8.485"), ("Δ", "delta", "36")]:
        cutter.choose(button)
        expect(cutter.status).to_contain_text(f"at height {height}")
        assert cutter.model("dendrogram", "left[0].axis_label.text").startswith(f"Height: {button}")
        cutter.expect_address(scale=scale)


@pytest.mark.also_on_the_site
def test_every_example_opens_with_its_hint_and_its_cut(cutter):
    cutter.open()
    listed = {key: each for key, each in EXAMPLES.items() if each.group != "Practice"}
    for key, example in reversed(listed.items()):
        cutter.page.get_by_label("Data", exact=True).select_option(key)
        expect(cutter.page.get_by_text(example.hint)).to_be_visible()
        cutter.expect_clusters(example.k)
        cutter.expect_address(data=key)


def test_size_and_standardise_recluster(cutter):
    cutter.open("?data=blobs").page.get_by_label("Points", exact=True).select_option("1000")
    expect(cutter.status).to_contain_text("Merge 997 of 999")
    cutter.open("?data=iris").page.get_by_role("switch", name="Standardise").click()
    expect(cutter.page.get_by_text("Two principal components: 96% of the variance")).to_be_visible()


@pytest.mark.also_on_the_site
def test_a_bad_address_falls_back_with_a_notice(cutter):
    cutter.open("?data=six-values&linkage=<b>x</b>&step=40")
    expect(cutter.page.get_by_role("alert")).to_contain_text("linkage=<b>x</b>")
    expect(cutter.page.get_by_role("alert")).to_contain_text("0..5")
    cutter.expect_clusters(3)


def test_changes_leave_no_trail_in_the_history(cutter):
    before = cutter.open().page.evaluate("history.length")
    cutter.choose("Single")
    cutter.expect_address(linkage="single")
    assert cutter.page.evaluate("history.length") == before


def test_the_scatter_has_equal_scales(cutter):
    cutter.open("?data=moons")
    (x0, y0), (x1, y1) = cutter.on_screen("scatter", 0, 0), cutter.on_screen("scatter", 1, 1)
    assert x1 - x0 == pytest.approx(y0 - y1, rel=1e-3)


def test_hovering_a_join_lights_its_members_in_the_scatter(cutter):
    cutter.open("?data=six-values&cut=2.5")
    cutter.page.mouse.move(*cutter.on_screen("dendrogram", 3.4, 3))
    expect(cutter.page.locator("#tooltip")).to_contain_text("{8} joins {11, 12}")
    values = [(value, 0) for value in (1, 2, 4, 8, 11, 12)]
    assert cutter.numbers_drawn("scatter", values) == [None, None, None, 3, 2, 2]


def test_zooming_makes_room_for_the_labels(cutter):
    cutter.open("?data=blobs&n=2000")
    assert len(cutter.texts("dendrogram")) == 3
    cutter.page.mouse.move(*cutter.on_screen("dendrogram", 1000, 0.5))
    for _ in range(5):
        cutter.page.mouse.wheel(0, -300)
    cutter.painted()
    assert len(cutter.texts("dendrogram")) > 15
    cutter.press("Show all")
    assert len(cutter.texts("dendrogram")) == 3
