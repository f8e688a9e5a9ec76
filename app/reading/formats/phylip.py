"""PHYLIP's distance files: a count, then that many named rows, which may be wrapped."""

import re
from collections.abc import Callable, Iterator

from ..numbers import is_number, value_of
from ..options import Options
from ..packed import PackedRows, Row
from ..sheet import Sheet
from ..sizes import has_more_values

_COUNT = re.compile(r"[ \t]*(\d{1,5})[ \t]*\n")
_LINE = re.compile(r".*\S.*")
_WORDS = re.compile(r"\s*(\S+(?: [^\W\d]\S*)*)(.*)")
_NAME_WIDTH = 10


def phylip(text: str) -> Sheet | None:
    """A name ends at a space, or else, in the strict form, after exactly ten characters."""
    if not (count := _COUNT.match(text)) or (n := int(count[1])) < 2:
        return None
    relaxed, strict = (
        _rows((line[0] for line in _LINE.finditer(text, count.end())), n, split)
        for split in (_relaxed, _strict)
    )
    rows = next((each for each in (relaxed, strict) if each and _is_matrix(each)), None)
    declared = Options(kind="distances", header=True) if rows else None
    # Named rows of uneven length are a matrix with a flaw, which the layouts will name.
    if not rows and relaxed and len({*map(len, relaxed)}) > 1 and not is_number(relaxed[-1][0]):
        rows = relaxed
    if not rows:
        return None
    titles = ["", *(row[0] for row in rows)]
    return Sheet(PackedRows([titles, *rows]), notes=["PHYLIP"], declared=declared)


def _relaxed(line: str) -> Row:
    name, rest = _WORDS.findall(line)[0]
    return [name, *rest.split()]


def _strict(line: str) -> Row:
    return [line[:_NAME_WIDTH].strip(), *line[_NAME_WIDTH:].split()]


def _rows(lines: Iterator[str], n: int, split: Callable[[str], Row]) -> list[Row] | None:
    rows: list[Row] = []
    for line in lines:
        if has_more_values(line, 2 * (n + _NAME_WIDTH)):
            return None
        if rows and line[0].isspace() and is_number(line.split(maxsplit=1)[0]):
            rows[-1] += line.split()
        else:
            rows.append(split(line))
        if len(rows) > n or len(rows[-1]) > 2 * n + _NAME_WIDTH:
            return None
    return rows if len(rows) == n else None


def _is_matrix(rows: list[Row]) -> bool:
    n, lengths = len(rows), [len(row) - 1 for row in rows]
    if not all(is_number(cell) for row in rows for cell in row[1:3]):
        return False
    if lengths in ([*range(n)], [*reversed(range(n))]):
        return True
    if lengths == [n] * n:
        diagonal = [row[at + 1] for at, row in enumerate(rows)]
    elif lengths in ([*range(1, n + 1)], [*range(n, 0, -1)]):
        diagonal = [row[-1 if lengths[0] == 1 else 1] for row in rows]
    else:
        return False
    return all(0 in (value_of(cell, "."), value_of(cell, ",")) for cell in diagonal)
