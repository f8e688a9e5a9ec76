"""What to point out on the plots: a merge's evidence, picked leaves, and late joiners."""

from collections.abc import Callable

import numpy as np

from hclust_core import diagnostics
from hclust_core.working import merge_working

from ..model import jobs
from ..model.positions import positions
from ..model.snapshot import Snapshot
from ..text.wording import count, number
from .messages import Annotations

_MOST_LINKS = 60
_MOST_RINGS = 8


def annotations(
    snapshot: Snapshot, of_tab: Callable[[Snapshot], Annotations] | None
) -> Annotations:
    """What the mode or the tab points out, and the observations that a search has found."""
    return _of_mode_or_tab(snapshot, of_tab) | {"found": snapshot.found_rows}


def _of_mode_or_tab(
    snapshot: Snapshot, of_tab: Callable[[Snapshot], Annotations] | None
) -> Annotations:
    display = snapshot.display
    if display.mode == "measure":
        return _measurement(snapshot)
    if display.mode == "guess" and (picked := snapshot.picked_clusters):
        return {"chosen": picked}
    if snapshot.editing:
        return {"rings": snapshot.picked_rows}
    if of_tab:
        return of_tab(snapshot)
    # While the tree grows the evidence shows by itself, where that is cheap.
    is_growing = not display.future and not jobs.is_large(snapshot.clustering.dataset)
    return evidence(snapshot) if is_growing else {}


def late_joiners(snapshot: Snapshot) -> Annotations:
    """Rings around the observations that may be outliers."""
    late = diagnostics.late_joiners(snapshot.clustering.tree).tolist()
    legend = "Ringed: joins unusually late" if late else ""
    if len(late) > _MOST_RINGS:
        legend += f" (the latest {_MOST_RINGS} of {count(len(late))})"
    return {"rings": late[:_MOST_RINGS], "legend": legend}


def working(snapshot: Snapshot) -> Annotations:
    """The newest merge, and its evidence."""
    return evidence(snapshot) | {"explainsMerge": True}


def evidence(snapshot: Snapshot) -> Annotations:
    """The pairs or the centres that gave the newest merge its height."""
    if not (snapshot.cut.step and snapshot.clustering.tree.linkage.follows_from_members):
        return {}
    clustering, xy = snapshot.clustering, positions(snapshot).xy
    linkage = clustering.tree.linkage
    working = merge_working(clustering.distances, clustering.tree, snapshot.cut.step - 1)
    if linkage.centre_weight:
        centres = working.centres(xy).tolist()
        return {"links": [centres], "centres": centres, "legend": "×: the two clusters’ centres"}
    if linkage.pool is not np.add:
        pair = clustering.deciding_pair(working)
        legend = f"Line: {linkage.definition}, {number(pair.value)} apart"
        return {"links": [xy[[pair.a, pair.b]].tolist()], "legend": legend}
    a, b = working.members
    pairs = len(a) * len(b)
    drawn = np.random.default_rng(0).choice(pairs, min(pairs, _MOST_LINKS), replace=False)
    rows = np.column_stack([a[drawn // len(b)], b[drawn % len(b)]])
    share = f"{_MOST_LINKS} of the" if pairs > _MOST_LINKS else "the"
    legend = f"Lines: {share} {count(pairs)} cross pairs" if pairs > 1 else "Line: the cross pair"
    return {"links": xy[rows].tolist(), "legend": legend}


def _measurement(snapshot: Snapshot) -> Annotations:
    rows, tree = snapshot.picked_rows, snapshot.clustering.tree
    if len(rows) < 2:
        return {"rings": rows}
    merge = int(diagnostics.joining_merges(tree, rows[0])[rows[1]])
    meeting: Annotations = {} if snapshot.is_hidden(merge) else {"meeting": tree.n + merge}
    return {"rings": rows, "links": [positions(snapshot).xy[rows].tolist()], **meeting}
