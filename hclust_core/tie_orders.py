"""The direct method run in many orders side by side, which part wherever pairs tie."""

import numpy as np
from numpy.typing import NDArray

from .arrays import Bools, Floats, Ints
from .interruption import checkpoint
from .linkages import Linkage
from .rounding import key

Tags = NDArray[np.uint64]

_TABLE_ROWS = 2400  # in all the orders' tables together, which bounds the work of a step


class Orders:
    """Valid orders of merges from one table, all at the same step.

    While there is room, an order splits into one for each tied pair, so none is missed. After that
    each takes a tied pair at random. Orders that meet again count once, which makes room.

    Arrays are by place, then by slot. Each order has a place, and a union takes its parts' lower
    slot. Entries for an empty slot, and from a cluster to itself, are infinite.

    Args:
        entries: (K, K) the table to start from.
        sizes: (K,) the number of observations in each cluster.
        tags: (K,) a random number for each cluster. A union's is the sum of its parts'.
    """

    def __init__(
        self, linkage: Linkage, entries: Floats, sizes: Ints, tags: Tags, rng: np.random.Generator
    ) -> None:
        count = len(entries)
        self._linkage, self._rng, self._room = linkage, rng, _TABLE_ROWS // count
        self._places = np.zeros(1, dtype=np.intp)
        self._tables = np.empty((self._room, count, count))
        self._tables[0] = entries
        np.fill_diagonal(self._tables[0], np.inf)
        by_place = (self._room, 1)
        self._nearest = np.tile(key(self._tables[0].min(axis=1)), by_place)
        self._sizes = np.tile(sizes.astype(float), by_place)
        self._tags = np.tile(tags, by_place)
        # The same clusters have other entries if their members' weights differ, as they can under
        # weighted and median linkage. The centres of random values reveal that.
        self._centres = np.tile(rng.random(count), by_place)
        self.fingerprints: Tags = np.zeros(1, dtype=np.uint64)
        """By order, the sum over its merges of the product of the two parts' tags."""
        self.is_exhaustive = True
        """Whether no branch has been dropped so far."""

    def merge(self) -> bool:
        """Take every order one step on. Returns whether any had more than one closest pair."""
        checkpoint()
        nearest = self._nearest[self._places]
        lowest = nearest.min(axis=1)
        tied = nearest == lowest[:, None]
        orders = np.arange(len(tied))
        had_choice = bool(np.count_nonzero(tied) > 2 * len(tied))
        if had_choice:
            orders, a, b = self._choices(tied, lowest)
        else:
            a, b = tied.nonzero()[1].reshape(-1, 2).T
        self._join(*self._distinct(orders, a, b))
        return had_choice

    def _choices(self, tied: Bools, lowest: Floats) -> tuple[Ints, Ints, Ints]:
        """(order, lower slot, higher slot): a random closest pair for each order, then others."""

        def partners(orders: Ints, slots: Ints) -> Bools:
            rows = self._tables[self._places[orders], slots]
            return np.asarray(key(rows) == lowest[orders, None])

        def pairs(among: Bools) -> tuple[Ints, Ints, Ints]:
            orders, a = among.nonzero()
            found, b = partners(orders, a).nonzero()
            return orders[found], a[found], b

        orders = np.arange(len(tied))
        a = self._any_of(tied)
        near = partners(orders, a)
        b = self._any_of(near)
        chosen = np.array([orders, np.minimum(a, b), np.maximum(a, b)])
        if len(orders) < self._room:
            if self._linkage.monotone:
                # Ties that are more than two links from a cluster cannot change its fate, and
                # will still be there at the next step. Branching on them would only waste room.
                orders, _, b = pairs(near)
                near[orders, b] = True
                tied = near
            others = np.array(pairs(tied))
            others = self._rng.permutation(others[:, others[1] < others[2]], axis=1)
            chosen = np.hstack([chosen, others])
        else:
            self.is_exhaustive = False
        return chosen[0], chosen[1], chosen[2]

    def _any_of(self, allowed: Bools) -> Ints:
        """A random true column of each row."""
        counts = allowed.sum(axis=1)
        picks = counts.cumsum() - counts + (counts * self._rng.random(len(counts))).astype(np.intp)
        return np.asarray(np.flatnonzero(allowed)[picks] % allowed.shape[1])

    def _distinct(self, orders: Ints, a: Ints, b: Ints) -> tuple[Ints, Ints]:
        """Give a place to the first choices that lead to different tables. Returns their slots."""
        places = self._places[orders]
        fingerprints = self.fingerprints[orders] + self._tags[places, a] * self._tags[places, b]
        if len(orders) > 1:
            centres = self._centres[self._places].sum(axis=1)[orders] + self._centre(places, a, b)
            centres -= self._centres[places, a] + self._centres[places, b]
            _, firsts = np.unique(fingerprints ^ key(centres).view(np.uint64), return_index=True)
            # An order's first choice stays in its place, and its others need copies.
            firsts.sort()
            staying = np.count_nonzero(firsts < len(self._places))
            kept = firsts[: staying + self._room - len(self._places)]
            self.is_exhaustive &= len(kept) == len(firsts)
            places, a, b, fingerprints = places[kept], a[kept], b[kept], fingerprints[kept]
            if len(kept) > staying:
                places[staying:] = self._copy(places[staying:])
        self._places, self.fingerprints = places, fingerprints
        return a, b

    def _copy(self, places: Ints) -> Ints:
        """Copy some orders to free places, and return those."""
        free = np.delete(np.arange(self._room), self._places)[: len(places)]
        for array in (self._nearest, self._sizes, self._tags, self._centres):
            array[free] = array[places]
        for new, old in zip(free, places, strict=True):  # all at once would double the memory
            self._tables[new] = self._tables[old]
        return free

    def _centre(self, places: Ints, a: Ints, b: Ints) -> Floats:
        share = self._linkage.share(self._sizes[places, a], self._sizes[places, b])
        return (1 - share) * self._centres[places, a] + share * self._centres[places, b]

    def _join(self, a: Ints, b: Ints) -> None:
        """Merge one pair of slots in each order."""
        places, tables = self._places, self._tables
        to_a, to_b, d_ab = tables[places, a], tables[places, b], tables[places, a, b, None]
        n_a, n_b = self._sizes[places, a, None], self._sizes[places, b, None]
        to_union = self._linkage.update(to_a, to_b, d_ab, n_a, n_b, self._sizes[places])
        tables[places, a] = tables[places, :, a] = to_union
        tables[places, b] = tables[places, :, b] = np.inf
        self._centres[places, a], self._centres[places, b] = self._centre(places, a, b), 0
        self._sizes[places, a] += self._sizes[places, b]
        self._tags[places, a] += self._tags[places, b]

        # Only a cluster that was nearest to a part, and is farther from the union, reads its row.
        nearest, keys = self._nearest[places], key(to_union)
        orders, slots = ((nearest == key(np.minimum(to_a, to_b))) & (nearest < keys)).nonzero()
        self._nearest[places] = np.minimum(nearest, keys)
        self._nearest[places[orders], slots] = key(tables[places[orders], slots].min(axis=1))
