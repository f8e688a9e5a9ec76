"""The tie rule for one cluster's neighbours: the lowest key wins, then the lowest rank."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..rounding import KEY_WIDTH, key

TIE_MARGIN = 1 + 2 * KEY_WIDTH
"""No value with the key of x exceeds x times this. Only values that close need their keys."""


def closest(row: Floats, ranks: Floats) -> tuple[int, int]:
    """The winner in one row of entries, and the number of entries that have its key."""
    best = int(row.argmin())
    lowest, row[best] = row.item(best), np.inf
    second, row[best] = row.item(row.argmin()), lowest
    if second > lowest * TIE_MARGIN:
        return best, 1
    near = (row <= lowest * TIE_MARGIN).nonzero()[0]
    values = row[near]
    if values[values.argmax()] > lowest:
        near = near[key(values) == key(lowest)]
    return int(near[ranks[near].argmin()]), len(near)


def closest_by_row(block: Floats, ranks: Floats) -> tuple[Ints, Bools]:
    """The winner in each row of a block of entries, and whether it was tied."""
    rows, best = np.arange(len(block)), block.argmin(axis=1)
    lowest = block[rows, best]
    block[rows, best] = np.inf
    tied = block[rows, block.argmin(axis=1)] <= lowest * TIE_MARGIN
    block[rows, best] = lowest
    for row in tied.nonzero()[0]:
        best[row], _ = closest(block[row], ranks)
    return best, tied


def closest_by_owner(owners: Ints, entries: Floats, ranks: Floats) -> tuple[Ints, Bools]:
    """The winners' indices in a list of candidates, and a mask of those that lost only by rank.

    Each owner has one run in the list.
    """
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    lengths = np.diff(starts, append=len(owners))
    keys = key(entries)
    tied = keys == np.repeat(np.minimum.reduceat(keys, starts), lengths)
    ranks = np.where(tied, ranks, np.inf)
    is_winner = ranks == np.repeat(np.minimum.reduceat(ranks, starts), lengths)
    return np.flatnonzero(is_winner), tied & ~is_winner
