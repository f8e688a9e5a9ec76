"""A small picture of points in the plane, with each label where it covers least."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hclust_core.arrays import Floats

from ..text.widths import ems

_WIDTH, _SPAN, _MARGIN, _FONT, _DOT = 300, 200, 22, 12, 4
_SIDES = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)])


@dataclass(frozen=True)
class Sketch:
    """In pixels from the top left. Each mark is a label, its point, and the label's centre."""

    width: float
    height: float
    marks: list[tuple[str, list[float], list[float]]]


def sketch(points: Floats, labels: Sequence[str]) -> Sketch:
    """Lay out (n, 2) points on equal scales."""
    offsets = points - points.min(axis=0)
    offsets = _SPAN * (offsets / (offsets.max() or 1))
    wide, tall = offsets.max(axis=0)
    size = np.array([_WIDTH, tall + 2 * _MARGIN])
    dots = offsets * (1, -1) + ((_WIDTH - wide) / 2, tall + _MARGIN)
    taken = [(dot - _DOT, dot + _DOT) for dot in dots]
    marks = []
    for label, dot in zip(labels, dots, strict=True):
        half = np.array([ems(label), 1.1]) * _FONT / 2
        centres = np.clip(dot + _SIDES * (half + _DOT + 1), half, size - half)
        covered = sum(
            (np.minimum(centres + half, high) - np.maximum(centres - half, low)).clip(0).prod(1)
            for low, high in taken
        )
        centre = centres[np.argmin(covered)]
        taken.append((centre - half, centre + half))
        marks.append((label, dot.tolist(), centre.tolist()))
    return Sketch(_WIDTH, float(size[1]), marks)
