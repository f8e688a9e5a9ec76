"""Changing the settings: which choices bring others with them, and which need a new tree."""

from dataclasses import replace
from typing import Any

from hclust_core import METRICS, InputError
from hclust_core.preparation import find_standardise_conflict, find_transform_conflict

from ..data.examples import EXAMPLES
from ..data.own_data import Refused
from ..model.clustering import Clustering, Cut
from ..model.settings import Display, Recipe, only
from ..reading import ReadError
from ..text.wording import ROOT_FAILED
from ..views.tabs import TABS
from .building import rebuild, run, start_for
from .store import READING, State


async def choose(state: State, **choices: Any) -> None:
    """Change settings. Other data bring their own; any other new tree keeps K."""
    _change_display(state, only(Display, choices))
    wanted = state.snapshot.wanted
    changes = {
        name: value
        for name, value in only(Recipe, choices).items()
        if value != getattr(wanted, name)
    }
    if key := choices.get("data"):
        await _choose_data(state, key)
    elif changes:
        if changes.keys() == {"linkage"} and not state.job:
            state.clustering.distances.checked_linkage(
                changes["linkage"], assume_euclidean=wanted.assume_euclidean
            )
        if changes.keys() != {"scale"}:
            changes.setdefault("ties", ())  # they were ties in another tree
        recipe, notice = replace(wanted, **changes), ""
        if "metric" in changes:
            recipe, notice = _reset_conflicting_settings(recipe)
        if state.job:  # it may be bringing new data, which must still arrive
            await run(state, replace(state.job, recipe=recipe, percent=None))
        else:
            await _remeasure(state, recipe, changes)
        if notice and state.clustering.recipe.measure == recipe.measure:
            state.notice = f"{notice} {state.notice}".strip()


async def _remeasure(state: State, recipe: Recipe, changes: dict[str, Any]) -> None:
    """Cluster the data on screen by another recipe."""

    def choose_cut(new: Clustering) -> Cut:
        if "linkage" in changes and changes.get("root_distances"):  # the root was for its sake
            try:
                new.distances.checked_linkage(
                    recipe.linkage, assume_euclidean=recipe.assume_euclidean
                )
            except InputError as error:
                raise InputError(f"{ROOT_FAILED} {error}") from None
        return state.cut_with_same_k(new)

    try:
        await rebuild(state, recipe, choose_cut)
    except ReadError as error:  # the columns of words that this metric takes up have gaps
        own = state.own[recipe.data]
        options = replace(own.options, categories=True)
        refused = Refused(recipe.data, own.origin, options, str(error), error.fixes, error.grid)
        state.update(refused=refused, display=replace(state.display, tab="data"))


def _reset_conflicting_settings(recipe: Recipe) -> tuple[Recipe, str]:
    """Return `recipe` without the preparation that its metric forbids, and a notice of that."""
    metric, notices = METRICS[recipe.metric], []
    if recipe.standardise and (conflict := find_standardise_conflict(metric)):
        recipe = replace(recipe, standardise=False)
        notices.append(f"{conflict}, so Standardise is off.")
    if conflict := find_transform_conflict(metric, recipe.transform):
        recipe = replace(recipe, transform="")
        notices.append(f"{conflict}, so nothing is transformed.")
    return recipe, " ".join(notices)


async def _choose_data(state: State, key: str) -> None:
    state.working[READING].cancel()  # a file that is still being read is no longer wanted
    default = start_for(key, state.own.get(key))
    start = state.own_settings.get(key, default)
    try:
        await _show_data(state, key, start)
    except InputError as error:
        if start == default:
            raise
        # Stored settings that are refused must not lock the visitor out of their data.
        await _show_data(state, key, default)
        state.notice = f"{error} The settings have been reset."


async def _show_data(state: State, key: str, start: Recipe) -> None:
    recipe = start.with_scale_of(state.snapshot.wanted)
    k = EXAMPLES[key].k if key in EXAMPLES else state.snapshot.k
    if state.display.hides_merges:
        await rebuild(state, recipe, lambda new: new.cut_at_step(0), axes=())
    else:
        await rebuild(state, recipe, lambda new: new.cut_into(k), future=True, axes=(), mode="")


def _change_display(state: State, changes: dict[str, Any]) -> None:
    also: dict[str, Any] = {}
    if "mode" in changes:
        changes["picked"] = ()
        if changes["mode"] == "hidden":
            also["cut"] = state.clustering.cut_at_step(0)
        elif state.display.mode == "hidden":
            also["cut"] = state.clustering.cut_into(min(state.snapshot.k, 2))
            changes["future"] = True
    if "tab" in changes:
        covered = TABS.get(state.display.tab)
        also |= {
            "column_search": "",
            "explaining": covered.key if covered and covered.is_linked else "",
        }
    if {"tab", "against"} & changes.keys() and state.display.away in ("both", "none"):
        changes.setdefault("away", "")  # that was about the room for the last tab
    if "lesson" in changes:  # a lesson is entered by its address, so this can only leave one
        changes |= {"lesson": "", "stop": 0}
    state.update(display=replace(state.display, **changes), **also)
