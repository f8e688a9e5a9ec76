"""The clusters that exist at some moment, however their entries are found."""

from abc import ABC, abstractmethod

import numpy as np

from ..arrays import Floats, Ints
from ..interruption import checkpoint
from ..linkages import Linkage
from .blocks import blocks
from .ties import closest_by_row

Slots = Ints | int


class Clusters(ABC):
    """Clusters in numbered slots. A union takes one part's slot, and the other slot dies.

    Attributes:
        ids: by slot, the cluster's id in the history.
        sizes: by slot, the number of observations.
        dead: by slot, 0 or infinity. Adding it to a row of entries hides the dead slots.
        count: the number of live slots.
        lowest_tie: the lowest positive entry at which a choice of neighbour was tied.
        live_share: dead slots are dropped when the share of live ones falls below this.
    """

    live_share = 0.9

    def __init__(self, linkage: Linkage, ids: Ints, sizes: Floats) -> None:
        self.linkage, self.ids, self.sizes = linkage, ids, sizes
        self.dead = np.zeros(len(ids))
        self.count = len(ids)
        self.lowest_tie = np.inf

    @abstractmethod
    def nearest(self, slots: Ints, ranks: Floats) -> tuple[Ints, Floats]:
        """The nearest neighbours of some slots by the tie rule, and the entries to them."""

    @abstractmethod
    def _join(self, a: Slots, b: Slots) -> None:
        """Make slots `a` stand for the unions. The sizes are still those of the parts."""

    @abstractmethod
    def _drop_dead(self) -> Ints:
        """Store only the live slots, in any order. Returns them in that order."""

    def record_ties(self, entries: Floats | float) -> None:
        """Lower `lowest_tie` to the smallest positive value in `entries`."""
        self.lowest_tie = float(np.min(entries, initial=self.lowest_tie, where=entries > 0))

    def suits_rounds(self) -> bool:
        """Whether another round is worth its cost."""
        return self.count > 1

    def patience(self) -> int:
        """How many rounds in a row may merge too few to pay, before rounds are given up."""
        return 0

    def horizon(self, bounds: Floats) -> float:
        """The lower bound above which a cluster can put off looking for a neighbour."""
        return np.inf

    def needs_compacting(self) -> bool:
        """Whether the dead slots cost more to carry than to drop."""
        return self.count < self.live_share * len(self.ids)

    def merge(self, a: Slots, b: Slots, ids: Slots) -> None:
        """Merge one pair of slots, or several pairs that share none."""
        self._join(a, b)
        self.sizes[a] += self.sizes[b]
        self.ids[a], self.dead[b] = ids, np.inf
        self.count -= 1 if isinstance(b, int) else len(b)

    def compact(self) -> Ints:
        """Drop the dead slots. Returns, for each new slot, the old one."""
        kept = self._drop_dead()
        self.ids, self.sizes, self.dead = self.ids[kept], self.sizes[kept], self.dead[kept]
        return kept


class Scannable(Clusters):
    """Clusters that can give a whole row of entries cheaply."""

    @abstractmethod
    def rows(self, slots: Slots) -> Floats:
        """A new array of the entries from a slot, or each of several, to every slot."""

    def live_rows(self, slots: Slots) -> Floats:
        """`rows`, with infinity for the dead slots and for a cluster itself."""
        checkpoint()  # a loop can read thousands of rows between two merges
        rows = self.rows(slots)
        if self.count < len(self.dead):
            rows += self.dead
        rows[slots if isinstance(slots, int) else (np.arange(len(slots)), slots)] = np.inf
        return rows

    def nearest(self, slots: Ints, ranks: Floats) -> tuple[Ints, Floats]:
        """The nearest neighbours of some slots and the entries to them, by reading their rows."""
        partners, entries = np.empty_like(slots), np.empty(len(slots))
        for part in blocks(len(slots), len(self.ids)):
            block = self.live_rows(slots[part])
            partners[part], is_tied = closest_by_row(block, ranks)
            entries[part] = block[np.arange(len(block)), partners[part]]
            if is_tied.any():
                self.record_ties(entries[part][is_tied])
        return partners, entries
