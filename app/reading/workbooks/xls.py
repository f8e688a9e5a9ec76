"""Guard Excel's old format, xls, by choosing which of its records xlrd is shown."""

import io
from functools import partial
from typing import Any

import xlrd  # type: ignore[import-untyped]

from hclust_core.interruption import checkpoint

from .extent import Extent, Sheets, Worksheet, require


def _kinds(names: str) -> set[int]:
    return {getattr(xlrd.biffh, f"XL_{name}") for name in names.split()}


_NUMBERS = _kinds("NUMBER RK MULRK")
_SETTINGS = _kinds("BOF EOF BOUNDSHEET CODEPAGE FILEPASS DATEMODE FORMAT XF ROW COLINFO")
_TEXTS = _kinds("SST CONTINUE RSTRING")
_NEEDED = _NUMBERS | _SETTINGS | _TEXTS | _kinds("LABEL LABELSST BOOLERR FORMULA FORMULA4 STRING")


def sheets(content: bytes) -> Sheets:
    """Yield the name of each visible worksheet, and the function that reads it."""
    file = xlrd.compdoc.CompDoc(content, logfile=io.StringIO())
    file.SSAT = _Once(enumerate(file.SSAT))
    book = _Book(file.get_named_stream("Workbook") or file.get_named_stream("Book"))
    for number, name in enumerate(book.sheet_names()):
        if not book._sheet_visibility[number]:
            yield name, partial(book.read_sheet, number)


class _Once(dict[int, int]):
    __getitem__ = dict.pop  # or xlrd would follow a circular chain of sectors for ever


class _Texts(bytes):
    """A record that counts what xlrd takes from it, since a bad one is read over and over."""

    book: _Book

    def __getitem__(self, at: Any) -> Any:
        piece = super().__getitem__(at)
        self.book.spend(130 + len(piece) if isinstance(piece, bytes) else 0)
        return piece


class _Book(xlrd.Book):
    """Skips records that cells do not need, and ends a sheet when it has shown enough rows."""

    def __init__(self, stream: bytes) -> None:
        super().__init__()
        self.memory, self.rows_met, self.most_rows = 0, set[bytes](), 0
        options = {"on_demand": True, "ragged_rows": True, "formatting_info": True}
        self.biff2_8_load(file_contents=stream, logfile=io.StringIO(), **options)
        self.biff_version = self.getbof(xlrd.biffh.XL_WORKBOOK_GLOBALS)
        self.parse_globals()
        self._sheet_list, self.shared_memory = [None] * len(self.sheet_names()), self.memory

    def spend(self, size: int) -> None:
        """Count work against the limit."""
        checkpoint()
        self.memory += size  # an estimate, in bytes, of the objects that xlrd makes
        require(self.memory, 300_000_000, "bytes of texts and styles when it unpacks")

    def get_record_parts(self) -> Any:
        """The next record."""
        while (record := super().get_record_parts())[0] not in _NEEDED:
            checkpoint()
        if record[0] in _NUMBERS:  # other cells may turn out to be blank
            self.rows_met.add(record[2][:2])  # a cell's record begins with its row
        self.spend(2000 if record[0] in _SETTINGS else 0)
        is_enough = len(self.rows_met) > self.most_rows + 1
        return (xlrd.biffh.XL_EOF, 0, b"") if is_enough else self._counted(*record)

    def get_record_parts_conditional(self, kind: int) -> Any:
        """The next record, if it is of the kind wanted."""
        return self._counted(*super().get_record_parts_conditional(kind))

    def _counted(self, kind: int, size: int, data: bytes) -> Any:
        if kind in _TEXTS:
            data = _Texts(data)
            data.book = self
        return kind, size, data

    def read_sheet(self, number: int, extent: Extent) -> Worksheet:
        """One sheet's cells."""
        self.memory, self.rows_met, self.most_rows = self.shared_memory, set(), extent.rows_wanted
        sheet = self.get_sheet(number)
        self.unload_sheet(number)
        extent.hidden_columns = {at + 1 for at, info in sheet.colinfo_map.items() if info.hidden}
        for row in range(sheet.nrows):
            checkpoint()
            values = sheet.row_values(row)
            if columns := [at for at, value in enumerate(values, 1) if value != ""]:
                is_hidden = row in sheet.rowinfo_map and sheet.rowinfo_map[row].hidden
                if not extent.add(row + 1, columns, is_hidden):
                    break
                extent.add_text(sum(len(value) for value in values if isinstance(value, str)))
        left, right = min(extent.columns, default=1) - 1, extent.width
        rows = ([*map(self._value, sheet.row(at)), *[""] * right] for at in range(extent.bottom))
        return extent.worksheet(row[left:right] for row in rows)

    def _value(self, cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_900_000:  # before the year 9999
            moment = xlrd.xldate_as_datetime(cell.value, self.datemode)
            return moment.time() if cell.value < 1 else moment
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(cell.value, "#N/A")
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
