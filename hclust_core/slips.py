"""The wrong numbers that hand working leads to: known slips, and other entries in the tables."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .arrays import Floats
from .distances import Distances
from .hand.intervals import UNROUNDED
from .hand.source import DataSource
from .linkages import LINKAGES, Linkage
from .scales import Scale
from .table import Table

_TABLES_IN_SIGHT = 10
_MOST_TO_REPLAY = 300  # rows, for a linkage that needs a table of them all


class Slip(NamedTuple):
    """A known mistake, and its result for one pair.

    Attributes:
        height: the number that it gives for the pair.
        table, entry: the table from which it picks pairs, and the pair's entry there.
        source, scale: the data and the scale from which that table is worked.
        convert: for a height on the wrong scale, the function of the heights along axis 1.
    """

    name: str
    height: float
    table: Table
    entry: float
    source: DataSource
    scale: Scale
    convert: Callable[[Floats], Floats] | None = None


def slips(table: Table, a: int, b: int, scale: Scale, source: DataSource) -> Iterator[Slip]:
    """What each known slip makes of a pair, likeliest first, for a student who works on `scale`."""
    entry = table.value(a, b)
    heights = np.append(table.tree.heights[: table.step], entry)[None]
    for name, convert in _list_conversions(table.tree.linkage).items():
        yield Slip(name, float(convert(heights)[0, -1]), table, entry, source, scale, convert)
    for name, mistaken, its_source in _iterate_mistaken_tables(table, source):
        entry, own_scale = mistaken.value(a, b), mistaken.tree.linkage.scale(scale.name)
        shown = scale if own_scale.name == scale.name else own_scale
        yield Slip(name, float(shown.of(entry)), mistaken, entry, its_source, shown)


def entries_so_far(table: Table) -> Floats:
    """The entries of the first table, and the rows that the latest merges have added to it."""
    distances, tree = table.distances, table.tree
    rows = np.arange(tree.n)
    between = distances.between(rows, rows)[np.triu_indices(tree.n, 1)]
    entries = [tree.linkage.height(tree.linkage.entry(between))]
    for step in range(1, table.step + 1)[-_TABLES_IN_SIGHT:]:
        entries.append(Table(distances, tree, step).rows([tree.n + step - 1])[0, :-1])
    return np.concatenate(entries)


def _list_conversions(linkage: Linkage) -> dict[str, Callable[[Floats], Floats]]:
    """Return, by the name of the slip, each wrong scale as a function of the heights."""
    if not linkage.heights_are_squares:
        return {"squared": np.square}
    conversions: dict[str, Callable[[Floats], Floats]]
    conversions = {scale.name: scale.drawn for scale in linkage.scales}
    conversions |= {"double": lambda heights: 2 * heights, "root": np.sqrt}
    if linkage.sums_of_squares:
        conversions["total"] = lambda heights: heights.cumsum(axis=1)
    return conversions


def _iterate_mistaken_tables(
    table: Table, source: DataSource
) -> Iterator[tuple[str, Table, DataSource]]:
    """Yield the same clusters as another rule would measure them."""
    distances, tree = table.distances, table.tree
    if source.standardise and distances.points is not None and tree.n <= _MOST_TO_REPLAY:
        by_n = replace(source, ddof=0)
        points = by_n.prepare_points(UNROUNDED).mean(axis=0)
        yield "population", Table(by_n.measure_points(points), tree, table.step), by_n
    # A linkage that pools in the same way is the easiest to confuse with this one.
    for other in sorted(LINKAGES.values(), key=lambda each: each.pool is not tree.linkage.pool):
        is_possible = not (other.needs_euclidean and distances.not_euclidean)
        is_quick = other.follows_from_members or tree.n <= _MOST_TO_REPLAY
        if other.name != tree.linkage.name and is_possible and is_quick:
            yield other.name, Table(distances, replace(tree, linkage=other), table.step), source
    if tree.linkage.pool and distances.points is not None and not distances.not_euclidean:
        squared = Distances.of_points(distances.points, "sqeuclidean")
        yield "squared", Table(squared, tree, table.step), replace(source, metric="sqeuclidean")
