"""Pairing rows with columns for the greatest total: the Hungarian method."""

import numpy as np

from .arrays import Ints
from .interruption import checkpoint


def best_pairs(rows: Ints, columns: Ints, gains: Ints) -> list[tuple[int, int]]:
    """The (row, column) pairs with the greatest total gain, using no row or column twice.

    The table is sparse: cell (`rows[i]`, `columns[i]`) has `gains[i]` > 0, and other cells have 0.
    Pairs that gain nothing are left out.

    >>> best_pairs(np.array([0, 0, 1]), np.array([0, 1, 0]), np.array([5, 4, 4]))
    [(0, 1), (1, 0)]
    """
    height, width = int(rows.max(initial=-1)) + 1, int(columns.max(initial=-1)) + 1
    if height > width:
        return sorted((row, column) for column, row in best_pairs(columns, rows, gains))
    cells_by_row = np.split(np.argsort(rows), np.cumsum(np.bincount(rows))[:-1])
    owners = np.full(width, -1)
    # The prices keep every cost at 0 or more, and the cost of a pair in use at exactly 0.
    row_prices, column_prices = np.zeros(height), np.zeros(width)
    np.maximum.at(row_prices, rows, gains)
    for newcomer in range(height):
        # Find the cheapest chain of swaps that ends in a free column.
        costs, before = np.full(width, np.inf), np.full(width, -1)
        reached, row, column, spent = np.zeros(width, dtype=bool), newcomer, -1, 0.0
        while row >= 0:
            checkpoint()
            offers = spent + row_prices[row] + column_prices
            offers[columns[cells_by_row[row]]] -= gains[cells_by_row[row]]
            better = offers < costs
            costs[better], before[better] = offers[better], column
            # Costs are whole, so the half only settles ties, in favour of ending the chain.
            column = int(np.where(reached, np.inf, costs + (owners >= 0) / 2).argmin())
            reached[column], spent, row = True, costs[column], owners[column]
        passed = reached & (owners >= 0)
        row_prices[newcomer] -= spent
        row_prices[owners[passed]] -= spent - costs[passed]
        column_prices[passed] += spent - costs[passed]
        while column >= 0:
            owners[column] = newcomer if before[column] < 0 else owners[before[column]]
            column = before[column]
    is_paired = owners[columns] == rows
    return sorted(zip(rows[is_paired].tolist(), columns[is_paired].tolist(), strict=True))
