"""Adding, moving and deleting points. An edited example is kept beside the visitor's own data."""

import itertools
import math
import string
from collections.abc import Callable, Sequence
from dataclasses import replace

from hclust_core import InputError

from ..data.own_data import OwnData, rows_named
from ..model import jobs
from ..model.settings import Recipe, edited_name, numbers, whole_number
from ..reading import MAX_ROWS, DataTable, Options, table_of_dataset
from ..state import READING, State, work
from ..state.building import dataset_for
from ..state.datasets import edit_dataset, redo_change, undo_change
from ..text.wording import exact
from .registry import Fields, action

_MOST_BYTES = 2**22  # the whole table goes to the browser's storage after each edit


@action
async def add_point(state: State, fields: Fields) -> None:
    """Add a row at the place on the scatter that was clicked."""

    def add(table: DataTable, _: Sequence[int]) -> DataTable:
        cells = _place(table, fields) | dict.fromkeys(table.columns_for("class"), "added")
        for column in table.columns_for("name"):
            cells[column] = _unused_name([row[column] for row in table.rows])
        return table.with_row(cells)

    async with state.editing:
        if state.clustering.tree.n >= MAX_ROWS:
            raise InputError(f"There are {MAX_ROWS:,} points already, which is the limit.")
        await _edit(state, add)


@action
async def move_point(state: State, fields: Fields) -> None:
    """Sent again and again during a drag. Only the drag's first move is a step to undo."""
    async with state.editing:
        point = whole_number(0, state.clustering.tree.n - 1)(fields["row"])
        await _edit(
            state,
            lambda table, rows: table.with_cells(rows[point], _place(table, fields)),
            is_continuation=fields["first"] != "true",
        )


@action
async def delete_point(state: State, fields: Fields) -> None:
    """Deleting clears the pick, so a double click cannot take the next point too."""
    async with state.editing:
        if picked := state.snapshot.picked_rows:
            await _edit(state, lambda table, rows: table.without_row(rows[picked[0]]))


@action
async def drop_rows(state: State, fields: Fields) -> None:
    """Leave observations out, such as outliers. Their rows stay in the table, and in its export."""
    async with state.editing:
        dropped = [at for at in numbers(fields["rows"]) if at < state.clustering.tree.n]
        # The second half of a double click would name a row of the data that the first has made.
        if dropped and state.clustering.dataset.id.startswith(fields.get("of", "")):
            await _drop(state, state.clustering.recipe, dropped)


@action
async def drop_unmeasured(state: State, fields: Fields) -> None:
    """Leave out the rows that could not be measured, and then measure as was asked."""
    async with state.editing:
        found = state.unmeasured
        is_shown = found and found.recipe.data == state.clustering.recipe.data
        if found and is_shown and dataset_for(found.recipe, state.own).id == found.dataset_id:
            await _drop(state, found.recipe, found.rows)


async def _drop(state: State, recipe: Recipe, dropped: Sequence[int]) -> None:
    names = rows_named(dataset_for(recipe, state.own), dropped)

    def drop(table: DataTable, rows: Sequence[int]) -> DataTable:
        return table.leaving_out([rows[at] for at in dropped])

    await _edit(state, drop, recipe=recipe)
    done = f"Left out {names}. Undo is under Your data."
    state.notice = f"{done} {state.notice}".strip()


@action
async def undo(state: State, fields: Fields) -> None:
    """Revert the latest change to the data on screen."""
    async with state.editing:
        await undo_change(state)


@action
async def redo(state: State, fields: Fields) -> None:
    """Reapply the change that Undo reverted last."""
    async with state.editing:
        await redo_change(state)


async def _edit(
    state: State,
    change: Callable[[DataTable, Sequence[int]], DataTable],
    *,
    is_continuation: bool = False,
    recipe: Recipe | None = None,
) -> None:
    """`change` is given the whole table, and the row in it of each point that `recipe` measures."""
    measuring = recipe or state.clustering.recipe
    dataset = dataset_for(measuring, state.own)
    own = (
        state.own[measuring.data].for_metric(measuring.metric)
        if measuring.data in state.own
        else None
    )
    if own and own.reading.grid.rows.size > _MOST_BYTES:
        raise InputError(
            f"A table can be edited here if it has up to {_MOST_BYTES >> 20} MB of text."
        )

    def edited() -> OwnData:
        options = own.options.for_its_table() if own else Options()
        table = own.table() if own else table_of_dataset(dataset)
        table = change(table, (own and own.reading.kept) or range(dataset.n))
        return OwnData.read(replace(table, name=edited_name(table.name)), options)

    cost = jobs.cost_of_reading(own.reading.grid.rows.size if own else 20 * dataset.values.size)
    result = await work(state, READING, edited, cost)
    recipe = replace(recipe or state.snapshot.wanted, data=measuring.data)
    await edit_dataset(state, result, recipe, is_continuation=is_continuation)


def _place(table: DataTable, fields: Fields) -> dict[int, str]:
    if table.is_matrix or len(table.measured) > 2:
        raise InputError("Only points with one or two features can be edited on the scatter.")
    place = dict(zip(table.columns_for("feature"), (fields["x"], fields["y"]), strict=False))
    if not all(math.isfinite(float(each)) for each in place.values()):
        raise InputError("That place has no coordinates.")
    return {column: exact(float(each)) for column, each in place.items()}


def _unused_name(names: list[str]) -> str:
    letters = string.ascii_uppercase if len(names[0]) == 1 else ""
    candidates = itertools.chain(letters, (f"new {number}" for number in itertools.count(1)))
    taken = set(names)
    return next(name for name in candidates if name not in taken)
