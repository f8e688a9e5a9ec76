"""Standing in for missing cells, where a method cannot pass over them."""

import numpy as np

from .arrays import Floats


def filled_with_means(points: Floats) -> Floats:
    """(n, d) points with each NaN replaced by its column's mean, or by 0 in an empty column.

    >>> filled_with_means(np.array([[1.0], [np.nan], [5.0]])).tolist()
    [[1.0], [3.0], [5.0]]
    """
    present = ~np.isnan(points)
    if present.all():
        return points
    lowest = np.nan_to_num(np.fmin.reduce(points))  # so that a constant column stays constant
    rises = (points - lowest).sum(axis=0, where=present) / np.maximum(present.sum(axis=0), 1)
    return np.where(present, points, lowest + rises)
