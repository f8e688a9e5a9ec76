"""The top left corner of a dataset, to show what an answer to the reader's question would give."""

import math
from dataclasses import dataclass

from ..reading import Reading
from ..text.names import shorten
from ..text.wording import count, number

_ROWS, _COLUMNS, _LONGEST = 3, 3, 12


@dataclass(frozen=True)
class Preview:
    """`roles` has one entry for each column of `titles` and `rows`."""

    size: str
    titles: list[str]
    roles: list[str]
    rows: list[list[str]]


def _cell(value: float, words: tuple[str, ...] | None) -> str:
    if math.isnan(value):
        return ""
    return words[int(value)] if words else number(value, 6)


def preview_of(reading: Reading) -> Preview:
    """The first names, values and classes, as they would be clustered."""
    data = reading.dataset
    titles = [*(data.features or data.labels)[:_COLUMNS]]
    rows = [
        [_cell(value, data.categories.get(at)) for at, value in enumerate(row)]
        for row in data.values[:_ROWS, :_COLUMNS].tolist()
    ]
    roles = ["feature"] * len(titles)
    if data.names or not data.features:
        titles, roles = ["", *titles], ["name", *roles]
        rows = [[name, *row] for name, row in zip(data.labels, rows, strict=False)]
    if data.classes:
        titles, roles = [*titles, "class"], [*roles, "class"]
        rows = [[*row, name] for name, row in zip(data.classes, rows, strict=False)]
    size = f"{count(data.n, 'row')}, {count(len(data.features), 'feature')}"
    return Preview(
        size if data.features else f"distances between {data.n:,} items",
        [shorten(title, _LONGEST) for title in titles],
        roles,
        [[shorten(cell, _LONGEST) for cell in row] for row in rows],
    )
