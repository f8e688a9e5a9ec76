"""The methods and precisions with which a table can be worked correctly by hand."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..distances import Distances
from ..errors import InputError
from ..linkages import Linkage
from ..scales import Scale
from .intervals import (
    HALF_EVEN,
    HALF_UP,
    OPTIONAL,
    OUTWARDS,
    SIGNIFICANT_DIGITS,
    THREE_DIGITS,
    UNROUNDED,
    Rounding,
    make_bounds,
    stack_roundings,
)
from .source import DataSource
from .tables import (
    CentreRules,
    CentreTables,
    FormulaTables,
    HandTables,
    SumTables,
    TableScale,
    TermTables,
    Variants,
)

MAX_OBSERVATIONS = 50
"""Above this many observations, only the exact heights are rounded, and no table is simulated."""

_MAX_FEATURES = 50
_MAX_COARSE_CENTRE_VALUES = 100
_MAX_PRECISIONS = 3
_MIN_MEDIAN_UNITS = 1


class _Start(NamedTuple):
    """Bounds of the prepared points, if they are used, and of the distances between them."""

    points: Floats | None
    distances: Floats
    roundings: tuple[Rounding, ...] = ()


def convert_to_rising(scale: Scale, heights: Floats) -> Floats:
    """Return `heights` on `scale`, negated if the scale falls, so that the order is preserved."""
    return -scale.of(heights) if scale.falls else scale.of(heights)


class HandMethods:
    """Builds the first tables of every method, for one problem."""

    def __init__(
        self, distances: Distances, linkage: Linkage, scale: Scale, source: DataSource
    ) -> None:
        self._distances, self._linkage, self._scale = distances, linkage, scale
        self._source = source
        rows = np.arange(min(distances.n, MAX_OBSERVATIONS))
        self._matrix = distances.between(rows, rows)
        pair_distances = np.sort(self._matrix[rows[:, None] < rows])
        positive = pair_distances[pair_distances > 0]
        # Entries for 0, the smallest positive distance and the median one.
        self._landmarks = linkage.entry(
            [0, positive[0], positive[len(positive) // 2]] if positive.size else [0, 0, 0]
        )
        self._distance_scale = TableScale(
            lambda entries: linkage.scipy_height(linkage.height(entries)), linkage.entry
        )

    def list_coarse_units(self, scale: TableScale, *, keep_all: bool = False) -> list[float]:
        """Return the units of the data's last decimal place, and later ones, that lose a digit.

        A precision at which the median entry is under one unit is omitted: nearly all pairs
        would tie, so any answer would pass. So is one at which every entry has three digits, unless
        `keep_all` is set.
        """
        origin, smallest, median = scale.from_entries(self._landmarks).tolist()
        if median <= origin:
            return []
        needed = np.ceil(np.log10(_MIN_MEDIAN_UNITS / (median - origin)) - 1e-9)
        first = max(self._source.decimals, int(needed))
        units = (10.0**-decimals for decimals in range(first, first + _MAX_PRECISIONS))
        # A similarity has its smallest values at the far end, so all of its precisions are kept.
        limit = 10 ** (SIGNIFICANT_DIGITS - 1)
        return [unit for unit in units if keep_all or origin or smallest < limit * unit]

    def list_builders(self, *, formula_only: bool) -> list[Callable[[], HandTables]]:
        """Return, commonest method first, the functions that build each method's first tables."""
        linkage = self._linkage
        if self._distances.n > MAX_OBSERVATIONS:
            return []
        scales = self._list_table_scales()
        builders: list[Callable[[], HandTables]]
        builders = [partial(self._build_formula_tables, scale) for scale in scales]
        if formula_only:
            return builders
        if linkage.centre_weight and self._has_coordinates:
            builders += [
                partial(self._build_centre_tables, reuses_centres=reuses)
                for reuses in (False, True)
            ]
        if linkage.sums_of_squares or (linkage.pool is np.add and linkage.weighs_by_size):
            factors = (1.0, 2.0) if linkage.sums_of_squares else (1.0,)
            builders.append(partial(self._build_sum_tables, scales[0]))
            builders += [partial(self._build_term_tables, factor) for factor in factors]
        return builders

    @property
    def _has_coordinates(self) -> bool:
        return self._distances.coordinates is not None and self._starts[0].points is not None

    def _list_coarse_roundings(
        self, scale: TableScale, *, keep_all: bool = False
    ) -> list[Rounding]:
        """Halves are common at these precisions, so each rule for them is a separate variant."""
        units = self.list_coarse_units(scale, keep_all=keep_all)
        return [Rounding(unit, halves=rule) for unit in units for rule in (HALF_UP, HALF_EVEN)]

    def _list_table_scales(self) -> list[TableScale]:
        linkage, scale, distance_scale = self._linkage, self._scale, self._distance_scale
        scales = [TableScale(linkage.height, linkage.entries_of)]
        if linkage.heights_are_squares:
            scales.append(distance_scale)
        elif scale.name != linkage.scales[0].name:
            sign, slope = -1 if scale.falls else 1, scale.drawn(1.0)
            scales.append(
                TableScale(
                    lambda entries: convert_to_rising(scale, linkage.height(entries)),
                    lambda values: linkage.entries_of(scale.drawn_at(sign * values) / slope),
                )
            )
        if linkage.entry(2.0) != 2 * linkage.entry(1.0):
            scales.append(self._squared_scale)
        return scales

    @property
    def _squared_scale(self) -> TableScale:
        return TableScale(
            lambda entries: np.square(self._distance_scale.from_entries(entries)),
            lambda squares: self._linkage.entry(np.sqrt(squares)),
        )

    @cached_property
    def _distance_roundings(self) -> list[Rounding]:
        return self._list_coarse_roundings(self._distance_scale)

    @cached_property
    def _coordinate_roundings(self) -> list[Rounding]:
        """A coordinate can be smaller than every distance, so all precisions are kept."""
        return self._list_coarse_roundings(self._distance_scale, keep_all=True)

    @cached_property
    def _starts(self) -> list[_Start]:
        """The exact points first, then each rounding of the transformed or standardised values."""
        source, exact = self._source, make_bounds(self._matrix)
        if (
            self._distances.points is None
            or not source.metric
            or source.values.shape[1] > _MAX_FEATURES
        ):
            return [_Start(None, exact)]
        points = make_bounds(self._distances.points)
        starts = [_Start(points, source.measure_bounds(points))]
        if not source.is_prepared:
            return starts
        roundings = [THREE_DIGITS, *self._coordinate_roundings]
        choices: list[tuple[Rounding, ...]] = [(rounding,) for rounding in roundings]
        if source.standardise:
            choices += [(rounding, THREE_DIGITS) for rounding in (UNROUNDED, *roundings)]
            choices += [
                (scores, coarse) for coarse in roundings[1:] for scores in (coarse, OPTIONAL)
            ]
        for choice in choices:
            with suppress(InputError):  # a rounded row can be constant, and have no correlation
                starts.append(_Start(*source.measure_rounded_points(*choice), choice))
        return starts

    def _combine_roundings(
        self, choices: Sequence[tuple[Rounding, ...]]
    ) -> tuple[list[_Start], list[Rounding], Variants]:
        """Pair each start with each of `choices` that has no other coarse rounding.

        Returns each variant's start, the stacked rounding for each position in a choice, and flags.
        """
        combinations = [
            (start, choice, coarse)
            for start, choice in product(self._starts, choices)
            if len(coarse := {rule for rule in (*start.roundings, *choice) if rule.unit}) <= 1
            # Rounded statistics are not combined with a later step that is coarser.
            and (len(start.roundings) < 2 or coarse <= set(start.roundings))
        ]
        starts, chosen, coarse_sets = zip(*combinations, strict=True)
        is_baseline = [
            not start.roundings and all(rule.is_optional for rule in choice)
            for start, choice in zip(starts, chosen, strict=True)
        ]
        grid_units = [last.unit * (last.halves == OUTWARDS) for *_, last in chosen]
        units = [sum(rounding.unit for rounding in coarse) for coarse in coarse_sets]
        variants = Variants(np.array(is_baseline), np.array(units), np.array(grid_units))
        return list(starts), list(map(stack_roundings, zip(*chosen, strict=True))), variants

    def _build_entries(self, starts: Sequence[_Start], distance_rounding: Rounding) -> Floats:
        distances = np.stack([start.distances for start in starts], axis=-1)
        return self._linkage.entry(distance_rounding.round_bounds(distances))

    def _build_formula_tables(self, scale: TableScale) -> HandTables:
        # Each choice rounds the distances, the first entries, and the updated entries.
        # An entry that is the distance itself is rounded once: 13.153 cannot become 13.15 and 13.1.
        entry_values = scale.from_entries(self._landmarks)
        is_distance = np.allclose(
            entry_values, self._distance_scale.from_entries(self._landmarks), atol=0
        )
        choices: list[tuple[Rounding, ...]] = [
            (UNROUNDED if is_distance else OPTIONAL, OPTIONAL, OPTIONAL)
        ]
        choices += [(coarse, OPTIONAL, OPTIONAL) for coarse in self._distance_roundings]
        for coarse in self._list_coarse_roundings(scale):
            choices += [(UNROUNDED, coarse, coarse), (UNROUNDED, coarse, OPTIONAL)]
            if coarse in self._distance_roundings:
                choices.append((coarse, coarse, coarse))
        shown = convert_to_rising(self._scale, self._linkage.height(self._landmarks))
        if np.allclose(entry_values, shown, atol=0):
            # Halves that go sometimes up and sometimes down.
            choices += [
                (UNROUNDED, *[Rounding(unit)] * 2) for unit in self.list_coarse_units(scale)
            ]
        starts, (distance, first, update), variants = self._combine_roundings(choices)
        entries = scale.round_entries(self._build_entries(starts, distance), first)
        return FormulaTables(self._linkage, entries, variants, scale, update)

    def _build_term_tables(self, factor: float) -> HandTables:
        # Each choice rounds the distances, the terms, and their sum.
        steps = [(THREE_DIGITS, THREE_DIGITS), (UNROUNDED, THREE_DIGITS), (THREE_DIGITS, UNROUNDED)]
        choices = [(first, *rest) for first in (THREE_DIGITS, UNROUNDED) for rest in steps]
        starts, (distance, term, total), variants = self._combine_roundings(choices)
        entries = THREE_DIGITS.round_bounds(self._build_entries(starts, distance) * factor)
        return TermTables(self._linkage, entries / factor, variants, factor, term, total)

    def _build_sum_tables(self, scale: TableScale) -> HandTables:
        # Each choice rounds the distances, and the sums.
        choices = [(THREE_DIGITS, THREE_DIGITS), (UNROUNDED, THREE_DIGITS)]
        if self._linkage.sums_of_squares:
            choices += [(UNROUNDED, coarse) for coarse in self._list_coarse_roundings(scale)]
        starts, (distance, total), variants = self._combine_roundings(choices)
        return SumTables(self._linkage, self._build_entries(starts, distance), variants, total)

    def _build_centre_tables(self, *, reuses_centres: bool) -> HandTables:
        # Each choice rounds the centres, their squared distances, the distances, and the entries.
        source = self._source
        fine = THREE_DIGITS if source.is_prepared else source.mean_rounding
        choices = [(centre, OPTIONAL, OPTIONAL, OPTIONAL) for centre in (UNROUNDED, fine)]
        is_small = source.values.size <= _MAX_COARSE_CENTRE_VALUES
        for coarse in self._coordinate_roundings[:4] if is_small else ():  # two precisions
            steps = [(OPTIONAL, UNROUNDED), (coarse, UNROUNDED), (UNROUNDED, coarse)]
            choices += [
                (centre, *step, entry)
                for centre, step, entry in product((coarse, UNROUNDED), steps, (OPTIONAL, coarse))
            ]
        starts, (centre, *rest), variants = self._combine_roundings(choices)
        points = np.stack([start.points for start in starts if start.points is not None], axis=-1)
        rules = CentreRules(centre, reuses_centres, *rest)
        squares = np.square(np.stack([start.distances for start in starts], axis=-1))
        return CentreTables(self._linkage, points, squares, variants, rules)
