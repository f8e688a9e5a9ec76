"""Merges found in any order, put in the order in which the direct method makes them.

With a monotone linkage that order is by height, then by the earlier child. So a cluster's place
among the others is known as soon as it is made, and the tie rule can use it in place of the id.
"""

import math

import numpy as np

from ..arrays import Floats, Ints
from ..rounding import key


class History:
    """The merges so far. Clusters get provisional ids, in the order in which they are recorded.

    Attributes:
        ranks: by provisional id, numbers that sort the clusters as their final ids will.
        lowest_tie: a lower bound on the positive entries at which a tie affected a merge.
    """

    def __init__(self, n: int) -> None:
        self.n = n
        self.count = 0
        self.lowest_tie = np.inf
        self.ranks = np.arange(2 * n - 1, dtype=np.float64)
        self._children = np.empty((n - 1, 2), dtype=np.intp)
        self._entries = np.empty(n - 1)
        self._order = np.empty(0, dtype=np.intp)
        self._sort_keys = np.empty(0, dtype=np.complex128)
        self._passed = 0

    def record_round(self, a: Ints, b: Ints, entries: Floats) -> Ints:
        """Record merges that share no cluster. Returns the unions' ids."""
        if len(self._order) < self.count:
            self._renumber()
        n, ranks, start = self.n, self.ranks, self.count
        self.count += len(a)
        swap = ranks[a] > ranks[b]
        earlier, later = np.where(swap, b, a), np.where(swap, a, b)
        new = slice(start, self.count)
        self._children[new, 0], self._children[new, 1], self._entries[new] = earlier, later, entries

        # Complex numbers sort by their real part, then by their imaginary part.
        sort_keys = key(entries) + 1j * ranks[earlier]
        by_key = sort_keys.argsort()
        places = self._sort_keys.searchsorted(sort_keys[by_key])
        # Not even round-off may put a merge before its child.
        places = np.maximum(places, ranks[later[by_key]].astype(np.intp) - (n - 1))

        by_place = places.argsort(kind="stable")
        places, arrivals = places[by_place] + np.arange(len(a)), by_key[by_place]
        old = np.ones(self.count, dtype=bool)
        old[places] = False
        order, keys = np.empty(self.count, dtype=np.intp), np.empty(self.count, dtype=np.complex128)
        order[old], order[places] = self._order, start + arrivals
        keys[old], keys[places] = self._sort_keys, sort_keys[arrivals]
        ranks[n:][order] = np.arange(n, n + self.count, dtype=np.float64)
        keys.imag = ranks[self._children[:, 0][order]]
        self._order, self._sort_keys = order, keys
        return np.arange(n + start, n + self.count)

    def record_next(self, a: int, b: int, entry: float) -> int:
        """Record the earliest of the merges still missing."""
        if self._passed < len(self._order):
            earlier, later = sorted((self.ranks[a], self.ranks[b]))
            place = int(self._sort_keys.searchsorted(complex(key(entry), earlier)))
            self._passed = max(self._passed, place, math.floor(later) - self.n + 1)
        union = self.n + self.count
        self._children[self.count], self._entries[self.count] = (a, b), entry
        self.count += 1
        # The fraction fits it between the rounds' merges without renumbering them.
        self.ranks[union] = self.n + self._passed - 1 + self.count / self.n
        return union

    def keys(self, ids: Ints) -> Floats:
        """The keys of the entries at which some clusters were made, and −1 for observations."""
        return np.concatenate([np.full(self.n, -1.0), key(self._entries[: self.count])])[ids]

    def final(self, ids: Ints) -> Ints:
        """The final ids of some clusters, if only rounds are recorded and none is missing."""
        return self.ranks[ids].astype(np.intp)

    def merges(self) -> tuple[Ints, Floats]:
        """(count, 2) children by final id, and (count,) entries, in merge order."""
        order = np.argsort(self.ranks[self.n : self.n + self.count])
        final_ids = np.arange(self.n + self.count)
        final_ids[self.n + order] = np.arange(self.n, self.n + self.count)
        return np.sort(final_ids[self._children[order]], axis=1), self._entries[order]

    def _renumber(self) -> None:
        """Give whole ranks to the merges that were recorded one by one."""
        self._order = np.argsort(self.ranks[self.n : self.n + self.count])
        self.ranks[self.n + self._order] = np.arange(self.n, self.n + self.count)
        children = self._children[: self.count]
        children[:] = np.take_along_axis(children, self.ranks[children].argsort(axis=1), axis=1)
        earlier = self.ranks[children[self._order, 0]]
        self._sort_keys = key(self._entries[self._order]) + 1j * earlier
