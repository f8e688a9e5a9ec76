"""One sheet of a workbook as cells, in which its true numbers keep their values."""

from dataclasses import replace

from hclust_core import InputError
from hclust_core.interruption import checkpoint

from ...text.wording import count, exact
from ..errors import Fix, ReadError, check_size
from ..numbers import decimal_mark, is_value
from ..options import Options
from ..packed import CELL_END, PackedRows
from ..phrases import label, quoted
from ..sheet import Sheet
from ..workbooks import Workbook, Worksheet

_MOST_SHEETS_OFFERED = 4
_MOST_COVERS = 5
_MOST_NUMBERS_ON_A_COVER, _LONGEST_COVER = 5, 200
_POINT = "\x01"  # a true number's decimal point, until the mark that the text uses is known


def split_workbook(content: bytes, options: Options, most_rows: int | None) -> Sheet:
    """The chosen sheet, or else the first that is more than a cover."""
    names: tuple[str, ...] = ()
    index = options.sheet or 0
    try:
        book = Workbook(content)
        names = tuple(map(label, book.names))
        if index >= len(names):
            raise InputError(f"The workbook has no sheet {index + 1}.")
        sheet = first = _cells(book.sheet(index, most_rows), options)
        while options.sheet is None and _is_cover(sheet):
            index += 1
            if index in (len(names), _MOST_COVERS + 1):
                sheet, index = first, 0
                break
            sheet = _cells(book.sheet(index, most_rows), options)
    except ReadError:
        raise
    except InputError as error:
        raise ReadError(str(error), *other_sheets(names, index)) from None
    which = [f"sheet {quoted(names[index])} of {len(names)}"] if len(names) > 1 else []
    return replace(sheet, notes=[*which, *sheet.notes], names=names, index=index)


def other_sheets(names: tuple[str, ...], index: int) -> list[Fix]:
    """The choices of a sheet other than this one."""
    return [
        Fix(f"Read sheet {quoted(name)}", Options(sheet=at))
        for at, name in enumerate(names)
        if at != index
    ][:_MOST_SHEETS_OFFERED]


def _cells(worksheet: Worksheet, options: Options) -> Sheet:
    lines: list[str] = []
    for row in worksheet.rows:
        checkpoint()
        line = CELL_END.join(map(_text, row))
        if line.strip(CELL_END):
            check_size(len(lines) + 1, len(row), options)
            lines.append(line)
        elif lines and lines[-1]:
            lines.append("")
    decimal = decimal_mark(lines, "", options)
    hidden = ((worksheet.hidden_rows, "hidden row"), (worksheet.hidden_columns, "hidden column"))
    return Sheet(
        PackedRows(lines=[line.replace(_POINT, decimal) for line in lines]),
        notes=[f"including {count(amount, noun)}" for amount, noun in hidden if amount],
        decimal=decimal,
        is_cut_short=worksheet.is_cut_short,
    )


def _text(cell: str | float) -> str:
    if isinstance(cell, str):
        return cell.strip().replace(CELL_END, "")
    return exact(cell).replace(".", _POINT)


def _is_cover(sheet: Sheet) -> bool:
    """Whether it has hardly any numbers, and mostly text."""
    cells = [cell for row in sheet.rows[:_LONGEST_COVER] for cell in row[:_LONGEST_COVER] if cell]
    numbers = sum(map(is_value, cells))
    return numbers < 2 or (numbers <= _MOST_NUMBERS_ON_A_COVER and 3 * numbers < len(cells))
