"""The engine makes the merges of the direct method, by every route, and SciPy's where none tie."""

import os

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from hclust_core import (
    LINKAGES,
    METRICS,
    Distances,
    Linkage,
    agglomerate,
    build_tree,
    direct_method,
)
from hclust_core.engine import Progress, clusters, history, search, tuning
from hclust_core.engine.pairwise import pairwise
from hclust_core.interruption import interruptible
from hclust_core.linkages import MAIN_LINKAGES

from .reference import scipy_linkage
from .samples import CHAINS, DATED, TIE_HEAVY, blobs

SHAPES = TIE_HEAVY | DATED | CHAINS
SEEDS = range(int(os.environ.get("ENGINE_SEEDS", "1")))

SEARCH = {"SEARCH_ROWS": 4, "SEARCH_GROWTH": 0, "TILE": 6, "BLOCK": 256, "ROUND_MERGES": 0}
TABLE = {"SEARCH_COLUMNS": 0, "BLOCK": 256, "ROUND_MERGES": 0}
TUNINGS = {
    "as shipped": {},
    "search": SEARCH | {"ROUND_YIELD": 0, "AHEAD_YIELD": 0},
    "search, looking ahead": SEARCH | {"ROUND_YIELD": 0, "AHEAD_YIELD": 1},
    "search, with patience": SEARCH | {"ROUND_YIELD": 0.2, "LEAN_ROUNDS": 0.2, "AHEAD_YIELD": 0.3},
    "search, then stepwise": SEARCH | {"ROUND_YIELD": 0.2, "SEARCH_ROWS": 12},
    "search in any dimension": SEARCH | {"SEARCH_COLUMNS": 12, "POOLED_MEMBERS": 6},
    "products": TABLE
    | {"PRODUCT_COLUMNS": 1, "ROUND_YIELD": 0, "CONTACTS_PER_ROW": 1000, "DOUBTFUL_SHARE": 1},
    "split products": TABLE | {"PRODUCT_COLUMNS": 1, "PRODUCT_TILE": 8, "DOUBTFUL_SHARE": 0},
    "chains": {"SEARCH_ROWS": 12, "SEARCH_GROWTH": 0, "ROUND_YIELD": 0.2, "READS_PER_CLUSTER": 0.3},
    "stepwise": TABLE | {"PRODUCT_COLUMNS": 1000, "ROUND_YIELD": 1, "CONTACTS_PER_ROW": 0},
}


def assert_engine_matches_direct(distances, linkage):
    expected, _ = direct_method(distances, linkage)
    for name, settings in TUNINGS.items():
        with pytest.MonkeyPatch.context() as patch:
            for setting, value in settings.items():
                patch.setattr(tuning, setting, value)
            tree = build_tree(distances, linkage)
        np.testing.assert_array_equal(tree.children, expected.children, err_msg=name)
        np.testing.assert_allclose(tree.heights, expected.heights, rtol=1e-9, err_msg=name)


def assert_same_as_scipy(tree, expected):
    np.testing.assert_array_equal(tree.children, expected[:, :2])
    np.testing.assert_allclose(tree.to_scipy(), expected, rtol=1e-9, atol=1e-15)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("kind", SHAPES)
def test_ties_fall_as_in_the_direct_method(kind, linkage, seed):
    rng = np.random.default_rng(seed)
    points = SHAPES[kind](rng, int(rng.integers(20, 80)))
    assert_engine_matches_direct(Distances.of_points(points), linkage)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("linkage", ["single", "complete", "average", "weighted"])
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("columns", [3, 10])
def test_ties_under_every_metric(columns, metric, linkage, seed):
    points = np.random.default_rng(seed).integers(-2, 4, size=(60, columns)) / 10
    points = points if METRICS[metric].takes_negatives else abs(points)
    varying = points[np.ptp(points, axis=1) > 0]
    assert_engine_matches_direct(Distances.of_points(varying, metric), linkage)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("linkage", ["single", "complete", "average", "weighted"])
@pytest.mark.parametrize("levels", [2, 5, 60])
def test_ties_in_a_matrix_that_obeys_no_geometry(levels, linkage, seed):
    condensed = np.random.default_rng(seed).integers(levels, size=50 * 49 // 2) / 10
    assert_engine_matches_direct(Distances.of_matrix(condensed), linkage)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_the_smallest_inputs(linkage):
    rng = np.random.default_rng(0)
    for n in range(2, 14):
        assert_engine_matches_direct(Distances.of_points(rng.integers(4, size=(n, 2))), linkage)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_close_pairs_keep_their_digits_beside_far_ones(linkage):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(60, 8)) * np.repeat([1e-9, 1e-3, 1e6], 20)[:, None]
    assert_engine_matches_direct(Distances.of_points(points), linkage)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("shape", [(900, 1), (1500, 2), (700, 4), (400, 30), (70, 700)])
def test_points_agree_with_scipy(shape, linkage):
    points = blobs(np.random.default_rng(1), *shape)
    assert_same_as_scipy(agglomerate(points, linkage), scipy_linkage(points, linkage))


@pytest.mark.parametrize("linkage", LINKAGES)
def test_a_matrix_agrees_with_scipy(linkage):
    condensed = pdist(blobs(np.random.default_rng(2), 600, 3))
    tree = agglomerate(distances=condensed, linkage=linkage)
    assert_same_as_scipy(tree, scipy_linkage(condensed, linkage))


@pytest.mark.parametrize("doubtful_share", [0, 1])
@pytest.mark.parametrize("spread", [1, 1e-3, 1e-8])
@pytest.mark.parametrize("shape", [(200, 5), (130, 63), (64, 7000)])
def test_products_keep_thirteen_digits(shape, spread, doubtful_share, monkeypatch):
    monkeypatch.setattr(tuning, "DOUBTFUL_SHARE", doubtful_share)
    rng = np.random.default_rng(0)
    centres = 1000 + rng.normal(size=(3, shape[1]))
    points = centres[rng.integers(3, size=shape[0])] + spread * rng.normal(size=shape)
    table = pairwise(points, METRICS["euclidean"], Progress(None))
    np.testing.assert_array_equal(table, table.T)
    np.testing.assert_allclose(table, squareform(pdist(points)), rtol=1e-13)


def spy(monkeypatch, owner, method, amount):
    """A list that gains the `amount` of each result of a method."""
    amounts, original = [], getattr(owner, method)

    def counted(*arguments):
        result = original(*arguments)
        amounts.append(amount(result))
        return result

    monkeypatch.setattr(owner, method, counted)
    return amounts


@pytest.mark.parametrize("linkage", ["average", "centroid"])
@pytest.mark.parametrize("kind", ["growing gaps", "all equally far", "hub", "zeros and ones"])
def test_the_rows_read_grow_with_n_and_not_its_square(kind, linkage, monkeypatch):
    read = spy(monkeypatch, clusters.Scannable, "live_rows", lambda rows: len(np.atleast_2d(rows)))
    agglomerate(TIE_HEAVY[kind](np.random.default_rng(0), 400), linkage)
    assert 0 < sum(read) < 12 * 400


@pytest.mark.parametrize("linkage", ["single", "ward"])
@pytest.mark.parametrize("kind", DATED)
def test_dates_need_few_more_distances_than_ordinary_data(kind, linkage, monkeypatch):
    measured = spy(monkeypatch, search.Search, "_measure", np.size)
    points = DATED[kind](np.random.default_rng(0), 8000)
    agglomerate(blobs(np.random.default_rng(0), *points.shape), linkage)
    ordinary = sum(measured)
    agglomerate(points, linkage)
    assert 0 < sum(measured) - ordinary < 5 * ordinary


@pytest.mark.parametrize("linkage", ["complete", "average", "ward"])
@pytest.mark.parametrize("kind", CHAINS)
def test_a_chain_is_not_merged_row_by_row(kind, linkage, monkeypatch):
    read = spy(monkeypatch, clusters.Scannable, "live_rows", np.size)
    agglomerate(CHAINS[kind](np.random.default_rng(0), 3000), linkage)
    assert 0 < sum(read) < 3000**2 / 3


@pytest.mark.parametrize("linkage", MAIN_LINKAGES)
@pytest.mark.parametrize("kind", ["square roots", "growing gaps", "steep gaps", "dates"])
def test_longer_awkward_shapes_by_search(kind, linkage, monkeypatch):
    monkeypatch.setattr(tuning, "SEARCH_GROWTH", 0)
    distances = Distances.of_points(SHAPES[kind](np.random.default_rng(0), 330))
    expected, _ = direct_method(distances, linkage)
    np.testing.assert_array_equal(build_tree(distances, linkage).children, expected.children)


def test_a_linkage_needs_only_its_update(monkeypatch):
    def flexible(d_ac, d_bc, d_ab, n_a, n_b, n_c):
        return 0.625 * (d_ac + d_bc) - 0.25 * d_ab

    monkeypatch.setitem(LINKAGES, "flexible", Linkage("flexible", "Flexible", "", flexible))
    points = TIE_HEAVY["small cube"](np.random.default_rng(0), 70)
    assert_engine_matches_direct(Distances.of_points(points), "flexible")


def test_round_off_cannot_put_a_merge_before_its_child():
    merges = history.History(4)
    [pair] = merges.record_round(np.array([2]), np.array([3]), np.array([1.0]))
    [triple] = merges.record_round(np.array([1]), np.array([pair]), np.array([1 - 1e-9]))
    merges.record_next(0, triple, 1 - 2e-9)
    assert merges.merges()[0].tolist() == [[2, 3], [1, 4], [0, 5]]


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("columns", [2, 10])
def test_progress_rises_and_can_abandon_the_work(columns, linkage):
    distances = Distances.of_points(blobs(np.random.default_rng(3), 700, columns))
    fractions = []
    build_tree(distances, linkage, fractions.append)
    assert fractions[0] == 0 and 0.5 < fractions[-1] <= 1
    assert np.diff(fractions).min() > -1e-12

    def give_up(fraction):
        if fraction > 0.2:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        build_tree(distances, linkage, give_up)


@pytest.mark.parametrize("linkage", [*MAIN_LINKAGES, "centroid"])
@pytest.mark.parametrize("kind", ["five columns", "dates", "a matrix", "a hub"])
def test_little_work_passes_between_checkpoints(kind, linkage, monkeypatch):
    rng, n = np.random.default_rng(0), 1500
    spokes = np.append(0, rng.uniform(1, 1.01, n - 1))
    distances = {
        "five columns": lambda: Distances.of_points(blobs(rng, n, 5)),
        "dates": lambda: Distances.of_points(DATED["dates"](rng, n)),
        "a matrix": lambda: Distances.of_matrix(pdist(blobs(rng, n))),
        "a hub": lambda: Distances.of_matrix(
            squareform(np.hypot.outer(spokes, spokes), checks=False)
        ),
    }[kind]()
    monkeypatch.setattr(tuning, "BLOCK", 4096)
    monkeypatch.setattr(tuning, "SEARCH_GROWTH", 0)
    work = [
        spy(monkeypatch, search.Search, "_measure", np.size),
        spy(monkeypatch, clusters.Scannable, "live_rows", np.size),
    ]
    stretches = []

    def check():
        stretches.append(sum(map(sum, work)))
        for amounts in work:
            amounts.clear()

    with interruptible(check):
        build_tree(distances, linkage)
    check()
    assert max(stretches) < 20 * n
