"""The distances between two observations. Each is one record in `METRICS`."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isqrt

import numpy as np
from numpy.typing import ArrayLike

from . import shared_columns
from .arrays import Bools, Floats
from .equal_rows import first_equal_rows
from .interruption import checkpoint
from .ranks import row_ranks

# Unit vectors that agree to this many binary places differ by round-off alone.
_DIRECTION_BITS = 36
_FEW_COLUMNS = 8
_FEW_PAIRS = 2048
_TILE_CELLS = 1 << 17

WIDE = 512
"""From this many columns, subtraction runs along the rows and not down the columns."""


def laid_out(points: Floats) -> Floats:
    """(n, d) points in the order of memory that `Metric.between` reads most quickly."""
    return np.asarray(points, order="C" if points.shape[1] >= WIDE else "F")


def _fold(combine: np.ufunc, term: Callable[..., Floats], a: Floats, b: Floats) -> Floats:
    """Combine a term of each column's difference, along whichever axis is long enough for numpy."""
    total = a[..., 0] - b[..., 0]
    if a.shape[-1] > _FEW_COLUMNS and total.size < _FEW_PAIRS:
        gaps = a - b
        return np.asarray(combine.reduce(term(gaps, out=gaps), axis=-1))
    term(total, out=total)
    gap = np.empty_like(total)
    for column in range(1, a.shape[-1]):
        np.subtract(a[..., column], b[..., column], out=gap)
        combine(total, term(gap, out=gap), out=total)
    return total


def squared_distance(a: Floats, b: Floats) -> Floats:
    """The squared Euclidean distance between (..., d) arrays that broadcast."""
    return _fold(np.add, np.square, a, b)


def _hamming(a: Floats, b: Floats) -> Floats:
    columns = a.shape[-1]
    if columns >= WIDE:
        return np.asarray((a != b).sum(axis=-1, dtype=np.uint32) / columns)
    differing = (a[..., 0] != b[..., 0]).astype(np.min_scalar_type(columns))
    for column in range(1, columns):
        differing += (a[..., column] != b[..., column]).view(np.uint8)
    return np.asarray(differing / columns)


def _jaccard(in_one: Floats, a: Floats, b: Floats) -> Floats:
    twice_in_either = a.sum(axis=-1) + b.sum(axis=-1) + in_one
    return np.asarray(2 * in_one / np.maximum(twice_in_either, 1))


def _bray_curtis(a: Floats, b: Floats) -> Floats:
    total = _fold(np.add, np.abs, a, b)
    total /= a.sum(axis=-1) + b.sum(axis=-1)
    return total


def _capped_size(gaps: Floats, out: Floats) -> Floats:
    """Scaled amounts differ by at most 1, and codes by at least 1, so one term serves both."""
    return np.abs(gaps, out=out).clip(0, 1, out=out)


def _by_range(points: Floats) -> Floats:
    """Each column scaled to run from 0 to 1. A constant one becomes zeros."""
    rises = points - np.fmin.reduce(points)
    spans = np.fmax.reduce(rises)
    return np.asarray(rises / np.where(spans > 0, spans, 1))


def _is_empty(points: Floats) -> Bools:
    return np.asarray(~(np.abs(points) > 0).any(axis=1))


def _is_constant(points: Floats) -> Bools:
    return np.asarray(np.fmin.reduce(points, axis=1) == np.fmax.reduce(points, axis=1))


def _half(squared_chord: Floats, a: Floats, b: Floats) -> Floats:
    """1 − cosine for unit vectors, without the cancellation in 1 − a·b."""
    return squared_chord / 2


def _directions(points: Floats) -> Floats:
    """Unit vectors, identical for rows that point the same way."""
    units: Floats = points / np.abs(points).max(axis=1, keepdims=True)
    units /= np.linalg.norm(units, axis=1, keepdims=True)
    checkpoint()
    rounded = np.rint(units * 2.0**_DIRECTION_BITS)
    checkpoint()
    return units[first_equal_rows(rounded)]


def _deviations(points: Floats, axis: int) -> Floats:
    """Subtract the mean. Taking the first value off beforehand leaves a constant exactly 0."""
    shifted: Floats = points - points.take([0], axis=axis)
    shifted -= shifted.mean(axis=axis, keepdims=True)
    checkpoint()
    return shifted


def _deviations_with_gaps(points: Floats) -> Floats:
    """Subtract from each column the mean of the values that it has. A NaN becomes 0."""
    present = ~np.isnan(points)
    shifted = np.where(present, points - np.fmin.reduce(points, axis=0), 0)
    means = shifted.sum(axis=0) / np.maximum(present.sum(axis=0), 1)
    checkpoint()
    centred: Floats = np.where(present, shifted - means, 0)
    return centred


@dataclass(frozen=True)
class Metric:
    """One distance between observations.

    Attributes:
        name: the key in `METRICS`.
        title: the name as a heading.
        definition: what it measures, in a phrase.
        formula: `(a, b)` to the distances, or to the squares that `from_squares` takes.
        from_squares: `(squares, a, b)` to the distances, where they follow from the squared
            Euclidean ones, which matrix products give quickly.
        convex: whether it is a norm of a − b or the square of one, so that the engine can bound
            it by boxes and by centres.
        prepare: (n, d) points as `measure` wants them.
        undefined: which of (n, d) points have no distance, if any can lack one.
        why_undefined: what is wrong with such a row, as the end of a sentence about it.
        takes_negatives: whether values may be below 0.
        needs_zeros: whether 0 means absence, which standardising would turn into another value.
        needs_equality: whether it asks only if values are equal, which scaling rows would change.
        takes_categories: whether columns may hold codes for categories.
        for_mixed_data: whether it is made for amounts and categories side by side.
        rescale: (n, d) amounts with each column on the metric's own scale, before `prepare`.
        with_gaps: a function of `shared_columns`, if a 0 in both rows is not as good as no cell.
        gap_power: a distance over some of the columns is multiplied by this power of all columns
            over those, as in R's `dist`.
        python: a SciPy expression for the condensed distances between the rows of `X`.
        python_setup: the lines that must run before it. `{categorical}` is a list of columns.
        r: an R expression for the distances between the rows of `x`.
        r_with_gaps: another, if that one does not pass over missing cells.
    """

    name: str
    title: str
    definition: str
    formula: Callable[[Floats, Floats], Floats] = squared_distance
    from_squares: Callable[[Floats, Floats, Floats], Floats] | None = None
    convex: bool = True
    prepare: Callable[[Floats], Floats] = lambda points: points
    undefined: Callable[[Floats], Bools] | None = None
    why_undefined: str = ""
    takes_negatives: bool = True
    needs_zeros: bool = False
    needs_equality: bool = False
    takes_categories: bool = False
    for_mixed_data: bool = False
    rescale: Callable[[Floats], Floats] | None = None
    with_gaps: Callable[[Floats, Floats, Bools], Floats] | None = None
    gap_power: float = 0
    python: str = ""
    python_setup: tuple[str, ...] = ()
    r: str = ""
    r_with_gaps: str = ""

    def measure(self, a: Floats, b: Floats) -> Floats:
        """The distances between (..., d) arrays of prepared points that broadcast."""
        values = self.formula(a, b)
        return self.from_squares(values, a, b) if self.from_squares else values

    def over_shared(self, a: Floats, b: Floats, shared: Bools) -> Floats:
        """(m,) the distances between unprepared rows over (m, d) shared cells. NaN if undefined."""
        a, b, counts = np.where(shared, a, 0), np.where(shared, b, 0), shared.sum(axis=1)
        with np.errstate(invalid="ignore", divide="ignore"):
            if self.with_gaps:
                found = self.with_gaps(a, b, shared)
            else:
                found = self.measure(self.prepare(a), self.prepare(b))
            scaled: Floats = np.where(
                counts, found * (shared.shape[1] / counts) ** self.gap_power, np.nan
            )
            return scaled

    def between(self, a: Floats, b: Floats) -> Floats:
        """(len(a), len(b)) the distances between two lists of prepared points, by subtraction."""
        if a.shape[1] < WIDE:
            checkpoint()
            return self.measure(a[:, None], b)
        # A tile's differences fit the cache, however wide the points are.
        pairs = max(1, _TILE_CELLS // a.shape[1])
        height = isqrt(pairs)
        width = pairs // max(1, min(height, len(a)))
        block = np.empty((len(a), len(b)))
        for j in range(0, len(b), width):
            for i in range(0, len(a), height):
                checkpoint()
                rows, columns = slice(i, i + height), slice(j, j + width)
                block[rows, columns] = self.measure(a[rows, None], b[columns])
        return block


METRICS: dict[str, Metric] = {
    metric.name: metric
    for metric in (
        Metric(
            "euclidean",
            "Euclidean",
            "the straight-line distance",
            from_squares=lambda squares, a, b: np.sqrt(squares, out=squares),
            gap_power=0.5,
            python='pdist(X, "euclidean")',
            r="dist(x)",
        ),
        Metric(
            "sqeuclidean",
            "Squared Euclidean",
            "the sum of the squared differences",
            from_squares=lambda squares, a, b: squares,
            gap_power=1,
            python='pdist(X, "sqeuclidean")',
            r="dist(x)^2",
        ),
        Metric(
            "manhattan",
            "Manhattan",
            "the sum of the absolute differences",
            lambda a, b: _fold(np.add, np.abs, a, b),
            gap_power=1,
            python='pdist(X, "cityblock")',
            r='dist(x, "manhattan")',
        ),
        Metric(
            "chebyshev",
            "Chebyshev",
            "the largest difference in any column",
            lambda a, b: _fold(np.maximum, np.abs, a, b),
            python='pdist(X, "chebyshev")',
            r='dist(x, "maximum")',
        ),
        Metric(
            "cosine",
            "Cosine",
            "1 minus the cosine of the angle between two rows",
            from_squares=_half,
            prepare=_directions,
            undefined=_is_empty,
            why_undefined="is all zeros, so it has no direction",
            with_gaps=shared_columns.cosine,
            python='pdist(X, "cosine")',
            r="dist(x / sqrt(rowSums(x^2)))^2 / 2  # 1 - cosine",
            r_with_gaps=(
                "local({ z <- replace(x, is.na(x), 0); s <- z^2 %*% t(!is.na(x)); "
                "as.dist(1 - z %*% t(z) / sqrt(s * t(s))) })  # 1 - cosine"
            ),
        ),
        Metric(
            "correlation",
            "Correlation",
            "1 minus the correlation between two rows",
            from_squares=_half,
            prepare=lambda points: _directions(_deviations(points, axis=1)),
            undefined=_is_constant,
            why_undefined="has the same value in every column, so it does not vary",
            with_gaps=shared_columns.correlation,
            python='pdist(X, "correlation")',
            r="as.dist(1 - cor(t(x)))",
            r_with_gaps='as.dist(1 - cor(t(x), use = "pairwise"))',
        ),
        Metric(
            "hamming",
            "Hamming",
            "the share of columns that differ",
            _hamming,
            convex=False,
            takes_categories=True,
            needs_equality=True,
            with_gaps=shared_columns.hamming,
            python='pdist(X, "hamming")',
            r="as.dist(apply(x, 1, function(row) colMeans(t(x) != row)))",
            r_with_gaps="as.dist(apply(x, 1, function(row) colMeans(t(x) != row, na.rm = TRUE)))",
        ),
        Metric(
            "jaccard",
            "Jaccard",
            "of the columns that are non-zero in either row, the share that are so in only one",
            from_squares=_jaccard,
            convex=False,
            needs_zeros=True,
            prepare=lambda points: (points != 0).astype(np.float64),
            python='pdist(X != 0, "jaccard")',
            r='dist(x, "binary")',
        ),
        Metric(
            "braycurtis",
            "Bray–Curtis",
            "the sum of the absolute differences, as a share of the two rows' total",
            _bray_curtis,
            convex=False,
            undefined=_is_empty,
            why_undefined="is all zeros, so it has nothing to compare",
            takes_negatives=False,
            python='pdist(X, "braycurtis")',
            r='vegan::vegdist(x, "bray")',
            r_with_gaps='vegan::vegdist(x, "bray", na.rm = TRUE)',
        ),
        Metric(
            "gower",
            "Gower",
            "the mean difference, as a share of each column's range; unlike categories differ by 1",
            lambda a, b: _fold(np.add, _capped_size, a, b) / a.shape[-1],
            convex=False,
            takes_categories=True,
            for_mixed_data=True,
            rescale=_by_range,
            with_gaps=shared_columns.gower,
            python="pdist(X, lambda u, v: np.minimum(abs(u - v), 1).mean())",
            python_setup=(
                "spans = np.nanmax(X, axis=0) - np.nanmin(X, axis=0)",
                "spans[{categorical}] = 1  # the columns that hold codes for categories",
                "X = X / np.where(spans > 0, spans, 1)",
            ),
            r='cluster::daisy(x, "gower", warnType = FALSE)',
        ),
        Metric(
            "spearman",
            "Spearman",
            "1 minus the correlation between two rows' ranks",
            from_squares=_half,
            prepare=lambda points: _directions(row_ranks(points) - (points.shape[1] + 1) / 2),
            undefined=_is_constant,
            why_undefined="has the same value in every column, so it does not vary",
            with_gaps=shared_columns.spearman,
            python='pdist(rankdata(X, axis=1), "correlation")',
            python_setup=("from scipy.stats import rankdata",),
            r='as.dist(1 - cor(t(x), method = "spearman"))',
            r_with_gaps='as.dist(1 - cor(t(x), method = "spearman", use = "pairwise"))',
        ),
    )
}


def standardise(points: ArrayLike) -> Floats:
    """Give each column of (n,) or (n, d) points mean 0 and sample deviation 1 (n − 1).

    A constant column becomes zeros. A NaN is a missing value: it is left out, and stays NaN.

    >>> standardise([[1, 7], [2, 7], [3, 7]]).tolist()
    [[-1.0, 0.0], [0.0, 0.0], [1.0, 0.0]]
    """
    values = np.asarray(points, dtype=np.float64)
    missing = np.isnan(values)
    deviations = _deviations_with_gaps(values) if missing.any() else _deviations(values, axis=0)
    # Scaling by a power of two is exact, and keeps the squares within range.
    deviations = np.ldexp(deviations, -np.frexp(np.abs(deviations).max(axis=0))[1])
    checkpoint()
    freedom = np.maximum(len(values) - missing.sum(axis=0) - 1, 1)
    spread = np.sqrt(np.square(deviations).sum(axis=0) / freedom)
    deviations[missing] = np.nan
    return np.asarray(deviations / np.where(spread == 0, 1, spread))
