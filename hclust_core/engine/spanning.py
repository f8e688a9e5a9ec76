"""A minimum spanning tree, laid out as a line.

The points are put in an order in which every single-linkage cluster is a run, and the gap between
two neighbours in the line is the height at which they come together.
"""

from collections.abc import Iterator

import numpy as np

from ..arrays import Bools, Floats, Ints
from .progress import Progress
from .search import Pairs, Search

_REPORT_EVERY = 512


def line_from_table(table: Floats, progress: Progress) -> tuple[Ints, Floats]:
    """(m,) order and (m-1,) gaps by Prim's method, which visits the points in such an order."""
    count = len(table)
    to_tree = np.full(count, np.inf)
    # A visited point gets −1, which no minimum undoes. Read as unsigned integers, distances keep
    # their order and −1 comes after them all.
    unsigned = to_tree.view(np.uint64)
    point, order, gaps = 0, [0], []
    for step in range(count - 1):
        if step % _REPORT_EVERY == 0:
            progress(step / count)
        to_tree[point] = -1
        np.minimum(to_tree, table[point], out=to_tree)
        point = int(unsigned.argmin())
        order.append(point)
        gaps.append(to_tree[point])
    return np.array(order), np.array(gaps)


def line_from_search(search: Search, count: int, progress: Progress) -> tuple[Ints, Floats]:
    """(m,) order and (m-1,) gaps by Borůvka's method: all groups take their shortest way out."""
    groups, remaining = np.arange(count), count
    # A point's nearest outsider only gets farther as groups grow, so what is known stays a bound.
    floors, outsiders = np.zeros(count), np.arange(count)
    everyone, edges = np.arange(count), []
    while remaining > 1:
        progress(1 - np.log(remaining) / np.log(count))
        exits = _Exits(search, groups, remaining)
        exits.offer(everyone, outsiders, floors)
        queries = np.flatnonzero((groups[outsiders] == groups) & (floors < exits.reach(everyone)))

        floors[queries] = np.inf
        for points, others, lengths in exits.search_from(queries):
            np.minimum.at(floors, points, lengths)
            best = lengths == floors[points]
            outsiders[points[best]] = others[best]
        unanswered = queries[floors[queries] == np.inf]
        floors[unanswered] = exits.reach(unanswered)
        exits.offer(queries, outsiders[queries], floors[queries])

        targets, own = groups[exits.ends], np.arange(remaining)
        once = (targets[targets] != own) | (own < targets)
        edges.append((exits.starts[once], exits.ends[once], exits.lengths[once]))
        groups = _components(targets)[groups]
        remaining = int(groups.max()) + 1
    return _string_together(count, *map(np.concatenate, zip(*edges, strict=True)))


class _Exits:
    """By group, the shortest edge out of it that has been seen so far."""

    def __init__(self, search: Search, groups: Ints, count: int) -> None:
        self._search, self._groups = search, groups
        spans = zip(*search.spans(groups), strict=True)
        self._sole_groups = [np.where(least == most, least, -1) for least, most in spans]
        # Every pair between two far groups can be equally long, so ties are not followed up. Lone
        # points have few, and by choosing alike among them they join a lattice in one pass.
        self._beats = np.less_equal if count == len(groups) else np.less
        self.starts, self.ends = np.empty((2, count), dtype=np.intp)
        self.lengths = np.full(count, np.inf)

    def reach(self, points: Ints) -> Floats:
        """The length to beat from each point."""
        lengths: Floats = self.lengths.take(self._groups.take(points))
        return lengths

    def offer(self, points: Ints, others: Ints, lengths: Floats) -> None:
        """Keep any edge that is the shortest out of its group."""
        own = self._groups.take(points)
        short = (lengths <= self.lengths.take(own)) & (self._groups.take(others) != own)
        best = short.nonzero()[0]
        np.minimum.at(self.lengths, own[best], lengths[best])
        best = best[lengths[best] == self.lengths[own[best]]]
        self.starts[own[best]], self.ends[own[best]] = points[best], others[best]

    def search_from(self, queries: Ints) -> Iterator[Pairs]:
        """Batches of edges out of groups, with each query's shortest if that beats its reach."""
        mates, distances = self._search.tile_mates(queries)
        np.putmask(distances, self._groups.take(mates) == self._groups[queries, None], np.inf)
        closest = distances.argmin(axis=1) + np.arange(0, mates.size, mates.shape[1])
        self.offer(queries, mates.take(closest), distances.take(closest))
        batches = self._search.descend(queries, self.reach, self._near, self._probe)
        for points, others, lengths in batches:
            leaving = np.flatnonzero(self._groups.take(points) != self._groups.take(others))
            yield points.take(leaving), others.take(leaving), lengths.take(leaving)

    def _near(self, queries: Ints, level: int, nodes: Ints) -> Bools:
        own = self._groups.take(queries)
        near: Bools = self._beats(
            self._search.to_boxes(queries, level, nodes), self.lengths.take(own)
        )
        near &= self._sole_groups[level].take(nodes) != own
        return near

    def _probe(self, queries: Ints, level: int, nodes: Ints) -> Bools:
        """Any outsider bounds a group's exit, so try one point from each node."""
        self.offer(queries, *self._search.probe(queries, level, nodes))
        return np.ones(len(queries), dtype=bool)


def _components(targets: Ints) -> Ints:
    """Number the components of a graph in which each node points at one other."""
    lowest = np.arange(len(targets))
    for _ in range(len(targets).bit_length()):
        lowest, targets = np.minimum(lowest, lowest.take(targets)), targets.take(targets)
    # Every node now points into its component's cycle, whose lowest node names the component.
    names = lowest[targets]
    return np.asarray((np.cumsum(np.bincount(names) > 0) - 1)[names])


def _string_together(count: int, a: Ints, b: Ints, lengths: Floats) -> tuple[Ints, Floats]:
    """Join runs of points end to end, shortest edge first. A run is named by its first point."""
    by_length = np.argsort(lengths)
    heads, tails = list(range(count)), list(range(count))
    following, joining_edge = [0] * count, [0] * count
    first = 0
    for edge, i, j in zip(*np.array([by_length, a[by_length], b[by_length]]).tolist(), strict=True):
        while heads[i] != i:
            heads[i] = i = heads[heads[i]]
        while heads[j] != j:
            heads[j] = j = heads[heads[j]]
        if i != j:  # equal lengths can close a cycle
            following[tails[i]], joining_edge[j] = j, edge
            heads[j], tails[i], first = i, tails[j], i
    order = [first]
    for _ in range(count - 1):
        order.append(following[order[-1]])
    return np.array(order), lengths[np.array(joining_edge)[order[1:]]]
