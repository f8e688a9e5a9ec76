"""What divides the cells of a text: each of a sample of its lines has a vote."""

import re
from collections import Counter

from ..numbers import is_number, is_value
from ..options import Options
from . import spaced, typed

_SAMPLE_LINES, _SAMPLE_CHARACTERS = 20, 300
_SEPARATORS = "\t;|, "


def find_separator(lines: list[str], options: Options) -> str:
    """One of a tab, a semicolon, a bar, a comma or a space."""
    filled = list(filter(None, lines))
    picked = filled[:: -(-len(filled) // _SAMPLE_LINES)]
    picked = [line for line in picked if not line.startswith(("#", "//"))] or picked
    sample = [line[:_SAMPLE_CHARACTERS] for line in picked]
    if all(map(_is_one_cell, sample[1:])) and (_is_one_cell(sample[0]) or "," not in sample[0]):
        with_comma = [line.strip() for line in filled if "," in line and _is_one_cell(line)]
        if len(sample) > 1 and (not with_comma or options.decimal == ","):
            return "\t"
        if with_comma and len(with_comma) < len(filled) - filled[0].startswith("#"):
            raise typed.one_number_or_two(with_comma[0], "\t", options)
    sample = [re.sub(r'"[^"]*"', _masked, line) if '"' in line else line for line in sample]
    votes = Counter(filter(None, map(_vote, sample)))
    commas = [line for line in sample if "," in line]
    if (
        votes[" "]
        and len({line.count(",") for line in commas}) == 1
        and len(commas) >= votes[" "]
        and re.search(r"[^\W\d],[^\W\d]|^,", commas[0])
        and is_number(commas[-1].rpartition(",")[2].strip())
    ):
        return ","  # titles "name,x" show that "Plot 1,5" is a name and a value
    votes = votes or Counter(each for line in sample for each in _SEPARATORS if each in line)
    return max(_SEPARATORS, key=lambda separator: votes[separator])


def _is_one_cell(line: str) -> bool:
    return " " not in line.strip() and is_number(line.strip())


def _masked(quotation: re.Match[str]) -> str:
    return "0" if is_value(quotation[0][1:-1].strip()) else "text"


def _vote(line: str) -> str:
    """The separator that this line suggests, or "" if it has no values to go by."""

    def divides(separator: str) -> bool:
        return separator in line and any(is_value(cell.strip()) for cell in line.split(separator))

    for separator in "\t;|":
        if divides(separator):
            return separator
    tokens = spaced.split(line)
    commas_are_in_numbers = len(tokens) > 1 and all(
        is_number(token) and token[-1] != "," for token in tokens if "," in token
    )
    if not commas_are_in_numbers and divides(","):
        return ","
    return " " if len(tokens) > 1 and any(map(is_value, tokens)) else ""
