"""Changes made to the values before they are measured. Each is one record in `TRANSFORMS`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .arrays import Floats


@dataclass(frozen=True)
class Transform:
    """One way of changing the values. A NaN is a missing value: it is left out, and stays NaN.

    Attributes:
        name: the key in `TRANSFORMS`.
        title: the name as a heading.
        done: what values are called once they have been changed.
        definition: what each value becomes, in a phrase.
        function: (n, d) points to the changed ones.
        python: the same, as a numpy expression in `X`.
        r: the same, as an R expression in the matrix `x`.
        takes_negatives: whether values may be below 0.
        scales_rows: whether each row is divided by its own total or length, which cannot be 0.
    """

    name: str
    title: str
    done: str
    definition: str
    function: Callable[[Floats], Floats]
    python: str
    r: str
    takes_negatives: bool = False
    scales_rows: bool = False


def _chord(points: Floats) -> Floats:
    scaled = points / np.nanmax(np.abs(points), axis=1, keepdims=True)  # keeps squares in range
    return np.asarray(scaled / np.sqrt(np.nansum(np.square(scaled), axis=1, keepdims=True)))


TRANSFORMS: dict[str, Transform] = {
    transform.name: transform
    for transform in (
        Transform(
            "log",
            "Log",
            "log-transformed",
            "the natural logarithm of 1 plus each value",
            np.log1p,
            python="np.log1p(X)",
            r="log1p(x)",
        ),
        Transform(
            "sqrt",
            "Square root",
            "square-rooted",
            "the square root of each value",
            np.sqrt,
            python="np.sqrt(X)",
            r="sqrt(x)",
        ),
        Transform(
            "hellinger",
            "Hellinger",
            "Hellinger-transformed",
            "the square root of each value's share of its row's total",
            lambda points: np.sqrt(points / np.nansum(points, axis=1, keepdims=True)),
            python="np.sqrt(X / np.nansum(X, axis=1, keepdims=True))",
            r="sqrt(x / rowSums(x, na.rm = TRUE))",
            scales_rows=True,
        ),
        Transform(
            "chord",
            "Chord",
            "chord-transformed",
            "each value divided by the length of its row",
            _chord,
            python="X / np.sqrt(np.nansum(X**2, axis=1, keepdims=True))",
            r="x / sqrt(rowSums(x^2, na.rm = TRUE))",
            takes_negatives=True,
            scales_rows=True,
        ),
    )
}
