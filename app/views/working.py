"""The Working tab: why the newest merge was made, and what it tied with."""

from typing import Any

from hclust_core.working import Working, merge_working, rivals

from ..model.clustering import MOST_FOR_TIE_CHOICES, Clustering
from ..model.snapshot import Snapshot
from ..study.formulas import arithmetic, conversion, equation, formula, measuring
from ..text.templating import render
from ..text.wording import number

_MOST_RIVALS = 5


def content(snapshot: Snapshot) -> str:
    """The tab's HTML."""
    clustering, step = snapshot.clustering, snapshot.cut.step
    n = clustering.tree.n
    return render(
        "tabs/working.html",
        step=step,
        linkage=clustering.tree.linkage,
        formula=formula(clustering),
        measuring=measuring(clustering),
        scale=clustering.scale,
        merge=_merge(clustering, step - 1) if step else None,
        chosen=sorted(merge + 1 for merge in clustering.recipe.tie_choices),
        most_to_choose=MOST_FOR_TIE_CHOICES if n > MOST_FOR_TIE_CHOICES else None,
    )


def _merge(clustering: Clustering, merge: int) -> dict[str, Any]:
    tree, names = clustering.tree, clustering.names
    working = merge_working(clustering.distances, tree, merge)
    tied = (
        [] if clustering.stands_in else rivals(working, _MOST_RIVALS + 1)
    )  # a rival may well be next
    return {
        "names": [names[each] for each in working.clusters],
        "arithmetic": arithmetic(clustering, working),
        "squares": _squares(working, merge) if tree.linkage.sums_of_squares else None,
        "rescaled": conversion(clustering, float(tree.heights[merge])),
        "inverted": merge in tree.inversions,
        "rivals": [
            (names[pair.a], names[pair.b], clustering.recipe.ties_with(merge, pair.a, pair.b))
            for pair in tied[:_MOST_RIVALS]
        ],
        "more_rivals": len(tied) > _MOST_RIVALS,
    }


def _squares(working: Working, merge: int) -> dict[str, Any]:
    a, b, union = working.sums_of_squares
    heights = working.tree.heights
    return {
        "rise": equation(
            f"{number(union)} − ({number(a)} + {number(b)})", working.value, [a, b, union]
        ),
        "totals": (heights[:merge].sum(), heights[: merge + 1].sum()),
    }
