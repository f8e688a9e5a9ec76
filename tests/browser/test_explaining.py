"""The four tabs, and the modes on the plots."""

import pytest
from playwright.sync_api import expect

PROFILES = "?data=four-profiles&linkage=average"


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_the_working_follows_the_step_and_offers_the_other_side_of_a_tie(cutter):
    panel = cutter.open(PROFILES + "&step=1").open_tab("Working")
    cutter.press("Step")
    expect(panel).to_contain_text("This merge was tied")
    cutter.press("Take this pair")
    cutter.expect_address(ties="2.2.4")
    profiles = [(value, 0) for value in (0, 2, 5, 9)]
    assert cutter.numbers_drawn("scatter", profiles) == [1, 1, 1, 2]
    cutter.press("Step")
    expect(panel).to_contain_text("(9 + 7 + 4) / 3 ≈ 6.667")
    assert len(cutter.layer("scatter", "lines")) == 1 + 3  # a bracket and the cross pairs
    cutter.press("Undo choices")
    expect(panel).to_contain_text("(5 + 9 + 3 + 7) / 4 = 6")


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_the_table_shrinks_and_marks_its_smallest_entry(cutter):
    panel = cutter.open("?data=six-values&step=2").open_tab("Distances")
    expect(panel.locator("td mark")).to_have_text(["2"])
    cutter.press("Step")
    expect(panel.get_by_role("rowheader")).to_have_count(3)
    expect(panel).to_contain_text("min(6, 4) = 4")


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_compare_goes_to_the_merge_where_the_linkages_part(cutter):
    panel = cutter.open(PROFILES + "&step=0").open_tab("Compare")
    expect(panel).to_contain_text("Single: {A, B} with {C}")
    cutter.press("Go there")
    cutter.expect_clusters(2)
    expect(panel.locator("#agreement td:not(:empty)")).to_have_text(["0.00"] * 3 + ["1.00"] * 3)


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_clicking_a_k_cuts_there(cutter):
    panel = cutter.open("?data=iris").open_tab("Where to cut")
    cutter.press("Cut into 2 clusters")
    cutter.expect_clusters(2)
    cutter.open_tab("Clusters")
    expect(panel.locator("#classes tr").last.get_by_role("cell")).to_have_text(["50", "0", "0"])


@pytest.mark.parametrize(
    "tab",
    [
        "Working",
        *(
            pytest.param(tab, marks=pytest.mark.exhaustive)
            for tab in ("Distances", "Where to cut", "Clusters")
        ),
    ],
)
def test_a_drag_sends_nothing_while_a_panel_is_open(cutter, tab):
    panel = cutter.open().open_tab(tab)
    cutter.idle()
    before = panel.inner_html()
    cutter.sent.clear()
    cutter.grab_line()
    cutter.move_line(1.5)
    cutter.painted()
    assert cutter.sent == []
    cutter.page.mouse.up()
    cutter.page.wait_for_function("(before) => panel.innerHTML !== before", arg=before)


def test_flipping_reorders_the_leaves_and_nothing_else(cutter):
    cutter.open("?data=four-profiles&linkage=single&k=2").menu("tree", "Flip")
    expect(cutter.page.locator("#mode")).to_contain_text("= 8 drawings")
    cutter.page.mouse.click(*cutter.on_screen("dendrogram", 2.6, 4))
    cutter.expect_address(flips="3")
    assert cutter.texts("dendrogram")[:4] == list("DABC")
    assert cutter.numbers_drawn("dendrogram", [(x, 0) for x in range(4)]) == [2, 1, 1, 1]
    cutter.press("Shuffle all")
    cutter.expect_address(shuffle="1")
    cutter.press("Reset order")
    cutter.page.wait_for_url(lambda url: "shuffle" not in url)
    assert cutter.texts("dendrogram")[:4] == list("ABCD")


def test_measuring_a_leaf_against_a_point(cutter):
    cutter.open(PROFILES).menu("tree", "Measure")
    cutter.page.mouse.click(*cutter.on_screen("dendrogram", 1, 0))
    expect(cutter.page.locator("#mode")).to_contain_text("B is picked")
    cutter.page.mouse.click(*cutter.on_screen("scatter", 5, 0))
    expect(cutter.page.locator("#mode")).to_contain_text("first join at height 6")
    expect(cutter.page.locator("#mode")).to_contain_text("real distance is 3")


def test_an_inversion_is_drawn_marked_and_explained(cutter):
    cutter.open().page.get_by_text("More", exact=True).click()
    cutter.press("Centroid")
    expect(cutter.page.locator("#context")).to_contain_text("1 inversion")
    marked = [each for each in cutter.layer("dendrogram", "markers") if each["fill"] == "#8a3b00"]
    assert len(marked) == 1
    cutter.type_into("K", "2")
    expect(cutter.status).to_contain_text("An inversion")
