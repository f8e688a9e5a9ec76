"""The tree that a student's own merges make, whether or not each pair was the closest."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..distances import Distances
from ..interruption import checkpoint
from ..linkages import Linkage
from ..rounding import key
from ..tree import Tree
from ..updates import after_merge


def follow_merges(
    distances: Distances, linkage: Linkage, pairs: Sequence[tuple[int, int]]
) -> tuple[Tree, Floats]:
    """Return the exact tree that merges `pairs` first, and then follows the tie rule.

    The second result has the height of the closest pair at each merge.

    >>> from hclust_core import LINKAGES
    >>> tree, minima = follow_merges(Distances.of_points([0, 1, 9]), LINKAGES["single"], [(1, 2)])
    >>> tree.heights.tolist(), minima.tolist()
    ([8.0, 1.0], [1.0, 1.0])
    """
    n = distances.n
    ids, sizes = list(range(n)), np.ones(n)
    table = linkage.entry(distances.between(ids, ids))
    children, entries, minima = [], [], []
    for step in range(n - 1):
        checkpoint()
        np.fill_diagonal(table, np.inf)
        if step < len(pairs):
            a, b = sorted(map(ids.index, pairs[step]))
        else:
            a, b = sorted(divmod(int(key(table).argmin()), len(table)))
        children.append((ids[a], ids[b]))
        entries.append(table[a, b])
        minima.append(table.min())
        table, rest = after_merge(linkage, table, sizes, a, b)
        ids = [*(ids[index] for index in rest), n + step]
        sizes = np.append(sizes[rest], sizes[a] + sizes[b])
    # After a merge that was not the closest, an update formula can give a negative entry.
    heights, lowest = linkage.height(np.maximum([entries, minima], 0))
    levelled = linkage.without_false_inversions(heights)
    heights = np.where(key(levelled) == key(heights), levelled, heights)
    return Tree(np.array(children), heights, linkage), lowest
