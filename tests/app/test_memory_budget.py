"""What visitors keep alive counts against the budget, and jobs are queued by their real cost."""

import gc
import weakref

import numpy as np
import pytest

from app.model import cache, jobs
from app.model.positions import positions_key
from app.reading.dataset import Dataset
from app.views import tabs
from hclust_core import Distances
from hclust_core.engine import tuning
from tests.memory import measure_peak_memory

from .support import act, download, give, opened

ROOTED_ADDRESS = "?data=blobs&n=1000&root=1&linkage=single&seed={}"  # a table of 8 MB


@pytest.fixture
def small_budget(monkeypatch):
    monkeypatch.setattr(cache, "shared", cache.Cache(budget=25_000_000))


@pytest.fixture
def queue_names(monkeypatch):
    """The name of the queue in which each job ran, in order."""
    names, run_job = [], jobs.runner.run

    def record_queue(work, lane):
        names.append(lane.name)
        return run_job(work, lane)

    monkeypatch.setattr(jobs.runner, "run", record_queue)
    return names


@pytest.mark.usefixtures("small_budget")
def test_distance_tables_on_screen_never_exceed_the_budget():
    with measure_peak_memory() as peak:
        states = [opened(ROOTED_ADDRESS.format(seed)) for seed in range(1, 7)]
    assert [state.clustering.recipe.root_distances for state in states] == [True] * 2 + [False] * 4
    assert "no memory left" in states[-1].notice
    assert peak.bytes < 25_000_000  # six tables take 48 MB

    states[0].release()
    assert opened(ROOTED_ADDRESS.format(7)).clustering.recipe.root_distances


@pytest.mark.usefixtures("small_budget")
def test_a_class_at_one_address_shares_one_table():
    first = opened(ROOTED_ADDRESS.format(1))
    for index in range(4):
        cache.shared.get(index, lambda: np.zeros(1_000_000))  # would evict an unpinned table
    others = [opened(ROOTED_ADDRESS.format(1)) for _ in range(5)]
    assert all(state.clustering.distances is first.clustering.distances for state in others)


@pytest.mark.usefixtures("small_budget")
def test_a_table_that_is_no_longer_shown_can_be_evicted():
    state = opened(ROOTED_ADDRESS.format(1))
    table = weakref.ref(state.clustering.distances.values)
    act(state, "choose", data="iris")
    cache.shared.get("other", lambda: np.zeros(2_500_000))
    gc.collect()
    assert table() is None


def test_a_cached_tree_whose_distances_were_evicted_is_queued(queue_names):
    address = "?data=blobs&n=1600&root=1&linkage=single&seed=11"
    opened(address).release()
    cache.shared.forget({"distances"})
    queue_names.clear()
    opened(address)
    assert queue_names[-1] == "medium"


def test_a_slow_projection_is_computed_by_the_cancellable_build():
    values = np.random.default_rng(0).integers(10, size=(290, 290))
    state = give(opened(), "\n".join(",".join(map(str, row)) for row in values), name="wide.csv")
    assert state.clustering.tree.n == 290
    assert positions_key(state.snapshot) in cache.shared


def test_comparing_with_a_large_pinned_example_is_queued_beside_small_data():
    state = opened("?tab=compare&against=pinned&pin=data%3Dblobs%26n%3D10000")
    assert tabs.is_slow(state.snapshot)


def test_measuring_with_missing_values_reports_progress():
    points = np.random.default_rng(0).normal(size=(40, 3))
    points[::4, 0] = np.nan
    fractions = []
    Distances.of_points(points, missing="pairwise", progress=fractions.append)
    assert fractions == sorted(fractions)
    assert 0.8 < fractions[-1] <= 1


def test_variance_shares_need_no_copy_of_the_data():
    points = np.random.default_rng(0).normal(size=(500, 2000)) * np.arange(2000)
    dataset = Dataset("", points, features=("x",) * 2000)
    with measure_peak_memory() as peak:
        shares = dataset.variance_shares
    assert shares == pytest.approx(points.var(axis=0) / points.var(axis=0).sum())
    assert peak.bytes < points.nbytes / 2


@pytest.mark.parametrize("name", ["clusters-in-leaf-order.csv", "profiles.csv", "data.csv"])
def test_a_table_is_exported_without_a_string_for_every_cell(name, monkeypatch):
    monkeypatch.setattr(tuning, "BLOCK", 1000)
    values = np.random.default_rng(0).integers(10, 99, size=(150, 400))
    state = give(opened(), "\n".join(",".join(map(str, row)) for row in values), name="wide.csv")
    act(state, "cut_into", k=150)
    with measure_peak_memory() as peak:
        text = download(state, name)
    assert text.count("\n") == 151
    assert peak.bytes < 45 * values.size  # a string for each cell takes over 50 bytes


def test_a_second_reading_for_another_metric_is_counted():
    rows = (
        f"{row / 7:.3f},{row * row % 97}.5,{'abc'[row % 3]},{'xy'[row % 2]}" for row in range(300)
    )
    state = give(opened(), "\n".join(["mass,length,colour,shape", *rows]), name="mixed.csv")
    own = state.own[state.clustering.recipe.data]
    size = own.size
    act(state, "choose", metric="gower")
    assert own.size >= size + 300 * 4 * 8
