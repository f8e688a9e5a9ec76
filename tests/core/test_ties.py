"""Whether ties decide a cut, against every order of merges and against SciPy."""

import itertools
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from hclust_core import (
    LINKAGES,
    METRICS,
    Distances,
    Linkage,
    build_tree,
    direct_method,
    possible_clusters,
    tie_orders,
    ties,
)
from hclust_core.engine import tuning
from hclust_core.interruption import interruptible
from hclust_core.rounding import key
from hclust_core.table import Table
from hclust_core.tied_trees import tied_trees
from hclust_core.ties import (
    TieEffect,
    classify_tie_effects,
    decided_by_ties,
    prove_tie_independence,
)

from .reference import scipy_linkage
from .samples import TIE_HEAVY, blobs
from .test_engine import TUNINGS

IRIS = Path(__file__).parents[2] / "assets" / "data" / "iris.csv"
ANY_METRIC = [name for name, linkage in LINKAGES.items() if not linkage.needs_euclidean]


def decided(distances, linkage):
    return decided_by_ties(distances, build_tree(distances, linkage)).tolist()


def classify(distances, linkage):
    return classify_tie_effects(distances, build_tree(distances, linkage))


def assert_exact(distances, linkage):
    is_decided = by_every_order(distances, linkage)
    expected = np.where(is_decided, TieEffect.CERTAIN, TieEffect.NONE)
    assert classify(distances, linkage).tolist() == expected.tolist(), distances.values


def by_every_order(distances, linkage):
    """By step, whether the valid orders reach more than one partition, from the definitions.

    A cluster is a set of (row, weight) pairs.
    """
    n = distances.n
    matrix = distances.between(range(n), range(n))
    halving, known = linkage in ("weighted", "median"), {}

    def mean(a, b, power):
        return sum(u * v * matrix[i, j] ** power for i, u in a for j, v in b)

    def entry(a, b):
        if linkage in ("single", "complete"):
            return (min if linkage == "single" else max)(matrix[i, j] for i, _ in a for j, _ in b)
        if linkage in ("average", "weighted"):
            return mean(a, b, 1)
        if linkage == "ward.D":
            gap = mean(a, b, 1) - mean(a, a, 1) / 2 - mean(b, b, 1) / 2
            return 2 * max(0, gap) * len(a) * len(b) / (len(a) + len(b))
        gap = max(0, mean(a, b, 2) - mean(a, a, 2) / 2 - mean(b, b, 2) / 2)
        return gap * len(a) * len(b) / (len(a) + len(b)) if linkage == "ward" else gap

    def level(pair):
        if pair not in known:
            known[pair] = float(key(entry(*pair)))
        return known[pair]

    def successors(state):
        levels = {pair: level(pair) for pair in itertools.combinations(state, 2)}
        lowest = min(levels.values())
        for a, b in (pair for pair in levels if levels[pair] == lowest):
            union = frozenset((i, u / 2 if halving else 1 / len(a | b)) for i, u in a | b)
            yield state - {a, b} | {union}

    states, answer = {frozenset(frozenset({(i, 1.0)}) for i in range(n))}, [False]
    for _ in range(n - 1):
        states = {after for state in states for after in successors(state)}
        partitions = {frozenset(frozenset(dict(c)) for c in state) for state in states}
        answer.append(len(partitions) > 1)
    return answer


def differing_steps(ours, theirs):
    """(n,) by step, whether two lists of merges have different clusters."""
    n = len(ours) + 1
    members = [[frozenset({row}) for row in range(n)] for _ in range(2)]
    in_one, differs = set(), [False]
    for merges in zip(ours.tolist(), theirs.astype(int).tolist(), strict=True):
        for clusters, (a, b) in zip(members, merges, strict=True):
            clusters.append(clusters[a] | clusters[b])
            in_one ^= {clusters[a], clusters[b], clusters[-1]}
        differs.append(bool(in_one))
    return np.array(differs)


def survey(rng, n):
    return rng.integers(1, 6, size=(n, 5))


def rounded(rng, n):
    return blobs(rng, n).round(1)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_small_data_match_every_order(linkage):
    rng = np.random.default_rng(1)
    for top, columns in [(12, 1), (4, 2), (6, 2), (3, 3), (2, 5)] * 10:
        distances = Distances.of_points(rng.integers(top, size=(rng.integers(2, 10), columns)) / 10)
        assert_exact(distances, linkage)


@pytest.mark.parametrize("linkage", ANY_METRIC)
def test_other_metrics_and_matrices_match_every_order(linkage):
    rng = np.random.default_rng(2)
    inputs = [Distances.of_matrix(rng.integers(top, size=21)) for top in [3, 5, 8] * 10]
    for metric in METRICS:
        points = np.column_stack([rng.integers(3, size=(8, 3)), np.full(8, 3)])
        inputs.append(Distances.of_points(points, metric))
    for distances in inputs:
        assert_exact(distances, linkage)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("as_matrix", [False, True])
def test_shortcuts_for_large_data_mark_nothing_falsely(linkage, as_matrix, monkeypatch):
    monkeypatch.setattr(ties, "_SEARCHED_CLUSTERS", 12)
    monkeypatch.setattr(tie_orders, "_TABLE_ROWS", 36)
    monkeypatch.setattr(possible_clusters, "_SPARE_SLOTS", 6)
    rng = np.random.default_rng(3)
    for _ in range(4):
        points = rng.integers(16, size=(24, 2))
        distances = Distances.of_matrix(pdist(points)) if as_matrix else Distances.of_points(points)
        effects, expected = (
            classify(distances, linkage),
            np.array(by_every_order(distances, linkage)),
        )
        assert (effects == TieEffect.CERTAIN).any()
        assert expected[effects == TieEffect.CERTAIN].all()
        assert not expected[effects == TieEffect.NONE].any()


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.exhaustive) for seed in range(1, 4))]
)
@pytest.mark.parametrize("linkage", LINKAGES)
def test_proof_is_sound_and_sharp_against_every_order(linkage, seed):
    rng = np.random.default_rng(seed)
    proven_count = independent_count = 0
    for top, column_count in [(30, 1), (6, 2), (9, 2), (4, 3)] * 3:
        distances = Distances.of_points(rng.integers(top, size=(13, column_count)) / 10)
        is_decided = np.array(by_every_order(distances, linkage))
        is_proven = prove_tie_independence(distances, build_tree(distances, linkage))
        assert not (is_proven & is_decided).any(), distances.points
        proven_count += is_proven.sum()
        independent_count += (~is_decided).sum()
    assert proven_count > 0.85 * independent_count


@pytest.mark.parametrize("linkage", [name for name in LINKAGES if name != "single"])
def test_every_engine_route_records_its_first_tie(linkage, monkeypatch):
    rng = np.random.default_rng(13)
    for _ in range(3):
        distances = Distances.of_points(
            rng.permutation(np.unique(rng.integers(25, size=(40, 2)), axis=0))
        )
        first_tie = find_first_contested_merge(distances, linkage)
        for name, settings in TUNINGS.items():
            with monkeypatch.context() as patch:
                for setting, value in settings.items():
                    patch.setattr(tuning, setting, value)
                assert build_tree(distances, linkage).tie_free_count <= first_tie, name
                assert (
                    build_tree(Distances.of_points(blobs(rng, 40)), linkage).tie_free_count == 39
                ), name


def find_first_contested_merge(distances, linkage):
    """The index of the first merge at which a cluster is in two closest pairs, or n - 1."""
    tree, _ = direct_method(distances, linkage)
    for step in range(tree.n - 1):
        keys = key(Table(distances, tree, step).square() + np.diag(np.full(tree.n - step, np.inf)))
        if (keys == keys.min()).sum(axis=1).max() > 1:
            return step
    return tree.n - 1


def test_order_of_separate_ties_matters_for_a_noncommutative_update(monkeypatch):
    def update(d_ac, d_bc, d_ab, n_a, n_b, n_c):
        return 0.625 * (d_ac + d_bc) - 0.25 * d_ab + 0.1 * d_ab * n_c

    monkeypatch.setitem(LINKAGES, "custom", Linkage("custom", "Custom", "a test rule", update))
    rng = np.random.default_rng(14)
    for _ in range(20):
        distances = Distances.of_points(rng.integers(14, size=8))
        tree = build_tree(distances, "custom")
        effects = classify_tie_effects(distances, tree)
        for other, _ in tied_trees(distances, "custom"):
            assert effects[differing_steps(tree.children, other.children)].all()


@pytest.mark.parametrize("linkage", ["complete", "average", "ward", "centroid"])
@pytest.mark.parametrize(("row_count", "decimals"), [(250, 1), (600, 2)])
def test_scipy_on_permuted_rows_differs_only_at_marked_steps(linkage, row_count, decimals):
    rng = np.random.default_rng(15)
    points = rng.normal(size=(row_count, 3)).round(decimals)
    distances = Distances.of_points(points)
    tree = build_tree(distances, linkage)
    effects = classify_tie_effects(distances, tree)
    for _ in range(8):
        rows = rng.permutation(row_count)
        ids = np.concatenate([rows, np.arange(row_count, 2 * row_count - 1)])
        merges = ids[scipy_linkage(points[rows], linkage)[:, :2].astype(int)]
        assert effects[differing_steps(tree.children, merges)].all()


def test_cut_is_marked_where_no_witness_of_its_tie_is_found():
    points = np.random.default_rng(7).normal(size=(1500, 3)).round(2)
    distances = Distances.of_points(points)
    tree = build_tree(distances, "complete")
    assert differing_steps(tree.children, scipy_linkage(points, "complete")[:, :2])[-3]
    assert classify_tie_effects(distances, tree)[-3] != TieEffect.NONE


def test_data_without_ties_need_no_further_tree_or_table(monkeypatch):
    distances = Distances.of_points(blobs(np.random.default_rng(16), 3000))
    tree = build_tree(distances, "ward")
    monkeypatch.delattr(ties, "find_merges")
    monkeypatch.delattr(ties, "_entries_at")
    assert not classify_tie_effects(distances, tree).any()


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize(
    ("make", "n"), [(survey, 300), (rounded, 200), (rounded, 400), (survey, 800)]
)
def test_every_step_where_scipy_differs_is_marked(linkage, make, n):
    points = make(np.random.default_rng(4), n)
    distances = Distances.of_points(points)
    tree = build_tree(distances, linkage)
    differs = differing_steps(tree.children, scipy_linkage(points, linkage)[:, :2])
    assert differs.any()
    assert classify_tie_effects(distances, tree)[differs].all()


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("n", [60, 700])
def test_data_without_ties_are_never_marked(linkage, n):
    assert not classify(Distances.of_points(blobs(np.random.default_rng(5), n)), linkage).any()


@pytest.mark.parametrize("linkage", LINKAGES)
def test_repeated_rows_matter_only_until_they_have_merged(linkage):
    points = np.repeat(blobs(np.random.default_rng(6), 40), 3, axis=0)
    assert np.flatnonzero(classify(Distances.of_points(points), linkage)).tolist() == [
        *range(1, 80)
    ]


@pytest.mark.parametrize("kind", TIE_HEAVY)
def test_cuts_that_no_line_gives_are_marked(kind):
    distances = Distances.of_points(TIE_HEAVY[kind](np.random.default_rng(7), 40))
    for linkage in ("single", "complete", "average", "ward"):
        tree = build_tree(distances, linkage)
        marked = decided_by_ties(distances, tree)
        by_line = [0, *(tree.step_for(height=height) for height in tree.heights.tolist())]
        assert np.delete(marked, by_line).all()
        assert not marked[by_line if linkage == "single" else [0, -1]].any()


def test_iris():
    distances = Distances.of_points(np.loadtxt(IRIS, delimiter=",", skiprows=1, usecols=range(4)))
    assert decided(distances, "complete")[150 - 5]
    assert not classify(distances, "average")[150 - 12 :].any()


@pytest.mark.parametrize("linkage", ["complete", "average", "ward"])
def test_survey_answers_at_usual_k(linkage):
    distances = Distances.of_points(survey(np.random.default_rng(11), 300))
    assert all(decided(distances, linkage)[300 - 8 : 300 - 1])


def test_one_tie_low_in_a_large_tree_marks_only_the_steps_until_it_heals():
    points = np.vstack(
        [[[50, 0], [50.01, 0], [50.02, 0]], np.random.default_rng(12).random((900, 2))]
    )
    distances = Distances.of_points(points)
    tree = build_tree(distances, "complete")
    tied, healed = tree.absorbed_by[[1, 2]]
    assert tied + 1 < healed < tree.n - ties._SEARCHED_CLUSTERS
    marked = np.flatnonzero(classify_tie_effects(distances, tree))
    assert marked.tolist() == list(range(tied + 1, healed + 1))


def test_a_users_own_choice_is_marked_too():
    distances = Distances.of_points([0, 2, 5, 9])
    tree, _ = direct_method(distances, "average", prefer={1: (2, 4)})
    assert tree.cut(k=2).tolist() == [1, 1, 1, 2]
    assert decided_by_ties(distances, tree).tolist() == [False, False, True, False]


@pytest.mark.parametrize("linkage", ["centroid", "median"])
def test_equal_heights_are_no_tie_if_the_first_merge_made_the_second_possible(linkage):
    distances = Distances.of_points([[-1, 0], [1, 0], [0, 2]])
    assert build_tree(distances, linkage).heights.tolist() == [2, 2]
    assert not any(decided(distances, linkage))


@pytest.mark.parametrize("linkage", ["centroid", "median"])
def test_the_order_of_separate_ties_matters_where_heights_can_fall(linkage):
    # Two pairs tie. The first one's union takes the fifth point before the second pair can merge.
    distances = Distances.of_points([[0, 0], [10, 0], [50, 0], [60, 0], [5, 9], [99, 0]])
    for first in [(0, 1), (2, 3)]:
        tree, _ = direct_method(distances, linkage, prefer={0: first})
        assert np.flatnonzero(decided_by_ties(distances, tree)).tolist() == [1, 2]


def test_a_matrix_is_left_as_it_was():
    matrix = squareform(pdist(rounded(np.random.default_rng(8), 600)))
    distances = Distances.of_matrix(matrix)
    assert decided(distances, "ward") == decided(distances, "ward")
    assert np.array_equal(distances.values, matrix)


def test_ward_on_many_points_builds_no_table_of_them():
    distances = Distances.of_points(blobs(np.random.default_rng(9), 6000).round(2))
    tree = build_tree(distances, "ward")
    tracemalloc.start()
    try:
        assert decided_by_ties(distances, tree).any()
        assert tracemalloc.get_traced_memory()[1] < 2 * tree.n**2
    finally:
        tracemalloc.stop()


def test_the_search_can_be_interrupted_at_every_step():
    distances = Distances.of_points(survey(np.random.default_rng(10), 50))
    tree, calls = build_tree(distances, "average"), []
    with interruptible(lambda: calls.append(None)):
        decided_by_ties(distances, tree)
    assert len(calls) >= tree.n - 2
