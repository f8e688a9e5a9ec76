"""A teacher's folder of lessons, data and assignments, added to the app as it starts."""

import json
import tomllib
from collections.abc import Callable
from functools import partial
from itertools import starmap
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from hclust_core import InputError

from ..data.examples import EXAMPLES, Example
from ..data.own_data import OwnData
from ..data.publication import deserialize_used, restrict_to_used, serialize_used
from ..homework.assignment import LISTED
from ..homework.opening import opened
from ..homework.problem import check_can_be_set
from ..model.address import read_address
from ..model.settings import Recipe
from ..reading import Options, Source
from ..study import tour
from ..study.lessons import Lesson, lessons, read_lesson
from ..text.wording import exact
from ..views.tabs import TABS

Files = dict[str, bytes]


def add_course(folder: Path, *, is_published: bool = False) -> Files:
    """List the folder's lessons and assignments under Learn, for every visitor.

    Returns what a site publishes, by path in the folder: the lessons without comments, the rows
    and columns in use of their data, and the assignments. `is_published` means that `folder`
    holds that result. Otherwise every stop is checked, so that a mistake raises `InputError` now.
    """
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    files: Files = {}
    data: dict[str, OwnData] = {}

    def load_data(name: str) -> OwnData:
        if name not in data:
            data[name] = _add_example(name, _read_file(folder, name), is_published=is_published)
        return data[name]

    for name in _named(folder, ".toml"):
        content = _read_file(folder, name)
        lesson = read_lesson(folder / name, content, partial(_with_data, load_data))
        if lesson.key in lessons():
            raise InputError(f"{name}: another lesson has the key “{lesson.key}”. Rename the file.")
        if not is_published:
            _check(lesson)
        lessons()[lesson.key] = lesson
        files[name] = _strip_comments(content)
    files |= {name: serialize_used(table) for name, table in data.items()}
    for name in _named(folder, ".json"):
        if name not in data:
            files[name] = _read_file(folder, name)
            _add_assignment(name, files[name], is_published=is_published)
    if not files:
        raise InputError(f"{folder} has no lessons (.toml) and no assignments (.json).")
    return files


def _named(folder: Path, suffix: str) -> list[str]:
    return sorted(each.name for each in folder.glob("[!.]*") if each.suffix.lower() == suffix)


def _read_file(folder: Path, name: str) -> bytes:
    """Links are followed first, since whatever is read here is shown to every visitor."""
    path = (folder / name).resolve()
    if Path(name).is_absolute() or ".." in Path(name).parts or folder.resolve() not in path.parents:
        raise InputError(f"{name} is outside {folder}.")
    if not path.is_file():
        raise InputError(f"There is no file {name} in {folder}.")
    return Source.of_file(path).content


def _strip_comments(content: bytes) -> bytes:
    """Rewrite a valid lesson's TOML from its values, which JSON spells as TOML does."""

    def format_field(name: str, value: object) -> str:
        literal = json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
        return f"{name} = {literal}"

    document = tomllib.loads(content.decode("utf-8-sig"))
    lines = [format_field("title", document["title"])]
    for stop in document["stop"]:
        lines += ["[[stop]]", *starmap(format_field, stop.items())]
    return "\n".join(lines).encode()


def _add_example(name: str, content: bytes, *, is_published: bool) -> OwnData:
    """Add the rows and columns in use of the data file `name` to `EXAMPLES`, and return them."""
    source = Source(Path(name).name, content)
    try:
        if is_published:
            data = deserialize_used(content)
        else:
            data = restrict_to_used(OwnData.read(source, Options()))
    except InputError as error:
        raise InputError(f"{name} could not be read. {error}") from None
    EXAMPLES[name] = Example(
        name,
        source.name,
        "From your teacher",
        data.reading.summary,
        lambda *_: data.reading.dataset,
        metric=data.usual_metric,
    )
    return data


def _with_data(load_data: Callable[[str], OwnData], address: str) -> str:
    """A stop's address, once a file that it names is among the examples."""
    values = dict(parse_qsl(address.removeprefix("?")))
    name = values.get("data", Recipe.data)
    if not Path(name).suffix or (top := load_data(name).similarity_top) is None:
        return address
    return urlencode({"scale": Recipe().for_similarities(top).scale, "top": exact(top)} | values)


def _check(lesson: Lesson) -> None:
    for stop in lesson.stops:
        for problem in read_address(stop.address, tabs=TABS).problems:
            raise InputError(f"{stop.place}, field “address”: {problem}")
        tour.check(stop)


def _add_assignment(name: str, content: bytes, *, is_published: bool) -> None:
    assignment, answers = opened(content, name)
    try:
        if answers:
            raise InputError("It is a student’s record, which must not be published.")
        data = assignment.document["data"]
        if data.get("left_out") or any(c["role"] == "ignore" for c in data.get("columns", ())):
            raise InputError(
                "Its data hold an ignored column or a left-out row, which every student would "
                "receive. Delete those, or save it again from Set an assignment."
            )
        if not is_published:
            check_can_be_set(assignment)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    LISTED[assignment.id] = assignment
