"""Read typed text, a text file or a workbook as a dataset, and say how it was read.

source → splitting, formats → sheet → block → layouts → selection → reading
"""

from .datatable import DataTable
from .errors import Fix, Question, ReadError, RowLimitError
from .grid import Grid
from .limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from .options import DIAGONALS, KINDS, MISSING, ROLES, Options
from .packed import PackedRows
from .plain import plain_table, read_table, table_of_dataset
from .reader import read
from .result import Reading
from .source import Source

__all__ = [
    "DIAGONALS",
    "KINDS",
    "MAX_BYTES",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "MISSING",
    "ROLES",
    "DataTable",
    "Fix",
    "Grid",
    "Options",
    "PackedRows",
    "Question",
    "ReadError",
    "Reading",
    "RowLimitError",
    "Source",
    "plain_table",
    "read",
    "read_table",
    "table_of_dataset",
]
