"""Finding the rows that repeat."""

import numpy as np

from .arrays import Floats, Ints


def first_equal_rows(points: Floats) -> Ints:
    """(n,) for each of (n, d) finite points, the earliest row that equals it.

    >>> first_equal_rows(np.array([[4.0, 0], [4, 1], [4, 0]])).tolist()
    [0, 1, 0]
    """
    if np.diff(np.sort(points[:, 0])).all():
        return np.arange(len(points))
    rows = np.ascontiguousarray(points + 0.0)  # −0 becomes 0, so equal rows have equal bytes
    as_bytes = rows.view(f"V{rows[0].nbytes}").ravel()
    _, firsts, groups = np.unique(as_bytes, return_index=True, return_inverse=True)
    first_rows: Ints = firsts[groups]
    return first_rows
