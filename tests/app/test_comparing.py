"""Pinned clusterings, k-means and resampling, as the page has them."""

import asyncio
import re

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.stats import zscore
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from app.actions import ACTIONS
from app.model import jobs
from app.study.comparing import comparison
from app.study.stability import stability_of
from app.views.tabs import annotations_of

from .support import act, give, opened, tab_html, text_of
from .test_course_methods import GAPS, MIXED, SITES, in_the_page, linked
from .test_scales import address, tab


def pinned(state):
    act(state, "choose", tab="compare")
    act(state, "pin")
    return state


def test_scaled_against_unscaled_names_the_states_that_move():
    state = pinned(opened("?data=us-arrests"))
    assert "Nobody moved" in tab_html(state)
    act(state, "choose", standardise=0)
    dataset = state.clustering.dataset
    scaled, raw = (
        fcluster(linkage(each, "complete"), 3, "maxclust")
        for each in (zscore(dataset.points), dataset.points)
    )
    for each in (state, opened(address(state))):
        words, rings = text_of(tab_html(each)), annotations_of(each.snapshot)["moved"]
        assert f"Rand index {adjusted_rand_score(scaled, raw):.2f}" in words
        assert f"{len(rings)} of 50 moved" in words
        assert all(dataset.labels[row] in words for row in rings)
        assert adjusted_rand_score(np.delete(scaled, rings), np.delete(raw, rings)) == 1


@pytest.mark.parametrize(
    ("action", "fields"),
    [
        ("choose", {"metric": "correlation"}),
        ("choose", {"transform": "chord"}),
        ("choose", {"linkage": "single"}),
        ("cut_into", {"k": 5}),
        ("reread", {"2": "ignore"}),
        ("drop_rows", {"rows": "0.1"}),
    ],
)
@pytest.mark.parametrize("is_own", [False, True])
def test_the_pin_stays_whatever_changes(action, fields, is_own):
    state = opened("?data=us-arrests")
    if is_own:
        act(state, "drop_rows", rows="49")
    before = dict(zip(state.clustering.dataset.labels, state.clustering.tree.cut(k=3), strict=True))
    settings = comparison(pinned(state).snapshot).settings
    act(state, action, **fields)
    found = comparison(state.snapshot)
    expected = [before[name] for name in state.clustering.dataset.labels]
    assert adjusted_rand_score(found.theirs, expected) == 1
    assert found.settings == settings and "Now change" not in tab_html(state)


def test_a_matrix_that_loses_a_row_is_still_matched_row_by_row():
    state = pinned(give(opened("?k=2"), ",A,B,C,D\nA,0,1,8,9\nB,1,0,8,9\nC,8,8,0,2\nD,9,9,2,0"))
    act(state, "drop_rows", rows="0")
    assert comparison(state.snapshot).theirs.tolist() == [2, 1, 1]


@pytest.mark.parametrize(("file", "metric"), [(SITES, "cosine"), (MIXED, "gower")])
def test_a_link_carries_the_pin(file, metric):
    state = pinned(in_the_page(file, {"metric": metric}))
    act(state, "choose", linkage="single", root=1)
    here, there = (comparison(each.snapshot) for each in (state, linked(state)))
    assert (there.settings, there.theirs.tolist()) == (here.settings, here.theirs.tolist())


def test_other_observations_are_not_compared():
    state = pinned(opened("?data=blobs"))
    act(state, "choose", seed=2)
    assert comparison(state.snapshot) is None
    act(state, "drop_rows", rows="0")
    assert comparison(state.snapshot) is None


def test_a_double_click_leaves_out_one_outlier():
    state = opened("?data=outlier&tab=where")
    form = dict(re.findall(r'"hidden" name="(\w+)" value="(\w+)"', tab_html(state))[:2])
    for _ in range(2):
        act(state, "drop_rows", **form)
    assert state.clustering.tree.n == 99


def test_k_means_has_scikit_learns_sum_of_squares():
    state = opened("?data=iris&linkage=ward&k=3&tab=compare&against=kmeans")
    tree, means = comparison(state.snapshot).squares
    fitted = KMeans(3, n_init=10, random_state=0).fit(state.clustering.dataset.points)
    assert (tree, means) == pytest.approx((state.clustering.heights[:-2].sum(), fitted.inertia_))
    assert "never undo" in tab_html(state)


def test_k_means_blames_nesting_only_where_the_distance_is_the_same():
    words = tab_html(opened("?data=dune&tab=compare&against=kmeans"))
    assert "went by Bray–Curtis" in words and "never undo" not in words
    state = in_the_page(GAPS, {"missing": "pairwise"})
    act(state, "choose", against="kmeans")
    assert "a number in every cell" in tab(state, "compare")


def verdicts(query):
    state = opened(f"{query}&tab=where")
    act(state, "resample")
    assert tab_html(opened(address(state))) == tab_html(state)
    return re.findall(r"\d is ([\w :]+)\. \d\.\d\d", text_of(tab_html(state)))


def test_blobs_are_stable_and_noise_is_not():
    assert verdicts("?data=blobs") == ["highly stable"] * 3
    noise = verdicts("?data=noise&k=4")
    assert len(noise) == 4 and not any("stable" in each for each in noise)


@pytest.mark.parametrize("more", ["&linkage=ward&assume=1", "&linkage=ward&root=1&transform=log"])
def test_resampling_measures_as_the_tree_did(more):
    assert len(verdicts(f"?data=dune{more}")) == 4
    plain, other = (stability_of(opened(f"?data=dune{x}").clustering, 4) for x in ("", more))
    assert not np.allclose(plain, other)


def test_resampling_shows_progress_and_can_be_cancelled():
    state = opened("?data=noise&n=2000&tab=where")

    async def cancel_midway():
        begun = asyncio.Event()
        state.watchers.append(lambda: state.percent and begun.set())
        task = asyncio.create_task(ACTIONS["resample"](state, {}))
        await begun.wait()
        await ACTIONS["cancel"](state, {})
        with pytest.raises(jobs.Superseded):
            await task

    asyncio.run(cancel_midway())
    assert (state.busy, state.display.resampled) == ("", 0)


def test_the_sum_of_squares_by_k_needs_straight_lines():
    assert "of squares" not in tab_html(opened("?data=dune&tab=where"))
    state = opened("?data=dune&root=1&linkage=ward&tab=where")
    total = np.square(state.clustering.distances.values).sum() / 2 / 20
    assert f" of {total:.4g}" in tab_html(state)


@pytest.mark.parametrize("data", ["iris", "us-arrests", "noise"])
def test_every_listed_move_changes_the_cluster_number(data):
    state, move_count = opened(f"?data={data}&tab=compare&k=4"), 0
    act(state, "pin")
    act(state, "choose", linkage="single" if data == "noise" else "ward")
    for against in ("kmeans", "pinned"):
        act(state, "choose", against=against)
        for k in range(2, 7):
            act(state, "cut_into", k=k)
            moves = re.findall(r"(?:k-means|Pinned) (\d+)</b> → <[^>]*>(\d+)", tab_html(state))
            assert all(source != target for source, target in moves)
            move_count += len(moves)
    assert move_count >= 10
