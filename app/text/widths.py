"""Text widths in the bundled font, for pages that are laid out without a browser."""

import unicodedata
from functools import lru_cache

# Advance widths of regular Inter in em, rounded up. Digits have their tabular width.
_CHARACTERS_BY_WIDTH = {
    0.28: "Iijl’",
    0.32: " !',.:;·₁",
    0.36: "`t|‐‑ľ",
    0.40: "()/[\\]frť",
    0.44: "{}",
    0.48: '"-^_°²³‖“”⁴⁶₂',
    0.52: "*?–†",
    0.56: "ksxz",
    0.60: "FJLacehnouvyµ",
    0.65: "0123456789#EPZbdgpq£ß√",
    0.68: "$&+<=>BKRSTY~±×€−≈≤≥",
    0.72: "AVXΔΣď",
    0.76: "CDGHNU",
    0.84: "OQw",
    0.92: "Mm…",
    1.00: "%@W—",
}
_WIDTHS = {
    character: width
    for width, characters in _CHARACTERS_BY_WIDTH.items()
    for character in characters
}

# Other characters may come from any installed font, so these are upper bounds for common fonts.
_LOWERCASE_FALLBACK_WIDTH = 1.0
_FALLBACK_WIDTH = 1.3


def ems(text: str) -> float:
    """Return an upper bound on the width of `text` at regular weight, in em."""
    return sum(map(_get_character_width, text))


@lru_cache(maxsize=4096)
def _get_character_width(character: str) -> float:
    if character in _WIDTHS:
        return _WIDTHS[character]
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0
    base_character = unicodedata.normalize("NFD", character)[0]
    if base_character.isascii() and base_character.isalpha():
        return _WIDTHS[base_character] + 0.04  # some accents widen the letter
    return _LOWERCASE_FALLBACK_WIDTH if character.islower() else _FALLBACK_WIDTH
