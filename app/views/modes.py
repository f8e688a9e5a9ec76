"""The bar that says what a click on a plot does, and what came of it."""

from decimal import Decimal
from typing import Any

from hclust_core.diagnostics import joining_merges

from ..model.snapshot import Snapshot
from ..text.names import shorten
from ..text.templating import render

_MOST_LISTED = 300


def bar(snapshot: Snapshot) -> str:
    """What a click does in this mode, above the plots."""
    mode = snapshot.display.mode
    if not mode or (mode == "edit" and not snapshot.editing):
        return ""
    values = {"flip": _flip, "measure": _measure, "edit": _edit, "guess": _guess}.get(
        mode, lambda _: {}
    )(snapshot)
    return render(f"modes/{mode}.html", display=snapshot.display, **values)


def _flip(snapshot: Snapshot) -> dict[str, Any]:
    joins = snapshot.clustering.tree.n - 1
    leading, power = f"{Decimal(2) ** joins:.1e}".split("e")
    return {"joins": joins, "leading": leading, "power": int(power)}


def _measure(snapshot: Snapshot) -> dict[str, Any]:
    clustering, rows = snapshot.clustering, snapshot.picked_rows
    values: dict[str, Any] = {"names": [shorten(clustering.dataset.labels[row]) for row in rows]}
    if len(rows) == 2:
        merge = joining_merges(clustering.tree, rows[0])[rows[1]]
        places = snapshot.layout.starts[rows]
        values |= {
            "merge": merge + 1,
            "is_hidden": snapshot.is_hidden(merge),
            "height": clustering.shown_heights[merge],
            "noun": clustering.scale.noun,
            "distance": clustering.distances.between(rows[:1], rows[1:]).item(),
            "places": abs(places[0] - places[1]),
        }
    return values


def _edit(snapshot: Snapshot) -> dict[str, Any]:
    row = next(iter(snapshot.picked_rows), None)
    name = "" if row is None else shorten(snapshot.clustering.dataset.labels[row])
    return {"row": row, "name": name, "snapshot": snapshot}


def _guess(snapshot: Snapshot) -> dict[str, Any]:
    clustering, step, revealed = snapshot.clustering, snapshot.cut.step, snapshot.revealed
    clusters = clustering.tree.clusters_at(step)
    listed = clusters[clustering.tree.first_rows[clusters].argsort()][:_MOST_LISTED].tolist()
    is_current = revealed and (revealed.tree, revealed.step) == (clustering.real_key, step)
    return {
        "form": f"guess-{clustering.dataset.id[:8]}-{clustering.recipe.linkage}-{step}",
        "clusters": list(dict.fromkeys(listed + snapshot.picked_clusters)),
        "names": clustering.names,
        "picked": snapshot.display.picked,
        "verdict": revealed.verdict if revealed and is_current else None,
    }
