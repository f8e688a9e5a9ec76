"""Marking by the core, with the data and the settings of a `Clustering`."""

from collections.abc import Sequence

from hclust_core import Scale
from hclust_core.hand.source import DataSource
from hclust_core.marking import Attempt, Mark, MarkedWorking, mark_merge
from hclust_core.table import Table

from ..model.clustering import Clustering


def grade_working(
    clustering: Clustering, attempts: Sequence[Attempt], scales: Sequence[Scale]
) -> MarkedWorking:
    """Mark `attempts`, which start at the first merge, on the best of `scales`."""
    return MarkedWorking.from_attempts(
        clustering.distances,
        clustering.recipe.linkage,
        attempts,
        scales,
        assume_euclidean=clustering.recipe.assume_euclidean,
        source=_build_source(clustering),
    )


def grade_merge(
    clustering: Clustering, merge: int, attempt: Attempt, scale: Scale | None = None
) -> Mark:
    """Mark one `attempt` at the index `merge`, on `scale` or else on the scale shown."""
    table = Table(clustering.distances, clustering.tree, merge)
    source = _build_source(clustering)
    return mark_merge(table, attempt, scale=scale or clustering.scale, source=source)


def _build_source(clustering: Clustering) -> DataSource:
    dataset, recipe = clustering.dataset, clustering.recipe
    if dataset.points is None:
        return DataSource(dataset.values, metric=None)
    return DataSource(
        dataset.points,
        recipe.metric,
        transform=recipe.transform or None,
        standardise=recipe.standardise,
        root=recipe.root_distances,
        categorical=list(dataset.categories),
    )
