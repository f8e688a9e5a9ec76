"""The heat map shows the values that were clustered, against SciPy and hand arithmetic."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.stats import zscore

from app.views.heat_map import heat_map
from tests.memory import measure_peak_memory

from .support import act, give, opened

COUNTS = np.array([[1, 0, 900], [4, 2, 100], [0, 7, 400], [9, 1, 2500], [3, 0, 0]], dtype=float)


def open_table(values, **settings):
    header = ",".join(f"gene{column}" for column in range(values.shape[1]))
    rows = (
        f"site {chr(97 + row)}," + ",".join(map(str, cells)) for row, cells in enumerate(values)
    )
    state = give(opened(), "\n".join([f"name,{header}", *rows]), name="counts.csv")
    if settings:
        act(state, "choose", **settings)
    return state


@pytest.mark.parametrize(
    ("settings", "expected", "unit", "preparation"),
    [
        ({}, COUNTS, "Value", ""),
        ({"standardise": 1}, zscore(COUNTS, ddof=1), "z-score", "standardised"),
        ({"transform": "log"}, np.log1p(COUNTS), "ln(1 + x)", "log-transformed"),
        (
            {"transform": "sqrt", "standardise": 1},
            zscore(np.sqrt(COUNTS), ddof=1),
            "z-score",
            "square-rooted and standardised",
        ),
        (
            {"transform": "hellinger"},
            np.sqrt(COUNTS / COUNTS.sum(axis=1, keepdims=True)),
            "Hellinger",
            "Hellinger-transformed",
        ),
    ],
)
def test_clustering_the_shown_values_gives_the_shown_tree(settings, expected, unit, preparation):
    state = open_table(COUNTS, **settings)
    heat = heat_map(state.snapshot)
    assert heat["values"] == pytest.approx(expected)
    assert linkage(heat["values"], "average")[:, 2] == pytest.approx(state.clustering.tree.heights)
    assert (heat["unit"], heat["preparation"]) == (unit, preparation)
    assert (preparation or "unscaled") in heat["caption"]
    assert np.array_equal(heat["given"], COUNTS) if preparation else heat["given"] is None
    assert heat["ends"][0] <= expected.min() < expected.max() <= heat["ends"][1]


def test_gower_and_jaccard_show_what_they_compare():
    state = open_table(COUNTS)
    assert heat_map(state.snapshot)["unit"] == "Value"
    act(state, "choose", metric="gower")
    assert heat_map(state.snapshot)["values"] == pytest.approx(COUNTS / [9, 7, 2500])
    act(state, "choose", metric="jaccard")
    heat = heat_map(state.snapshot)
    assert (heat["values"].tolist(), heat["ends"]) == ((COUNTS > 0).tolist(), [0, 1])


def test_the_key_separates_close_values_and_the_caption_reports_clipping():
    heat = heat_map(open_table(1000 + COUNTS / 10_000).snapshot)
    assert heat["ends"] == [1000, 1000.25]
    assert "stop at the key" not in heat["caption"]
    with_outlier = np.column_stack([np.arange(12) % 3 + 0.5, [*[1.5] * 11, 50]])
    assert (
        "stop at the key" in heat_map(open_table(with_outlier, standardise=1).snapshot)["caption"]
    )


def test_ordering_thousands_of_features_takes_bounded_memory():
    values = np.random.default_rng(0).normal(size=(6, 5000)).round(2)
    state = open_table(values, sort_features=1)
    with measure_peak_memory() as peak:
        heat = heat_map(state.snapshot)
    assert sorted(heat["order"].tolist()) == list(range(5000))
    assert "a sample of 1,500" in heat["caption"]
    assert peak.bytes < 40e6  # a table of all pairs of features takes 200 MB
