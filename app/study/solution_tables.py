"""A worked solution's tables as text, in blocks of columns that fit the paper."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hclust_core.arrays import Floats

from ..text.names import short_labels, shorten
from ..text.widths import ems
from ..text.wording import number
from .solution import Merge, Solution, in_full

MOST_FEATURES = 12
_PADDING = 0.9  # of a cell, in font sizes, as in the stylesheet
_WIDEST_ROW_NAME = 20
_WIDEST_COLUMN_NAME = 3.4
_LONGEST_FEATURE = 36
_LINES_OF_A_FEATURE = 2


class Cell(NamedTuple):
    """An entry, and the stylesheet's classes for it."""

    text: str
    marks: str = ""


@dataclass(frozen=True)
class PrintedTable:
    """A table's texts. One whose entries are for pairs is a triangle, and has None below it.

    Attributes:
        wraps: whether the columns' headings may take more than one line.
    """

    rows: list[str]
    columns: list[str]
    cells: list[list[Cell | None]]
    wraps: bool = False

    @property
    def width(self) -> float:
        """In font sizes."""
        return self._margin + sum(self._widths)

    @property
    def has_long_names(self) -> bool:
        """Whether some row's name has to take more than one line."""
        return max(map(ems, self.rows)) > _WIDEST_ROW_NAME

    @property
    def lines(self) -> int:
        """Its height, in lines of text."""
        return (
            1 + 2 * self.wraps + sum(math.ceil(ems(each) / _WIDEST_ROW_NAME) for each in self.rows)
        )

    @property
    def texts(self) -> list[str]:
        """The entries as they are written, row by row."""
        return [cell.text for row in self.cells for cell in row if cell]

    def blocks(self, width: float) -> list[PrintedTable]:
        """The table as a few that are each this wide at most, to go one below another."""
        widths, is_triangle = self._widths, self.cells[-1][0] is None
        groups: list[list[int]] = [[]]
        # A triangle is filled from the right, so that the block left over has few rows too.
        for column in sorted(range(len(widths)), reverse=is_triangle):
            if (
                groups[-1]
                and self._margin + sum(widths[at] for at in (*groups[-1], column)) > width
            ):
                groups.append([])
            groups[-1].append(column)
        return [self._part(slice(min(each), max(each) + 1)) for each in sorted(groups)]

    @property
    def _margin(self) -> float:
        return min(max(map(ems, self.rows)), _WIDEST_ROW_NAME) + _PADDING

    @property
    def _widths(self) -> list[float]:
        columns = zip(self.columns, zip(*self.cells, strict=True), strict=True)
        return [
            max(self._heading_width(name), *(ems(cell.text) for cell in cells if cell)) + _PADDING
            for name, cells in columns
        ]

    def _heading_width(self, name: str) -> float:
        if not self.wraps:
            return ems(name)
        return max(ems(name) / _LINES_OF_A_FEATURE, *map(ems, name.split(" ")))

    def _part(self, columns: slice) -> PrintedTable:
        kept = [at for at, row in enumerate(self.cells) if any(row[columns])]
        cells = [self.cells[at][columns] for at in kept]
        rows = [self.rows[at] for at in kept]
        return replace(self, rows=rows, columns=self.columns[columns], cells=cells)


def points_table(solution: Solution, points: Floats, *, rounded: bool = False) -> PrintedTable:
    """The observations' first features. A missing cell is blank."""
    write = number if rounded else in_full
    dataset = solution.clustering.dataset
    features = dataset.features[:MOST_FEATURES]

    def written(column: int, value: float) -> str:
        if np.isnan(value):
            return ""
        words = dataset.categories.get(column)
        return shorten(words[int(value)]) if words else write(value)

    cells: list[list[Cell | None]] = [
        [Cell(written(*each)) for each in enumerate(row)]
        for row in points[:, :MOST_FEATURES].tolist()
    ]
    return PrintedTable(
        solution.names[: len(points)], short_labels(features, _LONGEST_FEATURE), cells, wraps=True
    )


def matrix_table(solution: Solution, matrix: Floats, width: float, digits: int = 4) -> PrintedTable:
    """The entries for the pairs of observations."""
    return _triangle(solution, range(len(matrix)), matrix.tolist(), width, digits)


def merge_table(solution: Solution, merge: Merge, width: float) -> PrintedTable:
    """The table that a merge is read from, with its pair, its ties and the new entries marked."""
    ids = merge.table.clusters
    table = _triangle(solution, ids, merge.table.entries, width)
    marks = dict.fromkeys(merge.tied, "tied") | {(min(merge.pair), max(merge.pair)): "closest"}

    def marked(a: int, b: int, cell: Cell | None) -> Cell | None:
        if not cell or a == b:
            return cell
        is_new = b == ids[-1] and merge.number > 1
        return Cell(cell.text, f"{marks.get((a, b), '')} {'new' * is_new}".strip())

    cells = [
        [marked(a, b, cell) for b, cell in zip(ids, row, strict=True)]
        for a, row in zip(ids, table.cells, strict=True)
    ]
    return replace(table, cells=cells)


def pair_table(solution: Solution, merge: Merge) -> PrintedTable:
    """Of a merge's table, only the entries that the next table is worked out from."""
    ids, entries = merge.table.clusters, merge.table.entries
    cells: list[list[Cell | None]] = [
        [Cell(number(entries[ids.index(other)][ids.index(part)])) for part in merge.pair]
        for other, _ in merge.sums
    ]
    names = solution.names
    return PrintedTable(
        [names[other] for other, _ in merge.sums], [names[part] for part in merge.pair], cells
    )


def _triangle(
    solution: Solution,
    ids: Sequence[int],
    entries: list[list[float]],
    width: float,
    digits: int = 4,
) -> PrintedTable:
    """The upper triangle, since the tie rule reads that row by row.

    If the names make it too wide, they give way to numbers at the heads of the columns.
    """
    names = [solution.names[each] for each in ids]
    cells = [
        [
            None if j < i else Cell(number(value, digits), "diagonal" * (i == j))
            for j, value in enumerate(row)
        ]
        for i, row in enumerate(entries)
    ]
    table = PrintedTable(names, names, cells)
    if table.width <= width:
        return table
    are_long = max(map(ems, solution.clustering.dataset.labels)) > _WIDEST_COLUMN_NAME
    keys = [
        f"[{id_ + 1}]" if are_long or ems(name) > _WIDEST_COLUMN_NAME else ""
        for id_, name in zip(ids, names, strict=True)
    ]
    return PrintedTable(
        [f"{key} {name}".lstrip() for key, name in zip(keys, names, strict=True)],
        [key or name for key, name in zip(keys, names, strict=True)],
        cells,
    )
