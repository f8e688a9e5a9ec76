"""Other numbers like a table's own, drawn from a seed.

Records are marked on numbers that are drawn again, perhaps on another machine and by a later
release. So this uses only a hash and exact arithmetic, and must not change within a version.
"""

import hashlib
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from itertools import combinations, count

from ..reading import DataTable, PackedRows

Draw = Callable[[int, int], int]
"""Gives a whole number between two others, inclusive."""

_ENOUGH_VARIANTS = 100_000  # for two students in a class seldom to share one
_LEAST_REACH, _MOST_REACH = 2, 20
_SHARE_OF_THE_RANGE = 8  # a value may move by an eighth of it
_FLIPS_ONE_IN = 5
_TRIES_FOR_EACH_LIFT = 4


def name_key(name: str) -> str:
    """A name without what varies between two typings: case, spaces, punctuation, Unicode form."""
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).casefold())
    dropped = ("Z", "P", "Cc", "Cf")
    return "".join(each for each in folded if not unicodedata.category(each).startswith(dropped))


def variants(
    table: DataTable, seed: str, ceiling: float | None, version: int
) -> Iterator[DataTable]:
    """Tables without end, with each number moved by whole steps of its column's last digit.

    A matrix's distances stay under the `ceiling`, if they are under it now. From `version` 2, a
    single column's distinct values stay distinct, and later tables move points further.
    """
    draw, rows = _draws(seed), list(table.rows)
    for attempt in count():
        changed = [list(row) for row in rows]
        lift = attempt // _TRIES_FOR_EACH_LIFT
        if table.is_matrix:
            _vary_matrix(changed, draw, ceiling, lift)
        else:
            _vary_points(changed, table.columns_for("feature"), draw, version, lift)
        yield replace(table, rows=PackedRows(changed))


def _draws(seed: str) -> Draw:
    turns = count()

    def draw(least: int, most: int) -> int:
        digest = hashlib.sha256(f"{seed}/{next(turns)}".encode()).digest()
        return least + int.from_bytes(digest) % (most - least + 1)

    return draw


def _vary_points(
    rows: list[list[str]], columns: Sequence[int], draw: Draw, version: int, lift: int
) -> None:
    for column in columns:
        filled = [row for row in rows if _is_number(row[column])]
        steps, unit = _in_steps([row[column] for row in filled])
        if len(set(steps)) < 2:
            continue
        if set(steps) == {0, 1} and unit == 1:  # present or absent
            moved = [each ^ (draw(1, _FLIPS_ONE_IN) == 1) for each in steps]
        else:
            reach, lowest = _reach(steps, len(rows) * len(columns)), min(steps)
            reach *= 1 if version == 1 else 1 + lift
            floor = lowest - reach if lowest < 0 else min(lowest, 1)  # signs are kept
            ranges = [(max(each - reach, floor), each + reach) for each in steps]
            if version > 1 and len(columns) == 1 and len(set(steps)) == len(steps):
                moved = _draw_distinct(ranges, draw)
            else:
                moved = [draw(*bounds) for bounds in ranges]
            if len(columns) > 2 and lowest == 0:  # among counts, what is absent stays absent
                moved = [old and max(new, 1) for old, new in zip(steps, moved, strict=True)]
        if len(columns) == 1 and steps == sorted(steps):
            moved.sort()
        for row, each in zip(filled, moved, strict=True):
            row[column] = f"{each * unit:f}"


def _draw_distinct(ranges: Sequence[tuple[int, int]], draw: Draw) -> list[int]:
    """Return an integer from each inclusive range. One that is taken moves up to the next free."""
    values: list[int] = []
    for bounds in ranges:
        values.append(next(value for value in count(draw(*bounds)) if value not in values))
    return values


def _vary_matrix(rows: list[list[str]], draw: Draw, ceiling: float | None, lift: int) -> None:
    """Adding enough to every distance makes any matrix Euclidean, so later tries are lifted."""
    pairs = list(combinations(range(len(rows)), 2))
    steps, unit = _in_steps([rows[a][b + 1] for a, b in pairs])
    reach = _reach(steps, len(pairs))
    top = None if ceiling is None else int(_decimal(repr(ceiling)) / unit)
    for (a, b), each in zip(pairs, steps, strict=True):
        most = each + reach + lift * reach
        if top is not None and max(*steps, 1) <= top:
            most = min(most, top)
        rows[a][b + 1] = rows[b][a + 1] = f"{draw(max(most - 2 * reach, 1), most) * unit:f}"


def _reach(steps: Sequence[int], cells: int) -> int:
    """How many steps a value may move. A small table needs more, to have enough variants."""
    reaches = range(_LEAST_REACH, _MOST_REACH)
    enough = next((at for at in reaches if (2 * at + 1) ** cells >= _ENOUGH_VARIANTS), _MOST_REACH)
    return max(enough, (max(steps) - min(steps)) // _SHARE_OF_THE_RANGE)


def _in_steps(cells: Sequence[str]) -> tuple[list[int], Decimal]:
    """Numbers as multiples of the last place that any of them uses: 1.5 and 20 are 15 and 200."""
    values = [_decimal(each) for each in cells]
    place = min((int(each.as_tuple().exponent) for each in values if each), default=0)
    return [int(each.scaleb(-place)) for each in values], Decimal(1).scaleb(place)


def _decimal(cell: str) -> Decimal:
    """Without the round-off of a similarity that was taken from 1."""
    return Decimal(f"{float(cell):.12g}").normalize()


def _is_number(cell: str) -> bool:
    try:
        return _decimal(cell).is_finite()
    except ValueError, InvalidOperation:
        return False
