"""The numbers in many cells at once. NaN stands for a missing cell, and infinity for text."""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from hclust_core.arrays import Floats
from hclust_core.interruption import checkpoint

from .numbers import YES_OR_NO, is_missing, value_of
from .packed import CELL_END

_CHARACTERS_AT_ONCE = 100_000


def values_in(lines: Sequence[str], columns: Sequence[int], decimal: str) -> Floats:
    """An array with a row for each line, and these columns."""
    values = np.empty((len(lines), len(columns)))
    if not values.size:
        return values
    height = max(1, _CHARACTERS_AT_ONCE // (len(lines[len(lines) // 2]) + 1))
    for start in range(0, len(lines), height):
        checkpoint()
        part = lines[start : start + height]
        try:
            values[start : start + height] = _plain_values(part, columns, decimal)
        except ValueError:  # so one odd cell slows only the lines around it
            values[start : start + height] = _parsed(part, columns, partial(_value, decimal))
    _read_yes_and_no(values, lines, columns)
    return values


def _plain_values(lines: Sequence[str], columns: Sequence[int], decimal: str) -> Floats:
    if decimal == ",":
        lines = [line.replace(".", "!").replace(",", ".") for line in lines]
    if not all(lines):
        raise ValueError("numpy would skip a blank line")
    return np.loadtxt(lines, delimiter=CELL_END, usecols=columns, comments=None, ndmin=2)


def _parsed(lines: Sequence[str], columns: Sequence[int], parse: Callable[[str], float]) -> Floats:
    last = max(columns) + 1
    padded = [
        line.replace("\n", " ").replace("\r", " ") + CELL_END * (last - line.count(CELL_END))
        for line in lines
    ]
    return np.loadtxt(
        padded, delimiter=CELL_END, usecols=columns, comments=None, ndmin=2, converters=cache(parse)
    )


def _value(decimal: str, cell: str) -> float:
    value = value_of(cell := cell.strip(), decimal)
    return math.inf if math.isnan(value) and not is_missing(cell) else value


def _yes_or_no(cell: str) -> float:
    return YES_OR_NO.get((cell := cell.strip()).lower(), math.nan if is_missing(cell) else math.inf)


def _read_yes_and_no(values: Floats, lines: Sequence[str], columns: Sequence[int]) -> None:
    """In columns that have no numbers, and mostly a yes or a no."""
    wordy = np.flatnonzero(~np.isfinite(values[0]))
    wordy = wordy[~np.isfinite(values[:, wordy]).any(axis=0) & np.isinf(values[:, wordy]).any(0)]
    if wordy.size:
        answers = _parsed(lines, [columns[at] for at in wordy.tolist()], _yes_or_no)
        fits = np.isfinite(answers).sum(axis=0) >= 3 * np.isinf(answers).sum(axis=0)
        values[:, wordy[fits]] = answers[:, fits]
