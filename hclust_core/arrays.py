"""The array types that the package passes around, and a few small things done with them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


def as_floats(values: ArrayLike) -> Floats:
    """The values as an array of floats, which is no copy if they are one already."""
    return np.asarray(values, dtype=np.float64)


def read_only[Array: NDArray[Any]](array: Array) -> Array:
    """Lock an array that an immutable value is about to own."""
    array.flags.writeable = False
    return array


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Ranges of whole numbers, one after another.

    >>> ranges(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    return np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
