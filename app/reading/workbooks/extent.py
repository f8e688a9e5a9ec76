"""Measure a sheet row by row, whatever its format, and refuse one that is too large."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import dropwhile

from hclust_core import InputError
from hclust_core.interruption import checkpoint

TALLEST, WIDEST = 2**20, 2**14  # as in Excel
Sheets = Iterator[tuple[str, Callable[["Extent"], "Worksheet"]]]  # names, and what reads each
_UNREADABLE = "The file is damaged, protected by a password or not a workbook. Save it as CSV."


@dataclass(frozen=True)
class Worksheet:
    """The rectangle around a sheet's data, and how many of its rows and columns are hidden."""

    rows: Iterable[list[str | float]]  # to be iterated once; all but numbers are stripped text
    is_cut_short: bool  # the sheet has more rows of data than were asked for
    hidden_rows: int
    hidden_columns: int


class Extent:
    """The size of the rows kept so far. Rows and columns count from 1."""

    def __init__(self, name: str, most_rows: int | None) -> None:
        self.name, self.most_cells, self.is_cut_short = name, 4_000_000, False
        self.rows_wanted = TALLEST + 1 if most_rows is None else most_rows
        self.top = self.bottom = self.width = self.text = self.hidden_rows = 0
        self.columns, self.hidden_columns = set[int](), set[int]()

    def add(self, row: int, columns: list[int], is_hidden: bool, times: int = 1) -> int:
        """Count a row of data that stands for `times` equal ones, and say how many are wanted."""
        self.is_cut_short = times > self.rows_wanted
        if not (times := min(times, self.rows_wanted)):
            return 0
        if row <= self.bottom or times < 0:
            raise ValueError("rows out of order")
        self.top, self.bottom = self.top or row, row + times - 1
        self.width = max(self.width, *columns)
        self.rows_wanted -= times
        self.hidden_rows += times * is_hidden
        self.columns.update(columns)
        cells = (self.bottom - self.top + 1) * self.width
        if cells > self.most_cells or self.bottom > TALLEST or self.width > WIDEST:
            raise InputError(
                f"The data in sheet “{self.name}” reaches {letters(self.width)}{self.bottom}, and "
                f"the limit is {self.most_cells:,} cells, blank ones included, within "
                "A1:XFD1048576. Delete any stray cells far from the table."
            )
        return times

    def add_text(self, size: int) -> None:
        """Count bytes of text, as often as the cells repeat them."""
        self.text += size
        require(self.text, 50 * 2**20, f"bytes of text in sheet “{self.name}”")

    def hide(self, first: int, last: int) -> None:
        """Note that a run of columns is hidden."""
        self.hidden_columns.update(range(max(1, first), min(last, WIDEST) + 1))

    def worksheet(self, rows: Iterable[Iterable[object]]) -> Worksheet:
        """Give the rows that a library has read, with what was measured."""
        plain = dropwhile(lambda row: row.count("") == len(row), _plain_rows(rows))
        hidden = len(self.columns & self.hidden_columns)
        return Worksheet(plain, self.is_cut_short, self.hidden_rows, hidden)


def require(amount: int, most: int, what: str) -> None:
    """Refuse a workbook that has too much of something."""
    if amount > most:
        raise InputError(f"The workbook has more than {most:,} {what}. Save the sheet as CSV.")


def letters(column: int) -> str:
    """Name a column: A, B, … Z, AA and so on."""
    return letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn whatever a bad file makes the libraries raise into plain words."""
    try:
        yield
    except InputError, GeneratorExit, KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        checkpoint()  # work that was cancelled is not a damaged file
        raise InputError(_UNREADABLE) from error


def _plain_rows(rows: Iterable[Iterable[object]]) -> Iterator[list[str | float]]:
    with plain_errors():
        for row in rows:
            checkpoint()
            yield [cell if type(cell) is float else _plain(cell) for cell in row]


def _plain(cell: object) -> str | float:
    if isinstance(cell, int):
        return str(cell).upper() if isinstance(cell, bool) else float(cell)
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(getattr(cell, "value", cell)).strip()  # an error's value is its text, like #N/A
