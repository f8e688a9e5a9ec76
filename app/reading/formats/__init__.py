"""Formats that announce themselves. Each gives cells, and says what its columns are."""

from ..sheet import Sheet
from .arff import arff
from .mega import mega
from .orange import orange
from .phylip import phylip

__all__ = ["announced", "orange"]


def announced(text: str, most_rows: int | None) -> Sheet | None:
    """The text's cells if it is in one of these formats. Orange's is told from cells instead."""
    return arff(text, most_rows) or mega(text) or phylip(text)
