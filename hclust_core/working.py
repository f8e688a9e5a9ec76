"""The numbers that a student would write down for one merge."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints
from .cross import cross_strips
from .distances import Distances
from .engine.blocks import blocks
from .errors import InputError
from .interruption import checkpoint
from .table import Pair, Table
from .tree import Tree
from .updates import replayed
from .whole_tables import NewEntry


class _Summary(NamedTuple):
    """What the cross distances come to. The mean is weighted as the linkage weighs the rows."""

    closest: Pair
    farthest: Pair
    total: float
    mean: float


class Working:
    """Why two clusters in a table are as far apart as they are. Each part is computed when read.

    Attributes:
        clusters: the two ids. The one with the earliest row comes first, here and below.
        members: the rows in each.
    """

    def __init__(self, table: Table, a: int, b: int) -> None:
        self.table, self.tree, self.distances = table, table.tree, table.distances
        if a == b or not np.isin([a, b], table.clusters).all():
            raise InputError(f"{a} and {b} are not two clusters that exist at step {table.step}.")
        self.clusters = (a, b) if self.tree.first_rows[a] < self.tree.first_rows[b] else (b, a)
        self.members = self.tree.members(self.clusters[0]), self.tree.members(self.clusters[1])

    @cached_property
    def value(self) -> float:
        """The linkage's value for the pair: the height at which they would merge."""
        pool = self.tree.linkage.pool
        if pool is np.minimum:
            return self.closest.value
        if pool is np.maximum:
            return self.farthest.value
        return self._summary.mean if pool is np.add else self.table.value(*self.clusters)

    @property
    def cross(self) -> Floats:
        """(|A|, |B|) every cross distance. For large clusters, prefer the summaries below."""
        return self.distances.between(*self.members)

    @property
    def closest(self) -> Pair:
        """The two rows that decide single linkage."""
        return self._summary.closest

    @property
    def farthest(self) -> Pair:
        """The two rows that decide complete linkage."""
        return self._summary.farthest

    @property
    def total(self) -> float:
        """The sum of the cross distances."""
        return self._summary.total

    @cached_property
    def parts(self) -> list[Pair]:
        """From each part of the newer cluster to the older one. Empty for two observations."""
        older, newer = sorted(self.clusters)
        if newer < self.tree.n:
            return []
        before = Table(self.distances, self.tree, newer - self.tree.n)
        parts = self.tree.layout.sides[newer - self.tree.n].tolist()
        return [Pair(part, older, Working(before, part, older).value) for part in parts]

    @cached_property
    def last_update(self) -> NewEntry:
        """The update that gave the pair its value, when the newer cluster was made of its parts."""
        older, newer = sorted(self.clusters)
        three = np.append(self.tree.layout.sides[newer - self.tree.n], older)
        if self.tree.linkage.follows_from_members:
            a, b = (part.value for part in self.parts)
            ab = float(self.tree.heights[newer - self.tree.n])
        else:
            (_, ab, a), (_, _, b), _ = replayed(self.distances, self.tree, three).tolist()
        return NewEntry(self.value, (a, b, ab), tuple(self.tree.sizes[three].tolist()))

    def centres(self, points: Floats) -> Floats:
        """(2, d) the two centres among (n, d) points, or among any linear view of them."""
        return np.array([self.table.weights[rows] @ points[rows] for rows in self.members])

    @cached_property
    def sums_of_squares(self) -> list[float]:
        """Within the first cluster, within the second, and within their union."""
        return [self._sum_of_squares(rows) for rows in (*self.members, np.hstack(self.members))]

    def _sum_of_squares(self, rows: Ints) -> float:
        points, total = self.distances.points, 0.0
        if points is None:
            everything = np.arange(len(rows)), slice(0, len(rows))
            for strip in cross_strips(self.distances, rows, [everything]):
                total += np.square(strip.values).sum()
            return float(total) / (2 * len(rows))
        for columns in blocks(points.shape[1], len(rows)):
            checkpoint()
            offsets = points[rows, columns] - points[rows[0], columns]
            total += np.square(offsets - offsets.mean(axis=0)).sum()
        return float(total)

    @cached_property
    def _summary(self) -> _Summary:
        """One pass serves every summary, since measuring costs far more than any of them."""
        rows, (_, split, end) = self.table.distinct_members(self.clusters)
        counts = self.table.gathered(np.ones(self.tree.n))[rows]
        weights = self.table.gathered(self.table.weights)[rows]
        lows, highs, total, mean = [], [], 0.0, 0.0
        span = np.arange(split), slice(split, end)
        for _, places, values in cross_strips(self.distances, rows, [span]):
            a, b = rows[places], rows[split:]
            lows.append(_pair_at(int(values.argmin()), a, b, values))
            highs.append(_pair_at(int(values.argmax()), a, b, values))
            total += (np.einsum("i,ij", counts[places], values) * counts[split:]).sum()
            mean += (np.einsum("i,ij", weights[places], values) * weights[split:]).sum()
        return _Summary(
            min(lows, key=lambda pair: pair.value),
            max(highs, key=lambda pair: pair.value),
            float(total),
            float(mean),
        )


def _pair_at(cell: int, a: Ints, b: Ints, values: Floats) -> Pair:
    i, j = divmod(cell, len(b))
    return Pair(int(a[i]), int(b[j]), float(values[i, j]))


def merge_working(distances: Distances, tree: Tree, merge: int) -> Working:
    """The working of a merge, counted from 0.

    >>> from hclust_core import build_tree
    >>> distances = Distances.of_points([0, 2, 5, 9])
    >>> working = merge_working(distances, build_tree(distances, "ward"), merge=2)
    >>> working.centres(distances.points).tolist(), working.sums_of_squares, working.value
    ([[1.0], [7.0]], [2.0, 8.0, 46.0], 36.0)
    """
    if not 0 <= merge < tree.n - 1:
        raise InputError(f"The merge must be in 0..{tree.n - 2}, not {merge}.")
    return Working(Table(distances, tree, merge), *tree.children[merge].tolist())


def rivals(working: Working, most: int) -> list[Pair]:
    """Up to `most` other pairs in the table that tie with this one for the closest."""
    height = working.tree.heights[working.table.step]
    return working.table.closest_pairs(most, up_to=height, without=working.clusters)


def direct_comparisons(n: int, step: int) -> int:
    """The pairs that the direct method has compared after `step` merges of n observations.

    >>> direct_comparisons(6, 1), direct_comparisons(6, 5)
    (15, 35)
    """
    left = n - step
    return (n**3 - n - (left**3 - left)) // 6


def direct_storage(n: int) -> tuple[int, int]:
    """The distances that the direct method needs for n observations, and their size in bytes.

    >>> direct_storage(6)
    (15, 120)
    """
    pairs = n * (n - 1) // 2
    return pairs, pairs * np.dtype(np.float64).itemsize
