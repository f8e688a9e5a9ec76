"""Clusters known by their members: the early rounds of complete, average and weighted linkage.

While clusters are small, a few cross pairs settle each neighbour. The table is then needed only
for the clusters that are left.
"""

import numpy as np

from ..arrays import Floats, Ints, ranges
from ..checks import mirror
from ..linkages import Linkage
from ..metrics import Metric
from . import tuning
from .blocks import blocks
from .clusters import Slots
from .located import Located
from .pairwise import triangle_done
from .progress import Progress
from .table import WorkingTable


class Members(Located):
    """An entry pools the distances of the cross pairs. A cluster's points are stored together."""

    def __init__(
        self, linkage: Linkage, ids: Ints, sizes: Floats, points: Floats, metric: Metric
    ) -> None:
        super().__init__(linkage, ids, sizes, points, metric)
        assert linkage.pool
        self._pool = linkage.pool
        self._points = points.T.copy()
        self._weights = np.ones(len(points))
        self._starts, self._counts = np.arange(len(points)), np.ones(len(points), dtype=np.intp)

    def suits_rounds(self) -> bool:
        """Whether the clusters are still many and small enough to do without a table."""
        typical = np.average(self._counts, weights=self._counts)
        # Beyond the plane, centres rule out fewer neighbours and each cross pair costs more.
        most = tuning.POOLED_MEMBERS * min(1, 2 / len(self._points))
        return self.count >= tuning.SEARCH_ROWS and bool(typical <= most)

    def tabulate(self, progress: Progress) -> WorkingTable:
        """The same clusters with a table of their entries."""
        self.compact()
        entries = np.empty((self.count, self.count))
        points, weights = self._points.T, self._weights
        for slot, start in enumerate(self._starts.tolist()):
            if slot % 64 == 0:
                progress(triangle_done(start, len(points)))
            own = slice(start, start + self._counts[slot])
            block = self._metric.measure(points[own, None], points[start:])
            if self._pool is np.add:
                pooled = np.einsum("i,ij->j", weights[own], block) * weights[start:]
            else:
                pooled = self._pool.reduce(block)
            if len(pooled) > self.count - slot:
                pooled = self._pool.reduceat(pooled, self._starts[slot:] - start)
            entries[slot, slot:] = pooled
        mirror(entries)
        return WorkingTable(self.linkage, self.ids, self.sizes, entries)

    def between(self, a: Ints, b: Ints) -> Floats:
        """The entry from each slot in `a` to its counterpart in `b`, from their cross pairs."""
        entries = np.empty(len(a))
        pairs = self._counts[a] * self._counts[b]
        for part in blocks(len(a), int(pairs.mean()) if len(a) else 1):
            a_counts, b_counts = self._counts[a[part]], self._counts[b[part]]
            repeats = b_counts.repeat(a_counts)
            i = ranges(self._starts[a[part]], a_counts).repeat(repeats)
            j = ranges(self._starts[b[part]].repeat(a_counts), repeats)
            distances = self._metric.measure(
                self._points.take(i, axis=1).T, self._points.take(j, axis=1).T
            )
            if self._pool is np.add:
                distances *= self._weights[i] * self._weights[j]
            entries[part] = self._pool.reduceat(distances, np.cumsum(pairs[part]) - pairs[part])
        return entries

    def _reach(self, slots: Ints, entries: Floats) -> Floats:
        # The metric is convex, so the mean cross pair is no closer than the centres are.
        return entries

    def _join(self, a: Slots, b: Slots) -> None:
        super()._join(a, b)
        share = self.linkage.share(self.sizes[a], self.sizes[b])
        scales, homes = np.ones(len(self.ids)), np.arange(len(self.ids))
        scales[a], scales[b] = self.linkage.share(self.sizes[b], self.sizes[a]), share
        homes[b] = a
        homes = homes.repeat(self._counts)
        order = np.argsort(homes, kind="stable")
        self._points = self._points.take(order, axis=1)
        self._weights = (self._weights * scales.repeat(self._counts))[order]
        self._counts = np.bincount(homes, minlength=len(self.ids))
        self._starts = np.cumsum(self._counts) - self._counts

    def _drop_dead(self) -> Ints:
        kept = super()._drop_dead()
        self._starts, self._counts = self._starts[kept], self._counts[kept]
        return kept
