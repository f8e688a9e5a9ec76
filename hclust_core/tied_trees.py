"""The trees that other ways of taking the ties give."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from .distances import Distances
from .interruption import checkpoint
from .linkages import Linkage
from .rounding import key
from .tree import Tree

Pair = tuple[int, int]


def tied_trees(
    distances: Distances,
    linkage: str,
    taken: Sequence[Pair] = (),
    *,
    assume_euclidean: bool = False,
) -> Iterator[tuple[Tree, int]]:
    """Enough trees to hold every merge that is allowed, from every table that can be reached.

    Each comes with the number of branches still to be followed, so the first, which is the tie
    rule's own, has 0 only if nothing ties. Each starts with the pairs `taken`, as far as those are
    among the closest. There can be exponentially many.

    >>> trees = tied_trees(Distances.of_points([0, 1, 2, 9]), "complete")
    >>> [(tree.children[0].tolist(), left) for tree, left in trees]
    [([0, 1], 1), ([1, 2], 0)]
    """
    rule = distances.checked_linkage(linkage, assume_euclidean=assume_euclidean)
    given = [(min(pair), max(pair)) for pair in taken]
    waiting: list[tuple[_Stage, Pair | None]] = [(_Stage(distances, rule), None)]
    seen: set[Hashable] = set()
    while waiting:
        checkpoint()
        start, pair = waiting.pop()
        stage = start.copy() if pair else start
        for merge in range(len(stage.children), distances.n - 1):
            pairs = [pair] if pair else stage.closest()
            if given[merge:] and given[merge] in pairs and stage.children == given[:merge]:
                pairs = [given[merge]]
            # Routes meet again, and the ties of one table need following only once.
            if pairs[1:] and (name := stage.name()) not in seen:
                seen.add(name)
                fork = stage.copy()
                waiting += [(fork, each) for each in pairs[1:]]
            stage.merge(rule, *pairs[0])
            pair = None
        heights = rule.without_false_inversions(stage.heights)
        yield Tree(np.array(stage.children), heights, rule), len(waiting)


def count_tied_trees(distances: Distances, linkage: Linkage, max_count: int) -> int:
    """Return how many trees `tied_trees` yields, or any number above `max_count` if it is more.

    Each distinct table adds one tree for each tied pair after its first, so no tree is completed.

    >>> from hclust_core import LINKAGES
    >>> count_tied_trees(Distances.of_points([0, 1, 2, 9]), LINKAGES["complete"], 10)
    2
    """
    tree_count, pending = 1, [_Stage(distances, linkage)]
    seen: set[Hashable] = set()
    while pending and tree_count <= max_count:
        checkpoint()
        stage = pending.pop()
        pairs = stage.closest() if len(stage.members) > 2 else []
        tree_count += max(len(pairs) - 1, 0)
        for pair in pairs:
            following = stage.copy() if pairs[1:] else stage
            following.merge(linkage, *pair)
            if (name := following.name()) not in seen:
                seen.add(name)
                pending.append(following)
    return tree_count


class _Stage:
    """The direct method, part of the way. The table is by id, and infinite where none is in use."""

    def __init__(self, distances: Distances, rule: Linkage) -> None:
        n, rows = distances.n, np.arange(distances.n)
        self.table = np.full((2 * n - 1, 2 * n - 1), np.inf)
        self.table[:n, :n] = rule.entry(distances.between(rows, rows))
        self.table[rows, rows] = np.inf
        self.sizes = np.ones(2 * n - 1)
        self.members = {row: 1 << row for row in range(n)}  # of each cluster left, as bits
        self.children: list[Pair] = []
        self.heights: list[float] = []

    def copy(self) -> _Stage:
        """One that can go another way."""
        twin = object.__new__(_Stage)
        vars(twin).update({name: part.copy() for name, part in vars(self).items()})
        return twin

    def closest(self) -> list[Pair]:
        """The pairs that may merge next, row by row."""
        keys = key(self.table)
        rows, columns = np.nonzero(keys == keys.min())
        return [(a, b) for a, b in zip(rows.tolist(), columns.tolist(), strict=True) if a < b]

    def name(self) -> Hashable:
        """The clusters, and their entries, which under some linkages depend on the route."""
        ids = sorted(self.members, key=self.members.__getitem__)
        return frozenset(self.members.values()), key(self.table[ids][:, ids]).tobytes()

    def merge(self, rule: Linkage, a: int, b: int) -> None:
        """Replace two clusters by their union."""
        table, sizes, union = self.table, self.sizes, max(self.members) + 1
        members = self.members.pop(a) | self.members.pop(b)
        rest = np.array(list(self.members), dtype=np.intp)
        table[union, rest] = table[rest, union] = rule.update(
            table[a, rest], table[b, rest], table[a, b], sizes[a], sizes[b], sizes[rest]
        )
        self.children.append((a, b))
        self.heights.append(float(rule.height(table[a, b])))
        self.members[union], sizes[union] = members, sizes[a] + sizes[b]
        table[a] = table[b] = table[:, a] = table[:, b] = np.inf
