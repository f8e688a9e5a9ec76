"""The scales on which a merge's height is given. Each is one record in `SCALES`."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, as_floats
from .rounding import places_for


@dataclass(frozen=True)
class Scale:
    """One way to give the heights of a tree. It never changes the merges.

    Attributes:
        name: the key in `SCALES`.
        title: the name on a button.
        called: what the heights are, as in "heights as …".
        noun: what one of them is, as in "at height 2".
        symbol: what stands for a height in a formula.
        drawn: a tree's own heights as they are drawn, rising from 0.
        top: for a scale that falls towards the root, its value at the leaves. The number shown is
            then `top` less the height drawn.
        conversion: the number shown as a sum by hand, from the tree's own height `{h}`.
        code: the sum in Python, from the height `{h}` that SciPy and R give.
        keeps_formulas: whether a linkage's update formula holds on this scale as it is.
        is_standard: whether SciPy and R give heights on this scale.
        in_toolbar: whether its button stands beside the tree.

    The rest are words, in which `Linkage.scale` fills in `{definition}`, `{measures}` and `{top}`.

    Attributes:
        hint: the button's tooltip.
        axis: the title of the axis.
        phrase: what the height of a merge is.
        entries: a note on a table's entries.
        lead: what comes before the conversion.
    """

    name: str
    title: str
    called: str
    hint: str
    axis: str
    phrase: str
    entries: str = ""
    lead: str = ""
    noun: str = "height"
    symbol: str = "d"
    drawn: Callable[[ArrayLike], Floats] = as_floats
    top: float | None = None
    conversion: str = ""
    code: str = "{h}"
    keeps_formulas: bool = False
    is_standard: bool = False
    in_toolbar: bool = False

    @property
    def falls(self) -> bool:
        """Whether the numbers shown fall towards the root."""
        return self.top is not None

    def of(self, heights: ArrayLike) -> Floats:
        """The numbers shown for a tree's own heights.

        >>> HALF.of([17, 22]).tolist(), SIMILARITY.of([0.1, 0.7]).tolist()
        ([8.5, 11.0], [0.9, 0.3])
        """
        return self.shown(self.drawn(heights))

    def shown(self, drawn: ArrayLike) -> Floats:
        """The numbers shown for heights in the drawing."""
        if self.top is None:
            return as_floats(drawn)
        # Subtracting leaves round-off, which would show where the answer is 0.
        return as_floats(np.round(self.top - as_floats(drawn), places_for(self.top, 15)) + 0.0)

    def drawn_at(self, shown: ArrayLike) -> Floats:
        """The heights in the drawing at which these numbers are shown."""
        return as_floats(shown if self.top is None else self.top - as_floats(shown))

    @property
    def limit(self) -> str:
        """The numbers at which a line can lie, in words."""
        return "0 or more" if self.top is None else f"{self.top:.12g} or less"

    def worded(self, top: float, **words: str) -> Scale:
        """This scale with the blanks in its words filled in. Only one that falls takes `top`."""
        texts = ("called", "hint", "axis", "phrase", "entries", "conversion", "code")
        words |= {"h": "{h}", "top": f"{top:.12g}"}
        filled = {name: getattr(self, name).format(**words) for name in texts}
        return replace(self, top=top if self.falls else None, **filled)


DISTANCE = Scale(
    "distance",
    "Distances",
    called="distances",
    hint="Heights as SciPy and R draw them",
    axis="Height: {measures}",
    phrase="{definition}",
    is_standard=True,
)
DELTA = Scale(
    "delta",
    "Δ",
    called="Δ",
    hint="Heights are {definition}",
    axis="Height: Δ, {measures}",
    phrase="Δ, {definition}",
    entries="Entries are Δ, the cost of merging.",
    symbol="Δ",
    code="{h} ** 2 / 2  # the {measures}",
    in_toolbar=True,
)
SCIPY = Scale(
    "scipy",
    "√(2Δ)",
    called="√(2Δ)",
    hint="Heights as SciPy and R’s ward.D2 draw them",
    axis="Height: √(2Δ), as in SciPy and R",
    phrase="√(2Δ), where Δ is {definition}",
    entries="Entries are √(2Δ), where Δ is the cost of merging.",
    lead="On SciPy’s scale the height is",
    drawn=lambda heights: np.sqrt(2 * as_floats(heights)),
    conversion="√(2·{h})",
    is_standard=True,
    in_toolbar=True,
)
HALF = Scale(
    "half",
    "Half distances",
    called="half distances",
    hint="UPGMA’s depths: each branch takes half of the distance",
    axis="Height: half the {measures}",
    phrase="half of {definition}",
    entries="Entries are half distances, which are the depths in the tree.",
    lead="The height is half of that:",
    drawn=lambda heights: as_floats(heights) / 2,
    conversion="{h} / 2",
    code="{h} / 2  # half distances",
    keeps_formulas=True,
)
SIMILARITY = Scale(
    "similarity",
    "Similarities",
    called="similarities, {top} − d",
    hint="{top} − distance, which falls towards the root",
    axis="Similarity: {top} − distance",
    phrase="the similarity {top} − d, where d is {definition}",
    entries="Entries are similarities, {top} − d.",
    lead="As a similarity, that is",
    noun="similarity",
    symbol="s",
    top=1.0,
    conversion="{top} − {h}",
    code="{top} - {h}  # similarities",
)

SCALES: dict[str, Scale] = {
    scale.name: scale for scale in (DISTANCE, HALF, SIMILARITY, DELTA, SCIPY)
}
