"""Ranking the values within each row, as Spearman's correlation needs."""

import numpy as np

from .arrays import Floats
from .interruption import checkpoint


def row_ranks(points: Floats) -> Floats:
    """(n, d) each value's rank in its row, from 1. Equal values share their mean rank.

    A NaN ranks above every number.

    >>> row_ranks(np.array([[30.0, 10, 30, 20]])).tolist()
    [[3.5, 1.0, 3.5, 2.0]]
    """
    order = np.argsort(points, axis=1)
    checkpoint()
    ascending = np.take_along_axis(points, order, axis=1)
    opens_run = np.ones(points.shape, dtype=bool)
    opens_run[:, 1:] = ascending[:, 1:] != ascending[:, :-1]
    starts = np.flatnonzero(opens_run)
    lengths = np.diff(starts, append=points.size)
    middles = np.repeat(starts % points.shape[1] + (lengths + 1) / 2, lengths)
    ranks = np.empty(points.shape)
    np.put_along_axis(ranks, order, middles.reshape(points.shape), axis=1)
    return ranks
