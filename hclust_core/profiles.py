"""What the clusters are: their means, their typical members and how tight they are."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .agglomeration import agglomerate
from .arrays import Floats, Ints
from .cross import cross_strips
from .diagnostics import silhouette_scores
from .distances import Distances
from .engine.blocks import blocks
from .errors import InputError
from .metrics import standardise
from .rounding import key
from .tree import Tree


@dataclass(frozen=True, eq=False)
class Profiles:
    """The features' means in K clusters. Cluster 1 is in row 0. A mean of no values is NaN.

    Attributes:
        sizes: (K,) the number of observations in each cluster.
        means: (K, d) each feature's mean in each cluster.
        overall: (d,) each feature's mean over all observations.
        offsets: (K, d) how far each mean is above the overall one, in sample standard deviations.
        shares: (d,) the share of each feature's variance that lies between the clusters.
    """

    sizes: Ints
    means: Floats
    overall: Floats
    offsets: Floats
    shares: Floats

    @property
    def ranked(self) -> Ints:
        """(d,) the features, from the one that differs most between the clusters."""
        return np.argsort(-self.shares.round(10), kind="stable")


@dataclass(frozen=True, eq=False)
class Membership:
    """How well the observations fit their clusters.

    Attributes:
        medoids: (K,) the row that is nearest on average to the rest of each cluster.
        silhouettes: (n,) each observation's silhouette, or NaN if it was not in the sample.
    """

    medoids: Ints
    silhouettes: Floats


def profile(points: ArrayLike, clusters: ArrayLike) -> Profiles:
    """Describe the clusters 1..K of (n, d) points. A NaN is a missing value, and is left out.

    >>> found = profile([[0, 5], [2, 7], [10, 5], [12, 7]], [1, 1, 2, 2])
    >>> found.means.tolist(), found.overall.tolist(), found.ranked.tolist()
    ([[1.0, 6.0], [11.0, 6.0]], [6.0, 6.0], [0, 1])
    """
    values = _columns(points)
    own, sizes = _groups(clusters, len(values))
    order, edges = np.argsort(own, kind="stable"), np.cumsum(sizes) - sizes
    width = values.shape[1]
    means, offsets = np.empty((len(sizes), width)), np.empty((len(sizes), width))
    overall, shares = np.empty(width), np.empty(width)
    for columns in blocks(width, len(values)):
        block = values[order, columns]
        missing = np.isnan(block)
        counts = np.add.reduceat(~missing, edges, dtype=np.intp)
        scores = standardise(block)
        block[missing] = scores[missing] = 0
        sums, score_sums = np.add.reduceat(block, edges), np.add.reduceat(scores, edges)
        with np.errstate(invalid="ignore"):
            means[:, columns], offsets[:, columns] = sums / counts, score_sums / counts
            overall[columns] = sums.sum(axis=0) / counts.sum(axis=0)
        # The squares of a standardised column add up to one less than its count.
        freedom = np.maximum(counts.sum(axis=0) - 1, 1)
        shares[columns] = np.nansum(score_sums * offsets[:, columns], axis=0) / freedom
    return Profiles(sizes, means, overall, offsets, shares)


def commonest(codes: ArrayLike, clusters: ArrayLike) -> tuple[Ints, Floats]:
    """(K,) each cluster's commonest code, and (K,) its share of the cluster's known codes.

    The (n,) codes are whole numbers from 0, or NaN. Of equally common ones, the lowest is taken.

    >>> [each.tolist() for each in commonest([0, 1, 2, 2], [1, 1, 2, 2])]
    [[0, 2], [0.5, 1.0]]
    """
    values = _columns(codes)[:, 0]
    own, sizes = _groups(clusters, len(values))
    known = ~np.isnan(values)
    pairs, counts = np.unique([own[known], values[known].astype(int)], axis=1, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    present, firsts = np.unique(pairs[0, order], return_index=True)
    found, shares = np.zeros(len(sizes), dtype=np.intp), np.zeros(len(sizes))
    found[present] = pairs[1, order[firsts]]
    shares[present] = counts[order[firsts]] / np.bincount(own[known])[present]
    return found, shares


def membership(
    distances: Distances, clusters: ArrayLike, most_each: int | None = None
) -> Membership:
    """Each cluster's medoid and each observation's silhouette, from one pass over the distances.

    Of equally typical members, the earliest row is the medoid. With `most_each`, a larger cluster
    gives a seeded sample of that many members. Each is still measured against all observations,
    and the medoid is the best of them.

    >>> found = membership(Distances.of_points([0, 1, 2, 10]), [1, 1, 1, 2])
    >>> found.medoids.tolist(), found.silhouettes.round(2).tolist()
    ([1, 3], [0.85, 0.89, 0.81, 0.0])
    """
    own, sizes = _groups(clusters, distances.n)
    order, edges = np.argsort(own, kind="stable"), np.cumsum(sizes) - sizes
    places = np.arange(distances.n)
    if most_each is not None:
        shuffled = np.lexsort((np.random.default_rng(0).random(distances.n), own[order]))
        places = np.sort(shuffled[places - np.repeat(edges, sizes) < max(most_each, 1)])

    within, scores = np.full(distances.n, np.inf), np.full(distances.n, np.nan)
    for strip in cross_strips(distances, order, [(places, slice(0, distances.n))]):
        rows, sums = order[strip.places], np.add.reduceat(strip.values, edges, axis=1)
        within[rows] = key(sums[np.arange(len(rows)), own[rows]])
        scores[rows] = silhouette_scores(sums, sizes, own[rows])
    return Membership(np.lexsort((within, own))[edges], scores)


def sums_of_squares(points: ArrayLike, tree: Tree, most: int) -> dict[int, float]:
    """The sum of squares within the clusters of the cut into each K from 1 to `most`, or to n.

    A NaN is a missing value, and is left out.

    >>> sums_of_squares([0, 2, 5, 9], agglomerate([0, 2, 5, 9], "ward"), most=3)
    {1: 46.0, 2: 10.0, 3: 2.0}
    """
    values = _columns(points)
    if len(values) != tree.n:
        raise InputError(f"There are {len(values)} points for a tree of {tree.n} observations.")
    within: dict[int, float] = {}  # by id, since a cluster lasts through many cuts
    totals = {}
    for k in range(1, min(most, tree.n) + 1):
        clusters = tree.clusters_at(tree.n - k).tolist()
        for cluster in set(clusters) - set(within):
            within[cluster] = _sum_of_squares(values, tree.members(cluster))
        totals[k] = sum(within[cluster] for cluster in clusters)
    return totals


def feature_order(points: ArrayLike, max_leaves: int | None = None) -> Ints:
    """(d,) the columns of (n, d) points, in an order that puts correlated ones side by side.

    It is the leaf order of average linkage on the standardised columns. A NaN counts as the mean.
    That takes memory in d². If d exceeds `max_leaves`, the tree is of a seeded sample of that many
    columns, and each other column goes beside the sampled one that is nearest to it.

    >>> feature_order([[1, 9, 10], [2, 4, 20], [3, 5, 35]]).tolist()
    [0, 2, 1]
    """
    values = _columns(points)
    if max_leaves is not None and max_leaves < 2:
        raise InputError(f"max_leaves must be at least 2, not {max_leaves}.")
    if values.shape[1] < 3:
        return np.arange(values.shape[1])
    features = np.nan_to_num(standardise(values)).T
    if max_leaves is None or len(features) <= max_leaves:
        return agglomerate(features).leaf_order
    sample = features[np.sort(np.random.default_rng(0).permutation(len(features))[:max_leaves])]
    leaves = sample[agglomerate(sample).leaf_order]
    half_norms = np.square(leaves).sum(axis=1) / 2
    nearest_leaves = np.empty(len(features), dtype=np.intp)
    for rows in blocks(len(features), max_leaves):
        nearest_leaves[rows] = (half_norms - features[rows] @ leaves.T).argmin(axis=1)
    return np.argsort(nearest_leaves, kind="stable")


def _sum_of_squares(points: Floats, rows: Ints) -> float:
    total = 0.0
    for columns in blocks(points.shape[1], len(rows)):
        block = points[rows, columns]
        present = ~np.isnan(block)
        means = block.sum(axis=0, where=present) / np.maximum(present.sum(axis=0), 1)
        total += float(np.square(block - means).sum(where=present))
    return total


def _columns(points: ArrayLike) -> Floats:
    values = np.asarray(points, dtype=np.float64)
    if values.ndim not in (1, 2) or not values.size:
        raise InputError(f"Points must have the shape (n,) or (n, d), not {values.shape}.")
    return values.reshape(len(values), -1)


def _groups(clusters: ArrayLike, n: int) -> tuple[Ints, Ints]:
    """(n,) each row's cluster counted from 0, and (K,) the clusters' sizes."""
    numbers, own, sizes = np.unique(np.asarray(clusters), return_inverse=True, return_counts=True)
    if own.shape != (n,) or numbers.tolist() != list(range(1, len(numbers) + 1)):
        raise InputError(f"The clusters must be {n} numbers in 1..K, with none of 1..K left out.")
    return own, sizes
