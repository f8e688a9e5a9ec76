"""Which row of a table of points, if any, holds the titles."""

import math
import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from hclust_core.arrays import Bools, Floats

from ..block import Block
from ..errors import Fix, Question
from ..margins import is_comment
from ..numbers import YES_OR_NO, is_number, is_text, is_word, value_of
from ..options import Options
from ..packed import Row, column_of
from ..phrases import joined, quoted
from ..vocabulary import is_caption, is_corner, plain, shape_of

_UNITS = re.compile(r"\W*(?:units?|einheit|unites?)?\W*|[(\[].*[)\]]", re.IGNORECASE)
_ROWS_COMPARED = 200


@dataclass(frozen=True)
class Heading:
    """The titles, their line `at` if there are any, and the line of the `first` data."""

    titles: Row
    at: int | None
    first: int


def heading_of(block: Block, options: Options) -> Heading:
    """Find the titles. Asks if the first row has numbers that could be titles."""
    if worded := worded_titles(block):
        assert worded.at is not None
        return Heading([], None, worded.at) if options.header is False else worded
    start = block.start
    if _may_be_short_titles(block):
        if options.header is None:
            raise _titles_or(block.captions[-1], "a caption", options, is_assumed=True)
        if options.header:
            return Heading(["", *block.row(start - 1)], start - 1, start)
    if start and options.header is not True and _is_a_name(block, start - 1):
        return Heading([], None, start - 1)
    has_titles = _is_heading(block, options) if options.header is None else options.header
    if has_titles:
        return Heading(_aligned(block.row(start), block, start + 1), start, start + 1)
    return Heading([], None, start)


def _may_be_short_titles(block: Block) -> bool:
    """Whether a line of words, one too few, may be R's titles above rows named by numbers."""
    at = block.start - 1
    if at < 0 or block.separator != " " or not 1 < len(block.row(at)) == block.width - 1:
        return False
    if block.row(at)[0] == str(len(block.body)):  # it gives the table's size
        return False
    is_distinct = len(set(column_of(block.body, 0))) == len(block.body)
    return is_distinct and not (is_caption(block.captions[at]) or is_comment(block.lines[at]))


def _titles_or(row: str, other: str, options: Options, *, is_assumed: bool) -> Question:
    titles = Fix("The first row is titles", replace(options, header=True))
    not_titles = Fix(f"The first row is {other}", replace(options, header=False))
    return Question(
        f"The first row, {quoted(row)}, could be titles or {other}.",
        titles,
        not_titles,
        assumed=titles if is_assumed else not_titles,
    )


def worded_titles(block: Block) -> Heading | None:
    """The fullest line above the body that has words where the body has numbers."""
    best, found = (False, 0), None
    for at in range(block.start):
        is_plain = not _is_commented_out(block, at)
        row = block.row(at) if is_plain else _uncommented(block.row(at))
        row = _aligned(row, block, block.start)
        rank = is_plain, min(block.width, _count_titles(row))
        is_better = rank > best or (rank == best and _wins_a_tie(row, block))
        if is_better and _covers_the_numbers(row, block, is_plain=is_plain):
            best, found = rank, Heading(row, at, at + 1)
    if found is None:
        return None
    first = found.first
    while first < block.start and (
        is_comment(block.lines[first]) or _is_units(block.row(first), block)
    ):
        first += 1
    return replace(found, first=first)


def _is_commented_out(block: Block, at: int) -> bool:
    row = block.row(at)
    is_number_sign = row[0] == "#" and len(row) == block.width  # the title of an ID
    return is_comment(block.lines[at]) and not is_number_sign


def _uncommented(row: Row) -> Row:
    """NumPy writes its titles as a comment."""
    first = row[0].lstrip("#/ ")
    return [first, *row[1:]] if first else row[1:]


def _count_titles(row: Row) -> int:
    """A blank above the names counts as one."""
    return sum(1 for at, cell in enumerate(row) if cell or at == 0)


def _wins_a_tie(row: Row, block: Block) -> bool:
    """Of two lines as full, the second is units; but words with spaces may be a caption."""
    return block.separator == " " or block.width == 1 or not _is_units(row, block)


def _covers_the_numbers(row: Row, block: Block, *, is_plain: bool) -> bool:
    margins = block.margins
    cells = margins.in_numeric_columns(row) if margins.numeric else row
    if block.separator == " " or not is_plain:
        return len(row) == margins.width and any(cells)
    if len(row) == 1 and margins.width > 1:
        return False
    if sum(map(bool, row)) == 1 and len(margins.numeric) > 1:
        return False
    return 2 * sum(map(bool, cells)) >= max(1, len(margins.numeric))


def _is_units(row: Row, block: Block) -> bool:
    """Whether a line of words has no name of its own, as a row of data would."""
    names = [cell for at, cell in enumerate(row) if at not in block.margins.numeric]
    return bool(_UNITS.fullmatch(names[0])) if names else not all(map(_is_answer, row))


def _is_answer(cell: str) -> bool:
    return cell.lower() in YES_OR_NO


def _is_a_name(block: Block, at: int) -> bool:
    """Whether a lone word above the body is a code like those below: a row with no values."""
    shapes = {shape_of(row[0]) for row in block.sample}
    cell = block.row(at)[0]
    return _is_code(cell) and 0 in block.text_columns and shapes == {shape_of(cell)}


def _is_code(name: str) -> bool:
    return len(name) == 1 or any(map(str.isdigit, name))


def _aligned(titles: Row, block: Block, first: int) -> Row:
    """With a blank for the row names, to which R gives no title."""
    if len(titles) != block.margins.width - 1 or not titles:
        return titles
    names = column_of(block.lines[first:], 0)
    numbers = [int(name) for name in names if name.isdecimal() and len(name) < 10]
    is_counted = numbers == [*range(1, len(names) + 1)] or numbers == [*range(len(names))]
    is_named = 0 in block.text_columns or 2 * sum(map(is_text, names[:20])) > len(names[:20])
    if len(titles) == 1:
        return ["", *titles] if is_counted and len(names) > 2 and " " not in titles[0] else titles
    is_subset = len(numbers) == len(names) and block.separator != " "
    has_names = is_counted or is_named or (is_subset and len(set(names)) == len(names))
    return ["", *titles] if has_names else titles


def _is_heading(block: Block, options: Options) -> bool:
    """Whether the first row with numbers holds titles, such as years or doses."""
    if len(block.body) < 2 or block.width < 2:
        return False
    row = _aligned(block.row(block.start), block, block.start + 1)
    cells = block.margins.in_numeric_columns(row)
    is_blank_corner = not row[0] and 0 not in block.margins.numeric
    words = sum(is_word(cell) and not _is_answer(cell) for cell in cells)
    numeric = [at for at in block.margins.numeric if at < block.width]  # a note may be wider
    below = block.values(block.start + 1)[:_ROWS_COMPARED, numeric]
    if not np.isfinite(below).any():
        return not any(map(is_number, row))
    has_usual_corner = len(row[0]) > 1 and is_corner(row[0])
    if (has_usual_corner and words) or 2 * words > len(cells):
        return True
    numbers = [value_of(cell, block.decimal) for cell in cells if is_number(cell)]
    clues = _ladder_clues(numbers, below) + _corner_clues(row[0], block)
    is_blank_over_numbers = not row[0] and 0 in block.margins.numeric
    if clues > 0 and is_blank_over_numbers and len(numbers) == len(cells) - 1:
        index = column_of(block.body[1:], 0)
        if len(set(index)) == len(index):  # as pandas writes it
            clues += 2
    if clues >= 3:
        return True
    if clues == 2 or words or is_blank_corner:
        raise _titles_or(joined(row), "data", options, is_assumed=is_corner(row[0]))
    return False


def _ladder_clues(numbers: list[float], below: Floats) -> int:
    """Titles that are numbers climb or fall, often evenly, and are unlike the values below."""
    steps = [b - a for a, b in pairwise(numbers)]
    if not steps or not (min(steps) > 0 or max(steps) < 0):
        return 0
    is_whole = all(each.is_integer() for each in numbers if math.isfinite(each))
    is_even = _is_even(numbers)
    if not (is_whole or is_even) and _mostly_slope(below, np.sign(steps[0])):
        return 0
    below = below[np.isfinite(below)]
    if is_whole and _are_years(np.array(numbers)).all():
        return 1 if _are_years(below).mean() > 0.2 else 3
    is_over_fractions = is_whole and (below != np.round(below)).mean() > 0.8
    if len(numbers) == 2:
        return 2 if is_over_fractions and numbers == [0, 1] else 1
    if is_even and len(below) > len(numbers) >= 6:
        return 3
    is_homework = len(numbers) <= 4 and is_whole and 0 <= min(numbers) <= max(numbers) <= 10
    return 2 if is_over_fractions or (is_even and not is_homework) else 1


def _is_even(numbers: list[float]) -> bool:
    """Whether they go by equal steps, or by equal factors as doses do."""
    steps = np.diff(numbers)
    ratios = [b / a for a, b in pairwise(numbers) if a]
    return np.allclose(steps, steps[0]) or (len(ratios) > 2 and np.allclose(ratios, ratios[0]))


def _mostly_slope(rows: Floats, direction: float) -> bool:
    """Whether a fair share of the rows climb, or fall, all the way too."""
    return bool((np.sign(np.diff(rows)) == direction).all(axis=1).mean() >= 0.25)


def _are_years(values: Floats) -> Bools:
    return (values >= 1800) & (values <= 2100)


def _corner_clues(corner: str, block: Block) -> int:
    """A first title says what the rows are, or at least is unlike their names."""
    if not corner:
        return 0 if 0 in block.margins.numeric else 2
    names = column_of(block.body[1:_ROWS_COMPARED], 0)
    if is_number(corner) or corner in names:
        return 0
    if len(corner) > 1 and is_corner(corner):
        is_plainly_a_title = re.search(r"\b(?:id|names?|index|row)\b", plain(corner))
        return 3 if is_plainly_a_title else 2
    shapes = {shape_of(name) for name in names}
    if shape_of(corner) in shapes:
        return -1 if _is_code(corner) else 0
    return 1 if len(shapes) == 1 and len(names) > 2 else 0
