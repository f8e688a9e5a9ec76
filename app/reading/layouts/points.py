"""Points: one observation a row."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...text.wording import count
from ..block import Block
from ..categories import with_categories
from ..dataset import untitled_features
from ..datatable import DataTable
from ..errors import Fix, ReadError, swap
from ..numbers import is_number
from ..options import Options
from ..packed import CELL_END, Row, as_index, cells_of, padded, pick
from ..phrases import joined, label, quoted
from ..result import Reading
from ..selection import select
from ..values import values_in
from .fit import Evidence, Fit
from .heading import heading_of
from .roles import Columns, roles_of
from .totals import labelled_totals, totals_among


def points(block: Block, options: Options) -> Fit:
    """Fit points. Any table can be points, so the evidence is never clear."""
    return Fit(
        Evidence.POSSIBLE,
        partial(read_points, block, options),
        "Each row could also be one observation.",
        [Fix("One observation a row", options.as_kind("points"))],
    )


def read_points(block: Block, options: Options, max_rows: int | None) -> Reading:
    """Find the titles, the roles and any totals, and then select the rows."""
    heading = heading_of(block, options)
    rows: Sequence[int] = range(heading.first, len(block.lines))
    values, notes = block.values(heading.first), []
    if not rows:
        raise ReadError("Clustering needs at least two rows of numbers, but there are none.")
    title_line = "" if heading.at is None else block.lines[heading.at]
    if CELL_END in title_line and title_line in block.body and heading.first <= block.start:
        rows = [at for at in rows if block.lines[at] != title_line]
        notes.append(f"skipped {count(len(values) - len(rows), 'repeat')} of the titles")
        values = values[np.array(rows) - heading.first]
    lines = pick(block.lines, rows)
    titles = _one_for_each_column(heading.titles, lines, block)

    suspects = labelled_totals(lines)
    others = [at for at in range(len(lines)) if at not in suspects] if suspects else None
    columns = Columns(
        pick(lines, others) if others else lines,
        values[others] if others else values,
        titles,
        block,
    )
    roles, doubts = roles_of(columns, options)
    roles = with_categories(roles, titles, lines, options)
    grid = block.grid(rows, heading.at, titles, roles)
    for doubt in doubts[:1]:
        raise doubt.question(options, grid)

    features = [at for at, role in enumerate(roles) if role == "feature"]
    if len(rows) == 1 and len(features) > 1:
        raise ReadError("Clustering needs at least two rows, but there is only one.", swap(options))
    has_text = not block.text_columns.isdisjoint(features)
    values = (
        values_in(lines, features, block.decimal) if has_text else values[:, as_index(features)]
    )
    totals = totals_among(suspects, values, grid, options)
    notes += [f"left out the summary row {quoted(suspects[at] or 'unnamed')}" for at in totals]
    table = DataTable(
        block.name,
        _headings(titles, roles),
        tuple(roles),
        grid.rows,
        range(1, len(rows) + 1),
        frozenset(at + 1 for at in totals),
    )
    reading = select(table, lines, values, block.decimal, grid, options, max_rows)
    return replace(reading, summary="; ".join([reading.summary, *notes, *block.notes_on(grid)]))


def _one_for_each_column(titles: Row, lines: Sequence[str], block: Block) -> Row:
    """Raises `ReadError` if a row has numbers beyond its titles, or titles are left over."""
    expected = len(titles) or block.margins.width
    for at, line in enumerate(lines if block.width > expected else ()):
        if line.count(CELL_END) >= expected and any(map(is_number, cells_of(line)[expected:])):
            row = cells_of(line)
            raise ReadError(
                f"Row {at + 1}, {quoted(joined(row))}, has {len(row)} cells, but "
                f"{'the titles have' if titles else 'most rows have'} {expected}. "
                "Is there a separator inside a name or a number?",
            )
    if any(titles[block.width :]):
        raise ReadError(
            f"There are {len(titles)} titles, {quoted(joined(titles))}, but no row has more than "
            f"{count(block.width, 'cell')}."
        )
    return titles and padded(titles, block.width)


def _headings(titles: Row, roles: Sequence[str]) -> tuple[str, ...]:
    if not titles:
        features = roles.count("feature")
        axes = iter(untitled_features(features) if features <= 3 else ())
        called = {"name": "name", "class": "class", "category": "", "ignore": ""}
        titles = [next(axes, "") if role == "feature" else called[role] for role in roles]
    return tuple(label(title) or f"column {at + 1}" for at, title in enumerate(titles))
