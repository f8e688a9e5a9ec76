import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

from hclust_core import METRICS, Distances, agglomerate, standardise


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("shape", [(30, 3), (30, 300), (250, 12), (40, 600)])
def test_distances_agree_with_scipy(shape, metric):
    rng = np.random.default_rng(0)
    points = rng.normal(size=shape)
    if metric in ("hamming", "jaccard"):
        points = (points > 0.3).astype(float)
        points[:2] = 0
    if metric == "braycurtis":
        points = abs(points)
    rows, columns = rng.permutation(len(points))[:-5], np.arange(len(points))
    values, name = {
        "manhattan": (points, "cityblock"),
        "gower": (points / np.ptp(points, axis=0).clip(1e-9) / shape[1], "cityblock"),
        "spearman": (rankdata(points, axis=1), "correlation"),
    }.get(metric, (points, metric))
    expected = cdist(values[rows], values, name)
    block = Distances.of_points(points, metric).between(rows, columns)
    np.testing.assert_allclose(block, expected, atol=1e-12)


@pytest.mark.parametrize(
    ("metric", "points"),
    [
        ("cosine", [[1, 1, 1], [2, 2, 2]]),
        ("cosine", [[0.1, 0.2, 0.3], [1, 2, 3]]),
        ("cosine", [[1e-200, 2e-200], [1e100, 2e100]]),
        ("correlation", [[0.1, 0.2, 0.7], [13, 16, 31]]),
        ("spearman", [[0.1, 0.2, 0.7], [1, 50, 51]]),
        ("jaccard", [[0, 2, 5], [0, 1, 1]]),
    ],
)
def test_rows_that_are_alike_are_at_exactly_zero(metric, points):
    assert agglomerate(points, metric=metric).heights.tolist() == [0]


def test_a_block_needs_no_full_matrix():
    distances = Distances.of_points(np.arange(1_000_000))
    assert distances.between([5, 0], [999_999]).tolist() == [[999_994], [999_999]]


def test_standardising_divides_by_the_sample_deviation():
    points = np.random.default_rng(0).normal(5, 3, size=(20, 3))
    expected = (points - points.mean(axis=0)) / points.std(axis=0, ddof=1)
    for scale in (1, 1e200, 1e-200):
        np.testing.assert_allclose(standardise(points * scale), expected)


@pytest.mark.parametrize("constant", [7, 0.1, 0])
def test_a_constant_column_standardises_to_zeros(constant):
    points = [[1, constant], [2, constant], [3, constant]]
    assert standardise(points).tolist() == [[-1, 0], [0, 0], [1, 0]]
