"""The whole table after each merge, on the scale in use, with the sum behind each new entry."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from hclust_core.rounding import key
from hclust_core.whole_tables import WholeTable, whole_tables

from ..model import cache
from ..model.clustering import Clustering
from .formulas import update_arithmetic


@dataclass(frozen=True)
class WorkedTable:
    """The table at a step, as a student would write it.

    Attributes:
        clusters: the ids, with the newest last.
        entries: the rows of the table.
        is_closest: for each entry, whether its pair could merge next.
        updates: the arithmetic of the last row's entries. The first table has none.
    """

    step: int
    clusters: list[int]
    entries: list[list[float]]
    is_closest: list[list[bool]]
    updates: list[str]


def worked_tables(clustering: Clustering, start: int = 0) -> Iterator[WorkedTable]:
    """The tables from step `start` until two clusters are left, or the merges are hidden."""
    return (_worked(clustering, table) for table in _tables(clustering, start))


def worked_table(clustering: Clustering, step: int, start: int = 0) -> WorkedTable:
    """One of the `worked_tables`."""
    return _worked(clustering, _tables(clustering, start)[step - start])


def _tables(clustering: Clustering, start: int) -> list[WholeTable]:
    last = clustering.tree.n - 2
    if clustering.stands_in:
        last = min(last, clustering.stands_in[1])
    tables = whole_tables(clustering.distances, clustering.tree, start)
    return cache.shared.get(
        ("tables", clustering.key, start), lambda: list(islice(tables, last + 1 - start))
    )


def _worked(clustering: Clustering, table: WholeTable) -> WorkedTable:
    linkage, scale = clustering.tree.linkage, clustering.scale
    keys, apart = key(table.values), ~np.eye(len(table.values), dtype=bool)
    return WorkedTable(
        table.step,
        table.clusters.tolist(),
        scale.of(table.values).tolist(),
        (apart & (keys == keys[apart].min())).tolist(),
        [update_arithmetic(linkage, scale, new) for new in table.new_row],
    )
