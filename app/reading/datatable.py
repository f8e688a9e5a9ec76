"""A table with nothing left to guess: what edits, links and exports work on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from .packed import PackedRows


@dataclass(frozen=True, eq=False)
class DataTable:
    """A table with a role for each column.

    Attributes:
        name: what the data are called.
        headings, roles: one for each column.
        rows: the cells. Numbers are plain, with a decimal point.
        numbers: the number that each row goes by if it has no name. It outlives other rows.
        left_out: the numbers of the rows that are not clustered.
        is_matrix: whether the features are the distances to each row.
    """

    name: str
    headings: tuple[str, ...]
    roles: tuple[str, ...]
    rows: PackedRows
    numbers: Sequence[int]
    left_out: frozenset[int] = frozenset()
    is_matrix: bool = False

    @property
    def size(self) -> int:
        """The characters in its cells."""
        return self.rows.size

    @property
    def measured(self) -> list[int]:
        """The indices of the columns that are clustered."""
        return self.columns_for("feature", "category")

    @property
    def used_row_indices(self) -> list[int]:
        """The indices of the rows that are not left out."""
        return [index for index, number in enumerate(self.numbers) if number not in self.left_out]

    def columns_for(self, *roles: str) -> list[int]:
        """The indices of the columns that have any of these roles."""
        return [at for at, each in enumerate(self.roles) if each in roles]

    def in_use(self) -> DataTable:
        """Only the rows and columns that are clustered, or that label them."""
        columns = [at for at, role in enumerate(self.roles) if role != "ignore"]
        if self.is_matrix:
            columns = [0, *(index + 1 for index in self.used_row_indices)]
        kept = [
            (number, [row[at] for at in columns])
            for number, row in zip(self.numbers, self.rows, strict=True)
            if number not in self.left_out
        ]
        return replace(
            self,
            headings=tuple(self.headings[at] for at in columns),
            roles=tuple(self.roles[at] for at in columns),
            rows=PackedRows(row for _, row in kept),
            numbers=range(1, len(kept) + 1) if self.is_matrix else tuple(n for n, _ in kept),
            left_out=frozenset(),
        )

    def with_cells(self, row: int, cells: Mapping[int, str]) -> DataTable:
        """With new text in some columns of one row."""
        rows = list(self.rows)
        rows[row] = [cells.get(at, cell) for at, cell in enumerate(rows[row])]
        return replace(self, rows=PackedRows(rows))

    def with_row(self, cells: Mapping[int, str]) -> DataTable:
        """With a last row that is blank but for these columns."""
        row = [cells.get(at, "") for at in range(len(self.headings))]
        numbers = (*self.numbers, max(self.numbers) + 1)
        return replace(self, rows=PackedRows([*self.rows, row]), numbers=numbers)

    def without_row(self, row: int) -> DataTable:
        """With one row deleted. The others keep their numbers."""
        return replace(
            self,
            rows=PackedRows([*self.rows[:row], *self.rows[row + 1 :]]),
            numbers=(*self.numbers[:row], *self.numbers[row + 1 :]),
        )

    def leaving_out(self, rows: Sequence[int]) -> DataTable:
        """With these rows no longer clustered. They stay in the table."""
        return replace(self, left_out=self.left_out | {self.numbers[at] for at in rows})
