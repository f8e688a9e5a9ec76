"""Text as cells: a format that announces itself, typed values, or lines with a separator."""

import re

from hclust_core.interruption import checkpoint

from .. import sizes
from ..errors import check_size, too_many_rows
from ..formats import announced
from ..limits import MAX_COLUMNS, MAX_LINES
from ..options import Options
from ..packed import CELL_END, PackedRows
from ..sheet import TYPED, Sheet
from . import printed, spaced, typed
from .delimited import delimited, names_apart
from .separator import find_separator

_DECLARED_SEPARATOR = re.compile(r'"?sep=([,;\t|])"?[,;\t]*\n', re.IGNORECASE)
_BLANK_LINES = re.compile(r'\n(?:(?:[ \t,;|]++|[^\S\n]|" *")*+\n)++')
_RULE = re.compile(r"^(?:(?=.*(?:---|===))[-=+:| ]+|```\w*)\n", re.MULTILINE)
_BOXED = re.compile(r"^ *(?:\d+\. )?\|([^|\n]*)\|$", re.MULTILINE)  # as Stata lists its rows
_KNITTED = re.compile(r"^#[#>] ?", re.MULTILINE)
_CHUNK_LENGTH = 2**18  # characters for one call of a regular expression
_OPENING = 2000  # characters
_ALWAYS_WHOLE = 2**20  # characters; a print that is wrapped in blocks has more lines than rows


def split_text(text: str, options: Options, most_rows: int) -> Sheet:
    """The text's cells. A long text is cut short after `most_rows` lines."""
    sizes.check_has_separators(text)
    text, separator = _tidied(text), options.separator
    # Under a lower limit the first lines are still split, to tell a list of pairs from points.
    if most_rows >= MAX_LINES and text.count("\n") - text.count("\n\n") >= MAX_LINES:
        raise too_many_rows(most_rows, options)
    if declared := _DECLARED_SEPARATOR.match(text):
        text, separator = text[declared.end() :], separator or declared[1]
    if sheet := announced(text, most_rows):
        return sheet
    if not text:
        return Sheet(PackedRows())
    text = typed.without_list_marks(text)
    if rows := typed.typed_rows(text, options, most_rows):
        return Sheet(PackedRows(rows), TYPED)

    is_long = most_rows < MAX_LINES and len(text) > _ALWAYS_WHOLE
    lines, is_cut_short = _first_lines(text, most_rows if is_long else None)
    names, lines = typed.names_before_colons(lines)
    separator = separator or find_separator(lines, options)
    _check_width(lines, separator, options, most_rows)
    cells = _split(lines, separator, is_print=not names)
    sizes.check_cell_lengths(cells)
    if names:
        cells = [
            name + CELL_END + line if name else line
            for name, line in zip(names, cells, strict=False)
        ]
    return Sheet(PackedRows(lines=cells), separator, is_cut_short=is_cut_short, lines=cells)


def _tidied(text: str) -> str:
    """With plain line ends, one blank line for each run of them, and no Markdown around it."""
    text = text.replace("\ufeff", "").rstrip("\x1a")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = f"\n{text}\n"
    if _RULE.search(text, 0, _OPENING):
        text = _BOXED.sub(r"\1", _RULE.sub("", text))
    if _KNITTED.match(text[:_OPENING].lstrip("\n")) and not re.search(r"\n(?!#[#>]|\n|$)", text):
        text = _KNITTED.sub("", text)
    return _collapse_blank_lines(text).strip("\n")


def _collapse_blank_lines(text: str) -> str:
    """Replace each run of blank lines by one empty line. `text` starts and ends with a newline."""
    chunks, start = ["\n"], 0
    while start < len(text) - 1:
        checkpoint()
        end = text.index("\n", min(start + _CHUNK_LENGTH, len(text) - 1))
        chunk = _BLANK_LINES.sub("\n\n", text[start : end + 1])
        # Each chunk starts with the newline that ended the one before.
        is_after_blank = chunks[-1] == "\n" or chunks[-1].endswith("\n\n")
        if chunk := chunk.lstrip("\n") if is_after_blank else chunk[1:]:
            chunks.append(chunk)
        start = end
    return "".join(chunks)


def _first_lines(text: str, most: int | None) -> tuple[list[str], bool]:
    """Up to `most` lines that are not blank, and whether there are more."""
    if most is None:
        return text.split("\n"), False
    lines = text.split("\n", 2 * most + 1)
    filled = [at for at, line in enumerate(lines) if line]
    return (lines[: filled[most]], True) if len(filled) > most else (lines, False)


def _check_width(lines: list[str], separator: str, options: Options, max_rows: int) -> None:
    """Before splitting, since the cells of a very long line would fill the memory."""
    longest = max(lines, key=len)
    if options.transpose:
        if separator == " " and sizes.has_more_values(longest, max_rows):
            raise too_many_rows(max_rows, options)
        if separator != " " and longest.count(separator) > max_rows:
            raise too_many_rows(max_rows, options)
    if separator == " ":
        width = len(longest.split(maxsplit=MAX_COLUMNS))
    else:
        width = longest.count(separator) + 1
    if '"' not in longest or width > 2 * MAX_COLUMNS:
        check_size(1, width, options)


def _without_padding(lines: list[str], separator: str) -> list[str]:
    """Without a semicolon that ends each row, or the doubled tabs that only line a few rows up."""
    if separator != ";" and all(line.endswith(";") for line in lines[:-1] or lines):
        return [line.removesuffix(";") for line in lines]
    if separator != "\t":
        return lines
    doubled = sum("\t\t" in line for line in lines)
    if not 0 < 2 * doubled < len(lines):
        return lines
    single = [re.sub("\t\t+", "\t", line) if "\t\t" in line else line for line in lines]
    is_even = len({line.strip().count("\t") for line in single if line}) == 1
    return single if is_even else lines


def _split(lines: list[str], separator: str, *, is_print: bool) -> list[str]:
    if separator != " ":
        return names_apart(delimited(_without_padding(lines, separator), separator))
    printed.check_complete(lines)
    rows = (is_print and printed.printed_table(lines)) or spaced.spaced_rows(lines)
    return [*map(CELL_END.join, rows)]
