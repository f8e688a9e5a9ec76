"""All that the browser needs to paint any cut of one tree without asking again."""

from collections.abc import Hashable

import numpy as np

from hclust_core.arrays import Floats, Ints
from hclust_core.rounding import key, places_for

from ..model import cache
from ..model.clustering import Clustering
from ..model.snapshot import Snapshot
from ..text.wording import count, number
from .messages import CutMessage, Ids, Scene, digest

_NOTES = [
    "",
    "The first merge is at {leaves}, so no line gives this cut.",
    "The next merge is just as high, so no line gives this cut.",
    "An inversion: the next merge is no higher than an earlier one, so no line gives this cut.",
]


def scene_id(snapshot: Snapshot) -> str:
    """Tags the browser's gestures, so that those made on an earlier tree can be dropped."""
    clustering = snapshot.clustering
    return digest((clustering.real_key, clustering.recipe.scale, clustering.recipe.top))


def drawing_id(snapshot: Snapshot) -> Hashable:
    """Changes whenever the scene does."""
    clustering, display = snapshot.clustering, snapshot.display
    return "scene", clustering.key, scene_id(snapshot), display.flips, display.shuffle


def scene(snapshot: Snapshot) -> Scene:
    """The tree's drawing, its thresholds and its sentences."""
    return cache.shared.get(drawing_id(snapshot), lambda: _scene(snapshot))


def cut_message(snapshot: Snapshot) -> CutMessage:
    """Where the cut is."""
    cut, future = snapshot.cut, snapshot.display.future
    return {"step": cut.step, "height": cut.height, "byLine": cut.by_line, "future": future}


def _scene(snapshot: Snapshot) -> Scene:
    clustering = snapshot.clustering
    tree, ruler, layout = clustering.tree, clustering.ruler, snapshot.layout
    return {
        "id": scene_id(snapshot),
        "n": tree.n,
        "hidesMerges": bool(clustering.stands_in),
        "axis": clustering.scale.axis,
        "shown": {
            "offset": clustering.shown(0),
            "factor": -1 if clustering.scale.falls else 1,
            "name": clustering.scale.noun.capitalize(),
        },
        "x": layout.x.astype(np.float32),
        "y": np.concatenate([np.zeros(tree.n), clustering.heights]),
        "start": _ids(layout.starts),
        "size": _ids(tree.sizes),
        "number": _ids(clustering.numbers),
        "absorbedBy": _ids(tree.absorbed_by),
        "leafOrder": _ids(layout.leaf_order),
        "lines": ruler.lines,
        "lineLabels": _line_labels(clustering),
        "note": _ids(_notes(clustering)),
        "sentences": _sentences(clustering),
        "notes": [note.format(leaves=_at(clustering, clustering.shown(0))) for note in _NOTES],
        "thresholds": ruler.thresholds,
        "left": _ids(layout.sides[:, 0]),
        "right": _ids(layout.sides[:, 1]),
        "inversions": _ids(tree.inversions),
    }


def _ids(values: Ints) -> Ids:
    return values.astype(np.uint16)


def _notes(clustering: Clustering) -> Ints:
    """By step, which of the notes applies."""
    keys = key(clustering.heights)
    notes = np.concatenate([[1], np.where(keys[1:] == keys[:-1], 2, 3), [0]])
    return np.where(clustering.ruler.reachable | bool(clustering.stands_in), 0, notes)


def _sentences(clustering: Clustering) -> list[str]:
    """By step, what has just happened. A number would be that of another cluster at most cuts."""
    tree, names = clustering.tree, clustering.names
    total = count(tree.n - 1)
    merges = zip(tree.layout.sides.tolist(), clustering.shown_heights.tolist(), strict=True)
    return [f"No merges yet: each of the {count(tree.n)} observations is a cluster of its own"] + [
        f"Merge {step:,} of {total}: "
        f"{names[left]} joins {names[right]} at {_at(clustering, height)}"
        for step, ((left, right), height) in enumerate(merges, start=1)
    ]


def _at(clustering: Clustering, shown: float) -> str:
    return f"{clustering.scale.noun} {number(shown)}"


def _line_labels(clustering: Clustering) -> Floats:
    """By step, the line's number in few digits, which below a million include its whole part."""
    ruler, scale = clustering.ruler, clustering.scale
    shown = scale.shown(ruler.lines)
    places = places_for(shown, 4)
    places = np.where(shown < 1e6, np.maximum(places, 0), places)
    labels = ruler.shortest(ruler.lines, places, scale)
    # No line gives the cut at the other steps, so there more digits would not keep it.
    skipped = np.flatnonzero(~ruler.reachable)
    labels[skipped] = list(
        map(round, shown[skipped].tolist(), places[skipped].tolist(), strict=True)
    )
    return labels
