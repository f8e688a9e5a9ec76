"""The Your data panel: a place to type or drop data, and how they were read."""

import hashlib
import json

from ..data.own_data import Refused
from ..data.retyping import as_text, in_the_box
from ..homework.resuming import list_attempts
from ..model.snapshot import Snapshot
from ..reading import KINDS, MAX_ROWS, Options, Source, read_table, table_of_dataset
from ..text.templating import render
from .grid import SEARCHED_FROM, window_on


def room(snapshot: Snapshot) -> str:
    """Wide while a question or a fault is shown, since the plots are then of other data."""
    return "wide" if snapshot.refused else "narrow"


def content(snapshot: Snapshot) -> str:
    """The box, the reader's summary or question, and the first rows as a grid."""
    refused = snapshot.refused
    latest, reading = refused or snapshot.shown_own, None if refused else snapshot.reading
    text = as_text(in_the_box(latest, snapshot.clustering.dataset))
    digest = hashlib.sha256((text or snapshot.clustering.dataset.id).encode()).hexdigest()
    grid = refused.grid if refused else reading and reading.grid
    if not latest and len(snapshot.clustering.dataset.features) > 2:
        grid = read_table(table_of_dataset(snapshot.clustering.dataset), Options()).grid
    has_search = bool(grid and len(grid.roles) >= SEARCHED_FROM)
    fixes = refused.fixes if refused else ()
    return render(
        "tabs/data.html",
        text=text,
        started_from=digest[:12],
        latest=latest,
        can_reread=latest and isinstance(latest.origin, Source),
        refused=refused,
        fixes=[(fix.label, json.dumps(fix.options.to_dict())) for fix in fixes],
        reading=reading,
        window=grid and window_on(grid, snapshot.column_search * has_search),
        has_search=has_search,
        kinds=KINDS,
        host=snapshot.host,
        most_megabytes=snapshot.host.most_bytes // 2**20,
        most_rows=MAX_ROWS,
        snapshot=snapshot,
        refused_id=refused and _identify_input(refused),
        answered=_list_answered(snapshot),
    )


def _identify_input(refused: Refused) -> str:
    """Return an id for rejected input that is the same after a reload."""
    origin = refused.origin
    return origin.kept_as if isinstance(origin, Source) else f"{origin.name}-{origin.size}"


def _list_answered(snapshot: Snapshot) -> list[tuple[str, list[str]]]:
    """Return the title of each assignment with stored answers, and the names on them."""
    return [
        (homework.title, list(dict.fromkeys(attempt.name for attempt in attempts if attempt.name)))
        for key, homework in {**snapshot.shared_homework, **snapshot.homework}.items()
        if (attempts := list_attempts(snapshot, key))
    ]
