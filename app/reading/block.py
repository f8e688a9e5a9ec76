"""A sheet's table, with its margins known. Every layout is tried on this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

import numpy as np

from hclust_core.arrays import Floats

from ..text.wording import count
from .errors import ReadError, check_size
from .grid import Grid, Places
from .margins import Margins
from .numbers import YES_OR_NO, conversions, decimal_mark, is_number, is_text
from .options import Options
from .packed import PackedRows, Row, as_index, cells_of, column_of, pick
from .phrases import joined, quoted
from .sheet import Sheet, retyped
from .values import values_in

_SAMPLE_ROWS, _SAMPLE_CELLS = 12, 600


@dataclass(frozen=True, eq=False)
class Block:
    """The table in a sheet, and the lines around it.

    Attributes:
        lines: the rows as lines, with no blank row or column, no comments in the body and no notes
            below it. Those before `start` are captions or words, and may hold the titles.
        captions: the text of each line before `start`.
        below: the text of each note.
    """

    name: str
    rows: PackedRows
    lines: Sequence[str]
    start: int
    width: int
    places: Places | None
    margins: Margins
    separator: str
    decimal: str
    captions: Sequence[str]
    below: Sequence[str] = ()
    notes: Sequence[str] = ()

    @cached_property
    def body(self) -> Sequence[str]:
        """The lines from `start`. The first may yet prove to be titles that are numbers."""
        return self.lines[self.start :]

    @cached_property
    def sample(self) -> list[Row]:
        """A few rows from all over the body, padded."""
        step = -(-len(self.body) // _SAMPLE_ROWS)
        return [cells_of(line, self.width) for line in self.body[step // 2 :: step]]

    @cached_property
    def text_columns(self) -> frozenset[int]:
        """The columns in which no sampled cell is a number, a yes or a no, and some are text."""

        def is_all_text(cells: Row) -> bool:
            has_values = any(is_number(cell) or cell.lower() in YES_OR_NO for cell in cells)
            return any(map(is_text, cells)) and not has_values

        doubtful = (at for at, cell in enumerate(self.sample[-1]) if not is_number(cell))
        return frozenset(at for at in doubtful if is_all_text([row[at] for row in self.sample]))

    @cached_property
    def _body_values(self) -> Floats:
        columns = [at for at in range(self.width) if at not in self.text_columns]
        values = np.full((len(self.body), self.width), np.inf)
        values[:, as_index(columns)] = values_in(self.body, columns, self.decimal)
        return values

    def values(self, first: int) -> Floats:
        """The cells' numbers from a line on, as `values_in` gives them, but for text columns."""
        if first >= self.start:
            return self._body_values[first - self.start :]
        earlier = values_in(self.lines[first : self.start], range(self.width), self.decimal)
        return np.vstack([earlier, self._body_values])

    def row(self, at: int) -> Row:
        """One line's cells, unpadded."""
        return cells_of(self.lines[at])

    def with_columns(self, columns: Sequence[int]) -> Block:
        """The table with only these columns, in this order."""
        padded = (cells_of(line, self.width) for line in self.lines)
        rows = PackedRows([row[at] for at in columns] for row in padded)
        places = self.places and replace(self.places, columns=pick(self.places.columns, columns))
        others = self.width - len(columns)
        notes = list(self.notes)
        if others:
            notes.append(f"ignoring {count(others, 'column')} of text")
        return replace(
            self, rows=rows, lines=rows.lines(), width=len(columns), places=places, notes=notes
        )

    def grid(
        self, rows: Sequence[int], titles_at: int | None, titles: Row, roles: Sequence[str]
    ) -> Grid:
        """What to show when these lines are the data, and that one holds the titles."""
        skipped = (text for at, text in enumerate(self.captions[: rows[0]]) if at != titles_at)
        places = self.places and replace(self.places, rows=pick(self.places.rows, rows))
        taken = self.rows.take(rows, len(roles))
        return Grid(taken, titles, roles, places, [*filter(None, skipped)], self.below)

    def notes_on(self, grid: Grid) -> list[str]:
        """For the summary: all that was skipped or converted."""
        columns = [at for at, role in enumerate(grid.roles) if role == "feature"][:_SAMPLE_CELLS]
        rows = self.sample[-max(2, _SAMPLE_CELLS // max(1, len(columns))) :]
        cells = (row[at] for row in rows for at in columns if at < len(row))
        margins = [
            f"skipped {count(len(lines), 'line')} {where} the table ({quoted(lines[0])})"
            for lines, where in ((grid.above, "above"), (grid.below, "below"))
            if lines
        ]
        return [*self.notes, *margins, *conversions(cells, self.decimal)]


def block_of(sheet: Sheet, name: str, options: Options) -> Block:
    """Find the table. Raises `ReadError` if there is none, or if its decimal mark is in doubt."""
    if options.retyped:
        notes = [*sheet.notes, f"{count(len(options.retyped), 'cell')} retyped"]
        sheet = replace(sheet, rows=retyped(sheet.rows, options), lines=(), notes=notes)
    block = _framed(sheet, name, options)
    return _swapped(block, options) if options.transpose and options.kind != "long" else block


def _framed(sheet: Sheet, name: str, options: Options) -> Block:
    widths, is_blank = sheet.rows.shapes()
    kept: Sequence[int] = range(len(sheet.rows))
    gaps = set()
    if is_blank.any():
        kept = np.flatnonzero(~is_blank).tolist()
        gaps = {at for at in range(1, len(kept)) if kept[at] > kept[at - 1] + 1}
    lines = pick(sheet.lines or sheet.rows.lines(), kept)
    if not any(any(cells_of(line)) for line in lines):
        raise ReadError("There is no data to read.")

    margins = Margins(lines, gaps, is_spaced=sheet.separator == " ")
    start, end, comments = margins.start, margins.end, margins.comments
    captions = [joined(cells_of(line)) for line in lines[:start]]
    below = [joined(cells_of(line)) for line in lines[end:]]
    notes = list(sheet.notes)
    if comments:
        notes.append(f"skipped {count(len(comments), 'comment line')}")
    inside = [at for at in range(end) if at not in comments] if comments else range(end)
    kept, lines = pick(kept, inside), pick(lines, inside)
    if len(lines) == start:
        raise ReadError("There is no data to read.")
    width = int(widths[as_index(kept[start:])].max())
    check_size(len(lines), width, options)

    rows, columns = sheet.rows.take(kept), _used_columns(lines, start, width)
    if len(columns) < width:
        rows = PackedRows(
            [row[at] for at in columns if at < len(row)] + row[width:] for row in rows
        )
        lines, width = rows.lines(), len(columns)
        margins = Margins(lines, set(), is_spaced=sheet.separator == " ")
    decimal = options.decimal or sheet.decimal
    return Block(
        name,
        rows,
        lines,
        start,
        width,
        Places(kept, columns),
        margins,
        sheet.separator,
        decimal or decimal_mark(lines[start:], sheet.separator, options),
        captions,
        below,
        notes,
    )


def _widest(lines: Sequence[str]) -> int | None:
    """The line with the most cells filled, if it has several."""
    sizes = [sum(map(bool, cells_of(line))) for line in lines]
    return sizes.index(max(sizes)) if max(sizes, default=0) > 1 else None


def _used_columns(lines: Sequence[str], start: int, width: int) -> Sequence[int]:
    """All but those that are empty in the body, and have no title."""
    titles, body = _widest(lines[:start]), lines[start:]
    first_look = [body[0], body[len(body) // 2], body[-1]]
    if titles is not None:
        first_look.append(lines[titles])
    rows = [cells_of(line, width) for line in first_look]
    empty = {at for at, cell in enumerate(rows[0]) if not cell and not any(row[at] for row in rows)}
    if len(empty) == 1:  # one column is quicker to fetch than every row
        empty = {at for at in empty if not any(column_of(body, at))}
    elif empty:
        for line in body:
            row = cells_of(line, width)
            empty = {at for at in empty if not row[at]}
    return [at for at in range(width) if at not in empty] if empty else range(width)


def _swapped(block: Block, options: Options) -> Block:
    titles = _widest(block.lines[: block.start])
    chosen = list(range(block.start, len(block.lines)))
    if titles is not None:
        chosen.insert(0, titles)
    rows = [block.row(at) for at in chosen]
    if len(rows) > 1 and len(rows[0]) == len(rows[1]) - 1:
        rows[0].insert(0, "")  # R gives its row names no title
    skipped = [text for at, text in enumerate(block.captions) if at != titles]
    notes = [*block.notes_on(Grid(block.rows, (), (), None, skipped, block.below))]
    sheet = Sheet(
        PackedRows(zip_longest(*rows, fillvalue="")),
        notes=[*notes, "rows and columns swapped"],
        decimal=block.decimal,
    )
    turned = _framed(sheet, block.name, replace(options, transpose=False))
    assert block.places and turned.places
    cells = [block.places.of(0, at)[1] for at in turned.places.rows]
    lines = [block.places.rows[chosen[at]] for at in turned.places.columns]
    return replace(turned, places=Places(cells, lines, is_swapped=True))


def block_of_rows(rows: Sequence[Row], like: Block, note: str) -> Block:
    """A table that a layout has put together from another, with titles in its first row."""
    packed = PackedRows(rows)
    lines = packed.lines()
    return replace(
        like,
        rows=packed,
        lines=lines,
        start=1,
        width=len(rows[0]),
        places=None,
        margins=Margins(lines, set(), is_spaced=False),
        separator="",
        captions=[""],
        notes=[note, *like.notes],
    )
