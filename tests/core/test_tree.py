from itertools import pairwise

import numpy as np
import pytest
from scipy.cluster import hierarchy

from hclust_core import LINKAGES, InputError, agglomerate

POINTS = np.random.default_rng(0).normal(size=(40, 2))


def same_groups(numbers, others):
    return len(set(numbers)) == len(set(others)) == len(set(zip(numbers, others, strict=True)))


@pytest.mark.parametrize(
    ("points", "cut", "numbers"),
    [
        ([0, 2, 10, 12], {"k": 3}, [1, 1, 2, 3]),
        ([0, 3, 10], {"height": 3}, [1, 1, 2]),
        ([0, 3, 10], {"height": 2.999999}, [1, 3, 2]),
        ([0, 3, 10], {"height": -1}, [1, 3, 2]),
        ([0, 3, 10], {"height": np.inf}, [1, 1, 1]),
        ([0.1, 0.2, 0.3, 0.4], {"height": 0.1}, [1, 1, 1, 1]),
        ([4, 4, 4, 9], {"k": 4}, [1, 4, 3, 2]),
        ([4, 4, 4, 9], {"height": 0}, [1, 1, 1, 2]),
        ([0, 50, 1, 52, 20], {"k": 3}, [1, 2, 1, 2, 3]),
    ],
)
def test_cuts(points, cut, numbers):
    assert agglomerate(points, "single").cut(**cut).tolist() == numbers


@pytest.mark.parametrize("k", [0, 5, 1.5, True])
def test_k_out_of_range(k):
    with pytest.raises(InputError, match=r"1\.\.3"):
        agglomerate([0, 3, 10]).cut(k=k)


@pytest.mark.parametrize("cut", [{}, {"k": 2, "height": 1}, {"height": np.nan}, {"height": "2"}])
def test_a_cut_needs_one_number(cut):
    with pytest.raises(InputError, match="height"):
        agglomerate([0, 3, 10]).cut(**cut)


def test_a_tie_leaves_a_step_that_no_line_selects():
    assert agglomerate([0, 2, 10, 12], "single").ruler.reachable.tolist() == [1, 0, 1, 1]


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("points", [POINTS, POINTS.round(), np.zeros(4)])
def test_a_resting_line_selects_its_step_if_any_line_does(points, linkage):
    ruler = agglomerate(points, linkage).ruler
    selected = [ruler.step_at(line) == step for step, line in enumerate(ruler.lines)]
    assert selected == ruler.reachable.tolist()
    assert ruler.lines[-1] > 0


@pytest.mark.parametrize("linkage", LINKAGES)
def test_one_more_cluster_renumbers_only_the_smaller_part(linkage):
    tree = agglomerate(POINTS, linkage)
    for before, after in pairwise(tree.cut(k=k) for k in range(1, tree.n + 1)):
        moved = before != after
        [parent] = set(before[moved])
        assert set(after[moved]) == {before.max() + 1}
        assert moved.sum() <= (after == parent).sum()


def test_twelve_pairs_get_twelve_numbers():
    numbers = agglomerate(np.add.outer(100 * np.arange(12), [0, 1]).ravel(), "single").cut(k=12)
    assert sorted(numbers[::2]) == list(range(1, 13))
    assert numbers[::2].tolist() == numbers[1::2].tolist()


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "ward"])
def test_scipy_cuts_the_exported_tree_alike(linkage):
    tree = agglomerate(POINTS, linkage)
    matrix = tree.to_scipy()
    assert hierarchy.is_valid_linkage(matrix)
    for k in range(1, tree.n):
        assert same_groups(tree.cut(k=k), hierarchy.fcluster(matrix, k, "maxclust"))


def test_each_cluster_is_a_run_of_leaves_led_by_its_earliest_row():
    tree = agglomerate(POINTS)
    positions = np.argsort(tree.leaf_order)
    members = [[row] for row in range(tree.n)]
    for a, b in tree.children:
        members.append(sorted(members[a] + members[b]))
    for cluster, rows in enumerate(members):
        assert tree.members(cluster).tolist() == rows
        assert sorted(positions[rows] - positions[rows[0]]) == list(range(len(rows)))


def test_a_tree_cannot_be_changed():
    tree = agglomerate(POINTS)
    for array in (tree.heights, tree.children, tree.leaf_order, tree.sizes):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
