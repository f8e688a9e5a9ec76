"""Faults in the data, and questions about them, with the choices that get past each."""

from dataclasses import dataclass, replace

from hclust_core import InputError

from .grid import Grid
from .limits import MAX_CELL_LENGTH, MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from .options import Options
from .phrases import quoted


@dataclass(frozen=True)
class Fix:
    """A button's label, and the options to read with when it is pressed."""

    label: str
    options: Options


class ReadError(InputError):
    """A fault in the data. `grid` shows the cells as far as they were understood."""

    def __init__(self, message: str, *fixes: Fix, grid: Grid | None = None) -> None:
        super().__init__(" ".join(message.split()))
        self.fixes, self.grid = fixes, grid


class Question(ReadError):
    """The data can be read in several ways, and each fix is one of them.

    `assumed` is the answer for a link of format 1, whose maker was never asked.
    """

    def __init__(
        self, message: str, *fixes: Fix, grid: Grid | None = None, assumed: Fix | None = None
    ) -> None:
        super().__init__(message, *fixes, grid=grid)
        self.assumed = assumed


def as_points(options: Options) -> Fix:
    """The choice that takes each row for an observation."""
    return Fix("Read as points", options.as_kind("points"))


def swap(options: Options) -> Fix:
    """The choice that takes each column for an observation."""
    return Fix("Swap rows and columns", options.changed("transpose", not options.transpose))


class RowLimitError(ReadError):
    """The data have more rows than the caller's `max_rows`."""


def too_many_rows(max_rows: int, options: Options) -> ReadError:
    """The refusal, with the offer of a sample."""
    sample_size = min(max_rows, MAX_ROWS)
    return RowLimitError(
        f"The data has more than {max_rows:,} rows, which is the limit.",
        Fix(f"Use a seeded sample of {sample_size:,} rows", replace(options, sample_seed=1)),
    )


def create_cell_length_error(cell_start: str) -> ReadError:
    """Return the error for a cell of more than `MAX_CELL_LENGTH` characters."""
    return ReadError(
        f"The cell {quoted(cell_start)} has more than {MAX_CELL_LENGTH:,} characters, "
        "which is the limit."
    )


def check_size(height: int, width: int, options: Options) -> None:
    """Refuse a table, as it lies in its file, that has too many columns or cells."""
    if height * width > MAX_CELLS:
        raise ReadError(
            f"The data spans {height:,} rows by {width:,} columns, "
            f"and the limit is {MAX_CELLS:,} cells."
        )
    if (height if options.transpose else width) > MAX_COLUMNS:
        raise ReadError(
            f"The data has more than {MAX_COLUMNS:,} columns, which is the limit.", swap(options)
        )
