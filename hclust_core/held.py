"""Measuring all distances ahead of time, for those that the engine cannot take from points."""

from collections.abc import Callable

import numpy as np

from .arrays import Bools, Floats, Ints
from .checks import Names, check_table_fits, pair_label
from .errors import RowError
from .metrics import Metric

_BLOCK_VALUES = 1 << 16


def all_distances(
    points: Floats, metric: Metric, names: Names, listener: Callable[[float], None] | None = None
) -> Floats:
    """(n, n) the distances between (n, d) points. Each pair passes over the cells that it lacks."""
    from .engine import Progress  # here, because the engine imports this module's caller
    from .engine.pairwise import pairwise

    n, present = len(points), ~np.isnan(points)
    check_table_fits(n)
    whole = present.all(axis=1)
    incomplete_rows = np.flatnonzero(~whole).tolist()
    # A row with missing values takes about ten times as long as a complete one.
    complete_share = n / (n + 10 * len(incomplete_rows))
    progress = Progress(listener)
    if whole.any():
        # A whole row stands in for each of the others, so that one table serves throughout.
        stand_ins = np.where(whole, np.arange(n), whole.argmax())
        table = pairwise(
            metric.prepare(points[stand_ins]), metric, progress.stage(0, complete_share)
        )
    else:
        table = np.zeros((n, n))
    step = max(1, _BLOCK_VALUES // points.shape[1])
    progress = progress.stage(complete_share, 1)
    for index, row in enumerate(incomplete_rows):
        others = np.flatnonzero(whole | (np.arange(n) > row))
        for start in range(0, len(others), step):
            progress(index / len(incomplete_rows))
            some = others[start : start + step]
            table[row, some] = table[some, row] = _from(row, some, points, present, metric, names)
        table[row, row] = 0
    return table


def _from(
    row: int, others: Ints, points: Floats, present: Bools, metric: Metric, names: Names
) -> Floats:
    """The distances from a row with missing cells to some others."""
    shared = present[row] & present[others]
    found = metric.over_shared(points[row], points[others], shared)
    for at in np.flatnonzero(np.isnan(found))[:1]:
        pair = sorted((row, int(others[at])))
        label, count = pair_label(pair[0], pair[1], names), int(shared[at].sum())
        if count:
            columns = "the only column" if count == 1 else f"the {count} columns"
            fault = f"in {columns} that {label} share, one of them {metric.why_undefined}"
        else:
            fault = f"{label} have no column in which both have a value"
        raise RowError(f"{metric.title} distance is undefined: {fault}.", pair)
    return found
