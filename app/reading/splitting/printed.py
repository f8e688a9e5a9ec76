"""Tables as R and pandas print them: right-aligned under their titles, and wrapped in blocks."""

import re
from itertools import pairwise

from ..errors import ReadError
from ..limits import MAX_MARGIN_ROWS
from ..numbers import is_number
from ..packed import Row

_TOKEN = re.compile(r"\S+")
_CUT_SHORT = re.compile(r"\.\.\.? +\.\.\.|\d +\.\.\. +\S|reached .*max\.print|^# \S+ [\d,]+ more ")
_DIMENSIONS = re.compile(r"\[\d+ rows x \d+ columns\]")


def check_complete(lines: list[str]) -> None:
    """Refuse a print from which R or pandas left out rows or columns."""
    ends = lines[:MAX_MARGIN_ROWS] + lines[-MAX_MARGIN_ROWS:]
    if any(_CUT_SHORT.search(line) for line in ends):
        raise ReadError(
            "The table was cut short when it was printed, so values are missing. "
            "Save it with write.csv or to_csv instead."
        )


def printed_table(lines: list[str]) -> list[Row] | None:
    """The lines above the table, its titles and its rows. None if it is not laid out this way."""
    lines = [
        line.removesuffix("\\").rstrip() for line in lines if line and not _DIMENSIONS.match(line)
    ]
    if lines and "dtype: " in lines[-1]:  # a pandas Series: an index, then the value
        return [["row", "value"], *(line.rsplit(maxsplit=1) for line in lines[:-1])]
    starts = [index for index, line in enumerate(lines) if line[:1] == " "]
    if not starts or starts[0] > MAX_MARGIN_ROWS:
        return None
    table: list[Row] = []
    for start, end in pairwise([*starts, len(lines)]):
        block = _block(lines[start], lines[start + 1 : end])
        if block is None:
            return None
        if not table:
            table = block
        elif [row[0] for row in block[1:]] == [row[0] for row in table[1:]]:
            for row, more in zip(table, block, strict=True):
                row += more[1:]
        else:
            return None
    if len(table) > 2 and not any(table[1][1:]) and table[1][0] not in table[0]:
        table[0][0] = table.pop(1)[0]  # pandas prints the index's title on a line of its own
    return [*([line] for line in lines[: starts[0]]), *table]


def _block(heading: str, lines: list[str]) -> list[Row] | None:
    indent = len(heading) - len(heading.lstrip())
    if not lines or any(len(line) > len(heading) for line in lines):
        return None
    padded = [line.ljust(len(heading) + 1) for line in lines]
    # A word inside a title, as in "sepal length", has no column of values ending under it.
    edges = [
        end
        for end in (token.end() for token in _TOKEN.finditer(heading))
        if all(line[end] == " " for line in padded) and any(line[end - 1] != " " for line in padded)
    ]
    if not edges or edges[-1] != len(heading):
        return None
    spans = list(pairwise([0, *edges]))
    rows = [["row", *(heading[start:end].strip() for start, end in spans)]]
    for line in padded:
        first, *others = (line[start:end] for start, end in spans)
        if any(cell[-1] == " " and cell.strip() for cell in others):
            return None
        name, value = _name_and_value(first)
        cells = [value, *map(str.strip, others)]
        is_misaligned = not name or len(name.split()[0]) > indent or "  " in name
        if is_misaligned or any(map(_is_several_numbers, cells)):
            return None
        rows.append([name, *cells])
    return None if _has_blank_diagonal(rows) else rows


def _has_blank_diagonal(rows: list[Row]) -> bool:
    """Whether the titles are really a matrix's first row, which is indented for its blank."""
    titles = rows[0][1:]
    is_mirrored = titles == [row[0] for row in rows[1:]] and all(map(is_number, titles))
    return is_mirrored and not rows[1][1] and titles != [str(at + 1) for at in range(len(titles))]


def _name_and_value(text: str) -> tuple[str, str]:
    if text.endswith(" "):
        return text.strip(), ""
    first, _, rest = text.partition(" ")
    name, _, value = text.rpartition(" ")
    if first.isdigit() and not is_number(value):
        return first, rest.strip()
    return name.strip(), value


def _is_several_numbers(cell: str) -> bool:
    return " " in cell and all(map(is_number, cell.split()))
