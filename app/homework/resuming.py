"""Finding a student's earlier answers, in this tab's work and in that of the site's other tabs."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from hclust_core import InputError

from ..model import saved_work
from ..model.attempts import Attempt, merge_attempts
from ..model.homework import Homework
from ..model.snapshot import Snapshot
from . import documents, record
from .assignment import LISTED, assignment_in
from .variants import name_key

_log = logging.getLogger(__name__)
_WRITE_METADATA = ("assignment", "attempt", "time")


def find_homework(snapshot: Snapshot, key: str) -> Homework | None:
    """Return this tab's work on the assignment `key`, which may be blank, if `key` is known."""
    if key in snapshot.homework:
        return snapshot.homework[key]
    if key in snapshot.shared_homework:
        return Homework(snapshot.shared_homework[key].assignment)
    return Homework(LISTED[key].document) if key in LISTED else None


def list_attempts(snapshot: Snapshot, key: str) -> list[Attempt]:
    """Return the site's non-empty attempts at the assignment `key`, the newest first."""
    sources = filter(None, (snapshot.homework.get(key), snapshot.shared_homework.get(key)))
    merged = merge_attempts(attempt for homework in sources for attempt in homework.attempts)
    return [attempt for attempt in merged if attempt.answers]


def has_other_numbers(homework: Homework) -> bool:
    """Return whether the answers were worked on the personal numbers of a different name."""
    answered_as = name_key(homework.attempt.answered_as) if homework.attempt else ""
    is_renamed = answered_as not in ("", name_key(homework.answers.get("name", "")))
    return is_renamed and assignment_in(homework.assignment).is_personal


def apply_write(homework: Homework, fields: Mapping[str, str]) -> Homework:
    """Return `homework` after a `write` action.

    `fields` has one box. Actions stored with version 1 lack `attempt` and `time`: they apply to
    the active attempt, or else to one whose id is the same wherever they are replayed.
    """
    [box] = fields.keys() - _WRITE_METADATA
    active = homework.attempt or Attempt()
    default_id = active.id or documents.id_of({box: fields[box], "changes": homework.changes})
    attempt = homework.get_attempt(fields.get("attempt") or default_id)
    text = documents.plain(fields[box])[: record.LONGEST[box]]
    written = attempt.write(box, text, int(fields.get("time", attempt.last_modified + 1)))
    if not (active.id or attempt.modified):
        homework = replace(homework, attempt=written)
    return homework.store(written)


def merge_tabs(tabs: Iterable[Mapping[str, Any]], snapshot: Snapshot) -> dict[str, Homework]:
    """Return, by assignment, every attempt in `tabs`, which `shared_homework.mjs` sends."""
    merged: dict[str, Homework] = {}
    for tab in tabs:
        try:
            for key, homework in _read_tab(tab, snapshot).items():
                earlier = merged[key].suspended if key in merged else ()
                attempts = merge_attempts((*earlier, *homework.attempts))
                merged[key] = Homework(homework.assignment, suspended=attempts)
        except InputError, KeyError, TypeError, ValueError:
            _log.warning("Skipped the stored answers of a tab: their format is not supported.")
    return merged


def _read_tab(tab: Mapping[str, Any], snapshot: Snapshot) -> dict[str, Homework]:
    """Return a tab's homework, after the writes that Python had not finished when it closed."""
    result = saved_work.parse_homework(tab, modified=tab["used"])
    for fields in tab["writes"]:
        key = fields["assignment"]
        if homework := result.get(key) or find_homework(snapshot, key):
            result[key] = apply_write(homework, fields)
    return result
