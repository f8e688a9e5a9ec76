"""Orange's tables: under the titles a row of types and one of flags, or both as in `cD#kind`."""

import re
from dataclasses import replace

from ..numbers import is_number
from ..options import Options
from ..packed import CELL_END, PackedRows, Row, cells_of
from ..sheet import Sheet

_TYPES = {"c": "C", "continuous": "C", "d": "D", "discrete": "D", "s": "S", "string": "S"}
_TYPES |= {"text": "S", "t": "T", "time": "T"}
_FLAGS = {"class": "c", "c": "c", "meta": "m", "m": "m", "ignore": "i", "i": "i"}
_FLAGS |= {"weight": "i", "w": "i"}
_PREFIX = re.compile(r"([cmi]?[CDST]?)#(?=\D)")


def orange(sheet: Sheet) -> Sheet:
    """The sheet with one row of titles and its roles declared, if it is one of Orange’s."""
    if sheet.declared or len(sheet.rows) < 3:
        return sheet
    titles = sheet.rows[0]
    if codes := _codes_in_rows(titles, sheet.rows[1], sheet.rows[2]):
        first = 3
    elif any(codes := [match[1] if (match := _PREFIX.match(each)) else "" for each in titles]):
        pairs = zip(titles, codes, strict=True)
        titles, first = [each.removeprefix(f"{code}#") if code else each for each, code in pairs], 1
    else:
        return sheet

    roles: dict[int, str] = {}
    for at, code in enumerate(codes):
        role = _role(code)
        if role in ("name", "class") and role in roles.values():
            role = "ignore"
        if role:
            roles[at] = role
    return replace(
        sheet,
        rows=PackedRows(lines=[CELL_END.join(titles), *sheet.rows.lines()[first:]]),
        lines=(),
        notes=[*sheet.notes, "Orange’s format"],
        declared=Options(kind="points", header=True, roles=tuple(roles.items())),
    )


def _codes_in_rows(titles: Row, types: Row, flags: Row) -> Row | None:
    """For each column its flag and its type, as one letter each."""
    if 2 * sum(each in _TYPES for each in types) < len(titles) or any(map(is_number, types)):
        return None
    types, flags = (cells_of(CELL_END.join(row), len(titles)) for row in (types, flags))
    words = [[word for word in each.split() if "=" not in word] for each in flags]
    if not all(word in _FLAGS for each in words for word in each):
        return None
    return [
        "".join(_FLAGS[word] for word in each) + _TYPES.get(kind, "D" if kind else "")
        for kind, each in zip(types[: len(titles)], words, strict=False)
    ]


def _role(code: str) -> str:
    """Blank for a discrete column, whose values decide."""
    if "i" in code or "T" in code or code == "cC":
        return "ignore"
    if "c" in code:
        return "class"
    if "S" in code or "m" in code:
        return "ignore" if "C" in code else "name" if "S" in code else ""
    return "feature" if code == "C" else ""
