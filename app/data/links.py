"""A table, packed to travel in a link or to be kept in the browser. See docs/links.md."""

import base64
import json
import math
import zlib
from collections.abc import Callable
from typing import Any

from hclust_core import InputError

from ..reading import (
    MAX_BYTES,
    MAX_COLUMNS,
    MAX_ROWS,
    ROLES,
    DataTable,
    Options,
    PackedRows,
    Source,
)
from ..reading.dataset import Dataset
from .format_1 import migrated

FORMAT = 2
MOST_LINK_CHARACTERS = 8000
_MOST_LINK_VALUES = 200_000  # more could not fit, short of being nearly all alike
_MOST_HEADER_BYTES = 2**20
_DAMAGED = "The data in this link are damaged, cut short or too large."


def link_text(dataset: Dataset, table: Callable[[], DataTable]) -> str | None:
    """The rows and columns in use and no others, or None if they are too many for a link."""
    if dataset.values.size > _MOST_LINK_VALUES:
        return None
    packed = pack(table().in_use(), has_gaps=bool(dataset.gaps))
    text = base64.urlsafe_b64encode(packed).decode().rstrip("=")
    return text if len(text) <= MOST_LINK_CHARACTERS else None


def pack(table: DataTable, *, has_gaps: bool = False) -> bytes:
    """The table as compressed JSON."""
    described: dict[str, Any] = {"format": FORMAT, "name": table.name}
    if has_gaps:
        described["missing"] = "pairwise"
    if table.is_matrix:
        described["names"] = [row[0] for row in table.rows]
        described["distances"] = [
            cell for at, row in enumerate(table.rows) for cell in row[at + 2 :]
        ]
    else:
        columns = zip(table.headings, table.roles, zip(*table.rows, strict=True), strict=True)
        described["columns"] = [
            {"title": title, "role": role, "cells": cells} for title, role, cells in columns
        ]
        if [*table.numbers] != [*range(1, len(table.rows) + 1)]:
            described["numbers"] = [*table.numbers]
    if table.left_out:
        described["left_out"] = sorted(table.left_out)
    text = json.dumps(described, ensure_ascii=False, separators=(",", ":")).encode()
    return zlib.compress(text, 9 if len(text) < 100_000 else 1)


def from_base64(text: str) -> bytes:
    """Decode standard base64 (uploads) or URL-safe base64 (links), with or without padding."""
    try:
        return base64.b64decode(text.replace("-", "+").replace("_", "/") + "==")
    except ValueError:
        raise InputError("The data were damaged on the way.") from None


def inflate(packed: bytes) -> bytes:
    """Comes first, since only the result tells how much work the rest will be."""
    stream = zlib.decompressobj()
    try:
        content = stream.decompress(packed, MAX_BYTES + _MOST_HEADER_BYTES)
    except zlib.error:
        raise InputError(_DAMAGED) from None
    if not stream.eof:
        raise InputError(_DAMAGED)
    return content


def unpack(inflated: bytes) -> tuple[Source | DataTable, Options]:
    """A table; or from format 1, a file and how to read it."""
    first_line, _, content = inflated.partition(b"\n")
    try:
        match json.loads(first_line):
            case {"format": 2, "name": str(name), "names": names, "distances": distances, **rest}:
                return _matrix(_texts([name])[0], _texts(names), _texts(distances), rest), Options()
            case {"format": 2, "name": str(name), "columns": list(columns), **rest}:
                options = Options(keep_gaps=rest.get("missing") == "pairwise")
                return _points(_texts([name])[0], columns, rest), options
            case {"format": int(later)} if later > FORMAT:
                raise InputError(f"These data have format {later}, and need a newer release.")
            case {"name": str(name), "options": options}:
                source = Source(name, content)
                return source, migrated(source, Options.from_dict(options))
    except InputError:
        raise
    except ValueError, TypeError, LookupError, RecursionError:
        pass
    raise InputError(_DAMAGED)


def _texts(cells: Any) -> list[str]:
    joined = "".join(cells)
    joined.encode()  # JSON can hold half of a character, which no page or file can
    if "\0" in joined or not isinstance(cells, list):
        raise ValueError
    return cells


def _matrix(name: str, names: list[str], distances: list[str], rest: dict[Any, Any]) -> DataTable:
    n = len(names)
    numbers, left_out = tuple(range(1, n + 1)), frozenset(rest.get("left_out", ()))
    if n < 2 or len(distances) != math.comb(n, 2) or not left_out <= set(numbers):
        raise ValueError
    rows, cells = [[each] + ["0"] * n for each in names], iter(distances)
    for i in range(n):
        for j in range(i + 1, n):
            rows[i][j + 1] = rows[j][i + 1] = next(cells)
    headings, roles = ("name", *names), ("name", *["feature"] * n)
    return DataTable(name, headings, roles, PackedRows(rows), numbers, left_out, is_matrix=True)


def _points(name: str, columns: list[Any], rest: dict[Any, Any]) -> DataTable:
    headings, roles = (
        tuple(_texts([each[part] for each in columns])) for part in ("title", "role")
    )
    rows = PackedRows(zip(*(_texts(each["cells"]) for each in columns), strict=True))
    numbers = tuple(rest.get("numbers", range(1, len(rows) + 1)))
    left_out = frozenset(rest.get("left_out", ()))
    if (
        not 0 < len(rows) == len(set(numbers)) == len(numbers)
        or not all(type(each) is int and 0 < each < 2**31 for each in numbers)
        or not (set(roles) <= set(ROLES) and left_out <= set(numbers))
        or len(columns) > MAX_COLUMNS
        or len(rows) - len(left_out) > MAX_ROWS
    ):
        raise ValueError
    return DataTable(name, headings, roles, rows, numbers, left_out)
