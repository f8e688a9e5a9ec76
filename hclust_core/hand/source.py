"""The data as a student receives them, and the steps that turn them into distances."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np

from ..arrays import Bools, Floats, as_floats
from ..distances import Distances
from ..metrics import METRICS, standardise
from ..preparation import adjusted, numeric_columns
from .intervals import (
    OPTIONAL,
    SIGNIFICANT_DIGITS,
    UNROUNDED_DIGITS,
    Rounding,
    count_decimals,
    is_multiple,
    make_bounds,
    subtract_bounds,
    sum_squared_differences,
)

_METRICS_IN_DATA_UNITS = ("euclidean", "sqeuclidean", "manhattan", "chebyshev")
_UNITLESS_DECIMALS = 2
_MAX_SAMPLE_VALUES = 100_000


@dataclass(frozen=True, eq=False)
class DataSource:
    """The arguments from which a `Distances` was made. See `Distances.of_points`.

    Attributes:
        values: (n, d) points before any transform, or the (n, n) matrix if `metric` is None.
        ddof: the standard deviation divides by n − `ddof`.
    """

    values: Floats
    metric: str | None = "euclidean"
    transform: str | None = None
    standardise: bool = False
    root: bool = False
    categorical: Sequence[int] = ()
    ddof: int = 1

    @classmethod
    def from_distances(cls, distances: Distances) -> DataSource:
        """Return the source as far as `distances` records it. The raw values are not recorded."""
        metric, points = distances.metric or distances.measured_by, distances.points
        if metric is None or points is None:
            return cls(distances.values, None)
        is_standardised = points.size <= _MAX_SAMPLE_VALUES and np.allclose(
            points, standardise(points), equal_nan=True
        )
        return cls(points, metric.name, standardise=is_standardised and metric.takes_negatives)

    @property
    def is_prepared(self) -> bool:
        """Whether the values are transformed or standardised before they are measured."""
        return bool(self.transform or self.standardise)

    @cached_property
    def decimals(self) -> int:
        """The precision of the data. Results that have lost the data's unit get at most 2."""
        decimals = count_decimals(self._sample)
        keeps_unit = self.metric in (None, *_METRICS_IN_DATA_UNITS) and not self.is_prepared
        return decimals if keeps_unit else min(decimals, _UNITLESS_DECIMALS)

    @cached_property
    def mean_rounding(self) -> Rounding:
        """Three significant digits for a mean of the values, or as many as the values have."""
        largest = np.nanmax(np.abs(self._sample))
        if self.transform or not largest:
            return Rounding()
        values = self._sample[~np.isnan(self._sample)]
        leading = int(np.floor(np.log10(largest)))
        zeros = takewhile(lambda power: is_multiple(values, 10.0**power).all(), range(1, leading))
        digits = leading + 1 + count_decimals(values) - len(list(zeros))
        return Rounding(digits=min(max(SIGNIFICANT_DIGITS, digits), UNROUNDED_DIGITS))

    def measure_rounded_points(self, *roundings: Rounding) -> tuple[Floats, Floats]:
        """Return `prepare_points(*roundings)`, and (2, n, n) bounds of its distances. Cached."""
        if roundings not in self._measured:
            points = self.prepare_points(*roundings)
            self._measured[roundings] = points, self.measure_bounds(points)
        return self._measured[roundings]

    def prepare_points(self, rounding: Rounding, statistics: Rounding | None = None) -> Floats:
        """Return (2, n, d) bounds of the points after the transform and the standardisation.

        Args:
            rounding: applied to the result of each of those steps.
            statistics: applied to each column's mean and standard deviation, if given.
        """
        bounds = make_bounds(adjusted(self.values, self._is_numeric, self.transform, False, None))
        columns = bounds[:, :, self._is_numeric]
        if self.transform:
            columns = rounding.round_bounds(columns)
        if self.standardise:
            columns = rounding.round_bounds(self._standardise_bounds(columns, statistics))
        bounds[:, :, self._is_numeric] = columns
        return bounds

    def measure_points(self, points: Floats) -> Distances:
        """Return the distances between (n, d) points that are already prepared."""
        return Distances.of_points(
            points,
            self.metric or "euclidean",
            root=self.root,
            missing="pairwise",
            categorical=self.categorical,
        )

    def measure_bounds(self, points: Floats) -> Floats:
        """Return (2, n, n) bounds of the distances between (2, n, d) prepared points."""
        if self.metric in ("euclidean", "sqeuclidean") and not np.isnan(points).any():
            bounds = sum_squared_differences(points[:, :, None], points[:, None], axis=-1)
            for _ in range((self.metric == "euclidean") + self.root):
                bounds = np.sqrt(OPTIONAL.round_bounds(bounds))
            return bounds
        rows = np.arange(points.shape[1])
        return np.sort([self.measure_points(bound).between(rows, rows) for bound in points], axis=0)

    @cached_property
    def _measured(self) -> dict[tuple[Rounding, ...], tuple[Floats, Floats]]:
        return {}

    @property
    def _sample(self) -> Floats:
        return self.values[: max(1, _MAX_SAMPLE_VALUES // self.values.shape[1])]

    @property
    def _is_numeric(self) -> Bools:
        metric = METRICS[self.metric or "euclidean"]
        return numeric_columns(self.values.shape[1], self.categorical, metric)

    def _standardise_bounds(self, columns: Floats, statistics: Rounding | None) -> Floats:
        values = columns.mean(axis=0)
        counts = np.maximum((~np.isnan(values)).sum(axis=0), 1)
        mean = make_bounds(np.nansum(values, axis=0) / counts)
        variance = np.nansum((values - mean[0]) ** 2, axis=0) / np.maximum(counts - self.ddof, 1)
        deviation = np.sqrt(make_bounds(variance))
        if statistics:
            mean = (statistics if statistics.unit else self.mean_rounding).round_bounds(mean)
            variances = OPTIONAL.round_bounds(make_bounds(variance))
            rounded = statistics.round_bounds(np.sqrt(variances))
            deviation = np.where(rounded > 0, rounded, deviation)
        is_constant = np.fmin.reduce(values) == np.fmax.reduce(values)
        divisors = np.where(is_constant, np.inf, deviation)[:, None, None]
        scores = subtract_bounds(columns, mean[:, None]) / divisors
        return as_floats([scores[:, 0].min(axis=0), scores[:, 1].max(axis=0)])
