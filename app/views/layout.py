"""How the panes are arranged. What the visitor has not chosen follows from the data and the tab."""

from ..model.positions import positions
from ..model.snapshot import Snapshot
from . import heat_map
from .messages import HeatMap, Layout
from .tabs import room_for

_LITTLE = 0.5  # of the structure; a scatter that keeps less gives way to the heat map
_CHARACTERS_ACROSS = 72  # about as many fit under an upright tree
_NAMED_IN_A_TALL_PANE = range(31, 121)  # fewer leaves do not need one, and more are not named in it
_PUT_AWAY = {"both": ["dendrogram", "scatter"], "none": []}
_TAKEN_BY_A_TAB = {"wide": ["scatter"], "stage": ["dendrogram", "scatter"]}


def layout(shown: Snapshot) -> Layout:
    """For a snapshot as it is shown."""
    display, room = shown.display, room_for(shown)
    has_heat_map = _has_heat_map(shown)
    is_sideways = has_heat_map or (
        display.turn == "sideways" if display.turn else _names_need_room(shown)
    )
    away = _away(shown, room)
    is_stretched = display.stretch == "on" if display.stretch else shown.clustering.is_squashed
    is_long = shown.clustering.tree.n in _NAMED_IN_A_TALL_PANE
    shows_leaves = "dendrogram" not in away or (has_heat_map and "scatter" not in away)
    return {
        "away": away,
        "room": room,
        "second": "heat" if has_heat_map else "scatter",
        "isSideways": is_sideways,
        "isTall": is_sideways and is_long and shows_leaves,
        "isStretched": is_stretched,
        "axisNote": " (square-root axis)" * is_stretched,
        "joins": display.joins,
        "leaves": display.leaves,
        "colour": display.colour,
    }


def arrangement(shown: Snapshot) -> dict[str, Layout | HeatMap]:
    """The layout as part of a message, with the heat map if it has one."""
    arranged = layout(shown)
    heat = {"heat": heat_map.heat_map(shown)} if arranged["second"] == "heat" else {}
    return {"layout": arranged, **heat}


def _has_heat_map(shown: Snapshot) -> bool:
    if shown.editing or not heat_map.is_possible(shown.clustering.dataset):
        return False
    if shown.display.second or shown.axes:
        return shown.display.second == "heat"
    return positions(shown).kept < _LITTLE


def _names_need_room(shown: Snapshot) -> bool:
    dataset = shown.clustering.dataset
    names = dataset.classes if shown.display.leaves == "classes" else dataset.names
    sample = (names or ())[:200]
    longest = max((len(name) for name in sample if not name.isdecimal()), default=0)
    return longest > 3 and dataset.n * (longest + 1) > _CHARACTERS_ACROSS


def _away(shown: Snapshot, room: str) -> list[str]:
    wish = shown.display.away
    away = set(_PUT_AWAY.get(wish, [wish] if wish else []))
    if wish != "none":
        away.update(_TAKEN_BY_A_TAB.get(room, ()))
    if shown.editing:
        away.discard("scatter")
    return [] if len(away) == 2 and not shown.display.tab else sorted(away)
