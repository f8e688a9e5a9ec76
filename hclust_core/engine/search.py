"""The neighbour search: a balanced k-d tree that all queries descend together."""

from collections.abc import Callable, Iterator

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..interruption import checkpoint
from ..metrics import Metric
from . import tuning
from .tiling import tile

Sieve = Callable[[Ints, int, Ints], Bools]
"""`(queries, level, nodes)` to whether each query is to enter its node."""

Pairs = tuple[Ints, Ints, Floats]
"""Points, other points, and the values between them."""

_THIN_EVERY = 3  # levels; more often costs more than it prunes


def _halves(queries: Ints) -> tuple[slice, slice]:
    """Cut near the middle, between two runs."""
    cut = np.argmax(queries == queries[len(queries) // 2]) or np.argmax(queries != queries[0])
    return slice(cut), slice(cut, None)


class Search:
    """Finds the points near given ones, under a convex metric.

    The children of node i are nodes 2i and 2i + 1 of the next level, and the leaves are tiles.
    Coordinates are held as (d, ...) arrays, so that numpy's inner loops are long.
    """

    def __init__(self, coordinates: Floats, metric: Metric) -> None:
        self._coordinates, self._metric = np.ascontiguousarray(coordinates), metric
        self._tiles, self._lows, self._highs = tile(self._coordinates)
        self._depth = len(self._lows) - 1
        self._tiled = self._coordinates.take(self._tiles, axis=1)
        self._homes = np.empty(coordinates.shape[1], dtype=np.intp)
        self._homes[self._tiles] = np.arange(len(self._tiles))[:, None]

    def tile_mates(self, queries: Ints) -> tuple[Ints, Floats]:
        """(len(queries), width) the points in each query's tile, and the distances to them."""
        return self._scan(queries, self._homes[queries])

    def within(self, queries: Ints, reach: Floats) -> Iterator[tuple[Ints, Ints]]:
        """Batches of (query, other point) for the pairs no farther apart than `reach[query]`.

        Each query's pairs form one run in one batch.
        """

        def near(queries: Ints, level: int, nodes: Ints) -> Bools:
            return self.to_boxes(queries, level, nodes) <= reach.take(queries)

        for points, others, _ in self.descend(queries, reach.take, near):
            apart = points != others
            yield points[apart], others[apart]

    def descend(
        self, queries: Ints, reach: Callable[[Ints], Floats], near: Sieve, thin: Sieve | None = None
    ) -> Iterator[Pairs]:
        """Batches of (query, point, distance) within reach, from the tiles that pass the sieves.

        `near` is asked at every level. `thin` may cost more: it is asked at some levels, about
        the nodes that are near.
        """
        # A few queries skip the top levels, where numpy's calls would cost more than their work.
        skipped = (tuning.BLOCK // 64 // (len(queries) + 1)).bit_length()
        level = max(0, min(self._depth, skipped) - 1)
        pending = [
            (level, queries.repeat(1 << level), np.tile(np.arange(1 << level), len(queries)))
        ]
        while pending:
            checkpoint()
            level, queries, nodes = pending.pop()
            if len(queries) > tuning.BLOCK // 4 and queries[0] != queries[-1]:
                pending += [(level, queries[half], nodes[half]) for half in _halves(queries)]
            elif level == self._depth:
                yield self._pairs_in_tiles(queries, nodes, reach(queries))
            else:
                level += 1
                queries, nodes = queries.repeat(2), (2 * nodes).repeat(2)
                nodes[1::2] += 1
                thinning = (self._depth - level) % _THIN_EVERY == 0
                for sieve in [near, thin] if thin and thinning else [near]:
                    kept = sieve(queries, level, nodes).nonzero()[0]
                    queries, nodes = queries.take(kept), nodes.take(kept)
                pending.append((level, queries, nodes))

    def spans(self, labels: Ints) -> tuple[list[Ints], list[Ints]]:
        """By level and node, the least and the greatest of its points' labels."""
        by_tile = labels.take(self._tiles.T)
        least, most = [by_tile.min(axis=0)], [by_tile.max(axis=0)]
        for _ in range(self._depth):
            least.insert(0, np.minimum(least[0][::2], least[0][1::2]))
            most.insert(0, np.maximum(most[0][::2], most[0][1::2]))
        return least, most

    def to_boxes(self, queries: Ints, level: int, nodes: Ints) -> Floats:
        """A lower bound on the distances from each query to the points of its node."""
        points = self._coordinates.take(queries, axis=1)
        nearest = np.maximum(points, self._lows[level].take(nodes, axis=1))
        np.minimum(nearest, self._highs[level].take(nodes, axis=1), out=nearest)
        return self._measure(points, nearest)

    def probe(self, queries: Ints, level: int, nodes: Ints) -> tuple[Ints, Floats]:
        """One point from each query's node, and the distance to it."""
        span = self._tiles.size >> level
        others = self._tiles.take(nodes * span + span // 2)
        ends = (self._coordinates.take(points, axis=1) for points in (queries, others))
        return others, self._measure(*ends)

    def _pairs_in_tiles(self, queries: Ints, tiles: Ints, reach: Floats) -> Pairs:
        others, distances = self._scan(queries, tiles)
        found = np.flatnonzero(distances <= reach[:, None])
        return queries.take(found // others.shape[1]), others.take(found), distances.take(found)

    def _scan(self, queries: Ints, tiles: Ints) -> tuple[Ints, Floats]:
        points = self._coordinates.take(queries, axis=1)[..., None]
        return self._tiles.take(tiles, axis=0), self._measure(
            points, self._tiled.take(tiles, axis=1)
        )

    def _measure(self, a: Floats, b: Floats) -> Floats:
        columns_last = (*range(1, a.ndim), 0)
        return self._metric.measure(a.transpose(columns_last), b.transpose(columns_last))
