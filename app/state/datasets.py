"""Adding and editing a visitor's datasets, with undo and redo. No action overwrites given data."""

from dataclasses import replace
from typing import Any

from ..data.own_data import OwnData, OwnDatasets, Refused
from ..model.history import Change, Histories, History
from ..model.settings import EARLIER_PREFIX, Recipe
from ..model.snapshot import Job
from .building import run
from .store import State

_MAX_EARLIER_COUNT = 5
_MAX_EARLIER_BYTES = 2**23  # in total, apart from the most recently replaced dataset


async def add_dataset(
    state: State, own: OwnData, recipe: Recipe, resolved: Refused | None = None, **shown: Any
) -> None:
    """Show new data under `recipe.data`, with an empty history. `resolved` is as in `Job`."""
    current = state.own.get(recipe.data)
    if current and (current.origin, current.options) == (own.origin, own.options):
        datasets, histories = state.own, state.histories
    else:
        datasets, histories = archive_dataset(state, recipe.data)
    await _show_version(state, own, recipe, datasets, histories, resolved, shown)


async def edit_dataset(
    state: State,
    own: OwnData,
    recipe: Recipe,
    resolved: Refused | None = None,
    *,
    is_continuation: bool = False,
    **shown: Any,
) -> None:
    """Show `own` as an edit of the dataset `recipe.data`.

    With `is_continuation`, the edit is part of the latest undo step, as during a drag.
    """
    source_key, key = recipe.data, state.get_edit_key(recipe.data)
    before = state.get_settings(source_key)
    recipe = replace(recipe, data=key)
    if source_key == key:
        datasets, histories = state.own, state.histories
    else:  # an earlier edit of the same original is a separate dataset
        datasets, histories = archive_dataset(state, key)
    history = histories.get(key, History())
    if is_continuation and history.undo:
        history = History(history.undo)
    else:
        history = history.push(Change(before, recipe, datasets.get(key)))
    await _show_version(state, own, recipe, datasets, {**histories, key: history}, resolved, shown)


async def undo_change(state: State) -> None:
    """Discard the rejected input on screen, or else revert the latest edit of the data shown."""
    if state.shows_refused:
        state.update(discarded=state.refused, refused=None)
    elif (history := state.history).undo:
        inverse = _invert_change(state, history.undo[-1])
        await _apply_change(
            state, history.undo[-1], History(history.undo[:-1], (*history.redo, inverse))
        )


async def redo_change(state: State) -> None:
    """Reverse the latest `undo_change`."""
    if state.discarded:
        display = replace(state.display, tab="data")
        state.update(refused=state.discarded, discarded=None, display=display)
    elif (history := state.history).redo:
        inverse = _invert_change(state, history.redo[-1])
        await _apply_change(
            state, history.redo[-1], History((*history.undo, inverse), history.redo[:-1])
        )


def archive_dataset(state: State, key: str) -> tuple[OwnDatasets, Histories]:
    """Return the datasets and histories with `key` vacant, and its data under an `earlier-N` key.

    The oldest of those datasets are evicted beyond `_MAX_EARLIER_COUNT` or `_MAX_EARLIER_BYTES`.
    """
    datasets, histories = dict(state.own), dict(state.histories)
    history = histories.pop(key, History())
    if key in state.unopened:  # stored data that could not be opened must not be overwritten
        new_key = state.allocate_earlier_key()
        state.unopened[new_key] = state.unopened.pop(key) | {"key": new_key}
    if key not in datasets:
        return datasets, histories
    older_keys = [name for name in datasets if name.startswith(EARLIER_PREFIX)]
    while (
        len(older_keys) >= _MAX_EARLIER_COUNT
        or sum(datasets[name].size for name in older_keys) > _MAX_EARLIER_BYTES
    ):
        evicted_key = older_keys.pop(0)
        del datasets[evicted_key]
        histories.pop(evicted_key, None)
    new_key = state.allocate_earlier_key()
    datasets[new_key], histories[new_key] = datasets.pop(key), history.rename(new_key)
    state.own_settings[new_key] = replace(state.get_settings(key), data=new_key, ties=())
    return datasets, histories


def _invert_change(state: State, change: Change) -> Change:
    current = state.snapshot.wanted
    key = state.get_edit_key(current.data)
    return Change(current, change.revert_settings(current), state.own.get(key))


async def _apply_change(state: State, change: Change, history: History) -> None:
    key = state.get_edit_key(state.clustering.recipe.data)
    datasets = dict(state.own)
    if change.previous:
        datasets[key] = change.previous
    else:
        del datasets[key]
    recipe = change.revert_settings(state.snapshot.wanted)
    histories = {**state.histories, key: history}
    await run(state, Job(recipe, state.cut_with_same_k, datasets, histories, {}))


async def _show_version(
    state: State,
    own: OwnData,
    recipe: Recipe,
    datasets: OwnDatasets,
    histories: Histories,
    resolved: Refused | None,
    shown: dict[str, Any],
) -> None:
    state.make_room(own.size)
    recipe = replace(recipe, n=0, seed=Recipe.seed, ties=())
    datasets = {**datasets, recipe.data: own}
    await run(state, Job(recipe, state.cut_with_same_k, datasets, histories, shown, resolved))
