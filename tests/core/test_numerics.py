"""Inputs on which floating point tempts a wrong answer."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from hclust_core import LINKAGES, InputError, agglomerate

MONOTONE = [name for name, linkage in LINKAGES.items() if linkage.monotone]


@pytest.mark.parametrize(
    ("points", "linkage", "heights"),
    [
        ([4, 4, 4, 9], "single", [0, 0, 5]),
        (1.7e9 + np.array([0, 1, 5]), "single", [1, 4]),
        (1.7e9 + np.array([0, 1, 5]), "ward", [0.5, 13.5]),
        ([0, 0.001, 0.003, 1e6, 1e6 + 0.004], "single", [0.001, 0.002, 0.004, 1e6 - 0.003]),
        ([0, 1e100, 3e100], "ward", [5e199, 25e200 / 6]),
        ([0, 1e-100, 3e-100], "ward", [5e-201, 25e-200 / 6]),
        ([[1e-300, 0], [0, 2]], "single", [2]),
        ([[0, 0], [6, 0], [3, 7]], "centroid", [6, 7]),
        ([[0, 0], [3, 4]], "average", [5]),
        ([0.0, -0.0, 0.0, 1], "complete", [0, 0, 1]),
    ],
)
def test_heights(points, linkage, heights):
    np.testing.assert_allclose(agglomerate(points, linkage).heights, heights, rtol=1e-6)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize(("scale", "cause"), [(1e200, "too large"), (1e-200, "too small")])
def test_values_whose_squares_leave_the_floats_are_refused(scale, cause, linkage):
    with pytest.raises(InputError, match=f"{cause}.*Rescale"):
        agglomerate(np.array([0, 1, 3]) * scale, linkage)


def test_a_tiny_matrix_is_refused_only_if_it_must_be_squared():
    tiny = [1e-200, 3e-200, 2e-200]
    assert agglomerate(distances=tiny, linkage="single").heights.tolist() == [1e-200, 2e-200]
    with pytest.raises(InputError, match=r"rows 1 and 2.*too small"):
        agglomerate(distances=tiny, linkage="ward")


@pytest.mark.parametrize("linkage", MONOTONE)
@pytest.mark.parametrize("n", [4, 40])
def test_round_off_makes_no_inversion(n, linkage):
    tree = agglomerate(distances=0.7 * (1 - np.eye(n)), linkage=linkage)
    assert tree.heights == pytest.approx([float(tree.linkage.entry(0.7))] * (n - 1))
    assert (np.diff(tree.heights) >= 0).all()


def test_a_distance_of_minus_zero_is_the_shortest():
    matrix = [[0, 2, -0.0], [2, 0, 1], [-0.0, 1, 0]]
    assert agglomerate(distances=matrix, linkage="single").heights.tolist() == [0, 1]


def test_ward_on_a_euclidean_matrix():
    condensed = pdist([[0], [2], [5], [9]])
    assert agglomerate(distances=condensed, linkage="ward").heights == pytest.approx([2, 8, 36])


@pytest.mark.parametrize("linkage", LINKAGES)
def test_many_equal_rows(linkage):
    tree = agglomerate(np.full((5000, 2), 0.1), linkage)
    assert not tree.heights.any()
    assert tree.children.ravel().tolist() == list(range(9998))
    assert len(set(tree.cut(k=5000))) == 5000


def test_a_deep_chain():
    tree = agglomerate(np.arange(5000) ** 2, "single")
    assert tree.heights.tolist() == list(range(1, 9998, 2))
    assert tree.leaf_order.tolist() == list(range(5000))
    assert tree.cut(k=3).tolist() == [1] * 4998 + [3, 2]
    assert tree.to_scipy()[-1, 3] == 5000
