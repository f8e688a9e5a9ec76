"""Which cells are numbers, in any ordinary locale, and their values."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from .errors import Fix, Question
from .options import Options
from .packed import cells_of

_MISSING = {"", "na", "n/a", "n.a.", "nan", "<na>", "#n/a", "null", "none", "?", "."}
_DASHES = {"-", "--", "–", "—", "−"}
_TRUTH = {"true": 1.0, "false": 0.0}
YES_OR_NO = {"yes": 1.0, "no": 0.0, "y": 1.0, "n": 0.0, "t": 1.0, "f": 0.0} | _TRUTH
"""Apart from true and false, these are numbers only in a column that holds nothing else."""

_PLAIN_SIGNS = str.maketrans("−–‐‑－．", "-----.")
_VOTES, _CLEAR_LEAD = 1000, 10


def _number_pattern(point: str, group: str) -> re.Pattern[str]:
    gap = rf"[{group} \u00a0\u202f\u2009'’]"
    whole = rf"[1-9]\d{{0,2}}(?:{gap}\d\d)*(?:{gap}\d{{3}})+|\d+"  # pairs are India's grouping
    return re.compile(
        rf"(?P<sign>[-+]?)(?:[$€£¥]\s?)?(?=[{point}]?\d)"
        rf"(?P<whole>{whole})?(?:[{point}](?P<fraction>\d*))?(?P<exponent>[eE][-+]?\d+)?"
        r"(?:\s?(?P<unit>[%$€£¥]))?"
    )


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_PLAIN = re.compile(r"-?\d+(?:\.\d+)?")
_LONGEST_NUMBER = 400


def is_missing(cell: str) -> bool:
    """Whether the cell is blank, or has a usual mark for no value."""
    return cell.lower() in _MISSING or cell in _DASHES


def is_number(cell: str) -> bool:
    """Whether the cell is a number under either decimal mark."""
    if cell[:1].isalpha():
        return cell.lower() in _TRUTH
    return bool(_PLAIN.fullmatch(cell)) or (len(cell) < _LONGEST_NUMBER and bool(_marks_for(cell)))


def is_value(cell: str) -> bool:
    """A number, a yes or a no."""
    return is_number(cell) or cell.lower() in ("yes", "no")


def are_mostly_answers(cells: Sequence[str]) -> bool:
    """Whether three in four are a yes or a no. Beside other text, F may be a sex or an element."""
    answers = [cell.lower() for cell in cells if cell.lower() in YES_OR_NO]
    letters = {each for each in answers if len(each) == 1}
    if len(answers) < len(cells) and letters not in (set(), {"y", "n"}, {"t", "f"}):
        return False
    return 4 * len(answers) >= 3 * len(cells)


def is_word(cell: str) -> bool:
    """Text that is not a number, a mistyped number or a mark for a missing one."""
    resembles_number = cell[:1].isdigit() or 2 * sum(map(str.isdigit, cell)) > len(cell)
    return not (is_missing(cell) or is_number(cell) or resembles_number)


def is_text(cell: str) -> bool:
    """Anything but a number or a mark for a missing one."""
    return not (is_number(cell) or is_missing(cell))


def value_of(cell: str, decimal: str) -> float:
    """The number in the cell, or else NaN."""
    if decimal == "." and _PLAIN.fullmatch(cell):
        return float(cell)
    parts = _NUMBER[decimal].fullmatch(cell.translate(_PLAIN_SIGNS))
    if parts is None:
        return _TRUTH.get(cell.lower(), math.nan)
    sign, whole, fraction, exponent, unit = parts.groups("")
    value = float(f"{sign}{''.join(filter(str.isdigit, whole))}.{fraction}{exponent}")
    return value / 100 if unit == "%" else value


@lru_cache(maxsize=256)
def _marks_for(cell: str) -> str:
    return "".join(mark for mark in ".," if not math.isnan(value_of(cell, mark)))


def decimal_mark(lines: Sequence[str], separator: str, options: Options) -> str:
    """The mark that most of the telling cells use. Asks if only cells like 1,234 have one."""
    if options.decimal:
        return options.decimal
    votes: Counter[str] = Counter()
    doubtful = ""
    for cell in islice(_marked_numbers(lines, separator), _VOTES):
        if len(marks := _marks_for(cell)) == 1:
            votes[marks] += 1
            if abs(votes["."] - votes[","]) == _CLEAR_LEAD:
                break
        elif "," in cell or separator == ";":
            doubtful = doubtful or cell
        elif separator in ("\t", " ", "|") and not doubtful and _has_hundreds(lines):
            doubtful = cell
        else:
            separator = ""  # 1.234 is a plain decimal here, so the rest need no second look
    if votes or not doubtful:
        return "," if votes[","] > votes["."] else "."
    mark, other = (",", ".") if "," in doubtful else (".", ",")
    raise Question(
        f"{doubtful} could be a decimal or thousands, and no other number settles it.",
        Fix(f"{doubtful} is a decimal", replace(options, decimal=mark)),
        Fix(f"{doubtful} is thousands", replace(options, decimal=other)),
    )


def _marked_numbers(lines: Sequence[str], separator: str) -> Iterator[str]:
    if separator in (",", "") and not any("," in line for line in lines):
        return
    for line in lines:
        if "." in line or "," in line:
            cells = cells_of(line)
            yield from (cell for cell in cells if ("." in cell or "," in cell) and is_number(cell))


def _has_hundreds(lines: Sequence[str]) -> bool:
    """Beside 950, a cell 1.234 may well be thousands. A first column may just number the rows."""
    cells = (cell for row in map(cells_of, lines) for cell in row[len(row) > 1 :])
    return any(len(cell) == 3 and cell.isdigit() for cell in islice(cells, _VOTES))


def conversions(cells: Iterable[str], decimal: str) -> list[str]:
    """For the summary: how these numbers differ from plain ones."""
    distinct = set(cells)
    text, words = "".join(distinct), {cell.lower() for cell in distinct if cell.isalpha()}
    found = {
        "decimal commas": decimal == "," and "," in text,
        "thousands separators": ("." if decimal == "," else ",") in text,
        "percentages divided by 100": "%" in text,
        "TRUE and FALSE as 1 and 0": words & {*_TRUTH, "t", "f"},
        "yes and no as 1 and 0": words & {"yes", "no", "y", "n"},
    }
    return [note for note, applies in found.items() if applies]
