"""From text or a workbook to a sheet of cells."""

from .text import split_text
from .workbook import split_workbook

__all__ = ["split_text", "split_workbook"]
