"""Size checks on raw text. They run before any regular expression or split sees all of it.

Those hold the interpreter lock until they return, which on 25 MB would stall every other visitor.
"""

import re
from collections.abc import Iterator, Sequence

from hclust_core.interruption import checkpoint

from .errors import create_cell_length_error
from .limits import MAX_CELL_LENGTH
from .packed import CELL_END

_CHUNK_LENGTH = MAX_CELL_LENGTH + 1
_SEPARATORS = "\n\r\t ,;|"
_ROW_OF_VALUES = re.compile(r"[^()\[\]{};\t]+")


def iter_chunks(text: str, start: int = 0, end: int | None = None) -> Iterator[str]:
    """Yield `text[start:end]` in pieces, with a checkpoint before each."""
    end = len(text) if end is None else end
    for offset in range(start, end, _CHUNK_LENGTH):
        checkpoint()
        yield text[offset : min(offset + _CHUNK_LENGTH, end)]


def check_has_separators(text: str) -> None:
    """Raise `ReadError` if a whole chunk has no separator, and so lies in one overlong cell."""
    for chunk in iter_chunks(text):
        if len(chunk) == _CHUNK_LENGTH and not any(mark in chunk for mark in _SEPARATORS):
            raise create_cell_length_error(chunk)


def check_cell_lengths(lines: Sequence[str]) -> None:
    """Raise `ReadError` if a cell of these split lines exceeds `MAX_CELL_LENGTH`."""
    for line in lines:
        if len(line) > MAX_CELL_LENGTH:
            longest = max(line.split(CELL_END), key=len)
            if len(longest) > MAX_CELL_LENGTH:
                raise create_cell_length_error(longest)


def has_more_values(text: str, max_values: int, start: int = 0, end: int | None = None) -> bool:
    """Return whether `text[start:end]` has over `max_values` values between commas or spaces."""
    comma_count = word_count = 0
    for chunk in iter_chunks(text, start, end):
        comma_count += chunk.count(",") + chunk.count("|")
        word_count += len(chunk.split())
        if max(comma_count, word_count) > max_values:
            return True
    return False


def has_longer_row(text: str, max_values: int) -> bool:
    """Return whether over `max_values` values lie between two brackets, semicolons or tabs."""
    spans = (match.span() for match in _ROW_OF_VALUES.finditer(text))
    return any(
        end - start > max_values and has_more_values(text, max_values, start, end)
        for start, end in spans
    )
