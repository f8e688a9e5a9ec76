"""Merging one pair at a time: for chains, for long runs of ties, and where heights can fall.

Each cluster has a lower bound on its entries, and may know the partner that meets it. If the
cluster with the lowest bound has a living partner, they are the closest pair. If not, its row is
read and its bound rises.
"""

import numpy as np

from ..arrays import Floats
from .clusters import Scannable
from .history import History
from .progress import Progress
from .ties import closest

_REPORT_EVERY = 64


def merge_stepwise(
    clusters: Scannable, bounds: Floats, history: History, progress: Progress, most_reads: float
) -> None:
    """Merge, given the bounds by slot, until done or more than `most_reads` bounds prove stale.

    Many do when everyone's partner is one hub, which recedes each time that it grows.
    """
    total, ranks = clusters.count, history.ranks[clusters.ids]
    nobody = len(history.ranks)
    partner_ids = np.full(len(bounds), nobody)
    slots = np.full(nobody + 1, -1)  # by id, for the living
    slots[clusters.ids] = np.where(clusters.dead, -1, np.arange(len(bounds)))

    def find_partner(slot: int) -> Floats:
        row = clusters.live_rows(slot)
        partner, _ = closest(row, ranks)
        bounds[slot], partner_ids[slot] = row[partner], clusters.ids[partner]
        return row

    while clusters.count > 1 and most_reads >= 0:
        a, tie_count = closest(bounds, ranks)
        b = int(slots[partner_ids[a]])
        if b < 0:
            find_partner(a)
            most_reads -= 1
            continue

        # Any other pair at this entry puts a third cluster's bound here, besides those of a and b.
        if tie_count > 2 and bounds[a] < clusters.lowest_tie:
            clusters.record_ties(bounds[a])
        id_a, id_b = clusters.ids[a], clusters.ids[b]
        union = history.record_next(id_a, id_b, bounds[a])
        clusters.merge(a, b, union)
        slots[id_a], slots[id_b], slots[union] = -1, -1, a
        bounds[b], ranks[a] = np.inf, history.ranks[union]
        row = find_partner(a)
        if not clusters.linkage.monotone:
            closer = (row < bounds).nonzero()[0]
            bounds[closer], partner_ids[closer] = row[closer], nobody

        if clusters.needs_compacting():
            kept = clusters.compact()
            bounds, ranks, partner_ids = bounds[kept], ranks[kept], partner_ids[kept]
            slots[clusters.ids] = np.arange(clusters.count)
        if clusters.count % _REPORT_EVERY == 0:
            progress(1 - clusters.count / total)
