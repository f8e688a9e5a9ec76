"""The Compare tab: the main linkages, or the clusters on screen beside pinned ones or k-means."""

import math

from hclust_core import InputError
from hclust_core.agreement import adjusted_rand_index

from ..model.snapshot import Snapshot
from ..study.comparing import Comparison, comparison, described
from ..text.templating import render
from . import linkages_compared
from .cross_table import cross_table
from .messages import Annotations

_MOST_RINGS = 400


def room(snapshot: Snapshot) -> str:
    """The linkages fill the stage. Two clusterings leave the plots in view, to show who moved."""
    return "narrow" if snapshot.display.against else "stage"


def content(snapshot: Snapshot) -> str:
    """The tab's HTML."""
    if not snapshot.display.against:
        return linkages_compared.content(snapshot)
    found, refusal = _comparison(snapshot)
    return render(
        "tabs/two_compared.html",
        against=snapshot.display.against,
        shown=described(snapshot.clustering, snapshot.k),
        other=found,
        refusal=refusal,
        other_distance=snapshot.clustering.distances.coordinates is None
        and snapshot.clustering.distance_name,
        n=snapshot.clustering.tree.n,
        labels=snapshot.clustering.dataset.labels,
        found=snapshot.found_rows,
        table=found and cross_table(found.ours, found.theirs),
        agreement=found and adjusted_rand_index(found.ours, found.theirs),
        moves=found and _moves(found),
    )


def who_moved(snapshot: Snapshot) -> Annotations:
    """Rings around the observations that the other clustering puts elsewhere."""
    found = _comparison(snapshot)[0] if snapshot.display.against else None
    if not found or not found.moved.size:
        return {}
    rows = found.rows[found.moved].tolist()
    legend = "Ringed: some of those that moved" if len(rows) > _MOST_RINGS else "Ringed: moved"
    return {"moved": rows[:: math.ceil(len(rows) / _MOST_RINGS)], "legend": legend}


def _comparison(snapshot: Snapshot) -> tuple[Comparison | None, str]:
    try:
        return comparison(snapshot), ""
    except InputError as error:
        return None, str(error)


def _moves(found: Comparison) -> dict[tuple[int, int], list[int]]:
    """By their cluster there and their cluster here, the rows that moved. The most come first."""
    moves: dict[tuple[int, int], list[int]] = {}
    for at in found.moved.tolist():
        moves.setdefault((int(found.theirs[at]), int(found.ours[at])), []).append(
            int(found.rows[at])
        )
    return dict(sorted(moves.items(), key=lambda each: -len(each[1])))
