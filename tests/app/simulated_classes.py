"""Random exercises as real assignments, and simulated students' answers as their records."""

from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from itertools import combinations

from app.homework.assignment import assignment_in
from app.homework.record import Record
from app.homework.scoring import result_of

from .simulated_students import Exercise, cut_merges, find_join_height


@dataclass(frozen=True)
class Population:
    """Values are integers in 1..`max_value`, times 10 to the power of −`decimals`."""

    row_count: int = 8
    column_count: int = 2
    decimals: int = 1
    max_value: int = 99
    metric: str | None = "euclidean"
    standardise: bool = False


def draw_exercise(rng, population, linkage):
    """A matrix holds the distances between random points, rounded to the data's decimals."""
    unit = Decimal(1).scaleb(-population.decimals)
    values = range(1, population.max_value + 1)
    columns = [rng.sample(values, population.row_count) for _ in range(population.column_count)]
    rows = [[value * unit for value in row] for row in zip(*columns, strict=True)]
    if population.metric is None:
        squares = [
            [sum((x - y) ** 2 for x, y in zip(a, b, strict=True)) for b in rows] for a in rows
        ]
        rows = [[square.sqrt().quantize(unit) for square in row] for row in squares]
    scale = rng.choice(["delta", "scipy"]) if linkage == "ward" else "distance"
    return Exercise(rows, linkage, population.metric, scale, population.standardise)


def build_assignment(exercise, **ask):
    """The observations are named P0, P1… By default the merges, a cut and a join are asked."""
    rows, names = exercise.rows, [f"P{index}" for index in range(len(exercise.rows))]
    if exercise.metric:
        columns = [
            {"title": f"x{index}", "role": "feature", "cells": [f"{value:f}" for value in column]}
            for index, column in enumerate(zip(*rows, strict=True))
        ]
        data = {"columns": [{"title": "Name", "role": "name", "cells": names}, *columns]}
    else:
        cells = [f"{rows[a][b]:f}" for a, b in combinations(range(len(rows)), 2)]
        data = {"names": names, "distances": cells}
    settings = {"linkage": exercise.linkage, "metric": exercise.metric or "euclidean"}
    settings |= {"standardise": str(int(exercise.standardise)), "scale": exercise.scale}
    return assignment_in(
        {
            "dendrogram-cutter": "assignment",
            "version": 1,
            "title": "Simulated",
            "ask": ask or {"merges": True, "cut": {"k": 3}, "join": [1, 2]},
            "settings": settings,
            "data": {"format": 2, "name": "Simulated", **data},
        }
    )


def build_answers(assignment, merges):
    answers = {"name": "Student"}
    for number, (a, b, height) in enumerate(merges, start=1):
        answers |= {f"a{number}": f"P{a[0]}", f"b{number}": f"P{b[0]}"}
        answers[f"height{number}"] = f"{height:f}"
    if assignment.asks_cut:
        if assignment.k:
            step_count = assignment.n - assignment.k
        else:
            is_above = [float(height) > assignment.height for *_, height in merges]
            step_count = [*is_above, True].index(True)
        numbers = cut_merges(merges, step_count)
        answers |= {f"cluster{row}": str(number) for row, number in enumerate(numbers, start=1)}
    if assignment.join:
        answers["join"] = f"{find_join_height(merges, assignment.join):f}"
    return answers


def score_merges(assignment, merges):
    """Return the `Result` of a record that holds `merges`, with the cut and the join from them."""
    record = Record(assignment.document, build_answers(assignment, merges), datetime.now(UTC))
    return result_of(assignment, record, "record.json")
