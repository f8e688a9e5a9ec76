"""From the values of a matrix, in whatever layout they came, to distances."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hclust_core import InputError
from hclust_core.arrays import Bools, Floats
from hclust_core.checks import checked_matrix

from ..block import Block
from ..dataset import Dataset
from ..errors import Fix, Question, ReadError, as_points
from ..grid import Cell, Grid
from ..numbers import is_missing
from ..options import Options
from ..packed import Row
from ..phrases import brief, label, quoted
from ..result import Reading
from ..vocabulary import says_similarity

_ROUND_OFF = 1e-12
_TOPS = {"similarities": 1, "percent": 100}
_MOST_FAULTS = 8


@dataclass(frozen=True, eq=False)
class Matrix:
    """The values of a matrix, and where each came from.

    Attributes:
        values: (n, n), with NaN where nothing is given and infinity where there is text.
        cell: where an entry is in the grid, if it is there.
        half: "lower" or "upper", if the layout has only that one.
        layout: for the summary, if it is not a square or a triangle.
    """

    values: Floats
    names: Row | None
    grid: Grid
    cell: Callable[[int, int], Cell | None]
    half: str = ""
    layout: str = ""

    def name(self, at: int) -> str:
        """What a message calls an item."""
        return (self.names and brief(self.names[at])) or str(at + 1)

    def showing(self, *entries: tuple[int, int]) -> Grid:
        """The grid, with these entries marked for retyping."""
        cells = dict.fromkeys(self.cell(*each) for each in entries)
        return self.grid.with_faults(*(each for each in cells if each))


def agree(a: Floats, b: Floats) -> Bools:
    """R rounds each printed column separately, so the halves may differ in the seventh digit."""
    return np.asarray(np.isclose(a, b, rtol=1e-6, atol=_ROUND_OFF))


def kind_by_diagonal(values: Floats) -> str:
    """Distances have 0 or nothing there, and similarities their greatest value: 1 or 100."""
    diagonal = values.diagonal()
    if not (np.abs(diagonal) > _ROUND_OFF).any():
        return "distances"
    for kind, top in _TOPS.items():
        if np.allclose(diagonal, top, rtol=_ROUND_OFF, atol=0):
            return "" if (values[np.isfinite(values)] > top * (1 + _ROUND_OFF)).any() else kind
    return ""


def choices_for(matrix: Matrix, options: Options) -> list[Fix]:
    """The readings to offer for a symmetric table."""
    values = matrix.values
    if kind_by_diagonal(values):
        return [Fix("A matrix of distances", options.as_kind("distances"))]
    ignore = Fix(
        "Distances, ignoring the diagonal", options.as_kind("distances", diagonal="ignore")
    )
    if not (values.diagonal() >= np.nan_to_num(values, nan=-np.inf).max(axis=1)).all():
        return [ignore]
    from_max = Fix(
        "Similarities, as max − s", options.as_kind("similarities", subtract_from_max=True)
    )
    return [from_max, ignore] if len(values) > 2 else [from_max]


def read_matrix(matrix: Matrix, block: Block, options: Options, max_rows: int | None) -> Reading:
    """Read the distances. Raises `ReadError` at the first fault, or asks what the values are."""
    n = len(matrix.values)
    if max_rows is not None and n > max_rows:
        raise ReadError(f"The matrix has more than {max_rows:,} rows, which is the limit.")
    values, half = _filled(matrix, options)
    notes = block.notes_on(matrix.grid)
    if options.kind == "percent" and "percentages divided by 100" in notes:
        notes.remove("percentages divided by 100")
        values *= 100
    if options.diagonal == "ignore":
        np.fill_diagonal(values, np.nan)
        notes.insert(0, "diagonal ignored")
    kind = _kind(replace(matrix, values=values), block.captions, options)
    values = _symmetric(values, matrix, options)
    top = None if kind == "distances" else float(_top(values, kind, options))
    if top is not None:
        notes.insert(0, f"distances are {top:g} − s")
        values = np.maximum(top - values, 0)
    np.fill_diagonal(values, 0)
    try:
        values = checked_matrix(values, [*map(matrix.name, range(n))])
    except InputError as error:
        fixes = [as_points(options)]
        if -1 <= values.min() < 0 and values.max() <= 1:
            fixes.insert(0, Fix("They are similarities", options.as_kind("similarities")))
        negative = [(i, j) for i, j in np.argwhere(matrix.values < 0)[:_MOST_FAULTS].tolist()]
        raise ReadError(str(error), *fixes, grid=matrix.showing(*negative)) from None

    what = "distances" if kind == "distances" else "similarities"
    layout = matrix.layout or (half and f"its {half} triangle")
    head = f"A matrix of {what} between {n:,} items{layout and ', from '}{layout}"
    names = matrix.names and tuple(
        label(name) or str(at + 1) for at, name in enumerate(matrix.names)
    )
    dataset = Dataset(block.name, matrix=values, names=names or None)
    return Reading(dataset, "; ".join([head, *notes]), kind, matrix.grid, similarity_top=top)


def _filled(matrix: Matrix, options: Options) -> tuple[Floats, str]:
    """A copy with both halves filled, and the name of the half in use if only one was."""
    values, half = matrix.values, matrix.half
    if (values == values.T).all() and np.isfinite(values).all():
        return values.copy(), half
    below = np.tri(len(values), k=-1, dtype=bool)
    if not half:
        lower, upper = (np.nan_to_num(each[below], posinf=1).any() for each in (values, values.T))
        half = "" if lower == upper else "lower" if lower else "upper"
    unused = {"lower": below.T, "upper": below}.get(half, np.zeros_like(below))
    gaps = np.isinf(values) | (np.isnan(values) & ~unused & (below | below.T))
    if options.diagonal == "ignore":
        np.fill_diagonal(gaps, False)
    if gaps.any():
        raise _gap(matrix, [(i, j) for i, j in np.argwhere(gaps)[:_MOST_FAULTS].tolist()], options)
    return np.where(unused, values.T, values), half


def _symmetric(values: Floats, matrix: Matrix, options: Options) -> Floats:
    if (values == values.T).all():
        return values
    below = np.tri(len(values), k=-1, dtype=bool)
    for i, j in np.argwhere(~agree(values, values.T) & below.T)[:1].tolist():
        raise ReadError(
            f"The matrix is not symmetric: the value for {matrix.name(i)} and {matrix.name(j)} is "
            f"{values[i, j]:.12g} one way and {values[j, i]:.12g} the other.",
            as_points(options),
            grid=matrix.showing((i, j), (j, i)),
        )
    return np.maximum(values, values.T)


def _gap(matrix: Matrix, entries: list[tuple[int, int]], options: Options) -> ReadError:
    (i, j), grid = entries[0], matrix.showing(*entries)
    if place := matrix.cell(i, j):
        cell = "".join(grid.rows[place[0]][place[1] : place[1] + 1])
        fault = "is missing" if is_missing(cell) else f"holds {quoted(cell)}, which is not a number"
        message = f"In the matrix, row {matrix.name(i)}, column {matrix.name(j)} {fault}."
    else:
        message = f"The pair {matrix.name(i)} and {matrix.name(j)} is not listed."
    return ReadError(message, as_points(options), grid=grid)


def _kind(matrix: Matrix, captions: Sequence[str], options: Options) -> str:
    """What the values are. A matrix's diagonal tells, and failing that, its caption may."""
    values, grid = matrix.values, matrix.grid
    shown, diagonal = kind_by_diagonal(values), values.diagonal()
    if options.kind in _TOPS:
        return "percent" if shown == "percent" and not options.subtract_from_max else options.kind
    if not shown or (options.kind and shown != "distances"):
        odd = np.flatnonzero(np.abs(diagonal) > _ROUND_OFF)[:_MOST_FAULTS].tolist()
        ignore = Fix("Ignore the diagonal", options.as_kind("distances", diagonal="ignore"))
        raise Question(
            f"The diagonal must be 0 for distances, but for {matrix.name(odd[0])} it is "
            f"{diagonal[odd[0]]:.12g}.",
            *([ignore] if shown else choices_for(matrix, options)),
            as_points(options),
            grid=matrix.showing(*((at, at) for at in odd)) if len(odd) < len(values) else grid,
        )
    words = [*captions, *(grid.titles[-1:] if matrix.layout else ())]
    if (
        not options.kind
        and np.isnan(diagonal).all()
        and (said := [*filter(says_similarity, words)])
    ):
        kind = "similarities" if np.nanmax(values) <= 1 else "percent"
        distances = Fix("They are distances", options.as_kind("distances"))
        raise Question(
            f"{quoted(said[0])} suggests similarities, and no diagonal settles it.",
            Fix("They are similarities", options.as_kind(kind)),
            distances,
            assumed=distances,
        )
    return shown


def _top(values: Floats, kind: str, options: Options) -> float:
    """The similarity that is no distance at all."""
    largest = float(np.nanmax(values))
    if options.subtract_from_max:
        return largest
    if largest <= _TOPS[kind] * (1 + _ROUND_OFF):
        return _TOPS[kind]
    fixes = [Fix("Use max − s", options.as_kind("similarities", subtract_from_max=True))]
    if largest <= 100:
        fixes.insert(0, Fix("They are out of 100", options.as_kind("percent")))
    raise Question(
        f"The similarities reach {largest:g}, so {_TOPS[kind]} − s would be negative.",
        *fixes,
        as_points(options),
    )
