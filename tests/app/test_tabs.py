"""The numbers that the tabs print, worked out again from the print."""

import re

import numpy as np
import pytest

from app.data.examples import EXAMPLES
from app.model.address import write_address
from app.views import modes
from app.views.tabs import annotations_of
from hclust_core import LINKAGES
from hclust_core.table import Table

from .placeholders import find_placeholders
from .support import act, evaluate, opened, tab_html, text_of


def sums(state, kind):
    found = re.findall(rf'class="{kind}">(.*?)<', tab_html(state))
    return [re.split(" [=≈] ", text_of(each)) for each in found]


@pytest.mark.parametrize(
    ("query", "printed"),
    [
        ("data=six-values&linkage=single&step=3", "min(3, 2) = 2"),
        ("data=four-profiles&linkage=complete&step=3", "max(5, 9, 3, 7) = 9"),
        ("data=four-profiles&linkage=average&step=3", "(5 + 9 + 3 + 7) / 4 = 6"),
        ("data=four-profiles&linkage=ward&step=3", "(2·2 / 4)·(1 − 7)² = 36"),
        ("data=four-profiles&linkage=ward&step=3", "46 − (2 + 8) = 36"),
        ("data=four-profiles&linkage=ward&scale=scipy&step=3", "√(2·36) ≈ 8.485"),
        ("data=four-profiles&linkage=average&ties=2.2.4&step=3", "(9 + 7 + 4) / 3 ≈ 6.667"),
    ],
)
def test_the_working_reads_as_it_is_written_by_hand(query, printed):
    assert printed in text_of(tab_html(opened(f"?tab=working&{query}")))


@pytest.mark.parametrize("data", ["six-values", "twenty-points", "us-arrests"])
@pytest.mark.parametrize("linkage", LINKAGES)
def test_each_printed_sum_comes_to_the_height_of_its_merge(linkage, data):
    state = opened(f"?data={data}&linkage={linkage}&tab=working")
    for step, height in enumerate(state.clustering.heights, start=1):
        state.cut = state.clustering.cut_at_step(step)
        [(left, right)] = sums(state, "formula answer")
        assert evaluate(right) == pytest.approx(height, rel=1e-3)
        assert left.startswith("d(") or evaluate(left) == pytest.approx(height, rel=5e-3)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_each_printed_update_comes_to_the_value_by_definition(linkage):
    state = opened(f"?linkage={linkage}&tab=distances")
    clustering = state.clustering
    for step in range(5, 19):
        state.cut = clustering.cut_at_step(step)
        new_row = Table(clustering.distances, clustering.tree, step).rows([19 + step])[0, :-1]
        worked = [[evaluate(side) for side in each] for each in sums(state, "sum")]
        np.testing.assert_allclose(worked, np.column_stack([new_row, new_row]), rtol=5e-3)
        smallest = re.search(r"<td data-pointed><mark>(.*?)<", tab_html(state))[1]
        assert evaluate(smallest) == pytest.approx(clustering.heights[step], rel=1e-3)


@pytest.mark.parametrize("tab", ["working", "distances", "compare", "where", "clusters"])
@pytest.mark.parametrize("data", EXAMPLES)
def test_every_panel_prints_real_numbers_at_both_ends(data, tab):
    state = opened(f"?data={data}&tab={tab}")
    for step in (0, 1, state.clustering.tree.n - 1):
        state.cut = state.clustering.cut_at_step(step)
        assert not find_placeholders(tab_html(state))


def test_placeholder_check_finds_a_nan_between_table_cells():
    assert find_placeholders('<td>1</td><td>nan</td><td title="−inf">2</td>') == ["nan", "inf"]


@pytest.mark.parametrize("tab", ["distances", "compare", "where"])
def test_a_panel_that_samples_says_so(tab):
    says_so = re.compile(r"\bsample\b")
    assert says_so.search(text_of(tab_html(opened(f"?data=noise&n=2500&tab={tab}"))))
    assert not says_so.search(text_of(tab_html(opened(f"?tab={tab}"))))


@pytest.mark.parametrize(
    ("linkage", "links"),
    [
        ("single", {(4, 8)}),
        ("complete", {(1, 12)}),
        ("average", {(a, b) for a in (1, 2, 4) for b in (8, 11, 12)}),
        ("ward", {(2.333, 10.333)}),
        ("median", {(2.75, 9.75)}),
    ],
)
def test_the_evidence_links_what_decides_the_merge(linkage, links):
    marks = annotations_of(
        opened(f"?data=six-values&linkage={linkage}&step=5&tab=working").snapshot
    )
    assert {(round(a[0], 3), round(b[0], 3)) for a, b in marks["links"]} == links


def test_flips_and_tie_choices_live_in_the_address_until_the_tree_changes():
    query = "?data=four-profiles&linkage=average&ties=2.2.4&mode=flip&flips=1.3&step=2"
    state = opened(query)
    assert write_address(state.clustering, state.display, state.cut) == query
    assert "2<sup>3</sup>" in modes.bar(state.snapshot)
    act(state, "choose", linkage="ward")
    assert (state.clustering.recipe.ties, state.display.flips) == ((), ())


@pytest.mark.parametrize("ties", ["2.0.3", "9.1.2", "2.2", "0.0.1"])
def test_a_false_tie_in_the_address_falls_back_with_a_notice(ties):
    state = opened(f"?data=four-profiles&linkage=average&ties={ties}")
    assert state.notice
    assert state.clustering.heights.tolist() == [2, 4, 6]


def test_the_legend_says_when_only_some_late_joiners_are_ringed():
    marks = annotations_of(opened("?data=blobs&n=2500&tab=where").snapshot)
    assert f"the latest {len(marks['rings'])} of" in marks["legend"]
