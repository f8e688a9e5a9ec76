"""The Clusters tab: what each cluster is, who is in it, and how it compares with known classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from hclust_core.agreement import adjusted_rand_index
from hclust_core.arrays import Ints
from hclust_core.profiles import Membership, Profiles, membership

from ..model import cache
from ..model.clustering import Clustering
from ..model.snapshot import Snapshot
from ..study.profiles import profiles_of, what_sets_apart
from ..text.templating import render
from .cross_table import cross_table

_MOST_CLUSTERS = 25
_MOST_FEATURES = 12
_MOST_WORK = 40_000_000  # pairs × tens of features; beyond it, silhouettes are for a sample


@dataclass(frozen=True)
class Described:
    """One cluster. `members` are pairs of a row and its silhouette, which is NaN if not sampled."""

    number: int
    sentence: str
    medoid: int
    silhouette: float
    members: list[tuple[int, float]]


def content(snapshot: Snapshot) -> str:
    """The tab's HTML."""
    clustering, k = snapshot.clustering, snapshot.k
    dataset, numbers = clustering.dataset, clustering.tree.cut(k=k)
    profiles = profiles_of(clustering, k)
    fits = cache.shared.get(("members", clustering.key, k), lambda: _fits(clustering, numbers))
    found = snapshot.found_rows
    listed = sorted({*range(1, min(k, _MOST_CLUSTERS) + 1), *numbers[found].tolist()})
    return render(
        "tabs/clusters.html",
        k=k,
        labels=dataset.labels,
        clusters=[_described(clustering, number, numbers, profiles, fits) for number in listed],
        means=dataset.amounts and profiles and _means(clustering, profiles, listed),
        is_sampled=bool(np.isnan(fits.silhouettes).any()),
        found=found,
        classes=dataset.classes and cross_table(numbers, dataset.classes),
        agreement=dataset.classes and adjusted_rand_index(numbers, dataset.classes),
    )


def _fits(clustering: Clustering, numbers: Ints) -> Membership:
    effort = clustering.tree.n * max(1, len(clustering.dataset.features) // 10)
    rows = _MOST_WORK // effort
    most_each = None if rows >= clustering.tree.n else max(1, rows // int(numbers.max()))
    return membership(clustering.distances, numbers, most_each)


def _described(
    clustering: Clustering, number: int, numbers: Ints, profiles: Profiles | None, fits: Membership
) -> Described:
    rows = np.flatnonzero(numbers == number)
    return Described(
        number,
        what_sets_apart(clustering, profiles, number) if profiles else "",
        int(fits.medoids[number - 1]),
        float(np.nanmean(fits.silhouettes[rows])),
        list(zip(rows.tolist(), fits.silhouettes[rows].tolist(), strict=True)),
    )


def _means(clustering: Clustering, profiles: Profiles, listed: list[int]) -> dict[str, Any]:
    """A row for each feature. Of many, those that differ most between the clusters come first."""
    features, places = clustering.dataset.features, np.array(listed) - 1
    amounts = clustering.dataset.amounts
    is_wide = len(amounts) > _MOST_FEATURES
    ranked = profiles.ranked[np.isin(profiles.ranked, amounts)]
    columns = ranked[:_MOST_FEATURES].tolist() if is_wide else amounts
    shades = np.clip(np.nan_to_num(profiles.offsets[places]) / 2, -1, 1)
    rows = [
        (
            features[at],
            profiles.overall[at],
            [*zip(profiles.means[places, at], shades[:, at], strict=True)],
        )
        for at in columns
    ]
    return {"rows": rows, "of": len(amounts) if is_wide else None}
