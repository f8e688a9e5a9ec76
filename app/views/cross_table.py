"""Clusters counted against known classes, or against other clusters, for a table on the page."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hclust_core import agreement
from hclust_core.arrays import Ints

_MOST_ROWS, _MOST_COLUMNS = 25, 100


@dataclass(frozen=True)
class CrossTable:
    """Past the limits the rest share a last row or column, so that every observation is counted."""

    columns: list[str]
    counts: list[list[int]]
    other_rows: int
    other_columns: int


def cross_table(numbers: Ints, others: Sequence[str] | Ints) -> CrossTable:
    """A row for each cluster number. Classes come commonest first, and other numbers in order."""
    row_labels, row_codes = np.unique(numbers, return_inverse=True)
    labels, codes = agreement.encode_labels(others)
    sizes = np.bincount(codes)
    is_numbered = isinstance(others, np.ndarray)
    order = np.arange(len(labels)) if is_numbered else np.argsort(-sizes, kind="stable")
    # Pooled before counting, since the whole table could have n² cells.
    table = agreement.cross_table(
        np.minimum(row_codes, _MOST_ROWS), np.minimum(np.argsort(order)[codes], _MOST_COLUMNS)
    )
    return CrossTable(
        [str(labels[index]) for index in order[:_MOST_COLUMNS]],
        table.counts.tolist(),
        max(0, len(row_labels) - _MOST_ROWS),
        max(0, len(labels) - _MOST_COLUMNS),
    )
