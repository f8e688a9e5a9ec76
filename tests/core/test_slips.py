"""Every known slip, planted in one-decimal data by a student who uses none of the package."""

import itertools
from collections import Counter

import numpy as np
import pytest

from hclust_core import LINKAGES, Distances
from hclust_core.marking import Attempt, Written, mark_working

N = 5
BY_CENTRES = ("ward", "centroid", "median")
WARD_SCALES = {
    "delta": lambda delta, before: delta,
    "scipy": lambda delta, before: (2 * delta) ** 0.5,
    "double": lambda delta, before: 2 * delta,
    "root": lambda delta, before: delta**0.5,
    "total": lambda delta, before: before + delta,
}


def entry(rule, matrix, a, b):
    """A cluster maps each of its rows to its weight, which halves at every merge."""
    cross = matrix[np.ix_(list(a), list(b))]
    halving = rule in ("weighted", "median")
    u, v = (np.array(list(c.values())) if halving else np.full(len(c), 1 / len(c)) for c in (a, b))
    if rule == "ward.D":
        return 2 * entry("ward", matrix**0.5, a, b)
    if rule not in BY_CENTRES:
        return {"single": cross.min(), "complete": cross.max()}.get(rule, u @ cross @ v)
    rows, signed = [*a, *b], np.append(u, -v)
    gap = max(-signed @ matrix[np.ix_(rows, rows)] ** 2 @ signed / 2, 0)
    return gap * len(a) * len(b) / len(rows) if rule == "ward" else gap**0.5


def table_of(rule, matrix, clusters):
    pairs = itertools.combinations(clusters, 2)
    return {(a, b): entry(rule, matrix, clusters[a], clusters[b]) for a, b in pairs}


def closest(table):
    return {pair: value for pair, value in table.items() if value <= min(table.values()) + 1e-9}


def problems():
    """Values on a line, points in a plane, and tables of distances, all with one decimal."""
    rng = np.random.default_rng(1)
    for kind in ("line", "plane", "table") * 4:
        points = rng.permutation(25)[:N, None] / 10
        if kind != "line":
            points = np.hstack([points, rng.integers(0, 20, (N, 1 if kind == "plane" else 5)) / 10])
        matrix = np.linalg.norm(points[:, None] - points, axis=2)
        if kind == "table":
            matrix = matrix.round(1)
        distances = Distances.of_matrix(matrix) if kind == "table" else Distances.of_points(points)
        if not distances.not_euclidean:
            yield distances, matrix


def steps(rule, scale, distances, matrix):
    """For each merge: the right answers by pair, and the answers that each slip gives."""
    clusters, before = {row: {row: 1.0} for row in range(N)}, 0.0
    for merge in range(N - 1):
        right = closest(table_of(rule, matrix, clusters))
        slips = {
            other: closest(table_of(other, matrix, clusters)) for other in LINKAGES if other != rule
        }
        if rule == "ward":
            for name, rescale in WARD_SCALES.items():
                slips[name] = {pair: rescale(delta, before) for pair, delta in right.items()}
        else:
            slips["squared"] = {pair: height**2 for pair, height in right.items()}
        if LINKAGES[rule].pool and distances.points is not None:
            slips["squared first"] = closest(table_of(rule, matrix**2, clusters))
        before += min(right.values())
        right = slips.pop(scale) if rule == "ward" else right
        yield right, slips
        a, b = next(iter(right))
        parts = clusters.pop(a) | clusters.pop(b)
        clusters[N + merge] = {row: weight / 2 for row, weight in parts.items()}


def in_full(height):
    """As a student writes it: with no needless zeros, so that 0.4 looks rounded."""
    places = next((each for each in range(6) if abs(round(height, each) - height) < 1e-9), 6)
    return Written(round(height, places), places)


MAIN_RULES = ("single", "complete", "average", "ward")
CASES = [
    *(
        pytest.param(rule, "delta", marks=[] if rule in MAIN_RULES else pytest.mark.exhaustive)
        for rule in LINKAGES
    ),
    ("ward", "scipy"),
]


@pytest.mark.parametrize(("rule", "scale"), CASES)
def test_no_slip_is_passed_or_misnamed_and_right_working_always_passes(rule, scale):
    named = Counter()
    for distances, matrix in problems():
        so_far = []

        def marked(pair, height, distances=distances, so_far=so_far):
            attempts = [*so_far, Attempt(*pair, in_full(height))]
            return mark_working(distances, rule, attempts, scipy_scale=scale == "scipy")[1]

        for right, slips in steps(rule, scale, distances, matrix):
            assert [marked(*each) for each in right.items()] == [None] * len(right)
            for slip, answers in slips.items():
                pair, height = next(iter(answers.items()))
                if abs(right.get(pair, np.inf) - height) < 1e-6:
                    continue  # here the slip does no harm
                alike = {
                    name.split()[0]
                    for name, others in slips.items()
                    if abs(others.get(pair, np.inf) - height) < 1e-6
                }
                mark = marked(pair, height)
                if mark is None:  # correct rounding gives the slip's result too
                    exact = min(right.values())
                    assert height in (pytest.approx(exact, rel=0.01), round(exact, 1))
                    continue
                assert mark.merge == len(so_far)
                if mark.too_rough and not mark.slips:
                    # The slip's result is also correct working at one decimal, so it is not named.
                    assert abs(min(right.values()) - height) < 0.15
                    continue
                assert alike <= set(mark.slips)
                for name in set(mark.slips) - alike:
                    assert slips[name][pair] == pytest.approx(height, rel=0.01)
                named[slip] += 1
            so_far.append(Attempt(*next(iter(right))))
    assert len(named) >= len(LINKAGES) + 3 * (rule == "ward")
