"""What a downloaded page holds in place of a server: every linkage's tree, worked out ahead."""

from dataclasses import replace
from typing import Any

from hclust_core import LINKAGES, InputError

from ..model.clustering import cluster, suited
from ..model.settings import MOST_FOR_A_PAGE
from ..model.snapshot import Snapshot
from . import controls, scatter, scene, ties
from .layout import arrangement, layout
from .messages import encoded


def stored_page(snapshot: Snapshot) -> str:
    """The HTML of a page that needs no server."""
    shown = snapshot.clustering
    if shown.tree.n > MOST_FOR_A_PAGE or not snapshot.host.stored_page:
        raise InputError(f"A page can hold up to {MOST_FOR_A_PAGE:,} observations.")
    display = replace(snapshot.display, mode="", tab="", away="", find="")
    start = Snapshot(shown, snapshot.cut, display, own=snapshot.own)
    trees: dict[str, dict[str, Any]] = {}
    for linkage in LINKAGES:
        # Flips and tie choices belong to the tree on screen.
        is_shown = linkage == shown.recipe.linkage
        recipe = shown.recipe if is_shown else replace(shown.recipe, linkage=linkage, ties=())
        if suited(shown.dataset, recipe)[0] != recipe:
            continue
        rule = LINKAGES[linkage]
        offered = [each.name for each in rule.scales if each.in_toolbar]
        for scale in offered or [rule.scale(recipe.scale).name]:
            clustering = cluster(shown.dataset, replace(recipe, scale=scale))
            each = replace(
                start,
                clustering=clustering,
                display=display if is_shown else display.for_new_tree(),
            )
            trees.setdefault(linkage, {})[scale] = {
                "scene": scene.scene(each),
                "regions": controls.stored_regions(each),
                "ties": ties.ties(each),
                "layout": layout(each),
            }
    contents = {
        "trees": trees,
        "recipe": {"linkage": shown.recipe.linkage, "scale": shown.recipe.scale},
        "points": scatter.points(start),
        **arrangement(start),
        "cut": scene.cut_message(start),
    }
    return snapshot.host.stored_page(encoded(contents))
