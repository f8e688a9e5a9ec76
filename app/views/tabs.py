"""The tabs of the side pane. Each is one record in `TABS`, and costs nothing until it is opened."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ..model import cache, jobs
from ..model.address import read_address
from ..model.hiding import as_shown
from ..model.snapshot import Snapshot
from ..text.templating import render
from . import (
    annotations,
    clusters,
    compare,
    cost,
    data,
    distances,
    export,
    homework,
    join,
    learn,
    where,
    working,
)
from .messages import Annotations


def _never(snapshot: Snapshot) -> bool:
    return False


def _always(snapshot: Snapshot) -> bool:
    return True


def _narrow(snapshot: Snapshot) -> str:
    return "narrow"


def _wide(snapshot: Snapshot) -> str:
    return "wide"


def _stage(snapshot: Snapshot) -> str:
    return "stage"


def _until_ties_are_known(snapshot: Snapshot) -> bool:
    return snapshot.clustering.ties_key not in cache.shared


@dataclass(frozen=True)
class Tab:
    """
    Attributes:
        key: its name in the address.
        content: the view that fills it.
        place: where its button is, if it has one: under the plots, or in the header.
        hint: that button's tooltip.
        while_hidden: what its view is given while the merges to come are hidden. With "nothing",
            it says that it is hidden. Only a view that marks answers needs "everything".
        room: what its content needs. A "narrow" tab stands beside both plots, a "wide" one
            takes the second plot's place, and "stage" takes both.
        is_costly: whether it may need every distance.
        annotations: what it points out on the plots.
        is_linked: whether a link that is copied just after it should open it.
    """

    key: str
    title: str
    content: Callable[[Snapshot], str]
    place: Literal["bar", "header", ""] = ""
    hint: str = ""
    while_hidden: Literal["nothing", "the past", "everything"] = "nothing"
    room: Callable[[Snapshot], str] = _narrow
    is_costly: Callable[[Snapshot], bool] = _never
    annotations: Callable[[Snapshot], Annotations] | None = None
    is_linked: bool = True


TABS = {
    tab.key: tab
    for tab in (
        Tab(
            "working",
            "Working",
            working.content,
            "bar",
            while_hidden="the past",
            is_costly=_always,
            annotations=annotations.working,
        ),
        Tab(
            "distances",
            "Distances",
            distances.content,
            "bar",
            room=distances.room,
            while_hidden="the past",
            is_costly=_always,
        ),
        Tab(
            "compare",
            "Compare",
            compare.content,
            "bar",
            is_costly=_always,
            room=compare.room,
            annotations=compare.who_moved,
        ),
        Tab(
            "where",
            "Where to cut",
            where.content,
            "bar",
            is_costly=_always,
            annotations=annotations.late_joiners,
        ),
        Tab("clusters", "Clusters", clusters.content, "bar", is_costly=_always, room=_wide),
        Tab(
            "learn",
            "Learn",
            learn.menu,
            "header",
            "Lessons, predicting, checking your own working, and assignments",
            while_hidden="the past",
        ),
        Tab(
            "data",
            "Your data",
            data.content,
            "header",
            "Type, paste or open your own data",
            room=data.room,
            while_hidden="the past",
            is_linked=False,
        ),
        Tab(
            "export",
            "Share",
            export.content,
            "header",
            "Copy a link, or export a page, tables, pictures and code",
            while_hidden="the past",
            is_costly=_until_ties_are_known,
            is_linked=False,
        ),
        Tab("check", "Check my working", learn.check, while_hidden="everything"),
        Tab("practice", "Practice", learn.problem, while_hidden="everything"),
        Tab("set", "Set an assignment", homework.to_set, is_linked=False),
        Tab(
            "assignment",
            "Assignment",
            homework.to_do,
            while_hidden="the past",
            room=_stage,
            is_linked=False,
        ),
        Tab(
            "mark",
            "Mark a class",
            homework.to_mark,
            while_hidden="the past",
            room=_stage,
            is_linked=False,
        ),
        Tab("cost", "Cost", cost.content, while_hidden="the past"),
        Tab("join", "Join", join.content, while_hidden="the past", is_linked=False),
    )
}


def content(snapshot: Snapshot) -> str:
    """The open tab's HTML."""
    if not snapshot.display.tab:
        return ""
    if not (tab := _visible_tab(snapshot)):
        return render("tabs/hidden.html")
    return tab.content(snapshot if tab.while_hidden == "everything" else as_shown(snapshot))


def annotations_of(snapshot: Snapshot) -> Annotations:
    """What to point out on the plots, for the mode or else for the open tab."""
    tab = _visible_tab(snapshot)
    return annotations.annotations(as_shown(snapshot), tab.annotations if tab else None)


def room_for(snapshot: Snapshot) -> str:
    """The room that the open tab takes, or "" if there is none."""
    tab = _visible_tab(snapshot)
    return tab.room(snapshot) if tab else "narrow" * bool(snapshot.display.tab)


def cost_of(snapshot: Snapshot) -> int:
    """Roughly the arithmetic that the open tab may need."""
    tab = _visible_tab(snapshot)
    if not (tab and tab.is_costly(snapshot)):
        return 0
    return max(jobs.cost_of(snapshot.clustering.dataset), _estimate_pin_cost(snapshot))


def _estimate_pin_cost(snapshot: Snapshot) -> int:
    """Return the cost of clustering a pinned example, which may be larger than the data shown."""
    display = snapshot.display
    if not (display.tab == "compare" and display.against == "pinned" and display.pin):
        return 0
    return jobs.estimate_distances_cost(read_address(display.pin).recipe.n)


def is_slow(snapshot: Snapshot) -> bool:
    """Whether the open tab should say that it is being worked out."""
    return jobs.is_slow(cost_of(snapshot))


def _visible_tab(snapshot: Snapshot) -> Tab | None:
    tab = TABS.get(snapshot.display.tab)
    return None if tab and snapshot.display.hides_merges and tab.while_hidden == "nothing" else tab
