"""Hints about where to cut, and how well a tree fits its distances. None of them is a proof."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints
from .cross import cross_strips
from .distances import Distances
from .errors import InputError
from .interruption import checkpoint
from .rounding import key
from .tree import Tree

_BATCH = 16
_FAR_OUT = 3  # Tukey's outer fence, in interquartile ranges above the upper quartile


def widest_gaps(heights: ArrayLike, count: int = 3) -> list[tuple[int, float]]:
    """The (K, width) of the widest ranges of heights over which a cut gives the same K.

    >>> widest_gaps([1, 1, 2, 7], count=2)
    [(2, 5.0), (3, 1.0)]
    """
    reached = np.maximum.accumulate(np.asarray(heights, dtype=np.float64))[::-1]
    widths = np.where(key(reached[:-1]) == key(reached[1:]), 0, reached[:-1] - reached[1:])
    widest = np.argsort(-key(widths), kind="stable")[:count]
    return [(int(at) + 2, float(widths[at])) for at in widest if widths[at] > 0]


def silhouettes(
    distances: Distances, tree: Tree, most: int, rows: ArrayLike | None = None
) -> dict[int, float]:
    """The mean silhouette of the cut into each K from 2 to `most`, and below n.

    With `rows`, the mean is over those observations alone, each still measured against all.

    >>> from hclust_core import build_tree
    >>> distances = Distances.of_points([0, 1, 9, 10])
    >>> round(silhouettes(distances, build_tree(distances, "single"), most=2)[2], 3)
    0.889
    """
    rows, most = _rows(tree, rows), min(most, tree.n - 1)
    starts = tree.layout.starts
    # Coarser clusters are runs of the finest, so one pass over the distances serves every K.
    finest = np.sort(starts[tree.clusters_at(tree.n - most)])
    strips = cross_strips(distances, tree.leaf_order, [(starts[rows], slice(0, tree.n))])
    finest_sums = np.vstack([np.add.reduceat(strip.values, finest, axis=1) for strip in strips])
    scores = {}
    for k in range(2, most + 1):
        checkpoint()
        edges = np.sort(starts[tree.clusters_at(tree.n - k)])
        sums = np.add.reduceat(finest_sums, np.searchsorted(finest, edges), axis=1)
        sizes = np.diff(edges, append=tree.n)
        own = np.searchsorted(edges, starts[rows], side="right") - 1
        scores[k] = float(silhouette_scores(sums, sizes, own).mean())
    return scores


def silhouette_scores(sums: Floats, sizes: Ints, own: Ints) -> Floats:
    """(m,) the silhouettes of some rows, from the (m, K) sums of their distances to each cluster.

    `own` gives each row's cluster, from 0. A row that is alone, or has no other cluster, scores 0.
    """
    within = sums[np.arange(len(own)), own] / np.maximum(sizes[own] - 1, 1)
    nearest = np.where(np.arange(len(sizes)) == own[:, None], np.inf, sums / sizes).min(axis=1)
    scale = np.maximum(within, nearest)
    defined = (sizes[own] > 1) & (scale > 0) & (len(sizes) > 1)
    return np.asarray(np.divide(nearest - within, scale, out=np.zeros(len(own)), where=defined))


def joining_merges(tree: Tree, row: int) -> Ints:
    """(n,) the merge at which each row first shares a cluster with this one; −1 for itself.

    >>> from hclust_core import agglomerate
    >>> joining_merges(agglomerate([0, 2, 5, 9], linkage="single"), 0).tolist()
    [-1, 0, 1, 2]
    """
    at, seams = tree.layout.starts[row], tree.seams
    leftwards, rightwards = (np.maximum.accumulate(side) for side in (seams[:at][::-1], seams[at:]))
    merges: Ints = np.concatenate([leftwards[::-1], [-1], rightwards])[tree.layout.starts[: tree.n]]
    return merges


def cophenetic_correlation(
    distances: Distances, tree: Tree, rows: ArrayLike | None = None
) -> float:
    """How closely the heights at which pairs join follow their distances, from −1 to 1.

    Ward's heights are on SciPy's scale. With `rows`, only pairs whose left leaf is one of them
    count. The result is NaN if the heights or the distances are all equal.
    """
    heights = tree.linkage.scipy_height(tree.heights)
    if np.ptp(key(heights)) == 0:
        return np.nan
    unit, starts = heights.max(), tree.layout.starts
    heights, places = heights / unit, np.sort(starts[_rows(tree, rows)])
    # Each pair is counted once, from its left leaf, and only sums are kept.
    sums = np.zeros(6)
    batches = np.array_split(places, -(-len(places) // _BATCH))
    spans = ((batch, slice(batch[0], tree.n)) for batch in batches)
    for strip in cross_strips(distances, tree.leaf_order, spans):
        for place, row in zip(strip.places, strip.values / unit, strict=True):
            y = heights[np.maximum.accumulate(tree.seams[place:])]
            x = row[len(row) - len(y) :]
            sums += len(x), x.sum(), y.sum(), x @ x, y @ y, x @ y
    pairs, sum_x, sum_y, *products = sums
    centred = products - np.array([sum_x * sum_x, sum_y * sum_y, sum_x * sum_y]) / max(pairs, 1)
    xx, yy, xy = centred
    return float(xy / np.sqrt(xx * yy)) if min(xx, yy) > 1e-12 * max(products) else np.nan


def late_joiners(tree: Tree) -> Ints:
    """The rows that stay alone unusually long, the latest first.

    A row is flagged when the height of its first merge (Ward's on SciPy's scale) is past Tukey's
    outer fence for those heights, and over twice their median.
    """
    firsts = tree.linkage.scipy_height(tree.heights)[tree.absorbed_by[: tree.n]]
    lower, median, upper = np.percentile(firsts, [25, 50, 75])
    late = np.flatnonzero(key(firsts) > key(max(upper + _FAR_OUT * (upper - lower), 2 * median)))
    return late[np.argsort(-firsts[late], kind="stable")]


def _rows(tree: Tree, rows: ArrayLike | None) -> Ints:
    chosen = np.arange(tree.n) if rows is None else np.asarray(rows, dtype=np.intp)
    if chosen.ndim != 1 or not chosen.size or chosen.min() < 0 or chosen.max() >= tree.n:
        raise InputError(f"The rows must be a list of numbers in 0..{tree.n - 1}.")
    return chosen
