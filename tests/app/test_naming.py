import numpy as np
import pytest

from app.study.naming import clusters_named
from app.text.names import cluster_names, shorten
from hclust_core import InputError, agglomerate

DIGITS = {7: ["3"], 8: ["4"], 9: ["1", "2"]}


@pytest.mark.parametrize(
    "text", ["12", "21", "(12)", "1 and 2", "{1, 2}", "1+2", "1 & 2", "1-2", "[1;2]", "{2}"]
)
def test_a_cluster_is_named_in_any_usual_way(text):
    assert clusters_named(text, DIGITS) == [9]


def test_labels_that_run_together_must_have_one_meaning():
    assert clusters_named("112", {0: ["1", "12"], 1: ["11"], 2: ["2"]}) == [0]
    with pytest.raises(InputError, match=r"could be \{1, 12\} or \{11, 2\}"):
        clusters_named("112", {0: ["1", "12"], 1: ["11", "2"]})


@pytest.mark.parametrize(
    ("text", "members"),
    [
        ("12", ["1", "2"]),
        ("New York", ["New", "York"]),
        ("Trinidad and Tobago", ["Trinidad", "Tobago"]),
        ("a", ["A"]),
        ("1.5", ["1", "5"]),
        ("-1", ["1"]),
    ],
)
def test_a_whole_label_comes_before_any_other_reading(text, members):
    assert clusters_named(text, {0: members, 1: [text]}) == [1]


@pytest.mark.parametrize(
    ("text", "words"),
    [("13", "no cluster that holds"), ("1 and 5 more", "no cluster that matches"),
     ("15", "names no"), ("{}", "names no"), ("1" * 5000, "names no")],
)  # fmt: skip
def test_a_name_that_fits_no_cluster_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        clusters_named(text, DIGITS)


@pytest.mark.parametrize("pattern", ["{}", "-{}.5", "Site {}, north (old)", "{} " + "long " * 9])
def test_every_name_that_the_page_prints_is_read_back(pattern):
    labels = [pattern.format(row) for row in range(14)]
    tree = agglomerate(np.random.default_rng(0).random(14))
    names = cluster_names(tree, labels)
    for step in range(14):
        ids = tree.clusters_at(step).tolist()
        clusters = {each: [labels[row] for row in tree.members(each)] for each in ids}
        assert [clusters_named(names[each], clusters) for each in ids] == [[each] for each in ids]


def test_long_labels_that_differ_only_in_the_middle_are_printed_and_read_apart():
    labels = [f"{'long ' * 9}{middle}{' long' * 9}" for middle in "ab"]
    clusters = {row: [label] for row, label in enumerate(labels)}
    assert clusters_named(labels[1], clusters) == [1]
    assert clusters_named(cluster_names(agglomerate([0, 1]), labels)[1], clusters) == [1]
    with pytest.raises(InputError, match="could be"):
        clusters_named(shorten(labels[1]), clusters)
