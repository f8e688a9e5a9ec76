"""A worked solution's tree, as shapes for an SVG. Lengths are in font sizes."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..text.widths import ems
from ..text.wording import number, told_apart
from .solution import Solution, in_full

_MOST_TICKS = 6
_LEAST_ROW = 1.9  # a name, and a height between it and the next
_MOST_ROW = 3.5
_FARTHEST_LINE = 2  # times the tree's height. A line beyond that would flatten the tree


class Shape(NamedTuple):
    """A path, and the stylesheet's classes for it."""

    kind: str
    path: str


class Label(NamedTuple):
    """A text, centred in height on its place, and the stylesheet's classes for it."""

    kind: str
    text: str
    x: float
    y: float
    anchor: str = "middle"


@dataclass(frozen=True)
class Drawing:
    """What an SVG of this size holds."""

    width: float
    height: float
    shapes: list[Shape]
    labels: list[Label]


def draw(solution: Solution, width: float, height: float, made: int | None = None) -> Drawing:
    """The whole tree and its cut, or else its first `made` merges, in about this much room.

    It stands upright if its names and heights fit side by side, and otherwise lies on its side.
    """
    frame = _Frame(solution, width, height, has_cut=made is None)
    frame.draw_axis()
    frame.draw_leaves()
    for merge in range(len(solution.merges) if made is None else made):
        is_later = made is None and merge >= solution.cut.step
        frame.draw_join(merge, "later" if is_later else "newest" if merge + 1 == made else "made")
    if made is None:
        frame.draw_cut()
    return Drawing(round(frame.width, 2), round(frame.height, 2), frame.shapes, frame.labels)


class _Frame:
    """Draws by a place along the leaves and a rise from them, whichever way the tree lies."""

    def __init__(self, solution: Solution, width: float, height: float, *, has_cut: bool) -> None:
        self.solution, self.shapes, self.labels = solution, list[Shape](), list[Label]()
        clustering = self.clustering = solution.clustering
        tree = self.tree = clustering.tree
        self.top = float(clustering.ruler.lines[-1])
        line = solution.line if has_cut else None
        self.line = None if line is None else float(clustering.scale.drawn_at(line))
        if self.line is not None and self.line <= self.top * _FARTHEST_LINE:
            self.top = max(self.top, self.line)
        self.ticks = self._ticks()

        self.written = [number(each) for each in clustering.shown_heights.tolist()]
        widest_name = max(map(ems, solution.names[: tree.n]))
        widest_tick = max(map(ems, self.ticks.values()))
        self.start = widest_tick + 1.2
        self.cut_text = "" if line is None else f"cut at {in_full(line)}"
        self.pitch = (width - self.start - ems(self.cut_text)) / tree.n
        self.is_upright = self.pitch > max(widest_name, *map(ems, self.written)) + 0.6
        if self.is_upright:
            self.width, self.height = width, height
            self.name_room, needs = 1.8, [1.5] * len(self.written)
            room = self.height - 2.8
        else:
            self.start = 1.6
            self.pitch = float(np.clip((height - 5.2) / tree.n, _LEAST_ROW, _MOST_ROW))
            self.width, self.height = width, self.pitch * tree.n + 5.2
            self.name_room, needs = widest_name + 0.8, [ems(each) + 0.6 for each in self.written]
            room = width - widest_tick / 2 - 0.5
        self.bracket_room = 2.2 * has_cut
        self.length = room - self.name_room - self.bracket_room
        # A height is written on the leaves' side of its join, so a low join needs a gutter.
        lacks = [
            need - self._share(each) * (self.length - max(needs))
            for need, each in zip(needs, clustering.heights.tolist(), strict=True)
        ]
        self.gutter = max(0, *lacks)
        self.length -= self.gutter

    def draw_axis(self) -> None:
        side = -0.5 if self.is_upright else self.tree.n - 0.5
        outside = side + (-0.4 if self.is_upright else 0.4) / self.pitch
        self._path("axis", (side, 0), (side, self.length))
        last, needs = (
            -math.inf,
            1.2 if self.is_upright else max(map(ems, self.ticks.values())) + 0.5,
        )
        for height, text in self.ticks.items():
            if (rise := self._rise(height)) < last + needs:
                continue
            last = rise
            self._path("axis", (side, rise), (outside, rise))
            x, y = self._at(outside, rise)
            self.labels.append(
                Label("tick", text, x - 0.3, y, "end")
                if self.is_upright
                else Label("tick", text, x, y + 0.8)
            )
        title = self.clustering.scale.axis + " (square-root axis)" * self.clustering.is_squashed
        self.labels.append(
            Label("title", title, 0, 0.7, "start")
            if self.is_upright
            else Label("title", title, self.width, self.height - 0.8, "end")
        )

    def draw_leaves(self) -> None:
        for place, row in enumerate(self.tree.leaf_order.tolist()):
            self._path("leader", (place, -self.gutter), (place, 0))
            self._before("leaf", self.solution.names[row], place, -self.gutter)

    def draw_join(self, merge: int, kind: str) -> None:
        n, layout, heights = self.tree.n, self.tree.layout, self.clustering.heights
        sides, rise = layout.sides[merge], self._rise(heights[merge])
        left, right = (
            (layout.x[each], self._rise(heights[each - n]) if each >= n else 0) for each in sides
        )
        self._path(f"join {kind}", left, (left[0], rise), (right[0], rise), right)
        # No other join or height ever lies in the gap between the two clusters.
        gap, kind, text = layout.starts[sides[1]] - 0.5, f"height {kind}", self.written[merge]
        if self.is_upright and self.line is not None and 0 < rise - self._rise(self.line) < 1.5:
            x, y = self._at(layout.x[n + merge], rise)  # below, it would seem to be the cut's
            self.labels.append(Label(kind, text, x + 0.35, y - 0.75, "start"))
        else:
            self._before(kind, text, gap, rise)

    def draw_cut(self) -> None:
        rise = -self.gutter - self.name_room - 0.2
        for numbered, cluster in enumerate(self.solution.clusters, start=1):
            first = self.tree.layout.starts[cluster]
            last = first + self.tree.sizes[cluster] - 1
            self._path("bracket", (first - 0.35, rise), (last + 0.35, rise))
            self._before("cluster", str(numbered), (first + last) / 2, rise)
        if self.line is None or self.line > self.top:
            return
        rise, text = self._rise(self.line), self.cut_text
        self._path("cut", (-0.5, rise), (self.tree.n - 0.5, rise))
        x, y = self._at(-0.5, rise)
        self.labels.append(
            Label("cut", text, self.width, y, "end")
            if self.is_upright
            else Label("cut", text, min(x, self.width - ems(text) / 2), y - 0.8)
        )

    def _ticks(self) -> dict[float, str]:
        """By their heights in the drawing, round numbers on the scale that is shown."""
        scale = self.clustering.scale
        low, high = sorted(scale.shown([0, self.top]).tolist())
        unit = 10 ** math.floor(math.log10(self.top / _MOST_TICKS))
        step = next(unit * each for each in (1, 2, 5, 10) if unit * each * _MOST_TICKS >= self.top)
        multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        values = [each * step for each in multiples][:: -1 if scale.falls else 1]
        texts = told_apart(values)
        if max(map(ems, texts)) > 5 and not scale.falls:
            texts = [f"{value:.3g}" for value in values]
        return dict(zip(scale.drawn_at(values).tolist(), texts, strict=True))

    def _share(self, height: float) -> float:
        share = max(height / self.top, 0)
        return math.sqrt(share) if self.clustering.is_squashed else share

    def _rise(self, height: float) -> float:
        return self._share(height) * self.length

    def _at(self, place: float, rise: float) -> tuple[float, float]:
        along = self.start + (place + 0.5) * self.pitch
        out = self.bracket_room + self.name_room + self.gutter + rise
        return (along, self.height - out) if self.is_upright else (out, along)

    def _path(self, kind: str, *corners: tuple[float, float]) -> None:
        points = (f"{x:.2f} {y:.2f}" for x, y in (self._at(*each) for each in corners))
        self.shapes.append(Shape(kind, "M" + "L".join(points)))

    def _before(self, kind: str, text: str, place: float, rise: float) -> None:
        """Write just short of a point, on the side away from the root."""
        x, y = self._at(place, rise)
        self.labels.append(
            Label(kind, text, x, y + 0.9)
            if self.is_upright
            else Label(kind, text, x - 0.35, y, "end")
        )
