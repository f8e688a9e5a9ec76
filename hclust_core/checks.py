"""Turn what a caller passes into arrays that are safe to cluster, or say what is wrong."""

import math
from collections.abc import Mapping, Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .equal_rows import first_equal_rows
from .errors import InputError
from .rounding import KEY_WIDTH

Names = Sequence[str] | None

MAX_TABLE_ROWS = 20_000
"""The most observations for which a table of all distances is built: 3.2 GB of floats."""

MAX_ROWS = 2_000_000
MAX_VALUES = 100_000_000
"""The most observations, and the most values in all, that are accepted as points."""

# Between these bounds, squares and their sums stay well inside the range of a float.
LARGEST = 1e120
SMALLEST = 1e-120

_TILE = 256


def choose[Choice](kind: str, name: str, choices: Mapping[str, Choice]) -> Choice:
    """Look up a linkage, a metric or a transform."""
    if not isinstance(name, str) or name not in choices:
        raise InputError(f"Unknown {kind} {name!r}. Choose from {', '.join(choices)}.")
    return choices[name]


def row_label(row: int, names: Names) -> str:
    """A row as a message names it."""
    return f"row {row + 1} ({'counting from 1' if names is None else names[row]})"


def check_table_fits(n: int, advice: str = "Cluster a sample.") -> None:
    """Refuse a table of all distances that could exhaust the memory."""
    if n > MAX_TABLE_ROWS:
        raise InputError(
            f"A table of the distances between {n:,} observations needs {8 * n * n / 1e9:,.1f} GB "
            f"of memory, and the limit is {MAX_TABLE_ROWS:,} observations. {advice}"
        )


def checked_points(values: ArrayLike, names: Names, gaps: bool = False) -> Floats:
    """A new (n, d) array of finite points. With `gaps`, NaN may stand for a missing value."""
    points = _numbers(values)
    if points.ndim not in (1, 2):
        raise InputError(f"Points must have the shape (n,) or (n, d), not {points.shape}.")
    _check_count(len(points), names)
    if len(points) > MAX_ROWS or points.size > MAX_VALUES:
        raise InputError(
            f"Points of shape {points.shape} could exhaust the memory: the limit is {MAX_ROWS:,} "
            f"observations and {MAX_VALUES:,} values. Cluster a sample."
        )
    points = points.reshape(len(points), -1)
    if points.size == 0:
        raise InputError("The points have no columns.")
    _check_range(np.where(np.isnan(points), 0, points) if gaps else points, -LARGEST, names)
    return points.copy()


def check_gaps(points: Floats, names: Names) -> None:
    """Refuse different rows that are so close that their squared distance would come out as 0."""
    tiny = (points < SMALLEST) & (points > -SMALLEST)
    if not points[tiny].any():
        return
    twins = first_equal_rows(np.where(tiny, 0, points))
    for row in np.flatnonzero((points != points[twins]).any(axis=1))[:1].tolist():
        raise InputError(
            f"The gap between {pair_label(twins[row], row, names)} is too small to compute "
            f"with (about {SMALLEST:g} or less). Rescale the data."
        )


def check_squares(matrix: Floats) -> None:
    """Refuse distances so small that their squares would come out as 0."""
    tiny = (matrix < SMALLEST) & (matrix > 0)
    if tiny.any():
        row, column = divmod(int(tiny.argmax()), len(matrix))
        raise InputError(
            f"The distance between {pair_label(row, column, None)} is too small to square "
            f"(under {SMALLEST:g}). Rescale the data."
        )


def checked_matrix(values: ArrayLike, names: Names) -> Floats:
    """A new, exactly symmetric (n, n) array, from a square matrix or SciPy's condensed form."""
    given = _numbers(values)
    if given.ndim == 1:
        n = (1 + math.isqrt(1 + 8 * len(given))) // 2
        if n * (n - 1) // 2 != len(given):
            raise InputError(
                f"A condensed distance matrix has n(n − 1)/2 values, and {len(given)} fits no n."
            )
    elif given.ndim == 2 and given.shape[0] == given.shape[1]:
        n = len(given)
    else:
        raise InputError(f"A distance matrix must be square, but its shape is {given.shape}.")
    _check_count(n, names)
    check_table_fits(n)
    if given.ndim == 1:
        matrix = _upper_triangle(given, n)
        _check_range(matrix, 0, names)
    else:
        noise = _check_square(given, names)
        matrix = np.maximum(given, 0, order="C")
        matrix += 0.0  # turns −0 into 0
        np.fill_diagonal(matrix, 0)
        _check_symmetry(matrix, noise, names)
    mirror(matrix)
    return matrix


def mirror(matrix: Floats) -> None:
    """Copy the upper triangle onto the lower, in tiles that fit the cache."""
    for start in range(0, len(matrix), _TILE):
        rows = slice(start, start + _TILE)
        matrix[start + _TILE :, rows] = matrix[rows, start + _TILE :].T
        corner = matrix[rows, rows]
        np.copyto(corner, corner.T.copy(), where=np.tri(len(corner), dtype=bool))


def _numbers(values: ArrayLike) -> Floats:
    if np.ma.is_masked(values):
        values = np.ma.filled(np.ma.asarray(values, dtype=np.float64), np.nan)
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise InputError(f"The values must be real numbers, not {array.dtype}.")
        return array.astype(np.float64, copy=False)
    except InputError:
        raise
    except TypeError, ValueError, OverflowError:
        raise InputError(_why_not_numbers(values)) from None


def _why_not_numbers(values: Any) -> str:
    rows = np.asarray(values) if hasattr(values, "__array__") else values
    if isinstance(rows, Sequence) or (isinstance(rows, np.ndarray) and rows.ndim):
        table = [row if _is_row(row) else [row] for row in rows]
        for row, cells in enumerate(table):
            if len(cells) != len(table[0]):
                return (
                    f"The rows differ in length: {row_label(row, None)} has {len(cells)} values "
                    f"and the first has {len(table[0])}."
                )
            for column, cell in enumerate(cells):
                try:
                    float(cell)
                except TypeError, ValueError, OverflowError:
                    return f"{cell_label(row, column, None)} is not a number: {str(cell)[:40]!r}."
    return f"The data must be a list or array of numbers, not this {type(values).__name__}."


def _is_row(value: object) -> bool:
    return isinstance(value, Sized) and not isinstance(value, str | bytes)


def cell_label(row: int, column: int, names: Names) -> str:
    """A cell as a message names it, at the start of a sentence."""
    if names is None:
        return f"The value in row {row + 1}, column {column + 1} (counting from 1)"
    return f"The value in {row_label(row, names)}, column {column + 1}"


def pair_label(row: int, other: int, names: Names) -> str:
    """Two rows as a message names them."""
    if names is None:
        return f"rows {row + 1} and {other + 1} (counting from 1)"
    return f"{names[row]} and {names[other]}"


def _check_count(n: int, names: Names) -> None:
    if n < 2:
        raise InputError(f"Clustering needs at least two rows (observations), but got {n}.")
    if names is not None and len(names) != n:
        raise InputError(f"There are {len(names)} names for {n} rows.")


def _check_range(table: Floats, lowest: float, names: Names) -> None:
    if table.min() >= lowest and table.max() <= LARGEST:
        return
    row, column = divmod(int(np.argmin((table >= lowest) & (table <= LARGEST))), table.shape[1])
    value = table[row, column]
    if math.isnan(value):
        fault = "is missing (NaN)"
    elif math.isinf(value):
        fault = "is infinite"
    elif abs(value) > LARGEST:
        fault = f"is {value:g}, too large to compute with (over {LARGEST:g}). Rescale the data"
    else:
        fault = f"is {value:g}, but a distance cannot be negative"
    raise InputError(f"{cell_label(row, column, names)} {fault}.")


def _check_square(matrix: Floats, names: Names) -> float:
    """Check the values and the diagonal. Returns the size of round-off, as in 1 − correlation."""
    largest = float(matrix.max())
    noise = 1e-14 * largest if 0 < largest <= LARGEST else 0.0
    _check_range(matrix, -noise, names)
    for row in np.flatnonzero(matrix.diagonal() > noise)[:1].tolist():
        raise InputError(
            f"The diagonal of a distance matrix must be 0, but {row_label(row, names)} is "
            f"{matrix[row, row]:g} from itself."
        )
    return noise


def _check_symmetry(matrix: Floats, noise: float, names: Names) -> None:
    for start in range(0, len(matrix), _TILE):
        upper = matrix[start : start + _TILE, start:]
        lower = matrix[start:, start : start + _TILE].T
        if np.array_equal(upper, lower):
            continue
        is_asymmetric = abs(upper - lower) > KEY_WIDTH * upper + noise
        for row, column in (np.argwhere(is_asymmetric)[:1] + start).tolist():
            raise InputError(
                f"The matrix is not symmetric: the distance between "
                f"{pair_label(row, column, names)} is {matrix[row, column]:.12g} one way and "
                f"{matrix[column, row]:.12g} the other."
            )


def _upper_triangle(condensed: Floats, n: int) -> Floats:
    matrix = np.zeros((n, n))
    end = 0
    for row in range(n - 1):
        start, end = end, end + n - 1 - row
        np.add(condensed[start:end], 0.0, out=matrix[row, row + 1 :])  # turns −0 into 0
    return matrix
