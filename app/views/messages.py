"""What Python sends to the browser, and how it travels.

browser/messages.d.ts is written from these types, by `python -m tests.message_types`.
"""

import base64
import hashlib
import json
from collections.abc import Mapping
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from hclust_core.arrays import Floats

Ids = NDArray[np.uint16]


class ShownScale(TypedDict):
    """The number that is shown for a height is `offset + factor × height`."""

    offset: float
    factor: float
    name: str


class Scene(TypedDict):
    """One tree. The first seven arrays are by id, and the next four by step."""

    id: str
    n: int
    hidesMerges: bool
    axis: str
    shown: ShownScale
    x: NDArray[np.float32]
    y: Floats
    start: Ids
    size: Ids
    number: Ids
    absorbedBy: Ids
    leafOrder: Ids
    lines: Floats
    lineLabels: Floats
    note: Ids
    sentences: list[str]
    notes: list[str]
    thresholds: Floats
    left: Ids
    right: Ids
    inversions: Ids


class CutMessage(TypedDict):
    """Where the cut is."""

    step: int
    height: float
    byLine: bool
    future: bool


class Points(TypedDict):
    """The observations: their names, their known classes, and their places on the scatter."""

    labels: list[str]
    classes: Ids | None
    classNames: list[str]
    x: Floats
    y: Floats
    flat: bool
    equalScales: bool
    editing: bool
    titles: list[str]
    caption: str


class HeatMap(TypedDict):
    """The clustered values by row, coloured between `ends`. `given` precedes `preparation`."""

    values: NDArray[np.float32] | Floats
    given: Floats | None
    preparation: str
    features: list[str]
    order: Ids | None
    ramp: Literal["diverging", "rising"]
    ends: list[float]
    unit: str
    caption: str


class Layout(TypedDict):
    """How the panes are arranged, and what the plots show."""

    away: list[str]
    room: str
    second: Literal["scatter", "heat"]
    isSideways: bool
    isTall: bool
    isStretched: bool
    axisNote: str
    joins: str
    leaves: str
    colour: str


class Annotations(TypedDict, total=False):
    """What to point out. Links and centres are in the scatter's coordinates; the rest are ids."""

    scene: str
    step: int
    tab: str
    legend: str
    explainsMerge: bool
    links: list[list[list[float]]]
    centres: list[list[float]]
    rings: list[int]
    chosen: list[int]
    found: list[int]
    moved: list[int]
    meeting: int


class Ties(TypedDict):
    """By step, the `TieEffect` on the clusters, which is an index into `notes`."""

    scene: str
    effects: NDArray[np.uint8]
    notes: list[str]


class File(TypedDict):
    """A file for the visitor to save."""

    name: str
    text: str


def encoded(message: Mapping[str, Any]) -> str:
    """As JSON with no "<" in it, so that no label can end a script element that holds it."""
    return json.dumps(message, default=_array, separators=(",", ":")).replace("<", "\\u003c")


def digest(key: object) -> str:
    """A short name for a key, which the browser can quote back."""
    return hashlib.sha1(repr(key).encode()).hexdigest()[:12]


def _array(values: object) -> object:
    if isinstance(values, np.generic):
        return values.item()
    if not isinstance(values, np.ndarray):
        raise TypeError(f"A message cannot hold {type(values)}.")
    return {"dtype": values.dtype.name, "base64": base64.b64encode(values.tobytes()).decode()}
