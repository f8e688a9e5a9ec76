"""A dataset, with an account of how it was read."""

from collections.abc import Sequence
from dataclasses import dataclass

from .dataset import Dataset
from .grid import Grid


@dataclass(frozen=True, eq=False)
class Reading:
    """A dataset, and how it was read.

    Attributes:
        summary: how the data was read, with all that was skipped, dropped or converted.
        kind: one of `KINDS`.
        grid: the cells, with a role for each column. For points, its rows are in file order.
        headings: what each column of points is called, whether or not it has a title.
        kept: for each observation among points, its index into the grid's rows.
        sheets, sheet: the names of a workbook's visible sheets, and the index of this one.
        similarity_top: if the data were similarities, what they were taken from to give distances.
    """

    dataset: Dataset
    summary: str
    kind: str
    grid: Grid
    headings: tuple[str, ...] = ()
    kept: Sequence[int] = ()
    sheets: tuple[str, ...] = ()
    sheet: int = 0
    similarity_top: float | None = None
