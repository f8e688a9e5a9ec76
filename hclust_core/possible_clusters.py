"""A proof that a cut does not depend on ties, from a superset of every valid order's clusters.

One table holds every cluster that some order may have. Clusters that cannot coexist are in
conflict, and their entry is infinite. The table advances one level at a time: each pair at or below
the lowest entry may merge, so its union is added, and then its parts are in conflict. A cluster is
dropped once no cluster that can coexist with it covers some observation. Whenever the remaining
clusters form a partition, every order has exactly those clusters.

Independent ties add their alternatives to the table, where enumerating orders multiplies them.
"""

from collections import Counter
from collections.abc import Iterable
from functools import reduce
from itertools import chain
from operator import or_

import numpy as np

from .arrays import Bools, Floats, Ints
from .interruption import checkpoint
from .linkages import Linkage
from .rounding import get_highest_equal

_SPARE_SLOTS = 200
_MAX_CONFLICTS = 64  # of one cluster, which bounds the work of a level
_MAX_UNIONS = 1000  # tried outside the merges that every order makes, which bounds the total work
_ROUND_OFF = 1e-13


class _CapacityError(Exception):
    """The alternatives exceed `_SPARE_SLOTS`, `_MAX_CONFLICTS` or `_MAX_UNIONS`."""


def find_invariant_steps(
    linkage: Linkage, entries: Floats, sizes: Ints, *, stop_at_tie: bool = False
) -> Bools:
    """(K,) by number of merges from a table, whether all valid orders have the same clusters.

    True is certain, and False means unknown.

    Args:
        entries: (K, K) the table to start from.
        sizes: (K,) the number of observations in each cluster.
        stop_at_tie: prove nothing beyond the first tie. Required if the entry between two unions
            depends on which was merged first.
    """
    is_invariant = np.zeros(len(sizes), dtype=bool)
    is_invariant[[0, -1]] = True
    clusters = _PossibleClusters(linkage, entries, sizes, 0 if stop_at_tie else _SPARE_SLOTS)
    try:
        while clusters.merge_level():
            if cluster_count := clusters.count_if_partition():
                is_invariant[len(sizes) - cluster_count] = True
    except _CapacityError:
        pass  # the later steps stay unknown
    return is_invariant


class _PossibleClusters:
    """Clusters in numbered slots. Entries for a free slot, and on the diagonal, are infinite."""

    def __init__(self, linkage: Linkage, entries: Floats, sizes: Ints, spare_count: int) -> None:
        count, capacity = len(sizes), len(sizes) + spare_count
        self._linkage, self._allows_ties = linkage, spare_count > 0
        self._remaining_unions = _MAX_UNIONS
        self._table = np.full((capacity, capacity), np.inf)
        self._table[:count, :count] = entries
        np.fill_diagonal(self._table, np.inf)
        self._bounds = self._table.min(axis=1)  # a lower bound on each row
        self._sizes = np.concatenate([sizes, np.ones(spare_count)])
        self._is_used = np.arange(capacity) < count
        self._free_slots = list(range(count, capacity))
        # By slot in use: the starting clusters that it holds, as a bit mask.
        self._members = {slot: 1 << slot for slot in range(count)}
        # Only slots that have a conflict are keys.
        self._conflicts: dict[int, set[int]] = {}

    def count_if_partition(self) -> int:
        """The number of distinct clusters if no two of them overlap, and otherwise 0."""
        covered, distinct = 0, set()
        for slot in self._conflicts:
            if (members := self._members[slot]) not in distinct:
                if members & covered:
                    return 0
                covered |= members
                distinct.add(members)
        return len(self._members) - len(self._conflicts) + len(distinct)

    def merge_level(self) -> bool:
        """Advance past the lowest entry. Returns False if no pair is left to merge."""
        checkpoint()
        limit, pairs = self._find_closest_pairs()
        if len(pairs) > (self._remaining_unions + len(self._members) if self._allows_ties else 1):
            raise _CapacityError
        degrees = Counter(chain.from_iterable(pairs))
        # Where heights can fall, any union can come between two mutual nearest neighbours.
        is_local = self._linkage.monotone or (len(pairs) == 1 and not self._conflicts)
        open_pairs = []
        for a, b in pairs:
            is_isolated = degrees[a] == degrees[b] == 1
            if is_local and is_isolated and not (a in self._conflicts or b in self._conflicts):
                self._merge_in_place(a, b)
            else:
                open_pairs.append((a, b))
        if open_pairs:
            self._merge_alternatives(open_pairs, limit)
        return bool(pairs)

    def _find_closest_pairs(self) -> tuple[float, list[tuple[int, int]]]:
        """An upper limit on the entries that tie with the lowest, and the pairs within it."""
        bounds = self._bounds
        while (lowest := bounds.item(slot := int(bounds.argmin()))) < np.inf:
            row = self._table[slot]
            bounds[slot] = minimum = row.item(row.argmin())
            if minimum <= lowest:
                limit = get_highest_equal(max(0.0, lowest))
                return limit, [
                    (a, b)
                    for a in (bounds <= limit).nonzero()[0].tolist()
                    for b in (self._table[a, :a] <= limit).nonzero()[0].tolist()
                ]
        return np.inf, []

    def _compute_union_row(self, a: int, b: int) -> Floats:
        table, sizes = self._table, self._sizes
        to_a, to_b = table[a], table[b]
        row = self._linkage.update(to_a, to_b, to_a.item(b), sizes.item(a), sizes.item(b), sizes)
        return np.where(np.maximum(to_a, to_b) < np.inf, row, np.inf)

    def _set_row(self, slot: int, row: Floats) -> None:
        self._table[slot] = self._table[:, slot] = row
        np.minimum(self._bounds, row, out=self._bounds)
        self._bounds[slot] = row[row.argmin()]

    def _merge_in_place(self, a: int, b: int) -> None:
        """Make a merge that is in every order."""
        self._set_row(a, self._compute_union_row(a, b))
        self._sizes[a] += self._sizes[b]
        self._members[a] |= self._members[b]
        self._remove(b)

    def _merge_alternatives(self, pairs: list[tuple[int, int]], limit: float) -> None:
        """Add every union that entries up to `limit` allow, and drop what cannot outlast them."""
        unions = []
        for a, b in pairs:  # grows, since a union can be within `limit` of another cluster
            if (union := self._add_union(a, b)) is not None:
                unions.append(union)
                pairs += [
                    (union, slot) for slot in np.flatnonzero(self._table[union] <= limit).tolist()
                ]
        for a, b in pairs:
            self._table[a, b] = self._table[b, a] = np.inf
            self._add_conflicts(a, [b])
        self._drop_unsupported({slot for pair in pairs for slot in pair}.union(unions))
        for union in unions:
            if union in self._members:
                self._deduplicate(union)

    def _add_union(self, a: int, b: int) -> int | None:
        """The new slot of the union of `a` and `b`, or None if an existing slot subsumes it."""
        checkpoint()
        self._remaining_unions -= 1
        if self._remaining_unions < 0:
            raise _CapacityError
        members, row = self._members[a] | self._members[b], self._compute_union_row(a, b)
        for slot in self._find_equivalents(members, row, self._conflicts.get(a, ())):
            if not (np.isinf(self._table[slot]) & (row < np.inf)).any():
                return None
        conflicts = np.flatnonzero(np.isinf(row) & self._is_used).tolist()
        if not self._free_slots or len(conflicts) > _MAX_CONFLICTS:
            raise _CapacityError
        union = self._free_slots.pop()
        self._members[union], self._is_used[union] = members, True
        self._sizes[union] = self._sizes[a] + self._sizes[b]
        self._set_row(union, row)
        self._add_conflicts(union, conflicts)
        return union

    def _find_equivalents(self, members: int, row: Floats, slots: Iterable[int]) -> list[int]:
        """Those of `slots` that hold `members` and agree with `row` wherever both are finite."""

        def is_consistent(other: Floats) -> bool:
            shared = np.maximum(row, other) < np.inf
            return bool((np.abs(row[shared] - other[shared]) <= _ROUND_OFF * row[shared]).all())

        return [
            slot
            for slot in slots
            if self._members[slot] == members and is_consistent(self._table[slot])
        ]

    def _deduplicate(self, slot: int) -> None:
        """Combine `slot` with an equivalent, which then coexists with whatever either did."""
        row, conflicts = self._table[slot], self._conflicts.get(slot, set())
        for twin in self._find_equivalents(self._members[slot], row, conflicts)[:1]:
            self._set_row(twin, np.minimum(row, self._table[twin]))
            for other in self._conflicts[twin] - conflicts - {slot}:
                self._remove_conflict(twin, other)
                self._remove_conflict(other, twin)
            self._remove(slot)

    def _drop_unsupported(self, pending: set[int]) -> None:
        """Drop each cluster that leaves some observation with no cluster it can coexist with."""
        members, conflicts = self._members, self._conflicts
        while pending:
            if (slot := pending.pop()) not in conflicts:
                continue
            rivals = conflicts[slot]
            # Whatever else covers a rival's members overlaps that rival.
            supporters = set().union(*map(conflicts.__getitem__, rivals)) - rivals
            covered = reduce(or_, map(members.__getitem__, supporters))
            if reduce(or_, map(members.__getitem__, rivals)) & ~covered:
                pending |= supporters
                self._remove(slot)

    def _add_conflicts(self, slot: int, others: list[int]) -> None:
        self._conflicts.setdefault(slot, set()).update(others)
        for other in others:
            self._conflicts.setdefault(other, set()).add(slot)

    def _remove_conflict(self, slot: int, other: int) -> None:
        self._conflicts[slot].remove(other)
        if not self._conflicts[slot]:
            del self._conflicts[slot]

    def _remove(self, slot: int) -> None:
        for other in self._conflicts.pop(slot, ()):
            self._remove_conflict(other, slot)
        del self._members[slot]
        self._table[slot] = self._table[:, slot] = self._bounds[slot] = np.inf
        self._is_used[slot] = False
        self._free_slots.append(slot)
