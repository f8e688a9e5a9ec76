"""The rules for the distance between two clusters. Each is one record in `LINKAGES`.

The methods work on a table with an entry for each pair of clusters. An entry is a distance, or a
multiple of its square for the linkages that are defined by cluster centres.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, as_floats
from .scales import DELTA, DISTANCE, HALF, SCIPY, SIMILARITY, Scale

Values = Floats | float
Update = Callable[[Values, Values, Values, Values, Values, Values], Values]


def _square(values: ArrayLike) -> Floats:
    return np.square(as_floats(values))


def _root(values: ArrayLike) -> Floats:
    return np.sqrt(as_floats(values))


def _by_size(n_a: Values, n_b: Values) -> Values:
    return n_b / (n_a + n_b)


def _wards_update(
    d_ac: Values, d_bc: Values, d_ab: Values, n_a: Values, n_b: Values, n_c: Values
) -> Values:
    return ((n_a + n_c) * d_ac + (n_b + n_c) * d_bc - n_c * d_ab) / (n_a + n_b + n_c)


_WARDS_UPDATE = "({nac}·{a} + {nbc}·{b} − {nc}·{ab}) / {nabc}"


class Notation(NamedTuple):
    """A linkage as it is written by hand on one scale.

    Attributes:
        update: the update formula. Its blanks are the entries a = d(A, C), b = d(B, C) and
            ab = d(A, B), the sizes na, nb and nc, and their sums nab, nac, nbc and nabc.
        formula: the definition in symbols, if it is not just the update formula.
        start: the value for two observations at distance `{d}`, if it is not just that.
    """

    update: str
    formula: str = ""
    start: str = ""


class Call(NamedTuple):
    """How another program makes the same tree: by this method, from this power of the distances."""

    method: str
    power: float = 1


@dataclass(frozen=True)
class Linkage:
    """One rule for the distance between clusters.

    Attributes:
        name: the key in `LINKAGES`.
        title: the name as a heading.
        definition: what the height of a merge is, in a phrase.
        update: `(d_ac, d_bc, d_ab, n_a, n_b, n_c)` to the entry between C and the union of A and
            B, from the three entries and the three sizes. Arrays broadcast.
        needs_euclidean: whether the rule speaks of centres, which only Euclidean space has.
        monotone: whether a union is never closer to C than its nearer part was. Heights then
            never fall.
        entry: a distance between observations as a table entry.
        height: a table entry as the height of a merge.
        scipy_height: a height on SciPy's scale.

    The rest is optional. These say how an entry follows from the clusters' members, which spares
    the engine and the tabs a whole table.

    Attributes:
        pool: how the cross pairs' distances combine. `np.add` stands for their weighted mean.
        centre_weight: `(n_a, n_b)` to the entry divided by the squared distance between centres.
        share: `(n_a, n_b)` to B's share of the union's weight, in a mean or a centre.

    These say how it is shown and exported.

    Attributes:
        scales: those on which its heights can be given. The first is the tree's own.
        sums_of_squares: whether a height is the rise in the within-cluster sum of squares.
        measures: the definition in a few words, for an axis.
        in_prose: what a sentence calls it, if not by its name.
        also_called: the names that courses use.
        note: a line on how it differs from a linkage that it may be taken for.
        notation: by the name of a scale, how it is written by hand.
        in_scipy, in_r: how those programs make it, if they can.

    >>> float(LINKAGES["average"].update(2.0, 8.0, 1.0, 2, 1, 1))
    4.0
    """

    name: str
    title: str
    definition: str
    update: Update
    needs_euclidean: bool = False
    monotone: bool = True
    entry: Callable[[ArrayLike], Floats] = as_floats
    height: Callable[[ArrayLike], Floats] = as_floats
    scipy_height: Callable[[ArrayLike], Floats] = as_floats
    pool: np.ufunc | None = None
    centre_weight: Callable[[Values, Values], Values] | None = None
    share: Callable[[Values, Values], Values] = _by_size
    scales: tuple[Scale, ...] = (DISTANCE, HALF, SIMILARITY)
    sums_of_squares: bool = False
    measures: str = ""
    in_prose: str = ""
    also_called: str = ""
    note: str = ""
    notation: Mapping[str, Notation] = field(default_factory=dict, hash=False)
    in_scipy: Call | None = None
    in_r: Call | None = None

    @property
    def follows_from_members(self) -> bool:
        """Whether an entry can be worked out from two clusters' members, with no table."""
        return bool(self.pool or self.centre_weight)

    @property
    def weighs_by_size(self) -> bool:
        """Whether every member counts alike in a mean or a centre."""
        return self.share is _by_size

    @property
    def heights_are_squares(self) -> bool:
        """Whether its own heights are in squared units, where SciPy's and R's are not."""
        return not self.scales[0].is_standard

    def scale(self, name: str = "", top: float = 1.0) -> Scale:
        """Its scale of this name, in its own words. Failing that, the tree's own scale.

        `top` is the similarity of two observations that are no distance apart.
        """
        found = next((each for each in self.scales if each.name == name), self.scales[0])
        measures = self.measures or self.definition.removeprefix("the ")
        return found.worded(top, definition=self.definition, measures=measures)

    @property
    def refusal(self) -> str:
        """The sentence that refuses it distances that are not Euclidean."""
        return f"{self.title} linkage needs Euclidean geometry."

    def on_any_distances(self) -> Linkage:
        """Its update formula alone, as R applies it, with no word of centres or sums of squares."""
        return replace(
            self,
            definition="the value of its update formula, which treats the distances as Euclidean",
            measures="value of the update formula",
            needs_euclidean=False,
            centre_weight=None,
            sums_of_squares=False,
            notation={name: each._replace(formula="") for name, each in self.notation.items()},
        )

    def entries_of(self, heights: ArrayLike) -> Floats:
        """Heights as table entries. SciPy's scale is that of the distances."""
        return self.entry(self.scipy_height(heights))

    def without_false_inversions(self, heights: ArrayLike) -> Floats:
        """(n-1,) heights in merge order, levelled where only round-off can have made them fall."""
        return np.maximum.accumulate(as_floats(heights)) if self.monotone else as_floats(heights)


LINKAGES: dict[str, Linkage] = {
    linkage.name: linkage
    for linkage in (
        Linkage(
            "single",
            "Single",
            "the closest cross pair",
            lambda d_ac, d_bc, d_ab, n_a, n_b, n_c: np.minimum(d_ac, d_bc),
            pool=np.minimum,
            measures="closest cross pair",
            notation={
                "distance": Notation("min({a}, {b})", "d(C₁, C₂) = min d(a, b)"),
                "similarity": Notation("max({a}, {b})", "s(C₁, C₂) = max s(a, b)"),
            },
            also_called="nearest neighbour",
            in_scipy=Call("single"),
            in_r=Call("single"),
        ),
        Linkage(
            "complete",
            "Complete",
            "the farthest cross pair",
            lambda d_ac, d_bc, d_ab, n_a, n_b, n_c: np.maximum(d_ac, d_bc),
            pool=np.maximum,
            measures="farthest cross pair",
            notation={
                "distance": Notation("max({a}, {b})", "d(C₁, C₂) = max d(a, b)"),
                "similarity": Notation("min({a}, {b})", "s(C₁, C₂) = min s(a, b)"),
            },
            also_called="farthest neighbour",
            in_scipy=Call("complete"),
            in_r=Call("complete"),
        ),
        Linkage(
            "average",
            "Average",
            "the mean of all cross pairs",
            lambda d_ac, d_bc, d_ab, n_a, n_b, n_c: (n_a * d_ac + n_b * d_bc) / (n_a + n_b),
            pool=np.add,
            measures="mean of cross pairs",
            notation={
                "distance": Notation(
                    "({na}·{a} + {nb}·{b}) / {nab}", "d(C₁, C₂) = Σ d(a, b) / (|C₁|·|C₂|)"
                ),
                "similarity": Notation(
                    "({na}·{a} + {nb}·{b}) / {nab}", "s(C₁, C₂) = Σ s(a, b) / (|C₁|·|C₂|)"
                ),
            },
            also_called="UPGMA",
            in_scipy=Call("average"),
            in_r=Call("average"),
        ),
        Linkage(
            "ward",
            "Ward",
            "the rise in the within-cluster sum of squares",
            _wards_update,
            needs_euclidean=True,
            entry=lambda distance: _square(distance) / 2,
            scipy_height=SCIPY.drawn,
            centre_weight=lambda n_a, n_b: n_a * n_b / (n_a + n_b),
            scales=(DELTA, SCIPY),
            sums_of_squares=True,
            measures="rise in sum of squares",
            in_prose="Ward",
            notation={
                "delta": Notation(
                    _WARDS_UPDATE,
                    "Δ = (|C₁|·|C₂| / (|C₁| + |C₂|))·‖mean(C₁) − mean(C₂)‖²",
                    start="{d}² / 2",
                ),
                "scipy": Notation("√(({nac}·{a}² + {nbc}·{b}² − {nc}·{ab}²) / {nabc})"),
            },
            in_scipy=Call("ward"),
            in_r=Call("ward.D2"),
        ),
        Linkage(
            "weighted",
            "Weighted",
            "the mean of the two parts’ distances, whatever their sizes",
            lambda d_ac, d_bc, d_ab, n_a, n_b, n_c: (d_ac + d_bc) / 2,
            pool=np.add,
            share=lambda n_a, n_b: 0.5,
            measures="mean of the two parts",
            notation=dict.fromkeys(("distance", "similarity"), Notation("({a} + {b}) / 2")),
            also_called="WPGMA",
            in_scipy=Call("weighted"),
            in_r=Call("mcquitty"),
        ),
        Linkage(
            "centroid",
            "Centroid",
            "the distance between the clusters’ means",
            lambda d_ac, d_bc, d_ab, n_a, n_b, n_c: (
                (n_a * d_ac + n_b * d_bc - n_a * n_b / (n_a + n_b) * d_ab) / (n_a + n_b)
            ),
            needs_euclidean=True,
            monotone=False,
            entry=_square,
            height=_root,
            centre_weight=lambda n_a, n_b: 1.0,
            measures="distance between means",
            notation={
                "distance": Notation(
                    "√(({na}·{a}² + {nb}·{b}²) / {nab} − {na}·{nb}·{ab}² / {nab}²)",
                    "d(C₁, C₂) = ‖mean(C₁) − mean(C₂)‖",
                )
            },
            also_called="UPGMC",
            in_scipy=Call("centroid"),
            in_r=Call("centroid", power=2),
        ),
        Linkage(
            "median",
            "Median",
            "the distance between centres, each midway between those of its two parts",
            lambda d_ac, d_bc, d_ab, n_a, n_b, n_c: (d_ac + d_bc) / 2 - d_ab / 4,
            needs_euclidean=True,
            monotone=False,
            entry=_square,
            height=_root,
            centre_weight=lambda n_a, n_b: 1.0,
            share=lambda n_a, n_b: 0.5,
            measures="distance between centres",
            notation={
                "distance": Notation(
                    "√({a}² / 2 + {b}² / 2 − {ab}² / 4)", "d(C₁, C₂) = ‖centre(C₁) − centre(C₂)‖"
                )
            },
            also_called="WPGMC",
            in_scipy=Call("median"),
            in_r=Call("median", power=2),
        ),
        Linkage(
            "ward.D",
            "ward.D",
            "the value of Ward’s update formula on distances that are not squared",
            _wards_update,
            measures="value of Ward’s update formula",
            note="R’s ward.D does not square the distances first, so its tree can differ from "
            "Ward’s, which R calls ward.D2.",
            notation=dict.fromkeys(("distance", "similarity"), Notation(_WARDS_UPDATE)),
            in_scipy=Call("ward", power=0.5),
            in_r=Call("ward.D"),
        ),
    )
}

MAIN_LINKAGES = ("single", "complete", "average", "ward")
"""The four that every course teaches."""
