"""Comparing two clusterings, against pandas and SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment

from hclust_core import InputError
from hclust_core.agreement import best_matching, cross_table, moved
from tests.memory import measure_peak_memory


@pytest.mark.parametrize("seed", range(40))
def test_the_table_is_pandas_and_the_matching_keeps_as_many_as_scipys(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 600)
    first, second = (rng.integers(rng.integers(1, 25), size=n) for _ in range(2))
    second = second.astype(str)
    table, expected = cross_table(first, second), pd.crosstab(first, second)
    assert (table.first, table.second) == (list(expected.index), list(expected.columns))
    assert table.counts.tolist() == expected.to_numpy().tolist()

    matching = best_matching(first, second)
    assert len(set(matching.values())) == len(matching)
    left = [row for row in range(n) if matching.get(first[row]) != second[row]]
    assert moved(first, second).tolist() == left
    assert n - len(left) == table.counts[linear_sum_assignment(table.counts, maximize=True)].sum()


def test_renumbering_moves_nobody():
    numbers = np.arange(1000)
    assert not moved(numbers, np.random.default_rng(0).permutation(numbers)).size


def test_labellings_must_be_equally_long_and_their_table_must_fit():
    with pytest.raises(InputError, match="2 entries and the other has 3"):
        cross_table([1, 2], [1, 2, 3])
    with pytest.raises(InputError, match="too large"):
        cross_table(np.arange(6000), np.arange(6000))


def test_matching_thousands_of_clusters_needs_no_dense_table():
    first = np.arange(12_000) // 2
    second = first.copy()
    second[1] = 1
    with measure_peak_memory() as peak:
        assert moved(first, second).tolist() == [1]
    assert peak.bytes < 10e6  # the dense table takes 288 MB


def test_one_long_label_does_not_widen_the_others():
    labels = ["x" * 20_000, *"ab" * 1000]
    with measure_peak_memory() as peak:
        assert cross_table([1] * len(labels), labels).counts.tolist() == [[1000, 1000, 1]]
    assert peak.bytes < 1e6
