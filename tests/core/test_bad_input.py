"""Bad input is refused with its cause and place, and good input is left as it was."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from hclust_core import LINKAGES, Distances, InputError, agglomerate, build_tree, direct_method

HUB = [[0, 1, 1, 1], [1, 0, 2, 2], [1, 2, 0, 2], [1, 2, 2, 0]]
RNG = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"points": [[1, 2], [3, np.nan]]}, r"row 2, column 2 \(counting from 1\) is missing"),
        ({"points": [1, None, 3]}, "row 2, column 1.* is missing"),
        ({"points": np.ma.masked_equal([1, 2, -99], -99)}, "row 3, column 1.* is missing"),
        ({"points": [1, 2, -np.inf]}, "row 3, column 1.* is infinite"),
        ({"points": [[1, 2], [3, 4], [5]]}, "differ in length: row 3"),
        ({"points": [[1, 2], [3, "8o"]]}, "row 2, column 2.* not a number: '8o'"),
        ({"points": [1j, 2]}, "real numbers"),
        ({"points": {1, 2}}, "list or array"),
        ({"points": 3}, "shape"),
        ({"points": np.zeros((2, 2, 2))}, "shape"),
        ({"points": np.zeros((3, 0))}, "no columns"),
        ({"points": [[1, 2]]}, "at least two rows"),
        ({"points": []}, "at least two rows"),
        ({"points": [1, 2], "linkage": "wart"}, "Unknown linkage 'wart'.*single, complete"),
        ({"points": [1, 2], "metric": "taxi"}, "Unknown metric 'taxi'.*manhattan"),
        ({"points": [1, 2], "linkage": "ward", "metric": "manhattan"}, "Euclidean.*Manhattan"),
        ({"points": [[1, 2], [0, 0]], "metric": "cosine"}, "undefined: row 2"),
        ({"points": [[0.1, 0.1, 0.1], [1, 2, 3]], "metric": "correlation"}, "undefined: row 1"),
        ({}, "either points or distances"),
        ({"points": [1, 2], "distances": [1]}, "either points or distances"),
        ({"distances": [1], "metric": "cosine"}, "applies to points"),
        ({"distances": [[0]]}, "at least two rows"),
        ({"distances": [1, 2]}, "2 fits no n"),
        ({"distances": [[0, 1, 2], [1, 0, 3]]}, "square"),
        ({"distances": [[0, 1], [2, 0]]}, "rows 1 and 2.* is 1 one way and 2 the other"),
        ({"distances": [[0, 1], [1, 5]]}, "diagonal.*row 2"),
        ({"distances": [[0, 1], [np.nan, 0]]}, "row 2, column 1.* missing"),
        ({"distances": [[0, -1], [-1, 0]]}, "row 1, column 2.* negative"),
        ({"distances": [1, 2, -3]}, "row 2, column 3.* negative"),
        ({"distances": [1, np.inf, 3]}, "row 1, column 3.* infinite"),
        ({"distances": [1, 1, 10], "linkage": "ward"}, "Ward.*Euclidean.*negative eigenvalue"),
        ({"distances": HUB, "linkage": "ward"}, "negative eigenvalue"),
        ({"distances": HUB, "linkage": "centroid"}, "Centroid.*negative eigenvalue"),
        ({"points": np.arange(20_001)}, "3.2 GB.*limit is 20,000"),
        ({"points": np.zeros((20_001, 9)), "linkage": "ward"}, "limit is 20,000"),
        ({"points": np.broadcast_to(0.0, 10**9), "linkage": "single"}, "limit is 2,000,000"),
        ({"distances": np.broadcast_to(0.0, (10**5, 10**5))}, "limit is 20,000"),
    ],
)
def test_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        agglomerate(**arguments)


def test_names_word_the_errors():
    with pytest.raises(InputError, match=r"row 2 \(q\), column 1"):
        Distances.of_points([1, np.nan], names=["p", "q"])
    with pytest.raises(InputError, match="between a and b"):
        Distances.of_matrix([[0, 1], [2, 0]], names=["a", "b"])
    with pytest.raises(InputError, match="1 names for 2 rows"):
        Distances.of_points([1, 2], names=["p"])


def test_asymmetry_is_found_deep_in_a_large_matrix():
    matrix = squareform(pdist(RNG.normal(size=(600, 2))))
    matrix[590, 300] += 0.001
    with pytest.raises(InputError, match="rows 301 and 591"):
        Distances.of_matrix(matrix)


def test_the_direct_method_refuses_a_table_that_is_too_large():
    with pytest.raises(InputError, match="limit is 20,000"):
        direct_method(Distances.of_points(np.arange(20_001)), "single")


def test_round_off_in_a_matrix_is_accepted():
    matrix = [[1e-16, 0.3, 1], [0.30000000000000004, 0, -2e-16], [1, -2e-16, -0.0]]
    assert agglomerate(distances=matrix, linkage="single").heights.tolist() == [0, 0.3]


def test_geometry_tolerates_rounding_and_judges_large_matrices():
    points = RNG.normal(size=(700, 2))
    assert Distances.of_matrix(pdist(points).round(1)).not_euclidean is None
    assert Distances.of_matrix(np.zeros((3, 3))).not_euclidean is None
    assert "negative eigenvalue" in Distances.of_matrix(pdist(points) ** 2).not_euclidean


@pytest.mark.parametrize("linkage", LINKAGES)
def test_inputs_are_never_modified(linkage):
    points = RNG.normal(size=(30, 2))
    inputs = [points, pdist(points), squareform(pdist(points))]
    validated = Distances.of_matrix(inputs[2])
    copies = [array.copy() for array in inputs]

    agglomerate(points, linkage)
    agglomerate(distances=inputs[1], linkage=linkage)
    agglomerate(distances=inputs[2], linkage=linkage)
    build_tree(validated, linkage)

    for array, copy in zip(inputs, copies, strict=True):
        assert array.flags.writeable and np.array_equal(array, copy)
    assert np.array_equal(validated.values, copies[2])
