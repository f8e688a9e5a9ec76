"""Which cuts depend on how ties were taken.

A step is decided by ties only on a witness: a valid order of merges with other clusters there. It
is independent of ties only on a proof. At any other step, ties may have decided the clusters.
"""

from dataclasses import replace
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from .arrays import Bools, Floats, Ints
from .distances import Distances
from .engine import Progress, find_merges
from .engine.blocks import blocks
from .engine.pairwise import pairwise
from .linkages import Linkage
from .possible_clusters import find_invariant_steps
from .rounding import key
from .table import Table
from .tie_orders import Orders, Tags
from .tree import Tree
from .updates import replayed

_MAX_PROOF_CLUSTERS = 1500
_SEARCHED_CLUSTERS = 150


class TieEffect(IntEnum):
    """What is known about the effect of ties on the clusters at one step."""

    NONE = 0  # every valid order of merges has these clusters
    POSSIBLE = 1  # neither a proof nor a witness was found
    CERTAIN = 2  # some valid order has other clusters


def classify_tie_effects(distances: Distances, tree: Tree) -> NDArray[np.uint8]:
    """(n,) by step, the `TieEffect` on the clusters of `tree`.

    >>> from hclust_core import build_tree
    >>> distances = Distances.of_points([0, 2, 5, 9])
    >>> classify_tie_effects(distances, build_tree(distances, "average")).tolist()
    [0, 0, 2, 0]
    """
    # The cheapest evidence comes first, and each stage runs only while a step is unresolved.
    is_decided, is_proven = _between_tied_merges(tree), prove_tie_independence(distances, tree)
    if tree.n > _SEARCHED_CLUSTERS and not (is_decided | is_proven).all():
        is_decided |= _compare_row_orders(distances, tree)
    if not (is_decided | is_proven).all():
        _search_orders(distances, tree, is_decided, is_proven)
    effects = np.select(
        [is_decided, is_proven], [TieEffect.CERTAIN, TieEffect.NONE], TieEffect.POSSIBLE
    )
    return effects.astype(np.uint8)


def decided_by_ties(distances: Distances, tree: Tree) -> Bools:
    """(n,) by step, whether another way of taking the ties is known to give other clusters.

    True is certain. False includes `TieEffect.POSSIBLE`: see `classify_tie_effects`.
    """
    return np.asarray(classify_tie_effects(distances, tree) == TieEffect.CERTAIN)


def prove_tie_independence(distances: Distances, tree: Tree) -> Bools:
    """(n,) by step, whether every valid order of merges is proven to have the same clusters.

    It builds no other tree. Where the engine met no tie, it measures no distance either.
    """
    is_candidate = ~_between_tied_merges(tree)
    if tree.linkage.pool is np.minimum:
        return is_candidate  # single linkage's clusters below a line are the same in any order
    start, is_proven = _find_common_step(distances, tree), is_candidate.copy()
    is_proven[start + 1 : -1] = False
    if (is_candidate & ~is_proven).any() and tree.n - start <= _MAX_PROOF_CLUSTERS:
        is_proven[start:] |= is_candidate[start:] & find_invariant_steps(
            tree.linkage,
            _entries_at(distances, tree, start),
            tree.sizes[tree.clusters_at(start)],
            stop_at_tie=not _is_commutative(tree.linkage),
        )
    return is_proven


def _find_common_step(distances: Distances, tree: Tree) -> int:
    """A step, as late as is known, at which every valid order has the same clusters and table."""
    zero_count = int(np.count_nonzero(tree.heights == 0))
    if zero_count and not (
        _is_commutative(tree.linkage) and _are_members_identical(distances, tree, zero_count)
    ):
        return 0
    return max(zero_count, tree.tie_free_count)


def _are_members_identical(distances: Distances, tree: Tree, step: int) -> bool:
    """Whether each cluster at `step` holds equal rows. Zeros in a matrix do not imply that."""
    if distances.metric is not None:
        return True
    pairs, matrix = tree.first_rows[tree.children[:step]], distances.values
    return all(
        np.array_equal(key(matrix[pairs[block, 0]]), key(matrix[pairs[block, 1]]))
        for block in blocks(step, tree.n)
    )


def _is_commutative(linkage: Linkage) -> bool:
    """Whether the entry between two unions is independent of which was merged first.

    It is for every built-in linkage, but not for every update formula. Generic values test it.
    """
    entries, sizes = np.sqrt([[11.0, 13.0], [17.0, 19.0]]), np.array([[2.0, 3.0], [5.0, 7.0]])

    def merge_both(cross: Floats, heights: list[float], first: Floats, second: Floats) -> float:
        to_c, to_d = np.asarray(
            linkage.update(cross[0], cross[1], heights[0], first[0], first[1], second)
        )
        return float(linkage.update(to_c, to_d, heights[1], second[0], second[1], first.sum()))

    forward = merge_both(entries, [1.0, 2.0], sizes[0], sizes[1])
    backward = merge_both(entries.T, [2.0, 1.0], sizes[1], sizes[0])
    return bool(np.isclose(forward, backward, rtol=1e-12, atol=0))


def _compare_row_orders(distances: Distances, tree: Tree) -> Bools:
    """(n,) by step, whether reversed or shuffled rows give other clusters."""
    n, rng = tree.n, np.random.default_rng(0)
    tags = rng.integers(2**64, size=n, dtype=np.uint64)
    reference, differs = _fingerprints(tree, tags), np.zeros(n, dtype=bool)
    for rows in (np.arange(n)[::-1], rng.permutation(n)):
        other = _reclustered(distances, tree, rows)
        differs |= _between_tied_merges(other) | (_fingerprints(other, tags[rows]) != reference)
    return differs


def _search_orders(distances: Distances, tree: Tree, is_decided: Bools, is_proven: Bools) -> None:
    """Set `is_decided` where other orders differ, and `is_proven` where all orders were tried."""
    common_step = _find_common_step(distances, tree)
    start = max(common_step, tree.n - _SEARCHED_CLUSTERS)
    [open_steps] = np.nonzero(~(is_decided | is_proven) & (np.arange(tree.n) > start))
    if not open_steps.size:
        return
    if tree.linkage.follows_from_members and tree.linkage.weighs_by_size:
        # Equal clusters then have equal tables, so every order passes through a proven step.
        common_step = max(common_step, int(np.flatnonzero(is_proven[: open_steps[0]])[-1]))
        start = max(start, common_step)
    can_prove = start == common_step and _is_commutative(tree.linkage)
    rng = np.random.default_rng(0)
    tags = rng.integers(2**64, size=tree.n, dtype=np.uint64)
    reference, clusters = _fingerprints(tree, tags), tree.clusters_at(start)
    entries = _entries_at(distances, tree, start)
    orders = Orders(tree.linkage, entries, tree.sizes[clusters], _tags(tree, tags)[clusters], rng)
    for step in range(start + 1, open_steps[-1] + 1):
        had_choice = orders.merge()
        is_decided[step] |= (
            had_choice or (reference[start] + orders.fingerprints != reference[step]).any()
        )
        is_proven[step] |= can_prove and orders.is_exhaustive and not is_decided[step]


def _between_tied_merges(tree: Tree) -> Bools:
    """(n,) by step, whether the next merge shows that the last one had an equally close rival."""
    keys = key(tree.linkage.entries_of(tree.heights))
    tied = np.zeros(tree.n, dtype=bool)
    tied[1:-1] = keys[:-1] == keys[1:]
    if not tree.linkage.monotone:
        # Unless its parts coincide, a union can be closer to a third cluster than either was.
        takes_last_union = tree.children[1:, 1] == tree.n + np.arange(tree.n - 2)
        tied[1:-1] &= ~takes_last_union | (keys[1:] == 0)
    return tied


def _tags(tree: Tree, tags: Tags) -> Tags:
    """By id, the sum of the members' tags, modulo 2⁶⁴."""
    sums = tags.tolist()
    for a, b in tree.children.tolist():
        sums.append((sums[a] + sums[b]) % 2**64)
    return np.array(sums, dtype=np.uint64)


def _fingerprints(tree: Tree, tags: Tags) -> Tags:
    """(n,) by step, the sum of the products of tags over the pairs of rows that share a cluster.

    It depends on the clusters alone, so different fingerprints prove different clusters.
    """
    gains = _tags(tree, tags)[tree.children].prod(axis=1)
    return np.insert(gains.cumsum(), 0, 0)


def _reclustered(distances: Distances, tree: Tree, rows: Ints) -> Tree:
    """The tree of the rows in another order, in which the tie rule favours other pairs."""
    if distances.metric is None or distances.points is None:
        moved = replace(distances, values=distances.between(rows, rows))
    else:
        moved = replace(distances, points=distances.points[rows], values=distances.values[rows])
    # Not `build_tree`, which would copy a matrix again and judge its geometry by another sample.
    children, entries, _ = find_merges(moved, tree.linkage, Progress(None), overwrite=True)
    return Tree(children, tree.linkage.height(entries), tree.linkage)


def _entries_at(distances: Distances, tree: Tree, step: int) -> Floats:
    """(K, K) the table entries between the clusters at a step."""
    if distances.metric is None and not step:
        return tree.linkage.entry(distances.values)
    # While most clusters are left, replaying the merges is quicker than measuring each cluster.
    if tree.n <= _MAX_PROOF_CLUSTERS and step < tree.n / 2:
        return tree.linkage.entries_of(replayed(distances, tree, tree.clusters_at(step)))
    if (
        distances.metric is None
        or tree.heights[:step].any()
        or not tree.linkage.follows_from_members
    ):
        return tree.linkage.entries_of(Table(distances, tree, step).square())
    # Each cluster is one point, however often it repeats, and that is much quicker.
    clusters = tree.clusters_at(step)
    points, sizes = distances.values[tree.first_rows[clusters]], tree.sizes[clusters].astype(float)
    apart = pairwise(points, distances.metric, Progress(None))
    weight = tree.linkage.centre_weight
    return weight(sizes[:, None], sizes) * np.square(apart) if weight else apart
