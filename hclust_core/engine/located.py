"""Clusters of points in few dimensions, whose neighbours are found by searching near them."""

import math
from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Ints
from ..linkages import Linkage
from ..metrics import Metric
from ..rounding import key
from . import tuning
from .clusters import Clusters, Slots
from .search import Pairs, Search
from .ties import TIE_MARGIN, closest_by_owner

_CENTRE_ERROR = 4 * np.finfo(np.float64).eps


class Located(Clusters):
    """Clusters whose entries are bounded below by the distance between their centres.

    A centre is held as one member (the anchor) plus an offset. The difference of two centres then
    keeps its digits, however far both are from the origin.
    """

    def __init__(
        self, linkage: Linkage, ids: Ints, sizes: Floats, points: Floats, metric: Metric
    ) -> None:
        super().__init__(linkage, ids, sizes)
        self._metric = metric
        at_one, at_two = metric.measure(np.array([[1.0], [2.0]]), np.zeros(1))
        self._power = math.log2(at_two / at_one)  # 1 for a norm and 2 for its square
        self._anchors = points.T.copy()
        self._offsets = np.zeros_like(self._anchors)

    @abstractmethod
    def between(self, a: Ints, b: Ints) -> Floats:
        """The entry from each slot in `a` to its counterpart in `b`."""

    @abstractmethod
    def _reach(self, slots: Ints, entries: Floats) -> Floats:
        """How far from each slot's centre another can be, if their entry is at most this."""

    def patience(self) -> int:
        """How many lean rounds in a row to sit through: more, the more clusters there are."""
        # The steep end of a chain holds up all the rest, and the other loops are quadratic.
        return int(tuning.LEAN_ROUNDS * self.count) if self.count >= tuning.SEARCH_ROWS else 0

    def nearest(self, slots: Ints, ranks: Floats) -> tuple[Ints, Floats]:
        """The nearest neighbours of some slots and the entries to them, by searching."""
        partners, entries = np.empty_like(self.ids), np.empty(len(self.ids))
        for a, b, candidates in self._neighbours(slots, 1):
            best, is_tied = closest_by_owner(a, candidates, ranks[b])
            self.record_ties(candidates[is_tied])
            partners[a[best]], entries[a[best]] = b[best], candidates[best]
        return partners[slots], entries[slots]

    def shortlists(self) -> Pairs:
        """(slot, other slot, entry) for each slot's few nearest, with none nearer left out."""
        batches = self._neighbours(np.flatnonzero(self.dead == 0), tuning.SHORTLIST)
        a, b, entries = map(np.concatenate, zip(*batches, strict=True))
        return a, b, entries

    def _neighbours(self, slots: Ints, few: int) -> Iterator[Pairs]:
        """Batches of (slot, other slot, entry): each slot's `few` nearest or more, with ties."""
        live = np.flatnonzero(self.dead == 0)
        centres = (self._anchors + self._offsets).take(live, axis=1)
        search = Search(centres, self._metric)
        queries = np.searchsorted(live, slots)

        mates, distances = search.tile_mates(queries)
        distances[mates == queries[:, None]] = np.inf
        limits = np.zeros(len(self.ids))
        for _ in range(few):
            guesses = mates[np.arange(len(slots)), distances.argmin(axis=1)]
            limits[slots] = np.maximum(limits[slots], self.between(slots, live[guesses]))
            distances[mates == guesses[:, None]] = np.inf
        reach = np.empty(len(live))
        reach[queries] = self._as_rounded(slots, self._reach(slots, limits[slots]) * TIE_MARGIN**2)

        limits = key(limits)
        for owners, others in search.within(queries, reach):
            a, b = live[owners], live[others]
            entries = self.between(a, b)
            near = np.flatnonzero(key(entries) <= limits[a])
            yield a[near], b[near], entries[near]

    def _as_rounded(self, slots: Ints, reach: Floats) -> Floats:
        """The same reach between the rounded centres that the search sees."""
        offsets = self._offsets.take(slots, axis=1)
        errors = np.abs(self._anchors.take(slots, axis=1) + offsets) * _CENTRE_ERROR
        origin, power = np.zeros(len(errors)), self._power

        def length(gaps: Floats) -> Floats:
            return self._metric.measure(gaps.T, origin) ** (1 / power)

        radii = reach ** (1 / power)
        # Another centre rounds to the nearest float, so no farther than to this rounded centre.
        # That is the tighter bound where a huge column is the same for all the members.
        own_errors = np.minimum(errors, 2 * np.abs(offsets))
        slack = np.minimum(length(errors), radii + length(own_errors))
        return np.asarray((radii + slack) ** power)

    def _join(self, a: Slots, b: Slots) -> None:
        share = self.linkage.share(self.sizes[a], self.sizes[b])
        for column in range(len(self._anchors)):
            anchors, offsets = self._anchors[column], self._offsets[column]
            offsets[a] += share * (anchors[b] - anchors[a] + offsets[b] - offsets[a])

    def _drop_dead(self) -> Ints:
        kept = np.flatnonzero(self.dead == 0)
        self._anchors = self._anchors.take(kept, axis=1)
        self._offsets = self._offsets.take(kept, axis=1)
        return kept
