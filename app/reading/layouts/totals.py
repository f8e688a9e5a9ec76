"""Rows that are plainly totals: they are labelled so, and their numbers bear it out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from hclust_core.arrays import Floats

from ..errors import Fix, Question
from ..grid import Grid
from ..options import Options
from ..packed import cells_of
from ..phrases import quoted

_TOTAL = r"(?:grand |column )?(?:totals?|totale|sum|summe|somme|suma|gesamt|insgesamt)"


def _count(values: Floats, axis: int) -> Any:
    return np.isfinite(values).sum(axis=axis)


def _standard_error(values: Floats, axis: int) -> Any:
    return np.nanstd(values, axis=axis, ddof=1) / np.sqrt(_count(values, axis))


_STATISTICS: dict[str, Sequence[Callable[..., Any]]] = {
    f"{_TOTAL}|all|overall|": (np.nansum, np.nanmean),
    f"(?:{_TOTAL}|all) .+": (np.nansum,),
    "(?:overall )?(?:means?|averages?|avg|mittelwert|moyenne|media)": (np.nanmean,),
    "median": (np.nanmedian,),
    "min|minimum": (np.nanmin,),
    "max|maximum": (np.nanmax,),
    "sd|st ?d(?: ?dev)?|stdev|standard deviation": (partial(np.nanstd, ddof=1), np.nanstd),
    "var|variance": (partial(np.nanvar, ddof=1), np.nanvar),
    "se|sem|st(?:d|andard) error": (_standard_error,),
    "n|count": (_count,),
}
_LABEL = re.compile("|".join(_STATISTICS))
_MOST_TOTALS, _LONGEST_LABEL = 7, 100


def _plain(name: str) -> str:
    return re.sub(r"[.:]|\s*\(.*\)", "", name[:_LONGEST_LABEL]).lower()


def says_total(name: str) -> bool:
    """Whether a row's name or a column's title is a word for a total."""
    return bool(re.fullmatch(_TOTAL, _plain(name)))


def labelled_totals(lines: Sequence[str]) -> dict[int, str]:
    """By index, the labels of the first row and the last rows if they sound like totals."""

    def name(at: int) -> str | None:
        row = cells_of(lines[at])
        named = next((cell for cell in row[:3] if cell and _LABEL.fullmatch(_plain(cell))), None)
        is_unnamed = not row[0] and at == len(lines) - 1 and bool(cells_of(lines[0])[0])
        return "" if named is None and is_unnamed else named

    found = {}
    for at in reversed(range(max(2, len(lines) - _MOST_TOTALS), len(lines))):
        if (label := name(at)) is None:
            break
        found[at] = label
    if len(lines) - len(found) > 2 and (label := name(0)):
        found[0] = label
    return dict(sorted(found.items()))


def totals_among(
    suspects: dict[int, str], values: Floats, grid: Grid, options: Options
) -> list[int]:
    """Those that sum up the other rows. Asks about a last row that is called a total in vain."""
    if not suspects or not values.size:
        return []
    others = np.delete(values, list(suspects), axis=0)
    totals = []
    for at, name in suspects.items():
        if at + 1 in (*options.keep_rows, *options.skip_rows):
            continue
        if _sums_up(values[at], others, name):
            totals.append(at)
        elif at and says_total(name):
            skip = Fix("Leave it out", replace(options, skip_rows=(*options.skip_rows, at + 1)))
            raise Question(
                f"The row {quoted(name)} is not the total of the others. Is it an observation?",
                skip,
                Fix("Keep it", replace(options, keep_rows=(*options.keep_rows, at + 1))),
                grid=grid,
                assumed=skip,
            )
        elif at:  # such as Max, or SE for Sweden: an observation, which later totals include
            others = np.vstack([others, values[at]])
    return totals


def _sums_up(row: Floats, others: Floats, name: str) -> bool:
    """To the digits given. Some columns of a total may hold a mean or a rate instead."""
    given = np.isfinite(row) & (_count(others, axis=0) > 1)
    row, others = row[given], np.where(np.isfinite(others), others, np.nan)[:, given]
    if not row.size or (not name and (row.size < 2 or len(others) < 3)):
        return False
    places = next((at for at in range(12) if (np.round(row, at) == row).all()), 12)
    slack = 0.51 * 10.0**-places + 1e-3 * np.abs(row)
    statistics = next(each for key, each in _STATISTICS.items() if re.fullmatch(key, _plain(name)))
    fits = [np.abs(each(others, axis=0) - row) <= slack for each in statistics]
    if not name:
        return bool(fits[0].all())
    if len(name) <= 2 and name.upper() != "SD":  # N and SE are ordinary names too
        return bool(row.size > 1 and fits[0].all())
    return bool(2 * np.any(fits, axis=0).sum() > row.size or (len(fits) > 1 and fits[0].any()))
