"""The steps of a worked solution, from the first table to the cut."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hclust_core import InputError
from hclust_core.rounding import places_for
from hclust_core.working import merge_working

from ..model.clustering import Clustering, Cut
from ..text.names import cluster_names, short_labels
from ..text.wording import count, number, told_apart
from .formulas import arithmetic, conversion
from .worked_tables import WorkedTable, worked_tables

MOST_TO_SOLVE = 30


def check_size(n: int) -> None:
    """Refuse data whose tables would not fit on paper."""
    if n > MOST_TO_SOLVE:
        raise InputError(
            f"A worked solution prints every table, so it takes up to {MOST_TO_SOLVE} "
            f"observations. These data have {count(n)}."
        )


def in_full(value: float) -> str:
    """A datum or a cut with all its digits, where rounding would change the answer."""
    return f"{value + 0.0:,}".removesuffix(".0").replace("-", "−")


@dataclass(frozen=True)
class Merge:
    """One merge, as it is written out. Clusters are given by their ids.

    Attributes:
        number: counted from 1.
        table: the table that it is read from.
        definition: a lead and a sum that give the height afresh, unless it is just a distance.
        tied: the other pairs that are as close.
        nearly_tied: a pair that only looks as close, then its entry and the height to more digits.
        is_chosen: whether the pair was preferred to the one that the tie rule gives.
        sums: for each other cluster, the arithmetic of its entry in the next table.
    """

    number: int
    pair: tuple[int, int]
    made: int
    height: float
    table: WorkedTable
    definition: tuple[str, str] | None
    tied: list[tuple[int, int]]
    nearly_tied: tuple[int, int, str, str] | None
    is_chosen: bool
    is_inverted: bool
    sums: list[tuple[int, str]]


class Solution:
    """A clustering worked out merge by merge, and cut.

    Attributes:
        names: by id, what each cluster is called. No two observations share a name.
        shortened: each name that had to be shortened, and the whole of it.
    """

    def __init__(self, clustering: Clustering, cut: Cut) -> None:
        n = clustering.tree.n
        check_size(n)
        labels = clustering.dataset.labels
        short = _distinct(short_labels(labels))
        pairs = zip(short, labels, strict=True)
        self.shortened = [(name, label) for name, label in pairs if label not in name]
        self.clustering = replace(clustering, names=cluster_names(clustering.tree, short))
        self.names = short + self.clustering.names[n:]
        self.cut = cut

    @cached_property
    def merges(self) -> list[Merge]:
        """Every merge, in order."""
        tables = list(worked_tables(self.clustering))
        return [self._merge(*each) for each in zip(tables, [*tables[1:], None], strict=True)]

    @property
    def clusters(self) -> list[int]:
        """The clusters that the cut leaves, in the order of their numbers."""
        tree = self.clustering.tree
        return sorted(
            tree.clusters_at(self.cut.step).tolist(), key=tree.numbers.tolist().__getitem__
        )

    @property
    def line(self) -> float | None:
        """The number at which the tree is cut. None if no line gives these clusters."""
        ruler, scale, height = self.clustering.ruler, self.clustering.scale, self.cut.height
        if ruler.step_at(height) != self.cut.step:
            return None
        return float(ruler.shortest(height, places_for(scale.shown(height), 4), scale)[0])

    def members(self, cluster: int) -> list[str]:
        """The names of a cluster's observations."""
        return [self.names[row] for row in self.clustering.tree.members(cluster)]

    def _merge(self, table: WorkedTable, after: WorkedTable | None) -> Merge:
        tree, step, ids = self.clustering.tree, table.step, table.clusters
        pair, height = tree.children[step].tolist(), float(self.clustering.shown_heights[step])
        places = np.transpose(np.triu_indices(len(ids), 1)).tolist()
        others = [(i, j) for i, j in places if [ids[i], ids[j]] != pair]
        tied = [(ids[i], ids[j]) for i, j in others if table.is_closest[i][j]]
        lookalikes = [
            (ids[i], ids[j], told_apart([table.entries[i][j], height]))
            for i, j in others
            if not table.is_closest[i][j] and number(table.entries[i][j]) == number(height)
        ]
        return Merge(
            number=step + 1,
            pair=tuple(tree.layout.sides[step].tolist()),
            made=tree.n + step,
            height=height,
            table=table,
            definition=self._definition(step),
            tied=tied,
            nearly_tied=next(((a, b, x, y) for a, b, (x, y) in lookalikes if x != y), None),
            is_chosen=bool(tied) and tied[0] < tuple(pair),
            is_inverted=step in tree.inversions,
            sums=list(zip(after.clusters, after.updates, strict=False)) if after else [],
        )

    def _definition(self, merge: int) -> tuple[str, str] | None:
        clustering, tree = self.clustering, self.clustering.tree
        are_single = tree.children[merge].max() < tree.n
        if are_single and not tree.linkage.sums_of_squares:
            return None
        working = merge_working(clustering.distances, tree, merge)
        lead, total = arithmetic(clustering, working)
        return lead, "; ".join(filter(None, [total, conversion(clustering, working.value)]))


def _distinct(labels: Sequence[str]) -> list[str]:
    """Equal names, as equal values have, are told apart by their places."""
    counts = Counter(labels)
    return [
        label if counts[label] == 1 else f"{label} (#{row})"
        for row, label in enumerate(labels, start=1)
    ]
