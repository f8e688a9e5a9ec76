"""Rows of text cells, stored compactly. A string for each cell would take ten times the room."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from typing import overload

import numpy as np

from hclust_core.arrays import Bools, Ints

Row = list[str]

CELL_END = "\0"
"""A *line* is one row as a string, with this between its cells."""

_ROW_END = "\x1e"


def cells_of(line: str, width: int = 0) -> Row:
    """A line's cells without the spaces around them, and with blank ones up to `width`."""
    cells = [*map(str.strip, line.split(CELL_END))]
    return cells + [""] * (width - len(cells))


def padded(row: Row, width: int) -> Row:
    """The row with exactly this many cells: cut short, or filled up with blanks."""
    return row[:width] + [""] * (width - len(row))


def column_of(lines: Iterable[str], at: int) -> Row:
    """One cell of each line, which is blank if the line is too short."""
    if at == 0:
        return [line.partition(CELL_END)[0].strip() for line in lines]
    split = (line.split(CELL_END, at + 1) for line in lines)
    return [cells[at].strip() if len(cells) > at else "" for cells in split]


class PackedRows(Sequence[Row]):
    """All the rows as one run of UTF-8, which selections of them share."""

    def __init__(self, rows: Iterable[Sequence[str]] = (), *, lines: Sequence[str] = ()) -> None:
        self._is_raw = bool(lines)  # as split from a file, with spaces around the cells
        lines = lines or [*map(CELL_END.join, rows)]
        self._bytes = _ROW_END.join([line.replace(_ROW_END, " ") for line in lines]).encode(
            errors="replace"
        )
        ends = np.flatnonzero(np.frombuffer(self._bytes, np.uint8) == ord(_ROW_END))
        self._ends = np.concatenate([[-1], ends, [len(self._bytes)]])
        self._order: Sequence[int] = range(len(lines))
        self._width = 0

    @property
    def size(self) -> int:
        """The bytes that are kept."""
        return len(self._bytes)

    def take(self, rows: Sequence[int], width: int = 0) -> PackedRows:
        """Some of the rows, padded with blank cells to `width`."""
        taken = copy.copy(self)
        taken._order, taken._width = pick(self._order, rows), width
        return taken

    def lines(self) -> Sequence[str]:
        """Each row as a line, unpadded."""
        return pick(self._bytes.decode().split(_ROW_END), self._order)

    def shapes(self) -> tuple[Ints, Bools]:
        """How many cells each row has, unpadded, and whether they are all empty."""
        between = np.flatnonzero(np.frombuffer(self._bytes, np.uint8) == ord(CELL_END))
        cells = np.diff(np.searchsorted(between, self._ends)) + 1
        order = as_index(self._order)
        return cells[order], (cells == np.diff(self._ends))[order]

    def __len__(self) -> int:
        return len(self._order)

    def __iter__(self) -> Iterator[Row]:
        return map(self._row, self._order)

    @overload
    def __getitem__(self, at: int) -> Row: ...
    @overload
    def __getitem__(self, at: slice) -> list[Row]: ...
    def __getitem__(self, at: int | slice) -> Row | list[Row]:
        if isinstance(at, slice):
            return [*map(self._row, self._order[at])]
        return self._row(self._order[at])

    def _row(self, at: int) -> Row:
        line = self._bytes[self._ends[at] + 1 : self._ends[at + 1]].decode()
        return cells_of(line, self._width) if self._is_raw or self._width else line.split(CELL_END)


def pick[T](items: Sequence[T], places: Sequence[int]) -> Sequence[T]:
    """The items at these places. A range of them is a slice, which is quicker and smaller."""
    if isinstance(places, range):
        return items[places.start : places.stop]
    return [items[at] for at in places]


def as_index(places: Sequence[int]) -> slice | list[int]:
    """Rising places as an index into an array. With no gap it is a slice, which copies nothing."""
    if places and places[-1] - places[0] == len(places) - 1:
        return slice(places[0], places[-1] + 1)
    return list(places)
