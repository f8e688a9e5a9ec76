"""Whether the clusters are real: how well each survives when the rows are resampled."""

from collections.abc import Callable
from functools import partial

from hclust_core import build_tree
from hclust_core.arrays import Floats
from hclust_core.stability import stability

from ..model import cache
from ..model.clustering import Clustering

SEED = 1
_VERDICTS = (  # Hennig's rules of thumb
    (0.85, "highly stable"),
    (0.75, "stable"),
    (0.6, "in doubt: its members vary"),
    (0, "not to be trusted"),
)


def resamples_for(n: int) -> int:
    """Fewer for large data, where each takes long and the means vary less."""
    return 100 if n <= 2000 else 25


def stability_of(
    clustering: Clustering, k: int, progress: Callable[[float], None] | None = None
) -> Floats:
    """(k,) each cluster's mean Jaccard agreement with its best match in a resample."""
    tree = clustering.tree
    build = partial(build_tree, assume_euclidean=clustering.recipe.assume_euclidean)

    def resample() -> Floats:
        times = resamples_for(tree.n)
        return stability(
            clustering.distances,
            tree.linkage.name,
            k,
            times,
            SEED,
            progress,
            tree=tree,
            build=build,
        )

    return cache.shared.get(("stability", clustering.key, k), resample)


def verdict_on(agreement: float, size: int) -> str:
    """In a few plain words."""
    if size == 1:
        return "a lone observation, which resampling cannot judge"
    return next(words for least, words in _VERDICTS if round(agreement, 2) >= least)
