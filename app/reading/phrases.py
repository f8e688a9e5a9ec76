"""How the data's own text appears in labels and messages."""

from collections.abc import Sequence

_LONGEST_QUOTE = 30
_MOST_LISTED = 3
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029], " ")


def label(cell: str) -> str:
    """A cell on one line, with no control characters."""
    return cell if cell.isprintable() else " ".join(cell.translate(_CONTROLS).split())


def brief(cell: str) -> str:
    """A cell on one line, cut short if it is long."""
    text = label(cell)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"


def quoted(cell: str) -> str:
    """A cell, in brief, between quotation marks."""
    return f"“{brief(cell)}”"


def joined(row: Sequence[str]) -> str:
    """A row's filled cells, with spaces between them."""
    return " ".join(filter(None, row))


def some(items: Sequence[str]) -> str:
    """The first few items, and how many more there are."""
    shown = ", ".join(map(label, items[:_MOST_LISTED]))
    rest = len(items) - _MOST_LISTED
    return f"{shown} and {rest:,} more" if rest > 0 else shown
