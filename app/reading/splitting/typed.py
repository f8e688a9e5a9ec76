"""Values as people type them: on one line, or in brackets as a book or a program shows them."""

import re
from dataclasses import replace
from itertools import zip_longest

from hclust_core.interruption import checkpoint

from ..errors import Fix, Question, ReadError, too_many_rows
from ..limits import MAX_COLUMNS, MAX_LINES, MAX_MARGIN_ROWS, MAX_ROWS
from ..numbers import is_number, is_word
from ..options import Options
from ..packed import Row
from ..phrases import quoted
from ..sizes import has_longer_row

_GROUP = re.compile(r"(\bc)?[(\[{]([^()\[\]{}]*)[)\]}]")
_BETWEEN_GROUPS = re.compile(
    r"[\s,;.()\[\]{}]*+(?:and\s+)?(?:[\"']?([^\W\d][\w.]*+(?: \w+){0,3})[\"']?"
    r"\s*+(?:=|:|<-)?)?[\s(\[{]*+"
)
_FIRST_NAME = re.compile(r"([^\W\d]\w*(?: \w+)*)[\"']?\s*(?:=|:|<-)?\s*$")
_R_INDEX = re.compile(r"\s*\[\d+\]\s")
_CAPTION = re.compile(r"[^\W\d][\w ]*(?:=|:|<-)\s*")
_NAMED_VALUE = re.compile(r"([^\W\d]\w*)\s*[=:]\s*(\S+)")
_BEFORE_NAME = re.compile(r"(?<![,;\s])[,;\s]++(?=[^\W\d]\w*\s*[=:])")
_NAMED_LINE = re.compile(
    r"\s*+([^:=,;\t]{1,80}?|\w*\([\w ]+,[\w ]+\))\s*+(?:[:=]|->|→)\s+([-−+.]?\d.*)"
)
_TIGHT_NAMED_LINE = re.compile(r"([^\W\d]\w{0,80})[:=]([-−+.]?\d[-−+.,;\d ]*)")
_LIST_ITEM = re.compile(r" *(?:[-*•]|\(?(\d{1,6})[.):]) +([^-*\s].*)")
_LINE = re.compile(r"^[^#\n].*", re.MULTILINE)
_BARE_POINT = re.compile(r"\d\.(?: |$)")
_LONGEST_OPENING = 200


def typed_rows(text: str, options: Options, most_rows: int) -> list[Row] | None:
    """The rows of values on one line, in brackets or as R prints a vector; otherwise None."""
    is_one_line, is_bracketed = "\n" not in text, text.rstrip(" \t.,;").endswith((")", "]", "}"))
    is_r_vector = text.lstrip().startswith("[1] ")
    if (is_one_line or is_bracketed or is_r_vector) and _exceeds_rows(text, most_rows):
        if not (is_one_line or text.lstrip()[0] in "([{"):
            return None
        raise too_many_rows(most_rows, options)
    if is_r_vector and all(map(_R_INDEX.match, lines := text.split("\n"))):
        return _line_of_values(" ".join(line.partition("]")[2] for line in lines), options)
    if is_bracketed and (rows := _bracketed(text.replace("\n\n", "\n"), options)):
        return rows
    return _line_of_values(text, options) if is_one_line else None


def _exceeds_rows(text: str, max_rows: int) -> bool:
    """Return whether typed values surely have too many rows, or a row with too many values."""
    max_count = min(2 * max_rows, MAX_LINES)  # a name and its value may count as two
    group_count = max(sum(map(text.count, brackets)) for brackets in ("([{", ")]}"))
    mark_count = group_count if group_count > 1 else text.count(";") or text.count("\t")
    if mark_count > max_count or sum(map(text.count, ";\t")) > MAX_LINES:
        return True
    return has_longer_row(text, max(max_count, 2 * MAX_COLUMNS))


def without_list_marks(text: str) -> str:
    """The text without its bullets or its 1., 2., 3., if every line but the comments has one."""
    items: list[str] = []
    for line in _LINE.finditer(text):
        item = _LIST_ITEM.fullmatch(line[0])
        if not item or item[1] not in (None, str(len(items) + 1)) or len(items) > MAX_ROWS:
            return text
        items.append(item[2])
    if len(items) < 2 or any(map(_BARE_POINT.search, items)):  # NumPy prints 1.0 as 1.
        return text
    return _LINE.sub(lambda line: _LIST_ITEM.sub(r"\2", line[0], count=1), text)


def names_before_colons(lines: list[str]) -> tuple[Row, list[str]]:
    """From lines such as `A: 1, 2`, the names and the rest. No names, if the lines are not so."""
    # With no space after it, a colon may be part of a name, so then every line must be alike.
    pattern = _TIGHT_NAMED_LINE if all(map(_TIGHT_NAMED_LINE.fullmatch, lines)) else _NAMED_LINE
    matches = []
    for at, line in enumerate(lines):
        matches.append(pattern.fullmatch(line))
        is_other_data = not matches[-1] and line[-1:].isdigit()
        if is_other_data or (at == MAX_MARGIN_ROWS and not any(matches)):
            return [], lines
    names = [match[1] if match else "" for match in matches]
    if not 1 < len(set(names) - {""}) == len(names) - names.count(""):
        return [], lines
    return names, [match[2] if match else line for match, line in zip(matches, lines, strict=True)]


def _line_of_values(line: str, options: Options) -> list[Row]:
    """One observation a row. In `1 2; 3 4` each has two values, and in `A=2, B=5` a name."""
    line = line.strip().rstrip(",;").replace(", and ", ", ").replace(" and ", ", ")
    parts = _BEFORE_NAME.split(line) if "=" in line or ":" in line else []
    named = [_NAMED_VALUE.fullmatch(part) for part in parts]
    if len(named) > 1 and all(each and is_number(each[2]) for each in named):
        return [[each[1], each[2]] for each in named if each]
    if caption := _CAPTION.match(line):
        line = line[caption.end() :]
    if ";" in line or "\t" in line:
        parts = [part.strip(' "') for part in re.split("[;\t]", line)]
        return [[part] if is_number(part) else _values(part, options) for part in parts]
    return [[value or "NA"] for value in _values(line, options)]


def _bracketed(text: str, options: Options) -> list[Row] | None:
    """Rows from `(1,1), (2,1)`, `A = (1, 1)`, `c(1, 2, 4)` or `[[0, 1], [2, 3]]`, else None."""
    text = text.strip().rstrip(".,;")
    if not text.endswith((")", "]", "}")):
        return None
    pieces = _GROUP.split(text)
    if len(pieces) == 1:
        return None
    (opening, *between, closing), groups = pieces[::3], pieces[2::3]
    joints = [_BETWEEN_GROUPS.fullmatch(piece) for piece in between]
    if (
        len(opening) > _LONGEST_OPENING
        or closing.strip(" \n,)]}")
        or not all(joints)
        or not all(re.search(r"\d", group) for group in groups)
        or _has_values(opening, is_named=any(joint and joint[1] for joint in joints))
    ):
        return None
    if len(groups) == 1:
        lines = [line for line in groups[0].split("\n") if line.strip()]
        rows = [line.strip(" ;").split() for line in lines]
        if len(lines) > 1 and "," not in groups[0] and len(rows[-1]) == len(rows[0]):
            return rows  # a vector that is merely wrapped has a shorter last line
        return _line_of_values(" ".join(lines), options)

    rows = [_coordinates(group, options) for group in groups]
    later_names = [joint[1] or "" for joint in joints if joint]
    first_name = _FIRST_NAME.search(opening)
    if first_name and all(later_names):
        most_words = max(len(name.split()) for name in later_names)  # any more are a caption
        names = [" ".join(first_name[1].split()[-most_words:]), *later_names]
        rows = [[name, *row] for name, row in zip(names, rows, strict=True)]
    elif any(later_names):
        return None
    named_vectors = pieces[1] and first_name and "rbind" not in opening
    if named_vectors or "cbind" in opening:  # in R these are the columns of a table
        return [list(row) for row in zip_longest(*rows, fillvalue="")]
    return rows


def _has_values(opening: str, *, is_named: bool) -> bool:
    """Whether the text before the first bracket is part of a table, and not a caption or a name."""
    *above, last = opening.split("\n")
    if sum(line.rstrip(" |")[-1:].isdigit() for line in above) > 1:
        return True
    if is_named:
        last = re.sub(r"(?<=[^\W\d] )\d+\s*[=:]?\s*$", "", last)  # the 1 of Point 1
    return bool(re.search(r"(?<!\w)\d", last.rpartition(": ")[2]))


def _coordinates(group: str, options: Options) -> Row:
    cells = group.split(";") if ";" in group else _values(group.strip(" \n,"), options)
    return [cell.strip(" \n\"'") for cell in cells]


def _values(text: str, options: Options) -> Row:
    """Split at commas and spaces, except for the commas that are inside a number."""
    checkpoint()
    listed = text.strip().split(", ")
    if len(listed) > 1 and all("," not in part and is_number(part) for part in listed):
        return listed  # a space may group digits, as in 1 000, 2 500
    spaced = re.split(r"[ \n]*+,[ \n]++|[ \n]++(?!,)", text.strip())
    with_comma = [cell for cell in spaced if "," in cell]
    if with_comma and len(spaced) > 1 and all(map(is_number, with_comma)):
        if options.separator == " " or (", " not in text and not options.separator):
            return spaced
        if not options.separator:
            raise one_number_or_two(with_comma[0], " ", options)
    cells = [part.strip(' "') for cell in spaced for part in cell.split(",")]
    return cells if not all(map(is_word, cells)) else [text]


def one_number_or_two(cell: str, other_separator: str, options: Options) -> ReadError:
    """The question about a cell such as `1,5`."""
    return Question(
        f"{quoted(cell)} could be one number, or values separated by a comma.",
        Fix(f"{quoted(cell)} is one number", replace(options, separator=other_separator)),
        Fix("Commas separate values", replace(options, separator=",")),
    )
