"""The result of clustering: an immutable tree of merges."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints, read_only
from .errors import InputError
from .layout import Layout, lay_out
from .linkages import Linkage
from .newick import write_newick
from .rounding import key
from .ruler import Ruler


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """The n - 1 merges that join n observations, in the order in which they were made.

    Ids follow SciPy: observations are 0..n-1, and merge t makes cluster n + t. An array "by id"
    has 2n - 1 entries, the observations first. Step s is the moment after the first s merges.

    Attributes:
        children: (n-1, 2) the ids that each merge joins, smaller first.
        heights: (n-1,) each merge's height. Ward's is the rise in the sum of squares.
        linkage: the rule that chose the merges.
        tie_free_count: how many leading merges are known to be in every valid tree, apart from
            those at height 0. The engine records it as it merges. 0 claims nothing.
    """

    children: Ints
    heights: Floats
    linkage: Linkage
    tie_free_count: int = 0

    def __post_init__(self) -> None:
        read_only(self.children)
        read_only(self.heights)

    def __repr__(self) -> str:
        """A short summary.

        >>> from hclust_core import agglomerate
        >>> agglomerate([1, 2, 4, 8, 11, 12], linkage="single")
        <Tree of 6 observations, single linkage, heights 1 to 4>
        """
        span = f"{self.heights.min():.4g} to {self.heights.max():.4g}"
        return f"<Tree of {self.n:,} observations, {self.linkage.name} linkage, heights {span}>"

    @property
    def n(self) -> int:
        """The number of observations."""
        return len(self.heights) + 1

    @cached_property
    def sizes(self) -> Ints:
        """By id, the number of observations in each cluster."""
        sizes = [1] * self.n
        for a, b in self.children.tolist():
            sizes.append(sizes[a] + sizes[b])
        return read_only(np.array(sizes))

    @cached_property
    def first_rows(self) -> Ints:
        """By id, the earliest row in each cluster."""
        rows = list(range(self.n))
        for a, b in self.children.tolist():
            rows.append(min(rows[a], rows[b]))
        return read_only(np.array(rows))

    @cached_property
    def absorbed_by(self) -> Ints:
        """By id, the merge that ends each cluster. The root has n - 1, which never comes."""
        merges = np.full(2 * self.n - 1, self.n - 1)
        merges[self.children] = np.arange(self.n - 1)[:, None]
        return read_only(merges)

    @cached_property
    def numbers(self) -> Ints:
        """By id, the number in 1..K that each cluster has in every cut that holds it.

        From the root down, the larger child keeps its parent's number and the smaller takes the
        next free one. Between equals, the child with the earliest row keeps it. So one step
        renumbers one cluster.
        """
        precedence = self.first_rows - self.sizes * self.n
        keeper_first = self._children_sorted_by(precedence).tolist()
        numbers = [1] * (2 * self.n - 1)
        for merge in reversed(range(self.n - 1)):
            keeper, other = keeper_first[merge]
            numbers[keeper] = numbers[self.n + merge]
            numbers[other] = self.n - merge
        return read_only(np.array(numbers))

    @cached_property
    def ruler(self) -> Ruler:
        """The translation between heights and steps."""
        return Ruler(self.heights)

    @cached_property
    def layout(self) -> Layout:
        """The standard drawing: the child that holds the earliest row goes left."""
        return lay_out(self._children_sorted_by(self.first_rows), self.sizes)

    @property
    def leaf_order(self) -> Ints:
        """(n,) the rows from left to right in the standard drawing."""
        return self.layout.leaf_order

    @cached_property
    def seams(self) -> Ints:
        """(n-1,) the merge that joins each leaf to the next one in the standard drawing."""
        return read_only(np.argsort(self.layout.starts[self.layout.sides[:, 1]]))

    @property
    def inversions(self) -> Ints:
        """The merges that are lower than a merge inside them. Only centroid and median have any."""
        by_id = np.concatenate([np.zeros(self.n), key(self.heights)])
        return np.flatnonzero(by_id[self.n :] < by_id[self.children].max(axis=1))

    def flipped(self, merges: ArrayLike) -> Layout:
        """Another drawing of the same tree, in which the children of these merges change sides."""
        sides, chosen = self.layout.sides.copy(), np.asarray(merges, dtype=np.intp)
        sides[chosen] = sides[chosen, ::-1]
        return lay_out(sides, self.sizes)

    def members(self, cluster: int) -> Ints:
        """The rows in the cluster with this id, in row order."""
        start = self.layout.starts[cluster]
        return np.sort(self.leaf_order[start : start + self.sizes[cluster]])

    def clusters_at(self, step: int) -> Ints:
        """The ids of the n - step clusters that exist at a step, ascending."""
        return np.flatnonzero(self.absorbed_by[: self.n + step] >= step)

    def ids_at(self, step: int) -> Ints:
        """(n,) the id of each row's cluster at a step."""
        clusters = self.clusters_at(step)
        clusters = clusters[np.argsort(self.layout.starts[clusters])]
        return np.repeat(clusters, self.sizes[clusters])[self.layout.starts[: self.n]]

    def step_for(self, *, height: float | None = None, k: int | None = None) -> int:
        """How many merges a cut includes: those at or below `height`, or the first n - k."""
        if (height is None) == (k is None):
            raise InputError("Cut by either a height or a number of clusters k, and not both.")
        if k is not None:
            if isinstance(k, bool) or not isinstance(k, Integral) or not 1 <= k <= self.n:
                raise InputError(f"K must be a whole number in 1..{self.n}, not {k!r}.")
            return self.n - int(k)
        if not isinstance(height, Real) or math.isnan(height):
            raise InputError(f"The height of a cut must be a number, not {height!r}.")
        return self.ruler.step_at(float(height))

    def cut(self, *, height: float | None = None, k: int | None = None) -> Ints:
        """(n,) cluster numbers 1..K in row order, for a line at `height` or for `k` clusters.

        >>> from hclust_core import agglomerate
        >>> agglomerate([1, 2, 4, 8, 11, 12], linkage="single").cut(height=2.5).tolist()
        [1, 1, 1, 3, 2, 2]
        """
        return self.numbers[self.ids_at(self.step_for(height=height, k=k))]

    def to_scipy(self) -> Floats:
        """(n-1, 4) SciPy's linkage matrix. Ward's heights are on SciPy's scale, √(2Δ)."""
        heights = self.linkage.scipy_height(self.heights)
        return np.column_stack([self.children, heights, self.sizes[self.n :]])

    def to_newick(self, labels: Sequence[object] | None = None) -> str:
        """The standard drawing as Newick text. Without n `labels`, a leaf is named by its id.

        A branch's length is the difference between the heights at its ends, so a merge lies its
        height (Δ for Ward) above each of its leaves. An inverted merge is raised to the highest
        one before it, as it is for a cut, so no length is negative.

        >>> from hclust_core import agglomerate
        >>> agglomerate([0, 3, 10], linkage="single").to_newick(["a", "b", "it's"])
        "((a:3,b:3):4,'it''s':7);"
        """
        names = range(self.n) if labels is None else list(labels)
        return write_newick(self.layout.sides, self.heights, names)

    def _children_sorted_by(self, rank: Ints) -> Ints:
        return np.take_along_axis(self.children, np.argsort(rank[self.children], axis=1), axis=1)
