"""The cut rule: how a line's height and a count of merges translate into each other."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Floats, as_floats, read_only
from .rounding import lowest_equal, places_for
from .scales import DISTANCE, Scale

_HEADROOM = 1.06
_MOST_DIGITS = 17
_round = np.frompyfunc(round, 2, 1)  # numpy's own leaves round-off in large and small numbers


class Ruler:
    """Merge heights as a scale on which a line is placed.

    A cut includes the merges at or below the line. Where heights fall (an inversion), a merge
    waits for those before it, so the line is compared with the running maximum.

    Attributes:
        thresholds: (n-1,) the lowest line that includes each merge.
        lines: (n,) where the line rests after each step: mid-gap, or just above the root.
        reachable: (n,) whether some line selects each step. Ties and inversions skip steps.
    """

    def __init__(self, heights: Floats) -> None:
        reached = np.maximum.accumulate(heights)
        below = np.concatenate([[0.0], reached[:-1]])
        above_root = reached[-1] * _HEADROOM or 0.5
        self.thresholds: Floats = read_only(lowest_equal(reached))
        self.lines: Floats = read_only(np.append(below + (reached - below) / 2, above_root))
        self.reachable: Bools = read_only(np.append(np.diff(self.thresholds, prepend=0) > 0, True))

    def step_at(self, height: float) -> int:
        """How many merges a line at this height includes."""
        return int(np.searchsorted(self.thresholds, height, side="right"))

    def shortest(self, lines: ArrayLike, places: ArrayLike, scale: Scale = DISTANCE) -> Floats:
        """The number shown for each line, to its decimal `places` or as few more as keep its cut.

        >>> Ruler(np.array([1.0, 1.2, 9.0])).shortest([1.1234, 5.1], places=0).tolist()
        [1.0, 5.0]
        >>> Ruler(np.array([1.1, 1.2, 9.0])).shortest([1.1234], places=0).tolist()
        [1.1]
        """
        short = np.array(scale.shown(lines), ndmin=1)
        steps = np.searchsorted(self.thresholds, np.atleast_1d(as_floats(lines)), side="right")
        places = np.broadcast_to(places, short.shape).copy()
        most, waiting = places_for(short, _MOST_DIGITS), np.arange(len(short))
        while len(waiting):
            rounded = as_floats(_round(short[waiting], places[waiting]))
            drawn = scale.drawn_at(rounded)
            keeps = np.searchsorted(self.thresholds, drawn, side="right") == steps[waiting]
            keeps &= drawn >= 0
            short[waiting[keeps]] = rounded[keeps]
            places += 1
            waiting = waiting[~keeps & (places <= most)[waiting]]
        return short
