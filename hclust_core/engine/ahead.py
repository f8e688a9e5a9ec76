"""Looking ahead in a round: the pairs that become mutual neighbours as their rivals merge.

On a lattice, or where gaps grow steadily, everyone prefers the neighbour on one side, so only one
pair is mutual at a time. But once a rival has merged it is out of the way, provided that its union
comes after the next in line. So guess that all unions do, and keep the pairs that bear checking.
"""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..interruption import checkpoint
from ..rounding import key
from .history import History
from .located import Located
from .search import Pairs


def pairs_ahead(clusters: Located, history: History) -> tuple[Ints, Ints, Floats]:
    """Pairs of slots that the direct method merges, and their entries."""
    ranks, slots = history.ranks[clusters.ids], np.arange(len(clusters.ids))
    a, b, entries = _in_merge_order(clusters.shortlists(), ranks)
    once = a < b
    mates = _pair_off(a[once], b[once], len(slots))
    checkpoint()

    # A slot knows all its rivals only if its own list goes as far as its mate.
    [chosen] = np.nonzero(b == mates[a])
    turns, heights = np.full(len(slots), -1), np.zeros(len(slots))
    turns[a[chosen]], heights[a[chosen]] = chosen, entries[chosen]
    sure = turns >= 0
    keys = key(heights)
    clusters.record_ties(entries[(key(entries) == keys[a]) & (b != mates[a])])

    [passed_over] = np.nonzero((np.arange(len(a)) < turns[a]) & (b != mates[a]))
    a, rivals, sizes = a[passed_over], b[passed_over], clusters.sizes
    to_parts = entries[passed_over], clusters.between(a, mates[rivals])
    to_unions = clusters.linkage.update(
        *to_parts, heights[rivals], sizes[rivals], sizes[mates[rivals]], sizes[a]
    )
    union_keys = key(to_unions)
    clusters.record_ties(heights[a[union_keys == keys[a]]])
    mate_is_older = history.keys(clusters.ids)[mates[a]] < keys[rivals]
    sure[a[np.where(mate_is_older, union_keys < keys[a], union_keys <= keys[a])]] = False

    sure = _spread_doubt(sure & sure[mates], mates, a, rivals)
    [firsts] = np.nonzero(sure & (slots < mates))
    return firsts, mates[firsts], heights[firsts]


def _in_merge_order(pairs: Pairs, ranks: Floats) -> Pairs:
    a, b, entries = pairs
    earlier, later = np.minimum(ranks[a], ranks[b]), np.maximum(ranks[a], ranks[b])
    order = np.lexsort((later, earlier, key(entries)))
    return a[order], b[order], entries[order]


def _pair_off(a: Ints, b: Ints, count: int) -> Ints:
    """Take each pair in turn if both are still free. Returns each slot's mate, or itself."""
    mates, free = list(range(count)), [True] * count
    for i, j in zip(a.tolist(), b.tolist(), strict=True):
        if free[i] and free[j]:
            free[i] = free[j] = False
            mates[i], mates[j] = j, i
    return np.array(mates)


def _spread_doubt(sure: Bools, mates: Ints, slots: Ints, rivals: Ints) -> Bools:
    """A pair is no surer than its rivals' pairs. Those come earlier, so one pass is enough."""
    still_sure, mate_of = sure.tolist(), mates.tolist()
    for slot, rival in zip(slots.tolist(), rivals.tolist(), strict=True):
        if not still_sure[rival]:
            still_sure[slot] = still_sure[mate_of[slot]] = False
    return np.array(still_sure)
