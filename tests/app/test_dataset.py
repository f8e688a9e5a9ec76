import numpy as np
import pytest

from app.reading.dataset import Dataset

PAIR = np.array([[0.0, 3.0], [3.0, 0.0]])


def values(*numbers, **fields):
    return Dataset("Values", np.array(numbers)[:, None], features=("Value",), **fields)


def test_names_come_before_values():
    assert values(5, 7, names=("NA", "007")).labels == ("NA", "007")


def test_values_are_labelled_in_their_shortest_exact_form():
    dataset = values(2, 0.1, 100, -0.0, -1.5, 1234567.125, 1e200)
    assert dataset.labels == ("2", "0.1", "100", "0", "-1.5", "1234567.125", "1e+200")


@pytest.mark.parametrize("fields", [{"points": PAIR, "features": ("x", "y")}, {"matrix": PAIR}])
def test_other_rows_are_numbered_from_one(fields):
    dataset = Dataset("Pair", **fields)
    assert (dataset.n, dataset.labels) == (2, ("1", "2"))


@pytest.mark.parametrize("held", ["points", "matrix"])
def test_the_array_is_a_locked_copy(held):
    mine = PAIR.copy()
    kept = getattr(Dataset("Pair", features=("x", "y"), **{held: mine}), held)
    mine[0, 1] = 9
    assert kept[0, 1] == 3
    with pytest.raises(ValueError, match="read-only"):
        kept[0, 1] = 9


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "either points or a matrix"),
        ({"points": PAIR, "matrix": PAIR}, "either points or a matrix"),
        ({"points": PAIR, "features": ("x",)}, r"points of shape \(2, 1\)"),
        ({"matrix": np.zeros((2, 3))}, r"matrix of shape \(2, 2\)"),
        ({"matrix": PAIR, "names": ("A",)}, "1 names for 2"),
        ({"matrix": PAIR, "classes": ("a", "b", "c")}, "3 classes for 2"),
    ],
)
def test_parts_that_do_not_fit_are_refused(fields, cause):
    with pytest.raises(ValueError, match=cause):
        Dataset("Pair", **fields)
