"""The data with its clusters, and the merges, as CSV."""

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np

from hclust_core.arrays import Ints
from hclust_core.profiles import commonest, profile

from ..model.clustering import Clustering, Cut
from ..reading import DataTable, table_of_dataset
from ..text.wording import unused
from .cells import as_csv, guarded


def clusters_csv(
    clustering: Clustering,
    cut: Cut,
    table: DataTable | None = None,
    *,
    guard_codes: bool = True,
    leaf_order: Ints | None = None,
) -> str:
    """The data in file order, with a last column of clusters that is empty for rows left out.

    `guard_codes` protects labels such as 007 from a spreadsheet. Formulas are always guarded.
    With a `leaf_order`, the rows come in that order, and those left out come last.
    """
    table, tree = table or table_of_dataset(clustering.dataset), clustering.tree
    headings = table.headings[:1] if table.is_matrix else table.headings
    # Zeros in front of a measurement mean nothing, so it is not a code.
    codes = [guard_codes and role != "feature" for role in table.roles[: len(headings)]]
    row_indices = [
        index for index, number in enumerate(table.numbers) if number not in table.left_out
    ]
    clusters = dict(zip(row_indices, tree.cut(k=tree.n - cut.step).tolist(), strict=True))
    order: Sequence[int] = range(len(table.rows))
    if leaf_order is not None:
        left_out = [index for index in order if index not in clusters]
        order = [*(row_indices[leaf] for leaf in leaf_order.tolist()), *left_out]
    top = [*(guarded(each, guard_codes) for each in headings), unused("cluster", headings)]
    body = (
        [*map(guarded, table.rows[index], codes, strict=False), clusters.get(index, "")]
        for index in order
    )
    return as_csv(chain([top], body))


def profiles_csv(clustering: Clustering, cut: Cut) -> str:
    """A row for each cluster: its size, and each feature's mean or commonest category."""
    dataset, numbers = clustering.dataset, clustering.tree.cut(k=clustering.tree.n - cut.step)
    sizes = np.bincount(numbers)[1:].tolist()
    means = (
        np.empty((len(sizes), 0))
        if dataset.points is None
        else profile(dataset.points, numbers).means
    )
    modes = {column: commonest(dataset.values[:, column], numbers) for column in dataset.categories}

    def format_row(index: int) -> list[object]:
        cells = ["" if math.isnan(mean) else f"{mean:.12g}" for mean in means[index].tolist()]
        for column, (codes, shares) in modes.items():
            cells[column] = (
                guarded(dataset.categories[column][codes[index]]) if shares[index] else ""
            )
        return [index + 1, sizes[index], *cells]

    rows = map(format_row, range(len(sizes)))
    return as_csv(chain([["cluster", "size", *map(guarded, dataset.features)]], rows))


def merges_csv(clustering: Clustering) -> str:
    """A row for each merge, with its height on the scale shown, and for Ward on SciPy's too."""
    tree = clustering.tree
    first, second = tree.children.T.tolist()
    columns: dict[str, Sequence[object]] = {
        "merge": range(1, tree.n),
        "first": [clustering.names[each] for each in first],
        "second": [clustering.names[each] for each in second],
        "height": [f"{height:.12g}" for height in clustering.shown_heights],
        "size": tree.sizes[tree.n :].tolist(),
        "first_id": first,
        "second_id": second,
    }
    if tree.linkage.heights_are_squares:
        columns["scipy_height"] = [f"{height:.12g}" for height in tree.to_scipy()[:, 2]]
    return as_csv([columns, *zip(*columns.values(), strict=True)])
