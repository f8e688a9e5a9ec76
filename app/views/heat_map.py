"""The data for the heat map. The browser puts the rows in order, so these outlive the tree."""

import math
from collections.abc import Hashable

import numpy as np

from hclust_core import METRICS
from hclust_core.arrays import Floats, Ints
from hclust_core.engine.blocks import blocks
from hclust_core.missing import filled_with_means
from hclust_core.profiles import feature_order

from ..model import cache
from ..model.clustering import Clustering
from ..model.snapshot import Snapshot
from ..reading.dataset import Dataset
from ..text.wording import listing
from .messages import HeatMap

_MOST_CELLS = 1_000_000
_FEWEST_FEATURES = 100
_MOST_EXACT_CELLS = 100_000  # more travel with seven digits each, and without the given values
_MAX_FEATURE_LEAVES = 1500  # keeps the feature tree a small job; a pane has fewer pixels
_MAX_Z = 2.5
_MAX_UNCLIPPED_CELLS = 2000
_CLIPPED_SHARE = 0.01  # at each end
_RANGE_STEP, _PRESENCE_STEP = "scaled to each feature’s range", "reduced to presence"
_TRANSFORM_KEY_TITLES = {"log": "ln(1 + x)", "sqrt": "√x"}


def is_possible(dataset: Dataset) -> bool:
    """Whether the data have several features, or are a matrix that is small enough to send."""
    return len(dataset.amounts) > 1 or (not dataset.features and dataset.n**2 <= _MOST_CELLS)


def heat_map_key(snapshot: Snapshot) -> Hashable:
    """Changes whenever the heat map does."""
    clustering = snapshot.clustering
    metric_step = _get_metric_step(clustering)
    return "data heat map", clustering.features_key, metric_step, snapshot.display.sort_features


def heat_map(snapshot: Snapshot) -> HeatMap:
    """Of the features as they were clustered, or for a matrix, of the distances."""
    make = _of_features if snapshot.clustering.dataset.features else _of_distances
    return cache.shared.get(heat_map_key(snapshot), lambda: make(snapshot))


def _of_distances(snapshot: Snapshot) -> HeatMap:
    clustering = snapshot.clustering
    dataset, distances = clustering.dataset, clustering.distances.values
    _, largest = _round_outwards(0, float(distances.max()) or 1)
    is_rooted = clustering.recipe.root_distances
    return {
        "values": _packed(distances),
        "given": _get_original_values(dataset.values) if is_rooted else None,
        "preparation": "square-rooted" * is_rooted,
        "features": list(dataset.labels),
        "order": None,
        "ramp": "rising",
        "ends": [largest, 0],
        "unit": "√Distance" if is_rooted else "Distance",
        "caption": f"The {clustering.distance_name}. Dark is close.",
    }


def _of_features(snapshot: Snapshot) -> HeatMap:
    clustering = snapshot.clustering
    dataset, metric_step = clustering.dataset, _get_metric_step(clustering)
    points = clustering.distances.points
    assert points is not None
    columns = np.array(dataset.amounts)  # the codes of categories have no size to show
    notes = []
    if len(columns) > (max_columns := max(_FEWEST_FEATURES, _MOST_CELLS // dataset.n)):
        is_equalised = clustering.recipe.standardise or metric_step == _RANGE_STEP
        columns = _select_by_variance(
            dataset.values if is_equalised else points, columns, max_columns
        )
        notes.append(
            f"The {max_columns:,} most varied of {len(dataset.amounts):,}"
            f"{', before scaling' * is_equalised}."
        )
    values = _apply_metric_step(clustering, points[:, columns])
    has_z_scores = clustering.recipe.standardise and not metric_step
    low, high, is_signed = (-_MAX_Z, _MAX_Z, True) if has_z_scores else _choose_colour_range(values)
    if max(low - np.nanmin(values), np.nanmax(values) - high) > 1e-6 * (high - low):
        notes.append("Colours stop at the key’s ends.")
    order = np.arange(len(columns))
    if snapshot.display.sort_features:
        order = feature_order(values, _MAX_FEATURE_LEAVES)
        if len(columns) > _MAX_FEATURE_LEAVES:
            notes.append(f"Ordered by a tree of a sample of {_MAX_FEATURE_LEAVES:,}.")
    notes += ["Blank is missing."] * bool(dataset.gaps)
    notes += ["Categories are not shown."] * bool(dataset.categories)
    steps = [*clustering.prepared, *[metric_step] * bool(metric_step)]
    preparation = listing(steps) if steps else ""
    return {
        "values": _packed(values),
        "given": _get_original_values(dataset.values[:, columns]) if steps else None,
        "preparation": preparation,
        "features": [dataset.features[index] for index in columns.tolist()],
        "order": order.astype(np.uint16),
        "ramp": "diverging" if is_signed else "rising",
        "ends": [low, high],
        "unit": _get_key_title(clustering),
        "caption": " ".join([f"As clustered: {preparation or 'unscaled'}.", *notes]),
    }


def _get_metric_step(clustering: Clustering) -> str:
    """Return what the metric itself does to each value before it compares rows, or ""."""
    metric = METRICS[clustering.recipe.metric]
    if metric.rescale:
        return _RANGE_STEP
    return _PRESENCE_STEP if metric.name == "jaccard" else ""


def _apply_metric_step(clustering: Clustering, values: Floats) -> Floats:
    metric = METRICS[clustering.recipe.metric]
    if not _get_metric_step(clustering):
        return values
    return np.where(np.isnan(values), np.nan, (metric.rescale or metric.prepare)(values))


def _get_key_title(clustering: Clustering) -> str:
    """Return a short name for the last step of the preparation."""
    if metric_step := _get_metric_step(clustering):
        return "Of range" if metric_step == _RANGE_STEP else "Present"
    if clustering.recipe.standardise:
        return "z-score"
    transform = clustering.recipe.transform
    return _TRANSFORM_KEY_TITLES.get(transform) or transform.capitalize() or "Value"


def _choose_colour_range(values: Floats) -> tuple[float, float, bool]:
    """Return the ends of the one scale that all features share, and whether 0 is its centre."""
    tail = _CLIPPED_SHARE * (values.size > _MAX_UNCLIPPED_CELLS)
    low, high = np.nanquantile(values, [tail, 1 - tail]).tolist()
    if low == high:
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
    if low == high:
        high = low + (abs(low) or 1)
    is_signed = low < 0 < high and max(-low, high) < 4 * min(-low, high)
    if is_signed:
        low, high = -max(-low, high), max(-low, high)
    return *_round_outwards(low, high), is_signed


def _round_outwards(low: float, high: float) -> tuple[float, float]:
    """Widen a range to two significant digits of its span, so that the key's labels are exact."""
    exponent = math.floor(math.log10(high - low)) - 1
    low_units, high_units = (round(end / 10.0**exponent, 6) for end in (low, high))
    return float(f"{math.floor(low_units)}e{exponent}"), float(
        f"{math.ceil(high_units)}e{exponent}"
    )


def _select_by_variance(points: Floats, columns: Ints, max_columns: int) -> Ints:
    """Return the `max_columns` of `columns` with the greatest variance, in their own order."""
    spreads = np.concatenate(
        [
            filled_with_means(points[:, columns[part]]).std(axis=0)
            for part in blocks(len(columns), len(points))
        ]
    )
    return columns[np.sort(np.argsort(-spreads, kind="stable")[:max_columns])]


def _get_original_values(values: Floats) -> Floats | None:
    return values if values.size <= _MOST_EXACT_CELLS else None


def _packed(values: Floats) -> Floats:
    fits = values.size > _MOST_EXACT_CELLS and np.nanmax(np.abs(values)) < 1e38
    return values.astype(np.float32 if fits else np.float64)
