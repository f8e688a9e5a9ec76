"""The snippets are run, and must give the app's heights and clusters."""

import subprocess
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform

from app import exports
from app.model.clustering import cluster
from app.model.settings import Recipe
from app.reading.dataset import Dataset
from hclust_core import LINKAGES, METRICS

from ..programs import needs_r

LABELS = ("a", "a", "NA", "007", "=1+1", "'s", 'q"\\', "Zoé 😀", "x\ny", "", " #,")
# Rows whose Hamming and Jaccard distances all differ: each column is shared by a run of rows.
NESTED = np.greater.outer([1, 2, 5, 11, 19, 24], np.arange(26)) * 3.0


def points(values, names=None):
    return Dataset("", values, None, tuple(map(str, range(values.shape[1]))), names)


def cloud(n, d=3):
    return np.random.default_rng(n).normal(size=(n, d)) * np.arange(1, d + 1)


def cases():
    for linkage, metric in product(LINKAGES, METRICS):
        if metric == "euclidean" or not LINKAGES[linkage].needs_euclidean:
            values = cloud(20) if METRICS[metric].convex else NESTED
            values = cloud(7, 25) if metric == "spearman" else values  # few columns tie in rank
            yield f"{linkage}-{metric}", points(values), {"linkage": linkage, "metric": metric}
    for linkage in LINKAGES:
        matrix = Dataset("", matrix=squareform(pdist(cloud(11))), names=LABELS)
        yield f"{linkage}-matrix", matrix, {"linkage": linkage}
    constant = np.column_stack([cloud(11), np.full(11, 0.1)])
    yield "standardised", points(cloud(11), LABELS), {"standardise": True}
    yield "constant", points(constant), {"standardise": True, "metric": "correlation"}
    yield "scipy-scale", points(cloud(9, 1)), {"linkage": "ward", "scale": "scipy"}
    for linkage, scale in product(("average", "centroid", "ward.D"), ("half", "similarity")):
        yield (
            f"{linkage}-{scale}",
            points(cloud(9)),
            {"linkage": linkage, "scale": scale, "top": 7.5},
        )
    for linkage in ("ward", "centroid", "median"):
        assumed = {"linkage": linkage, "metric": "manhattan", "assume_euclidean": True}
        yield f"{linkage}-assumed", points(cloud(20)), assumed
    yield "inversion", points(np.array([[0, 0], [2, 0], [0.9, 1.8]])), {"linkage": "centroid"}
    yield "two-rows", points(cloud(2)), {}
    yield "file", points(cloud(11, 30), LABELS), {"standardise": True}
    yield "file-one-column", points(cloud(301, 1)), {}
    yield "file-matrix", Dataset("", matrix=squareform(pdist(cloud(22))), names=LABELS * 2), {}


CASES = {name: (dataset, Recipe(data="own", **recipe)) for name, dataset, recipe in cases()}


def prepared(name, folder):
    """The case's clustering, with its data file in the folder if it needs one."""
    clustering = cluster(*CASES[name])
    assert exports.needs_data_file(clustering) == name.startswith("file")
    if exports.needs_data_file(clustering):
        (folder / "data.csv").write_bytes(exports.data_csv(clustering).encode())
    return clustering


def assert_same_result(clustering, k, heights, clusters):
    assert_allclose(heights, clustering.shown_heights, rtol=1e-7, atol=1e-12)
    ours = clustering.tree.cut(k=k)
    assert_array_equal(np.equal.outer(clusters, clusters), np.equal.outer(ours, ours))


@pytest.mark.parametrize("name", CASES)
def test_scipy_repeats_the_result(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clustering = prepared(name, tmp_path)
    for k in (1, 2, clustering.tree.n - 1, clustering.tree.n):
        left = {}
        exec(exports.python_snippet(clustering, clustering.cut_into(k)), left)
        assert_same_result(clustering, k, left["heights"], left["clusters"])
    if clustering.dataset.names:
        assert tuple(left["labels"]) == clustering.dataset.names


@needs_r
def test_r_repeats_the_results(tmp_path):
    script, clusterings = ["options(warn = 2)"], {}
    for name in CASES:
        folder = tmp_path / name
        folder.mkdir()
        clustering = clusterings[name] = prepared(name, folder)
        script += [
            f'rm(list = ls()); setwd("{folder.as_posix()}")',
            exports.r_snippet(clustering, clustering.cut_into(min(3, clustering.tree.n - 1))),
            'writeLines(sprintf("%.17g", heights), "heights"); write(clusters, "clusters", 1)',
            'if (is.character(labels)) writeLines(paste(labels, collapse = "|"), "labels", '
            "useBytes = TRUE)",
        ]
    (tmp_path / "all.R").write_text("\n".join(script), encoding="ascii")
    subprocess.run(["Rscript", tmp_path / "all.R"], check=True, stdout=subprocess.DEVNULL)

    for name, clustering in clusterings.items():
        results = (np.loadtxt(tmp_path / name / each) for each in ("heights", "clusters"))
        assert_same_result(clustering, min(3, clustering.tree.n - 1), *results)
        if names := clustering.dataset.names:
            assert (tmp_path / name / "labels").read_text("utf-8") == "|".join(names) + "\n"


@pytest.mark.parametrize("snippet", [exports.python_snippet, exports.r_snippet])
@pytest.mark.parametrize(
    ("values", "warns"),
    [
        pytest.param([0, 2, 10, 12], True, id="equal-heights"),
        pytest.param([0, 2, 5, 9], True, id="a-tie-that-no-height-shows"),
        pytest.param([*cloud(400, 1).ravel(), 100, 101, 102], True, id="the-same-among-many"),
        pytest.param([0, 2, 5, 11], False, id="no-tie"),
    ],
)
def test_a_tie_is_owned_up_to(snippet, values, warns):
    clustering = cluster(points(np.array(values)[:, None]), Recipe(data="own"))
    assert ("At a tie" in snippet(clustering, clustering.cut_into(2))) == warns
