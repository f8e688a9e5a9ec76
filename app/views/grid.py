"""The part of a file's cells that the Your data panel shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..reading import Grid
from ..text.names import shorten

_ROWS, _COLUMNS, _MARGIN_LINES = 6, 24, 2
_LONGEST = 28
SEARCHED_FROM = 9
"""A table with this many columns gets a search."""


@dataclass(frozen=True)
class GridCell:
    """`place` is where the cell is in its sheet, if it is at fault and can be retyped."""

    text: str
    role: str
    place: str = ""


@dataclass(frozen=True)
class GridWindow:
    """`rows` is by the row's number. `matches` counts the columns that the search found."""

    grid: Grid
    columns: list[int]
    titles: list[str]
    rows: dict[int, list[GridCell]]
    above: list[str]
    below: list[str]
    matches: int | None


def window_on(grid: Grid, search: str) -> GridWindow:
    """The first rows and columns, and those with faults; or the columns that match a search."""
    found = _matching(grid, search) if search else range(len(grid.roles))
    labels = [grid.roles.index(role) for role in ("name", "class") if role in grid.roles]
    faulty = [column for _, column in grid.faults]
    # A fault far to the right is brought next to the names, where it is in view.
    is_far = not search and min(faulty, default=0) > 2 and len(found) >= SEARCHED_FROM
    columns = sorted({*labels, *faulty, *found[min(faulty) - 1 if is_far else 0 :][:_COLUMNS]})
    height = 3 if grid.faults else _ROWS
    rows = sorted({*range(min(height, len(grid.rows))), *(row for row, _ in grid.faults)})
    return GridWindow(
        grid,
        columns,
        [_cell(grid.titles, at) for at in columns] if grid.titles else [],
        {row + 1: _cells(grid, row, columns) for row in rows},
        [shorten(line, 80) for line in grid.above[-_MARGIN_LINES:]],
        [shorten(line, 80) for line in grid.below[:_MARGIN_LINES]],
        len(found) if search else None,
    )


def _matching(grid: Grid, search: str) -> list[int]:
    """By number, and then by title."""
    wanted, number = search.strip().casefold(), search.replace(",", "").strip()
    is_column = number.isdecimal() and len(number) < 9 and 0 < int(number) <= len(grid.roles)
    titled = [at for at, title in enumerate(grid.titles) if wanted in title.casefold()]
    titled.sort(key=lambda at: grid.titles[at].casefold() != wanted)
    return list(dict.fromkeys([*([int(number) - 1] if is_column else []), *titled]))


def _cells(grid: Grid, row: int, columns: list[int]) -> list[GridCell]:
    cells, shown = grid.rows[row], []
    for at in columns:
        role = grid.roles[at] if at < len(grid.roles) and row not in grid.left_out else "ignore"
        if (row, at) not in grid.faults:
            shown.append(GridCell(_cell(cells, at), role))
        else:
            place = "{}.{}".format(*grid.places.of(row, at)) if grid.places else ""
            shown.append(GridCell("".join(cells[at : at + 1]), "fault", place))
    return shown


def _cell(cells: Sequence[str], at: int) -> str:
    return shorten(cells[at], _LONGEST) if at < len(cells) else ""
