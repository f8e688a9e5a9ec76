"""K-means, against scikit-learn."""

import numpy as np
import pytest
from sklearn.cluster import KMeans

from hclust_core import InputError
from hclust_core.interruption import interruptible
from hclust_core.kmeans import kmeans

from .samples import blobs


@pytest.mark.parametrize("k", [1, 3, 8])
@pytest.mark.parametrize("kind", ["blobs", "noise", "wide"])
def test_the_sum_of_squares_is_right_and_as_low_as_scikit_learns(kind, k):
    rng = np.random.default_rng(0)
    points = (
        rng.random((300, 3)) if kind == "noise" else blobs(rng, 300, 2 + 300 * (kind == "wide"))
    )
    clusters, total = kmeans(points, k)
    groups = [points[clusters == number] for number in range(1, k + 1)]
    assert total == pytest.approx(sum(((each - each.mean(axis=0)) ** 2).sum() for each in groups))
    assert total <= 1.02 * KMeans(k, n_init=10, random_state=0).fit(points).inertia_
    sizes = [len(each) for each in groups]
    assert sizes == sorted(sizes, reverse=True)


def test_the_seed_decides_the_result_and_the_origin_does_not():
    points = np.random.default_rng(1).integers(1000, size=(200, 2))
    first, again, other = (kmeans(points, 12, seed, starts=1).clusters for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()
    assert kmeans(points + 1e12, 12, 1, starts=1).clusters.tolist() == first.tolist()


@pytest.mark.parametrize("points", [[5, 5, 5, 5], [1, 1, 2, 2], [1, 2, 3, 4]])
@pytest.mark.parametrize("k", [3, 4])
def test_there_are_k_clusters_however_few_rows_differ(points, k):
    assert set(kmeans(points, k).clusters) == set(range(1, k + 1))


def test_a_missing_cell_counts_as_the_mean():
    assert kmeans([[0, 1], [0, np.nan], [9, 3]], 2).sum_of_squares == pytest.approx(0.5)


@pytest.mark.parametrize("k", [0, 4, 1.5, True])
def test_k_must_fit(k):
    with pytest.raises(InputError, match=r"in 1\.\.3"):
        kmeans([1, 2, 3], k)


def test_it_can_be_stopped():
    with interruptible(lambda: 1 / 0), pytest.raises(ZeroDivisionError):
        kmeans([1, 2, 3], 2)
