"""The observations to cluster, and what to call them."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from hclust_core import Distances
from hclust_core.arrays import Floats, read_only
from hclust_core.engine.blocks import blocks
from hclust_core.missing import filled_with_means

from ..text.wording import exact


@dataclass(frozen=True, eq=False)
class Dataset:
    """Either `points`, shape (n, d), or a `matrix` of distances, shape (n, n).

    `features` titles the columns of the points. `names` and `classes` (the groups known
    beforehand, which the clustering never sees) have one entry per observation. So have
    `row_numbers`, which skip the rows of a file that were left out or deleted.

    A NaN among the points is a missing cell. The columns that are keys of `categories` hold
    codes, from 0, for the words there.
    """

    title: str
    points: Floats | None = None
    matrix: Floats | None = None
    features: tuple[str, ...] = ()
    names: tuple[str, ...] | None = None
    classes: tuple[str, ...] | None = None
    row_numbers: Sequence[int] | None = None
    categories: Mapping[int, tuple[str, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if (self.points is None) == (self.matrix is None):
            raise ValueError("A dataset holds either points or a matrix.")
        # Keep a copy, so that the caller's array is neither locked nor able to change ours.
        held = "matrix" if self.points is None else "points"
        object.__setattr__(self, held, read_only(np.array(self.values, dtype=np.float64)))

        columns = self.n if self.points is None else len(self.features)
        if self.values.shape != (self.n, columns):
            raise ValueError(
                f"Expected {held} of shape {self.n, columns}, not {self.values.shape}."
            )
        for what, entries in (("names", self.names), ("classes", self.classes)):
            if entries is not None and len(entries) != self.n:
                raise ValueError(f"There are {len(entries)} {what} for {self.n} observations.")

    @property
    def n(self) -> int:
        """How many observations there are."""
        return len(self.values)

    @cached_property
    def gaps(self) -> int:
        """How many cells are missing."""
        return int(np.isnan(self.values).sum())

    @property
    def is_plain(self) -> bool:
        """Whether every cell holds an amount."""
        return not (self.gaps or self.categories)

    @property
    def amounts(self) -> list[int]:
        """The columns of the points that are not categories."""
        return [at for at in range(len(self.features)) if at not in self.categories]

    @property
    def editable(self) -> bool:
        """Whether the scatter shows the points as they are, so that they can be moved on it."""
        return len(self.features) in (1, 2) and self.is_plain

    def distances(
        self,
        metric: str = "euclidean",
        *,
        transform: str = "",
        standardised: bool = False,
        root: bool = False,
        progress: Callable[[float], None] | None = None,
    ) -> Distances:
        """The distances, which pass over any missing cells. Only `root` applies to a matrix."""
        if self.points is None:
            return Distances.of_matrix(self.values, names=self.names, root=root)
        return Distances.of_points(
            self.points,
            metric,
            names=self.names,
            transform=transform or None,
            standardise=standardised,
            root=root,
            missing="pairwise" if self.gaps else "refuse",
            categorical=list(self.categories),
            progress=progress,
        )

    @cached_property
    def id(self) -> str:
        """A digest of the contents, under which results are cached."""
        digest = hashlib.sha256(np.ascontiguousarray(self.values).data)
        words = self.title, self.features, self.labels, self.classes, not self.names
        digest.update(repr((*words, *self.categories.items())).encode())
        return digest.hexdigest()

    @cached_property
    def variance_shares(self) -> Floats:
        """Each feature's share of the total variance."""
        if self.points is None:
            return np.zeros(0)
        points = self.points
        scale = np.fmax.reduce(np.fmax.reduce(points) - np.fmin.reduce(points)) or 1
        variances = np.empty(points.shape[1])
        for columns in blocks(points.shape[1], self.n):
            block = filled_with_means(points[:, columns])
            variances[columns] = ((block - block[0]) / scale).var(axis=0)
        return np.asarray(variances / (variances.sum() or 1))

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Each observation's name; failing that its value in 1-D, or else its row number."""
        if self.names is not None:
            return self.names
        if self.points is not None and self.points.shape[1] == 1 and self.is_plain:
            return tuple(exact(value) for value in self.points[:, 0].tolist())
        return tuple(str(row) for row in self.row_numbers or range(1, self.n + 1))

    @property
    def row_keys(self) -> list[str]:
        """What tells each observation again, once rows or columns have been left out."""
        if self.names and len(set(self.names)) == self.n:
            return list(self.names)
        return [str(row) for row in self.row_numbers or range(1, self.n + 1)]

    @property
    def values(self) -> Floats:
        """The points or the matrix, whichever there is."""
        rows = self.matrix if self.points is None else self.points
        assert rows is not None
        return rows


def untitled_features(count: int) -> tuple[str, ...]:
    """What to call features that have no titles."""
    axes = {1: ("value",), 2: ("x", "y"), 3: ("x", "y", "z")}
    return axes.get(count) or tuple(f"column {at + 1}" for at in range(count))
