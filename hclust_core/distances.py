"""The validated input: points with a metric, or a matrix."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from . import checks, preparation
from .arrays import Floats, Ints, read_only
from .errors import InputError
from .held import all_distances
from .interruption import checkpoint
from .linkages import LINKAGES, Linkage
from .metrics import METRICS, Metric, laid_out

# Rounding a Euclidean table for print leaves eigenvalues of about −2% of the largest.
_TOLERATED_EIGENVALUE = -0.05
_GEOMETRY_SAMPLE = 400
_BLOCK_VALUES = 1 << 15
_ALLOWS_GAPS = {"refuse": False, "pairwise": True}


@dataclass(frozen=True, eq=False)
class Distances:
    """The distances between n observations. Make one with `of_points` or `of_matrix`.

    Attributes:
        points: (n, d) the observations, transformed and standardised if that was asked, with NaN
            where a cell is missing. None if a matrix was given.
        metric: what measures `values`, or None if they are a matrix. Distances that are rooted, or
            that pass over missing cells, are held as a matrix though they have points.
        values: (n, d) the points as the metric prepared them, or the (n, n) matrix.
        measured_by: the metric, if a matrix holds its distances with no root taken.

    >>> Distances.of_points([[0, 0], [3, 4], [6, 8]]).between([0], [1, 2]).tolist()
    [[5.0, 10.0]]
    """

    points: Floats | None
    metric: Metric | None
    values: Floats
    measured_by: Metric | None = None

    @classmethod
    def of_points(
        cls,
        points: ArrayLike,
        metric: str = "euclidean",
        names: checks.Names = None,
        *,
        transform: str | None = None,
        standardise: bool = False,
        root: bool = False,
        missing: str = "refuse",
        categorical: Sequence[int] = (),
        progress: Callable[[float], None] | None = None,
    ) -> Distances:
        """From (n,) or (n, d) points. The n `names` only word the errors.

        Args:
            transform: a key of `TRANSFORMS`, to apply first.
            standardise: whether to standardise the columns next.
            root: whether to take the square root of each distance.
            missing: "pairwise" to measure each pair over the columns in which neither has NaN.
            categorical: the columns, from 0, that hold codes for categories. They are neither
                transformed nor standardised.
            progress: called with the fraction done, while distances are computed into a matrix.

        Raises:
            RowError: if some rows cannot be measured.
        """
        chosen = checks.choose("metric", metric, METRICS)
        gaps = checks.choose("rule for missing cells", missing, _ALLOWS_GAPS)
        checked = checks.checked_points(points, names, gaps)
        if gaps := gaps and bool(np.isnan(checked).any()):
            preparation.check_rows_have_values(checked, names)
        numeric = preparation.numeric_columns(checked.shape[1], categorical, chosen)
        preparation.check_settings(checked, numeric, chosen, transform, standardise)
        checked = read_only(preparation.adjusted(checked, numeric, transform, standardise, names))
        preparation.check_measurable(checked, chosen, standardise, names)
        checkpoint()
        scaled = preparation.rescaled(checked, numeric, chosen)
        if not gaps:
            prepared = read_only(chosen.prepare(scaled))
            if prepared is checked:
                checks.check_gaps(checked, names)
            if not root:
                return cls(checked, chosen, prepared)
        table = all_distances(scaled, chosen, names, progress)
        if root:
            return cls(checked, None, read_only(np.sqrt(table, out=table)))
        return cls(checked, None, read_only(table), measured_by=chosen)

    @classmethod
    def of_matrix(
        cls, matrix: ArrayLike, names: checks.Names = None, *, root: bool = False
    ) -> Distances:
        """From an (n, n) matrix or SciPy's condensed form. The n `names` only word the errors.

        With `root`, the distances are the square roots of the entries.
        """
        table = checks.checked_matrix(matrix, names)
        return cls(None, None, read_only(np.sqrt(table, out=table) if root else table))

    @property
    def n(self) -> int:
        """The number of observations."""
        return len(self.values)

    @property
    def coordinates(self) -> Floats | None:
        """The points, if these are the straight-line distances between them."""
        return self.points if self.metric is METRICS["euclidean"] else None

    @cached_property
    def without_points(self) -> Distances:
        """A held matrix alone, for work that would take any points to have these distances."""
        return replace(self, points=None)

    def subset(self, rows: Ints) -> Distances:
        """The same distances among some observations, which are not scaled or judged afresh."""
        values = self.values[rows] if self.metric else self.between(rows, rows)
        points = None if self.points is None else read_only(self.points[rows])
        part = replace(self, points=points, values=read_only(values))
        vars(part)["not_euclidean"] = self.not_euclidean  # a part could fall across the margin
        return part

    def between(self, rows: ArrayLike, columns: ArrayLike) -> Floats:
        """(len(rows), len(columns)) the distances from some observations to some others.

        Points are plainly subtracted. For a great many pairs, `cross` is quicker.
        """
        rows, columns = np.asarray(rows, dtype=np.intp), np.asarray(columns, dtype=np.intp)
        checkpoint()
        if self.metric is None:
            return np.asarray(self.values[np.ix_(rows, columns)])
        block = np.empty((len(rows), len(columns)))
        others = laid_out(self.values[columns])
        step = max(1, _BLOCK_VALUES // max(1, len(others)))
        for start in range(0, len(rows), step):
            some = slice(start, start + step)
            block[some] = self.metric.between(self.values[rows[some]], others)
        return block

    @cached_property
    def not_euclidean(self) -> str | None:
        """Why no points in space have these distances, in a sentence. None if some do.

        A matrix passes if classical scaling finds no eigenvalue below −5% of the largest. A large
        one is judged by a sample of its rows.
        """
        metric = self.metric or self.measured_by
        if metric and metric is not METRICS["euclidean"]:
            return f"{metric.title} distance is not the straight-line distance between points."
        if self.metric:
            return None
        sample = np.random.default_rng(0).permutation(self.n)[:_GEOMETRY_SAMPLE]
        block = self.between(sample, sample)
        if not block.any():
            return None
        products = -np.square(block / block.max())
        products -= products.mean(axis=0)
        products -= products.mean(axis=1, keepdims=True)
        eigenvalues = np.linalg.eigvalsh(products)
        share = eigenvalues[0] / eigenvalues[-1]
        if share >= _TOLERATED_EIGENVALUE:
            return None
        return (
            "No points in space have these distances: classical scaling finds a negative "
            f"eigenvalue {-share:.0%} the size of the largest."
        )

    def checked_linkage(self, name: str, *, assume_euclidean: bool = False) -> Linkage:
        """The linkage of this name, provided that it suits these distances.

        With `assume_euclidean`, one that does not is given as its update formula alone.
        """
        linkage = checks.choose("linkage", name, LINKAGES)
        if not linkage.needs_euclidean:
            return linkage
        if self.not_euclidean and not assume_euclidean:
            raise InputError(f"{linkage.refusal} {self.not_euclidean}")
        if self.metric is None:
            checks.check_squares(self.values)
        elif self.not_euclidean:
            # A metric may have squared already. No distance is far above the first row's largest.
            farthest = self.between([0], np.arange(self.n)).max()
            if farthest and not checks.SMALLEST <= farthest <= checks.LARGEST:
                raise InputError(f"Distances of {farthest:g} cannot be squared. Rescale the data.")
        return linkage.on_any_distances() if self.not_euclidean else linkage
