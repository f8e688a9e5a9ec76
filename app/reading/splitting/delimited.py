"""Lines whose cells are divided by commas, semicolons, tabs or bars."""

import csv
import re

from ..errors import ReadError
from ..limits import MAX_MARGIN_ROWS
from ..numbers import is_number, is_text
from ..packed import CELL_END, cells_of
from ..phrases import quoted


def delimited(lines: list[str], separator: str) -> list[str]:
    """The same lines with their cells marked off. A quoted cell may join several of them."""
    text = "\n".join(lines)
    if '"' in text and (parts := text.split('"')) and _are_simply_quoted(parts, separator):
        text = "".join(parts)
    if '"' not in text:
        return text.replace(separator, CELL_END).split("\n")
    try:
        return _unquoted(lines, separator)
    except ReadError:  # spaces between a closing quotation mark and the separator are harmless
        padding = rf'(?m)(?<=") +(?={re.escape(separator)}|$)'
        return _unquoted(re.sub(padding, "", text).split("\n"), separator)


def _are_simply_quoted(parts: list[str], separator: str) -> bool:
    """Whether the quotation marks only wrap whole cells and protect nothing, as R's mostly do."""
    inside, outside = "".join(parts[1::2]), ["\n" + parts[0], *parts[2:-1:2], parts[-1] + "\n"]
    edges = {each[-1:] for each in outside} | {each[:1] for each in outside}
    is_plain = separator not in inside and "\n" not in inside
    return len(parts) % 2 == 1 and is_plain and edges <= {separator, "\n"}


def _unquoted(lines: list[str], separator: str) -> list[str]:
    tidy = (
        (line.replace('"', "”") if line[:1] in "#/" and line.count('"') % 2 else line) + "\n"
        for line in lines
    )
    reader = csv.reader(tidy, delimiter=separator, skipinitialspace=True, strict=True)
    swallowed_row = re.compile(rf"{re.escape(separator)}[-\d.]+(?:{re.escape(separator)}.*)?\n")
    split, start = [], 0
    try:
        for row in reader:
            if reader.line_num > start + 1 and any(map(swallowed_row.search, row)):
                raise csv.Error
            start = reader.line_num
            split.append(CELL_END.join(row))
    except csv.Error:
        raise ReadError(
            f"The line {quoted(lines[start])} has a stray quotation mark or an overlong cell."
        ) from None
    return split


def names_apart(lines: list[str]) -> list[str]:
    """Divides each first cell if only a space follows the names, as in `A 1, 2`.

    Names such as `Plot 1` and `Plot 2` would then be alike, so they stay whole.
    """
    stems: dict[int, str] = {}
    names: set[str] = set()
    titles = []
    for at, line in enumerate(lines):
        stem, _, number = line.partition(CELL_END)[0].strip().rpartition(" ")
        if stem and is_number(number) and is_text(stem):
            stems[at] = stem.strip()
            if stems[at] in names:
                return lines
            names.add(stems[at])
        elif line and (stems or at > MAX_MARGIN_ROWS):
            return lines
        else:
            titles.append(cells_of(line))
    width = lines[-1].count(CELL_END) + 1
    is_titled_as_it_is = any(len(row) == width and not names & set(row) for row in titles)
    if len(stems) < 2 or is_titled_as_it_is:
        return lines
    return [
        stems[at] + CELL_END + line.lstrip().removeprefix(stems[at]) if at in stems else line
        for at, line in enumerate(lines)
    ]
