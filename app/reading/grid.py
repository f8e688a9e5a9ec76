"""The cells of a file, and what the reader took each for. The page shows this."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from .packed import PackedRows

Cell = tuple[int, int]
"""A row and a column, from 0."""


@dataclass(frozen=True)
class Places:
    """Where the rows and columns of a part of a sheet lie in that sheet."""

    rows: Sequence[int]
    columns: Sequence[int]
    is_swapped: bool = False

    def of(self, row: int, column: int) -> Cell:
        """The cell in the sheet."""
        beyond = max(0, column + 1 - len(self.columns))
        place = self.rows[row], self.columns[column - beyond] + beyond
        return (place[1], place[0]) if self.is_swapped else place


@dataclass(frozen=True, eq=False)
class Grid:
    """The rows to show, with a role for each column.

    Attributes:
        titles: one for each column, or none if the file has no row of titles.
        roles: one for each column.
        places: where a cell can be retyped, unless the rows were put together by the reader.
        above, below: the lines that were skipped.
        left_out: the indices of the rows that are not clustered.
        is_matrix: whether the layout fixes the roles.
        faults: the first few cells that stopped the reading.
    """

    rows: PackedRows
    titles: Sequence[str]
    roles: Sequence[str]
    places: Places | None = None
    above: Sequence[str] = ()
    below: Sequence[str] = ()
    left_out: Collection[int] = ()
    is_matrix: bool = False
    faults: Sequence[Cell] = ()

    def with_faults(self, *faults: Cell) -> Grid:
        """The same, with these cells marked for retyping."""
        return replace(self, faults=faults)
