"""K-means, to compare with a cut: it seeks Ward's small sum of squares, but need not nest."""

from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints
from .checks import checked_points
from .engine.blocks import blocks
from .errors import InputError
from .interruption import checkpoint
from .missing import filled_with_means

_MOST_ROUNDS = 300
_LEAST_GAIN = 1e-6  # of the sum of squares, in one round


class KMeans(NamedTuple):
    """(n,) cluster numbers 1..K, from the largest cluster, and the sum of squares within them."""

    clusters: Ints
    sum_of_squares: float


def kmeans(points: ArrayLike, k: int, seed: int = 0, starts: int = 10) -> KMeans:
    """The best of several runs of Lloyd's method on (n, d) points, each begun by k-means++.

    A NaN is a missing value, and counts as its column's mean.

    >>> found = kmeans([0, 1, 9, 10, 11], k=2)
    >>> found.clusters.tolist(), round(found.sum_of_squares, 9)
    ([2, 2, 1, 1, 1], 2.5)
    """
    values = filled_with_means(checked_points(points, None, gaps=True))
    if isinstance(k, bool) or not isinstance(k, Integral) or not 1 <= k <= len(values):
        raise InputError(f"K must be a whole number in 1..{len(values)}, not {k!r}.")
    if starts < 1:
        raise InputError(f"K-means needs at least one start, not {starts}.")
    values = values - values.mean(axis=0)  # products lose digits far from the origin
    rng = np.random.default_rng(seed)
    runs = (_lloyd(values, _spread_centres(values, k, rng)) for _ in range(starts))
    labels, total = min(runs, key=lambda run: run[1])
    _, firsts, sizes = np.unique(labels, return_index=True, return_counts=True)
    return KMeans(np.argsort(np.lexsort((firsts, -sizes)))[labels] + 1, total)


def _spread_centres(points: Floats, k: int, rng: np.random.Generator) -> Floats:
    """(k, d) rows, each the best of a few drawn in proportion to their squared distance."""
    lengths = np.einsum("ij,ij->i", points, points)
    chosen: list[int] = []
    nearest = np.full(len(points), np.inf)
    for _ in range(k):
        checkpoint()
        odds = nearest / nearest.sum() if chosen and nearest.any() else None
        drawn = rng.choice(len(points), 2 + int(np.log(k)) if chosen else 1, p=odds)
        squares = lengths[drawn, None] - 2 * points[drawn] @ points.T + lengths
        outcomes = np.clip(squares, 0, nearest)
        best = outcomes.sum(axis=1).argmin()
        chosen.append(drawn[best])
        nearest = outcomes[best]
    return points[chosen]


def _lloyd(points: Floats, centres: Floats) -> tuple[Ints, float]:
    """Move rows to their nearest centre, and centres to their rows' mean, until little changes."""
    k, lengths, last = len(centres), np.einsum("ij,ij->i", points, points), np.inf
    for _ in range(_MOST_ROUNDS):
        labels, squares = _nearest(points, centres)
        squares += lengths
        _fill_empty_clusters(labels, squares, k)
        centres = _means(points, labels, k)
        if squares.sum() >= last * (1 - _LEAST_GAIN):
            break
        last = squares.sum()
    return labels, float(np.square(points - centres[labels]).sum())


def _nearest(points: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """(n,) each row's nearest centre, and (n,) its squared distance less its squared length."""
    labels, squares = np.empty(len(points), dtype=np.intp), np.empty(len(points))
    lengths, doubled = np.einsum("ij,ij->i", centres, centres), -2 * centres.T
    for rows in blocks(len(points), max(centres.shape)):
        checkpoint()
        block = points[rows] @ doubled + lengths
        labels[rows] = block.argmin(axis=1)
        squares[rows] = block[np.arange(len(block)), labels[rows]]
    return labels, squares


def _means(points: Floats, labels: Ints, k: int) -> Floats:
    sums = np.zeros((k, points.shape[1]))
    for rows in blocks(len(points), max(sums.shape)):
        sums += (np.arange(k)[:, None] == labels[rows]).astype(np.float64) @ points[rows]
    return sums / np.bincount(labels)[:, None]


def _fill_empty_clusters(labels: Ints, squares: Floats, k: int) -> None:
    """Give each empty cluster the worst placed row that another cluster can spare."""
    for empty in np.flatnonzero(np.bincount(labels, minlength=k) == 0):
        checkpoint()
        labels[np.where(np.bincount(labels)[labels] > 1, squares, -np.inf).argmax()] = empty
