"""What a lesson may say or ask about a snapshot. Every number in it comes from the core."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from hclust_core import LINKAGES, InputError, agglomerate, diagnostics
from hclust_core.agreement import adjusted_rand_index
from hclust_core.linkages import MAIN_LINKAGES
from hclust_core.working import direct_comparisons, direct_storage

from ..model.clustering import cluster
from ..model.settings import PARSERS
from ..model.snapshot import Snapshot
from .short_answers import Height


class Facts:
    """Merges count from 1, and observations go by their labels."""

    def __init__(
        self, snapshot: Snapshot, get_opening: Callable[[], Snapshot] | None = None
    ) -> None:
        self._get_opening = get_opening or (lambda: snapshot)
        self._snapshot, self._clustering = snapshot, snapshot.clustering
        self._tree, self._labels = snapshot.clustering.tree, snapshot.clustering.dataset.labels

    def now(self, setting: str) -> Any:
        """Any setting that the address can hold, such as "linkage" or "flips"."""
        if setting not in PARSERS:
            raise InputError(f"there is no setting named “{setting}”")
        recipe = self._clustering.recipe
        return getattr(recipe if hasattr(recipe, setting) else self._snapshot.display, setting)

    def n(self) -> int:
        """The number of observations."""
        return self._tree.n

    def k(self) -> int:
        """The number of clusters."""
        return self._snapshot.k

    def step(self) -> int:
        """The number of merges made."""
        return self._snapshot.cut.step

    def line(self) -> float:
        """Where the line is, on the scale shown."""
        return self._clustering.shown(self._snapshot.cut.height)

    def height(self, merge: int) -> float:
        """The height of a merge, counted from 1."""
        return Height.of(self._clustering, self._get_merge_index(merge))

    def heights(self) -> list[float]:
        """Each merge's height."""
        return [self.height(merge) for merge in range(1, self.n())]

    def pair(self, merge: int) -> str:
        """The two clusters of a merge, counted from 1."""
        return " and ".join(
            self._clustering.names[each]
            for each in self._tree.layout.sides[self._get_merge_index(merge)]
        )

    def k_at(self, height: float) -> int:
        """The number of clusters that a line gives."""
        return self._tree.n - self._clustering.cut_at_shown(height).step

    def sizes(self) -> list[int]:
        """Of the clusters, largest first."""
        return sorted(self._tree.sizes[self._tree.clusters_at(self.step())].tolist(), reverse=True)

    def together(self, a: str, b: str) -> bool:
        """Whether two observations are in one cluster at the cut."""
        return self._joining(a, b) < self.step()

    def joins(self, a: str, b: str) -> float:
        """The height at which two observations first share a cluster."""
        return self.height(self._joining(a, b) + 1)

    def distance(self, a: str, b: str) -> float:
        """The distance between two observations."""
        return float(self._clustering.distances.between(self._rows(a), self._rows(b)).item())

    def shared(self, a: str, b: str) -> int:
        """How many features are above 0 in both observations."""
        return int((self._clustering.dataset.values[self._rows(a, b)] > 0).all(axis=0).sum())

    def is_euclidean(self) -> bool:
        """Whether points in space could have these distances."""
        return not self._clustering.distances.not_euclidean

    def places_apart(self, a: str, b: str) -> int:
        """How far apart two leaves are drawn."""
        return int(np.ptp(self._snapshot.layout.starts[self._rows(a, b)]))

    def picked(self) -> list[str]:
        """The observations that have been clicked."""
        return sorted(self._labels[row] for row in self._snapshot.picked_rows)

    def gaps(self) -> list[float]:
        """Between neighbours on the number line, from left to right."""
        return [float(gap) for gap in np.diff(np.sort(self._clustering.distances.values[:, 0]))]

    def sum_of_squares(self, *labels: str) -> float:
        """Within a group, which Ward's heights add up to."""
        points = self._clustering.distances.values[self._rows(*labels)]
        return float(agglomerate(points, "ward").heights.sum()) if len(labels) > 1 else 0.0

    def widest_gap(self) -> int | None:
        """The K that the widest range of heights gives, unless all the merges are equally high."""
        return next((k for k, _ in diagnostics.widest_gaps(self._clustering.heights, 1)), None)

    def agreement(self) -> float:
        """The adjusted Rand index of the clusters and the known classes."""
        return adjusted_rand_index(
            self._tree.cut(k=self.k()), self._clustering.dataset.classes or ()
        )

    def linkages_that_need_means(self) -> list[str]:
        """Of the main ones."""
        return [LINKAGES[name].title for name in MAIN_LINKAGES if LINKAGES[name].needs_euclidean]

    def comparisons(self, n: int) -> int:
        """The comparisons that the direct method makes on n observations."""
        return direct_comparisons(int(n), int(n) - 1)

    def stored(self, n: int) -> int:
        """The bytes of the direct method's distances."""
        return direct_storage(int(n))[1]

    def under(self, **settings: Any) -> Facts:
        """The facts at the same step under other settings."""
        if {"data", "n", "seed"} & settings.keys():
            raise InputError("“under” keeps the data, so it takes no “data”, “n” or “seed”")
        other = cluster(self._clustering.dataset, replace(self._clustering.recipe, **settings))
        return Facts(
            Snapshot(other, other.cut_at_step(self.step()), self._snapshot.display),
            self._get_opening,
        )

    def at_opening(self) -> Facts:
        """The facts as the stop opened, before the student acted."""
        return Facts(self._get_opening())

    def _rows(self, *labels: str) -> list[int]:
        for label in labels:
            if label not in self._labels:
                raise InputError(f"there is no observation named {label!r}")
        return [self._labels.index(label) for label in labels]

    def _get_merge_index(self, merge: int) -> int:
        if not 1 <= merge < self.n():
            raise InputError(f"the merge must be in 1..{self.n() - 1:,}, not {merge}")
        return merge - 1

    def _joining(self, a: str, b: str) -> int:
        first, second = self._rows(a, b)
        return int(diagnostics.joining_merges(self._tree, first)[second])


FACT_NAMES = {name for name in vars(Facts) if not name.startswith("_")}


def facts(snapshot: Snapshot, get_opening: Callable[[], Snapshot] | None = None) -> dict[str, Any]:
    """By name, the functions that a lesson's expressions can call."""
    source = Facts(snapshot, get_opening)
    return {name: getattr(source, name) for name in FACT_NAMES}
