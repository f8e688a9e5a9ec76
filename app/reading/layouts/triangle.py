"""Half of a matrix, the lower or the upper, with or without its diagonal."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hclust_core.arrays import Ints

from ...text.wording import count
from ..block import Block
from ..errors import Fix, Question, ReadError, as_points
from ..grid import Cell, Grid
from ..options import Options
from ..packed import Row, column_of
from ..phrases import brief
from ..result import Reading
from ..vocabulary import is_caption, shape_of
from .fit import Evidence, Fit
from .frames import VOID, Frame, frames_of, key
from .matrix import Matrix, read_matrix


def triangle(block: Block, options: Options) -> Fit | None:
    """Fit a triangle. Clear if nearly each row has one value more than the last, or one fewer."""
    if len(block.body) > block.width + 4:
        return None
    shapes = [each for frame in frames_of(block, options) if (each := _staircase(frame))]
    if not shapes:
        return None
    whole = [each for each in shapes if not each.flaws.size] or shapes

    def read(max_rows: int | None) -> Reading:
        _check_first_column(whole, options)
        return read_matrix(whole[0].matrix(options), whole[0].frame.block, options, max_rows)

    return Fit(Evidence.CLEAR, read, "", [])


@dataclass(frozen=True, eq=False)
class _Staircase:
    """Each row's values span `starts` to `ends`. `lengths` is how many each should have."""

    frame: Frame
    starts: Ints
    ends: Ints
    lengths: Ints
    is_lower: bool

    @cached_property
    def flaws(self) -> Ints:
        """The rows that have too many values, or too few."""
        return np.flatnonzero(self.ends - self.starts != self.lengths)

    def matrix(self, options: Options) -> Matrix:
        """The half, laid into a square. Raises `ReadError` if a row has the wrong length."""
        self._check_lengths(options)
        m, frame = len(self.lengths), self.frame
        has_every_row = self.lengths.min() == 0 or self._has_diagonal(options)
        if has_every_row:
            self._check_no_row_is_lost(options)
        n = m if has_every_row else m + 1
        values = np.full((n, n), np.nan)
        down = n - m if self.is_lower else 0
        across = np.zeros(m, int) if self.is_lower else n - self.lengths
        for row, (start, end, at) in enumerate(zip(self.starts, self.ends, across, strict=True)):
            values[row + down, at : at + end - start] = frame.values[row, start:end]

        shown, grid = self._grid_with_first_item() if n > m else (0, frame.grid)

        def cell(row: int, column: int) -> Cell:
            row -= down
            return row + shown, frame.skip + int(self.starts[row] + column - across[row])

        half = "lower" if self.is_lower else "upper"
        return Matrix(values, self._names(n), grid, cell, half)

    def _check_lengths(self, options: Options) -> None:
        for row in self.flaws[:1].tolist():
            name = brief(self.frame.labels[row]) if self.frame.labels else row + 1
            found, wanted = int(self.ends[row] - self.starts[row]), int(self.lengths[row])
            shown, grid = self._grid_with_first_item()
            place = row + shown, self.frame.skip + int(self.ends[row]) - (found > wanted)
            raise ReadError(
                f"The table is a triangle, but row {name} has {count(found, 'value')} "
                f"and should have {wanted}.",
                as_points(options),
                grid=grid.with_faults(place),
            )

    def _check_no_row_is_lost(self, options: Options) -> None:
        frame, m = self.frame, len(self.lengths)
        labels, titles = {*map(key, frame.labels or ())}, frame.titles or []
        strays = [title for title in titles[m:] if key(title) not in labels]
        if strays and self.is_lower and {*map(key, titles[:m])} == labels:
            raise ReadError(
                f"The table is a triangle, but the column {brief(strays[0])} has no row.",
                as_points(options),
                grid=frame.grid,
            )

    def _grid_with_first_item(self) -> tuple[int, Grid]:
        """How many rows it has above the frame's, and the grid."""
        frame = self.frame
        if not self._lone_name or self.lengths.min() == 0:
            return 0, frame.grid
        if frame.titles_at == frame.first - 1:
            frame = replace(frame, titles=None, titles_at=None)
        return 1, replace(frame, first=frame.first - 1).grid

    @cached_property
    def _lone_name(self) -> str | None:
        """The line just above a lower triangle, if it is the first item, which has no values."""
        frame = self.frame
        above = frame.first - 1
        is_titles = above == frame.titles_at and frame.shared
        if not (self.is_lower and frame.labels and above >= 0) or is_titles:
            return None
        name = frame.block.captions[above] if above < frame.block.start else ""
        stem, _, mark = name.rpartition(" ")
        if stem and mark in VOID and frame.block.row(frame.first)[-1] == mark:  # the diagonal
            name = stem
        is_alike = shape_of(name) in {*map(shape_of, frame.labels)} or (
            name.count(" ") <= max(label.count(" ") for label in frame.labels) + 1
            and max(map(len, frame.labels)) > 2
        )
        is_titled = key(name) in {*map(key, frame.titles or ())}
        return name if name and (is_titled or (is_alike and not is_caption(name))) else None

    def _has_diagonal(self, options: Options) -> bool:
        """Whether the longest edge is the diagonal, or lies beside one that was left out."""
        frame, m = self.frame, len(self.lengths)
        edge = frame.values[range(m), self.ends - 1 if self.is_lower else self.starts]
        if options.diagonal:
            return options.diagonal == "ignore"
        if m > 2 and (edge == 0).all():  # whatever the titles, whose words may have come apart
            return True
        if frame.shared:
            return {*map(key, frame.titles or ())} <= {*map(key, frame.labels or ())}
        items = len(frame.titles) if frame.titles and not frame.labels else 0
        if items == m + 1 or (items == m and frame.block.separator != " "):  # or it is a caption
            return items == m
        is_peak = (edge == np.nanmax(np.abs(frame.values))).all()
        is_similar = is_peak and (
            edge[0] in (1, 100) or options.kind in ("similarities", "percent")
        )
        if 2 * (edge == 0).sum() > m or (is_similar and options.kind != "distances"):
            return True
        if frame.labels is None or self._lone_name:
            return False
        which = "first" if self.is_lower else "last"
        kind = options.kind or "distances"
        absent = Fix(f"The {which} item has no row", options.as_kind(kind, diagonal="absent"))
        raise Question(
            f"The table is a triangle, and its diagonal is not 0. Either the diagonal is to be "
            f"ignored, or it was left out, along with the name of the {which} item.",
            Fix("Ignore the diagonal", options.as_kind(kind, diagonal="ignore")),
            absent,
            assumed=absent,
        )

    def _names(self, n: int) -> Row | None:
        labels, titles = self.frame.labels, self.frame.titles
        if labels is None:
            return titles if titles and len(titles) == n else None
        if len(labels) == n:
            return labels
        known = {*map(key, labels)}
        others = [title for title in titles or () if self.frame.shared and key(title) not in known]
        if self.is_lower:
            return [self._lone_name or (others[-1] if others else "(first)"), *labels]
        return [*labels, others[-1] if others else "(last)"]


def _staircase(frame: Frame) -> _Staircase | None:
    filled = ~np.isnan(frame.values)
    m, width = filled.shape
    if not width or m > width + 3:
        return None
    ends = np.where(filled.any(axis=1), width - filled[:, ::-1].argmax(axis=1), 0)
    starts = np.minimum(filled.argmax(axis=1), ends)
    counts, steps = ends - starts, np.arange(m)
    for is_lower, rank in ((True, steps), (False, steps[::-1])):
        shortest, fitting = Counter((counts - rank).tolist()).most_common(1)[0]
        if shortest in (0, 1) and (fitting == m or fitting >= max(3, 0.6 * m)):
            shape = _Staircase(frame, starts, ends, rank + shortest, is_lower)
            return shape if _is_more_than_chance(shape) else None
    return None


def _is_more_than_chance(shape: _Staircase) -> bool:
    frame, m = shape.frame, len(shape.lengths)
    titles = frame.titles or []
    if m == 1:  # R's print of a single pair
        return bool(frame.labels) and len(titles) in (1, 2) and frame.shared == len(titles) - 1 > 0
    if m == 2 and titles:  # it may be two points, one of which lacks a value
        return bool(frame.shared) if frame.labels else len(titles) == 3
    if shape.lengths.min() == 0 and m > 2 and not shape.flaws.size:
        rows = np.flatnonzero(shape.lengths)
        beside = frame.values[rows, (shape.ends - 1 if shape.is_lower else shape.starts)[rows]]
        return bool(beside.any())  # else that is the diagonal, and a row or a column is lost
    return True


def _check_first_column(shapes: list[_Staircase], options: Options) -> None:
    """With no titles to match, a first column of 1, 2, 3, 4… may be labels or distances."""
    frames = [each.frame for each in shapes if not each.flaws.size]
    if len(frames) < 2 or any(each.titles for each in frames) or len(shapes[0].lengths) < 4:
        return
    chosen = replace(options, kind=options.kind or "distances")
    values = Fix("They are values", chosen.with_role(0, "feature"))
    raise Question(
        f"The first column, {', '.join(column_of(frames[0].block.body[:3], 0))}…, "
        "could be labels or values.",
        Fix("They are labels", chosen.with_role(0, "name")),
        values,
        assumed=values,
    )
