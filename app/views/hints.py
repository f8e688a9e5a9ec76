"""An example's hint, shown only while it is true of the tree on screen."""

import numpy as np

from hclust_core import build_tree
from hclust_core.scales import DISTANCE

from ..data.examples import EXAMPLES, Example
from ..model import cache
from ..model.clustering import Clustering

_MAX_RECLUSTERED_ROWS = 500  # a few milliseconds for each linkage


def get_hint(clustering: Clustering) -> str:
    """Return the example's hint, or "" if the settings or the sample are not those it describes."""
    recipe = clustering.recipe
    if (example := EXAMPLES.get(recipe.data)) is None:
        return ""
    if example.group in ("Practice", "From your teacher"):
        return example.hint  # it describes the data, and no tree
    is_applicable = (
        recipe.metric == example.metric
        and not (recipe.transform or recipe.root_distances or recipe.ties)
        # An example that opens standardised has a hint about both states.
        and (example.standardise or not recipe.standardise)
        and recipe.linkage in (example.hint_linkages or [recipe.linkage])
        and (not example.hint_cites_heights or clustering.scale.name == DISTANCE.name)
    )
    return example.hint if is_applicable and _check_claim(example, clustering) else ""


def _check_claim(example: Example, clustering: Clustering) -> bool:
    """Whether this sample bears the hint out: under each linkage named, or if large, this one."""
    if (claim := example.hint_claim) is None:
        return True

    def check_linkages() -> bool:
        trees, classes = [clustering.tree], np.array(clustering.dataset.classes)
        if clustering.tree.n <= _MAX_RECLUSTERED_ROWS:
            others = set(example.hint_linkages) - {clustering.recipe.linkage}
            trees += [build_tree(clustering.distances, linkage) for linkage in others]
        return all(claim(tree.linkage, tree.cut(k=example.k), classes) for tree in trees)

    return cache.shared.get(("hint claim", clustering.key), check_linkages)
