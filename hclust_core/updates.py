"""Applying a linkage's update formula to a table."""

import numpy as np

from .arrays import Floats, Ints, ranges
from .checks import check_table_fits
from .distances import Distances
from .interruption import checkpoint
from .linkages import Linkage
from .tree import Tree


def after_merge(
    linkage: Linkage, table: Floats, sizes: Floats, a: int, b: int
) -> tuple[Floats, Ints]:
    """The table once the clusters at places a and b have merged, and the old places of the rest.

    A and B leave the table, and their union joins it at the end.
    """
    rest = np.delete(np.arange(len(table)), [a, b])
    to_union = linkage.update(
        table[a, rest], table[b, rest], table[a, b], sizes[a], sizes[b], sizes[rest]
    )
    table = np.pad(table[np.ix_(rest, rest)], (0, 1))
    table[-1, :-1] = table[:-1, -1] = to_union
    return table, rest


def replayed(distances: Distances, tree: Tree, clusters: Ints) -> Floats:
    """The heights between some clusters, found by making the merges inside them again.

    It needs a table of all their members, so it is for linkages that have only an update formula.
    """
    linkage = tree.linkage
    rows = tree.leaf_order[ranges(tree.layout.starts[clusters], tree.sizes[clusters])]
    check_table_fits(len(rows))
    table, sizes = distances.between(rows, rows), np.ones(len(rows))
    for row in table:
        row[:] = linkage.entry(row)
    # To spare copying the table, a union takes the place of its first part.
    places = {row: at for at, row in enumerate(rows.tolist())}
    merges = tree.children[: max(0, clusters.max() - tree.n + 1)].tolist()
    for union, (first, second) in enumerate(merges, start=tree.n):
        if first in places and second in places:
            checkpoint()
            a, b = places.pop(first), places.pop(second)
            table[a] = table[:, a] = linkage.update(
                table[a], table[b], table[a, b], sizes[a], sizes[b], sizes
            )
            table[a, a], sizes[a], places[union] = 0, sizes[a] + sizes[b], a
    kept = [places[each] for each in clusters.tolist()]
    # Under merges that another linkage chose, an entry can fall below 0.
    return linkage.height(np.maximum(table[np.ix_(kept, kept)], 0))
