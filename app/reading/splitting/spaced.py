"""Tables whose cells are separated by spaces, where names may hold spaces too."""

import re

from hclust_core.interruption import checkpoint

from ..limits import MAX_MARGIN_ROWS
from ..numbers import is_number, is_value, is_word
from ..packed import Row

_CELL = re.compile(r'"((?:[^"\\]|\\.)*+)"(?![^ \t])|([^ \t]+)')
_WIDE_GAP = re.compile(r"\s{2,}|\t")
_LETTER = re.compile(r"[^\W\d_eE]")
_WORDS_APART = re.compile(r"[^\W\d] {2,}[^\W\d]")
_NUMBER_CLOSE_BY = re.compile(r'\S [-−+.]?\d|\d \S|"')
_MOST_WORDS = 8


def split(line: str) -> Row:
    """The line's words and numbers. Quotation marks hold several together."""
    if '"' in line or not line.isascii():  # a no-break space groups digits
        return [quoted.replace('\\"', '"') or bare for quoted, bare in _CELL.findall(line)]
    return line.split()


def spaced_rows(lines: list[str]) -> list[Row]:
    """A row for each line, in which a name of several words is one cell."""
    rows = []
    for line in lines:
        checkpoint()
        rows.append(split(line))
    has_values = [any(map(is_value, row)) and row[0][:1] not in ("#", "/") for row in rows]
    data = [row for row, is_data in zip(rows, has_values, strict=True) if is_data]
    if not data:
        return rows
    titles = [row for row in rows[: has_values.index(True)] if len(row) == len(data[-1])]
    if _has_wide_gaps(lines, has_values):
        return [_WIDE_GAP.split(line.strip()) for line in lines]
    if not titles and (stem := _numbered_name(data)):
        whole = re.compile(rf"(?<!\S)({re.escape(stem)} \d+)(?!\S)")
        rows = [split(whole.sub(r'"\1"', line)) for line in lines]
    elif _names_vary_in_length(data) or (not titles and _names_have_two_words(data)):
        first = has_values.index(True)
        rows[first:] = map(_with_whole_names, lines[first:])
    width = len(rows[len(rows) - 1 - has_values[::-1].index(True)])
    for at, row in enumerate(rows[:MAX_MARGIN_ROWS]):
        if len(row) > width and not has_values[at]:
            apart = _WIDE_GAP.split(lines[at].strip())
            rows[at] = apart if len(apart) in (width - 1, width, width + 1) else row
    return rows


def _with_whole_names(line: str) -> Row:
    """The cells, with words that are a single space apart taken as one name."""
    if '"' in line or not _LETTER.search(line):
        return split(line)
    cells: Row = []
    for stretch in _WIDE_GAP.split(line.strip()):
        open_name = False
        for token in split(stretch):
            if open_name and _in_name(token):
                cells[-1] += " " + token
            else:
                cells.append(token)
            open_name = _in_name(token)
    return cells


def _has_wide_gaps(lines: list[str], has_values: list[bool]) -> bool:
    """Whether two spaces divide even words, and one space only ever joins the words of a name."""
    if not any(_WORDS_APART.search(line) for line in lines[:MAX_MARGIN_ROWS]):
        return False
    data = (line for line, is_data in zip(lines, has_values, strict=True) if is_data)
    return not any(_NUMBER_CLOSE_BY.search(line) for line in data)


def _in_name(token: str) -> bool:
    return token[:1].isalpha() and is_word(token) and not is_value(token)


def _names_vary_in_length(rows: list[Row]) -> bool:
    counts = {sum(map(_in_name, row[:_MOST_WORDS])) for row in rows if is_value(row[-1])}
    return len(counts - {0}) > 1


def _names_have_two_words(rows: list[Row]) -> bool:
    """As `Point A` and `Point B`, or `Ann Lee` and `Bob Ray`. A list of pairs repeats both."""
    if not all(len(row) > 2 and _in_name(row[0]) and _in_name(row[1]) for row in rows):
        return False
    first, second = (len({row[at] for row in rows}) for at in (0, 1))
    return second == len(rows) and first in (1, len(rows))


def _numbered_name(rows: list[Row]) -> str:
    """The word that starts each row, if the rows go on `Point 1`, `Point 2` and so on."""
    stem = rows[-1][0]
    named = [row for row in rows if row[0] == stem and row.count(stem) == 1]
    numbers = [row[1] for row in named if len(row) > 1]
    is_counted = numbers == [str(at + 1) for at in range(len(named))]
    is_all = len(named) > max(1, len(rows) - 2)  # the titles may be such names too
    return stem if is_counted and is_all and not is_number(stem) else ""
