"""Rounding of intervals. An interval array has shape (2, ...): lower bounds, then upper bounds.

Rounding is monotone, so rounding the bounds encloses every rounded value between them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints, as_floats

SIGNIFICANT_DIGITS = 3
UNROUNDED_DIGITS = 11
MAX_DECIMALS = 12

_UNIT_TOLERANCE = 1e-6  # round-off, as a fraction of the last digit's unit
_RELATIVE_TOLERANCE = 1e-9
_MIN_MAGNITUDE = 1e-280
_POWERS_OF_TEN = 10.0 ** np.r_[0:309, -300:0]  # indexed by exponent; faster than `np.power`

OUTWARDS, HALF_UP, HALF_EVEN = range(3)
"""Rules for an exact half. `OUTWARDS` widens the interval to both neighbours."""


class Rounding(NamedTuple):
    """A rounding rule. Each field is a scalar, or has one value for each index of the last axis.

    Attributes:
        unit: the value of the last decimal place, or 0 to keep `digits` significant digits.
        is_optional: whether the value may also be left unrounded, or keep more digits.
        halves: the rule for an exact half.
    """

    unit: float | Floats = 0.0
    is_optional: bool | Bools = False
    digits: int | Ints = SIGNIFICANT_DIGITS
    halves: int | Ints = OUTWARDS

    def compute_units(self, values: Floats) -> Floats:
        """Return the unit of the last digit that is kept of each of `values`."""
        exponent = np.floor(np.log10(np.fmax(np.abs(values), _MIN_MAGNITUDE))) + 1 - self.digits
        return np.where(self.unit, self.unit, _POWERS_OF_TEN[exponent.astype(np.intp)])

    def round_bounds(self, bounds: Floats) -> Floats:
        """Return the bounds of the rounded values.

        >>> Rounding(0.1).round_bounds(np.array([[0.45, 0.52]] * 2)).round(2).tolist()
        [[0.4, 0.5], [0.5, 0.5]]
        """
        unit = self.compute_units(bounds)
        unit[0] *= -1  # makes the lower bounds upper bounds, so that one formula serves both
        scaled = bounds / unit
        rounded = np.floor(scaled + (0.5 + _UNIT_TOLERANCE))
        if np.any(self.halves):
            is_half = np.abs(rounded - scaled - 0.5) <= _UNIT_TOLERANCE
            goes_back = np.where(self.halves == HALF_UP, scaled < 0, rounded % 2 == 1)
            rounded -= is_half & goes_back & (self.halves != OUTWARDS)
        # With one more digit; and a bound on the value itself, and on it with two or more.
        finer = np.maximum(
            np.floor(scaled * 10 + (0.5 + _UNIT_TOLERANCE)) / 10,
            np.ceil(scaled * 100 - _UNIT_TOLERANCE) / 100,
        )
        return as_floats(np.where(self.is_optional, np.maximum(rounded, finer), rounded) * unit)


OPTIONAL = Rounding(is_optional=True)
"""Three significant digits or more, decided separately for each value."""

THREE_DIGITS = Rounding()
UNROUNDED = Rounding(is_optional=True, digits=UNROUNDED_DIGITS)


def stack_roundings(roundings: Sequence[Rounding]) -> Rounding:
    """Return one rule that applies `roundings[i]` at index i of the last axis."""
    return Rounding(*map(np.array, zip(*roundings, strict=True)))


def make_bounds(values: ArrayLike) -> Floats:
    """Return intervals of zero width."""
    return np.stack([as_floats(values)] * 2)


def subtract_bounds(first: Floats, second: Floats) -> Floats:
    """Return the bounds of `first` − `second`."""
    return first - second[::-1]


def sum_squared_differences(first: Floats, second: Floats, axis: int) -> Floats:
    """Return the bounds of a squared distance along `axis`, with each square optionally rounded."""
    lower, upper = subtract_bounds(first, second)
    sizes = np.array([np.maximum(np.maximum(lower, -upper), 0), np.maximum(upper, -lower)])
    return as_floats(OPTIONAL.round_bounds(np.square(sizes)).sum(axis=axis))


def is_at_most(first: ArrayLike, second: ArrayLike) -> Bools:
    """Return `first` ≤ `second`, ignoring floating-point round-off."""
    limit = as_floats(second)
    return np.asarray(as_floats(first) <= limit + _RELATIVE_TOLERANCE * np.abs(limit))


@np.errstate(over="ignore", invalid="ignore")  # a typed value can be near the largest float
def is_multiple(values: ArrayLike, unit: float | Floats) -> Bools:
    """Return whether each value is an integer multiple of `unit`, ignoring round-off."""
    scaled = as_floats(values) / unit
    rounded = np.rint(scaled)
    is_close = np.abs(scaled - rounded) <= _UNIT_TOLERANCE + 1e-14 * np.abs(scaled)
    return np.asarray(is_close & ((rounded != 0) | (scaled == 0)))


def count_decimals(values: Floats) -> int:
    """Return the decimal places that the finite `values` need, up to `MAX_DECIMALS`.

    >>> count_decimals(np.array([0.3, 0.45])), count_decimals(np.array([20.0, 300.0]))
    (2, 0)
    """
    finite = values[np.isfinite(values)]
    counts = (count for count in range(MAX_DECIMALS) if is_multiple(finite, 10.0**-count).all())
    return next(counts, MAX_DECIMALS)
