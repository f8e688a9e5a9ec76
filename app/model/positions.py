"""Where each observation lies in the plane of the scatter."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from hclust_core import Distances
from hclust_core.arrays import Floats
from hclust_core.missing import filled_with_means
from hclust_core.projection import classical_scaling, principal_components

from ..text.names import shorten
from ..text.wording import percent
from . import cache
from .snapshot import Snapshot

_MAX_EXACT_RANK = 800  # beyond it, both projections approximate at about the same cost


@dataclass(frozen=True, eq=False)
class Positions:
    """`flat` positions lie on a number line, where y only piles up the duplicates."""

    xy: Floats
    titles: list[str]
    caption: str = ""
    flat: bool = False
    equal_scales: bool = True
    kept: float = 1  # the share of the structure that the picture keeps


def positions_key(snapshot: Snapshot) -> Hashable:
    """Changes whenever the positions do."""
    return "positions", snapshot.clustering.features_key, snapshot.axes, snapshot.editing


def positions(snapshot: Snapshot) -> Positions:
    """Where each observation is on the scatter."""
    return cache.shared.get(positions_key(snapshot), lambda: _place(snapshot))


def estimate_positions_cost(snapshot: Snapshot) -> int:
    """Return the approximate operation count of `positions`, or 0 if its result is cached."""
    if positions_key(snapshot) in cache.shared:
        return 0
    dataset = snapshot.clustering.dataset
    row_count, column_count = dataset.n, len(dataset.features)
    if not column_count or (dataset.categories and not snapshot.axes):
        return row_count * min(row_count, _MAX_EXACT_RANK) * max(column_count, 10)
    if column_count <= 2 or snapshot.axes:
        return row_count * column_count
    return row_count * column_count * min(row_count, column_count, _MAX_EXACT_RANK)


def _place(snapshot: Snapshot) -> Positions:
    clustering = snapshot.clustering
    dataset = clustering.dataset
    # Points are edited in their own units.
    prepared = [] if snapshot.editing else clustering.prepared
    points = clustering.distances.points if prepared else dataset.points
    if points is None or (dataset.categories and not snapshot.axes):
        return _scaled(clustering.distances)
    if not dataset.gaps:
        return _of_points(snapshot, points, prepared)
    placed = _of_points(snapshot, points, prepared)
    return replace(placed, caption=f"{placed.caption} Missing cells are drawn at the mean.".strip())


def _of_points(snapshot: Snapshot, points: Floats, prepared: list[str]) -> Positions:
    dataset = snapshot.clustering.dataset
    columns = [axis - 1 for axis in snapshot.axes] or list(range(min(2, points.shape[1])))
    titles = [
        ", ".join(
            [
                shorten(dataset.features[at], 40),
                *(["coded"] if at in dataset.categories else prepared),
            ]
        )
        for at in columns
    ]
    if points.shape[1] <= 2:
        points = filled_with_means(points)
    if points.shape[1] == 1:
        return Positions(np.column_stack([points, _pile(points[:, 0])]), [*titles, ""], flat=True)
    if points.shape[1] == 2:
        # In their own units, features that needed preparing cannot share one scale.
        return Positions(points, titles, equal_scales=prepared == snapshot.clustering.prepared)
    if snapshot.axes:
        caption = f"2 of the {points.shape[1]:,} features, each on its own scale."
        return Positions(filled_with_means(points[:, columns]), titles, caption, equal_scales=False)
    projection = principal_components(points)
    shares = enumerate(projection.explained, start=1)
    return Positions(
        projection.coordinates,
        [f"Component {axis} ({percent(share)})" for axis, share in shares],
        f"Two principal components: {percent(sum(projection.explained))} of the variance.",
        kept=sum(projection.explained),
    )


def _scaled(distances: Distances) -> Positions:
    projection = classical_scaling(distances)
    kept = sum(projection.explained)
    verdict = (
        "a faithful picture"
        if kept > 0.95
        else "a fair picture"
        if kept > 0.7
        else "only a rough picture"
    )
    caption = f"Classical scaling keeps {percent(kept)} of the structure: {verdict}."
    if projection.landmarks:
        caption += f" It is fitted to a sample of {projection.landmarks:,}."
    return Positions(
        projection.coordinates, ["Scaling axis 1", "Scaling axis 2"], caption, kept=kept
    )


def _pile(values: Floats) -> Floats:
    """How many equal values come before each one."""
    order = np.argsort(values, kind="stable")
    levels = np.empty(len(values))
    levels[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return levels
