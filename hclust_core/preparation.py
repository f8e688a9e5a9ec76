"""The steps from checked points to the values that a metric measures, and their refusals."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Floats
from .checks import Names, cell_label, choose, row_label
from .errors import InputError, RowError
from .metrics import METRICS, Metric, standardise
from .transforms import TRANSFORMS

_ROUND_OFF_DECIMALS = 12


def numeric_columns(count: int, categorical: Sequence[int], metric: Metric) -> Bools:
    """(count,) which columns hold amounts, given the ones that hold codes for categories."""
    for column in categorical:
        if isinstance(column, bool) or not isinstance(column, Integral) or not 0 <= column < count:
            raise InputError(f"A categorical column must be in 0..{count - 1}, not {column!r}.")
    if len(categorical) and not metric.takes_categories:
        able = " or ".join(each.title for each in METRICS.values() if each.takes_categories)
        raise InputError(f"{metric.title} distance cannot compare categories. Choose {able}.")
    return ~np.isin(np.arange(count), categorical)


def find_standardise_conflict(metric: Metric) -> str:
    """Return why `metric` is meaningless on standardised columns, or "" if it is not."""
    if not metric.takes_negatives:
        return f"{metric.title} distance needs values of 0 or more"
    if metric.needs_zeros:
        return f"{metric.title} distance needs the zeros that mark absent values"
    return ""


def find_transform_conflict(metric: Metric, transform: str | None) -> str:
    """Return why `metric` is meaningless after `transform`, or "" if it is not."""
    if (
        transform
        and metric.needs_equality
        and choose("transform", transform, TRANSFORMS).scales_rows
    ):
        return f"{metric.title} distance needs equal values to stay equal in every row"
    return ""


def check_settings(
    points: Floats, numeric: Bools, metric: Metric, transform: str | None, standardised: bool
) -> None:
    """Refuse settings that would erase what `metric` compares in the (n, d) `points`."""
    if standardised and (conflict := find_standardise_conflict(metric)):
        raise InputError(f"{conflict}, so the columns cannot be standardised.")
    if numeric.any() and (conflict := find_transform_conflict(metric, transform)):
        raise InputError(f"{conflict}, so the {transform} transform cannot be used.")
    if transform and numeric.sum() == 1 and choose("transform", transform, TRANSFORMS).scales_rows:
        raise InputError(
            f"The {transform} transform divides each row by its own size, "
            "so it needs at least 2 numeric columns, not 1."
        )
    if metric is METRICS["cosine"] and points.shape[1] == 1:
        raise InputError(
            "Cosine distance compares directions, so it needs at least 2 columns, not 1."
        )
    if metric.needs_zeros and not (points == 0).any() and (points != points[0]).any():
        raise InputError(
            f"{metric.title} distance compares which values are 0, and no value is, "
            "so every distance would be 0."
        )


def check_rows_have_values(points: Floats, names: Names) -> None:
    """Refuse the rows in which every cell is missing."""
    _refuse_rows(np.isnan(points).all(axis=1), "The distance", "has no values", names)


def adjusted(
    points: Floats, numeric: Bools, transform: str | None, standardised: bool, names: Names
) -> Floats:
    """(n, d) points with their numeric columns transformed, and then standardised."""
    chosen = None if transform is None else choose("transform", transform, TRANSFORMS)
    if not (chosen or standardised) or not numeric.any():
        return points
    amounts = points if numeric.all() else points[:, numeric]
    if chosen:
        subject = f"The {chosen.name} transform"
        if not chosen.takes_negatives:
            _refuse_negatives(np.where(numeric, points, 0), subject, names)
        if chosen.scales_rows:
            _refuse_rows(~(np.abs(amounts) > 0).any(axis=1), subject, "is all zeros", names)
        amounts = chosen.function(amounts)
        if chosen.scales_rows:
            amounts = _remove_round_off(amounts)
    return _with_amounts(points, numeric, standardise(amounts) if standardised else amounts)


def check_measurable(points: Floats, metric: Metric, standardised: bool, names: Names) -> None:
    """Refuse the rows for which the metric gives no distance."""
    subject = f"{metric.title} distance"
    if not metric.takes_negatives:
        _refuse_negatives(points, subject, names)
    if metric.undefined is not None:
        # A row at the columns' means is 0 but for round-off, whose direction is arbitrary.
        values = points.round(_ROUND_OFF_DECIMALS) if standardised else points
        subject += " on standardised columns" * standardised
        _refuse_rows(metric.undefined(values), subject, metric.why_undefined, names)


def rescaled(points: Floats, numeric: Bools, metric: Metric) -> Floats:
    """(n, d) points with the metric's own scaling of columns, and whole numbers for categories."""
    if metric.rescale is None:
        return points
    values = _with_amounts(points, numeric, metric.rescale(points[:, numeric]))
    for column in np.flatnonzero(~numeric):
        known = ~np.isnan(values[:, column])
        values[known, column] = np.unique(values[known, column], return_inverse=True)[1]
    return values


def _remove_round_off(amounts: Floats) -> Floats:
    """Make constant each column that varies by round-off alone, which scaling would magnify."""
    lowest, highest = np.fmin.reduce(amounts), np.fmax.reduce(amounts)
    is_constant = highest - lowest <= np.abs(highest) * 10.0**-_ROUND_OFF_DECIMALS
    return (
        np.where(is_constant & ~np.isnan(amounts), highest, amounts)
        if is_constant.any()
        else amounts
    )


def _with_amounts(points: Floats, numeric: Bools, amounts: Floats) -> Floats:
    if numeric.all():
        return np.ascontiguousarray(amounts)
    changed = points.copy()
    changed[:, numeric] = amounts
    return changed


def _refuse_negatives(points: Floats, subject: str, names: Names) -> None:
    negative = points < 0
    if negative.any():
        row, column = divmod(int(negative.argmax()), points.shape[1])
        raise RowError(
            f"{subject} needs values of 0 or more. "
            f"{cell_label(row, column, names)} is {points[row, column]:g}.",
            np.flatnonzero(negative.any(axis=1)),
        )


def _refuse_rows(faulty: ArrayLike, subject: str, fault: str, names: Names) -> None:
    rows = np.flatnonzero(faulty)
    if rows.size:
        raise RowError(f"{subject} is undefined: {row_label(rows.item(0), names)} {fault}.", rows)
