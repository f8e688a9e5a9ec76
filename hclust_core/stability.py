"""Whether each cluster comes back when the rows are resampled: Hennig's bootstrap."""

from collections.abc import Callable

import numpy as np

from .agglomeration import build_tree
from .arrays import Floats, Ints
from .distances import Distances
from .engine import Progress
from .errors import InputError
from .tree import Tree


def stability(
    distances: Distances,
    linkage: str,
    k: int,
    resamples: int = 100,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
    *,
    tree: Tree | None = None,
    build: Callable[[Distances, str], Tree] = build_tree,
) -> Floats:
    """(k,) the mean Jaccard agreement of clusters 1..k with their best matches in resamples.

    Each resample draws n rows with replacement, and its distinct rows are cut into k clusters. A
    cluster with no row in a resample scores 0 there, as in R's `fpc::clusterboot`.

    Args:
        progress: is given the fraction done after each resample. It may raise to stop the work.
        tree: the tree whose cut is judged, if it is already built.
        build: makes a tree from distances and a linkage.

    >>> groups = Distances.of_points([*range(20), *range(100, 120)])
    >>> stability(groups, "average", k=2, resamples=10).tolist()
    [1.0, 1.0]
    """
    if resamples < 1:
        raise InputError(f"Stability needs at least one resample, not {resamples}.")
    n, report, rng = distances.n, Progress(progress), np.random.default_rng(seed)
    clusters = (tree or build(distances, linkage)).cut(k=k)
    totals = np.zeros(k)
    for done in range(1, resamples + 1):
        # In the order drawn, so that ties do not always fall the same way.
        drawn = rng.integers(n, size=n)
        rows = drawn[np.sort(np.unique(drawn, return_index=True)[1])]
        if len(rows) > k:
            again = build(distances.subset(rows), linkage).cut(k=k)
        else:
            again = np.arange(1, len(rows) + 1)
        totals += _best_jaccard(clusters[rows] - 1, again - 1, k)
        report(done / resamples)
    return totals / resamples


def _best_jaccard(first: Ints, second: Ints, k: int) -> Floats:
    """(k,) each first cluster's greatest agreement with a second one. Both count from 0."""
    pairs, in_both = np.unique(first * k + second, return_counts=True)
    a, b = np.divmod(pairs, k)
    best = np.zeros(k)
    np.maximum.at(best, a, in_both / (np.bincount(first)[a] + np.bincount(second)[b] - in_both))
    return best
