"""Choosing the quickest way to the merges, from the linkage's traits and the input's shape."""

import numpy as np

from ..arrays import Floats, Ints
from ..checks import check_table_fits
from ..distances import Distances
from ..linkages import Linkage
from ..metrics import METRICS, Metric
from . import tuning
from .blocks import blocks
from .centres import Centres
from .chain import merge_along_chains
from .clusters import Scannable
from .duplicates import merge_equal_rows
from .history import History
from .members import Members
from .pairwise import pairwise
from .progress import Progress
from .rounds import merge_in_rounds
from .search import Search
from .single import single_by_search, single_by_table
from .stepwise import merge_stepwise
from .table import WorkingTable
from .table_free import TABLE_ADVICE, can_avoid_table

Merges = tuple[Ints, Floats]


def find_merges(
    distances: Distances, linkage: Linkage, progress: Progress, overwrite: bool = False
) -> tuple[Ints, Floats, float]:
    """(n-1, 2) children and (n-1,) table entries, in merge order, and `History.lowest_tie`.

    With `overwrite`, a matrix in `distances` is used as working space and ruined.
    """
    with np.errstate():  # restores the buffer size afterwards
        np.setbufsize(tuning.UFUNC_BUFFER)
        history = History(distances.n)
        return *_route(distances, linkage, history, progress, overwrite), history.lowest_tie


def _route(
    distances: Distances, linkage: Linkage, history: History, progress: Progress, overwrite: bool
) -> Merges:
    n, values, metric = distances.n, distances.values, distances.metric
    ids, sizes = np.arange(n), np.ones(n)
    progress(0)
    if metric is None:
        if overwrite:
            values.flags.writeable = True
        return _from_table(values, linkage, ids, sizes, history, progress)

    searchable = metric.convex and values.shape[1] <= tuning.SEARCH_COLUMNS
    if not (searchable and can_avoid_table(linkage, metric)):
        check_table_fits(n, TABLE_ADVICE)
    if _follows_from_members(linkage):
        values, ids, sizes = merge_equal_rows(values, history)
        if len(ids) == 1:
            return history.merges()
        growth = 1 if linkage.centre_weight else values.shape[1] ** tuning.SEARCH_GROWTH
        if searchable and len(ids) >= tuning.SEARCH_ROWS * growth:
            return _by_search(values, metric, linkage, ids, sizes, history, progress)
    measuring, merging = progress.stage(0, 0.4), progress.stage(0.4, 1)
    if linkage.centre_weight:
        table = pairwise(values, METRICS["sqeuclidean"], measuring)
        for rows in blocks(len(ids), len(ids)):
            pair_sizes = (sizes[rows, None], sizes) if len(ids) < n else (1, 1)
            table[rows] *= linkage.centre_weight(*pair_sizes)
        return _finish(WorkingTable(linkage, ids, sizes, table), history, merging)
    return _from_table(pairwise(values, metric, measuring), linkage, ids, sizes, history, merging)


def _follows_from_members(linkage: Linkage) -> bool:
    """Whether an entry is the same in whatever order other clusters were merged."""
    return bool(linkage.pool or linkage.centre_weight)


def _by_search(
    points: Floats,
    metric: Metric,
    linkage: Linkage,
    ids: Ints,
    sizes: Floats,
    history: History,
    progress: Progress,
) -> Merges:
    if linkage.centre_weight:
        return _finish(Centres(linkage, ids, sizes, points), history, progress)
    if linkage.pool is np.minimum:
        search = Search(points.T, metric)
        return _after(history, single_by_search(search, history.final(ids), history.n, progress))
    members = Members(linkage, ids, sizes, points, metric)
    merge_in_rounds(members, history, progress.stage(0, 0.3))
    history.lowest_tie = members.lowest_tie
    return _finish(members.tabulate(progress.stage(0.3, 0.8)), history, progress.stage(0.8, 1))


def _from_table(
    table: Floats, linkage: Linkage, ids: Ints, sizes: Floats, history: History, progress: Progress
) -> Merges:
    if linkage.pool is np.minimum:
        if merges := single_by_table(table, history.final(ids), history.n, progress.stage(0, 0.5)):
            return _after(history, merges)
        progress = progress.stage(0.5, 1)
    entries = table if table.flags.writeable else np.empty_like(table)
    for rows in blocks(len(table), len(table)):
        entries[rows] = linkage.entry(table[rows])
    return _finish(WorkingTable(linkage, ids, sizes, entries), history, progress)


def _finish(clusters: Scannable, history: History, progress: Progress) -> Merges:
    total = clusters.count
    if clusters.linkage.monotone and _follows_from_members(clusters.linkage):
        bounds = merge_in_rounds(clusters, history, progress)
        most_reads: float = tuning.READS_PER_CLUSTER * clusters.count
    else:
        _, bounds = clusters.nearest(np.arange(total), history.ranks[clusters.ids])
        most_reads = np.inf

    def rest() -> Progress:
        return progress.stage(1 - clusters.count / total, 1)

    merge_stepwise(clusters, bounds, history, rest(), most_reads)
    merge_along_chains(clusters, history, rest())
    history.lowest_tie = min(history.lowest_tie, clusters.lowest_tie)
    return history.merges()


def _after(history: History, merges: Merges) -> Merges:
    history.lowest_tie = 0  # a spanning tree does not record its ties
    children, entries = history.merges()
    return np.concatenate([children, merges[0]]), np.concatenate([entries, merges[1]])
