"""A student is played by the textbook definitions, written out here without the package."""

import itertools

import numpy as np
import pytest

from hclust_core import Distances, InputError, build_tree
from hclust_core.marking import MOST_TO_MARK, Attempt, Written, mark_merge, mark_working
from hclust_core.table import Table

from .samples import TIE_HEAVY

MAIN = ("single", "complete", "average", "ward")


def by_hand(rule, a, b):
    cross = np.linalg.norm(a[:, None] - b, axis=2)
    delta = len(a) * len(b) / (len(a) + len(b)) * np.sum((a.mean(axis=0) - b.mean(axis=0)) ** 2)
    return {"single": cross.min(), "complete": cross.max(), "average": cross.mean(), "ward": delta}[
        rule
    ]


def table_of(points, clusters, rule):
    pairs = itertools.combinations(clusters, 2)
    return {(a, b): by_hand(rule, points[clusters[a]], points[clusters[b]]) for a, b in pairs}


def merged(clusters, a, b):
    rest = {each: rows for each, rows in clusters.items() if each not in (a, b)}
    return rest | {max(clusters) + 1: clusters[a] + clusters[b]}


def workings(points, rule):
    """Every correct working, one for each way of taking the ties: (clusters, pair, height)s."""
    waiting = [({row: [row] for row in range(len(points))}, [])]
    while waiting:
        clusters, steps = waiting.pop()
        if len(clusters) == 1:
            yield steps
            continue
        table = table_of(points, clusters, rule)
        for pair, height in table.items():
            if height <= min(table.values()) + 1e-9:
                waiting.append((merged(clusters, *pair), [*steps, (clusters, pair, height)]))


def handed_in(steps, places=2):
    return [Attempt(*pair, Written(round(height, places), places)) for _, pair, height in steps]


def first_mistake(points, rule, attempts, **options):
    return mark_working(Distances.of_points(points), rule, attempts, **options)[1]


@pytest.mark.parametrize("shape", ["evenly spaced", "shuffled lattice", "small cube", "few values"])
@pytest.mark.parametrize("rule", MAIN)
def test_correct_working_is_accepted_under_every_tie_choice(rule, shape):
    points = np.reshape(TIE_HEAVY[shape](np.random.default_rng(8), 5), (5, -1)).astype(float)
    for steps in workings(points, rule):
        assert first_mistake(points, rule, handed_in(steps, places=4)) is None


@pytest.mark.parametrize("height", [Written(6.67, 2), Written(6.7, 1), Written(6.66, 2)])
def test_honest_rounding_passes(height):
    attempts = [Attempt(0, 1), Attempt(2, 4), Attempt(3, 5, height)]
    assert first_mistake([0, 2, 5, 9], "average", attempts) is None


def test_among_many_distances_one_that_is_near_by_chance_refuses_nothing():
    points = np.random.default_rng(0).uniform(0, 40, (20, 2))
    [steps] = workings(points, "complete")
    assert first_mistake(points, "complete", handed_in(steps, places=2)) is None


@pytest.mark.parametrize(
    ("right", "other", "written", "passes"),
    [(123.36, 123.4, 123.4, True), (12.36, 12.41, 12.4, True), (1.236, 1.251, 1.3, False)],
)
def test_three_digits_pass_even_if_another_entry_is_nearer(right, other, written, passes):
    mark = first_mistake([0, right, right + other], "single", [Attempt(0, 1, Written(written, 1))])
    assert (mark is None) == passes


@pytest.mark.parametrize("far", [0, 20, MOST_TO_MARK])
def test_a_slip_is_not_rounding_however_many_observations_there_are(far):
    distances = Distances.of_points([0, 0.1, 0.5, *range(10, 10 + far)])
    table = Table(distances, build_tree(distances, "average"), 1)
    mark = mark_merge(table, Attempt(2, distances.n, Written(0.4, 1)))
    assert (mark.is_right, mark.too_rough) == (False, True)


def test_a_slip_that_would_take_another_pair_is_not_named():
    mark = first_mistake([0, 2, 5, 9], "single", [Attempt(0, 1), Attempt(2, 4, Written(5, 0))])
    assert (mark.height_is_right, mark.slips) == (False, ())


def planted(seed, rule):
    points = np.random.default_rng(seed).uniform(0, 40, (7, 2))
    [steps] = workings(points, rule)
    return points, steps


def assert_found(points, rule, steps, merge, pair, height, slip):
    attempts = [*handed_in(steps[:merge]), Attempt(*pair, Written(round(height, 2), 2))]
    mark = first_mistake(points, rule, attempts)
    table = table_of(points, steps[merge][0], rule)
    is_tied = f"{table[pair]:.3g}" == f"{steps[merge][2]:.3g}"
    assert (mark.merge, mark.pair_is_right) == (merge, is_tied)
    assert slip in mark.slips


@pytest.mark.parametrize(("rule", "other"), list(itertools.permutations(MAIN, 2)))
def test_another_linkages_rule_is_found_at_its_step(rule, other):
    found = 0
    for points, steps in (planted(seed, rule) for seed in range(3)):
        for merge, (clusters, right_pair, right_height) in enumerate(steps):
            pair, height = min(table_of(points, clusters, other).items(), key=lambda each: each[1])
            if pair != right_pair or abs(height / right_height - 1) > 0.01:
                assert_found(points, rule, steps, merge, pair, height, other)
                found += 1
    assert found


@pytest.mark.parametrize(
    ("rule", "slip", "mistake"),
    [
        ("single", "squared", np.square),
        ("average", "squared", np.square),
        ("ward", "scipy", lambda delta: np.sqrt(2 * delta)),
        ("ward", "double", lambda delta: 2 * delta),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_a_height_on_the_wrong_scale_is_found_at_its_step(rule, slip, mistake, seed):
    points, steps = planted(seed, rule)
    for merge, (_, pair, height) in enumerate(steps):
        assert_found(points, rule, steps, merge, pair, mistake(height), slip)


@pytest.mark.parametrize("seed", range(5))
def test_an_average_of_averages_is_found_where_it_first_matters(seed):
    points, steps = planted(seed, "average")
    table = table_of(points, steps[0][0], "average")
    for merge, (clusters, (a, b), height) in enumerate(steps):
        if abs(table[a, b] / height - 1) > 0.01:
            return assert_found(points, "average", steps, merge, (a, b), table[a, b], "weighted")
        for c in set(clusters) - {a, b}:
            table[c, 7 + merge] = (table[min(a, c), max(a, c)] + table[min(b, c), max(b, c)]) / 2
    return pytest.fail("These points never tell the two apart.")


def test_wards_scale_is_the_one_asked_for():
    attempts = [Attempt(0, 1, Written(2, 0)), Attempt(2, 3, Written(8, 0))]
    assert first_mistake([0, 2, 5, 9], "ward", attempts) is None
    assert first_mistake([0, 2, 5, 9], "ward", attempts, scipy_scale=True).slips[0] == "delta"


def test_a_wrong_number_that_fits_no_slip_gets_none():
    assert first_mistake([0, 3, 7], "single", [Attempt(0, 1, Written(17, 0))]).slips == ()


@pytest.mark.parametrize("pairs", [[(0, 0)], [(0, 9)], [(0, 1), (0, 2)], [(0, 1), (2, 3), (1, 2)]])
def test_clusters_that_do_not_exist_are_refused(pairs):
    with pytest.raises(InputError):
        first_mistake([0, 3, 7], "single", [Attempt(*pair) for pair in pairs])
