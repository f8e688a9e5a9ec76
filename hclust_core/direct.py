"""The direct method: scan every pair, merge the closest, update the table, and repeat.

It takes cubic time. It is here to be read, and it defines what the engine must return.
"""

from collections.abc import Mapping

import numpy as np

from .checks import check_table_fits
from .distances import Distances
from .rounding import key
from .tree import Tree
from .updates import after_merge


def direct_method(
    distances: Distances,
    linkage: str = "average",
    prefer: Mapping[int, tuple[int, int]] | None = None,
    *,
    assume_euclidean: bool = False,
) -> tuple[Tree, int]:
    """The tree, and the number of pairs compared on the way: (n³ − n)/6.

    `prefer` names, for some merges, a pair of ids that is to win if it ties for the closest.

    >>> tree, comparisons = direct_method(Distances.of_points([1, 2, 4, 8, 11, 12]), "single")
    >>> tree.heights.tolist(), comparisons
    ([1.0, 1.0, 2.0, 3.0, 4.0], 35)
    """
    rule, n = distances.checked_linkage(linkage, assume_euclidean=assume_euclidean), distances.n
    check_table_fits(n)
    ids, sizes = np.arange(n), np.ones(n)
    table = rule.entry(distances.between(ids, ids))
    children, heights, comparisons = [], [], 0

    for merge in range(n - 1):
        # Scan the pairs row by row. Of several equally close, the first wins.
        rows, columns = np.triu_indices(len(table), k=1)
        entries = key(table[rows, columns])
        closest = np.argmin(entries)
        comparisons += len(entries)
        if prefer and merge in prefer:
            named = np.isin(ids, prefer[merge])
            tied = named[rows] & named[columns] & (entries == entries[closest])
            closest = np.argmax(tied) if tied.any() else closest

        a, b = int(rows[closest]), int(columns[closest])
        children.append((ids[a], ids[b]))
        heights.append(rule.height(table[a, b]))

        table, rest = after_merge(rule, table, sizes, a, b)
        ids = np.append(ids[rest], n + merge)
        sizes = np.append(sizes[rest], sizes[a] + sizes[b])

    return Tree(np.array(children), rule.without_false_inversions(heights), rule), comparisons
