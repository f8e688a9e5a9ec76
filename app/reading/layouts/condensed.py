"""SciPy's condensed form, which is also R's: the upper triangle's rows, end to end."""

import math
from dataclasses import replace

import numpy as np

from ..block import Block
from ..errors import ReadError, as_points
from ..options import Options
from ..result import Reading
from .fit import Evidence, Fit
from .matrix import Matrix, read_matrix


def condensed(block: Block, options: Options) -> Fit | None:
    """Fit one run of values, but only when the user says that they are distances."""
    if not options.kind or 1 not in (block.width, len(block.body)) or block.text_columns:
        return None

    def read(max_rows: int | None) -> Reading:
        given = block.values(block.start).ravel()
        n = (1 + math.isqrt(1 + 8 * len(given))) // 2
        if math.comb(n, 2) != len(given):
            raise ReadError(
                f"There are {len(given):,} values, but {n:,} items have {math.comb(n, 2):,} pairs, "
                f"and {n + 1:,} have {math.comb(n + 1, 2):,}.",
                as_points(options),
            )
        values = np.full((n, n), np.nan)
        values[np.triu_indices(n, 1)] = given
        rows = range(block.start, len(block.lines))
        grid = replace(block.grid(rows, None, [], ["feature"] * block.width), is_matrix=True)

        def cell(row: int, column: int) -> tuple[int, int]:
            return divmod(len(given) - math.comb(n - row, 2) + column - row - 1, block.width)

        return read_matrix(Matrix(values, None, grid, cell, "upper"), block, options, max_rows)

    return Fit(Evidence.POSSIBLE, read, "", [])
