"""From a table of points to a dataset: the rows and columns to use, once the roles are known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hclust_core import InputError
from hclust_core.arrays import Bools, Floats, Ints
from hclust_core.checks import checked_points

from ..text.wording import count
from .categories import coded, look_alikes, with_categories
from .dataset import Dataset
from .datatable import DataTable
from .errors import Fix, ReadError, too_many_rows
from .grid import Grid
from .numbers import is_missing, is_number
from .options import Options
from .packed import column_of, pick
from .phrases import brief, joined, label, quoted, some
from .result import Reading

_MOST_FAULTS_SHOWN = 8


def select(
    table: DataTable,
    lines: Sequence[str],
    values: Floats,
    decimal: str,
    grid: Grid,
    options: Options,
    max_rows: int | None,
) -> Reading:
    """The table's cells may still be as the file has them, with this decimal mark.

    `lines` are its rows. `values` has a column for each feature, and is not finite where a cell
    holds no number.
    """
    features = table.measured
    if not features:
        raise _no_numbers(table, lines, grid, options)
    values, categories = _with_codes(table, lines, values)
    names, classes = _labels(table, lines, "name"), _labels(table, lines, "class")
    wanted = np.ones(len(values), dtype=bool)
    if unwanted := [*table.left_out, *options.skip_rows]:
        wanted = ~np.isin(table.numbers, unwanted)
    faulty = (np.isinf(values) if options.keep_gaps else ~np.isfinite(values)) & wanted[:, None]
    gaps = _Gaps(table, faulty, names)
    kept = np.flatnonzero(wanted & ~faulty.any(axis=1))
    if faulty.any() and (not options.drop_incomplete_rows or len(kept) < 2):
        can_keep = len(features) > 1 and bool(np.isnan(values[faulty]).any())
        raise gaps.error(decimal, grid, options, can_drop_rows=len(kept) > 1, can_keep=can_keep)
    if len(kept) < 2:
        raise ReadError("Clustering needs at least two rows, but there is only one.", grid=grid)
    kept, sampling = _sampled(kept, options, max_rows)
    is_whole = len(kept) == len(values)
    rows = range(len(kept)) if is_whole else tuple(kept.tolist())

    def of_kept(labels: Sequence[str] | None) -> tuple[str, ...] | None:
        return None if labels is None else tuple(pick(labels, rows))

    try:
        points = checked_points(values if is_whole else values[kept], of_kept(names), gaps=True)
    except InputError as error:
        raise ReadError(str(error), grid=grid) from None
    dataset = Dataset(
        table.name,
        points,
        features=tuple(pick(table.headings, features)),
        names=of_kept(names),
        classes=of_kept(classes),
        row_numbers=pick(table.numbers, rows),
        categories=categories,
    )
    size = [count(len(rows), "row"), count(len(features), "feature")]
    skipped = [
        gaps.name(at)
        for at, each in enumerate(table.numbers if unwanted else ())
        if each in options.skip_rows
    ]
    summary = [", ".join(size + _described_roles(table)), *gaps.dropped(), *sampling]
    summary += [note for words in categories.values() for note in look_alikes(words)]
    if dataset.gaps:
        summary.append(f"{count(dataset.gaps, 'missing cell')} passed over pair by pair")
    summary += [f"left out {some(skipped)}"] if skipped else []
    left_out = (
        () if is_whole else frozenset(np.setdiff1d(np.arange(len(values)), kept)[:100].tolist())
    )
    grid = replace(grid, left_out=left_out)
    return Reading(dataset, "; ".join(summary), "points", grid, table.headings, rows)


def _no_numbers(table: DataTable, lines: Sequence[str], grid: Grid, options: Options) -> ReadError:
    fixes = [Fix("Work out the columns", replace(options, roles=()))] if options.roles else []
    as_words = replace(options, categories=True)
    if "category" in with_categories(table.roles, grid.titles, lines, as_words):
        fixes.append(Fix("Compare the words as categories", as_words))
    first = quoted(joined(table.rows[0]))
    return ReadError(
        f"No column of numbers was found. The first row is {first}.", *fixes, grid=grid
    )


def _with_codes(
    table: DataTable, lines: Sequence[str], values: Floats
) -> tuple[Floats, dict[int, tuple[str, ...]]]:
    """The values with a column of codes put in for each category, and by column its words."""
    categories = {}
    for place, column in enumerate(table.measured):
        if table.roles[column] == "category":
            codes, categories[place] = coded(column_of(lines, column))
            values = np.insert(values, place, codes, axis=1)
    return values, categories


def _labels(table: DataTable, lines: Sequence[str], role: str) -> list[str] | None:
    if role not in table.roles:
        return None
    cells = column_of(lines, table.roles.index(role))
    if role == "class":
        shared = {cell: label(cell) or "(blank)" for cell in set(cells)}
        return [shared[cell] for cell in cells]
    if all(cells) and "".join(cells).isprintable():
        return cells
    return [label(cell) or str(number) for number, cell in zip(table.numbers, cells, strict=True)]


def _sampled(kept: Ints, options: Options, max_rows: int | None) -> tuple[Ints, list[str]]:
    if max_rows is None or len(kept) <= max_rows:
        return kept, []
    if options.sample_seed is None:
        raise too_many_rows(max_rows, options)
    sample = np.random.default_rng(options.sample_seed).choice(kept, max_rows, replace=False)
    return np.sort(sample), [f"a sample of the {len(kept):,} rows, with seed {options.sample_seed}"]


def _described_roles(table: DataTable) -> list[str]:
    parts = [
        f"{what} from column {table.roles.index(role) + 1}"
        for role, what in (("name", "names"), ("class", "known classes"))
        if role in table.roles
    ]
    if words := [table.headings[at] for at in table.columns_for("category")]:
        parts.insert(0, f"{some(words)} as categories")
    ignored = [table.headings[at] for at in table.columns_for("ignore")]
    return [*parts, f"ignoring {some(ignored)}"] if ignored else parts


@dataclass(frozen=True)
class _Gaps:
    """The feature cells that hold no number. `faulty` has a column for each feature."""

    table: DataTable
    faulty: Bools
    names: list[str] | None

    @property
    def rows(self) -> list[int]:
        """The rows that have a gap."""
        return [int(row) for row in np.flatnonzero(self.faulty.any(axis=1))]

    def name(self, row: int) -> str:
        """What a message calls a row."""
        return self.names[row] if self.names else str(self.table.numbers[row])

    def dropped(self) -> list[str]:
        """For the summary: the rows that were dropped, if any."""
        names = [*map(self.name, self.rows)]
        return [f"dropped {count(len(names), 'incomplete row')} ({some(names)})"] if names else []

    def error(
        self, decimal: str, grid: Grid, options: Options, *, can_drop_rows: bool, can_keep: bool
    ) -> ReadError:
        """The error that names the first gap, with the ways past it."""
        rows, features = self.rows, self.table.measured
        columns = [features[at] for at in np.flatnonzero(self.faulty.any(axis=0))]
        first = rows[:_MOST_FAULTS_SHOWN]
        cells = [(first[i], features[j]) for i, j in np.argwhere(self.faulty[first]).tolist()]
        row, column = cells[0]
        fixes = []
        if can_drop_rows:
            several = f"the {len(rows):,} incomplete rows"
            what = f"row {brief(self.name(row))}" if len(rows) == 1 else several
            fixes.append(Fix(f"Drop {what}", replace(options, drop_incomplete_rows=True)))
        if columns != features:
            several = f"the {len(columns):,} incomplete columns"
            what = self._column(columns[0]) if len(columns) == 1 else several
            roles = dict(options.roles) | dict.fromkeys(columns, "ignore")
            fixes.append(Fix(f"Drop {what}", replace(options, roles=tuple(sorted(roles.items())))))
        if can_keep:
            fixes.append(
                Fix("Pass over missing cells, as R does", replace(options, keep_gaps=True))
            )
        if columns == [0] != features and self._could_be_names(row):
            fixes.insert(0, Fix(f"Use {self._column(0)} as names", options.with_role(0, "name")))
        others = int(self.faulty.sum()) - 1
        return ReadError(
            f"Row {brief(self.name(row))}, {self._column(column)} "
            f"{_fault(self.table.rows[row][column], decimal)}."
            + (f" The same goes for {count(others, 'other cell')}." if others else ""),
            *fixes,
            grid=grid.with_faults(*cells[:_MOST_FAULTS_SHOWN]),
        )

    def _could_be_names(self, row: int) -> bool:
        cells = column_of(self.table.rows.lines(), 0)
        is_whole = all(cell.isalnum() for cell in cells)
        return is_whole and len(set(cells)) == len(cells) and not is_missing(cells[row])

    def _column(self, at: int) -> str:
        return f"column {brief(self.table.headings[at].removeprefix('column '))}"


def _fault(cell: str, decimal: str) -> str:
    if is_missing(cell):
        return f"is missing ({quoted(cell)})" if cell else "is missing"
    if is_number(cell) and ("," if decimal == "." else ".") in cell:
        return f"holds {quoted(cell)}, but the decimal mark elsewhere is “{decimal}”"
    return f"holds {quoted(cell)}, which is {'too large' if is_number(cell) else 'not a number'}"
