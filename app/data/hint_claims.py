"""What the hints of the random shapes claim. A small sample can contradict them."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from hclust_core import Linkage
from hclust_core.agreement import adjusted_rand_index
from hclust_core.arrays import Ints

Classes = NDArray[np.str_]
Claim = Callable[[Linkage, Ints, Classes], bool]
"""Whether a linkage's cluster numbers, at the example's K, relate to the classes as hinted."""

_MIN_CHAINED_SHARE = 0.85
_MIN_AGREEMENT = 0.8


def check_blobs(_linkage: Linkage, clusters: Ints, classes: Classes) -> bool:
    """Every linkage finds the classes."""
    return adjusted_rand_index(clusters, classes) == 1


def check_moons(linkage: Linkage, clusters: Ints, classes: Classes) -> bool:
    """Only single linkage finds the classes."""
    return (adjusted_rand_index(clusters, classes) == 1) == (linkage.pool is np.minimum)


def check_rings(linkage: Linkage, clusters: Ints, classes: Classes) -> bool:
    """Single linkage finds the classes, and the others split the outer ring."""
    if linkage.pool is np.minimum:
        return adjusted_rand_index(clusters, classes) == 1
    return bool(np.ptp(clusters[classes == "outer"]))


def check_bridge(linkage: Linkage, clusters: Ints, classes: Classes) -> bool:
    """Single linkage leaves nearly all in one cluster, and Ward separates the ends."""
    if linkage.pool is np.minimum:
        return bool(np.mean(clusters == 1) > _MIN_CHAINED_SHARE)
    is_end = classes != "bridge"
    return adjusted_rand_index(clusters[is_end], classes[is_end]) > _MIN_AGREEMENT


def check_outlier(linkage: Linkage, clusters: Ints, classes: Classes) -> bool:
    """Every linkage but Ward gives the outlier a cluster of its own."""
    return (adjusted_rand_index(clusters, classes == "outlier") == 1) == (
        not linkage.sums_of_squares
    )
