"""Merging many pairs at once.

Under a monotone linkage, no other merge can come between two clusters that are each other's
nearest neighbour. So all such pairs merge in one round, and only the clusters that lost their
neighbour look for another.
"""

import numpy as np

from ..arrays import Floats
from . import tuning
from .ahead import pairs_ahead
from .clusters import Clusters
from .history import History
from .located import Located
from .progress import Progress


def merge_in_rounds(clusters: Clusters, history: History, progress: Progress) -> Floats:
    """Merge while rounds pay. Returns, by slot, a lower bound on each cluster's entries."""
    total = clusters.count
    partners, entries = np.arange(total), np.zeros(total)  # its own slot stands for no partner
    lean = 0  # rounds since one paid
    while clusters.suits_rounds():
        progress(1 - clusters.count / total)
        slots, live = np.arange(len(partners)), clusters.dead == 0
        due = np.flatnonzero((partners == slots) & live & (entries <= clusters.horizon(entries)))
        partners[due], entries[due] = clusters.nearest(due, history.ranks[clusters.ids])
        a = np.flatnonzero((partners[partners] == slots) & (slots < partners))
        b = partners[a]
        # While looking ahead does not help, it is tried half as often each time.
        worth_a_look = len(a) < tuning.AHEAD_YIELD * clusters.count and lean.bit_count() <= 1
        if worth_a_look and isinstance(clusters, Located):
            a, b, heights = pairs_ahead(clusters, history)
            entries[a] = heights
        pays = len(a) > tuning.ROUND_MERGES + tuning.ROUND_YIELD * clusters.count
        lean = 0 if pays else lean + 1
        if lean > clusters.patience() or not len(a):
            break
        clusters.merge(a, b, history.record_round(clusters.ids[a], clusters.ids[b], entries[a]))

        merged = np.zeros(len(slots), dtype=bool)
        merged[a] = merged[b] = True
        partners = np.where(merged | merged[partners], slots, partners)
        if clusters.needs_compacting():
            kept = clusters.compact()
            slots[kept] = np.arange(len(kept))
            partners, entries = slots[partners[kept]], entries[kept]
    return entries + clusters.dead
