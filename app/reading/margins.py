"""Which lines are a table's body, and which are titles, comments and notes around it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from .limits import MAX_MARGIN_ROWS
from .numbers import YES_OR_NO, is_missing, is_number, is_value
from .packed import CELL_END, Row, cells_of
from .phrases import joined

_COMMENT = re.compile(r"\s*(?:#(?!\d|N/A|[A-Z/0]+[!?])|//|![^\W\d]|>(?: |$)|% )")
_NUMBERED_CAPTION = re.compile(
    r"(exercise|question|problem|example|task|table|figure) \d[\d.]*[a-z]?[.:]?", re.IGNORECASE
)
_FOOTNOTE = re.compile(
    r"[*†]|\(\d+ rows\)|(?:sources?|notes?)\b|[^\W\d][\w .]*(?::| =) ", re.IGNORECASE
)
_SAMPLE_ROWS, _SAMPLE_COLUMNS = 7, 40
_FEWEST_WORDS_IN_A_NOTE = 4


def is_comment(line: str) -> bool:
    """Whether the line starts as a comment does. It may still be a row of the table."""
    return bool(_COMMENT.match(line))


def _are_numbers(cells: Row) -> bool:
    return bool(cells) and all(map(is_number, cells))


class Margins:
    """Judges each line against the usual row. One with its width and its numbers is never margin.

    Attributes:
        lines: none is blank.
        gaps: the indices of the lines that follow a blank one.
    """

    def __init__(self, lines: Sequence[str], gaps: set[int], *, is_spaced: bool) -> None:
        self._lines, self._is_spaced = lines, is_spaced
        self._gaps = gaps if 2 * len(gaps) < len(lines) else set()  # else it is double-spaced
        lower = lines[min(len(lines) // 3, MAX_MARGIN_ROWS) :]
        lines = lower[:: -(-len(lower) // _SAMPLE_ROWS)]
        rows = [cells_of(line)[:_SAMPLE_COLUMNS] for line in lines]
        usual = [at for at, row in enumerate(rows) if any(map(is_value, row))] or range(len(rows))
        usual = [at for at in usual if not is_comment(lines[at])] or usual
        self._sample = [rows[at] for at in usual]
        self.width = Counter(lines[at].count(CELL_END) + 1 for at in usual).most_common(1)[0][0]

    @cached_property
    def numeric(self) -> list[int]:
        """Those of the first columns that mostly hold numbers, or yes and no."""
        columns = []
        for at in range(max(map(len, self._sample))):
            cells = [row[at] for row in self._sample if at < len(row) and not is_missing(row[at])]
            share = sum(map(is_number, cells)) / max(1, len(cells))
            is_numeric = share > 0.5 if at == 0 else share >= 0.5  # a few names may be numbers
            is_yes_or_no = cells and all(cell.lower() in YES_OR_NO for cell in cells)
            if is_numeric or is_yes_or_no:
                columns.append(at)
        return columns

    def in_numeric_columns(self, row: Row) -> Row:
        """The row's cells that lie where the others have numbers."""
        return [row[at] for at in self.numeric if at < len(row)]

    def _is_data(self, row: Row) -> bool:
        cells = self.in_numeric_columns(row)
        if self._is_spaced and len(row) != self.width:
            return False
        values = sum(is_number(cell) or cell.lower() in YES_OR_NO for cell in cells)
        return 2 * values > len(self.numeric)

    @cached_property
    def start(self) -> int:
        """The first line that is neither a caption nor a row of words, such as the titles."""
        start = 0
        for at, line in enumerate(self._lines[:MAX_MARGIN_ROWS]):
            row = cells_of(line)
            if at == start and (self._is_numbered_caption(at) or self._gives_the_size(at)):
                start = at + 1
            elif self._is_data(row) and not self._is_titles_like_answers(row):
                return start
            elif self._is_above_the_body(at, follows_margin=at == start):
                start = at + 1
        return start if start < len(self._lines) else 0

    def _is_numbered_caption(self, at: int) -> bool:
        """As “Exercise 3” is, unless the next row is named likewise."""
        line, following = self._lines[at], self._lines[at + 1 : at + 3]
        match = _NUMBERED_CAPTION.fullmatch(joined(cells_of(line[:100])))
        is_one_cell = self._is_spaced or not any(cells_of(line[:100])[1:])
        if not (match and is_one_cell and len(following) == 2):
            return False
        return not following[0].startswith(match[1])

    def _gives_the_size(self, at: int) -> bool:
        """Whether a short line counts the rows below it, and perhaps their values: `150 4`."""
        below = len(self._lines) - at - 1
        row = cells_of(self._lines[at][:100])
        if below < 3 or len(row) >= self.width or row[0] != str(below):
            return False
        widths = {self._lines[each].count(CELL_END) + 1 for each in (at + 1, -1)}
        is_right = row[1:] in ([], [str(self.width)], [str(self.width - 1)])
        return is_right and widths == {self.width}  # or it is the tip of a triangle

    def _is_titles_like_answers(self, row: Row) -> bool:
        """Titles such as N or Y pass for a no or a yes, but other words give them away."""
        filled = [*filter(None, row)]
        return not any(map(is_number, filled)) and any(map(self._is_title, filled[1:]))

    def _is_above_the_body(self, at: int, *, follows_margin: bool) -> bool:
        """For a line that is not plainly data."""
        row = cells_of(self._lines[at])
        filled = [*filter(None, row)]
        marks = [*filter(None, self.in_numeric_columns(row))]
        if at + 1 in self._gaps and (len(row) < self.width or not marks):
            return True
        if follows_margin and (is_comment(self._lines[at]) or self._is_sentence(row)):
            return True
        if any(map(is_number, filled)):
            return False
        has_no_units = follows_margin and at > 0 and all(cell in ("-", "–", "") for cell in row)
        if marks and all(map(is_missing, marks)) and not has_no_units:
            return False  # a row whose values are all missing
        return follows_margin or len(filled) >= max(2, self.width / 2)

    @staticmethod
    def _is_title(cell: str) -> bool:
        return cell.lower() not in YES_OR_NO and not is_missing(cell)

    def _is_sentence(self, row: Row) -> bool:
        """Words with a number among them, such as “Table 3 distances in km”."""
        words = sum(cell[:1].isalpha() and not is_missing(cell) for cell in row)
        return self._is_spaced and len(row) != self.width and 2 * words > len(row)

    @cached_property
    def end(self) -> int:
        """Just past the body. Notes read like notes, or follow a blank line."""
        end = len(self._lines)
        for at in reversed(range(max(self.start + 2, end - MAX_MARGIN_ROWS), end)):
            row = cells_of(self._lines[at])
            if self._is_data(row):
                break
            values = [*filter(is_number, self.in_numeric_columns(row))]
            is_wordy = not values and not any(map(is_missing, filter(None, row)))
            is_set_apart = at in self._gaps and (is_wordy or len(row) != self.width)
            if is_set_apart or self._is_note(row):
                end = at
            elif not is_wordy:
                break
        return end

    def _is_note(self, row: Row) -> bool:
        text, filled = joined(row), [*filter(None, row)]
        if is_comment(text) or _FOOTNOTE.match(text):
            return not _are_numbers(filled[1:])
        is_prose = text.count(" ") + 1 >= _FEWEST_WORDS_IN_A_NOTE or text.endswith(".")
        is_lone = len(filled) < max(2, self.width) and not any(map(is_number, filled))
        return is_prose and (is_lone or self._is_sentence(row))

    @cached_property
    def comments(self) -> set[int]:
        """The lines within the body that are comments, and not rows with a name like `#1 hit`."""
        body = self._lines[self.start : self.end]
        return {
            at
            for at, line in enumerate(body, self.start)
            if line[0] in "#/ " and is_comment(line) and not self._is_named_row(cells_of(line))
        }

    def _is_named_row(self, row: Row) -> bool:
        name, *values = [*filter(None, row)]
        is_whole = len(row) == self.width and any(map(is_number, self.in_numeric_columns(row)))
        return is_whole or (name not in ("#", "//") and _are_numbers(values))
