"""What the clusters are, through the command line and the page, against pandas."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy

from app.cli import main
from app.paths import ASSETS

from .support import act, download, give, opened, tab_html, text_of

ARRESTS = ASSETS / "data" / "us-arrests.csv"
FLAGS = ["--k", "4", "--standardise", "--linkage", "complete"]


@pytest.fixture
def printed(capsys):
    def run(*words):
        main([*map(str, words), *FLAGS])
        return pd.read_csv(io.StringIO(capsys.readouterr().out))

    return run


def test_the_profiles_are_the_group_means_in_the_files_units(printed):
    groups = printed("cut", ARRESTS).groupby("cluster")
    expected = pd.concat([groups.size().rename("size"), groups.mean(numeric_only=True)], axis=1)
    pd.testing.assert_frame_equal(printed("profile", ARRESTS), expected.reset_index())


def test_share_gives_the_same_profiles_and_the_tab_shows_them(printed):
    state, expected = opened("?data=us-arrests&k=4&tab=clusters"), printed("profile", ARRESTS)
    pd.testing.assert_frame_equal(
        pd.read_csv(io.StringIO(download(state, "profiles.csv"))), expected
    )
    shown = re.findall(r'--shade: \d+%">([\d.]+)<', tab_html(state))
    np.testing.assert_allclose(
        np.array(shown, float), expected.iloc[:, 2:].T.to_numpy().ravel(), 1e-3
    )


def test_in_leaf_order_each_cluster_of_scipys_tree_is_one_run_of_rows(printed):
    table = printed("cut", ARRESTS, "--leaf-order")
    features = table.iloc[:, 1:-1]
    merges = hierarchy.linkage((features - features.mean()) / features.std(), "complete")
    for k in range(1, 51):
        assert np.count_nonzero(np.diff(hierarchy.fcluster(merges, k, "maxclust"))) == k - 1


def test_a_sentence_says_what_sets_a_cluster_apart_without_the_units():
    words = text_of(tab_html(opened("?data=us-arrests&tab=clusters")))
    assert "High in Murder arrests and Assault arrests; low in Urban population." in words


def test_brackets_stay_where_they_tell_features_apart():
    state = give(opened(), "Score (before),Score (after)\n1,9\n2,8\n9,1\n8,2")
    act(state, "choose", tab="clusters")
    act(state, "cut_into", k=2)
    assert "High in Score (after); low in Score (before)." in text_of(tab_html(state))


def test_wide_data_lead_with_the_features_that_differ_most():
    values = np.random.default_rng(0).normal(size=(20, 300))
    values[:10, [7, 250]] += [40, 60]
    state = give(opened(), pd.DataFrame(values).round(2).add_prefix("g").to_csv(index=False))
    act(state, "choose", tab="clusters")
    act(state, "cut_into", k=2)
    assert re.findall(r'title="(g\d+)"', tab_html(state))[:2] == ["g250", "g7"]
    assert "not tested for significance" in tab_html(state)
