"""Clusters known by centre and size alone: Ward, centroid and median linkage without a table."""

from ..arrays import Floats, Ints
from ..linkages import Linkage
from ..metrics import METRICS
from . import tuning
from .clusters import Scannable, Slots
from .located import Located


class Centres(Located, Scannable):
    """An entry is the squared distance between two centres, times a weight from the sizes."""

    def __init__(self, linkage: Linkage, ids: Ints, sizes: Floats, points: Floats) -> None:
        super().__init__(linkage, ids, sizes, points, METRICS["sqeuclidean"])
        assert linkage.centre_weight
        self._weight = linkage.centre_weight

    def nearest(self, slots: Ints, ranks: Floats) -> tuple[Ints, Floats]:
        """The nearest neighbours of some slots: by search among many, by whole rows among few."""
        if self.count < tuning.SEARCH_ROWS:
            return Scannable.nearest(self, slots, ranks)
        return Located.nearest(self, slots, ranks)

    def rows(self, slots: Slots) -> Floats:
        """The entries from a slot, or each of several, to every slot."""
        return self.between(slots if isinstance(slots, int) else slots[:, None], slice(None))

    def between(self, a: Slots, b: Ints | slice) -> Floats:
        """The entries between slots that broadcast, from their centres and sizes."""
        entries = self._squared_gaps(0, a, b)
        for column in range(1, len(self._anchors)):
            entries += self._squared_gaps(column, a, b)
        entries *= self._weight(self.sizes[a], self.sizes[b])
        return entries

    def _squared_gaps(self, column: int, a: Slots, b: Ints | slice) -> Floats:
        anchors, offsets = self._anchors[column], self._offsets[column]
        gaps: Floats = anchors[b] - anchors[a]
        gaps += offsets[b]
        gaps -= offsets[a]
        gaps *= gaps
        return gaps

    def _reach(self, slots: Ints, entries: Floats) -> Floats:
        return entries / self._weight(self.sizes[slots], (self.sizes + self.dead).min())
