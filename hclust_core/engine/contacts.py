"""Which clusters touch at a tied height of single linkage.

The clusters are runs in a line of points, and no two are closer than that height. So one pair of
points settles a contact, however many more tie with it.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..rounding import key
from . import tuning
from .blocks import blocks
from .search import Pairs, Search
from .ties import TIE_MARGIN


class TooManyContacts(Exception):
    """So many clusters touch at one height that a table deals with them sooner."""


class Contacts(ABC):
    """Looks up contacts among points that stand in a line in this order, up to so many at once."""

    def __init__(self, order: Ints, most: float) -> None:
        self._order, self._positions, self._most = order, np.argsort(order), most

    def between(self, asked: Ints, starts: Ints, height: float) -> set[tuple[int, int]]:
        """The pairs of runs that touch at this key, from the asked positions.

        A run is named by its place in `starts`, which rises and has every run that can touch.
        """
        pairs: set[tuple[int, int]] = set()
        for *sides, distances in self._witnesses(self._order[asked], starts, height):
            a, b = _runs(starts, self._positions[np.array(sides)[:, key(distances) == height]])
            codes = np.unique((np.minimum(a, b) * len(starts) + np.maximum(a, b))[a != b])
            pairs.update(divmod(code, len(starts)) for code in codes.tolist())
            if len(pairs) > self._most:
                raise TooManyContacts
        return pairs

    @abstractmethod
    def _witnesses(self, points: Ints, starts: Ints, height: float) -> Iterator[Pairs]:
        """Batches of (point, other point, distance), with at least one for each contact."""


class TableContacts(Contacts):
    """Reads them from an (m, m) table of distances."""

    def __init__(self, order: Ints, table: Floats, most: float) -> None:
        super().__init__(order, most)
        self._table = table

    def _witnesses(self, points: Ints, starts: Ints, height: float) -> Iterator[Pairs]:
        count = len(self._table)
        for part in blocks(len(points), count):
            block = self._table[points[part]]
            found = np.flatnonzero(block <= height * TIE_MARGIN)
            yield points[part][found // count], found % count, block.take(found)


class SearchContacts(Contacts):
    """Searches for them, and keeps out of the nodes that can show nothing new."""

    def __init__(self, order: Ints, search: Search) -> None:
        super().__init__(order, np.inf)
        self._search = search
        self._firsts, self._lasts = search.spans(self._positions)

    def _witnesses(self, points: Ints, starts: Ints, height: float) -> Iterator[Pairs]:
        search, reach = self._search, height * TIE_MARGIN
        probed: list[Pairs] = []
        shown = np.empty(0, dtype=np.intp)  # codes of the contacts that the probes have found

        def near(points: Ints, level: int, nodes: Ints) -> Bools:
            return key(search.to_boxes(points, level, nodes)) <= height

        def unsettled(points: Ints, level: int, nodes: Ints) -> Bools:
            """A node inside one run is settled if that is the point's own, or touches its own."""
            nonlocal shown
            if len(nodes) < tuning.BLOCK // 64:  # so few are scanned sooner than judged
                return np.ones(len(nodes), dtype=bool)
            runs = _runs(starts, self._firsts[level][nodes])
            wanted: Bools = (
                self._lasts[level][nodes] >= np.append(starts, len(self._order))[runs + 1]
            )
            if len(inside := np.flatnonzero(~wanted)):
                points, runs = points[inside], runs[inside]
                own = _runs(starts, self._positions[points])
                codes = own * len(starts) + runs
                [unknown] = np.nonzero((runs != own) & ~np.isin(codes, shown))
                points, codes, inside = points[unknown], codes[unknown], inside[unknown]
                others, distances = search.probe(points, level, nodes[inside])
                [touching] = np.nonzero(key(distances) == height)
                new, firsts = np.unique(codes[touching], return_index=True)
                witnesses = touching[firsts]
                probed.append((points[witnesses], others[witnesses], distances[witnesses]))
                shown = np.append(shown, new)
                wanted[inside] = ~np.isin(codes, new)
            return wanted

        yield from search.descend(points, lambda some: np.full(len(some), reach), near, unsettled)
        if probed:
            points, others, distances = map(np.concatenate, zip(*probed, strict=True))
            yield points, others, distances


def _runs(starts: Ints, positions: Ints) -> Ints:
    """The run at each position. An unlisted one is out of reach, so may pass for another."""
    return starts.searchsorted(positions, "right") - 1
