"""A flat view of points that have more than two columns, or of distances alone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints, read_only
from .distances import Distances
from .errors import InputError
from .interruption import checkpoint
from .missing import filled_with_means
from .rounding import key

_AXES = 2
_LARGEST_EXACT = 800  # finding every eigenvector takes cubic time
_SEARCH_WIDTH, _SEARCH_DEPTH = 8, 16
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True, eq=False)
class Projection:
    """Observations seen along the two axes on which they spread most.

    Attributes:
        coordinates: (n, 2) in the units of the input, centred on their mean.
        explained: (2,) each axis's share of the total variance. For distances, that total is the
            sum of the absolute eigenvalues, so it counts what no points in space could show.
        landmarks: how many observations the axes and shares were found from, if not from all.
    """

    coordinates: Floats
    explained: Floats
    landmarks: int | None = None


def principal_components(points: ArrayLike) -> Projection:
    """Project (n, d) points on the plane that keeps the most variance.

    Each axis points the way of the column that weighs most in it, so a picture never flips. If the
    points lie on a line or coincide, a missing axis has coordinates of 0 and explains 0. A NaN
    is a missing value, and counts as its column's mean.

    >>> view = principal_components([[4, 0, 7], [-4, 0, 7], [0, 2, 7], [0, -2, 7]])
    >>> view.coordinates[:, 0].tolist(), view.explained.tolist()
    ([4.0, -4.0, 0.0, 0.0], [0.8, 0.2])
    """
    values = np.array(points, dtype=np.float64)
    if values.ndim != 2 or values.size == 0 or np.isinf(values).any():
        raise InputError("Principal components need a table of finite numbers, one row per point.")

    values = filled_with_means(values)
    exponent = _normalise(values)
    values -= values[0].copy()  # unlike the mean, this leaves a constant column at exactly 0
    values -= values.mean(axis=0)
    exponent += _normalise(values)

    coordinates = np.zeros((len(values), _AXES))
    for column, axis in enumerate(_leading_axes(values)):
        heaviest = np.argmax(key(np.abs(axis)))
        coordinates[:, column] = values @ (axis * np.sign(axis[heaviest]))
    explained = (coordinates**2).sum(axis=0) / (np.vdot(values, values) or 1.0)
    return Projection(read_only(np.ldexp(coordinates, exponent)), read_only(explained))


def classical_scaling(distances: Distances) -> Projection:
    """Place the observations on a plane so as to keep their distances as well as it can.

    With many observations, a fixed sample of landmarks sets the axes and the rest are placed by
    their distances to those. Each axis points towards the observation farthest along it.

    >>> view = classical_scaling(Distances.of_matrix([[0, 1, 5], [1, 0, 4], [5, 4, 0]]))
    >>> view.coordinates[:, 0].round(9).tolist(), view.explained.round(9).tolist()
    ([-2.0, -1.0, 3.0], [1.0, 0.0])
    """
    n = distances.n
    landmarks = np.sort(np.random.default_rng(0).permutation(n)[:_LARGEST_EXACT])
    products = distances.between(np.arange(n), landmarks)
    exponent = _normalise(products)
    products *= products / -2
    products -= products[landmarks].mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    checkpoint()
    spreads, vectors = np.linalg.eigh(products[landmarks])

    coordinates, explained = np.zeros((n, _AXES)), np.zeros(_AXES)
    for column, axis in enumerate(_widest(spreads, terms=8 * len(landmarks))):
        along = products @ vectors[:, axis] / np.sqrt(spreads[axis])
        along -= along.mean()
        coordinates[:, column] = along * np.sign(along[np.argmax(key(np.abs(along)))])
        explained[column] = spreads[axis] / np.abs(spreads).sum()
    return Projection(
        read_only(np.ldexp(coordinates, exponent)),
        read_only(explained),
        len(landmarks) if len(landmarks) < n else None,
    )


def _normalise(values: Floats) -> int:
    """Scale in place to about 1, where squares are safe. Returns the power of two taken out."""
    checkpoint()
    exponent = int(np.frexp(max(values.max(), -values.min()))[1])
    np.ldexp(values, -exponent, out=values)
    return exponent


def _widest(spreads: Floats, terms: int) -> Ints:
    """Up to two of the ascending eigenvalues, the largest first, and none that is round-off."""
    return np.flatnonzero(spreads > spreads[-1] * terms * np.finfo(np.float64).eps)[::-1][:_AXES]


def _leading_axes(centred: Floats) -> list[Floats]:
    """Up to two unit directions, the widest first."""
    n, d = centred.shape
    if min(n, d) > _LARGEST_EXACT:
        basis = _promising_directions(centred)
        checkpoint()
        return [basis @ axis for axis in _leading_axes(centred @ basis)]
    # XᵀX and XXᵀ have the same non-zero eigenvalues, so the smaller of the two will do.
    spreads, vectors = np.linalg.eigh(_column_products(centred if d <= n else centred.T))
    leading = vectors.T[_widest(spreads, terms=max(n, d))]
    axes = leading if d <= n else leading @ centred
    return [axis / np.linalg.norm(axis) for axis in axes]


def _column_products(values: Floats) -> Floats:
    """XᵀX, summed in parts so that it can be interrupted."""
    total = np.zeros((values.shape[1], values.shape[1]))
    for start in range(0, len(values), _ROWS_AT_ONCE):
        part = values[start : start + _ROWS_AT_ONCE]
        total += part.T @ part
        checkpoint()
    return total


def _promising_directions(centred: Floats) -> Floats:
    """(d, few) an orthonormal basis that all but holds the widest axes: a block Krylov space."""
    blocks = [np.random.default_rng(0).normal(size=(centred.shape[1], _SEARCH_WIDTH))]
    for _ in range(_SEARCH_DEPTH):
        blocks.append(np.linalg.qr(((centred @ blocks[-1]).T @ centred).T).Q)
        checkpoint()
    return np.asarray(np.linalg.qr(np.hstack(blocks)).Q)
