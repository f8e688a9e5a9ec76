"""How numbers and text are written into CSV."""

import csv
import re
from collections.abc import Iterable
from types import SimpleNamespace

from hclust_core.interruption import checkpoint

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
# Text that starts like a formula, but has no operand or only one literal number.
_NOT_A_FORMULA = re.compile(
    r"""
    [-+=@/?. ]+                             # a placeholder: -, --, +/-
    | \ *[+-]\ ?[$£€¥]?                     # a signed amount: -5%, -$1,200.50, +3 days, -80 °C
      [.,]?\d+ ([., ]\d+)* \.? ([eE][+-]?\d+)?
      ([%‰°$£€¥ ]|[^\W\d_])*
    """,
    re.VERBOSE,
)
_CODE = re.compile(r"0\d+|\d{16,}")  # a spreadsheet drops leading zeros, and digits past the 15th


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    """The rows as CSV text, with a newline after each."""
    # Asked to end lines in "\n", the writer would leave a cell that holds "\r" unquoted.
    lines: list[str] = []
    writer = csv.writer(SimpleNamespace(write=lines.append))
    for row in rows:
        checkpoint()
        writer.writerow(row)
    return "".join(line.removesuffix("\r\n") + "\n" for line in lines)


def guarded(text: str, codes: bool = True) -> str:
    """With an apostrophe in front if a spreadsheet would run it, or spoil a code such as 007."""
    runs = _FORMULA.match(text) and not _NOT_A_FORMULA.fullmatch(text)
    return f"'{text}" if runs or (codes and _CODE.fullmatch(text)) else text
