"""The ways in which a matrix may lie in a block: with or without its titles and its labels."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hclust_core.arrays import Floats

from ..block import Block
from ..grid import Grid
from ..margins import is_comment
from ..numbers import YES_OR_NO, is_missing, is_number, is_text
from ..options import Options
from ..packed import Row, cells_of, column_of, padded
from ..vocabulary import is_corner

VOID = ("x", "X", "×", "*", "**", "***", "ID", "Inf", "inf", "∞")
"""Besides the usual marks for no value, these may fill a diagonal or an unused half."""


@dataclass(frozen=True, eq=False)
class Frame:
    """A matrix whose values start at the line `first`. `titles` lack the one above the labels."""

    block: Block
    first: int
    labels: Row | None
    titles: Row | None
    titles_at: int | None

    @property
    def skip(self) -> int:
        """How many columns come before the values."""
        return int(self.labels is not None)

    @cached_property
    def values(self) -> Floats:
        """The numbers, with NaN for none, and without any columns of notes at the right."""
        values = self.block.values(self.first)[:, self.skip :].copy()
        used = np.flatnonzero(np.isfinite(values).any(axis=0))
        values = values[:, : max(len(self.titles or ()), used[-1] + 1 if used.size else 0)]
        for at in np.flatnonzero(np.isinf(values).any(axis=1)).tolist():
            cells = padded(self.block.row(self.first + at)[self.skip :], values.shape[1])
            is_void = [cell in VOID or is_missing(cell) for cell in cells]
            values[at, is_void] = np.nan
        return values

    @cached_property
    def shared(self) -> int:
        """How many of the labels are among the titles."""
        return len({*map(key, self.labels or ())} & {*map(key, self.titles or ())})

    @cached_property
    def grid(self) -> Grid:
        """The cells to show."""
        width = self.values.shape[1]
        roles, titles = ["feature"] * width, self.titles or []
        if self.labels is not None:
            roles, titles = ["name", *roles], ["", *titles]
        roles += ["ignore"] * (self.block.width - len(roles))
        titles = padded(titles, len(roles)) if self.titles else []
        rows = range(self.first, len(self.block.lines))
        return replace(self.block.grid(rows, self.titles_at, titles, roles), is_matrix=True)


def key(name: str) -> str:
    """What a name keeps when R makes it a title: `New York` is `New.York`, and `1` is `X1`."""
    return re.sub(r"^X(?=\d)|[\W_]", "", name) or name


def frames_of(block: Block, options: Options) -> Iterator[Frame]:
    """The possible frames, likeliest first. None has a whole column of text among its values."""
    frames = _frames(_with_labels_first(block), options)
    return (each for each in frames if not np.isinf(each.values).all(axis=0).any())


def _with_labels_first(block: Block) -> Block:
    """If one column of text repeats the titles, the table with that one first and no other."""
    at = _line_of_titles(block)
    if at is None or not block.text_columns - {0} or len(block.row(at)) != block.width:
        return block
    titles = {*map(key, block.row(at))}
    for column in sorted(block.text_columns):
        if 2 * len(titles & {*map(key, column_of(block.body, column))}) > max(2, len(block.body)):
            numeric = (each for each in range(block.width) if each not in block.text_columns)
            return block.with_columns([column, *numeric])
    return block


def _frames(block: Block, options: Options) -> Iterator[Frame]:
    """Numbers are labels or titles only if they count up, or match."""
    start, role = block.start, dict(options.roles).get(0)
    column, top = column_of(block.body, 0), [*filter(None, block.row(start))]
    has_names = role == "name" or _are_words(column)
    worded = None if options.header is False else _line_of_titles(block)
    titles = None if worded is None else [*filter(None, block.row(worded))]
    top_may_be_titles = options.header is not False and len(column) > 1
    top_is_titles = top_may_be_titles and options.header is True and worded is None

    if top_is_titles or (top_may_be_titles and _repeats_the_labels(block, column[1:])):
        yield _labelled(block, start + 1, start)
    if not top_is_titles:
        if not has_names:
            yield Frame(block, start, None, titles, worded)
        if has_names or (role != "feature" and _may_be_labels(column, block, worded)):
            yield _labelled(block, start, worded)
    # One title alone, as SPSS puts over its numbered columns, leaves room for a row of them.
    is_numbered = len(titles or ()) < 2 and _counts_up(top[1:] if top and is_text(top[0]) else top)
    if top_is_titles or (top_may_be_titles and is_numbered):
        if has_names or (role != "feature" and column[1:] == top):
            yield _labelled(block, start + 1, start)
        if not has_names:
            yield Frame(block, start + 1, None, top, start)


def _are_words(cells: Row) -> bool:
    are_values = {cell.lower() for cell in cells} <= {*YES_OR_NO, *VOID, ""}
    return 2 * sum(map(is_text, cells)) >= len(cells) and not are_values


def _may_be_labels(numbers: Row, block: Block, titles_at: int | None) -> bool:
    """Whether a first column counts up, has a title as labels do, or shares any with the titles."""
    if _counts_up(numbers):
        return True
    if titles_at is None:
        return False
    titles = block.row(titles_at)
    is_matched = not {*map(key, filter(None, titles))}.isdisjoint(map(key, numbers))
    return not titles[0] or is_corner(titles[0]) or is_matched


def _repeats_the_labels(block: Block, labels: Row) -> bool:
    """Whether the first row is titles. That of any symmetric table repeats its first column."""
    corner, *others = block.row(block.start)
    top, known = [*filter(None, [corner, *others])], {*map(key, labels)}
    if len(known) < len(labels) or sum(key(cell) in known for cell in top) < max(2, len(top) - 2):
        return False
    if is_number(corner) or corner.lower() in YES_OR_NO:
        return len(top) < block.width
    has_diagonal = is_number(cells_of(block.body[1], 2)[1])
    is_named = is_text(corner) and corner not in VOID
    return is_named or has_diagonal or (len(labels) > 2 and _counts_up(labels))


def _line_of_titles(block: Block) -> int | None:
    lines = [at for at in range(block.start) if not is_comment(block.lines[at])]
    sizes = {at: len({*block.row(at)} - {""}) for at in reversed(lines)}
    widest = max(sizes, key=lambda at: sizes[at], default=None)
    if widest is None or (sizes[widest] == 1 and block.row(widest)[0]):
        return None
    return widest


def _labelled(block: Block, first: int, titles_at: int | None) -> Frame:
    labels = column_of(block.lines[first:], 0)
    if titles_at is None:
        return Frame(block, first, labels, None, None)
    corner, *titles = block.row(titles_at)
    known = {*map(key, labels)}
    is_first_name = key(corner) in known and key(corner) not in {*map(key, titles)}
    is_short = len(titles) + 1 < block.width or first == titles_at + 2  # after a lone first name
    if corner and (is_first_name or (is_short and not is_corner(corner))):
        titles = [corner, *titles]
    return Frame(block, first, labels, [*filter(None, titles)], titles_at)


def _counts_up(cells: Row) -> bool:
    if len(cells) < 2 or not all(is_number(cell) and cell.isdecimal() for cell in cells):
        return False
    return any(cells == [str(at + first) for at in range(len(cells))] for first in (0, 1, 2))
