"""A file's cells, before anything is decided about their meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

from .limits import MAX_COLUMNS
from .options import Options
from .packed import CELL_END, PackedRows, cells_of

TYPED = "()"
"""The separator of values that were typed on one line, or in brackets."""


@dataclass(frozen=True, eq=False)
class Sheet:
    """The cells of a text, or of one of a workbook's sheets.

    Attributes:
        rows: they may differ in length. One blank row stands for each run of them.
        separator: what divided the cells, or "" in a workbook.
        notes: for the summary, what was skipped or converted on the way here.
        decimal: the decimal mark, if the source settles it.
        declared: what a format that announces itself says about its layout.
        is_cut_short: whether only the first rows are here, because there are too many.
        lines: the rows as lines, while they are still at hand from splitting.
        names, index: a workbook's visible sheets, and which of them this is.
    """

    rows: PackedRows
    separator: str = ""
    notes: Sequence[str] = ()
    decimal: str = ""
    declared: Options | None = None
    is_cut_short: bool = False
    lines: Sequence[str] = ()
    names: tuple[str, ...] = ()
    index: int = 0


def retyped(rows: PackedRows, options: Options) -> PackedRows:
    """The rows with the cells that the user has corrected."""
    if not options.retyped:
        return rows
    lines = list(rows.lines())
    for row, column, text in options.retyped:
        if row < len(lines) and column <= lines[row].count(CELL_END) + MAX_COLUMNS:
            cells = cells_of(lines[row], column + 1)
            cells[column] = text.replace(CELL_END, "")
            lines[row] = CELL_END.join(cells)
    return PackedRows(lines=lines)
