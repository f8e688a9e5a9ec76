"""The Distances tab: the table that the next merge is read from, and a heat map."""

import base64
from typing import Any

import numpy as np

from hclust_core.arrays import Floats, Ints
from hclust_core.cross import among
from hclust_core.table import Pair, Table

from ..model import cache
from ..model.clustering import Clustering
from ..model.snapshot import Snapshot
from ..study.worked_tables import worked_table
from ..text.names import short_labels
from ..text.png import grey_png
from ..text.templating import render

MOST_IN_TABLE = 15
_CLOSEST_PAIRS = 6
_MOST_PIXELS = 250
_MOST_BOXES = 60
_MOST_LABELS = 50


def room(snapshot: Snapshot) -> str:
    """Wide, unless even the first table is small. It does not change from step to step."""
    clustering = snapshot.clustering
    is_small = clustering.tree.n <= 5 and max(map(len, clustering.dataset.labels)) <= 3
    return "narrow" if is_small else "wide"


def content(snapshot: Snapshot) -> str:
    """The tab's HTML."""
    clustering, step = snapshot.clustering, snapshot.cut.step
    table = Table(clustering.distances, clustering.tree, step)
    values: dict[str, Any] = {"grid": None, "pairs": None, "updates": None}
    if snapshot.k > MOST_IN_TABLE:
        values["pairs"] = None if clustering.stands_in else _closest_pairs(clustering, table)
    elif snapshot.k > 1:
        # Only the largest table is read from the members. The rest are updates of it.
        worked = worked_table(clustering, step, max(0, clustering.tree.n - MOST_IN_TABLE - 1))
        values = {
            "grid": worked.entries,
            "is_smallest": worked.is_closest,
            "updates": worked.updates,
        }
    return render(
        "tabs/distances.html",
        k=snapshot.k,
        clusters=table.clusters.tolist(),
        names=clustering.titles,
        numbers=clustering.numbers,
        sizes=clustering.tree.sizes,
        found=clustering.tree.ids_at(step)[snapshot.found_rows].tolist(),
        scale=clustering.scale,
        chosen=clustering.recipe.tie_choices.get(step),
        hides_merges=clustering.stands_in,
        heat=None if clustering.stands_in else _heat_map(snapshot, table.clusters),
        **values,
    )


def _closest_pairs(clustering: Clustering, table: Table) -> list[Pair]:
    """The next merge comes first, whichever of several tied pairs it takes."""
    a, b = clustering.tree.children[table.step].tolist()
    others = [pair for pair in table.closest_pairs(_CLOSEST_PAIRS) if pair[:2] != (a, b)]
    pairs = [Pair(a, b, clustering.tree.heights[table.step]), *others][:_CLOSEST_PAIRS]
    return [pair._replace(value=float(clustering.scale.of(pair.value))) for pair in pairs]


def _heat_map(snapshot: Snapshot, clusters: Ints) -> dict[str, Any]:
    clustering, layout, display = snapshot.clustering, snapshot.layout, snapshot.display
    tree = clustering.tree
    rows = layout.leaf_order[
        np.linspace(0, tree.n - 1, min(tree.n, _MOST_PIXELS)).round().astype(int)
    ]
    picture, farthest = cache.shared.get(
        ("heat map", clustering.key, display.flips, display.shuffle),
        lambda: _picture(among(clustering.distances, rows)),
    )
    boxed = clusters[np.argsort(-tree.sizes[clusters], kind="stable")[:_MOST_BOXES]]
    return {
        "n": tree.n,
        "shown": len(rows),
        "picture": picture,
        "labels": short_labels([clustering.dataset.labels[row] for row in rows], 16)
        if tree.n <= _MOST_LABELS
        else [],
        "farthest": farthest,
        "boxes": np.column_stack([layout.starts, tree.sizes, tree.numbers])[boxed].tolist(),
    }


def _picture(distances: Floats) -> tuple[str, float]:
    """A grey PNG, black for 0 and white for the largest distance, and that distance."""
    farthest = float(distances.max())
    picture = grey_png((distances / (farthest or 1) * 63).astype(np.uint8) * 4)
    return base64.b64encode(picture).decode(), farthest
