"""The trees that ties allow, against every route through the direct method."""

from itertools import combinations

import numpy as np
import pytest

from hclust_core import LINKAGES, Distances, direct_method
from hclust_core.tied_trees import count_tied_trees, tied_trees


def on_a_grid(seed):
    cells = np.random.default_rng(seed).choice(9, 5, replace=False)
    return Distances.of_points(np.column_stack(np.divmod(cells, 3)))


def every_tree(distances, linkage, taken=()):
    merge = len(taken)
    tree, _ = direct_method(distances, linkage, dict(enumerate(taken)))
    if merge and tuple(tree.children[merge - 1]) != taken[-1]:
        return
    if merge == distances.n - 1:
        yield tree
        return
    for pair in combinations(sorted(tree.clusters_at(merge).tolist()), 2):
        yield from every_tree(distances, linkage, (*taken, pair))


def moves(trees):
    """Each partition that is reached, with a pair that merges in it and the height."""

    def sets(tree, ids):
        return frozenset(frozenset(tree.members(each).tolist()) for each in ids)

    return {
        (sets(tree, tree.clusters_at(at)), sets(tree, tree.children[at]), round(height, 8))
        for tree in trees
        for at, height in enumerate(tree.heights)
    }


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("seed", range(3))
def test_every_allowed_merge_is_in_some_tree_and_no_other_is(linkage, seed):
    distances = on_a_grid(seed)
    expected = list(every_tree(distances, linkage))
    found = list(tied_trees(distances, linkage))
    assert moves(tree for tree, _ in found) == moves(expected)
    assert found[0][0].children.tolist() == expected[0].children.tolist()
    assert count_tied_trees(distances, LINKAGES[linkage], 1000) == len(found)
    assert (found[0][1] > 0) == (len(expected) > 1)

    first = tuple(expected[-1].children[0].tolist())
    following = (tree for tree, _ in tied_trees(distances, linkage, [first[::-1]]))
    assert moves(following) == moves(every_tree(distances, linkage, (first,)))


def test_pairs_after_a_wrong_one_decide_nothing():
    distances = Distances.of_points([0, 1, 10, 12, 14])
    assert len(list(tied_trees(distances, "single", [(0, 1), (3, 4)]))) == 1
    assert len(list(tied_trees(distances, "single", [(0, 2), (3, 4)]))) == 2
