"""Reading a typed number: whatever the page prints, and the ways that people write one by hand."""

import math
import re
from collections import deque
from contextlib import suppress
from decimal import Decimal

from hclust_core import InputError
from hclust_core.marking import Written

from .names import shorten

_LONGEST = 400
_SPELLINGS = {"−": "-", "–": "-", "·": "*", "×": "*", "÷": "/", "²": "^2", "sqrt": "√"}
_TOKEN = re.compile(r"[.,]?\d(?:[\d.,]| (?=\d{3}(?!\d)))*(?:e[+-]?\d{1,3})?|\S")
_MIXED_FRACTION = re.compile(r"^(\d+) (\d{1,2}/\d+)$")

# A number's pattern, its mark for thousands and its decimal mark. The page's own way is first.
_CONVENTIONS = (
    (r"([1-9]\d{0,2}([, ]\d{3})+|\d*)(\.\d*)?(e.+)?", ",", "."),
    (r"([1-9]\d{0,2}( \d{3})+|[1-9]\d{0,2}(\.\d{3})+(?=,)|\d*)(,\d+)?(e.+)?", ".", ","),
)

_BYTES = {"b": 0, "byte": 0, "bytes": 0} | {
    name: 3 * thousands
    for thousands, prefix in enumerate(("kilo", "mega", "giga", "tera", "peta"), start=1)
    for name in (f"{prefix[0]}b", f"{prefix}byte", f"{prefix}bytes")
}
"""Each unit of memory as a power of ten."""

_NOUN = re.compile(r"(?<=[\d.)])(?: ([a-z]{2,}(?: [a-z]+)?)|([kmgtp]b))\.?$")
# These change the number, so passing over them would misread it.
_NOT_A_NOUN = re.compile(
    r"\b(dozen|hundred|thousand|\w+illion|half|halve|third|quarter|tenth|hundredth|thousandth"
    r"|percent|pi|squared|cubed|root|or|and|plus|minus|over)s?\b"
)


def read_number(text: str, near: float | None = None) -> float:
    """The number in a text. "1,250" is 1250, unless 1.25 is nearer to `near` in ratio."""
    return read_written(text, near).value


def read_written(text: str, near: float | None = None, unit: str = "") -> Written:
    """The number with its decimal places. If `unit` is one of memory, others are converted."""
    # Of a whole equation, the result is the answer.
    plain = " ".join(re.split("[=≈~]", text.lower())[-1].split())
    for spelling, usual in _SPELLINGS.items():
        plain = plain.replace(spelling, usual)
    plain, power = _without_noun(plain[: _LONGEST + 1], unit.lower())
    tokens = _TOKEN.findall(_MIXED_FRACTION.sub(r"\1+\2", plain))
    readings = []
    for convention in _CONVENTIONS if len(text) <= _LONGEST else ():
        with suppress(ArithmeticError, IndexError, RecursionError, ValueError):
            readings.append(_reading([_token(each, *convention) for each in tokens], power))
    if not readings:
        raise InputError(f"“{shorten(text)}” is not a number. Write it like 2.5, 20/3 or √5.")
    if near is None:
        return readings[0]
    return min(readings, key=lambda reading: abs(_magnitude(reading.value) - _magnitude(near)))


def _without_noun(text: str, unit: str) -> tuple[str, int]:
    """The 5 of "5 merges", and the power of ten that turns it into `unit`."""
    found = _NOUN.search(text)
    if not found or _NOT_A_NOUN.search(noun := found[1] or found[2]):
        return text, 0
    converts = noun in _BYTES and unit in _BYTES
    return text[: found.start()], _BYTES[noun] - _BYTES[unit] if converts else 0


def _token(text: str, pattern: str, thousands: str, point: str) -> Decimal | str:
    if not re.search(r"\d", text):
        return text
    if not re.fullmatch(pattern, text):
        raise ValueError(text)
    return Decimal(text.replace(" ", "").replace(thousands, "").replace(point, "."))


def _reading(tokens: list[Decimal | str], power: int) -> Written:
    rest = deque([*tokens, "end"])
    value = _sum(rest) * 10.0**power
    if len(rest) != 1 or not math.isfinite(value):
        raise ValueError(tokens)
    numbers = [each.as_tuple() for each in tokens if isinstance(each, Decimal)]
    if len(numbers) == 1 and "√" not in tokens:
        return Written(value, max(-int(numbers[0].exponent) - power, -300))
    # Small whole numbers are exact. Others may have been rounded, as the page does, to four digits.
    if all(each.exponent == 0 and len(each.digits) < 4 for each in numbers):
        return Written(value)
    return Written(value, max(1, 3 - math.floor(_magnitude(value))))


def _sum(rest: deque[Decimal | str]) -> float:
    value = _product(rest)
    while rest[0] in ("+", "-"):
        value += _product(rest)  # which reads the sign
    return value


def _product(rest: deque[Decimal | str]) -> float:
    value = _factor(rest)
    while rest[0] in ("*", "/", "√", "("):
        sign = rest.popleft() if rest[0] in ("*", "/") else "*"  # 2√2 needs no sign
        value = value * _factor(rest) if sign == "*" else value / _factor(rest)
    return value


def _factor(rest: deque[Decimal | str]) -> float:
    token = rest.popleft()
    if token in ("+", "-"):
        return _factor(rest) * (-1 if token == "-" else 1)
    if token == "√":
        return math.sqrt(_factor(rest))
    value = _sum(rest) if token == "(" else float(token)
    if token == "(" and rest.popleft() != ")":
        raise ValueError("a bracket is left open")
    if rest[0] == "^":
        rest.popleft()
        return math.pow(value, _factor(rest))
    return value


def _magnitude(value: float) -> float:
    return math.log10(abs(value) or math.ulp(0))
