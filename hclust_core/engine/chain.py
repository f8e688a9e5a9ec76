"""Following nearest neighbours until two are mutual: the last resort of a monotone linkage.

A merge costs more here than it does stepwise, but only about three rows are read for it, whatever
the data. That keeps the time quadratic.
"""

import numpy as np

from .clusters import Scannable
from .history import History
from .progress import Progress
from .ties import closest


def merge_along_chains(clusters: Scannable, history: History, progress: Progress) -> None:
    """Make all the remaining merges."""
    total = clusters.count
    chain: dict[int, None] = {}  # an ordered set of slots, each the neighbour of the one before
    while clusters.count > 1:
        a = next(reversed(chain)) if chain else int(clusters.dead.argmin())
        chain[a] = None
        row = clusters.live_rows(a)
        b, tie_count = closest(row, history.ranks[clusters.ids])
        if tie_count > 1 and row[b] < clusters.lowest_tie:
            clusters.record_ties(row[b])
        if b not in chain:
            chain[b] = None
            continue
        while b in chain:
            chain.popitem()
        [union] = history.record_round(clusters.ids[[a]], clusters.ids[[b]], np.array([row[b]]))
        clusters.merge(a, b, union)
        progress(1 - clusters.count / total)
        if clusters.needs_compacting():
            clusters.compact()
            chain.clear()
