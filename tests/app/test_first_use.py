"""What a teacher and a student read on their way through homework is true of what is shown."""

import base64
import json
import re

import numpy as np
import pytest
from scipy.cluster import hierarchy

from app.views import scatter
from hclust_core import InputError

from .homework import assignment, open_file, record, set_on, table_shown, upload, write
from .support import act, give, opened, tab_html, text_of

MIXED = "Name,Age,Region\nAnn,23,north\nBob,31,south\nCat,45,north\nDan,52,south\nEve,60,south"
SIMILAR = ",A,B,C,D\nA,1,0.9,0.6,0.2\nB,0.9,1,0.7,0.1\nC,0.6,0.7,1,0.3\nD,0.2,0.1,0.3,1\n"


def words(state, **settings):
    act(state, "choose", **settings)
    return text_of(tab_html(state))


@pytest.mark.parametrize(
    ("values", "advice"),
    [
        ("1, 2, 4", "Resampling needs at least 4 observations."),
        ("1, 2, 4, 8, 16", "Cut into 2 clusters to test"),
        ("1, 2, 4, 8, 16, 32", "Cut into 2 to 3 clusters to test"),
    ],
)
def test_resampling_names_the_cuts_that_it_takes(values, advice):
    state = give(opened(), values)
    act(state, "cut_into", k=1)
    assert advice in words(state, tab="where")
    if "Cut" in advice:
        act(state, "cut_into", k=re.findall(r"\d", advice)[-1])
        assert "Resample the rows" in words(state, tab="where")


def test_gower_is_not_called_unscaled():
    state = give(opened(), MIXED)
    methods = words(state, metric="gower", tab="export")
    assert "agglomeratively with Gower distance (the mean difference, as a share" in methods
    act(state, "pin")
    compared = words(state, tab="compare", against="pinned")
    assert "Gower distance" in compared
    assert "unscaled" not in compared


def test_k_means_is_said_to_share_the_scaling_and_the_columns():
    shown = text_of(tab_html(opened("?data=us-arrests&tab=compare&against=kmeans")))
    assert "Both standardised, on 4 features, K = 3" in shown


def test_a_fourth_feature_is_named_and_not_counted():
    shown = text_of(tab_html(opened("?data=us-arrests&tab=clusters")))
    assert "High in Rape arrests, Assault arrests, Urban population and Murder arrests." in shown


def test_a_matrix_is_not_said_to_have_features_or_means():
    shown = words(give(opened(), SIMILAR), tab="export")
    assert "Cluster sizes" in shown
    assert "features" not in shown


def test_classes_keep_their_colours_when_a_row_is_left_out():
    state = opened("?data=blobs")
    before = scatter.points(state.snapshot)["classNames"]
    dataset = state.clustering.dataset
    act(state, "drop_rows", rows=dataset.classes.index(before[0]), of=dataset.id[:8])
    assert state.clustering.dataset.n == dataset.n - 1
    assert scatter.points(state.snapshot)["classNames"] == before


def key_of(given, name):

    files = json.dumps([["a.json", base64.b64encode(record(given, {"name": name})).decode()]])
    state = upload(opened(), "mark_files", files, count=1, size=len(files))
    return act(state, "save_key", student=name)["file"]


@pytest.mark.parametrize("cut", [{}, {"cut": True}, {"cut": True, "cut_by": "height"}])
def test_a_students_solution_is_on_the_numbers_that_they_saw(cut):
    view, name = "?data=six-values&linkage=average&k=2", "Bo <Wu>"
    seen = table_shown(write(open_file(opened(), set_on(view, personal=True, **cut)), name=name))
    values = np.array(seen[-1][1:], float)
    assert values.tolist() != opened(view).clustering.dataset.values[:, 0].tolist()
    file = key_of(assignment(view, personal=True, **cut), name)
    assert file["name"] == "bo-wu-week-1.solution.html"
    assert "Week 1, for Bo &lt;Wu&gt;" in file["text"]
    heights = re.findall(r"Merge \d: .*?, at height ([\d.]+\d|\d)", text_of(file["text"]))
    wanted = hierarchy.linkage(values[:, None], "average")[:, 2]
    assert np.array(heights, float) == pytest.approx(wanted, rel=1e-3)


@pytest.mark.parametrize(("data", "phrase"), [(SIMILAR, "at similarity"), (MIXED, "at height")])
def test_a_students_solution_takes_any_kind_of_data(data, phrase):
    state = give(opened(), data)
    if data == MIXED:
        act(state, "choose", metric="gower")
    assert phrase in text_of(key_of(assignment(state, personal=True), "Ada")["text"])


def test_a_students_solution_needs_their_file():
    with pytest.raises(InputError, match="files first"):
        act(opened(), "save_key", student="Ada")
