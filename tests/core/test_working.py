import numpy as np
import pytest
from scipy.spatial.distance import pdist

from hclust_core import LINKAGES, Distances, InputError, build_tree, direct_method
from hclust_core.rounding import key
from hclust_core.table import Table
from hclust_core.working import direct_comparisons, merge_working, rivals

from .samples import TIE_HEAVY, blobs

SHAPES = {
    "blobs": blobs,
    **{name: TIE_HEAVY[name] for name in ("rounded", "far groups", "lattice")},
}


def clustered(points, linkage, as_matrix=False):
    distances = Distances.of_matrix(pdist(points)) if as_matrix else Distances.of_points(points)
    return distances, build_tree(distances, linkage)


@pytest.mark.parametrize("as_matrix", [False, True])
@pytest.mark.parametrize("linkage", LINKAGES)
def test_the_definition_gives_every_height(linkage, as_matrix):
    distances, tree = clustered(blobs(np.random.default_rng(1), 40, 3), linkage, as_matrix)
    values = [merge_working(distances, tree, merge).value for merge in range(39)]
    np.testing.assert_allclose(values, tree.heights, rtol=1e-9)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("linkage", LINKAGES)
def test_the_closest_pairs_are_those_of_the_whole_table(linkage, shape):
    distances, tree = clustered(SHAPES[shape](np.random.default_rng(2), 30), linkage)
    for step in range(0, 29, 2):
        table = Table(distances, tree, step)
        entries = table.rows(table.clusters)[np.triu_indices(30 - step, 1)]
        found = [pair.value for pair in table.closest_pairs(5)]
        np.testing.assert_allclose(found, np.sort(entries)[:5], rtol=1e-9)
        assert found[0] == pytest.approx(tree.heights[step], rel=1e-9)


def test_the_evidence_for_the_four_profiles():
    working = merge_working(*clustered([0, 2, 5, 9], "average"), merge=2)
    assert working.cross.tolist() == [[5, 9], [3, 7]]
    assert (working.closest, working.farthest, working.total) == ((1, 2, 3), (0, 3, 9), 24)


@pytest.mark.parametrize("as_matrix", [False, True])
def test_wards_height_is_the_rise_in_the_sum_of_squares(as_matrix):
    distances, tree = clustered(blobs(np.random.default_rng(3), 25), "ward", as_matrix)
    for merge, height in enumerate(tree.heights):
        a, b, union = merge_working(distances, tree, merge).sums_of_squares
        assert union - a - b == pytest.approx(height)


def test_the_other_side_of_a_tie_gives_scipys_tree():
    distances, tree = clustered([0, 2, 5, 9], "average")
    assert [rivals(merge_working(distances, tree, m), 5) for m in range(3)] == [[], [(2, 4, 4)], []]
    other, _ = direct_method(distances, "average", prefer={1: (2, 4)})
    np.testing.assert_allclose(other.heights, [2, 4, 20 / 3])
    assert rivals(merge_working(distances, other, 1), 5) == [(2, 3, 4)]


def test_a_preferred_pair_that_is_not_closest_is_passed_over():
    tree, _ = direct_method(Distances.of_points([0, 2, 5, 9]), "single", prefer={0: (0, 3)})
    assert tree.children[0].tolist() == [0, 1]


@pytest.mark.parametrize("linkage", LINKAGES)
def test_every_tie_is_noticed(linkage):
    distances, tree = clustered(
        TIE_HEAVY["shuffled lattice"](np.random.default_rng(4), 16), linkage
    )
    for merge in range(15):
        working = merge_working(distances, tree, merge)
        entries = working.table.rows(working.table.clusters)[np.triu_indices(16 - merge, 1)]
        assert len(rivals(working, 3)) == min(3, (key(entries) == key(entries.min())).sum() - 1)


def test_the_count_of_comparisons_is_the_direct_methods():
    _, counted = direct_method(Distances.of_points(np.arange(17) ** 2), "single")
    assert direct_comparisons(17, 16) == counted
    assert direct_comparisons(17, 2) == 136 + 120


@pytest.mark.parametrize("merge", [-1, 3])
def test_a_merge_out_of_range_is_refused(merge):
    with pytest.raises(InputError, match=r"0\.\.2"):
        merge_working(*clustered([0, 2, 5, 9], "single"), merge)
