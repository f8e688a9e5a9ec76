"""A list of pairs: two items and their distance on each row."""

import math
import re
from functools import partial

import numpy as np

from ..block import Block, block_of_rows
from ..errors import Fix, Question, check_size
from ..grid import Cell
from ..options import Options
from ..packed import cells_of
from ..result import Reading
from ..vocabulary import says_distance, says_similarity
from .fit import Evidence, Fit
from .matrix import Matrix, agree, read_matrix
from .stacked import Stack, stack_of

_JOINED = re.compile(r"(\w+) ?[-–/] ?(\w+)|\w*\( ?(\w+) ?, ?(\w+) ?\)|d?([A-Z])([A-Z])")


def pair_list(block: Block, options: Options) -> Fit | None:
    """Fit a list of pairs. Clear if both columns name the same items, and not by numbers alone."""
    if not (stack := stack_of(block)):
        return None
    first, second = set(stack.first), set(stack.second)
    if 2 * len(first & second) < min(len(first), len(second)):
        return None
    is_titled = says_distance(stack.title(2)) or says_similarity(stack.title(2))
    if stack.worded == 2 or is_titled:
        is_clear = is_titled or stack.repeats <= len(stack.first) / 10 + 1
        evidence = Evidence.CLEAR if is_clear else Evidence.FAINT
    else:
        evidence = Evidence.POSSIBLE if _has_every_pair(stack, options) else Evidence.FAINT
    return Fit(
        evidence,
        partial(_read, stack, options),
        "The first two columns hold each pair of items, as a list of distances does.",
        [Fix("A list of pairs and their distances", options.as_kind("distances"))],
    )


def joined_pairs(block: Block, options: Options) -> Fit | None:
    """Fit pairs that are each one name: `A-B`, `AB` or `d(A, B)`. They may be mere names."""
    if block.width != 2 or 0 not in block.text_columns:
        return None
    rows = [["from", "to", "value"]]
    for name, value in (cells_of(line, 2) for line in block.body):
        if not (pair := _JOINED.fullmatch(name)):
            return None
        rows.append([*filter(None, pair.groups()), value])
    stack = stack_of(block_of_rows(rows, block, "two items in each name"))
    if not stack or len(stack.first) != math.comb(len({*stack.first, *stack.second}), 2):
        return None
    return Fit(
        Evidence.POSSIBLE,
        partial(_read, stack, options),
        "The names spell out each pair of items, as a list of distances does.",
        [Fix("A list of pairs and their distances", options.as_kind("distances"))],
    )


def _has_every_pair(stack: Stack, options: Options) -> bool:
    """Or all but a few. A grid of x, y and z has them all too, but is not symmetric."""
    n = len({*stack.first, *stack.second})
    pairs = {frozenset(each) for each in zip(stack.first, stack.second, strict=True)}
    listed = sum(len(each) == 2 for each in pairs)
    if (
        stack.repeats
        or (n < 4 and not options.kind)
        or listed < math.comb(n, 2) * (0.9 if n > 4 else 1)
    ):
        return False
    values = _matrix(stack).values
    return bool(agree(values, values.T)[np.isfinite(values)].all())


def _read(stack: Stack, options: Options, max_rows: int | None) -> Reading:
    stack.check_each_once(options)
    title = stack.title(2)
    is_explained = title.lower() in ("", "value") or says_distance(title) or says_similarity(title)
    matrix = _matrix(stack)
    if not (options.kind or is_explained) and np.isnan(matrix.values.diagonal()).all():
        points = Fix("One observation a row", options.as_kind("points"))
        raise Question(
            "The table lists pairs. Is its value a distance, or a similarity?",
            Fix("A distance", options.as_kind("distances")),
            Fix("A similarity", options.as_kind("similarities")),
            points,
            assumed=points,
        )
    return read_matrix(matrix, stack.block, options, max_rows)


def _matrix(stack: Stack) -> Matrix:
    pairs = zip(stack.first, stack.second, strict=True)
    names = list(dict.fromkeys(name for pair in pairs for name in pair))
    if all(name.isdecimal() and len(name) < 20 for name in names):
        names.sort(key=int)
    check_size(len(names), len(names), Options())
    place = {name: at for at, name in enumerate(names)}
    a, b = (np.array([place[name] for name in each]) for each in (stack.first, stack.second))
    rows = np.full((len(names), len(names)), -1, dtype=np.int32)
    rows[b, a] = np.arange(len(a))
    rows[a, b] = np.arange(len(a))  # where both ways are listed, each keeps its own row
    given = stack.block.values(stack.block.start)[:, stack.columns[2]]

    def cell(i: int, j: int) -> Cell | None:
        return (int(rows[i, j]), stack.columns[2]) if rows[i, j] >= 0 else None

    values = np.where(rows >= 0, given[rows], np.nan)
    return Matrix(values, names, stack.grid, cell, layout="a list of pairs")
