"""Cutting array work into pieces that fit the cache."""

from collections.abc import Iterator

from ..interruption import checkpoint
from . import tuning


def blocks(rows: int, width: int) -> Iterator[slice]:
    """Slices that cover some rows of this width. The work can be interrupted before each."""
    step = max(1, tuning.BLOCK // width)
    for start in range(0, rows, step):
        checkpoint()
        yield slice(start, min(start + step, rows))
