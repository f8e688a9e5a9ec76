"""The observations, for the browser: their names, classes and places. They outlive the tree."""

from collections import Counter

import numpy as np

from ..model.positions import Positions, positions
from ..model.snapshot import Snapshot
from ..text.names import short_labels, shorten
from .messages import Points

_CLASS_COLOURS = 10  # with more classes, the commonest get them
_LONGEST_LABEL = 80


def points(snapshot: Snapshot) -> Points:
    """With each observation's place on the scatter."""
    return _message(snapshot, positions(snapshot))


def unplaced(snapshot: Snapshot) -> Points:
    """What the dendrogram needs of them, for when the points could not be placed."""
    return _message(snapshot, Positions(np.zeros((snapshot.clustering.tree.n, 2)), ["", ""]))


def _message(snapshot: Snapshot, placed: Positions) -> Points:
    dataset = snapshot.clustering.dataset
    names = [name for name, _ in Counter(dataset.classes or ()).most_common()]
    if len(names) <= _CLASS_COLOURS:  # so that leaving out a row does not swap their colours
        names.sort(key=lambda name: (len(name) * name.isdigit(), name.casefold()))
    known = {name: at for at, name in enumerate(names)}
    return {
        "labels": short_labels(dataset.labels, _LONGEST_LABEL),
        "classes": np.array([known[x] for x in dataset.classes], np.uint16)
        if dataset.classes
        else None,
        "classNames": [*map(shorten, known)],
        "x": placed.xy[:, 0],
        "y": placed.xy[:, 1],
        "flat": placed.flat,
        "equalScales": placed.equal_scales,
        "editing": snapshot.editing,
        "titles": placed.titles,
        "caption": placed.caption,
    }
