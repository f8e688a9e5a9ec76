"""Random point clouds in the plane, each of which shows one habit of the linkages.

All scatter is bounded and curves are covered evenly, so that no seed or size brings a stray point
or a gap that would spoil the lesson.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from hclust_core.arrays import Floats

Groups = dict[str, Floats]
"""The points of each known class, shape (size, 2)."""

Shape = Callable[[int, Generator], Groups]
"""Draws n points in all."""


def blobs(n: int, rng: Generator) -> Groups:
    """Three round groups."""
    left, right, top = _shares(n, 1, 1, 1)
    return {
        "left": _scatter(left, 2.5, rng),
        "right": _scatter(right, 2.5, rng) + np.array([8.5, 1]),
        "top": _scatter(top, 2.5, rng) + np.array([3, 7.5]),
    }


def moons(n: int, rng: Generator) -> Groups:
    """Two interlocking half circles."""
    upper, lower = _shares(n, 1, 1)
    return {
        "upper": _arc(upper, 4, np.pi, rng) + _scatter(upper, 0.45, rng),
        "lower": np.array([4, 1.6]) - _arc(lower, 4, np.pi, rng) + _scatter(lower, 0.45, rng),
    }


def rings(n: int, rng: Generator) -> Groups:
    """One ring inside another."""
    outer, inner = _shares(n, 5, 2)
    return {
        "outer": _arc(outer, 5, 2 * np.pi, rng) + _scatter(outer, 0.55, rng),
        "inner": _arc(inner, 2, 2 * np.pi, rng) + _scatter(inner, 0.55, rng),
    }


def bridge(n: int, rng: Generator) -> Groups:
    """Two groups with a chain of points between them."""
    left, right, between = _shares(n, 3, 3, 2)
    centre = np.array([3.5, 2])
    span = np.outer(1.7 * _evenly(between, rng) - 0.85, centre)
    return {
        "left": _scatter(left, 2.5, rng) - centre,
        "right": _scatter(right, 2.5, rng) + centre,
        "bridge": span + _scatter(between, 0.08, rng),
    }


def outlier(n: int, rng: Generator) -> Groups:
    """Two groups and one far point."""
    left, right = _shares(n - 1, 1, 1)
    return {
        "left": _scatter(left, 2.5, rng),
        "right": _scatter(right, 2.5, rng) + np.array([7, 0]),
        "outlier": _scatter(1, 0.5, rng) + np.array([4.5, 13]),
    }


def noise(n: int, rng: Generator) -> Groups:
    """Uniform points, with no groups."""
    return {"noise": rng.uniform(0, 10, (n, 2))}


def _shares(n: int, *weights: int) -> list[int]:
    """Split n into whole numbers in about these proportions."""
    return [int(size) for size in np.diff(n * np.cumsum([0, *weights]) // sum(weights))]


def _scatter(n: int, radius: float, rng: Generator) -> Floats:
    """A round normal cloud about the origin, cut off at `radius`, which is 2.5 deviations."""
    deviations = 2.5
    share_inside = 1 - np.exp(-(deviations**2) / 2)
    lengths = np.sqrt(-2 * np.log1p(-rng.uniform(0, share_inside, n))) * radius / deviations
    return _from_polar(lengths, rng.uniform(0, 2 * np.pi, n))


def _arc(n: int, radius: float, angle: float, rng: Generator) -> Floats:
    return _from_polar(radius, angle * _evenly(n, rng))


def _evenly(n: int, rng: Generator) -> Floats:
    """One random value in each n-th of the interval from 0 to 1."""
    return (np.arange(n) + rng.random(n)) / n


def _from_polar(lengths: Floats | float, angles: Floats) -> Floats:
    return np.column_stack([lengths * np.cos(angles), lengths * np.sin(angles)])
