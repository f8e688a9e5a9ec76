"""Marking merges done by hand: which are right, and the slip that would explain a wrong one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Floats
from .distances import Distances
from .errors import InputError
from .hand.intervals import THREE_DIGITS, is_at_most, make_bounds
from .hand.methods import MAX_OBSERVATIONS
from .hand.own_tree import follow_merges
from .hand.source import DataSource
from .hand.workings import Explanation, HandWorkings, Merges
from .rounding import key
from .scales import SCIPY, Scale
from .slips import Slip, entries_so_far, slips
from .table import Table
from .tree import Tree

MOST_TO_MARK = 300
"""Following a student's ties takes the direct method, and finding a slip takes whole tables."""

_MOST_BY_HAND = 10
_CLOSEST_ENTRIES = 10
_ROUND_OFF = 1e-9
_MAX_SLIP_ERROR = 0.25  # relative; rounding is not simulated for a slip that is further off


class Written(NamedTuple):
    """A number as it was written down, with how many decimal places it had."""

    value: float
    places: int = 12

    def fits(self, exact: float) -> bool:
        """Whether rounding explains the difference.

        >>> [Written(*each).fits(5**0.5) for each in [(2.24, 2), (2.23, 2), (2.2, 1), (2, 0)]]
        [True, True, True, False]
        """
        if self.match_three_digits(exact):
            return True
        error, last_place = abs(self.value - exact) * (1 - _ROUND_OFF), 10.0**-self.places
        size = abs(exact)  # a similarity can be negative
        if self.places <= 0:
            return bool(error <= min(last_place / 2, 0.05 * size))
        # Rounding on the way can move the last place, and more if it is then squared or scaled.
        on_the_way = max(min(1.5 * last_place, 0.01 * size), min(30 * last_place, 0.003 * size))
        return bool(error <= max(last_place / 2, on_the_way, _ROUND_OFF * size))

    def fits_best(self, exact: float, others: ArrayLike) -> bool:
        """Whether rounding explains the difference, and none of the other values is nearer.

        >>> [Written(0.4, 1).fits_best(0.45, others) for others in ([0.3, 0.7], [0.3, 0.4])]
        [True, False]
        """
        nearest = np.abs(np.asarray(others, dtype=float) - self.value).min(initial=np.inf)
        return self.fits(exact) and bool(
            abs(self.value - exact) <= nearest + _ROUND_OFF * abs(exact)
        )

    def match_three_digits(self, values: ArrayLike) -> Bools:
        """Return, for each of `values`, whether this is that value to three significant digits."""
        bounds = THREE_DIGITS.round_bounds(make_bounds(values))
        return np.asarray((is_at_most(bounds, self.value) & is_at_most(self.value, bounds)).any(0))

    def is_ample(self, exact: float) -> bool:
        """Whether this is the value to four significant digits or more."""
        return any(self.value == float(f"{exact:.{digits}g}") for digits in range(4, 12))

    def copies(self, values: ArrayLike) -> Floats:
        """Those of the values that are this very number."""
        return np.extract(key(values) == key(self.value), values)


class Attempt(NamedTuple):
    """One merge by hand: two ids, numbered as in a tree, and perhaps a height."""

    a: int
    b: int
    height: Written | None = None


@dataclass(frozen=True)
class Mark:
    """The verdict on one merge.

    Attributes:
        pair_is_right: whether the pair is among the closest in a correct working.
        height_is_right: whether the height, if given, is that pair's own in a correct working. A
            rougher one passes only if no other entry and no known slip is nearer.
        slips: the mistakes that give this pair and fit the height best, likeliest first. Each is
            the name of another linkage, "squared", "population" (standardising with n for n − 1),
            "reversed" (merging the smallest similarity), or one of Ward's other scales: "delta",
            "scipy", "double", "root" and "total".
        too_rough: whether the height may be the pair's own, rounded, but something else is nearer.
        is_rounded_tie: whether the pair is among the closest only once the table is rounded.
    """

    merge: int
    attempt: Attempt
    pair_is_right: bool
    height_is_right: bool
    slips: tuple[str, ...] = ()
    too_rough: bool = False
    is_rounded_tie: bool = False

    @property
    def is_right(self) -> bool:
        """Whether both the pair and the height are right."""
        return self.pair_is_right and self.height_is_right


class MarkedWorking:
    """Consecutive merges, each marked on the clusters that the merges before it made.

    Attributes:
        tree: holds the merges before `start`, and each attempt but perhaps the last.
        start: the index of the merge that `attempts[0]` makes.
        workings: the correct workings, for questions about the rest of the tree.
    """

    def __init__(
        self,
        distances: Distances,
        tree: Tree,
        attempts: Sequence[Attempt],
        minima: Floats,
        scale: Scale,
        source: DataSource | None = None,
        start: int = 0,
    ) -> None:
        self.tree, self.attempts, self.scale, self.start = tree, attempts, scale, start
        self._distances, self._minima = distances, minima
        self._source = source or DataSource.from_distances(distances)
        self._pairs = [(a, b) for a, b in tree.children[:start].tolist()]
        self._pairs += [(attempt.a, attempt.b) for attempt in attempts]
        self._written = np.array([height.value if height else np.nan for *_, height in attempts])
        self._exact = tree.heights[start : len(self._pairs)].copy()
        if attempts and sorted(self._pairs[-1]) != tree.children[len(self._pairs) - 1].tolist():
            self._exact[-1] = self._build_table(len(attempts) - 1).value(*self._pairs[-1])
        merges = Merges(self._pairs, self._written, self._exact, minima[start : len(self._pairs)])
        self.workings = HandWorkings(distances, tree.linkage, scale, self._source, merges)

    @classmethod
    def from_attempts(
        cls,
        distances: Distances,
        linkage: str,
        attempts: Sequence[Attempt],
        scales: Sequence[Scale],
        *,
        assume_euclidean: bool = False,
        source: DataSource | None = None,
    ) -> MarkedWorking:
        """Mark `attempts` on the first of `scales` that keeps the working right for longest."""
        if distances.n > MOST_TO_MARK:
            raise InputError(f"Working can be checked for up to {MOST_TO_MARK} observations.")
        if len(attempts) >= distances.n:
            raise InputError(f"{distances.n} observations take only {distances.n - 1} merges.")
        rule = distances.checked_linkage(linkage, assume_euclidean=assume_euclidean)
        valid = attempts[: _count_valid_attempts(distances.n, attempts)]
        tree, minima = follow_merges(distances, rule, [attempt[:2] for attempt in valid])
        candidates = (cls(distances, tree, valid, minima, scale, source) for scale in scales)
        best = next(candidates)
        for other in candidates:
            if best._count_leading_right() == len(valid):
                break
            best = max(best, other, key=cls._count_leading_right)
        # An earlier mistake may be why a cluster does not exist, so that is reported first.
        if best._count_leading_right() == len(valid) < len(attempts):
            a, b, _ = attempts[len(valid)]
            raise InputError(f"{a} and {b} are not two clusters that exist at step {len(valid)}.")
        return best

    @cached_property
    def marks(self) -> list[Mark]:
        """The mark of each attempt, without slips, which `find_slips` adds."""
        return [self._mark_attempt(index) for index in range(len(self.attempts))]

    @property
    def is_coarse(self) -> bool:
        """Whether the working was taken to be rounded to fewer than three significant digits."""
        return self._explanation.is_coarse

    def find_first_mistake(self) -> Mark | None:
        """Return the first wrong merge's mark, with its slips."""
        return next((self.find_slips(mark) for mark in self.marks if not mark.is_right), None)

    def build_corrected_tree(self) -> Tree:
        """Return the tree that follows the attempts up to the first wrong pair."""
        wrong = next((mark.merge for mark in self.marks if not mark.pair_is_right), None)
        if wrong is None:
            return self.tree
        return follow_merges(self._distances, self.tree.linkage, self._pairs[:wrong])[0]

    def find_slips(self, mark: Mark) -> Mark:
        """Return `mark` with the slips that explain it, unless a correct working could."""
        index, written = mark.merge - self.start, mark.attempt.height
        if mark.is_right:
            return mark
        is_plausible = mark.too_rough and self._is_coarsely_rounded(index)
        is_plausible = is_plausible and (mark.pair_is_right or self._explain_alone(index)[1])
        if is_plausible and not self._has_several_heights:
            return mark
        # Without a height, a slip shows only in a whole table.
        if not written and self.tree.n > MOST_TO_MARK:
            return mark
        table = self._build_table(index)
        suspects, others = self._list_alternatives(table, index)
        is_match = [
            (not written or written.fits_best(slip.height, others))
            and (mark.pair_is_right if slip.table is table else _picks(slip))
            for slip in suspects
        ]
        support = [0] * len(suspects)
        for position in sorted(range(len(suspects)), key=lambda position: not is_match[position]):
            support[position] = self._count_support(suspects[position], mark)
            if support[position] == len(self.attempts) + self._height_count:
                break  # no other slip can explain more
        # A slip that fits only once its own rounding accumulates must explain more of the working.
        threshold = max(compress(support, is_match), default=0)
        if is_plausible:  # only the other merges can show that it was a slip and not rounding
            is_match, threshold = [False] * len(suspects), self._explanation.count_matches()
        ranked = sorted(
            zip(suspects, is_match, support, strict=True), key=lambda ranking: -ranking[2]
        )
        names = [slip.name for slip, matches, count in ranked if matches or count > threshold]
        if self.scale.falls and not mark.pair_is_right and self._is_farthest(table, mark):
            names.insert(len(names) if index else 0, "reversed")
        return replace(mark, slips=tuple(dict.fromkeys(names)))

    @property
    def _height_count(self) -> int:
        return int(np.count_nonzero(~np.isnan(self._written)))

    @property
    def _has_several_heights(self) -> bool:
        return self._height_count > 1

    @cached_property
    def _explanation(self) -> Explanation:
        """One height alone is no evidence that a whole table was rounded coarsely."""
        return self.workings.explain_merges(allow_coarse=self._has_several_heights)

    def _count_leading_right(self) -> int:
        wrong = (index for index, mark in enumerate(self.marks) if not mark.is_right)
        return next(wrong, len(self.marks))

    def _build_table(self, index: int) -> Table:
        return Table(self._distances, self.tree, self.start + index)

    def _is_coarsely_rounded(self, index: int) -> bool:
        """Return whether rounding to the data's precision gives a height, whatever the others."""
        if self.workings.explain_rounded_heights()[index]:
            return True
        return not self._has_several_heights and self._explain_alone(index)[0]

    def _explain_alone(self, index: int) -> tuple[bool, bool]:
        """As `explain_single_merge`. A height with over three digits was not rounded coarsely."""
        written = self.attempts[index].height
        if not written or not written.match_three_digits(written.value):
            return False, False
        return self.workings.explain_single_merge(index)

    def _mark_attempt(self, index: int) -> Mark:
        merge, attempt, exact = self.start + index, self.attempts[index], self._exact[index]
        written, expected = attempt.height, float(self.scale.of(exact))
        is_closest = bool(key(exact) <= key(self._minima[merge]))
        is_exact = not written or key(written.value) == key(expected)
        pair_is_right = is_closest or bool(self._explanation.pairs[index])
        height_is_right, too_rough = bool(is_exact or self._explanation.heights[index]), False
        if written and not height_is_right:
            is_rounded = self._is_coarsely_rounded(index)
            if is_rounded or written.fits(expected):
                _, others = self._list_alternatives(self._build_table(index), index)
                is_tied = False
                if not self._has_several_heights:
                    is_rounded, is_tied = self._explain_alone(index)
                if is_rounded and not written.match_three_digits(others).any():
                    height_is_right, pair_is_right = True, pair_is_right or is_tied
                else:
                    # Nobody is asked for a fifth digit, unless the four are another value exactly.
                    rivals = written.copies(others) if written.is_ample(expected) else others
                    height_is_right = written.fits_best(expected, rivals)
                too_rough = not height_is_right
        is_rounded_tie = pair_is_right and not is_closest
        return Mark(merge, attempt, pair_is_right, height_is_right, (), too_rough, is_rounded_tie)

    def _list_alternatives(self, table: Table, index: int) -> tuple[list[Slip], Floats]:
        """Return the slips for an attempt, and every number that its height could stand for."""
        (a, b, written), expected = self.attempts[index], float(self.scale.of(self._exact[index]))
        suspects = list(slips(table, a, b, self.scale, self._source))
        heights = np.array([expected, *(slip.height for slip in suspects)])
        if written:
            entries = _other_entries(table, written, written.is_ample(expected), self.scale)
            heights = np.append(heights, entries)
        return suspects, heights

    def _count_support(self, slip: Slip, mark: Mark) -> int:
        """Return how many pairs and heights a rounded working with `slip` explains.

        It is 0 unless that working gives the pair and the height of `mark`.
        """
        index, written = mark.merge - self.start, mark.attempt.height
        if not written or self.tree.n > MAX_OBSERVATIONS:
            return 0
        tolerance = _MAX_SLIP_ERROR * abs(slip.height) + 2 * 10.0**-self._source.decimals
        is_harmless = key(slip.height) == key(self.scale.of(self._exact[index]))
        # A running total needs the earlier merges, which a single attempt does not bring.
        if slip.name == "total" and self.start:
            return 0
        if abs(slip.height - written.value) > tolerance or (is_harmless and mark.pair_is_right):
            return 0
        workings = self._build_slip_workings(slip)
        explanation = workings.explain_merges(allow_coarse=self._has_several_heights)
        is_explained = explanation.pairs[index] and explanation.heights[index]
        return explanation.count_matches() if is_explained else 0

    def _build_slip_workings(self, slip: Slip) -> HandWorkings:
        if slip.convert:
            return self.workings.convert_heights(slip.convert)
        distances, linkage = slip.table.distances, slip.table.tree.linkage
        tree, minima = follow_merges(distances, linkage, self._pairs)
        marked = slice(self.start, len(self._pairs))
        merges = Merges(self._pairs, self._written, tree.heights[marked], minima[marked])
        return HandWorkings(distances, linkage, slip.scale, slip.source, merges, formula_only=True)

    def _is_farthest(self, table: Table, mark: Mark) -> bool:
        if self.tree.n > MOST_TO_MARK or not mark.height_is_right:
            return False
        return bool(key(self._exact[mark.merge - self.start]) >= key(table.square().max()))


def mark_working(
    distances: Distances,
    linkage: str,
    attempts: Sequence[Attempt],
    *,
    scale: Scale | None = None,
    scipy_scale: bool = False,
    assume_euclidean: bool = False,
    source: DataSource | None = None,
) -> tuple[Tree, Mark | None]:
    """The tree that follows the attempts' side of each tie, and the first wrong merge, if any.

    >>> profiles = Distances.of_points([0, 2, 5, 9])
    >>> attempts = [Attempt(0, 1), Attempt(2, 4, Written(4, 0)), Attempt(3, 5, Written(6, 0))]
    >>> _, mark = mark_working(profiles, "average", attempts)
    >>> mark.merge, mark.pair_is_right, mark.slips
    (2, True, ('weighted', 'median'))
    """
    rule = distances.checked_linkage(linkage, assume_euclidean=assume_euclidean)
    scales = [scale or rule.scale(SCIPY.name if scipy_scale else "")]
    return mark_on_any_scale(
        distances, linkage, attempts, scales, assume_euclidean=assume_euclidean, source=source
    )[:2]


def mark_on_any_scale(
    distances: Distances,
    linkage: str,
    attempts: Sequence[Attempt],
    scales: Sequence[Scale],
    *,
    assume_euclidean: bool = False,
    source: DataSource | None = None,
) -> tuple[Tree, Mark | None, Scale]:
    """As `mark_working`, on the first of the scales that keeps the working right for longest.

    >>> from hclust_core import LINKAGES
    >>> attempts = [Attempt(0, 1, Written(1)), Attempt(2, 3, Written(2))]
    >>> profiles, scales = Distances.of_points([0, 2, 5, 9]), LINKAGES["average"].scales
    >>> _, mark, scale = mark_on_any_scale(profiles, "average", attempts, scales)
    >>> mark, scale.name
    (None, 'half')
    """
    working = MarkedWorking.from_attempts(
        distances, linkage, attempts, scales, assume_euclidean=assume_euclidean, source=source
    )
    return working.build_corrected_tree(), working.find_first_mistake(), working.scale


def mark_merge(
    table: Table,
    attempt: Attempt,
    *,
    scale: Scale | None = None,
    scipy_scale: bool = False,
    source: DataSource | None = None,
) -> Mark:
    """Mark one merge from a table.

    Its height is expected on `scale`, or else on the tree's own. `scipy_scale` asks for SciPy's.
    """
    tree = table.tree
    scale = scale or tree.linkage.scale(SCIPY.name if scipy_scale else "")
    if attempt.a == attempt.b:
        raise InputError("A merge needs two different clusters.")
    working = MarkedWorking(
        table.distances, tree, [attempt], tree.heights, scale, source, table.step
    )
    return working.find_slips(working.marks[0])


def _count_valid_attempts(n: int, attempts: Sequence[Attempt]) -> int:
    """Return how many leading `attempts` merge two different clusters that exist."""
    clusters = set(range(n))
    for step, (a, b, _) in enumerate(attempts):
        if len(clusters & {a, b}) < 2:
            return step
        clusters ^= {a, b, n + step}
    return len(attempts)


def _other_entries(table: Table, written: Written, ample: bool, scale: Scale) -> Floats:
    """The entries that may have been written in place of the right one."""
    n, pairs = table.tree.n, table.closest_pairs(_CLOSEST_ENTRIES)
    closest = scale.of([pair.value for pair in pairs])
    # Among many entries, one is near any number by chance. Only a rough copy is evidence there.
    many = n > _MOST_BY_HAND
    if n > MOST_TO_MARK or (many and ample):
        return closest
    rest = scale.of(entries_so_far(table))
    return np.append(closest, written.copies(rest) if many else rest)


def _picks(slip: Slip) -> bool:
    """Whether the pair is among the closest in the slip's own table, if that is small enough."""
    if slip.table.tree.n > MOST_TO_MARK:
        return False
    entries = slip.table.square()[np.triu_indices(len(slip.table.clusters), 1)]
    return bool(key(slip.entry) <= key(entries.min()))
