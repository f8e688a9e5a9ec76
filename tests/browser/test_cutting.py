"""The line, the typed cut, and the colours that they give."""

import math

import numpy as np
import pytest
from playwright.sync_api import expect

from app.data.examples import EXAMPLES
from hclust_core import agglomerate

from ..app.test_words import format_rounded_points

SIX = "?data=six-values&linkage=single"
SIX_ON_THE_LINE = [(value, 0) for value in (1, 2, 4, 8, 11, 12)]
SIX_LEAVES = [(position, 0) for position in range(6)]


@pytest.mark.also_on_the_site
def test_the_first_screen_is_cut_in_three_and_needs_no_scrolling(cutter):
    cutter.open()
    expect(cutter.status).to_contain_text("3 clusters")
    expect(cutter.page.get_by_text("Drag to cut")).to_be_visible()
    points = EXAMPLES["twenty-points"].load(0, 0).points
    assert cutter.numbers_drawn("scatter", points.tolist()) == agglomerate(points).cut(k=3).tolist()
    size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert cutter.page.evaluate(size) == [1280, 720]


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_both_plots_follow_a_drag_with_no_message_until_release(cutter):
    cutter.open(SIX + "&cut=2.5").idle()
    assert cutter.numbers_drawn("scatter", SIX_ON_THE_LINE) == [1, 1, 1, 3, 2, 2]
    cutter.sent.clear()
    cutter.grab_line(offset=12)
    cutter.page.wait_for_timeout(500)  # a pause before the move must not end the drag
    for height, numbers in [(3.5, [1, 1, 1, 2, 2, 2]), (1.5, [1, 1, 4, 3, 2, 2])]:
        cutter.move_line(height)
        cutter.expect_clusters(max(numbers))
        assert cutter.line == pytest.approx(height, abs=0.02)
        expect(cutter.page.get_by_label("Height", exact=True)).to_have_value(str(cutter.line))
        assert cutter.numbers_drawn("scatter", SIX_ON_THE_LINE) == numbers
        assert cutter.numbers_drawn("dendrogram", SIX_LEAVES) == numbers
    assert cutter.sent == []
    cutter.page.mouse.up()
    cutter.expect_address(cut=str(cutter.line))


def test_the_line_cannot_leave_the_plot(cutter):
    cutter.open(SIX).drag_line(-0.9)
    assert cutter.line == 0
    cutter.expect_clusters(6)
    cutter.drag_line(5.5)
    assert 4 < cutter.line < cutter.model("dendrogram", "y_range.end")
    cutter.expect_clusters(1)


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_a_typed_height_includes_the_merge_that_it_lands_on(cutter):
    cutter.open(SIX).type_into("Height", "3")
    cutter.expect_clusters(2)
    assert cutter.numbers_drawn("scatter", SIX_ON_THE_LINE) == [1, 1, 1, 2, 2, 2]
    cutter.type_into("Height", "2,99999")
    cutter.expect_clusters(3)
    expect(cutter.page.get_by_label("Height", exact=True)).to_have_value("2.99999")


def test_a_k_that_no_line_gives_is_reached_and_explained(cutter):
    cutter.open(SIX).type_into("K", "5")
    assert cutter.numbers_drawn("scatter", SIX_ON_THE_LINE) == [1, 1, 4, 3, 2, 5]
    expect(cutter.status).to_contain_text("Ties decided")
    cutter.expect_address(step="1")
    cutter.type_into("K", "4")
    expect(cutter.status).not_to_contain_text("Ties")


def test_cut_says_that_ties_may_have_decided_it_when_the_search_is_partial(cutter):
    cutter.open("?linkage=complete").upload("points.csv", format_rounded_points().encode())
    expect(cutter.status).to_contain_text("Ties may have decided these clusters")
    cutter.type_into("K", "1")
    expect(cutter.status).not_to_contain_text("Ties")


@pytest.mark.parametrize(
    ("label", "text", "reason"), [("K", "7", "1..6"), ("K", "0", "1..6"), ("Height", "x", "number")]
)
def test_a_typed_cut_out_of_range_is_refused(cutter, label, text, reason):
    cutter.open(SIX).type_into(label, text)
    expect(cutter.status).to_contain_text(reason)
    cutter.expect_clusters(3)
    expect(cutter.page.get_by_label("K", exact=True)).to_have_value("3")


def test_the_browser_finds_the_same_step_as_python(cutter):
    cutter.open("?data=iris&linkage=single")
    tree = agglomerate(EXAMPLES["iris"].load(0, 0).points, linkage="single")
    edges = np.concatenate([tree.heights, tree.heights.round(6), tree.ruler.thresholds])
    heights = [*edges.tolist(), *(math.nextafter(edge, 0) for edge in edges), 99]
    steps = cutter.page.evaluate(
        """async (heights) => {
            const {stepAt} = cutter["cut.mjs"]
            const {now} = cutter["store.mjs"]
            return heights.map((height) => stepAt(now.scene, height))
        }""",
        heights,
    )
    assert steps == [tree.step_for(height=height) for height in heights]


@pytest.mark.also_on_the_site
def test_a_crowd_of_points_has_the_colours_of_the_cut(cutter):
    cutter.open("?data=blobs&n=5000&seed=4&linkage=single&k=1").type_into("K", "3")
    points = EXAMPLES["blobs"].load(5000, 4).points
    numbers = agglomerate(points, linkage="single").cut(k=3)
    centres = [points[numbers == number].mean(axis=0).tolist() for number in (1, 2, 3)]
    assert cutter.numbers_drawn("scatter", centres) == [1, 2, 3]


def test_cuts_that_cross_on_the_way_end_up_agreeing(cutter):
    cutter.open("?data=iris").open_tab("Where to cut")
    cutter.page.evaluate("""() => {
        document.querySelector("[aria-label='Cut into 5 clusters']").click()
        for (const end = performance.now() + 400; performance.now() < end; );  // the reply waits
        document.getElementById("step").click()
    }""")
    cutter.expect_address(step="148")
    cutter.expect_clusters(2)


def test_a_rounded_height_that_falls_short_of_its_merge_is_explained(cutter):
    cutter.open().type_into("Height", "2.778")
    expect(cutter.status).to_contain_text("Merge 17 is just above the line, at 2.778")


def test_a_drag_says_when_ties_far_below_it_decide_the_clusters(cutter):
    cutter.open("?data=iris&linkage=complete&k=5")
    expect(cutter.status).to_contain_text("SciPy and R may give others")
    cutter.drag_line(5)
    cutter.expect_clusters(2)
    expect(cutter.status).not_to_contain_text("SciPy")
