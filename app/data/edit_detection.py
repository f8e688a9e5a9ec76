"""Deciding whether new input is an edit of the current data or a different dataset."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import chain, takewhile

from ..reading.dataset import Dataset

_CELL = re.compile(r'[^\s,;|"]+')
_DELIMITER = re.compile(r"[,;|\t]")
_NONZERO_NUMBER = re.compile(r"[-+]?[0.]*[1-9][\d.e+-]*", re.IGNORECASE)

Rows = Sequence[tuple[str, ...]]


def is_text_edit(before: str, after: str) -> bool:
    """Return whether `after` keeps most of the values in `before`.

    A shared header row, shared row names and a zero diagonal are not evidence of an edit.
    """
    old_rows, new_rows = _split_body(before), _split_body(after)
    if not (old_rows and new_rows):
        return False
    return (
        _shares_most_rows(old_rows, new_rows)
        or _differs_in_one_span(old_rows, new_rows)
        or _differs_in_few_cells(old_rows, new_rows)
        or _differs_by_columns(old_rows, new_rows)
    )


def has_same_layout(before: str, after: str) -> bool:
    """Return whether reading options for `before` still apply to its edit `after`."""
    old_lines, new_lines = before.strip().splitlines(), after.strip().splitlines()
    old_first, new_first = old_lines[0], new_lines[0]
    if old_first == new_first:
        return True
    is_shifted = old_first in new_lines or new_first in old_lines
    delimiters = _DELIMITER.findall(old_first)
    has_same_width = bool(delimiters) or len(old_first.split()) == len(new_first.split())
    return not is_shifted and has_same_width and delimiters == _DELIMITER.findall(new_first)


def is_dataset_edit(before: Dataset, after: Dataset) -> bool:
    """Return whether two datasets have the same features and share most of their rows."""
    return before.features == after.features and (
        before.id == after.id
        or _shares_most_rows(
            [hash(row.tobytes()) for row in before.values],
            [hash(row.tobytes()) for row in after.values],
        )
    )


def _split_body(text: str) -> Rows:
    """Return the cells of each row, without the titles and header row above the first number."""
    rows = [cells for line in text.splitlines() if (cells := tuple(_CELL.findall(line)))]
    numeric_indices = (index for index, row in enumerate(rows) if any(map(_is_nonzero_number, row)))
    return rows[next(numeric_indices, 1) :]


def _is_nonzero_number(cell: str) -> bool:
    return len(cell) < 100 and bool(_NONZERO_NUMBER.fullmatch(cell))


def _shares_most_rows(old_rows: Sequence[Hashable], new_rows: Sequence[Hashable]) -> bool:
    """Only unique rows count, since unrelated data with few distinct values share the others."""
    old_counts, new_counts = Counter(old_rows), Counter(new_rows)
    shared_count = sum(count == new_counts[row] == 1 for row, count in old_counts.items())
    return 2 * shared_count >= len(old_rows) or 2 * shared_count > len(new_rows)


def _count_common_prefix(first: Sequence[str], second: Sequence[str]) -> int:
    pairs = zip(first, second, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _differs_in_one_span(old_rows: Rows, new_rows: Rows) -> bool:
    old_cells, new_cells = list(chain(*old_rows)), list(chain(*new_rows))
    kept_count = _count_common_prefix(old_cells, new_cells)
    kept_count += _count_common_prefix(old_cells[::-1], new_cells[::-1])
    shorter, longer = sorted((len(old_cells), len(new_cells)))
    return 3 * kept_count >= 2 * shorter and 2 * kept_count >= longer


def _differs_in_few_cells(old_rows: Rows, new_rows: Rows) -> bool:
    if [*map(len, old_rows)] != [*map(len, new_rows)]:
        return False
    if len(old_rows) > 1 and all(old != new for old, new in zip(old_rows, new_rows, strict=True)):
        return False
    pairs = list(zip(chain(*old_rows), chain(*new_rows), strict=True))
    changed_count = sum(old != new for old, new in pairs)
    return 3 * changed_count <= sum(_is_nonzero_number(old) for old, _ in pairs)


def _differs_by_columns(old_rows: Rows, new_rows: Rows) -> bool:
    """Return whether one table is the other with columns inserted."""
    old_widths, new_widths = {*map(len, old_rows)}, {*map(len, new_rows)}
    if len(old_rows) != len(new_rows) or len(old_widths) > 1 or len(new_widths) > 1:
        return False
    old_columns, new_columns = (set(zip(*rows, strict=True)) for rows in (old_rows, new_rows))
    return len(old_rows) > 1 and (old_columns < new_columns or new_columns < old_columns)
