"""A table as text in the data box, and the same table after that text has been changed."""

import csv
import io
from dataclasses import replace

from ..reading import DataTable, PackedRows, Source, table_of_dataset
from ..reading.dataset import Dataset
from .own_data import OwnData, Refused

_MOST_BYTES = 100_000
_MOST_VALUES = 10_000


def in_the_box(given: OwnData | Refused | None, shown: Dataset) -> Source | DataTable | None:
    """The visitor's own text, or else their table or the example's, if small enough to edit."""
    is_outdated = isinstance(given, OwnData) and given.options.retyped
    if given and isinstance(given.origin, Source) and given.origin.short_text and not is_outdated:
        return given.origin
    if isinstance(given, Refused):
        table = given.origin if isinstance(given.origin, DataTable) else None
    elif shown.values.size > _MOST_VALUES or (given and given.reading.grid.rows.size > _MOST_BYTES):
        table = None
    else:
        table = given.table() if given else table_of_dataset(shown)
    return table if table and table.size <= 1.5 * _MOST_BYTES else None


def as_text(content: Source | DataTable | None) -> str:
    """The data as the text box shows them."""
    if isinstance(content, Source):
        return content.short_text or ""
    text = io.StringIO()
    if content:
        csv.writer(text, lineterminator="\n").writerows([content.headings, *content.rows])
    return text.getvalue()


def retyped(table: DataTable, text: str) -> DataTable | None:
    """The table with the text's cells, or None if the text no longer has its columns.

    Each column keeps its role, and a row that was left out stays out until it is changed.
    """
    try:
        headings, *rows = filter(None, csv.reader(io.StringIO(text.replace("\0", ""))))
    except csv.Error, ValueError:
        return None
    same_height = len(rows) == len(table.rows)
    if tuple(headings) != table.headings or {*map(len, rows)} != {len(headings)}:
        return None
    if table.is_matrix and not same_height:
        return None
    numbers = table.numbers if same_height else tuple(range(1, len(rows) + 1))
    old = zip(table.numbers, table.rows, strict=True)
    unused = {tuple(row) for number, row in old if number in table.left_out}
    rows = [[cell.strip() for cell in row] for row in rows]
    left_out = frozenset(at for at, row in zip(numbers, rows, strict=True) if tuple(row) in unused)
    return replace(table, rows=PackedRows(rows), numbers=numbers, left_out=left_out)
