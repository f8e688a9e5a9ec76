"""The distances between all pairs of points, a strip of rows at a time."""

import numpy as np

from ..arrays import Floats, Ints
from ..metrics import WIDE, Metric, laid_out
from . import tuning
from .blocks import blocks
from .products import Products
from .progress import Progress
from .threads import in_threads

_WIDE_HEIGHT = 16


class Strips:
    """Measures among (m, d) prepared points in the quickest way. Threads may share one."""

    def __init__(self, points: Floats, metric: Metric) -> None:
        suits = metric.from_squares and points.shape[1] >= tuning.PRODUCT_COLUMNS
        self._products = Products(points) if suits else None
        self._points, self._metric = points if suits else laid_out(points), metric

    def height(self, width: int) -> int:
        """How many rows to measure at once against this many."""
        if self._products:
            return tuning.PRODUCT_TILE
        if self._points.shape[1] >= WIDE:
            return _WIDE_HEIGHT
        # Strips are larger than a block, so that the threads seldom wait for the interpreter.
        return -(-3 * tuning.BLOCK // width)

    def measure(self, rows: Ints | slice, columns: slice) -> Floats:
        """From one strip's rows to a run of the points."""
        a, b, metric = self._points[rows], self._points[columns], self._metric
        with np.errstate():  # restores the buffer size afterwards
            np.setbufsize(tuning.UFUNC_BUFFER)
            if self._products and metric.from_squares:
                return metric.from_squares(self._products.squares(rows, columns), a[:, None], b)
            return metric.between(a, b)


def pairwise(points: Floats, metric: Metric, progress: Progress) -> Floats:
    """(m, m) the distances between (m, d) prepared points."""
    count, strips = len(points), Strips(points, metric)
    table, height = np.empty((count, count)), strips.height(count)

    def fill(start: int) -> int:
        rows = slice(start, min(start + height, count))
        block = strips.measure(rows, slice(start, count))
        corner = block[:, : len(block)]
        corner[:] = np.minimum(corner, corner.T)  # round-off can differ between the two directions
        table[rows, start:] = block
        # The first strip touches all of the table's memory, which the system is slow to hand out.
        for part in blocks(count - start, height):
            table[start:][part, rows] = block.T[part]
        return start

    starts = range(0, count, height)
    # Starting threads would outlast the whole of a small job.
    shared = height < count and count * points.size > 256 * tuning.BLOCK
    for start in in_threads(fill, starts) if shared else map(fill, starts):
        progress(triangle_done(start, count))
    return table


def triangle_done(row: int, count: int) -> float:
    """The share of an upper triangle that lies above a row."""
    return 1 - (1 - row / count) ** 2
