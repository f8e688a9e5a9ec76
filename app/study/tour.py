"""A stop of a lesson as it is played: its words with their numbers, and whether it is done."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any
from urllib.parse import parse_qsl, urlencode

from jinja2 import TemplateError

from hclust_core import InputError

from ..model.address import read_address
from ..model.clustering import cluster, load_example
from ..model.settings import Display, Recipe
from ..model.snapshot import Snapshot
from .expressions import evaluate_expression, render_text
from .facts import facts
from .lessons import Lesson, Stop, lessons
from .short_answers import mark_answer


@dataclass(frozen=True)
class Script:
    """A stop's words and answer as it opens.

    `then` is blank for a stop with `until`: `outcome` renders it on the state that was reached.
    """

    recipe: Recipe
    text: str
    ask: str
    then: str
    hint: str
    answer: Any


def find_stop(lesson: str, stop: int) -> tuple[Lesson, Stop]:
    """A lesson and one of its stops, counted from 1."""
    if lesson not in lessons():
        raise InputError(f"There is no such lesson. There are: {', '.join(lessons())}.")
    found = lessons()[lesson]
    if not 1 <= stop <= len(found.stops):
        raise InputError(f"That lesson has stops 1..{len(found.stops)}.")
    return found, found.stops[stop - 1]


def with_lesson(query: str) -> tuple[str, list[str]]:
    """An address with its stop's own settings filled in, and what is wrong with its lesson."""
    values = dict(parse_qsl(query.removeprefix("?")))
    lesson, at = values.pop("lesson", ""), values.pop("stop", "1")
    if not lesson:
        return urlencode(values), []
    try:
        _, stop = find_stop(lesson, int(at) if at.isdecimal() and len(at) < 4 else 0)
    except InputError as error:
        return urlencode(values), [str(error)]
    own_settings = {} if "data" in values else dict(parse_qsl(stop.address.removeprefix("?")))
    return urlencode(own_settings | values | {"lesson": lesson, "stop": at}), []


def prepare(display: Display) -> None:
    """Work out a stop's words ahead, off the event loop."""
    if display.lesson:
        script(find_stop(display.lesson, display.stop)[1])


def opening(stop: Stop) -> Snapshot:
    """The page as a stop first shows it."""
    address = read_address(stop.address)
    clustering = cluster(load_example(address.recipe), address.recipe)
    return Snapshot(clustering, address.cut_in(clustering), address.display)


@cache
def script(stop: Stop) -> Script:
    """A stop's words and answer, with their numbers worked out."""
    with _blaming(stop, "address"):
        start = opening(stop)
    worked_out: dict[str, Any] = {}
    for name in ("text", "ask", "hint", "answer"):
        source = getattr(stop, name)
        with _blaming(stop, name):
            if name == "answer":
                worked_out[name] = evaluate(source, start) if source else None
            else:
                worked_out[name] = render_text(source, facts(start))
    then = "" if stop.until else _render_then(stop, start)
    return Script(start.clustering.recipe, then=then, **worked_out)


def check(stop: Stop) -> None:
    """Raises `InputError`, naming the field, if the stop cannot be played or its claim is false."""
    answer, start = script(stop).answer, opening(stop)
    with _blaming(stop, "address"):
        address = read_address(stop.address)
        address.cut_in(start.clustering)
        for problem in address.problems:
            raise InputError(problem)
    with _blaming(stop, "answer"):
        if stop.choices and answer not in stop.choices:
            raise InputError("it must give one of the “choices”, as in \"'No'\"")
        if stop.answer and not isinstance(answer, str | int | float):
            raise InputError("it must give a number or a text")
    with _blaming(stop, "until"):
        if stop.until and evaluate(stop.until, start):
            raise InputError("it is already true when the stop opens")
    try:
        _render_then(stop, start)
    except InputError:
        # It may speak of clusters that exist only once the student has moved the cut.
        _render_then(stop, replace(start, cut=start.clustering.cut_at_step(0)))
    with _blaming(stop, "claim"):
        if stop.claim and not evaluate(stop.claim, start):
            raise InputError("it is not true")


@contextmanager
def _blaming(stop: Stop, field: str) -> Iterator[None]:
    try:
        yield
    except (
        TemplateError,
        ArithmeticError,
        AssertionError,  # some of Jinja's filters check their arguments so
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(f"{stop.place}, field “{field}”: {error}") from None


def evaluate(expression: str, snapshot: Snapshot) -> Any:
    """The value of a lesson's expression, for the page as it is."""
    return evaluate_expression(expression, facts(snapshot))


def _render_then(stop: Stop, snapshot: Snapshot) -> str:
    with _blaming(stop, "then"):
        return render_text(stop.then, facts(snapshot, partial(opening, stop)))


def is_astray(stop: Stop, snapshot: Snapshot) -> bool:
    """Whether the student has left the stop's data, or the settings that its question is about."""
    shown, expected = snapshot.clustering.recipe, script(stop).recipe
    if stop.until and stop.may_change is None:
        return shown.data != expected.data
    return shown != replace(
        expected, **{name: getattr(shown, name) for name in stop.may_change or ()}
    )


def outcome(stop: Stop, snapshot: Snapshot) -> tuple[bool, str]:
    """Whether the stop is done, and what to say about it."""
    played, given = script(stop), snapshot.answers.get("answer", "").strip()
    if stop.until:
        try:
            with _blaming(stop, "until"):
                done = not is_astray(stop, snapshot) and bool(
                    evaluate_expression(stop.until, facts(snapshot, partial(opening, stop)))
                )
            return done, _render_then(stop, snapshot) if done else ""
        except InputError as error:  # the start cannot try every state that a student can reach
            return False, str(error)
    if not given:
        return False, ""
    try:
        verdict = mark_answer(given, played.answer, stop.unit)
    except InputError as error:
        return False, str(error)
    if verdict.is_right:
        return True, played.then
    return False, " ".join(
        filter(None, (verdict.headline, verdict.slip, verdict.note, played.hint))
    )
