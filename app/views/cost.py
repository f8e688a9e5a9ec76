"""The plot of what the direct method costs as n grows."""

from hclust_core.working import direct_comparisons, direct_storage

from ..model.snapshot import Snapshot
from ..text.templating import render

_SIZES = [10**power for power in range(1, 7)]


def content(snapshot: Snapshot) -> str:
    """The tab's HTML."""
    n = snapshot.clustering.tree.n
    costs = [(n, direct_comparisons(n, n - 1), *direct_storage(n)) for n in _SIZES]
    return render(
        "study/cost.html",
        costs=costs,
        made=direct_comparisons(n, snapshot.cut.step),
        step=snapshot.cut.step,
    )
