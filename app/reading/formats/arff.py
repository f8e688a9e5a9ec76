"""Weka's ARFF: a list of attributes, then the rows, in full or sparse."""

import csv
import re
from itertools import islice

from ..errors import ReadError, check_size
from ..limits import MAX_COLUMNS
from ..options import Options
from ..packed import PackedRows, Row
from ..phrases import quoted
from ..sheet import Sheet
from ..sizes import has_more_values

_START = re.compile(r"(?:\s|%.*)*+@relation\b", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(?im)^[ \t]*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(.*)""")
_DATA = re.compile(r"(?im)^[ \t]*@data\b.*")
_COMMENT = re.compile(r"""\s%[^'"%]*$""")
_MAX_WORDS_PER_CELL = 10  # on average, in a row of the greatest width
_ROW = re.compile(r"(?m)^[ \t]*([^%\s].*)")


def arff(text: str, most_rows: int | None) -> Sheet | None:
    """The last attribute, if it lists its values, is the class, as Weka takes it."""
    if not _START.match(text):
        return None
    data = _DATA.search(text)
    matches = _ATTRIBUTE.finditer(text, 0, data.start() if data else 0)
    attributes = [match.groups("") for match in islice(matches, MAX_COLUMNS + 1)]
    if not data or not attributes:
        raise ReadError("This ARFF file lacks its @attribute lines, or the line @data.")
    titles = ["".join(each[:3]) for each in attributes]
    types = [each[3].strip() for each in attributes]
    lines = [row[1] for row in islice(_ROW.finditer(text, data.end()), most_rows)]
    check_size(len(lines), len(titles), Options())
    if has_more_values(max(lines, key=len, default=""), _MAX_WORDS_PER_CELL * MAX_COLUMNS):
        check_size(1, MAX_COLUMNS + 1, Options())
    unlisted = [_cells(each.strip("{}"))[0] if each[:1] == "{" else "0" for each in types]
    rows = (_sparse(line, unlisted) if line[0] == "{" else _cells(line) for line in lines)

    declared = Options(kind="points", header=True)
    listed = [at for at, each in enumerate(types) if each.startswith("{")]
    for at in listed:
        if titles[at].lower() == "class" or at == len(types) - 1:
            declared = declared.with_role(at, "class")
            break
    return Sheet(
        PackedRows([titles, *rows]),
        ",",
        ["ARFF"],
        decimal=".",
        declared=declared,
        is_cut_short=len(lines) == most_rows,
    )


def _cells(line: str) -> Row:
    if "%" in line:
        line = _COMMENT.sub("", line).rstrip()
    quote = "'" if "'" in line and not re.search(r'(?:^|,)\s*"', line) else '"'
    separator = "," if "," in line else "\t" if "\t" in line else " "
    try:
        dialect = csv.reader(
            [line], delimiter=separator, quotechar=quote, escapechar="\\", skipinitialspace=True
        )
        return [cell.strip() for cell in next(dialect)] or [""]
    except csv.Error:
        raise ReadError(f"The line {quoted(line)} has an overlong cell.") from None


def _sparse(line: str, unlisted: Row) -> Row:
    row = list(unlisted)
    for entry in filter(str.strip, line.strip(" {}").split(",")):
        at, _, value = entry.strip().partition(" ")
        if not (at.isdecimal() and len(at) < 9 and int(at) < len(row)):
            raise ReadError(f"In the line {quoted(line)}, {quoted(at)} is no attribute’s index.")
        row[int(at)] = value.strip(" '\"")
    return row
