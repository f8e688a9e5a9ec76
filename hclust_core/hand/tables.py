"""Tables of interval entries, updated merge by merge in the ways that students compute them.

Each object holds several variants of one method along its last axis. A union takes the index of
its first part, so that no array changes shape.
"""

from collections.abc import Callable
from copy import copy
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Bools, Floats, as_floats
from ..linkages import Linkage, Values
from .intervals import (
    OPTIONAL,
    THREE_DIGITS,
    Rounding,
    make_bounds,
    subtract_bounds,
    sum_squared_differences,
)

_MAX_QUOTIENTS = 6


class TableScale(NamedTuple):
    """The scale on which a table is written: two increasing functions, each the other's inverse."""

    from_entries: Callable[[Floats], Floats]
    to_entries: Callable[[Floats], Floats]

    def round_entries(self, entries: Floats, rounding: Rounding) -> Floats:
        """Return the bounds of `entries` after they are rounded on this scale."""
        rounded = rounding.round_bounds(self.from_entries(np.maximum(entries, 0)))
        return np.maximum(self.to_entries(rounded), 0)


class Variants(NamedTuple):
    """Flags for each variant of a method.

    Attributes:
        is_baseline: its bounds enclose the exact values, and it keeps three digits or more.
        coarse_unit: if positive, it rounds to this unit, which can leave under three digits.
        grid_unit: if positive, every height is a multiple of it, though the bounds are wider.
    """

    is_baseline: Bools
    coarse_unit: Floats
    grid_unit: Floats


class HandTables:
    """The state that every method shares.

    Attributes:
        entries: (2, n, n, variant count) bounds, in the units of `Linkage.entry`.
        indices: for the id of each existing cluster, its index in `entries`.
        cluster_indices: (n,) the index of each observation's cluster.
        is_pair: (n, n) true above the diagonal, where both clusters exist.
    """

    def __init__(self, linkage: Linkage, entries: Floats, variants: Variants) -> None:
        n = entries.shape[1]
        self.linkage, self.entries, self.variants = linkage, entries, variants
        self.indices = {row: row for row in range(n)}
        self.cluster_indices = np.arange(n)
        self.is_pair = self.cluster_indices[:, None] < self.cluster_indices
        self.sizes = np.ones((n, 1))

    def copy_state(self) -> Self:
        """Return a copy that can make different merges."""
        clone = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray | dict):
                setattr(clone, name, value.copy())
        return clone

    def get_bounds(self, a: int, b: int) -> Floats:
        """Return (2, variant count) bounds of the entry between the clusters `a` and `b`."""
        return self.entries[:, self.indices[a], self.indices[b]].copy()

    def split_bounds(self, a: int, b: int) -> Floats:
        """Return (2, interval count, variant count) the parts of `get_bounds` that can occur."""
        return self.get_bounds(a, b)[:, None]

    def compute_minimum(self) -> Floats:
        """Return (2, variant count) bounds of the smallest entry."""
        return as_floats(self.entries[:, self.is_pair].min(axis=1))

    def merge_clusters(self, a: int, b: int) -> None:
        """Replace the clusters with the ids `a` and `b` by their union."""
        union = max(self.indices) + 1
        first, second = self.indices.pop(a), self.indices.pop(b)
        self.entries[:, first] = self.entries[:, :, first] = self._compute_row(first, second)
        self.indices[union] = first
        self.cluster_indices[self.cluster_indices == second] = first
        self.sizes[first] += self.sizes[second]
        self.is_pair[second] = self.is_pair[:, second] = False

    def _compute_row(self, first: int, second: int) -> Floats:
        """Return (2, n, variant count) bounds from the union to every cluster."""
        raise NotImplementedError


class FormulaTables(HandTables):
    """Applies the linkage's update formula to the previous entries, and rounds the result."""

    def __init__(
        self,
        linkage: Linkage,
        entries: Floats,
        variants: Variants,
        scale: TableScale,
        rounding: Rounding,
    ) -> None:
        super().__init__(linkage, entries, variants)
        self._scale, self._rounding = scale, rounding

    def _compute_row(self, first: int, second: int) -> Floats:
        to_first, to_second = self.entries[:, first], self.entries[:, second]
        sizes = self.sizes[first], self.sizes[second], self.sizes
        between = to_first[:, second, None]
        # The formula may rise or fall with `between`, so both of its bounds are tried.
        rising, falling = (
            as_floats(self.linkage.update(to_first, to_second, bounds, *sizes))
            for bounds in (between, between[::-1])
        )
        if self.linkage.pool in (np.minimum, np.maximum):
            return rising  # entries are copied, and were rounded already
        row = np.array([np.minimum(rising[0], falling[0]), np.maximum(rising[1], falling[1])])
        return self._scale.round_entries(row, self._rounding)


class TermTables(HandTables):
    """Rounds the terms and the numerator of the update formula too, for average linkage and Ward's.

    `factor` converts an entry to the number that is written, such as 2 for 2Δ.
    """

    def __init__(
        self,
        linkage: Linkage,
        entries: Floats,
        variants: Variants,
        factor: float,
        term_rounding: Rounding,
        sum_rounding: Rounding,
    ) -> None:
        super().__init__(linkage, entries, variants)
        self._factor, self._term_rounding, self._sum_rounding = factor, term_rounding, sum_rounding
        # The spacing of each entry's possible quotients, or 0 for a first entry.
        self._spacings = np.zeros_like(entries[0])

    def split_bounds(self, a: int, b: int) -> Floats:
        """Return an interval for each quotient: 28.7 / 3 and 28.8 / 3 give nothing between them."""
        lower, upper = self.get_bounds(a, b) * self._factor
        spacing = self._spacings[self.indices[a], self.indices[b]]
        multiples = np.rint(lower / np.where(spacing, spacing, np.inf))
        quotients = (multiples + np.arange(_MAX_QUOTIENTS)[:, None]) * spacing
        bounds = np.clip(THREE_DIGITS.round_bounds(make_bounds(quotients)), lower, upper)
        bounds[0, 0], bounds[1, -1] = lower, upper  # the last interval holds any further quotients
        return as_floats(bounds / self._factor)

    def _compute_row(self, first: int, second: int) -> Floats:
        other_sizes = self.sizes * self.linkage.sums_of_squares  # 0 reduces Ward's to the average
        to_first, to_second = self.entries[:, first], self.entries[:, second]
        terms = [
            (self.sizes[first] + other_sizes) * to_first,
            (self.sizes[second] + other_sizes) * to_second,
            -other_sizes * to_first[::-1, second, None],
        ]
        rounded = self._term_rounding.round_bounds(np.stack(terms, axis=1) * self._factor)
        total = self._sum_rounding.round_bounds(rounded.sum(axis=1))
        divisor = self.sizes[first] + self.sizes[second] + other_sizes
        term_count = len(terms) if self.linkage.sums_of_squares else 2
        term_unit = self._term_rounding.compute_units(rounded[:, :term_count]).min(axis=(0, 1))
        unit = np.maximum(term_unit, self._sum_rounding.compute_units(total).min(axis=0))
        self._spacings[first] = self._spacings[:, first] = unit / divisor
        return np.maximum(THREE_DIGITS.round_bounds(total / divisor), 0) / self._factor


class SumTables(HandTables):
    """Works from sums over the members' first entries, and rounds those sums.

    Average linkage sums the cross pairs. Ward's subtracts two sums of squares from a third.
    """

    def __init__(
        self, linkage: Linkage, entries: Floats, variants: Variants, rounding: Rounding
    ) -> None:
        super().__init__(linkage, entries, variants)
        self._rounding = rounding
        self._cross_sums = entries * ~np.eye(entries.shape[1], dtype=bool)[:, :, None]
        self._inner_sums = np.zeros_like(entries[:, 0])
        if linkage.sums_of_squares:  # a first entry is the sum of squares of its pair
            self.entries = rounding.round_bounds(entries)

    def _compute_row(self, first: int, second: int) -> Floats:
        cross, inner = self._cross_sums, self._inner_sums
        inner[:, first] += inner[:, second] + cross[:, first, second]
        cross[:, first] = cross[:, :, first] = cross[:, first] + cross[:, second]
        size = self.sizes[first] + self.sizes[second]
        if not self.linkage.sums_of_squares:
            row = self._rounding.round_bounds(cross[:, first]) / (size * self.sizes)
            return OPTIONAL.round_bounds(row)
        own = inner[:, first, None]
        whole, part, others = (
            self._rounding.round_bounds(2 * sums / sizes)
            for sums, sizes in (
                (own + inner + cross[:, first], size + self.sizes),
                (own, size),
                (inner, self.sizes),
            )
        )
        return OPTIONAL.round_bounds(np.maximum(subtract_bounds(whole, part + others), 0))


class CentreRules(NamedTuple):
    """How each variant of `CentreTables` rounds.

    Attributes:
        reuses_centres: whether a centre is computed from the two rounded centres of its parts.
    """

    centre: Rounding
    reuses_centres: bool
    square: Rounding
    distance: Rounding
    entry: Rounding


class CentreTables(HandTables):
    """Works from the clusters' centres.

    `points` is (2, n, d, variant count), and `squares` bounds the squared distances between them.
    """

    def __init__(
        self,
        linkage: Linkage,
        points: Floats,
        squares: Floats,
        variants: Variants,
        rules: CentreRules,
    ) -> None:
        self.linkage, self._rules = linkage, rules
        self._centres, self._unrounded_centres = points.copy(), points.copy()
        super().__init__(linkage, self._weigh_squares(squares, 1.0, 1.0), variants)

    def _compute_row(self, first: int, second: int) -> Floats:
        share = self.linkage.share(self.sizes[first], self.sizes[second])
        rounded, unrounded = (
            (1 - share) * centres[:, first] + share * centres[:, second]
            for centres in (self._centres, self._unrounded_centres)
        )
        self._unrounded_centres[:, first] = unrounded
        centre = self._rules.centre.round_bounds(
            rounded if self._rules.reuses_centres else unrounded
        )
        self._centres[:, first] = centre
        others, row = list(self.indices.values()), np.zeros_like(self.entries[:, first])
        squares = sum_squared_differences(centre[:, None], self._centres[:, others], axis=2)
        size = self.sizes[first] + self.sizes[second]
        row[:, others] = self._weigh_squares(squares, size, self.sizes[others])
        return row

    def _weigh_squares(self, squares: Floats, size: Values, sizes: Values) -> Floats:
        """Return the entries for these bounds of squared distances between centres."""
        assert self.linkage.centre_weight
        distances = self._rules.distance.round_bounds(
            np.sqrt(self._rules.square.round_bounds(squares))
        )
        weights = OPTIONAL.round_bounds(make_bounds(self.linkage.centre_weight(size, sizes)))
        weights = weights.reshape(2, -1, *[1] * (squares.ndim - 2))
        return self._rules.entry.round_bounds(weights * np.square(distances))
