"""Clusters with a table of all their entries. This suits every linkage and every input."""

import numpy as np

from ..arrays import Floats, Ints
from ..linkages import Linkage
from . import tuning
from .blocks import blocks
from .clusters import Scannable, Slots


class WorkingTable(Scannable):
    """Keeps a symmetric (m, m) table, which it overwrites, current by the linkage's update."""

    def __init__(self, linkage: Linkage, ids: Ints, sizes: Floats, entries: Floats) -> None:
        super().__init__(linkage, ids, sizes)
        self._entries = entries

    def rows(self, slots: Slots) -> Floats:
        """A copy of the table's row for a slot, or for each of several."""
        return self._entries[slots].copy() if isinstance(slots, int) else self._entries[slots]

    def horizon(self, bounds: Floats) -> float:
        """The bound that only the more urgent share of the clusters lie under."""
        # In many dimensions, outlying clusters lose their neighbour again and again before merging.
        place = int(tuning.URGENT_SHARE * (self.count - 1))
        return float(np.partition(bounds + self.dead, place)[place])

    def _join(self, a: Slots, b: Slots) -> None:
        table, update = self._entries, self.linkage.update
        if isinstance(a, int) or isinstance(b, int):
            sizes = self.sizes
            table[a] = table[:, a] = update(
                table[a], table[b], table[a, b], sizes[a], sizes[b], sizes
            )
            return
        sizes, inner = self.sizes.copy(), table[a, b]
        for part in blocks(len(a), len(table)):
            i, j = a[part], b[part]
            d_ab, n_a, n_b = inner[part], sizes[i], sizes[j]
            rows = np.asarray(
                update(table[i], table[j], d_ab[:, None], n_a[:, None], n_b[:, None], sizes)
            )
            sizes[i] += n_b
            # Between two of these unions, the update applies on both sides.
            rows[:, i] = update(rows[:, i], rows[:, j], d_ab, n_a, n_b, sizes[i, None])
            table[i], table[:, i] = rows, rows.T

    def _drop_dead(self) -> Ints:
        # The last live slots fill the holes, so most of the table stays where it is.
        table, count = self._entries, self.count
        [holes], kept = self.dead[:count].nonzero(), np.arange(count)
        kept[holes] = count + (self.dead[count:] == 0).nonzero()[0]
        for part in blocks(len(holes), len(table)):
            i = holes[part]
            rows = table[kept[i]]
            rows[:, holes] = rows[:, kept[holes]]
            table[i, :count], table[:count, i] = rows[:, :count], rows[:, :count].T
        self._entries = table[:count, :count]
        return kept
