"""The distance table at any step, worked out from the clusters' members."""

from collections.abc import Iterator
from functools import cached_property, reduce
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints, ranges
from .cross import Strip, cross_strips
from .distances import Distances
from .engine.blocks import blocks
from .errors import InputError
from .interruption import checkpoint
from .metrics import squared_distance
from .rounding import key
from .tree import Tree
from .updates import replayed

_Run = tuple[int, int, int]
"""In a list of clusters: the place of one, and the start and stop of those it is paired with."""


class Pair(NamedTuple):
    """Two ids and how far apart they are."""

    a: int
    b: int
    value: float


class Table:
    """The linkage's value between the clusters that exist at a step, on the scale of the heights.

    It follows the linkage's definition and not its update formula, so it checks the tree. A
    linkage that has only that formula is worked out by it.

    Attributes:
        clusters: (K,) the ids in the table's order, which puts the newest cluster last.

    >>> from hclust_core import build_tree
    >>> distances = Distances.of_points([0, 2, 5, 9])
    >>> table = Table(distances, build_tree(distances, "average"), step=1)
    >>> table.clusters.tolist(), table.rows([4]).tolist()
    ([2, 3, 4], [[4.0, 8.0, 0.0]])
    >>> table.closest_pairs(2)
    [Pair(a=2, b=3, value=4.0), Pair(a=2, b=4, value=4.0)]
    """

    def __init__(self, distances: Distances, tree: Tree, step: int) -> None:
        if not 0 <= step < tree.n:
            raise InputError(f"The step must be in 0..{tree.n - 1}, not {step}.")
        if distances.metric is None and distances.points is not None:
            distances = distances.without_points  # their centres would not have these distances
        self.distances, self.tree, self.step = distances, tree, step
        self.clusters = tree.clusters_at(step)
        self._sizes = tree.sizes[self.clusters]

    @cached_property
    def weights(self) -> Floats:
        """(n,) each row's share in its cluster's mean or centre. A cluster's add up to 1."""
        tree = self.tree
        children = tree.children[: self.step]
        shares = np.broadcast_to(tree.linkage.share(*tree.sizes[children].T), self.step).tolist()
        weights = [1.0] * (tree.n + self.step)
        for merge, (a, b) in reversed(list(enumerate(children.tolist()))):
            weights[b] = weights[tree.n + merge] * shares[merge]
            weights[a] = weights[tree.n + merge] - weights[b]
        return np.array(weights[: tree.n])

    def rows(self, clusters: ArrayLike) -> Floats:
        """(len(clusters), K) from some of the clusters to all of them."""
        slots, count = self._slots(clusters), len(self.clusters)
        runs = [(slot, 0, count) for slot in slots.tolist()]
        values = np.array(list(self._entries(np.arange(count), runs)))
        values[np.arange(len(slots)), slots] = 0
        return values

    def square(self) -> Floats:
        """(K, K) the whole table."""
        count = len(self.clusters)
        table = np.zeros((count, count))
        runs = [(slot, slot + 1, count) for slot in range(count - 1)]
        for slot, values in enumerate(self._entries(np.arange(count), runs)):
            table[slot, slot + 1 :] = table[slot + 1 :, slot] = values
        return table

    def value(self, a: int, b: int) -> float:
        """The entry for two different clusters."""
        (values,) = self._entries(self._slots([a, b]), [(0, 1, 2)])
        return float(values[0])

    def closest_pairs(
        self, count: int, up_to: float = np.inf, without: tuple[int, int] | None = None
    ) -> list[Pair]:
        """The `count` smallest entries that are not above `up_to`, smallest first.

        The pair `without` is left out.
        """
        # No merge is higher than a pair that is still waiting. So the closest pairs are in the
        # rows of the clusters that merge soonest, and the other rows need not be computed.
        ends = self.tree.absorbed_by[self.clusters]
        order, ceiling = np.argsort(ends, kind="stable"), key(up_to)
        reached = key(np.maximum.accumulate(self.tree.heights[self.step :]))
        floors = np.append(reached[ends[order[:-1]] - self.step], np.inf)
        ids, unwanted = self.clusters[order], set(without or ())
        runs = [(at, at + 1, len(order)) for at in np.flatnonzero(floors[:-1] <= ceiling).tolist()]
        if runs and unwanted == set(ids[:2].tolist()):
            # The next merge is often most of the work, so it is not even measured.
            runs[:1] = [(0, 2, len(order))] if len(order) > 2 else []

        found: list[tuple[float, Pair]] = []
        for place, values in enumerate(self._entries(order, runs)):
            others, keys = ids[runs[place][1] :], key(values)
            for at in np.lexsort((others, keys))[: count + 1]:
                a, b = sorted((int(ids[place]), int(others[at])))
                if keys[at] <= ceiling and {a, b} != unwanted:
                    found.append((float(keys[at]), Pair(a, b, float(values[at]))))
            found = sorted(found)[:count]
            if len(found) == count and all(level <= floors[place + 1] for level, _ in found):
                break
        return [pair for _, pair in found]

    def distinct_members(self, clusters: ArrayLike) -> tuple[Ints, Ints]:
        """The rows of some clusters, one cluster after another, and the bounds between them.

        Equal rows count once: the earliest stands for the rest.
        """
        rows, counts = self._distinct
        slots = np.searchsorted(self.clusters, clusters)
        starts, counts = (np.cumsum(counts) - counts)[slots], counts[slots]
        return rows[ranges(starts, counts)], np.append(0, np.cumsum(counts))

    def gathered(self, amounts: Floats) -> Floats:
        """(n,) each row's amount, moved to the row that stands for it."""
        return np.asarray(np.bincount(self._stand_ins, amounts, self.tree.n), dtype=np.float64)

    @cached_property
    def _stand_ins(self) -> Ints:
        """(n,) the earliest row of its cluster that equals each row, as the first merges show."""
        if self.distances.points is None:  # in a matrix, rows that are 0 apart can still differ
            return np.arange(self.tree.n)
        repeats = np.logical_and.accumulate(self.tree.heights[: self.step] == 0).sum()
        return self.tree.first_rows[self.tree.ids_at(int(repeats))]

    @cached_property
    def _distinct(self) -> tuple[Ints, Ints]:
        """The stand-ins, cluster by cluster, and how many each cluster has."""
        rows = np.flatnonzero(self._stand_ins == np.arange(self.tree.n))
        slots = np.searchsorted(self.clusters, self.tree.ids_at(self.step)[rows])
        return rows[np.argsort(slots, kind="stable")], np.bincount(slots)

    def _slots(self, clusters: ArrayLike) -> Ints:
        ids = np.asarray(clusters, dtype=np.intp)
        if not np.isin(ids, self.clusters).all():
            raise InputError(f"Not all of the clusters {ids.tolist()} exist at step {self.step}.")
        return np.searchsorted(self.clusters, ids)

    def _entries(self, slots: Ints, runs: list[_Run]) -> Iterator[Floats]:
        """Each run's entries, among the clusters at these places in the table."""
        linkage, sizes = self.tree.linkage, self._sizes[slots].astype(float)
        if not runs:
            return
        if linkage.centre_weight:
            gaps = self._gaps_in_matrix if self.distances.points is None else self._gaps_in_space
            for (at, start, stop), squares in zip(runs, gaps(slots, runs), strict=True):
                yield linkage.height(linkage.centre_weight(sizes[at], sizes[start:stop]) * squares)
        elif linkage.pool:
            yield from self._pooled(linkage.pool, slots, runs)
        else:
            table = replayed(self.distances, self.tree, self.clusters[slots])
            yield from (table[at, start:stop] for at, start, stop in runs)

    def _pooled(
        self, pool: np.ufunc, slots: Ints, runs: list[_Run], squared: bool = False
    ) -> Iterator[Floats]:
        """The cross distances' minimum, maximum or (for `np.add`) weighted mean."""
        rows, bounds = self.distinct_members(self.clusters[slots])
        weights = self.gathered(self.weights)[rows] if pool is np.add else np.ones(len(rows))
        spans = (
            (np.arange(bounds[at], bounds[at + 1]), slice(bounds[start], bounds[stop]))
            for at, start, stop in runs
        )

        def by_column(strip: Strip) -> Floats:
            if pool is not np.add:
                return np.asarray(pool.reduce(strip.values))
            values = np.square(strip.values) if squared else strip.values
            return np.asarray(np.einsum("i,ij", weights[strip.places], values))

        for run, strips in groupby(cross_strips(self.distances, rows, spans), lambda s: s.span):
            _, start, stop = runs[run]
            pooled = reduce(pool, map(by_column, strips)) * weights[bounds[start] : bounds[stop]]
            yield pool.reduceat(pooled, bounds[start:stop] - bounds[start])

    def _gaps_in_matrix(self, slots: Ints, runs: list[_Run]) -> Iterator[Floats]:
        """The squared distances between centres: the cross pairs' mean less the two spreads."""
        spreads, several = np.zeros(len(slots)), np.flatnonzero(self._sizes[slots] > 1)
        own = [(at, at, at + 1) for at in several.tolist()]
        spreads[several] = [mean[0] / 2 for mean in self._pooled(np.add, slots, own, squared=True)]
        across = self._pooled(np.add, slots, runs, squared=True)
        for (at, start, stop), means in zip(runs, across, strict=True):
            yield np.maximum(means - spreads[at] - spreads[start:stop], 0)

    def _gaps_in_space(self, slots: Ints, runs: list[_Run]) -> Iterator[Floats]:
        """The squared distances between centres."""
        anchors, offsets = self._centres(slots)
        for at, start, stop in runs:
            squares = np.empty(stop - start)
            for part in blocks(stop - start, anchors.shape[1]):
                checkpoint()
                others = slice(start + part.start, start + part.stop)
                moved = anchors[others] - anchors[at] + offsets[others]
                squares[part] = squared_distance(moved, offsets[at])
            yield squares

    def _centres(self, slots: Ints) -> tuple[Floats, Floats]:
        """Each as a member plus an offset, which keeps its digits however far it is from zero."""
        rows, bounds = self.distinct_members(self.clusters[slots])
        points, weights = self.distances.values, self.gathered(self.weights)
        anchors = points[rows[bounds[:-1]]]
        offsets = np.zeros(anchors.shape)
        for at in np.flatnonzero(np.diff(bounds) > 1).tolist():
            members = rows[bounds[at] : bounds[at + 1]]
            for part in blocks(len(members), points.shape[1]):
                checkpoint()
                some = members[part]
                offsets[at] += np.einsum("i,ij", weights[some], points[some] - anchors[at])
        return anchors, offsets
