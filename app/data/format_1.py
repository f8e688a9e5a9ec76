"""Links of format 1 hold a file, and were made when the reader asked less and knew fewer things.

What it knew is frozen here, so that a link keeps the rows and columns that its maker saw.
"""

import re
from dataclasses import replace

from ..reading import Options, Question, ReadError, Reading, Source, read
from ..reading.numbers import is_number
from ..reading.packed import column_of

_MOST_QUESTIONS = 20
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum|summe|gesamt|mean|average", re.IGNORECASE)
_ID = re.compile(
    r"(?i:|#|id|idx|index|row|rows|row[ ._]?(?:names?|number|num|no|id)|no|nr|n[°º]|s[ ./]*no|obs"
    r"|unnamed: \d+|\.\.\.1|.*[ ._-]id|id[ ._-].*|(?:sample|subject|patient|customer|case)id)\.?"
    r"|.*[a-z](?:ID|Id)"
)
_NAME = re.compile(
    r"(?i)(?:.*[ ._])?names?|sample|subject|item|point|observation|gene|country|city|state"
)
_CLASS = re.compile(r"(?i)class|cluster|group|label|species|target")


def migrated(source: Source, options: Options) -> Options:
    """The options under which the file is read as the link's maker saw it."""
    options = replace(options, sheet=options.sheet or 0)
    for _ in range(_MOST_QUESTIONS):
        try:
            reading = read(source, options)
        except Question as question:
            if not question.assumed:
                break
            options = question.assumed.options
            continue
        except ReadError:
            break
        if reading.headings:
            options = _with_former_features(reading, _with_former_rows(reading, options))
            return _without_yes_and_no(reading, options)
        is_list_of_pairs = reading.grid.roles.count("name") == 2
        if options.kind or not is_list_of_pairs:
            break
        options = options.as_kind("points")
    return options


def _with_former_rows(reading: Reading, options: Options) -> Options:
    """Only last rows with one of a few names were taken for totals."""
    rows = reading.grid.rows
    end = len(rows)
    while end > 2 and _TOTAL.fullmatch(rows[end - 1][0]):
        end -= 1
    # This does not bring back rows that were skipped by choice, incomplete or not sampled.
    kept = [at + 1 for at in sorted(reading.grid.left_out) if at < end]
    return replace(options, keep_rows=(*options.keep_rows, *kept))


def _with_former_features(reading: Reading, options: Options) -> Options:
    """A column of numbers was a feature unless it had one of a few titles."""
    grid, chosen = reading.grid, dict(options.roles)
    lines = grid.rows.lines()
    for at, (title, role) in enumerate(zip(grid.titles, grid.roles, strict=False)):
        if role == "feature" or at in chosen:
            continue
        was_known = _ID.fullmatch(title) or _CLASS.fullmatch(title) or _NAME.fullmatch(title)
        is_numeric = is_number(grid.rows[0][at])
        if is_numeric and not was_known and all(map(is_number, column_of(lines, at))):
            options = options.with_role(at, "feature")
    return options


def _without_yes_and_no(reading: Reading, options: Options) -> Options:
    """Such a column was the known classes if it came first, and was otherwise left out."""
    roles, row, chosen = reading.grid.roles, reading.grid.rows[reading.kept[0]], dict(options.roles)
    has_classes = "class" in chosen.values()
    for at, (role, cell) in enumerate(zip(roles, row, strict=False)):
        is_worded = cell.isalpha() and cell.lower() not in ("true", "false")
        if role == "feature" and is_worded and at not in chosen:
            options = options.with_role(at, "ignore" if has_classes else "class")
            role = "class"
        has_classes = has_classes or role == "class"
    return options
