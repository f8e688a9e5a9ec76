"""Squared distances by matrix products, without losing the digits of close pairs.

|a|² + |b|² − 2a·b is quick, but cancels when a and b are much closer to each other than to the
origin. Such doubtful pairs are recomputed by subtraction.
"""

import numpy as np

from ..arrays import Floats, Ints
from ..interruption import checkpoint
from . import tuning
from .blocks import blocks

_MOST_CANCELLATION = 32


class Products:
    """The squared distances between (m, d) points.

    Each is a row of a left matrix times a row of a right one, summed over runs of their columns.
    """

    def __init__(self, points: Floats) -> None:
        self._points = points
        count, columns = points.shape
        # A few rows are enough to find the middle, and to see whether many pairs are doubtful.
        size = min(tuning.PRODUCT_TILE, 2 + count // 8)
        sample = np.random.default_rng(0).permutation(count)[:size]
        some = points[sample]
        # A round origin keeps whole numbers exact.
        origin = _rounded(some.mean(axis=0), float(np.ptp(some, axis=0).max()), bits=8)

        self._left, self._right = np.empty((2, count, columns + 2))
        self._runs = _runs(0, columns + 2)
        for rows in blocks(count, columns):
            centred = points[rows] - origin
            _factorise(self._left[rows], self._right[rows], centred, centred)
        self._doubtful = self._left[:, -2] / _MOST_CANCELLATION

        squares = self._multiply(self._left[sample], self._right[sample])
        doubts = int(np.count_nonzero(squares < self._doubtful[sample])) - len(sample)
        if max(doubts, 0) >= tuning.DOUBTFUL_SHARE * squares.size:
            self._split()

    def squares(self, rows: Ints | slice, columns: slice) -> Floats:
        """From at most a tile of rows to a run of the points."""
        a, b = self._points[rows], self._points[columns]
        block = self._multiply(self._left[rows], self._right[columns])

        # A point's distance from itself needs no subtracting.
        own = np.arange(len(self._points))[rows] - columns.start
        [inside] = np.nonzero((own >= 0) & (own < len(b)))
        block[inside, own[inside]] = np.inf
        doubts = np.flatnonzero(block < self._doubtful[rows, None])
        block[inside, own[inside]] = 0
        for part in blocks(len(doubts), a.shape[1]):
            i, j = np.divmod(doubts[part], len(b))
            gaps = a.take(i, axis=0)
            gaps -= b.take(j, axis=0)
            block.put(doubts[part], np.einsum("ij,ij->i", gaps, gaps))
        return block

    def _multiply(self, left: Floats, right: Floats) -> Floats:
        """`left @ right.T`, by products of at most a tile each way."""
        tile, height = tuning.PRODUCT_TILE, len(left)
        whole = len(right) - len(right) % tile
        tiles = right[:whole].reshape(-1, tile, right.shape[1]).transpose(0, 2, 1)
        total = np.empty((height, len(right)))
        term = np.empty_like(total) if len(self._runs) > 1 else total
        for run in self._runs:
            checkpoint()
            out = term if run.start else total
            if whole:
                by_tile = out[:, :whole].reshape(height, -1, tile).transpose(1, 0, 2)
                np.matmul(left[:, run], tiles[:, run], out=by_tile)
            if whole < len(right):
                np.matmul(left[:, run], right[whole:, run].T, out=out[:, whole:])
            if run.start:
                total += term
        return total

    def _split(self) -> None:
        """For tight groups far apart, triple the work so that hardly any pair is doubtful.

        Each point becomes a coarse part, with so few bits that its products are exact, plus a fine
        part: |Δcoarse + Δfine|² = |Δcoarse|² + Δfine · Δ(2 coarse + fine).
        """
        count, columns = self._points.shape
        extent = float(np.ptp(self._points, axis=0).max())
        bits = (50 - columns.bit_length()) // 2
        origin = _rounded(self._points[0], extent, bits)
        exact, width = columns + 2, 3 * columns + 4
        self._left, self._right = left, right = np.empty((2, count, width))
        # The exact terms must cancel among themselves before any other is added.
        self._runs = _runs(0, exact) + _runs(exact, width)
        for rows in blocks(count, columns):
            coarse = _rounded(self._points[rows], extent, bits)
            fine, coarse = self._points[rows] - coarse, coarse - origin
            _factorise(left[rows, :exact], right[rows, :exact], coarse, coarse)
            _factorise(left[rows, exact:], right[rows, exact:], fine, 2 * coarse + fine)
        self._doubtful = np.full(count, extent**2 * 2.0**-bits * np.sqrt(columns) / 8)


def _rounded(values: Floats, extent: float, bits: int) -> Floats:
    grain = 2.0 ** (int(np.frexp(extent)[1]) - bits)
    return np.asarray(np.rint(values / grain) * grain)


def _runs(start: int, stop: int) -> list[slice]:
    tile = tuning.PRODUCT_TILE
    return [slice(at, min(at + tile, stop)) for at in range(start, stop, tile)]


def _factorise(left: Floats, right: Floats, u: Floats, v: Floats) -> None:
    """Fill two matrices so that left[i] · right[j] is (u[i] − u[j]) · (v[i] − v[j])."""
    if u is v:
        np.multiply(u, -2, out=left[:, :-2])
        right[:, :-2] = u
    else:
        left[:, :-2], right[:, :-2] = np.hstack([-u, -v]), np.hstack([v, u])
    left[:, -2] = right[:, -1] = (u * v).sum(axis=1)
    left[:, -1] = right[:, -2] = 1
