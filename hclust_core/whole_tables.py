"""The whole table after each merge, as it is worked by hand."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints
from .distances import Distances
from .table import Table
from .tree import Tree
from .updates import after_merge


class NewEntry(NamedTuple):
    """The value between C and the union of A and B, with what the update formula was given.

    Attributes:
        entries: d(A, C), d(B, C) and d(A, B).
        sizes: those of A, B and C.
    """

    value: float
    entries: tuple[float, float, float]
    sizes: tuple[int, int, int]


class WholeTable(NamedTuple):
    """The table at a step, on the scale of the tree's heights.

    Attributes:
        clusters: (K,) the ids, with the newest last.
        values: (K, K) the entries.
        new_row: from the newest cluster to each of the others. The first table has none.
    """

    step: int
    clusters: Ints
    values: Floats
    new_row: list[NewEntry]


def whole_tables(distances: Distances, tree: Tree, start: int = 0) -> Iterator[WholeTable]:
    """The table at step `start`, and then each later one as an update of the one before.

    >>> from hclust_core import build_tree
    >>> distances = Distances.of_points([0, 2, 6])
    >>> _, second, _ = whole_tables(distances, build_tree(distances, "average"))
    >>> second.new_row
    [NewEntry(value=5.0, entries=(6.0, 4.0, 2.0), sizes=(1, 1, 1))]
    """
    linkage, clusters = tree.linkage, tree.clusters_at(start)
    values = Table(distances, tree, start).square()
    entries = linkage.entries_of(values)
    yield WholeTable(start, clusters, values, [])
    for merge in range(start, tree.n - 1):
        a, b = np.searchsorted(clusters, tree.layout.sides[merge]).tolist()
        old, sizes = values.tolist(), tree.sizes[clusters].tolist()
        entries, rest = after_merge(linkage, entries, np.array(sizes, dtype=float), a, b)
        clusters, values = np.append(clusters[rest], tree.n + merge), linkage.height(entries)
        new_row = [
            NewEntry(value, (old[a][c], old[b][c], old[a][b]), (sizes[a], sizes[b], sizes[c]))
            for c, value in zip(rest.tolist(), values[-1, :-1].tolist(), strict=True)
        ]
        yield WholeTable(merge + 1, clusters, values, new_row)
