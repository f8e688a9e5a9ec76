"""From a source to a reading: cells, the table among them, and the layout that fits it best."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from .block import block_of
from .errors import Question, ReadError, RowLimitError, check_size, too_many_rows
from .formats import orange
from .layouts import is_stacked, read_block
from .limits import MAX_COLUMNS, MAX_LINES, MAX_MARGIN_ROWS, MAX_ROWS
from .options import Options
from .phrases import label
from .result import Reading
from .sheet import Sheet
from .source import Source
from .splitting.workbook import other_sheets

_WORK_IT_OUT = Options()


@np.errstate(over="ignore", invalid="ignore")  # the checks that follow name any infinite value
def read(
    source: Source, options: Options = _WORK_IT_OUT, max_rows: int | None = MAX_ROWS
) -> Reading:
    """Read the data. Raises `ReadError`, with fixes where a choice would get past the fault.

    >>> read(Source("", b"name,x,y\\np,0,0\\nq,3,4")).summary
    '2 rows, 2 features, names from column 1'
    """
    sheet = orange(_whole_sheet(source, options, max_rows))
    if sheet.declared:
        options = options.over(sheet.declared)
    try:
        block = block_of(sheet, label(source.name) or "Your data", options)
        return replace(read_block(block, options, max_rows), sheets=sheet.names, sheet=sheet.index)
    except ReadError as error:
        if not isinstance(error, Question):
            error.fixes += (*other_sheets(sheet.names, sheet.index),)
        raise


def _whole_sheet(source: Source, options: Options, max_rows: int | None) -> Sheet:
    """A file with too many rows is refused on its first ones, unless many rows make few items."""
    if max_rows is not None and options.sample_seed is None and options.kind in ("", "points"):
        most = MAX_COLUMNS if options.transpose else max_rows
        try:
            sheet = source.sheet(options, most + 2 * MAX_MARGIN_ROWS)
        except RowLimitError:
            raise too_many_rows(max_rows, options) from None
        if not sheet.is_cut_short:
            return sheet
        if options.transpose:
            check_size(len(sheet.rows), 1, options)
        if options.kind or not is_stacked(block_of(sheet, "", replace(options, decimal="."))):
            raise too_many_rows(max_rows, options)
    with suppress(RowLimitError):
        sheet = source.sheet(options, MAX_LINES)
        if not sheet.is_cut_short:
            return sheet
    raise ReadError(f"The file has more than {MAX_LINES:,} rows, which is the limit.")
