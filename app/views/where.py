"""The Where to cut tab: hints about K, and whether the clusters are real."""

import math

import numpy as np

from hclust_core import diagnostics
from hclust_core.profiles import sums_of_squares

from ..model import cache
from ..model.clustering import Clustering
from ..model.snapshot import Snapshot
from ..study.stability import SEED, resamples_for, stability_of, verdict_on
from ..text.templating import render

_MOST_K = 12
_MOST_PAIRS = 4_000_000  # beyond this, the silhouette and the correlation use a sample of rows
_MOST_CLUSTERS = 25
_MOST_LATE = 8


def content(snapshot: Snapshot) -> str:
    """The tab's HTML."""
    clustering = snapshot.clustering
    tree, labels = clustering.tree, clustering.dataset.labels
    scores, correlation, sampled = cache.shared.get(
        ("fit", clustering.key), lambda: _fit(clustering)
    )
    reached = np.maximum.accumulate(clustering.heights)[::-1].tolist()
    k, late = snapshot.k, diagnostics.late_joiners(tree).tolist()
    return render(
        "tabs/where.html",
        k=snapshot.k,
        n=tree.n,
        # A line gives K clusters from the merge that made them up to the next one.
        ranges={
            k: ([*reached, 0][k - 1], reached[k - 2]) for k in range(2, min(_MOST_K, tree.n) + 1)
        },
        lines_give=clustering.ruler.reachable[::-1],
        top=reached[0],
        gaps=dict(diagnostics.widest_gaps(clustering.heights)),
        scores=scores,
        best=max(scores, key=scores.__getitem__, default=None),
        correlation=None if math.isnan(correlation) else correlation,
        heights_are_squares=tree.linkage.heights_are_squares,
        scale=clustering.scale,
        sampled=sampled,
        squares=cache.shared.get(("squares", clustering.key), lambda: _squares(clustering)),
        labels=labels,
        of=clustering.dataset.id[:8],
        late=late[:_MOST_LATE],
        more_late=max(0, len(late) - _MOST_LATE),
        found=snapshot.found_rows,
        most_resampled=min(_MOST_CLUSTERS, tree.n // 2),
        resamples=resamples_for(tree.n),
        seed=SEED,
        stability=_stability(clustering, k) if snapshot.display.resampled == k else None,
    )


def _squares(clustering: Clustering) -> dict[int, float]:
    """By K. Only straight-line distances have a sum of squares."""
    tree, points = clustering.tree, clustering.distances.coordinates
    if points is not None:
        return sums_of_squares(points, tree, _MOST_K)
    if not tree.linkage.sums_of_squares:
        return {}
    totals = np.cumsum([0, *tree.heights])[::-1]
    return dict(enumerate(totals[:_MOST_K].tolist(), start=1))


def _stability(clustering: Clustering, k: int) -> list[tuple[int, float, str]]:
    """For each cluster its size, its agreement and the verdict."""
    sizes = np.bincount(clustering.tree.cut(k=k))[1:].tolist()
    scores = stability_of(clustering, k).tolist()
    return [
        (size, score, verdict_on(score, size)) for size, score in zip(sizes, scores, strict=True)
    ]


def _fit(clustering: Clustering) -> tuple[dict[int, float], float, int | None]:
    distances, tree = clustering.distances, clustering.tree
    effort = tree.n * max(1, len(clustering.dataset.features) // 10)
    rows = np.random.default_rng(0).permutation(tree.n)[: max(50, _MOST_PAIRS // effort)]
    return (
        diagnostics.silhouettes(distances, tree, _MOST_K, rows),
        diagnostics.cophenetic_correlation(distances, tree, rows),
        len(rows) if len(rows) < tree.n else None,
    )
