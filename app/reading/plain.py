"""Turning a reading or a dataset into a plain table, and reading such a table back."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, repeat

import numpy as np

from hclust_core import InputError
from hclust_core.arrays import Floats
from hclust_core.checks import checked_matrix
from hclust_core.interruption import checkpoint

from ..text.wording import count, exact, unused
from .categories import with_categories
from .dataset import Dataset
from .datatable import DataTable
from .errors import ReadError
from .grid import Grid, Places
from .limits import MAX_ROWS
from .numbers import value_of
from .options import SOLE_ROLES, Options
from .packed import PackedRows, Row, column_of, pick
from .phrases import label
from .result import Reading
from .selection import select
from .sheet import retyped
from .values import values_in

_CELLS_CONSULTED = 1000


def read_table(table: DataTable, options: Options, max_rows: int | None = MAX_ROWS) -> Reading:
    """Nothing is guessed. Only the options about roles, rows, gaps and retyped cells apply."""
    roles = list(table.roles)
    for column, role in () if table.is_matrix else options.roles:
        if role in SOLE_ROLES:
            roles = ["ignore" if each == role else each for each in roles]
        roles[column : column + 1] = [role] * (column < len(roles))
    rows = retyped(table.rows, options)
    lines = rows.lines()
    # A table's names and classes are settled, so that a link shows what its maker saw.
    labels = [(at, role) for at, role in enumerate(roles) if role in SOLE_ROLES]
    settled = replace(options, roles=(*options.roles, *labels))
    roles = with_categories(roles, table.headings, lines, settled)
    table = replace(table, roles=tuple(roles), rows=rows)
    places = Places(range(len(table.rows)), range(len(table.roles)))
    grid = Grid(table.rows, table.headings, table.roles, places, is_matrix=table.is_matrix)
    values = values_in(lines, table.columns_for("feature"), ".")
    if table.is_matrix:
        reading = _read_matrix(table, lines, values, grid)
    else:
        reading = select(table, lines, values, ".", grid, options, max_rows)
    left_out = f"; {count(len(table.left_out), 'row')} left out" * bool(table.left_out)
    return replace(reading, summary=reading.summary + left_out)


def _read_matrix(table: DataTable, lines: Sequence[str], values: Floats, grid: Grid) -> Reading:
    """Read the distances among the rows of `table` that are not left out."""
    kept = table.used_row_indices
    if table.left_out:
        values = values[np.ix_(kept, kept)]
        grid = replace(grid, left_out=frozenset(range(len(lines))).difference(kept))
    names = tuple(map(label, pick(column_of(lines, 0), kept)))
    try:
        matrix = checked_matrix(np.where(np.isinf(values), np.nan, values), names)
    except InputError as error:
        raise ReadError(str(error), grid=grid) from None
    summary = f"A matrix of distances between {len(names):,} items"
    dataset = Dataset(table.name, matrix=matrix, names=names)
    return Reading(dataset, summary, "distances", grid, kept=kept)


def table_of_dataset(dataset: Dataset) -> DataTable:
    """The table of an example or a matrix."""
    has_names = bool(dataset.names) or dataset.points is None
    columns = [
        (title, "category" if index in dataset.categories else "feature")
        for index, title in enumerate(dataset.features or dataset.labels)
    ]
    words_by_column = [dataset.categories.get(index) for index in range(len(columns))]
    if has_names:
        columns.insert(0, (unused("name", dataset.features), "name"))
    if dataset.classes:
        columns.append((unused("class", dataset.features), "class"))

    def format_row(index: int) -> Row:
        checkpoint()
        cells = map(_cell, dataset.values[index].tolist(), words_by_column, strict=True)
        classes = dataset.classes or ()
        return [*[dataset.labels[index]] * has_names, *cells, *classes[index : index + 1]]

    headings, roles = zip(*columns, strict=True)
    rows, numbers = PackedRows(map(format_row, range(dataset.n))), tuple(range(1, dataset.n + 1))
    return DataTable(dataset.title, headings, roles, rows, numbers, is_matrix=not dataset.features)


def _cell(value: float, words: Sequence[str] | None) -> str:
    if math.isnan(value):
        return ""
    return words[int(value)] if words else exact(value)


def plain_table(reading: Reading) -> DataTable:
    """A file's own headings, rows and columns, with its numbers written plainly."""
    if reading.dataset.points is None:
        return table_of_dataset(reading.dataset)
    numbers = tuple(range(1, len(reading.grid.rows) + 1))
    left_out = frozenset(numbers) - {row + 1 for row in reading.kept}
    rows = PackedRows(_plain_rows(reading))
    return DataTable(
        reading.dataset.title, reading.headings, tuple(reading.grid.roles), rows, numbers, left_out
    )


def _plain_rows(reading: Reading) -> Iterator[Row]:
    """Names, classes and whatever is not clearly a number stay as they were."""
    features = [at for at, role in enumerate(reading.grid.roles) if role == "feature"]
    ignored = [at for at, role in enumerate(reading.grid.roles) if role == "ignore"]
    marks = _decimal_marks(reading, features)
    for row, values in _iter_rows_with_values(reading):
        for column, value in zip(features, values or repeat(math.nan), strict=False):
            row[column] = _plain(row[column], marks) if math.isnan(value) else exact(value)
        for column in ignored:
            # Here a number may be a code, so rewrite only what would be misread.
            if "," in row[column] or ("." in row[column] and "." not in marks):
                row[column] = _plain(row[column], marks)
        yield row


def _iter_rows_with_values(reading: Reading) -> Iterator[tuple[Row, list[float]]]:
    """Yield each row's cells, and its numeric features as read, or [] if it was left out."""
    dataset, amounts = reading.dataset, np.array(reading.dataset.amounts, dtype=np.intp)
    observation_indices = {row_index: index for index, row_index in enumerate(reading.kept)}
    for row_index, row in enumerate(reading.grid.rows):
        checkpoint()
        index = observation_indices.get(row_index)
        yield row, [] if index is None else dataset.values[index, amounts].tolist()


def _decimal_marks(reading: Reading, features: list[int]) -> str:
    """The marks under which the features have the values that were read. Both, if all are whole."""
    cells = (
        (row[column], value)
        for row, values in _iter_rows_with_values(reading)
        for column, value in zip(features, values, strict=False)
        if not math.isnan(value)
    )
    marked = list(
        islice((each for each in cells if "." in each[0] or "," in each[0]), _CELLS_CONSULTED)
    )
    return "".join(
        mark for mark in ".," if all(value_of(cell, mark) == value for cell, value in marked)
    )


def _plain(cell: str, marks: str) -> str:
    readings = {value for mark in marks if math.isfinite(value := value_of(cell, mark))}
    return exact(readings.pop()) if len(readings) == 1 else cell
