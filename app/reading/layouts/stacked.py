"""Tables with one value a row, which two labels identify: lists of pairs, and long tables."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from ..block import Block
from ..errors import ReadError, as_points
from ..grid import Grid
from ..numbers import YES_OR_NO, is_number, is_text
from ..options import Options
from ..packed import Row, column_of, padded
from ..phrases import brief
from ..vocabulary import says_distance, says_id
from .heading import worded_titles

_MOST_COLUMNS = 8
_MOST_UNSORTED = 1000  # rows; a longer list of numbered pairs comes from a loop, and so in order


@dataclass(frozen=True, eq=False)
class Stack:
    """A table of one value a row. `columns` are the two of labels, and then that of the values."""

    block: Block
    titles: Row
    titles_at: int | None
    columns: tuple[int, int, int]
    first: Row
    second: Row

    @cached_property
    def repeats(self) -> int:
        """How many rows have the labels of an earlier one."""
        return len(self.first) - len(set(zip(self.first, self.second, strict=True)))

    @property
    def worded(self) -> int:
        """How many of the two columns of labels are text, and not numbers."""
        return sum(is_text(each[0]) or is_text(each[-1]) for each in (self.first, self.second))

    def title(self, which: int) -> str:
        """The title of one of the three columns."""
        return self.titles[self.columns[which]] if self.titles else ""

    @cached_property
    def grid(self) -> Grid:
        """The cells to show."""
        block, roles = self.block, dict(zip(self.columns, ("name", "name", "feature"), strict=True))
        rows = range(block.start, len(block.lines))
        shown = [roles.get(at, "ignore") for at in range(block.width)]
        return replace(block.grid(rows, self.titles_at, self.titles, shown), is_matrix=True)

    def check_each_once(self, options: Options) -> None:
        """Refuse two rows that give different values for the same labels."""
        if not self.repeats:
            return
        seen: dict[tuple[str, str], int] = {}
        for at, pair in enumerate(zip(self.first, self.second, strict=True)):
            rows = seen.setdefault(pair, at), at
            if len({self.grid.rows[row][self.columns[2]] for row in rows}) > 1:
                raise ReadError(
                    f"Rows {rows[0] + 1} and {at + 1} give different values for "
                    f"{brief(pair[0])} and {brief(pair[1])}.",
                    as_points(options),
                    grid=self.grid.with_faults(*((row, self.columns[2]) for row in rows)),
                )


def stack_of(block: Block) -> Stack | None:
    """The table as a stack, if two columns hold labels that repeat and just one holds values."""
    if not 3 <= block.width <= _MOST_COLUMNS or len(block.body) < 3:
        return None
    cells = [[row[at] for row in block.sample] for at in range(block.width)]
    may_be_labels = [at for at in range(block.width) if _are_labels(cells[at])]
    if len(may_be_labels) < 2:
        return None
    heading = worded_titles(block)
    titles = padded(heading.titles, block.width) if heading else []
    first = 1 if _starts_with_an_index(titles, cells[0]) else 0
    used = [at for at in range(first, block.width) if any(cells[at])]
    numeric = [at for at in used if 2 * sum(map(is_number, cells[at])) >= len(cells[at])]
    distances = [at for at in numeric[-3:] if titles and at > 1 and says_distance(titles[at])]
    measured = [at for at in numeric if at not in may_be_labels]
    if distances:
        value = distances[0]
        labels = [at for at in used if at in may_be_labels and at < value]
    elif numeric and len(measured) <= 1:
        value = measured[0] if measured else numeric[-1]
        labels = [at for at in used if at in may_be_labels and at != value]
    else:
        return None
    numbered = sum(at in numeric for at in labels)
    if len(labels) < 2 or (len(labels) > 2 and numbered > 1):
        return None
    if numbered == len(labels) and not distances and _is_long_and_unsorted(block, labels):
        return None

    whole = {at: column_of(block.body, at) for at in labels}
    repeating = [at for at in labels if 1 < len(set(whole[at])) < len(block.body)]
    stacks = [
        Stack(block, titles, heading.at if heading else None, (a, b, value), whole[a], whole[b])
        for a, b in combinations(repeating, 2)
        if all(_follows(whole[at], whole[a], whole[b]) for at in labels if at not in (a, b))
    ]
    return min(stacks, key=lambda each: each.repeats, default=None)


def _starts_with_an_index(titles: Row, cells: Row) -> bool:
    """Whether the first column numbers the rows, as R and pandas add it."""
    if len(titles) <= 3 or (titles[0] and not says_id(titles[0])):
        return False
    return len(set(cells)) == len(cells) and all(map(is_number, cells))


def _is_long_and_unsorted(block: Block, columns: list[int]) -> bool:
    if len(block.body) <= _MOST_UNSORTED:
        return False
    steps = np.diff(block.values(block.start)[:_MOST_UNSORTED, columns], axis=0)
    return not (steps >= 0).all(axis=0).any()


def _are_labels(cells: Row) -> bool:
    are_answers = all(cell.lower() in YES_OR_NO for cell in cells)
    return all(cell.isdecimal() or is_text(cell) for cell in cells) and not are_answers


def _follows(other: Row, *labels: Row) -> bool:
    """Whether a third column only describes one of the labels, as a gene's family does."""
    return any(len(set(zip(each, other, strict=True))) == len(set(each)) for each in labels)


def is_stacked(block: Block) -> bool:
    """Whether these first rows of a long file could be a list of pairs or a long table."""
    if stack := stack_of(block):
        return not stack.repeats
    # A long table may list all its rows for one column before it starts on the next.
    return (
        block.width == 3
        and len(block.text_columns) == 2
        and any(len({row[at] for row in block.sample}) == 1 for at in block.text_columns)
    )
