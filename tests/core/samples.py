"""Seeded data of the kinds that strain a clustering engine."""

from collections.abc import Callable
from functools import partial

import numpy as np

Maker = Callable[[np.random.Generator, int], np.ndarray]


def blobs(rng, n, columns=2):
    centres = rng.uniform(-10, 10, (8, columns))
    return centres[rng.integers(8, size=n)] + rng.normal(size=(n, columns))


def lattice(rng, n):
    return np.column_stack(np.divmod(np.arange(n), round(n**0.5))).astype(float)


def far_groups(rng, n, columns=2):
    """Small whole steps on top of huge offsets."""
    return rng.integers(3, size=(n, 1)) * 1.7e9 + rng.integers(6, size=(n, columns))


def dates(rng, n, count=10, readings=1, spread=1.0, longest_gap=1, day=86_400_000):
    """A few dates in epoch time beside readings. To ten digits, two dates' rows are equally far."""
    days = 19_700 + np.cumsum(rng.integers(1, longest_gap + 1, count))
    return np.column_stack([rng.choice(days, n) * float(day), rng.normal(0, spread, (n, readings))])


def several_dates(rng, n, columns=2):
    return np.column_stack([*(dates(rng, n, 4, 0) for _ in range(columns)), rng.normal(size=n)])


DATED: dict[str, Maker] = {
    "dates": dates,
    "dates, two readings": partial(dates, readings=2),
    "uneven dates": partial(dates, longest_gap=3),
    "many dates": lambda rng, n: dates(rng, n, count=max(n // 60, 20)),
    "dates, large readings": partial(dates, spread=3000),
    "dates in nanoseconds": partial(dates, day=86_400 * 10**9),
    "two dates a row": several_dates,
}

CHAINS: dict[str, Maker] = {
    "square roots": lambda rng, n: np.sqrt(np.arange(n)),
    "growing gaps": lambda rng, n: np.arange(n) ** 2,
    "steep gaps": lambda rng, n: np.arange(n) ** 8.0,
    "geometric": lambda rng, n: rng.permutation(np.geomspace(1, 1e6, n)),
    "sorted gaps": lambda rng, n: np.cumsum(np.sort(rng.lognormal(0, 2, n))),
    "parabola": lambda rng, n: np.column_stack([np.arange(n), np.arange(n) ** 2 / n]),
    "stretched lattice": lambda rng, n: lattice(rng, n) ** 2,
}

TIE_HEAVY: dict[str, Maker] = {
    "evenly spaced": lambda rng, n: np.arange(n) / 10,
    "shuffled steps": lambda rng, n: rng.permutation(np.cumsum(rng.integers(1, 4, n))),
    "growing gaps": lambda rng, n: np.arange(n) ** 2,
    "lattice": lattice,
    "shuffled lattice": lambda rng, n: rng.permutation(lattice(rng, n)) / 10,
    "rounded": lambda rng, n: rng.normal(size=(n, 2)).round(1),
    "small cube": lambda rng, n: rng.integers(5, size=(n, 3)),
    "few values": lambda rng, n: rng.integers(4, size=n) * 0.7,
    "equal rows": lambda rng, n: np.full((n, 2), 0.1),
    "far groups": far_groups,
    "wide far groups": lambda rng, n: far_groups(rng, n, columns=7),
    "zeros and ones": lambda rng, n: rng.integers(2, size=(n, 9)),
    "wide tenths": lambda rng, n: rng.integers(3, size=(n, 12)) / 10 + 5,
    "all equally far": lambda rng, n: np.eye(n) * 0.7,
    "hub": lambda rng, n: rng.permutation(np.eye(n, n - 1)),
}
