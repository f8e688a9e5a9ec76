"""Equal rows merge first, at height 0, and then count as one heavier point."""

import numpy as np

from ..arrays import Floats, Ints
from ..equal_rows import first_equal_rows
from .history import History


def merge_equal_rows(points: Floats, history: History) -> tuple[Floats, Ints, Floats]:
    """Record those merges. Returns the (m, d) distinct points, and their ids and sizes."""
    groups = first_equal_rows(points)
    sizes = np.bincount(groups)
    if np.count_nonzero(sizes) == len(points):
        return points, groups, np.ones(len(points))
    ids = np.argsort(groups, kind="stable")
    groups, distinct = groups[ids], np.flatnonzero(sizes)
    while len(ids) > len(distinct):
        # By the tie rule, a group pairs off in order and the unions queue behind any odd one out.
        place = np.arange(len(ids)) - np.searchsorted(groups, groups)
        seconds = np.flatnonzero(place % 2)
        ids[seconds] = history.record_round(ids[seconds - 1], ids[seconds], np.zeros(len(seconds)))
        ids, groups = np.delete(ids, seconds - 1), np.delete(groups, seconds - 1)
        ids = ids[np.lexsort((history.ranks[ids], groups))]
    return points[distinct], ids, sizes[distinct].astype(np.float64)
