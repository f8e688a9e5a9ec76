"""Distances over the columns that two rows share, for metrics that a zero in each would disturb.

Each function takes two (m, d) lists of rows, with 0 wherever `shared` is false, and gives the (m,)
distances between them. A distance that is undefined comes out as NaN.
"""

import numpy as np

from .arrays import Bools, Floats
from .ranks import row_ranks

_ROUND_OFF = 2.0**-72


def cosine(a: Floats, b: Floats, shared: Bools) -> Floats:
    """1 minus the cosine of the angle between the rows."""
    halves = np.square(_unit(a) - _unit(b)).sum(axis=1) / 2
    return np.where(halves < _ROUND_OFF, 0, halves)


def correlation(a: Floats, b: Floats, shared: Bools) -> Floats:
    """1 minus Pearson's correlation."""
    return cosine(_centred(a, shared), _centred(b, shared), shared)


def spearman(a: Floats, b: Floats, shared: Bools) -> Floats:
    """1 minus Spearman's correlation. The shared values are ranked afresh, as in R's `cor`."""
    a, b = (row_ranks(np.where(shared, rows, np.inf)) for rows in (a, b))
    return correlation(a, b, shared)


def hamming(a: Floats, b: Floats, shared: Bools) -> Floats:
    """The share of the columns that differ."""
    return np.asarray((a != b).sum(axis=1) / shared.sum(axis=1))


def gower(a: Floats, b: Floats, shared: Bools) -> Floats:
    """The mean difference between rescaled rows, where none counts for more than 1."""
    return np.asarray(np.minimum(np.abs(a - b), 1).sum(axis=1) / shared.sum(axis=1))


def _unit(rows: Floats) -> Floats:
    scaled = rows / np.abs(rows).max(axis=1, keepdims=True)  # keeps the squares within range
    return np.asarray(scaled / np.linalg.norm(scaled, axis=1, keepdims=True))


def _centred(rows: Floats, shared: Bools) -> Floats:
    """Subtract the mean. Taking one value off beforehand leaves a constant exactly 0."""
    shifted = (rows - np.take_along_axis(rows, shared.argmax(axis=1)[:, None], axis=1)) * shared
    means = shifted.sum(axis=1, keepdims=True) / shared.sum(axis=1, keepdims=True)
    return np.asarray((shifted - means) * shared)
