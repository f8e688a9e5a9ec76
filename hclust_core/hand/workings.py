"""Comparing a student's merges, cut and join with every correct working by hand.

A working is one variant of a method, together with a rounding of the heights that are read from
its tables. Masks over the workings of one method have the shape (variant count, reading count).
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import copy
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from ..distances import Distances
from ..interruption import checkpoint
from ..linkages import Linkage
from ..rounding import key
from ..scales import Scale
from .intervals import OPTIONAL, THREE_DIGITS, Rounding, is_at_most, is_multiple, make_bounds
from .methods import HandMethods, convert_to_rising
from .source import DataSource
from .tables import HandTables, TableScale, Variants

Pair = tuple[int, int]

_MAX_SEARCH_STATES = 200


class Merges(NamedTuple):
    """A student's merges.

    Attributes:
        pairs: every merge from the first, as two cluster ids.
        written: the heights given for the last `len(written)` pairs, with NaN where there is none.
        exact: the exact heights of those pairs, on the tree's own scale.
        minima: the exact height of the closest pair at each of those merges.
    """

    pairs: Sequence[Pair]
    written: Floats
    exact: Floats
    minima: Floats


class Explanation(NamedTuple):
    """Which merges a correct working explains.

    Attributes:
        pairs, heights: for each merge, whether its pair or its height is explained.
        is_coarse: whether that takes a working with fewer than three significant digits.
    """

    pairs: Bools
    heights: Bools
    is_coarse: bool = False

    def count_matches(self) -> int:
        """Return the number of pairs and heights that are explained."""
        return int(self.pairs.sum() + self.heights.sum())


class _Matches(NamedTuple):
    """(merge count, variant count, reading count) which workings give each pair and height."""

    pairs: Bools
    heights: Bools
    variants: Variants


class _Replay(NamedTuple):
    """(2, merge count, variant count) bounds of each pair's entry, and of the smallest entry.

    `entries` has one more axis before the variants', for the intervals of `split_bounds`.
    """

    entries: Floats
    minima: Floats
    variants: Variants


class HandWorkings:
    """Every correct working of one problem, compared with one student's `merges`.

    With `formula_only`, tables are worked only by the linkage's update formula, which is faster.
    """

    def __init__(
        self,
        distances: Distances,
        linkage: Linkage,
        scale: Scale,
        source: DataSource,
        merges: Merges,
        *,
        formula_only: bool = False,
    ) -> None:
        self._linkage, self._merges, self._n = linkage, merges, distances.n
        self._methods = HandMethods(distances, linkage, scale, source)
        self._builders = self._methods.list_builders(formula_only=formula_only)
        self._replays: dict[int, _Replay] = {}
        self._set_conversion(partial(convert_to_rising, scale), -1 if scale.falls else 1)

    def convert_heights(self, convert: Callable[[Floats], Floats]) -> HandWorkings:
        """Return the same workings, with `convert(heights)` written instead of the scale's.

        `convert` must preserve order. Its argument has the merges along axis 1.
        """
        converted = copy(self)
        converted._set_conversion(convert, 1)
        return converted

    def explain_merges(self, *, allow_coarse: bool = True) -> Explanation:
        """Return what the baseline workings explain, with the best one of the other workings.

        A baseline keeps three digits or more, and may explain any merge alone. Any other working
        must explain more of the merges, taken together, than all the baselines do. A coarse one
        must also explain as many of the heights, and at least one.
        """
        is_blank = np.isnan(self._merges.written)
        perfect_score = 2 * len(is_blank) - is_blank.sum()
        pairs = heights = np.zeros(len(is_blank), dtype=bool)
        for matches in self._iterate_matches():
            pairs = pairs | matches.pairs[:, matches.variants.is_baseline, 0].any(axis=1)
            heights = heights | matches.heights[:, matches.variants.is_baseline, 0].any(axis=1)
            if pairs.sum() + heights.sum() == perfect_score:
                return Explanation(pairs, heights)
            is_perfect = (matches.pairs & (matches.heights | is_blank[:, None, None])).all(axis=0)
            if allow_coarse and not is_blank.all() and is_perfect.any():
                is_coarse = bool(self._flag_coarse(matches.variants)[is_perfect].all())
                return Explanation(np.ones_like(is_blank), ~is_blank, is_coarse)

        best = Explanation(pairs, heights)
        best_score = float(best.count_matches())
        for matches in self._iterate_matches():
            coarse = self._flag_coarse(matches.variants)
            height_counts = matches.heights.sum(axis=0)
            is_eligible = ~coarse | (allow_coarse & (height_counts >= max(int(heights.sum()), 1)))
            # Of two workings that explain equally many, the one with three digits is preferred.
            scores = is_eligible * (matches.pairs.sum(axis=0) + height_counts - coarse / 2)
            variant, reading = np.unravel_index(scores.argmax(), scores.shape)
            if scores[variant, reading] > best_score:
                best_score = scores[variant, reading]
                best = Explanation(
                    pairs | matches.pairs[:, variant, reading],
                    heights | matches.heights[:, variant, reading],
                    bool(coarse[variant, reading]),
                )
        return best

    def explain_rounded_heights(self) -> Bools:
        """Return which heights are a baseline's height, rounded to the precision of the data."""
        return np.logical_or.reduce(
            [
                matches.heights[:, matches.variants.is_baseline].any(axis=(1, 2))
                for matches in self._iterate_matches()
            ]
        )

    def explain_single_merge(self, index: int) -> tuple[bool, bool]:
        """Return whether a coarse table gives one merge's height, and whether its pair as well.

        Among so many workings one is near most numbers by chance. So this takes only tables that
        are worked by the update formula and keep a decimal place. Pairs tie only if their own
        values round to one number.
        """
        formula_count = len(self._methods.list_builders(formula_only=True))
        gives_height = gives_both = False
        for matches in islice(self._iterate_matches(), 1 + formula_count):
            keeps_decimal = np.maximum(matches.variants.coarse_unit[:, None], self._readings) < 1
            is_match = matches.heights[index] & keeps_decimal
            gives_height |= bool(is_match.any())
            gives_both |= bool(
                (is_match & matches.pairs[index])[matches.variants.is_baseline].any()
            )
        return gives_height, gives_both

    def explain_cut(self, groups: Sequence[Hashable], height: float | None = None) -> bool:
        """Return whether a working that continues the merges reaches the partition `groups`.

        With `height`, which is on the scale shown, a cut there must give that partition.
        """
        labels = np.array([groups.index(group) for group in groups])
        step_count = len(groups) - len(set(groups))
        is_allowed = labels[:, None] == labels
        limit = np.inf if height is None else self._sign * height

        def is_within_cut(tables: HandTables, pair: Pair) -> Bools:
            first, second = (tables.indices[cluster] for cluster in pair)
            lower = self._read_heights(tables.get_bounds(*pair))[0]
            return np.asarray(is_allowed[first, second] & is_at_most(lower, limit))

        for tables, mask in self._search_tables(step_count, is_within_cut):
            if len(tables.indices) == len(groups) - step_count:
                if height is None or len(tables.indices) == 1:
                    return True
                following = self._merges.pairs[step_count:]
                bounds = tables.get_bounds(*following[0]) if following else tables.compute_minimum()
                if (mask & ~is_at_most(self._read_heights(bounds)[1], limit)).any():
                    return True
        return False

    def explain_join(self, rows: Pair, written: float) -> bool:
        """Return whether a working that continues the merges joins two `rows` at that height."""

        def precedes_join(tables: HandTables, pair: Pair) -> Bools:
            indices = {tables.indices[cluster] for cluster in pair}
            return np.asarray(indices != set(tables.cluster_indices[list(rows)].tolist()))

        step_count = self._n - 1
        for tables, mask in self._search_tables(step_count, precedes_join):
            for pair, pair_mask in self._list_next_merges(tables, mask):
                if not precedes_join(tables, pair):
                    bounds = self._read_heights(tables.get_bounds(*pair))
                    if (pair_mask & self._match_heights(bounds, written)).any():
                        return True
        return False

    def _set_conversion(self, convert: Callable[[Floats], Floats], sign: int) -> None:
        self._convert, self._sign = convert, sign
        self._matches: dict[int, _Matches] = {}
        scale = TableScale(lambda entries: self._convert_entries(entries[None])[0], np.asarray)
        # The unit to which each reading rounds. The first is 0, for three digits or more.
        self._readings = np.array([0.0, *self._methods.list_coarse_units(scale)])
        self._precise_heights = self._find_precise_heights()

    def _flag_coarse(self, variants: Variants) -> Bools:
        return np.asarray(variants.coarse_unit[:, None] + self._readings > 0)

    def _flag_readable(self, variants: Variants) -> Bools:
        units = variants.grid_unit[:, None]
        return np.asarray((units == 0) | (units == self._readings))

    def _convert_entries(self, entries: Floats) -> Floats:
        return self._convert(self._linkage.height(entries))

    def _read_heights(self, entries: Floats) -> Floats:
        """Return the bounds of the heights written for `entries`, with a last axis of readings."""
        heights = self._convert_entries(entries)[..., None].repeat(len(self._readings), axis=-1)
        return Rounding(self._readings, self._readings == 0).round_bounds(heights)

    def _match_heights(self, bounds: Floats, written: Floats | float) -> Bools:
        value = self._sign * np.asarray(written)
        is_fine = self._readings == 0
        is_on_grid = is_fine | is_multiple(value, np.where(is_fine, 1, self._readings))
        return np.asarray(is_on_grid & is_at_most(bounds[0], value) & is_at_most(value, bounds[1]))

    def _iterate_matches(self) -> Iterator[_Matches]:
        """Yield the matches of the exact heights, then of each method, each computed once."""
        for index in range(-1, len(self._builders)):
            if index not in self._replays:
                self._replays[index] = self._replay_merges(index)
            if index not in self._matches:
                self._matches[index] = self._match_replay(self._replays[index])
            yield self._matches[index]

    def _match_replay(self, replay: _Replay) -> _Matches:
        bounds, is_readable = (
            self._read_heights(replay.entries),
            self._flag_readable(replay.variants),
        )
        pairs = is_at_most(bounds[0, :, 0], self._read_heights(replay.minima)[1])
        heights = self._match_heights(bounds, self._merges.written[:, None, None, None]).any(axis=1)
        # A height that is more precise than a working is no evidence against that working. But a
        # coarse working does not make a tie of the pair in that same row.
        is_coarse = self._flag_coarse(replay.variants)
        fits_fine, fits_coarse = (flags[:, None, None] for flags in self._precise_heights)
        is_closest = (key(self._merges.exact) <= key(self._merges.minima))[:, None, None]
        pairs = pairs & (heights | is_closest | ~(is_coarse & fits_coarse))
        heights = heights | np.where(is_coarse, fits_coarse, fits_fine)
        return _Matches(pairs & is_readable, heights & is_readable, replay.variants)

    def _find_precise_heights(self) -> tuple[Bools, Bools]:
        """Return which heights are compatible with every three-digit working, and every coarse one.

        The first are exact, or right to over three digits. The second are both, such as √5.
        """
        written = self._sign * self._merges.written
        exact = self._convert(make_bounds(self._merges.exact)[..., None])[..., 0]
        lower, upper = OPTIONAL.round_bounds(exact)
        is_long = ~is_multiple(written, THREE_DIGITS.compute_units(np.nan_to_num(written)))
        is_exact = key(written) == key(exact[0])
        is_right = is_at_most(lower, written) & is_at_most(written, upper)
        return is_exact | (is_long & is_right), is_exact & is_long

    def _replay_merges(self, index: int) -> _Replay:
        """Make the student's merges by the method at `index`, or exactly if `index` is −1."""
        merges = self._merges
        if index < 0:
            entries, minima = (
                make_bounds(self._linkage.entries_of(heights))[..., None]
                for heights in (merges.exact, merges.minima)
            )
            variants = Variants(np.array([True]), coarse_unit=np.zeros(1), grid_unit=np.zeros(1))
            return _Replay(entries[:, :, None], minima, variants)
        checkpoint()
        tables = self._builders[index]()
        intervals, smallest = [], []
        for step, pair in enumerate(merges.pairs):
            if step:
                tables.merge_clusters(*merges.pairs[step - 1])
            if step >= len(merges.pairs) - len(merges.written):
                intervals.append(tables.split_bounds(*pair))
                smallest.append(tables.compute_minimum())
        if not intervals:
            empty = np.empty((2, 0, tables.entries.shape[-1]))
            return _Replay(empty[:, :, None], empty, tables.variants)
        return _Replay(np.stack(intervals, axis=1), np.stack(smallest, axis=1), tables.variants)

    def _iterate_masks(self) -> Iterator[Bools]:
        """Yield for each method its baselines, and the workings that explain the right merges."""
        explanation = self.explain_merges()
        for matches in islice(self._iterate_matches(), 1, None):
            mask = self._flag_readable(matches.variants) & matches.pairs[explanation.pairs].all(
                axis=0
            )
            mask &= matches.heights[explanation.heights].all(axis=0)
            mask[matches.variants.is_baseline, 0] = True
            yield mask

    def _search_tables(
        self, step_count: int, is_permitted: Callable[[HandTables, Pair], Bools]
    ) -> Iterator[tuple[HandTables, Bools]]:
        """Yield the tables that permitted merges reach, depth first, with the workings that do."""
        masks = list(self._iterate_masks())
        # The order of independent merges affects only how later entries round, so one order is
        # tried first. It has no effect where entries are only copied.
        is_copied = self._linkage.pool in (np.minimum, np.maximum)
        for all_orders in (False,) if is_copied else (False, True):
            for build, mask in zip(self._builders, masks, strict=True):
                if mask.any():
                    states = self._walk_tables(build(), mask, step_count, is_permitted, all_orders)
                    yield from islice(states, _MAX_SEARCH_STATES)
            if len(self._merges.pairs) >= step_count:
                break

    def _walk_tables(
        self,
        start: HandTables,
        mask: Bools,
        step_count: int,
        is_permitted: Callable[[HandTables, Pair], Bools],
        all_orders: bool,
    ) -> Iterator[tuple[HandTables, Bools]]:
        stack: list[tuple[HandTables, Pair | None, Bools]] = [(start, None, mask)]
        visited: dict[Hashable, Bools] = {}
        while stack:
            checkpoint()
            tables, pair, mask = stack.pop()
            if pair:
                tables = tables.copy_state()
                tables.merge_clusters(*pair)
            entries = tables.entries[:, tables.is_pair & all_orders][..., mask.any(axis=1)]
            state = tables.cluster_indices.tobytes(), hash(key(entries).tobytes())
            covered = visited.setdefault(state, np.zeros_like(mask))
            if (mask & ~covered).any():
                covered |= mask
                yield tables, mask
                if self._n - len(tables.indices) < step_count:
                    stack += reversed(self._list_branches(tables, mask, is_permitted, all_orders))

    def _list_branches(
        self,
        tables: HandTables,
        mask: Bools,
        is_permitted: Callable[[HandTables, Pair], Bools],
        all_orders: bool,
    ) -> list[tuple[HandTables, Pair, Bools]]:
        candidates = self._list_next_merges(tables, mask)
        clusters = [cluster for pair, _ in candidates for cluster in pair]
        branches = []
        for pair, pair_mask in candidates:
            branch = tables, pair, pair_mask & is_permitted(tables, pair)
            # A pair that shares no cluster with another candidate is merged in every order.
            is_independent = all(clusters.count(cluster) == 1 for cluster in pair)
            if is_independent and not all_orders and (branch[2] == mask).all():
                return [branch]
            if branch[2].any():
                branches.append(branch)
        return branches

    def _list_next_merges(self, tables: HandTables, mask: Bools) -> list[tuple[Pair, Bools]]:
        """Return the student's next pair, or else each pair that is closest in some working."""
        if following := self._merges.pairs[self._n - len(tables.indices) :]:
            return [(following[0], mask)]
        lower, upper = self._read_heights(tables.entries[:, tables.is_pair])
        is_closest = mask & is_at_most(lower, upper.min(axis=0))
        ids = {index: cluster for cluster, index in tables.indices.items()}
        pairs = np.argwhere(tables.is_pair).tolist()
        candidates = np.flatnonzero(is_closest.any(axis=(1, 2))).tolist()
        return [
            ((ids[pairs[index][0]], ids[pairs[index][1]]), is_closest[index])
            for index in sorted(candidates, key=lambda index: lower[index, 0, 0])
        ]
