"""Columns of words that are clustered as categories."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from hclust_core.arrays import Floats

from .numbers import are_mostly_answers, is_missing, is_text, is_word
from .options import Options
from .packed import column_of
from .phrases import label, quoted
from .vocabulary import says_class, says_id, says_name, says_note

_MOST_CATEGORIES = 50


def with_categories(
    roles: Sequence[str], titles: Sequence[str], lines: Sequence[str], options: Options
) -> list[str]:
    """The roles, once columns have been taken up or put aside as `options.categories` says."""
    if options.categories is None:
        return list(roles)
    if not options.categories:
        return ["ignore" if role == "category" else role for role in roles]
    chosen = dict(options.roles)

    def fits(at: int, role: str) -> bool:
        if role == "feature":
            return _holds_words(column_of(lines[:1], at)) and _holds_words(column_of(lines, at))
        if role == "category" or at in chosen:
            return False
        title, cells = titles[at] if titles else "", column_of(lines, at)
        are_names = role == "name" and (says_name(title) or len(set(cells)) == len(cells))
        return not are_names and _holds_categories(title, cells)

    return ["category" if fits(at, role) else role for at, role in enumerate(roles)]


def coded(cells: Sequence[str]) -> tuple[Floats, tuple[str, ...]]:
    """Each cell's code, or NaN if it is missing, and the words that the codes stand for."""
    words = sorted(_present(cells))
    codes = {word: float(code) for code, word in enumerate(words)}
    return np.array([codes.get(cell, np.nan) for cell in cells]), tuple(map(label, words))


def look_alikes(words: Sequence[str]) -> list[str]:
    """For the summary: a note on the first two words that may be one, spelt in two ways."""
    first: dict[str, str] = {}
    for word in words:
        plain = unicodedata.normalize("NFKC", word).casefold().rstrip(".")
        if (other := first.setdefault(plain, word)) != word:
            return [f"{quoted(other)} and {quoted(word)} count as different categories"]
    return []


def _present(cells: Sequence[str]) -> list[str]:
    """The different cells. Among words, "none" is an answer like any other."""
    return [cell for cell in set(cells) if not is_missing(cell) or cell.lower() == "none"]


def _holds_words(cells: Sequence[str]) -> bool:
    """Numbers with a unit are a fault to report, and yes and no are numbers already."""
    present = [cell for cell in set(cells) if not is_missing(cell)]
    return all(map(is_word, present)) and not (len(cells) > 1 and are_mostly_answers(present))


def _holds_categories(title: str, cells: Sequence[str]) -> bool:
    present = _present(cells)
    if len(present) > _MOST_CATEGORIES or not any(map(is_text, present)):
        return False
    if len(present) == len(cells) and says_name(title):
        return False
    is_beside = not title and 2 * cells.count("") >= len(cells)
    return not (is_beside or says_class(title) or says_id(title) or says_note(title))
