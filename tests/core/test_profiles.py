"""What the clusters are, against pandas and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.feature_selection import f_classif
from sklearn.metrics import silhouette_samples

from hclust_core import Distances, InputError, agglomerate
from hclust_core.interruption import interruptible
from hclust_core.profiles import feature_order, membership, profile, sums_of_squares
from tests.memory import measure_peak_memory

from .samples import blobs

POINTS = blobs(np.random.default_rng(0), 500, 6)
GAPPY = np.where(np.random.default_rng(1).random(POINTS.shape) < 0.2, np.nan, POINTS)
TREE = agglomerate(POINTS, "ward")


@pytest.mark.parametrize("points", [POINTS, GAPPY], ids=["whole", "gaps"])
@pytest.mark.parametrize("k", [1, 5, 300])
def test_profiles_agree_with_pandas(points, k):
    frame, clusters = pd.DataFrame(points), TREE.cut(k=k)
    groups, found = frame.groupby(clusters), profile(points, clusters)
    assert found.sizes.tolist() == groups.size().tolist()
    np.testing.assert_allclose(found.means, groups.mean())
    np.testing.assert_allclose(found.overall, frame.mean())
    offsets = (groups.mean() - frame.mean()) / frame.std()
    np.testing.assert_allclose(found.offsets, offsets, atol=1e-12)
    within = ((frame - groups.transform("mean")) ** 2).sum()
    total = ((frame - frame.mean()) ** 2).sum()
    np.testing.assert_allclose(found.shares, 1 - within / total, atol=1e-12)


def test_features_are_ranked_as_an_analysis_of_variance_ranks_them():
    clusters = TREE.cut(k=4)
    expected = np.argsort(-f_classif(POINTS, clusters)[0])
    assert profile(POINTS, clusters).ranked.tolist() == expected.tolist()


def test_constant_and_empty_features_set_nothing_apart():
    found = profile([[0.1, np.nan, 1], [0.1, np.nan, 2], [0.1, np.nan, 9]], [1, 1, 2])
    assert found.offsets[:, 0].tolist() == found.shares[:2].tolist() == [0, 0]
    assert np.isnan(found.means[:, 1]).all()
    assert found.ranked.tolist() == [2, 0, 1]


@pytest.mark.parametrize("clusters", [[0, 1, 1], [1, 3, 3], [1, 2], ["a", "b", "b"]])
def test_cluster_numbers_must_run_from_one(clusters):
    with pytest.raises(InputError, match=r"3 numbers in 1\.\.K"):
        profile([1, 2, 3], clusters)


@pytest.mark.parametrize("as_matrix", [False, True])
@pytest.mark.parametrize("k", [2, 7, 300])
def test_medoids_and_silhouettes_agree_with_the_whole_table(k, as_matrix):
    table, clusters = squareform(pdist(POINTS)), TREE.cut(k=k)
    distances = Distances.of_matrix(table) if as_matrix else Distances.of_points(POINTS)
    found = membership(distances, clusters)
    expected = silhouette_samples(table, clusters, metric="precomputed")
    np.testing.assert_allclose(found.silhouettes, expected, atol=1e-12)
    for number, medoid in enumerate(found.medoids, start=1):
        rows = np.flatnonzero(clusters == number)
        assert medoid == rows[table[np.ix_(rows, rows)].sum(axis=1).argmin()]


def test_a_tied_medoid_is_the_earliest_row_and_one_cluster_scores_zero():
    found = membership(Distances.of_points([0.1, 0.3, 0.2, 0.4]), [1, 1, 1, 1])
    assert found.medoids.tolist() == [1]
    assert not found.silhouettes.any()


def test_a_sample_takes_some_of_every_cluster_and_scores_them_exactly():
    distances, clusters = Distances.of_points(POINTS), TREE.cut(k=20)
    whole, sample = membership(distances, clusters), membership(distances, clusters, most_each=20)
    taken = ~np.isnan(sample.silhouettes)
    assert (np.bincount(clusters[taken]) == np.minimum(np.bincount(clusters), 20)).all()
    np.testing.assert_allclose(sample.silhouettes[taken], whole.silhouettes[taken])
    assert clusters[sample.medoids].tolist() == list(range(1, 21))
    assert taken[sample.medoids].all()


def test_measuring_the_members_can_be_stopped():
    distances = Distances.of_points(POINTS)
    with interruptible(lambda: 1 / 0), pytest.raises(ZeroDivisionError):
        membership(distances, TREE.cut(k=3))


def test_sums_of_squares_are_the_running_total_of_wards_heights():
    found = sums_of_squares(POINTS, TREE, most=12)
    assert list(found) == list(range(1, 13))
    np.testing.assert_allclose(list(found.values()), TREE.heights.cumsum()[::-1][:12])
    assert sums_of_squares([0, 2], agglomerate([0, 2]), most=9) == {1: 2, 2: 0}


def test_sums_of_squares_leave_out_missing_values():
    frame = pd.DataFrame(GAPPY)
    for k, total in sums_of_squares(GAPPY, TREE, most=4).items():
        offsets = frame - frame.groupby(TREE.cut(k=k)).transform("mean")
        assert total == pytest.approx((offsets**2).sum().sum())


def test_correlated_features_end_up_side_by_side():
    rng = np.random.default_rng(2)
    points = np.tile(rng.normal(size=(50, 3)), 3) + rng.normal(0, 0.1, (50, 9))
    points[0, 0] = np.nan
    families = (feature_order(points * 10.0 ** np.arange(9)) % 3).reshape(3, 3)
    assert (families == families[:, :1]).all()
    assert feature_order([1, 2, 3]).tolist() == [0]


def test_a_sampled_feature_tree_keeps_correlated_features_together_in_bounded_memory():
    rng = np.random.default_rng(3)
    points = np.tile(rng.normal(size=(24, 4)), 1000) + rng.normal(0, 0.2, (24, 4000))
    with measure_peak_memory() as peak:
        order = feature_order(points, max_leaves=200)
    assert sorted(order.tolist()) == list(range(4000))
    assert np.count_nonzero(np.diff(order % 4)) == 3
    assert peak.bytes < 10e6  # the whole tree's table takes 128 MB


def test_profiles_of_wide_data_need_little_more_memory_than_their_result():
    points = np.random.default_rng(4).normal(size=(400, 2000))
    clusters = np.arange(400) % 2 + 1
    with measure_peak_memory() as peak:
        means = profile(points, clusters).means
    assert means == pytest.approx(pd.DataFrame(points).groupby(clusters).mean().to_numpy())
    assert peak.bytes < points.nbytes
