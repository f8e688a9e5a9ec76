"""Tables and diagnostics of many points: as accurate as subtraction, with far less of it."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics import silhouette_score

from hclust_core import METRICS, Distances, build_tree, diagnostics, metrics
from hclust_core.cross import among
from hclust_core.table import Table
from hclust_core.working import merge_working, rivals

N = 300


def groups(rng, columns, count=3):
    return 5 * rng.normal(size=(count, columns))[np.arange(N) % count] + rng.normal(
        size=(N, columns)
    )


KINDS = {
    "wide": lambda rng: groups(rng, 150),
    "medium": lambda rng: groups(rng, 20),
    "very wide": lambda rng: groups(rng, 520),
    "far from the origin": lambda rng: groups(rng, 150) + 1e9,
    "tight groups": lambda rng: groups(rng, 150) + 1e7 * rng.integers(3, size=(N, 1)),
    "repeats": lambda rng: groups(rng, 150)[rng.integers(N // 2, size=N)],
}


@pytest.fixture
def subtracted(monkeypatch):
    """The number of pairs in each subtraction."""
    pairs, fold = [], metrics._fold

    def counted(*arguments):
        values = fold(*arguments)
        pairs.append(values.size)
        return values

    monkeypatch.setattr(metrics, "_fold", counted)
    return pairs


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("linkage", ["single", "complete", "average"])
@pytest.mark.parametrize("kind", KINDS)
def test_tables_and_workings_keep_their_digits(kind, linkage, metric):
    points = KINDS[kind](np.random.default_rng(0))
    exact = cdist(points, points, metric.replace("manhattan", "cityblock"))
    distances = Distances.of_points(points, metric)
    tree = build_tree(distances, linkage)
    table = Table(distances, tree, N - 8)
    pool = {"single": np.min, "complete": np.max, "average": np.mean}[linkage]
    members = [tree.members(each) for each in table.clusters]
    expected = np.array([[pool(exact[np.ix_(a, b)]) for b in members] for a in members])
    np.fill_diagonal(expected, 0)
    np.testing.assert_allclose(table.square(), expected, rtol=1e-12)
    np.testing.assert_allclose(among(distances, np.arange(N)), exact, rtol=1e-12)

    working = merge_working(distances, tree, N - 2)
    cross = exact[np.ix_(*working.members)]
    np.testing.assert_allclose(
        [working.value, working.total, exact[working.closest[:2]], exact[working.farthest[:2]]],
        [pool(cross), cross.sum(), cross.min(), cross.max()],
        rtol=1e-12,
    )


@pytest.mark.parametrize("linkage", ["ward", "weighted", "median"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_late_heights_follow_from_the_members(kind, linkage):
    distances = Distances.of_points(KINDS[kind](np.random.default_rng(1)))
    tree = build_tree(distances, linkage)
    values = [
        Table(distances, tree, step).closest_pairs(1)[0].value for step in range(N - 6, N - 1)
    ]
    np.testing.assert_allclose(values, tree.heights[-5:], rtol=1e-11)


@pytest.mark.parametrize("kind", KINDS)
def test_the_diagnostics_agree_with_other_libraries(kind):
    points = KINDS[kind](np.random.default_rng(2))
    distances = Distances.of_points(points)
    tree = build_tree(distances, "average")
    silhouette = silhouette_score(cdist(points, points), tree.cut(k=4), metric="precomputed")
    assert diagnostics.silhouettes(distances, tree, 5)[4] == pytest.approx(silhouette, rel=1e-10)
    correlation, _ = cophenet(tree.to_scipy(), pdist(points))
    assert diagnostics.cophenetic_correlation(distances, tree) == pytest.approx(correlation)


@pytest.mark.parametrize("metric", METRICS)
def test_every_metric_gives_the_same_table_as_its_matrix(metric):
    distances = Distances.of_points(np.random.default_rng(3).integers(3, size=(N, 70)), metric)
    matrix = Distances.of_matrix(distances.between(range(N), range(N)))
    tree = build_tree(distances, "complete")
    ours, expected = (Table(each, tree, N - 9).square() for each in (distances, matrix))
    np.testing.assert_allclose(ours, expected, rtol=1e-12)


def test_wide_euclidean_points_are_hardly_subtracted(subtracted):
    distances = Distances.of_points(np.random.default_rng(4).normal(size=(N, 150)))
    tree = build_tree(distances, "complete")
    subtracted.clear()
    Table(distances, tree, N - 16).square()
    diagnostics.silhouettes(distances, tree, 5)
    diagnostics.cophenetic_correlation(distances, tree)
    assert sum(subtracted) <= 2 * N  # each row from itself


def test_a_merge_and_its_rivals_measure_each_cross_pair_once(subtracted):
    distances = Distances.of_points(groups(np.random.default_rng(5), 20), "manhattan")
    working = merge_working(distances, build_tree(distances, "average"), N - 3)
    subtracted.clear()
    assert working.closest.value < working.value < working.farthest.value < working.total
    assert rivals(working, 5) == []
    assert sum(subtracted) == 3 * (N // 3) ** 2


def test_equal_rows_are_measured_once(subtracted):
    distances = Distances.of_points(np.repeat([0, 2, 5, 9], 100), "manhattan")
    tree = build_tree(distances, "average")
    subtracted.clear()
    assert Table(distances, tree, 400 - 4).square()[0] == pytest.approx([0, 2, 5, 9])
    assert sum(subtracted) == 6


def test_rows_of_a_matrix_that_are_zero_apart_may_still_differ():
    distances = Distances.of_matrix([0, 2, 6])
    assert merge_working(distances, build_tree(distances, "average"), 1).value == 4
