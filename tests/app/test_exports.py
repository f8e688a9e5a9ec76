import csv
import io
import json
import re

import numpy as np
import pytest

from app import exports
from app.data.links import from_base64, inflate, pack, unpack
from app.data.own_data import OwnData
from app.model.clustering import cluster, load_example
from app.model.settings import Recipe
from app.reading import Options, Source, plain_table, read
from app.reading.dataset import Dataset

from .support import act, download, give, opened

AWKWARD = ("a", "b", "a", "NA", "007", "<b>x</b>", "$$x$$", "=1+1", "a(b):c")


def of_values(values, names=None, linkage="single", **recipe):
    points = np.array(values, dtype=float)[:, None]
    dataset = Dataset("Values", points, features=("x",), names=names)
    return cluster(dataset, Recipe(data="own", linkage=linkage, **recipe))


def table(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def column(text, heading):
    headings, *rows = table(text)
    return [row[headings.index(heading)] for row in rows]


def exported(text, **options):
    reading = read(Source("own.csv", text.encode()), Options(**options))
    clustering = cluster(reading.dataset, Recipe(data="own"))
    return exports.clusters_csv(clustering, clustering.cut_into(2), plain_table(reading))


def test_a_cut_on_a_merge_gives_two_clusters_in_every_export():
    clustering = of_values([0, 3, 10])
    cut = clustering.cut_at_height(3)
    assert exports.clusters_csv(clustering, cut) == "x,cluster\n0,1\n3,1\n10,2\n"
    assert exports.methods_sentence(clustering, cut).endswith("height 3, giving 2 clusters.")
    assert "k = 2\n" in exports.python_snippet(clustering, cut)
    assert "k = 2)" in exports.r_snippet(clustering, cut)


def test_clusters_have_the_trees_numbers_and_the_files_order():
    clustering = of_values([0, 50, 1, 52, 20])
    text = exports.clusters_csv(clustering, clustering.cut_into(3))
    assert text == "x,cluster\n0,1\n50,2\n1,1\n52,2\n20,3\n"


def test_awkward_labels_stay_text():
    clustering = of_values(np.arange(9) ** 2, AWKWARD)
    names = column(exports.clusters_csv(clustering, clustering.cut_into(2)), "name")
    assert names == ["a", "b", "a", "NA", "'007", "<b>x</b>", "$$x$$", "'=1+1", "a(b):c"]
    leaves = re.findall(r"[(,]('[^']*'|[^(,:']+):", exports.newick(clustering))
    assert tuple(leaf.strip("'") for leaf in leaves) == AWKWARD


@pytest.mark.parametrize("label", ["=A1", "+A1", "-1+2", "@SUM(1)", " =A1", "\tx", "\rx"])
def test_no_label_or_heading_runs_as_a_formula(label):
    dataset = Dataset("", np.array([[-1.5], [2]]), None, (label,), (label, "b"), (label, "c"))
    clustering = cluster(dataset, Recipe(data="own"))
    safe = f"'{label}"
    text = exports.clusters_csv(clustering, clustering.cut_into(1), guard_codes=False)
    assert table(text)[:2] == [["name", safe, "class", "cluster"], [safe, "-1.5", safe, "1"]]
    assert table(exports.data_csv(clustering))[:2] == [["name", safe], [safe, "-1.5"]]
    assert column(exports.merges_csv(clustering), "first") == [f"{{{label}}}"]


def test_a_files_own_columns_and_rows_come_back_with_decimal_points():
    text = "name;x;y;note\np;1,5;2;7,25\nq;-2,5;;a, b\nr;1,25;2;8,5\ns;9;9;1\n"
    assert table(exported(text, roles=((3, "ignore"),), drop_incomplete_rows=True)) == [
        ["name", "x", "y", "note", "cluster"],
        ["p", "1.5", "2", "7.25", "1"],
        ["q", "-2.5", "", "a, b", ""],
        ["r", "1.25", "2", "8.5", "1"],
        ["s", "9", "9", "1", "2"],
    ]


@pytest.mark.parametrize(("feature", "written"), [("1,5", "1234"), ("1.5", "1.234")])
def test_the_features_settle_the_decimal_mark_of_other_columns(feature, written):
    text = exported(f"x;other\n{feature};1.234\n9;007\n", roles=((1, "ignore"),))
    assert column(text, "other") == [written, "'007"]


def test_an_earlier_cluster_column_is_kept_apart():
    text = exported("x,Cluster,cluster_2\n0,5,5\n1,5,5\n9,6,6\n")
    assert table(text)[0] == ["x", "Cluster", "cluster_2", "cluster_3"]


def test_a_matrix_gives_names_and_clusters():
    text = exported(",a,b,c\na,0,1,5\nb,1,0,4\nc,5,4,0\n")
    assert text == "name,cluster\na,1\nb,1\nc,2\n"


def test_wards_height_is_the_rise_with_scipys_beside_it():
    assert table(exports.merges_csv(of_values([0, 2, 5, 9], linkage="ward"))) == [
        ["merge", "first", "second", "height", "size", "first_id", "second_id", "scipy_height"],
        ["1", "{0}", "{2}", "2", "2", "0", "1", "2"],
        ["2", "{5}", "{9}", "8", "2", "2", "3", "4"],
        ["3", "{0, 2}", "{5, 9}", "36", "4", "4", "5", "8.48528137424"],
    ]


def test_heights_lose_their_round_off():
    assert column(exports.merges_csv(of_values([0.1, 0.2, 0.3, 0.4])), "height") == ["0.1"] * 3


@pytest.mark.parametrize("values", [np.arange(5000) ** 2, np.zeros(5000)], ids=["squares", "equal"])
def test_a_deep_chain_exports(values):
    clustering = of_values(values)
    cut = clustering.cut_into(3)
    assert set(column(exports.clusters_csv(clustering, cut), "cluster")) == {"1", "2", "3"}
    assert column(exports.merges_csv(clustering), "size")[-1] == "5000"
    assert exports.newick(clustering).count("(") == 4999
    assert ("At a tie" in exports.python_snippet(clustering, cut)) == (not values.any())


def test_the_methods_sentence_states_every_choice():
    recipe = Recipe(data="blobs", n=60, seed=7, standardise=True, linkage="ward", scale="scipy")
    clustering = cluster(load_example(recipe), recipe)
    sentence = exports.methods_sentence(clustering, clustering.cut_at_height(5))
    for part in ("60 observations", "seed 7", "x, y", "after standardising", "Euclidean", "Ward"):
        assert part in sentence
    assert re.search(r"√\(2Δ\).*first closest pair.*height 5, giving \d+ clusters\.$", sentence)


def test_the_stated_height_is_not_rounded_past_a_merge():
    clustering = of_values([0, 1.00001, 2.00004])
    sentence = exports.methods_sentence(clustering, clustering.cut_into(2))
    assert sentence.endswith("height 1.00002, giving 2 clusters.")


def test_no_height_is_stated_where_none_gives_the_cut():
    clustering = of_values([0, 2, 10, 12], ties=(1, 2, 3))
    sentence = exports.methods_sentence(clustering, clustering.cut_into(3))
    assert "the choice of {10} with {12} at merge 1" in sentence
    assert "after 1 merge, giving 3 clusters, which no single height gives. Ties" in sentence


@pytest.mark.parametrize(
    "label", ["-5%", "-", "--", "+", "+/-", "=", "-1,5", "-$1,200.50", "+3 days", "-80 °C", "-1e-3"]
)
def test_label_that_cannot_run_is_exported_unchanged(label):
    clustering = of_values([0, 1], (label, "b"))
    assert column(exports.clusters_csv(clustering, clustering.cut_into(1)), "name") == [label, "b"]


@pytest.mark.parametrize(
    "label", ["-5%+A1", "-2+3+cmd|' /C calc'!A0", "-A1", "--1", "=1", "+1-1", "-1*SUM(1)", "-1:1"]
)
def test_label_that_starts_like_a_number_but_can_run_is_guarded(label):
    clustering = of_values([0, 1], (label, "b"))
    names = column(exports.clusters_csv(clustering, clustering.cut_into(1)), "name")
    assert names == [f"'{label}", "b"]


def test_matrix_export_keeps_rows_that_were_left_out():
    matrix = ",a,b,c,d,e\na,0,9,2,7,8\nb,9,0,9,9,9\nc,2,9,0,6,5\nd,7,9,6,0,1\ne,8,9,5,1,0"
    state = give(opened("?linkage=single"), matrix)
    act(state, "drop_rows", rows="1")
    act(state, "drop_rows", rows="2")  # d, now that b has gone
    assert state.clustering.heights.tolist() == [2, 5]
    rows = table(download(state, "clusters.csv"))[1:]
    assert [(name, bool(number)) for name, number in rows] == [
        *[("a", True), ("b", False), ("c", True), ("d", False), ("e", True)]
    ]
    own = state.snapshot.shown_own
    stored = OwnData.read(*unpack(inflate(pack(own.origin))))
    assert (stored.reading.dataset.labels, len(stored.table().rows)) == (("a", "c", "e"), 5)
    assert json.loads(inflate(from_base64(own.link)))["distances"] == ["2", "8", "5"]
