"""Lessons, read and checked from their files in assets/lessons or in a teacher's folder."""

import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from hclust_core import InputError

from ..model.address import ADDRESS_KEYS, read_address
from ..model.settings import Recipe, setting_for
from ..paths import ASSETS
from ..text.names import shorten
from .expressions import check_source


@dataclass(frozen=True)
class Stop:
    """One screen of a lesson. docs/extending.md describes the fields."""

    place: str  # the file and the stop's number, for errors
    address: str
    text: str
    ask: str
    then: str
    until: str = ""
    answer: str = ""
    choices: tuple[str, ...] = ()
    unit: str = ""
    hint: str = "Look at the plots again."
    claim: str = ""
    controls: bool = False
    may_change: tuple[str, ...] | None = None  # fields of `Recipe`; None allows all but the data


@dataclass(frozen=True)
class Lesson:
    """A titled series of stops. Its key names it in the address."""

    key: str
    title: str
    stops: tuple[Stop, ...]
    is_added: bool = False  # by a teacher


@cache
def lessons() -> dict[str, Lesson]:
    """By key, in the order of the files' names: `1-building.toml` has the key `building`."""
    # Compiling every expression would delay Learn by a third of a second. The tests compile these.
    paths = sorted((ASSETS / "lessons").glob("*.toml"))
    found = (read_lesson(path, compile_fields=False) for path in paths)
    return {lesson.key: lesson for lesson in found}


def read_lesson(
    path: Path,
    content: bytes | None = None,
    with_data: Callable[[str], str] | None = None,
    *,
    compile_fields: bool = True,
) -> Lesson:
    """The lesson in a file. An error names the file, the stop and the field.

    A teacher's comes as `content`, and `with_data` readies the data that an address names.
    With `compile_fields`, an invalid expression is an error now, and not when its stop is shown.
    """
    try:
        document = _parse_toml(
            (path.read_bytes() if content is None else content).decode("utf-8-sig")
        )
        for name in document.keys() - {"title", "stop"}:
            raise InputError(f"“{name}” is not a field of a lesson")
        if not isinstance(document.get("title"), str):
            raise InputError("“title” must be text")
        tables = document.get("stop")
        if (
            not tables
            or not isinstance(tables, list)
            or not all(isinstance(each, dict) for each in tables)
        ):
            raise InputError("there must be at least one [[stop]]")
        stops = tuple(_stop(path, at, table, with_data) for at, table in enumerate(tables, start=1))
        if compile_fields:
            _compile_fields(tables)
    except UnicodeDecodeError:
        raise InputError(f"{path.name}: it must be saved as UTF-8") from None
    except ValueError as error:
        raise InputError(f"{path.name}: {error}") from None
    name = re.sub(r"\W+", "-", path.stem)
    return Lesson(name.lstrip("0123456789-") or name, document["title"], stops, content is not None)


def _stop(
    path: Path, at: int, table: dict[str, Any], with_data: Callable[[str], str] | None
) -> Stop:
    if with_data and isinstance(table.get("address"), str):
        try:
            table["address"] = with_data(table["address"])
        except ValueError as error:
            raise InputError(f"stop {at}, field “address”: {error}") from None
    for name in dict.fromkeys([*table, "address", "text", "ask", "then"]):
        if fault := _fault(name, table):
            raise InputError(f"stop {at}, field “{name}”: {fault}")
    if ("until" in table) == ("answer" in table):
        raise InputError(f"stop {at}, field “answer”: give either this or “until”")
    table["choices"] = tuple(table.get("choices", ()))
    if "may_change" in table:
        table["may_change"] = tuple(map(setting_for, table["may_change"]))
    return Stop(f"{path.name}: stop {at}", **table)


def _fault(name: str, table: dict[str, Any]) -> str | None:
    value = table.get(name)
    if name not in {each.name for each in fields(Stop)[1:]}:
        return "a stop has no such field"
    if name == "controls":
        return None if isinstance(value, bool) else "it must be true or false"
    if name == "may_change":
        settings = [setting.name for setting in fields(Recipe) if setting.name != "data"]
        if not isinstance(value, list) or not all(
            setting_for(str(key)) in settings for key in value
        ):
            return f"it must list settings among {', '.join(settings)}"
        return None if "until" in table else "it needs an “until”"
    if name == "choices":
        if (
            not isinstance(value, list)
            or len(value) < 2
            or not all(isinstance(each, str) for each in value)
        ):
            return "it must list two or more texts"
        return None if "answer" in table else "it needs an “answer”"
    if not isinstance(value, str) or not value:
        return "it is missing" if value is None else "it must be text"
    if name == "address":
        return _find_unknown_key(value) or next(iter(read_address(value).problems), None)
    return None


def _compile_fields(tables: list[dict[str, Any]]) -> None:
    """Raise `InputError` for the first invalid template or expression among the stops' `tables`."""
    for number, table in enumerate(tables, start=1):
        for name, value in table.items():
            try:
                if name != "address" and isinstance(value, str):
                    check_source(value, is_expression=name in ("until", "answer", "claim"))
            except InputError as error:
                raise InputError(f"stop {number}, field “{name}”: {error}") from None


def _find_unknown_key(address: str) -> str | None:
    """Return an error message for the first key in `address` that the page would ignore."""
    for field in filter(None, address.removeprefix("?").split("&")):
        [(key, _)] = parse_qsl(field, keep_blank_values=True)
        if key not in ADDRESS_KEYS:
            matches = get_close_matches(shorten(key).lower(), ADDRESS_KEYS, n=1)
            suggestion = f"; did you mean “{matches[0]}”?" if matches else ""
            return f"an address has no key “{shorten(key)}”{suggestion}"
        if "=" not in field:
            return f"the key “{key}” has no value"
    return None


def _parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        # This error has no position, so the stops are parsed one at a time to find it.
        for index, section in enumerate(text.split("[[stop]]")):
            try:
                with suppress(ValueError):
                    tomllib.loads(section)
            except RecursionError:
                if index:
                    raise InputError(f"stop {index}: a value is nested too deeply") from None
        raise InputError("a value is nested too deeply") from None
