"""Read one sheet of an Excel or OpenDocument workbook, in bounded time and memory.

Calamine and xlrd read the cells. Both allocate whatever a file asks for, and calamine ends the
whole process if that fails, so the modules here measure a sheet and pass on only what fits.
"""

from itertools import islice

from hclust_core import InputError

from .extent import Extent, Worksheet, plain_errors

__all__ = ["Workbook", "Worksheet", "is_workbook"]

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MOST_SHEETS = 10_000


def is_workbook(content: bytes) -> bool:
    """Say whether the bytes begin as a workbook's do."""
    return content.startswith((_ZIP, _OLD_EXCEL))


class Workbook:
    """An xlsx, xlsm, xls or ods file. `names` are its visible worksheets, in order."""

    def __init__(self, content: bytes) -> None:
        if content.startswith(_OLD_EXCEL):  # only workbooks pay for importing the libraries
            from .xls import sheets
        else:
            from .zipped import sheets
        with plain_errors():
            found = islice(sheets(content), _MOST_SHEETS + 1)
            self._sheets = [(name[:255], read) for name, read in found]
        self.names = tuple(name for name, _ in self._sheets)
        if not 0 < len(self.names) <= _MOST_SHEETS:
            raise InputError(f"A workbook must have from 1 to {_MOST_SHEETS:,} visible worksheets.")

    def sheet(self, index: int, most_rows: int | None) -> Worksheet:
        """Read the sheet called `names[index]`, as far as `most_rows` rows that hold data."""
        if not 0 <= index < len(self.names):
            raise InputError(f"The workbook has no sheet {index + 1}.")
        name, read = self._sheets[index]
        with plain_errors():
            return read(Extent(name, most_rows))
