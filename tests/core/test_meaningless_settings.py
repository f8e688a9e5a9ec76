"""Settings that would erase what a metric compares are refused, and the others match SciPy."""

import itertools

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore

from hclust_core import METRICS, TRANSFORMS, Distances, InputError

COUNTS = np.random.default_rng(1).integers(4, size=(9, 7)).astype(float)
REFUSED = {
    *itertools.product(["jaccard", "braycurtis"], [None, *TRANSFORMS], [True]),
    *itertools.product(["hamming"], ["hellinger", "chord"], [False, True]),
}


def compute_distances(points, metric, **settings):
    rows = range(len(points))
    return squareform(
        Distances.of_points(points, metric, **settings).between(rows, rows), checks=False
    )


@pytest.mark.parametrize("metric", METRICS)
def test_each_combination_is_refused_or_tells_rows_apart(metric):
    for transform, standardise in itertools.product([None, *TRANSFORMS], [False, True]):
        settings = {"transform": transform, "standardise": standardise}
        if (metric, transform, standardise) in REFUSED:
            with pytest.raises(InputError, match=f"{METRICS[metric].title} distance needs"):
                compute_distances(COUNTS, metric, **settings)
            continue
        actual = compute_distances(COUNTS, metric, **settings)
        assert np.ptp(actual) > 0.1
        if metric in ("jaccard", "hamming"):
            expected = pdist(COUNTS != 0 if metric == "jaccard" else COUNTS, metric)
            np.testing.assert_allclose(actual, expected)


def test_standardising_leaves_gower_distances_as_they_are():
    points = np.column_stack([COUNTS[:, :2], np.arange(9) % 3])
    amounts = pdist(COUNTS[:, :2] / np.ptp(COUNTS[:, :2], axis=0), "cityblock")
    expected = (amounts + pdist(points[:, 2:], "hamming")) / 3
    actual = compute_distances(points, "gower", standardise=True, categorical=[2])
    np.testing.assert_allclose(actual, expected)


@pytest.mark.parametrize(
    ("points", "metric", "settings", "message"),
    [
        (COUNTS + 1, "jaccard", {}, "every distance would be 0"),
        ([1, 2, 4], "cosine", {}, "at least 2 columns"),
        ([1, 2, 4], "euclidean", {"transform": "chord"}, "at least 2 numeric columns"),
        (
            [[1, 0], [5, 0], [9, 1]],
            "gower",
            {"transform": "hellinger", "categorical": [1]},
            "at least 2 numeric columns",
        ),
        (
            [[0.1, 0.9], [0.2, 0.8], [0.3, 0.7]],
            "cosine",
            {"standardise": True},
            "row 2 .* is all zeros",
        ),
        (
            [[0.1, 0.7], [0.2, 1.4], [0.7, 4.9]],
            "correlation",
            {"standardise": True},
            "does not vary",
        ),
    ],
)
def test_settings_that_erase_these_data_are_refused(points, metric, settings, message):
    with pytest.raises(InputError, match=message):
        Distances.of_points(points, metric, **settings)


@pytest.mark.parametrize(("metric", "standardise"), [("gower", False), ("euclidean", True)])
def test_round_off_in_a_constant_share_is_not_scaled_up(metric, standardise):
    others = np.random.default_rng(2).random((20, 2))
    points = np.column_stack([others.sum(axis=1) * 0.7, others])
    assert 0 < np.ptp(np.sqrt(points[:, 0] / points.sum(axis=1))) < 1e-15
    varying = np.sqrt(points / points.sum(axis=1, keepdims=True))[:, 1:]
    if standardise:
        expected = pdist(zscore(varying, ddof=1))
    else:
        expected = pdist(varying / np.ptp(varying, axis=0), "cityblock") / 3
    actual = compute_distances(points, metric, transform="hellinger", standardise=standardise)
    np.testing.assert_allclose(actual, expected)
