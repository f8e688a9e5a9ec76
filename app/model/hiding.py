"""Hiding the merges to come, while a student predicts or works by hand.

Views are given a snapshot from which the future has been taken out, so none can give it away.
"""

from dataclasses import replace

import numpy as np

from hclust_core import Tree

from ..text.names import cluster_names
from . import cache
from .clustering import Clustering, Cut
from .snapshot import Snapshot


def as_shown(snapshot: Snapshot) -> Snapshot:
    """The snapshot as the visitor may know it."""
    if not snapshot.display.hides_merges:
        return snapshot
    clustering, step = snapshot.clustering, snapshot.cut.step
    # A line in the middle of the gap would tell the next height, so it rests on the last one.
    reached = float(clustering.heights[:step].max(initial=0))
    display = replace(snapshot.display, future=False, flips=(), shuffle=0)
    stand_in = _stand_in(clustering, step)
    return replace(snapshot, clustering=stand_in, cut=Cut(step, reached), display=display)


def _stand_in(clustering: Clustering, step: int) -> Clustering:
    def make() -> tuple[Tree, list[str]]:
        tree = _strung_together(clustering.tree, step)
        return tree, cluster_names(tree, clustering.dataset.labels)

    tree, names = cache.shared.get(("stand-in", clustering.key, step), make)
    recipe = replace(clustering.recipe, ties=clustering.recipe.ties_before(step))
    return replace(
        clustering, recipe=recipe, tree=tree, names=names, stands_in=(clustering.key, step)
    )


def _strung_together(tree: Tree, step: int) -> Tree:
    """The merges so far, and then the clusters joined one by one in row order.

    Its leaf order, its heights and its axis therefore follow from the past alone.
    """
    clusters = tree.clusters_at(step)
    first, *rest = clusters[np.argsort(tree.first_rows[clusters])].tolist()
    strung = [first, *range(tree.n + step, 2 * tree.n - 2)]
    later = np.sort(np.array(list(zip(strung, rest, strict=False)), dtype=np.intp).reshape(-1, 2))
    heights = np.append(tree.heights[:step], [tree.heights[:step].max(initial=0) * 1.4] * len(rest))
    return Tree(np.vstack([tree.children[:step], later]), heights, tree.linkage)
