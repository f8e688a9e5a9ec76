"""Single linkage: close the gaps of the spanning line, smallest first.

Where three or more clusters meet at one height, the tie rule depends on exactly which of them
touch, and a spanning tree has dropped some of those contacts. They are looked up again.
"""

from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints, ranges
from ..interruption import checkpoint
from ..rounding import key
from . import tuning
from .contacts import Contacts, SearchContacts, TableContacts, TooManyContacts
from .progress import Progress
from .search import Search
from .spanning import line_from_search, line_from_table


class Line:
    """Clusters as runs in a line of points. A run's ends hold its id and each other's position."""

    def __init__(self, order: Ints, ids: Ints, n: int, contacts: Contacts) -> None:
        self._look_up = contacts.between
        self._ids: list[int] = ids[order].tolist()
        self._other_end = list(range(len(order)))
        self._next_id = 2 * n - len(order)
        self._children: list[int] = []

    def close(self, gaps: Floats) -> tuple[Ints, Floats]:
        """(m-1, 2) children and (m-1,) heights, in merge order."""
        keys = key(gaps)
        by_height = np.argsort(keys, kind="stable")
        levels = np.flatnonzero(np.diff(keys[by_height], prepend=-1, append=np.inf)).tolist()
        places, ids, other_end = by_height.tolist(), self._ids, self._other_end
        for start, stop in pairwise(levels):
            gap = places[start]
            if stop - start > 1:
                self._close_tied(places[start:stop], keys[gap])
            else:
                union = self._merge(ids[gap], ids[gap + 1])
                self._mark_run(other_end[gap], other_end[gap + 1], union)
        return np.sort(np.reshape(self._children, (-1, 2)), axis=1), np.sort(gaps)

    def _merge(self, a: int, b: int) -> int:
        self._children += a, b
        self._next_id += 1
        return self._next_id - 1

    def _mark_run(self, first: int, last: int, cluster: int) -> None:
        self._other_end[first], self._other_end[last] = last, first
        self._ids[first] = self._ids[last] = cluster

    def _close_tied(self, gaps: list[int], height: float) -> None:
        """Close gaps of one height, given from left to right."""
        checkpoint()
        meetings: list[list[int]] = []  # each lists the starts of runs that become one
        for gap in gaps:
            if not meetings or meetings[-1][-1] != self._other_end[gap]:
                meetings.append([self._other_end[gap]])
            meetings[-1].append(gap + 1)

        contacts = self._contacts(meetings, height)
        unions: dict[int, int] = {}

        def current(cluster: int) -> int:
            while cluster in unions:
                parent = unions[cluster]
                unions[cluster] = cluster = unions.get(parent, parent)
            return cluster

        # The tie rule: the smallest id joins the smallest that it touches, and the union goes last.
        queue = sorted(contacts)
        for a in queue:
            if a in contacts and (touched := set(map(current, contacts.pop(a))) - {a}):
                b = min(touched)
                unions[a] = unions[b] = union = self._merge(a, b)
                around = contacts.pop(b)
                if len(around) + len(touched) > 2:  # they touch more than each other
                    around += touched
                    contacts[union] = around
                    queue.append(union)
        for first, *_, last in meetings:
            self._mark_run(first, self._other_end[last], current(self._ids[first]))

    def _contacts(self, meetings: list[list[int]], height: float) -> dict[int, list[int]]:
        """By id, the clusters that each one in the meetings touches at this height."""
        ids, other_end = self._ids, self._other_end
        contacts: dict[int, list[int]] = {ids[start]: [] for runs in meetings for start in runs}
        pairs = {(ids[runs[0]], ids[runs[1]]) for runs in meetings if len(runs) == 2}
        if crowded := [runs for runs in meetings if len(runs) > 2]:
            # The longest run's contacts are seen from the other side.
            by_length = (sorted(runs, key=lambda run: other_end[run] - run) for runs in crowded)
            asked = [run for runs in by_length for run in runs[:-1]]
            lengths = np.array([other_end[run] + 1 - run for run in asked])
            starts = [run for runs in crowded for run in runs]
            found = self._look_up(ranges(np.array(asked), lengths), np.array(starts), height)
            pairs.update((ids[starts[a]], ids[starts[b]]) for a, b in found)
        for a, b in pairs:
            contacts[a].append(b)
            contacts[b].append(a)
        return contacts


def single_by_search(search: Search, ids: Ints, n: int, progress: Progress) -> tuple[Ints, Floats]:
    """The last m - 1 merges of n observations, from a search over m points with these ids."""
    order, gaps = line_from_search(search, len(ids), progress)
    return Line(order, ids, n, SearchContacts(order, search)).close(gaps)


def single_by_table(
    table: Floats, ids: Ints, n: int, progress: Progress
) -> tuple[Ints, Floats] | None:
    """The last m - 1 merges from an (m, m) table of distances, or None if too many tie."""
    order, gaps = line_from_table(table, progress)
    contacts = TableContacts(order, table, tuning.CONTACTS_PER_ROW * len(ids))
    try:
        return Line(order, ids, n, contacts).close(gaps)
    except TooManyContacts:
        return None
