"""How numbers and clusters are written on the page. Nothing here reaches the clustering."""

from collections.abc import Sequence

from .names import shorten

TIE_VERBS = ("", "may have decided", "decided")
"""By `TieEffect`, what ties did."""
TIE_NOTES = [
    verb and f"Ties {verb} these clusters, so SciPy and R may give others." for verb in TIE_VERBS
]
"""By `TieEffect`, the note on a cut."""
ROOT_FAILED = "Square roots do not help here, so nothing has changed."
_SURE_DIGITS = 13


def number(value: float, digits: int = 4) -> str:
    """A number to a few significant digits, though never at the cost of its whole part."""
    if digits < _SURE_DIGITS:  # or round-off would send one 0.015625 up, and another down
        value = float(f"{value:.{_SURE_DIGITS}g}")
    text = f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e12 else f"{value + 0:.{digits}g}"
    return text.replace("-", "−")


def told_apart(values: Sequence[float]) -> list[str]:
    """The numbers, with as many digits as it takes for different ones to read differently."""
    for digits in range(4, 17):
        texts = [number(value, digits) for value in values]
        if len(set(texts)) == len(set(values)):
            break
    return texts


def compact(value: float) -> str:
    """A number in at most nine characters, for an axis."""
    text = number(value, 3)
    return text if len(text) < 8 else f"{value:.3g}".replace("e+0", "e").replace("e+", "e")


def exact(value: float) -> str:
    """The shortest text that reads back as this very number."""
    return repr(float(value) + 0.0).removesuffix(".0")  # adding zero turns -0.0 into 0.0


def count(amount: int, noun: str = "") -> str:
    """`count(1200, "row")` is "1,200 rows"."""
    return f"{amount:,} {noun}{'s' if noun and amount != 1 else ''}".strip()


def listing(items: Sequence[str]) -> str:
    """`listing("abc")` is "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def score(value: float, places: int = 2) -> str:
    """A score between −1 and 1."""
    return f"{round(value, places) + 0:.{places}f}".replace("-", "−")


def memory(size: int) -> str:
    """Bytes in decimal units, to two digits: "400 MB"."""
    rounded = float(f"{size:.2g}")
    thousands = min(4, (len(f"{rounded:.0f}") - 1) // 3)
    return f"{rounded / 1000**thousands:g} {('bytes', 'kB', 'MB', 'GB', 'TB')[thousands]}"


def percent(share: float) -> str:
    """Never "100%" for what is only nearly all, nor "0%" for what is only nearly nothing."""
    if 0.99 < share < 1 - 1e-9:
        return "over 99%"
    return "under 1%" if 1e-9 < share < 0.01 else f"{share:.0%}"


def unused(heading: str, taken: Sequence[str]) -> str:
    """The heading, or else "heading_2", "heading_3"…, whichever is free first in either case."""
    known = {each.casefold() for each in taken}
    candidates = (heading, *(f"{heading}_{suffix}" for suffix in range(2, len(known) + 2)))
    return next(each for each in candidates if each not in known)


def dominates(feature: str, share: float) -> str:
    """The warning that one feature swamps the rest."""
    return f"{shorten(feature, 28)} dominates: {percent(share)} of the variance"
