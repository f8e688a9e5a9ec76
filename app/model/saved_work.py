"""What a visitor has made, in the form that their browser keeps. See docs/saved-work.md."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any
from weakref import WeakKeyDictionary

from hclust_core import InputError

from ..data.links import inflate, pack, unpack
from ..data.own_data import Origin, OwnDatasets, Refused
from ..reading import DataTable, Options, Source
from .attempts import Attempt
from .history import Change
from .homework import Homework
from .settings import PARSERS, Recipe

VERSION = 2
_NEEDS_NEWER_RELEASE = "The work kept in this browser needs a newer release."
_SETTINGS = ("standardise", "metric", "linkage")
_IF_CHOSEN = ("scale", "top", "assume_euclidean", "transform", "root_distances", "n", "seed")
_packed: WeakKeyDictionary[DataTable, bytes] = WeakKeyDictionary()


@dataclass(frozen=True)
class Work:
    """One tab's work.

    Attributes:
        unopened: entries of earlier saved work that could not be opened, and stay saved.
        first_changes: for each edited dataset, the change that reverts it to the data as given.
    """

    own: OwnDatasets
    settings: Mapping[str, Recipe]
    refused: Refused | None
    answers: Mapping[str, Mapping[str, str]]
    unopened: Mapping[str, Any]
    homework: Mapping[str, Homework] = field(default_factory=dict)
    first_changes: Mapping[str, Change] = field(default_factory=dict)

    def saved(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        """What the browser is to keep, and by name the contents of the files that it refers to."""
        contents: dict[str, bytes] = {}

        def entry(key: str, origin: Origin, options: Options) -> dict[str, Any]:
            name, contents[name] = _stored(origin)
            form = "file" if isinstance(origin, Source) else "table"
            described = {"key": key, "name": origin.name, "form": form, "stored_as": name}
            return described | {"options": options.to_dict()}

        entries = dict(self.unopened)
        for key, own in self.own.items():
            settings = _serialize_settings(self.settings.get(key, Recipe()))
            entries[key] = entry(key, own.origin, own.options) | {"settings": settings}
            change = self.first_changes.get(key)
            # Where only the reading options differ, the entry's own file is the data as given.
            if change and not (change.previous and change.previous.origin is own.origin):
                original = {"key": change.before.data}
                if previous := change.previous:
                    original = entry(key, previous.origin, previous.options)
                settings = _serialize_settings(change.before)
                entries[key]["original"] = original | {"settings": settings}
        if refused := self.refused:
            waiting = entry(refused.key, refused.origin, refused.options)
            entries["refused"] = waiting | {"problem": refused.problem, "edits": refused.key}
        work = {"version": VERSION, "data": entries, "answers": self.answers}
        if self.homework:
            work["homework"] = {key: asdict(each) for key, each in self.homework.items()}
        has_answers = any(homework.has_answers for homework in self.homework.values())
        titles = [each["name"] or "Typed data" for each in entries.values()]
        return {
            "work": json.dumps(work) if entries or self.answers or self.homework else "",
            "files": [name for each in entries.values() for name in get_file_names(each)],
            "isWorthPersisting": bool(entries) or has_answers,
            "title": ", ".join([*titles, *(each.title for each in self.homework.values())]),
        }, contents


def get_file_names(entry: Mapping[str, Any]) -> list[str]:
    """Return the names of the stored files that `entry` refers to."""
    return [part["stored_as"] for part in (entry, entry.get("original", {})) if "stored_as" in part]


def _serialize_settings(recipe: Recipe) -> dict[str, str]:
    chosen = [name for name in _IF_CHOSEN if getattr(recipe, name) != getattr(Recipe, name)]
    return {name: str(getattr(recipe, name)) for name in (*_SETTINGS, *chosen)}


def _stored(origin: Origin) -> tuple[str, bytes]:
    if isinstance(origin, Source):
        content, name = origin.content, origin.kept_as
    else:
        content = _packed[origin] = _packed.get(origin) or pack(origin)
        name = ""
    return name or hashlib.sha256(content).hexdigest()[:20], content


def parsed(text: str) -> tuple[dict[str, Any], dict[str, Mapping[str, str]]]:
    """The entries for data, and the answers."""
    match json.loads(text):
        case {"version": 1 | 2, "data": dict(entries), "answers": dict(answers)}:
            return entries, answers
    raise InputError(_NEEDS_NEWER_RELEASE)


def parse_homework(work: Mapping[str, Any], modified: int = 0) -> dict[str, Homework]:
    """Return the assignments in `work`. `modified` is the time for answers stored without one."""
    if work["version"] not in (1, VERSION):
        raise InputError(_NEEDS_NEWER_RELEASE)
    return {
        key: _migrate_homework(entry, modified) if work["version"] == 1 else _load_homework(entry)
        for key, entry in work.get("homework", {}).items()
    }


def _load_homework(entry: Mapping[str, Any]) -> Homework:
    return Homework(
        entry["assignment"],
        entry["attempt"] and Attempt(**entry["attempt"]),
        tuple(Attempt(**attempt) for attempt in entry["replaced"]),
        tuple(Attempt(**attempt) for attempt in entry["suspended"]),
        entry["changes"],
        entry["is_saved"],
    )


def _migrate_homework(entry: Mapping[str, Any], modified: int) -> Homework:
    """Version 1 has no attempt ids, so each is a digest, which is equal for equal copies."""

    def create_attempt(answers: Mapping[str, str], time: int) -> Attempt:
        digest = hashlib.sha256(json.dumps(answers, sort_keys=True).encode()).hexdigest()
        return Attempt.from_answers(digest[:16], answers, time)

    attempt = replace(create_attempt(entry["answers"], modified), answered_as=entry["answered_as"])
    return Homework(
        entry["assignment"],
        attempt if attempt.answers else None,
        tuple(create_attempt(answers, 0) for answers in entry["replaced"]),
        changes=entry["changes"],
        is_saved=entry["is_saved"],
    )


def origin_of(entry: Mapping[str, Any], content: bytes) -> tuple[Origin, Options]:
    """The file or table that an entry was made from, and how to read it."""
    if entry["form"] == "file":
        origin: Origin = Source(entry["name"], content, kept_as=entry["stored_as"])
    else:
        origin = unpack(inflate(content))[0]
    return origin, Options.from_dict(entry["options"])


def settings_of(entry: Mapping[str, Any]) -> Recipe:
    """The settings that were saved with an entry."""
    settings = {name: PARSERS[name](text) for name, text in entry.get("settings", {}).items()}
    return Recipe(entry["key"], **settings)
