import numpy as np
import pytest

from hclust_core import InputError, agglomerate


def test_leaves_come_in_the_order_of_the_drawing_and_default_to_ids():
    assert agglomerate([0, 10, 3], linkage="single").to_newick() == "((0:3,2:3):4,1:7);"


def test_ward_is_on_the_scale_of_the_rise():
    assert agglomerate([0, 2, 5, 9], linkage="ward").to_newick() == "((0:2,1:2):34,(2:8,3:8):28);"


def test_an_inverted_merge_is_raised_so_that_no_branch_is_negative():
    tree = agglomerate([[0, 0], [2, 0], [1, 1.8]], linkage="centroid")
    assert tree.inversions.tolist() == [1]
    assert tree.to_newick() == "((0:2,1:2):0,2:2);"


def test_round_off_does_not_reach_the_lengths():
    tree = agglomerate([0.1, 0.2, 0.3, 0.4001], linkage="single")
    assert tree.to_newick() == "(((0:0.1,1:0.1):0,2:0.1):0.0001,3:0.1001);"


@pytest.mark.parametrize(
    ("label", "written"),
    [
        ("Zoé", "Zoé"),
        ("007", "007"),
        ("-1.5", "-1.5"),
        ("a(b):c", "'a(b):c'"),
        ("New York", "'New York'"),
        ("a_b", "a_b"),
        ("[x];,", "'[x];,'"),
        ("it's", "'it''s'"),
        ("two\r\nlines", "'two lines'"),
        ("", "''"),
    ],
)
def test_a_label_is_quoted_if_newick_would_read_anything_into_it(label, written):
    assert agglomerate([0, 1]).to_newick([label, "z"]) == f"({written}:1,z:1);"


def test_there_must_be_one_label_for_each_leaf():
    with pytest.raises(InputError, match="1 labels for 2"):
        agglomerate([0, 1]).to_newick(["a"])


def test_a_deep_chain_needs_no_recursion():
    text = agglomerate(np.arange(5000) ** 2, linkage="single").to_newick()
    assert text.startswith("(" * 4999 + "0:1,1:1):2,2:3)")
    assert text.endswith(",4999:9997);")
