"""Building the neighbour search's tree: halve every node across the widest side of its box."""

from functools import cache

import numpy as np

from ..arrays import Floats, Ints
from ..interruption import checkpoint
from . import tuning

_TIED_SHARE = 1 / 8
_TIED_LEVELS = 4  # in the lowest levels, sorting out ties costs more than it saves


def tile(coordinates: Floats) -> tuple[Ints, list[Floats], list[Floats]]:
    """From (d, m) points: (tiles, width) points by tile, and by level the (d, nodes) box corners.

    Some points appear twice, so that all tiles are full.
    """
    count = coordinates.shape[1]
    depth = ((count - 1) // tuning.TILE).bit_length()
    size = -(-count >> depth) << depth
    order = (np.arange(size) * count // size)[None]
    lows: list[Floats] = []
    highs: list[Floats] = []

    @cache
    def sorted_places() -> Ints:
        ranks: Ints = np.lexsort(coordinates[np.argsort(np.ptp(coordinates, axis=1))]).argsort()
        return ranks

    for level in range(depth + 1):
        checkpoint()
        nodes, width = order.shape
        # Numpy reduces quickly along a long axis, or across one.
        axis, layout = (2, order) if width > nodes else (1, order.T)
        placed = coordinates.take(layout, axis=1)
        lows.append(placed.min(axis=axis))
        highs.append(placed.max(axis=axis))
        if level == depth:
            break
        widest = (highs[-1] - lows[-1]).argmax(axis=0)
        along = coordinates.take(order + (widest * count)[:, None])
        starts, middle = np.arange(0, size, width)[:, None], width // 2
        halves = along.argpartition(middle, axis=1) + starts
        if level < depth - _TIED_LEVELS:
            medians = along.take(halves[:, middle, None])
            if np.count_nonzero(along == medians) > _TIED_SHARE * size:
                # Dealt at random, the rows of one date would make overlapping boxes on both sides.
                along = np.sign(along - medians) * count + sorted_places()[order]
                halves = along.argpartition(middle, axis=1) + starts
        order = order.take(halves).reshape(2 * nodes, middle)
    return order, lows, highs
