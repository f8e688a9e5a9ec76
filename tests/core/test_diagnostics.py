import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score, silhouette_samples

from hclust_core import LINKAGES, Distances, agglomerate, build_tree, diagnostics
from hclust_core.agreement import adjusted_rand_index, first_difference

from .samples import blobs

POINTS = blobs(np.random.default_rng(5), 70, 3)
DISTANCES = Distances.of_points(POINTS)


@pytest.mark.parametrize("rows", [None, [3, 9, 40]])
@pytest.mark.parametrize("linkage", LINKAGES)
def test_silhouettes_agree_with_scikit_learn(linkage, rows):
    tree = build_tree(DISTANCES, linkage)
    scores = diagnostics.silhouettes(DISTANCES, tree, 20, rows)
    expected = {k: silhouette_samples(POINTS, tree.cut(k=k))[rows].mean() for k in range(2, 21)}
    assert scores == pytest.approx(expected)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_cophenetic_heights_and_correlation_agree_with_scipy(linkage):
    tree = build_tree(DISTANCES, linkage)
    correlation, heights = cophenet(tree.to_scipy(), pdist(POINTS))
    assert diagnostics.cophenetic_correlation(DISTANCES, tree) == pytest.approx(correlation)
    ours = np.append(tree.to_scipy()[:, 2], 0)[diagnostics.joining_merges(tree, 7)]
    np.testing.assert_allclose(ours, squareform(heights)[7])


@pytest.mark.parametrize("points", [[0, 1], [4, 4, 4], [0, 1, 2, 3]])
def test_the_correlation_is_undefined_when_nothing_varies(points):
    distances = Distances.of_points(points)
    assert np.isnan(diagnostics.cophenetic_correlation(distances, build_tree(distances, "single")))


@pytest.mark.parametrize("groups", [(1, 1), (1, 4), (3, 3), (30, 5), (1000, 1000)])
def test_the_adjusted_rand_index_agrees_with_scikit_learn(groups):
    rng = np.random.default_rng(6)
    a, b = (rng.integers(count, size=30) for count in groups)
    assert adjusted_rand_index(a, b) == pytest.approx(adjusted_rand_score(a, b))


def test_the_first_merge_where_linkages_part():
    single, complete, ward = (
        agglomerate([0, 2, 5, 9], each) for each in ("single", "complete", "ward")
    )
    assert (first_difference([single, complete, ward]), first_difference([complete, ward])) == (
        1,
        None,
    )


def test_round_off_and_inversions_are_not_gaps():
    assert diagnostics.widest_gaps([0.1, 0.30000000000000004 - 0.2, 10, 9]) == [
        (3, pytest.approx(9.9))
    ]


def test_only_the_stray_observation_joins_late():
    values = [0, 1, 2.1, 3.3, 10, 11.2, 12, 13.1]
    assert diagnostics.late_joiners(agglomerate(values)).tolist() == []
    assert diagnostics.late_joiners(agglomerate([*values, 60])).tolist() == [8]


def test_inversions_are_found():
    assert agglomerate([[0, 0], [10, 0], [5, 9]], "centroid").inversions.tolist() == [1]
    assert agglomerate(POINTS, "ward").inversions.tolist() == []


def test_a_flip_swaps_two_blocks_of_leaves():
    tree = agglomerate([1, 2, 4, 8, 11, 12], "single")
    assert tree.flipped([4]).leaf_order.tolist() == [3, 4, 5, 0, 1, 2]
    assert tree.flipped(range(5)).leaf_order.tolist() == [5, 4, 3, 2, 1, 0]
