"""How long each explaining tab takes to open, as a multiple of the time that its tree took."""

import time

import numpy as np

from app.model import cache
from app.model.clustering import cluster
from app.model.positions import positions
from app.model.settings import Display, Recipe
from app.model.snapshot import Snapshot
from app.reading.dataset import Dataset
from app.views.tabs import annotations_of, content
from hclust_core import Distances
from hclust_core.linkages import MAIN_LINKAGES

from .report import TABS, print_table

_LEAST_ALLOWED = 1.0  # seconds, however quick the tree was


def groups(rng, n, columns):
    """Many groups of one size, so that nearly every pair is a cross pair at small K."""
    return rng.normal(size=(40, columns))[rng.integers(40, size=n)] + rng.normal(size=(n, columns))


def ratings(rng, n, columns):
    return rng.integers(1, 6, size=(n, columns))


def repeats(rng, n, columns):
    return ratings(rng, 200, columns)[rng.integers(200, size=n)]


CASES = [
    (groups, 10_000, 2, "euclidean", MAIN_LINKAGES),
    (groups, 10_000, 5, "manhattan", ["single", "complete"]),
    (groups, 10_000, 50, "euclidean", MAIN_LINKAGES),
    (groups, 10_000, 50, "manhattan", ["average"]),
    (groups, 10_000, 1300, "euclidean", ["complete", "ward"]),
    (groups, 1000, 10_000, "euclidean", MAIN_LINKAGES),
    (groups, 1000, 10_000, "manhattan", ["complete"]),
    (groups, 400, 20_000, "manhattan", ["average"]),
    (groups, 1500, 10, "matrix", MAIN_LINKAGES),
    (ratings, 10_000, 3, "euclidean", ["single", "average"]),
    (ratings, 10_000, 20, "manhattan", ["single", "complete"]),
    (repeats, 10_000, 1300, "manhattan", ["average"]),
]


def dataset_of(shape, n, columns, metric):
    points = shape(np.random.default_rng(0), n, columns)
    if metric == "matrix":
        return Dataset("", matrix=Distances.of_points(points).between(range(n), range(n)))
    return Dataset("", points, features=tuple(map(str, range(columns))))


def timed(work, *arguments):
    start = time.perf_counter()
    return work(*arguments), time.perf_counter() - start


def opening_seconds(clustering, tab, k):
    snapshot = Snapshot(clustering, clustering.cut_into(k), Display(tab=tab))
    positions(snapshot)  # the scatter is drawn before any tab is opened
    cache.shared.forget({clustering.recipe.linkage})  # all that follows from the tree
    return timed(lambda: (content(snapshot), annotations_of(snapshot)))[1]


def rows(openings):
    for shape, n, columns, metric, linkages in CASES:
        dataset = dataset_of(shape, n, columns, metric)
        size = f"{n:,} × {n if metric == 'matrix' else columns:,}"
        for linkage in linkages:
            recipe = Recipe(linkage=linkage, metric=metric.replace("matrix", "euclidean"))
            clustering, built = timed(cluster, dataset, recipe)
            allowed = max(built, _LEAST_ALLOWED)
            ratios = (opening_seconds(clustering, tab, k) / allowed for tab, k in openings)
            yield [shape.__name__, size, metric, linkage, *map("{:.2f}".format, (built, *ratios))]
        cache.shared.forget({dataset.id})


def main():
    # The Distances tab shows the whole table up to K = 15, and the closest pairs beyond.
    ks = {"working": (1, 2, 900), "distances": (3, 16, 900), "where": (3,)}
    openings = [(tab, k) for tab in ks for k in ks[tab]]
    header = ["Data", "Size", "Metric", "Linkage", "Tree, s"]
    header += [f"{TABS[tab]}, K = {k}" for tab, k in openings]
    print_table("Opening a tab ÷ building its tree (at least 1 s)", header, rows(openings))


if __name__ == "__main__":
    main()
