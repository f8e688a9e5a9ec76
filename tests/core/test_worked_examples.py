"""Examples that can be checked by hand, through the engine and through the direct method."""

import json
from pathlib import Path

import numpy as np
import pytest

from hclust_core import Distances, agglomerate, direct_method

EXAMPLES = json.loads(Path(__file__).with_name("worked-examples.json").read_text())


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda case: f"{case['name']}, {case['linkage']}")
def test_worked_example(example):
    points, matrix, linkage = example.get("points"), example.get("distances"), example["linkage"]
    distances = Distances.of_matrix(matrix) if matrix else Distances.of_points(points)
    direct, comparisons = direct_method(distances, linkage)
    assert comparisons == example.get("pairs_scanned", (direct.n**3 - direct.n) // 6)

    for tree in (direct, agglomerate(points, linkage, distances=matrix)):
        assert tree.heights == pytest.approx(example["heights"], rel=1e-12)
        for name in example.keys() & {"children", "leaf_order"}:
            assert getattr(tree, name).tolist() == example[name]
        for cut in example.get("cuts", []):
            numbers = tree.cut(height=cut.get("height"), k=cut.get("k"))
            groups = [np.flatnonzero(numbers == number).tolist() for number in set(numbers)]
            assert sorted(groups) == cut["groups"]
