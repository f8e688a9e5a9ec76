"""Seeded practice data: small whole numbers, either with a tie or with none."""

from collections.abc import Callable

import numpy as np

from hclust_core import Distances, build_tree
from hclust_core.linkages import MAIN_LINKAGES
from hclust_core.working import merge_working, rivals

from ..reading.dataset import Dataset

_NAMES = tuple("ABCDE")


def _values(title: str, rng: np.random.Generator) -> Dataset:
    values = np.sort(rng.choice(30, len(_NAMES), replace=False))
    return Dataset(title, values[:, None].astype(float), features=("Value",), names=_NAMES)


def _points(title: str, rng: np.random.Generator) -> Dataset:
    points = np.column_stack(np.divmod(rng.choice(81, len(_NAMES), replace=False), 9))
    return Dataset(title, points.astype(float), features=("x", "y"), names=_NAMES)


def _matrix(title: str, rng: np.random.Generator) -> Dataset:
    """Distances between points, rounded, which keeps them Euclidean enough for Ward."""
    distances, rows = Distances.of_points(rng.uniform(0, 18, (len(_NAMES), 4))), range(len(_NAMES))
    return Dataset(title, matrix=np.ceil(distances.between(rows, rows)), names=_NAMES)


FORMS: dict[str, Callable[[str, np.random.Generator], Dataset]] = {
    "values": _values,
    "points": _points,
    "matrix": _matrix,
}


def problem(title: str, form: str, seed: int, *, tied: bool) -> Dataset:
    """The first draw that has a tie under each of the main linkages, or under none of them."""
    rng = np.random.default_rng(seed)
    while True:
        dataset = FORMS[form](title, rng)
        distances = dataset.distances()
        if not distances.not_euclidean and all(
            _has_tie(distances, each) == tied for each in MAIN_LINKAGES
        ):
            return dataset


def _has_tie(distances: Distances, linkage: str) -> bool:
    tree = build_tree(distances, linkage)
    return any(rivals(merge_working(distances, tree, merge), 1) for merge in range(tree.n - 2))
