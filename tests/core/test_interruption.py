"""Long work keeps asking whether it is still wanted, and stops when it is not."""

import threading
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from hclust_core import METRICS, Distances, build_tree, diagnostics, projection, standardise
from hclust_core.engine import Progress, tuning
from hclust_core.engine.pairwise import pairwise
from hclust_core.interruption import interruptible
from hclust_core.projection import classical_scaling, principal_components
from hclust_core.table import Table
from hclust_core.working import merge_working

MOST_CELLS = 20_000_000  # a few hundredths of a second of subtraction


class Stop(Exception):
    pass


def normal(n, columns):
    return np.random.default_rng(0).normal(size=(n, columns))


def checkpoints(work, *arguments):
    calls = []
    with interruptible(lambda: calls.append(None)):
        work(*arguments)
    return len(calls)


class Meter:
    """Counts the cells that a metric subtracts: in all, and in each thread since it last asked."""

    def __init__(self, points, metric):
        self.amounts, self.stretches, self._unchecked = [], [], Counter()

        def formula(a, b):
            self.amounts.append(cells := np.broadcast(a, b).size)
            self._unchecked[threading.get_ident()] += cells
            self.stretches.append(self._unchecked[threading.get_ident()])
            return METRICS[metric].formula(a, b)

        self.distances = Distances(points, replace(METRICS[metric], formula=formula), points)

    def check(self):
        self._unchecked[threading.get_ident()] = 0


@pytest.fixture(scope="module")
def wide():
    points = normal(160, 5000)
    points[80:, 0] += 100
    return points, build_tree(Distances.of_points(points[:, :2]), "average")


MEASURING = {
    "pairwise": lambda given, tree: pairwise(given.values, given.metric, Progress(None)),
    "between": lambda given, tree: given.between(range(tree.n), range(tree.n)),
    "table": lambda given, tree: Table(given, tree, tree.n - 4).square(),
    "working": lambda given, tree: merge_working(given, tree, tree.n - 2).total,
    "silhouettes": lambda given, tree: diagnostics.silhouettes(given, tree, 3),
    "correlation": diagnostics.cophenetic_correlation,
    "scaling": lambda given, tree: classical_scaling(given),
}


@pytest.mark.parametrize("metric", ["manhattan", "hamming"])
@pytest.mark.parametrize("work", MEASURING)
def test_little_is_subtracted_between_checkpoints(wide, work, metric):
    points, tree = wide
    meter = Meter(points, metric)
    with interruptible(meter.check):
        MEASURING[work](meter.distances, tree)
    assert max(meter.stretches) < MOST_CELLS < sum(meter.amounts)


@pytest.mark.parametrize("work", MEASURING)
def test_raising_stops_the_work_and_its_threads(wide, work):
    points, tree = wide
    meter, threads = Meter(points, "manhattan"), set(threading.enumerate())

    def check():
        if meter.amounts:
            raise Stop

    with interruptible(check), pytest.raises(Stop):
        MEASURING[work](meter.distances, tree)
    assert sum(meter.amounts) < MOST_CELLS
    assert set(threading.enumerate()) <= threads


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("columns", [10, 600])
def test_the_worker_threads_ask_too(columns, metric, monkeypatch):
    monkeypatch.setattr(tuning, "BLOCK", 4096)  # so that this counts as a large job
    askers = set()
    with interruptible(lambda: askers.add(threading.current_thread())):
        pairwise(normal(600, columns), METRICS[metric], Progress(None))
    assert askers - {threading.current_thread()}


@pytest.mark.parametrize(
    "work",
    [
        lambda given, tree: pairwise(given.values, given.metric, Progress(None)),
        lambda given, tree: Table(given, tree, 0).closest_pairs(1),
        lambda given, tree: Table(given, tree, tree.n - 2).square(),
        lambda given, tree: merge_working(given, tree, tree.n - 2).sums_of_squares,
    ],
    ids=["products", "gaps", "centres", "sums of squares"],
)
def test_wider_points_bring_more_checkpoints(work):
    points = normal(60, 20_000)
    tree = build_tree(Distances.of_points(points[:, :2]), "ward")
    few, many = (checkpoints(work, Distances.of_points(points[:, :d]), tree) for d in (500, None))
    assert many > few + 10


@pytest.mark.parametrize(("small", "large"), [((10, 20), (10, 20_000)), ((20, 10), (10_000, 10))])
def test_principal_components_of_more_data_ask_more_often(small, large):
    few, many = (checkpoints(principal_components, normal(*shape)) for shape in (small, large))
    assert many >= few + 4


def test_the_search_for_principal_components_asks_at_each_turn(monkeypatch):
    monkeypatch.setattr(projection, "_LARGEST_EXACT", 140)
    assert checkpoints(principal_components, normal(141, 141)) > 16


def test_preparing_points_asks_between_its_passes():
    assert checkpoints(standardise, normal(5, 3)) >= 2
    assert checkpoints(METRICS["correlation"].prepare, normal(5, 3)) >= 3
