"""Personal numbers on twenty whole values, where most draws repeat a value or tie."""

import hashlib

import pytest

from app.homework import problem
from app.homework.assignment import assignment_in
from app.homework.problem import problem_for

from .homework import assignment

VALUES = [8, 12, 11, 47, 22, 40, 33, 28, 5, 21, 56, 51, 66, 48, 57, 35, 58, 3, 69, 2]
CELLS = [str(value) for value in VALUES]


def draw_numbers(version, student_count, title="Week 1"):
    column = {"title": "x", "role": "feature", "cells": CELLS}
    homework = assignment_in(
        {
            "dendrogram-cutter": "assignment",
            "version": version,
            "title": title,
            "ask": {"merges": True, "cut": {"k": 3}},
            "personal": True,
            "settings": {"linkage": "average"},
            "data": {"format": 2, "name": "Values", "columns": [column]},
        }
    )
    problems = (problem_for(homework, f"Student {index}") for index in range(student_count))
    return [[row[0] for row in drawn.table.rows] for drawn in problems]


@pytest.mark.parametrize(("version", "digest"), [(1, "6a205f4454c52501"), (2, "b1b7550c65fc27cc")])
def test_issued_numbers_never_change(version, digest):
    """The digest for version 1 was computed with release 0.2.0."""
    assert hashlib.sha256(repr(draw_numbers(version, 40)).encode()).hexdigest()[:16] == digest


def test_version_2_gives_each_student_distinct_values_that_are_not_the_teachers():
    numbers = draw_numbers(2, 40)
    assert len({tuple(values) for values in [CELLS, *numbers]}) == 41
    assert {len(set(values)) for values in numbers} == {20}


def test_only_an_assignment_with_personal_numbers_is_saved_as_version_2():
    assert assignment("", personal=True).document["version"] == 2
    assert assignment("").document["version"] == 1


def test_no_tree_is_built_for_a_draw_that_repeats_a_value(monkeypatch):
    tables, build_problem = [], problem._problem

    def record_table(homework, table):
        tables.append([row[0] for row in table.rows])
        return build_problem(homework, table)

    monkeypatch.setattr(problem, "_problem", record_table)
    draw_numbers(1, 5, title="Not cached")
    assert {len(set(values)) for values in tables} == {20}
