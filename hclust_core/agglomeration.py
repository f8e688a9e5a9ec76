"""From data to a tree."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .distances import Distances
from .engine import Progress, find_merges
from .engine.ties import TIE_MARGIN
from .errors import InputError
from .tree import Tree


def agglomerate(
    points: ArrayLike | None = None,
    linkage: str = "average",
    metric: str = "euclidean",
    *,
    distances: ArrayLike | None = None,
    transform: str | None = None,
    standardise: bool = False,
    root: bool = False,
    missing: str = "refuse",
    categorical: Sequence[int] = (),
    assume_euclidean: bool = False,
) -> Tree:
    """Merge the two closest clusters until one is left.

    Of equally close pairs, the one with the smallest ids merges first. Values that agree to about
    ten digits count as equal.

    Args:
        points: (n,) values or (n, d) rows.
        linkage: a key of `LINKAGES`.
        metric: a key of `METRICS`, for the distance between points.
        distances: in place of points, an (n, n) matrix or SciPy's condensed form.
        root: whether to take the square root of each distance.
        transform, standardise, missing, categorical: for points, as in `Distances.of_points`.
        assume_euclidean: apply Ward, centroid or median linkage to any distances, as R does.

    Raises:
        InputError: if the input cannot be clustered.

    >>> agglomerate([0, 2, 5, 9], linkage="ward").heights.tolist()
    [2.0, 8.0, 36.0]
    >>> agglomerate(distances=[[0, 1, 4], [1, 0, 2], [4, 2, 0]]).children.tolist()
    [[0, 1], [2, 3]]
    """
    if points is not None and distances is None:
        measured = Distances.of_points(
            points,
            metric,
            transform=transform,
            standardise=standardise,
            root=root,
            missing=missing,
            categorical=categorical,
        )
        return _tree(measured, linkage, None, assume_euclidean, overwrite=True)
    if points is not None or distances is None:
        raise InputError("Give either points or distances, and not both.")
    if metric != "euclidean":
        raise InputError(f"The metric {metric!r} applies to points, not to a distance matrix.")
    if transform is not None or standardise or missing != "refuse" or len(categorical):
        raise InputError(
            "Transforms, standardising, missing cells and categories apply to points, "
            "not to a distance matrix."
        )
    # Nobody else sees this copy of the matrix, so the engine may work in it.
    return _tree(
        Distances.of_matrix(distances, root=root), linkage, None, assume_euclidean, overwrite=True
    )


def build_tree(
    distances: Distances,
    linkage: str,
    progress: Callable[[float], None] | None = None,
    *,
    assume_euclidean: bool = False,
) -> Tree:
    """Cluster input that is already validated.

    `progress` is given the fraction done now and then. It may raise to abandon the work.

    >>> build_tree(Distances.of_points([0, 2, 5, 9]), "complete").heights.tolist()
    [2.0, 4.0, 9.0]
    """
    return _tree(distances, linkage, progress, assume_euclidean, overwrite=False)


def _tree(
    distances: Distances,
    linkage: str,
    progress: Callable[[float], None] | None,
    assume_euclidean: bool,
    overwrite: bool,
) -> Tree:
    rule = distances.checked_linkage(linkage, assume_euclidean=assume_euclidean)
    children, entries, lowest_tie = find_merges(distances, rule, Progress(progress), overwrite)
    heights = rule.without_false_inversions(rule.height(entries))
    tie_free_count = int(np.maximum.accumulate(entries).searchsorted(lowest_tie / TIE_MARGIN))
    return Tree(children, heights, rule, tie_free_count)
