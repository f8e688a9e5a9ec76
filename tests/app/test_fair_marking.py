"""Simulated classes, scored as assignments: correct work loses nothing, and errors are caught."""

from collections import Counter
from dataclasses import replace
from decimal import Decimal
from random import Random

import pytest

from .simulated_classes import Population, build_assignment, draw_exercise, score_merges
from .simulated_students import SLIPS, draw_student, solve_exactly, solve_exercise

LINKAGES = tuple(SLIPS)
SLIP_WORDS = {
    "single": "fits Single linkage",
    "complete": "fits Complete linkage",
    "average": "fits Average linkage",
    "centroid": "fits Centroid linkage",
    "weighted": "average of averages",
    "squared": "squared distances",
    "population": "Divide by n − 1",
    "double": "like 2Δ",
    "root": "like √Δ",
    "total": "total sum of squares",
}
POPULATIONS = {
    "values": Population(row_count=6, column_count=1),
    "whole values": Population(5, 1, decimals=0, max_value=30),
    "whole points": Population(7, 2, decimals=0, max_value=20),
    "matrix": Population(6, 4, metric=None),
    "whole matrix": Population(6, 4, decimals=0, max_value=40, metric=None),
    "standardised": Population(standardise=True),
    "twenty points": Population(20, 2, max_value=400),
    "two decimals": Population(12, 3, decimals=2, max_value=999),
    "large values": Population(decimals=-2, max_value=999),
    "manhattan": Population(column_count=3, metric="manhattan"),
    "chebyshev": Population(column_count=3, metric="chebyshev"),
    "cosine": Population(7, 4, decimals=2, metric="cosine"),
    "braycurtis": Population(7, 5, decimals=2, metric="braycurtis"),
}


def iterate_students(population, linkage, exercise_count, class_size, **ask):
    """Yield a generator, an assignment, its exercise and a student.

    Two students in three round to three digits, and the third to the data's decimal places.
    """
    rng = Random(f"{population}/{linkage}")
    for exercise_index in range(exercise_count):
        exercise = draw_exercise(rng, population, linkage)
        assignment = build_assignment(exercise, **ask)
        for index in range(exercise_index, exercise_index + class_size):
            decimals = max(population.decimals, 0) if index % 3 == 2 else None
            yield rng, assignment, exercise, draw_student(rng, exercise, decimals)


def assert_full_marks(students):
    for rng, assignment, exercise, student in students:
        merges = solve_exercise(student, exercise, rng)
        result = score_merges(assignment, merges)
        assert result.points == assignment.most_points, (student, exercise, merges)
        assert result.first_wrong == result.slip == ""


@pytest.mark.parametrize("linkage", LINKAGES)
def test_thousand_students_who_round_at_every_step_lose_no_point(linkage):
    assert_full_marks(iterate_students(Population(), linkage, exercise_count=200, class_size=5))


@pytest.mark.parametrize("size", [2, pytest.param(60, marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize("name", POPULATIONS)
def test_rounding_loses_no_point_on_other_data(name, size):
    population = POPULATIONS[name]
    for linkage in LINKAGES if population.metric in (None, "euclidean") else LINKAGES[:3]:
        assert_full_marks(iterate_students(population, linkage, size // 2, class_size=3))


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize(
    "ask", [{"cut": {"k": 4}, "join": [1, 2]}, {"cut": {"height": 3}}], ids=["k", "height"]
)
def test_cut_and_join_follow_rounded_ties_when_no_merges_are_asked(linkage, ask):
    population = Population(7, 2, decimals=0, max_value=12)
    assert_full_marks(iterate_students(population, linkage, 8, class_size=3, **ask))


@pytest.mark.parametrize("size", [3, pytest.param(40, marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize(("linkage", "slip"), [(key, each) for key in SLIPS for each in SLIPS[key]])
def test_planted_slip_is_caught_and_named(linkage, slip, size):
    population, planted_count = Population(standardise=slip == "population"), 0
    for rng, assignment, exercise, student in iterate_students(population, linkage, size, 1):
        mistaken = replace(student, slip=slip)
        right, wrong = (solve_exactly(each, exercise, Random(0)) for each in (student, mistaken))
        errors = [abs(a[2] - b[2]) for a, b in zip(right, wrong, strict=True)]
        # A slip that moves no height by more than the student's rounding cannot be detected.
        if max(errors) < Decimal("0.03" if student.decimals is None else "0.15"):
            continue
        result = score_merges(assignment, solve_exercise(mistaken, exercise, rng))
        assert result.score < sum(assignment.most_points.values()), (student, exercise)
        assert SLIP_WORDS[slip] in result.slip, (student, exercise)
        planted_count += 1
    assert planted_count > size / 3


@pytest.mark.parametrize("linkage", LINKAGES)
def test_height_that_is_five_percent_off_loses_half_a_point(linkage):
    students = iterate_students(Population(), linkage, 12, 1, merges=True)
    for rng, assignment, exercise, student in students:
        merges = solve_exercise(replace(student, decimals=None), exercise, rng)
        step = rng.randrange(len(merges))
        a, b, height = merges[step]
        merges[step] = a, b, Decimal(f"{height * Decimal(rng.choice(['0.95', '1.05'])):.3g}")
        result = score_merges(assignment, merges)
        assert (result.score, result.first_wrong) == (
            6.5,
            f"Merge {step + 1}: Not the right height.",
        )


@pytest.mark.parametrize("linkage", LINKAGES)
def test_wrong_pair_costs_one_point_and_later_answers_follow_the_students_tree(linkage):
    scores = Counter()
    for rng, assignment, exercise, student in iterate_students(Population(), linkage, 12, 1):
        step = rng.randrange(4)
        result = score_merges(assignment, solve_exercise(student, exercise, rng, wrong_step=step))
        assert result.first_wrong == f"Merge {step + 1}: Another pair is closer."
        scores[tuple(result.points.values())] += 1
    assert scores == {(6, 1, 1): 12}
