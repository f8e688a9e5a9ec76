"""The worked solution, as one page to print."""

from typing import Any

import numpy as np

from ..data.own_data import OwnData
from ..data.publication import restrict_to_used
from ..exports import methods_sentence
from ..model.clustering import Clustering, Cut
from ..study.formulas import formula
from ..study.solution import Merge, Solution, in_full
from ..study.solution_tables import (
    MOST_FEATURES,
    PrintedTable,
    matrix_table,
    merge_table,
    points_table,
)
from ..study.solution_tree import draw
from ..text.font import get_font_url
from ..text.templating import render
from ..text.widths import ems
from ..text.wording import count

_PAGE_WIDTH = 505  # in points, within A4's margins. Letter is wider
_TABLE_SIZES = (10, 9, 8)  # in points
_TREE_ROOM = 50, 24  # in font sizes
_GIVEN_DIGITS = 12  # any more would show the round-off in 1 − s


def solution_page(
    clustering: Clustering, cut: Cut, own: OwnData | None = None, title: str = ""
) -> str:
    """The HTML of the page. `own` is the visitor's data, unless these are an example."""
    solution = Solution(clustering, cut)
    methods = methods_sentence(clustering, cut, restrict_to_used(own).reading if own else None)
    return render(
        "solution/page.html",
        title=title or clustering.dataset.title,
        font_url=get_font_url(),
        methods=methods,
        work=worked_out(solution, own),
    )


def worked_out(solution: Solution, own: OwnData | None = None) -> dict[str, Any]:
    """What the templates need to print a solution on upright paper."""
    first = solution.merges[0]
    size = next(
        (
            size
            for size in _TABLE_SIZES
            if merge_table(solution, first, _PAGE_WIDTH / size).width <= _PAGE_WIDTH / size
        ),
        _TABLE_SIZES[-1],
    )
    width = _PAGE_WIDTH / size
    tables = [merge_table(solution, merge, width) for merge in solution.merges]
    given = given_tables(solution, own, width)
    if given[-1][1].texts == tables[0].texts:
        given.pop()
    return {
        **in_words(solution),
        "size": size,
        "given": [(caption, table.blocks(width)) for caption, table in given],
        "tables": [table.blocks(width) for table in tables],
        "has_keys": any(table.rows != table.columns for table in tables),
        "sum_widths": [round(widest_sum(solution, merge)) for merge in solution.merges],
        "tree": draw(solution, *_TREE_ROOM),
    }


def in_words(solution: Solution) -> dict[str, Any]:
    """What both the page and the slides say of the method and the cut."""
    clustering = solution.clustering
    linkage, scale = clustering.tree.linkage, clustering.scale
    notation = linkage.notation.get(scale.name)
    return {
        "solution": solution,
        "linkage": linkage,
        "scale": scale,
        "formula": formula(clustering),
        "start": notation.start.format(d="d") if notation else "",
        "best": "largest" if scale.falls else "smallest",
        "line": "" if solution.line is None else in_full(solution.line),
    }


def widest_sum(solution: Solution, merge: Merge) -> float:
    """In font sizes, the longest line of a merge's arithmetic."""
    return max((ems(f"{solution.names[other]}: {text}") for other, text in merge.sums), default=0)


def given_tables(
    solution: Solution, own: OwnData | None, width: float
) -> list[tuple[str, PrintedTable]]:
    """With their captions, the data and each table on the way from them to their distances."""
    dataset, distances = solution.clustering.dataset, solution.clustering.distances
    rows = np.arange(dataset.n)
    between = distances.between(rows, rows)
    if dataset.points is None:
        top = own.similarity_top if own else None
        matrix = dataset.values if top is None else top - dataset.values
        caption = "The distances, as given." if top is None else "The similarities, as given."
        tables = [(caption, matrix_table(solution, matrix, width, _GIVEN_DIGITS))]
        is_changed = not np.allclose(between, matrix, rtol=1e-9, atol=0)
        if is_changed and not solution.clustering.scale.falls:
            tables.append(("The distances in use.", matrix_table(solution, between, width)))
        return tables
    features = len(dataset.features)
    caption = f"The first {MOST_FEATURES} of the {count(features)} features. The distances use all."
    tables = [(caption * (features > MOST_FEATURES), points_table(solution, dataset.points))]
    prepared = distances.points
    if prepared is not None and not np.array_equal(prepared, dataset.points, equal_nan=True):
        caption = "The same, as they are prepared for measuring."
        tables.append((caption, points_table(solution, prepared, rounded=True)))
    return [*tables, ("The distances, d.", matrix_table(solution, between, width))]
