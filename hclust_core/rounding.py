"""Round-off is not a difference: values are compared by a rounded key.

0.3 - 0.2 and 0.1 differ in their last bits, yet a student calls them equal. A key keeps 33 binary
digits, about ten decimal ones. Equality of keys is transitive, which a tolerance is not.
"""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints, as_floats

_DROPPED_BITS = 19
# A little under half of what is dropped. At exactly half, values that are short in binary, such as
# squared differences of dates, lie on the border between two keys, and round-off picks the side.
_ROUNDING_UP = 217_167

KEY_WIDTH = 2.0 ** (_DROPPED_BITS - 52)
"""Two values with one key differ by at most this fraction."""


def key(values: ArrayLike) -> Floats:
    """Round non-negative values for comparison."""
    bits = np.asarray(values, dtype=np.float64).view(np.int64)
    return np.asarray((bits + _ROUNDING_UP) >> _DROPPED_BITS << _DROPPED_BITS).view(np.float64)


def lowest_equal(values: ArrayLike) -> Floats:
    """The smallest float that has each value's key."""
    return np.asarray(np.maximum(key(values).view(np.int64) - _ROUNDING_UP, 0)).view(np.float64)


def get_highest_equal(value: float) -> float:
    """The largest float that has the key of a finite, non-negative `value`."""
    bits = (int(np.float64(value).view(np.int64)) + _ROUNDING_UP) >> _DROPPED_BITS
    return float(np.int64(((bits + 1) << _DROPPED_BITS) - _ROUNDING_UP - 1).view(np.float64))


def places_for(values: ArrayLike, digits: int) -> Ints:
    """The decimal places that give each value this many significant digits."""
    sizes = np.abs(as_floats(values))
    return np.asarray(digits - 1 - np.floor(np.log10(np.where(sizes > 0, sizes, 1))), dtype=np.intp)
