"""A full matrix, in which each pair stands twice."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from hclust_core.arrays import Floats, Ints

from ..block import Block
from ..errors import ReadError, as_points
from ..grid import Cell
from ..numbers import is_number
from ..options import Options
from ..packed import Row
from ..result import Reading
from .fit import Evidence, Fit
from .frames import Frame, frames_of, key
from .matrix import Matrix, agree, choices_for, kind_by_diagonal, read_matrix


def square(block: Block, options: Options) -> Fit | None:
    """Fit a full matrix. Clear if its names match, or it is symmetric with a plain diagonal."""
    if not block.width / 2 - 2 <= len(block.body) <= 2 * block.width + 2:
        return None
    fits = (fit for frame in frames_of(block, options) if (fit := _fit(frame, options)))
    return max(fits, key=lambda fit: fit.evidence, default=None)


def _fit(frame: Frame, options: Options) -> Fit | None:
    n, width = frame.values.shape
    titles = frame.titles if frame.titles and len(frame.titles) == n else None
    is_matched = frame.shared == n == len(titles or ())
    lengths = (~np.isnan(frame.values)).sum(axis=1)
    if n < 2 or _are_a_triangles(lengths):
        return None
    if n > 2 and (lengths == n - 1).all() and np.isnan(frame.values[:, n - 1 :]).all():
        columns = np.arange(n) - np.tri(n, k=-1, dtype=int).T  # spaces cannot mark a blank diagonal
        values = np.where(np.eye(n), np.nan, np.take_along_axis(frame.values, columns % width, 1))
        evidence = _evidence_with_no_diagonal(values, is_matched=is_matched)
    elif width == n:
        order = _order_of_columns(frame) if is_matched else range(n)
        columns = np.broadcast_to(order, (n, n))
        values = frame.values[:, columns[0]] if is_matched else frame.values
        are_unlike = bool(frame.labels and titles and not frame.shared)
        evidence = Evidence.FAINT if are_unlike and _has_chance_gaps(values) else _evidence(values)
    else:
        evidence = None
    if evidence is None:
        return _out_of_shape(frame, options)
    if is_matched and (evidence > Evidence.FAINT or not _are_positions(titles or [])):
        evidence = Evidence.CLEAR

    def cell(row: int, column: int) -> Cell:
        return row, frame.skip + int(columns[row, column])

    matrix = Matrix(values, frame.labels or titles, frame.grid, cell)
    return Fit(
        evidence,
        partial(read_matrix, matrix, frame.block, options),
        "The table is symmetric, as a matrix is.",
        choices_for(matrix, options),
    )


def _has_chance_gaps(values: Floats) -> bool:
    """Whether only the diagonal is missing, in a table whose halves mostly differ."""
    is_blank = np.array_equal(np.isnan(values), np.eye(len(values), dtype=bool))
    above = ~np.tri(len(values), dtype=bool)
    return is_blank and bool(agree(values[above], values.T[above]).mean() < 0.5)


def _are_a_triangles(lengths: Ints) -> bool:
    """Whether the rows are of all lengths."""
    if len(lengths) == 2:
        return lengths.sum() in (1, 3)
    return 2 * len({*lengths.tolist()}) > len(lengths) + 1


def _order_of_columns(frame: Frame) -> Sequence[int]:
    """For each row, the column that has its name."""
    place = {key(title): at for at, title in enumerate(frame.titles or ())}
    return [place[key(label)] for label in frame.labels or ()]


def _are_positions(titles: Row) -> bool:
    """Titles such as 1 or R's `[,1]` match the rows' numbers in any table."""
    return all(is_number(title.strip("[,]")) for title in titles)


def _evidence_with_no_diagonal(values: Floats, *, is_matched: bool) -> Evidence | None:
    n = len(values)
    if agree(values, values.T).sum() < n * (n - 1):
        return None
    if n > 3 or is_matched:
        return _evidence(values)
    are_digits = np.isin(np.nan_to_num(values), range(10)).all()  # three points of homework
    return Evidence.FAINT if are_digits else Evidence.POSSIBLE


def _evidence(values: Floats) -> Evidence:
    n, kind = len(values), kind_by_diagonal(values)
    if (values == values.T).all():
        return _evidence_of_symmetry(values, kind)
    above = ~np.tri(n, dtype=bool)
    upper, lower = values[above], values.T[above]
    halves = [np.nan_to_num(half, posinf=1) for half in (upper, lower)]
    if kind and halves[0].any() != halves[1].any():  # one half is blank, or all zeros
        is_plain = kind == "distances" or (n > 2 and (halves[0] + halves[1]).all())
        return Evidence.CLEAR if is_plain else Evidence.FAINT
    if agree(upper, lower).all():
        return _evidence_of_symmetry(values, kind)
    return Evidence.CLEAR if kind and _is_flawed_matrix(upper, lower, kind) else Evidence.FAINT


def _evidence_of_symmetry(values: Floats, kind: str) -> Evidence:
    n = len(values)
    if kind:
        return Evidence.CLEAR
    if n == 2:
        return Evidence.FAINT
    has_one_flaw = np.count_nonzero(np.nan_to_num(values.diagonal())) == 1
    is_full = np.count_nonzero(values) == n * (n - 1) + 1
    return Evidence.CLEAR if has_one_flaw and is_full else Evidence.POSSIBLE


def _is_flawed_matrix(upper: Floats, lower: Floats, kind: str) -> bool:
    """Whether halves that differ mostly agree, or have zeros on the diagonal and nowhere else."""
    same = agree(upper, lower)
    if 2 * (same & (upper != 0)).sum() > max(2, int(np.count_nonzero(upper))):
        return True
    is_beyond_chance = len(upper) > 3 or same.sum() == 2
    return bool(kind == "distances" and is_beyond_chance and upper.all() and lower.all())


def _out_of_shape(frame: Frame, options: Options) -> Fit | None:
    """Rows and columns with the same names are a matrix, even if one of either is lost."""
    labels, titles = frame.labels or [], frame.titles or []
    if frame.shared < 2 or 2 * frame.shared <= max(len(labels), len(titles)):
        return None
    if _are_positions(titles) or len(set(labels)) < len(labels):
        return None
    rows, columns = ({key(name): name for name in names} for names in (labels, titles))
    strays = [f"The row {rows[each]} has no column." for each in rows if each not in columns]
    strays += [f"The column {columns[each]} has no row." for each in columns if each not in rows]

    def read(_: int | None) -> Reading:
        raise ReadError(
            "Rows and columns share their names, as in a matrix, but the table is not square or "
            f"triangular. {strays[0] if strays else 'Is a value missing, or one too many?'}",
            as_points(options),
            grid=frame.grid,
        )

    return Fit(Evidence.CLEAR, read, "", [])
