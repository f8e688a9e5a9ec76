"""Changing the settings and what is pointed at."""

from dataclasses import replace
from itertools import count

from hclust_core import InputError

from ..model.settings import PARSERS, one_of, setting_for, whole_number
from ..state import State, abandon, choosing
from ..text.typed_numbers import read_number
from ..views.tabs import TABS
from .registry import Fields, Reply, action

_PARSERS = {**PARSERS, "tab": one_of(("", *TABS))}


@action
async def choose(state: State, fields: Fields) -> None:
    """Change the settings that the fields name."""
    choices = {}
    for key, text in fields.items():
        name = setting_for(key)
        try:
            choices[name] = _PARSERS[name](text)
        except InputError as error:
            raise InputError(f"The {key} was not changed: {error}.") from None
    await choosing.choose(state, **choices)


@action
async def dismiss(state: State, fields: Fields) -> None:
    """Close the notice."""
    state.notice = ""


@action
async def cancel(state: State, fields: Fields) -> None:
    """Stop the work in hand."""
    abandon(state)


@action
async def cut_at(state: State, fields: Fields) -> Reply:
    """Cut at a number typed on the scale shown. A refusal goes beside the box."""
    # Of the two readings of 1,250, this takes the thousands if the tree is about that tall.
    clustering = state.clustering
    near = clustering.shown(clustering.ruler.lines[-1] / 30)
    try:
        cut = clustering.cut_at_shown(read_number(fields["height"], near))
    except InputError as error:
        return {"refusal": str(error)}
    if cut.height < 0:
        return {"refusal": f"The height must be a number, {clustering.scale.limit}."}
    if not state.snapshot.display.hides_merges:
        state.update(cut=cut, display=replace(state.display, future=True))
    return None


@action
async def cut_into(state: State, fields: Fields) -> None:
    """Cut into K clusters."""
    state.cut = state.clustering.cut_into(whole_number(1, state.clustering.tree.n)(fields["k"]))


@action
async def pick(state: State, fields: Fields) -> None:
    """A click on a join or an observation. What it means depends on the mode."""
    display, n = state.display, state.clustering.tree.n
    picked = whole_number(0, 2 * n - 2)(fields["id"])
    if display.mode == "flip" and picked >= n:
        state.display = replace(display, flips=tuple(sorted({*display.flips} ^ {picked - n + 1})))
    elif display.mode == "measure" and picked < n and display.picked != (picked,):
        earlier = display.picked if len(display.picked) == 1 else ()
        state.display = replace(display, picked=(*earlier, picked))
    elif display.mode == "guess" and picked < n + state.cut.step:
        tree = state.clustering.tree
        cluster = int(tree.ids_at(state.cut.step)[tree.first_rows[picked]])
        held = state.snapshot.picked_clusters
        kept = [each for each in held if each != cluster]
        state.display = replace(
            display, picked=tuple(kept if cluster in held else [*kept[-1:], cluster])
        )
    elif display.mode == "edit" and picked < n:
        state.display = replace(display, picked=(picked,))


@action
async def enlarge(state: State, fields: Fields) -> None:
    """Give one plot the stage."""
    await choose(state, {"away": fields["away"], "tab": ""})


@action
async def shuffle(state: State, fields: Fields) -> None:
    """Flip joins at random, so that the leaves come in another order."""
    snapshot = state.snapshot
    seeds = (
        replace(state.display, shuffle=seed) for seed in count(state.display.shuffle % 2**31 + 1)
    )
    state.display = next(
        each
        for each in seeds
        if (replace(snapshot, display=each).layout.leaf_order != snapshot.layout.leaf_order).any()
    )


@action
async def unflip(state: State, fields: Fields) -> None:
    """Put the leaves back in the standard order."""
    state.display = replace(state.display, flips=(), shuffle=0)


@action
async def choose_axis(state: State, fields: Fields) -> None:
    """Put a column on one axis of the scatter."""
    [(axis, text)] = fields.items()
    column = whole_number(1, len(state.clustering.dataset.features))(text)
    across, up = state.snapshot.axes or [2 if column == 1 else 1] * 2
    state.display = replace(
        state.display, axes=(column, up) if axis == "across" else (across, column)
    )
