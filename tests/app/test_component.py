"""The component as a program uses it, with no page."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import panel as pn
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

from app import DendrogramCutter

POINTS = np.random.default_rng(0).normal(size=(30, 3)) * [1, 10, 100]
FRAME = pd.DataFrame(POINTS, index=[f"#{at}" for at in range(30)], columns=list("abc"))
FILES = Path(__file__).parent / "files"


def values_of(cutter):
    names = ("linkage", "metric", "standardise", "k", "step", "cut_height", "tree")
    return [getattr(cutter, name) for name in names], cutter.clusters.tolist()


def test_the_result_is_right_at_once_and_after_each_change():
    cutter = DendrogramCutter(FRAME, linkage="ward", standardise=True, k=4)
    for changes in ({}, {"linkage": "complete"}, {"metric": "chebyshev", "standardise": False}):
        cutter.param.update(changes)
        points = (FRAME - FRAME.mean()) / FRAME.std() if cutter.standardise else FRAME
        expected = hierarchy.linkage(points, cutter.linkage, cutter.metric)
        assert cutter.tree.to_scipy() == pytest.approx(expected)
        assert (
            adjusted_rand_score(cutter.clusters, hierarchy.fcluster(expected, 4, "maxclust")) == 1
        )
    assert cutter.labels == list(FRAME.index)


def test_one_cut_three_ways():
    cutter = DendrogramCutter([1, 2, 4, 8, 11, 12], linkage="single", cut_height=2.5)
    assert (cutter.k, cutter.step, cutter.clusters.tolist()) == (3, 3, [1, 1, 1, 3, 2, 2])
    cutter.k = 2
    assert (cutter.step, cutter.cut_height) == (4, 3.5)
    cutter.step = 0
    assert cutter.k == 6
    cutter.cut_height = 100
    assert (cutter.k, cutter.cut_height) == (1, 100)


def test_each_kind_of_data():
    matrix, names = squareform(pdist(POINTS)), list(FRAME.index)
    expected = hierarchy.linkage(POINTS, "average")[:, 2]
    for given in (
        {"data": POINTS, "labels": names},
        {"data": FRAME.rename_axis("who").reset_index().assign(kind=["p", "q"] * 15)},
        {"data": pd.DataFrame(POINTS), "labels": names},
        {"distances": matrix, "labels": names},
        {"distances": pdist(POINTS), "labels": names},
        {"distances": pd.DataFrame(matrix, names, names)},
    ):
        cutter = DendrogramCutter(**given)
        assert (cutter.tree.heights, cutter.labels) == (pytest.approx(expected), names)
    assert DendrogramCutter(FILES / "matrix-square.csv", linkage="single").tree.heights[0] == 2
    assert (DendrogramCutter().tree.n, DendrogramCutter(FRAME.a).tree.n) == (20, 30)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"data": FRAME.mask(FRAME.iloc[4, 1] == FRAME)}, "Row #4, column b is missing"),
        ({"data": POINTS, "labels": "ab"}, "2 .* 30"),
        ({"data": POINTS, "distances": POINTS}, "not both"),
        ({"distances": [[0, 1], [2, 0]]}, "not symmetric"),
        ({"distances": [1, 2, 3], "standardise": True}, "not standardised"),
        ({"data": "no such file.csv"}, "Cannot read"),
        ({"data": FILES / "layouts/long-table.csv"}, "pass reading={'kind': 'long'}"),
        ({"k": 21}, r"1\.\.20"),
        ({"k": 2, "step": 3}, "one of k, step and cut_height"),
        ({"linkage": "nearest"}, "nearest"),
    ],
)
def test_bad_data_raise_an_error_that_names_the_cause(given, cause):
    with pytest.raises(ValueError, match=cause):
        DendrogramCutter(**given)


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("k", 0, r"1\.\.30"),
        ("k", 2.5, "integer"),
        ("step", 30, r"0\.\.29"),
        ("cut_height", float("nan"), "0 or more"),
        ("metric", "manhattan", "Euclidean geometry"),
        ("scale", "metres", "one of"),
    ],
)
def test_a_bad_value_changes_nothing(name, value, cause):
    cutter = DendrogramCutter(FRAME, linkage="ward")
    before, seen = values_of(cutter), []
    cutter.param.watch(lambda event: seen.append(event.new), name)
    with pytest.raises(ValueError, match=cause):
        setattr(cutter, name, value)
    assert values_of(cutter) == before
    assert value not in seen


def test_the_results_are_read_only():
    cutter = DendrogramCutter()
    for name in ("clusters", "tree"):
        with pytest.raises(TypeError):
            setattr(cutter, name, getattr(DendrogramCutter(linkage="single"), name))
    with pytest.raises(ValueError, match="read-only"):
        cutter.clusters[0] = 9


def test_widgets_drive_it_and_bound_functions_follow():
    cutter, seen = DendrogramCutter(FRAME), []
    slider = pn.widgets.IntSlider.from_param(cutter.param.k)
    pn.bind(
        lambda k, clusters: seen.append((k, clusters.max())),
        cutter.param.k,
        cutter.param.clusters,
        watch=True,
    )
    slider.value = 5
    cutter.step = 28
    assert (slider.value, slider.end, set(seen)) == (2, 30, {(5, 5), (2, 2)})


def test_importing_it_changes_no_setting_of_the_process():
    code = """
import gc, sys, panel as pn
from bokeh.settings import settings
def now():
    own = {name: repr(getattr(pn.config, name)) for name in pn.config.param}
    checks = settings.perform_document_validation()
    return own, sys.getswitchinterval(), gc.get_freeze_count(), checks
before = now()
from app import DendrogramCutter
pn.Column(DendrogramCutter()).get_root()
assert now() == before
"""
    subprocess.run([sys.executable, "-c", code], cwd=FILES.parents[2], check=True)
