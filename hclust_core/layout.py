"""Where a dendrogram puts its leaves and joins."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, read_only


@dataclass(frozen=True, eq=False)
class Layout:
    """One drawing of a tree. Leaves stand at 0..n-1, and a cluster's leaves are neighbours.

    Attributes:
        sides: (n-1, 2) each merge's left and right child.
        starts: by id, the position of each cluster's leftmost leaf.
        x: by id, the position of each leaf and of the middle of each join.
        leaf_order: (n,) the rows from left to right.
    """

    sides: Ints
    starts: Ints
    x: Floats
    leaf_order: Ints


def lay_out(sides: Ints, sizes: Ints) -> Layout:
    """Place the clusters, given each merge's (left, right) children and the sizes by id."""
    n = len(sides) + 1
    pairs, size = sides.tolist(), sizes.tolist()
    starts = [0] * (2 * n - 1)
    for merge in reversed(range(n - 1)):
        left, right = pairs[merge]
        starts[left] = starts[n + merge]
        starts[right] = starts[left] + size[left]
    x: list[float] = [*starts[:n]]
    for left, right in pairs:
        x.append((x[left] + x[right]) / 2)
    leaf_order = np.argsort(starts[:n])
    return Layout(
        read_only(sides), read_only(np.array(starts)), read_only(np.array(x)), read_only(leaf_order)
    )
