"""A student's actions on an assignment: opening it, resuming earlier answers, and answering."""

import json
import secrets
from dataclasses import replace
from functools import partial

from hclust_core import InputError

from ..homework import documents, record, resuming
from ..homework.assignment import Assignment
from ..homework.opening import opened
from ..model import jobs
from ..model.attempts import Answers, Attempt
from ..model.homework import Homework
from ..state import State, choose
from .registry import Fields, Reply, action

MAX_ASSIGNMENTS = 50
_MAX_REPLACED = 20


@action
async def open_assignment(state: State, fields: Fields) -> None:
    """Open the file of an assignment or a record, once its chunks have come."""
    with state.inbox.opened(fields["upload"]) as content:
        assignment, answers = await jobs.run(partial(opened, content, fields["name"]))
    take_in(state, assignment, answers)
    await _show_tab(state, assignment.id)


@action
async def show_assignment(state: State, fields: Fields) -> None:
    """Show an assignment that is listed, or with no id, the way to open one."""
    key = fields["assignment"]
    if key in state.homework:
        _store_homework(state, state.homework[key].suspend())
    await _show_tab(state, key)


@action
async def suspend_homework(state: State, fields: Fields) -> None:
    """Hide all answers until they are resumed, since another student may have arrived."""
    state.homework = {key: homework.suspend() for key, homework in state.homework.items()}


@action
async def sync_homework(state: State, fields: Fields) -> None:
    """Take the attempts of the site's other tabs, and merge newer answers into this tab's."""
    shared = resuming.merge_tabs(json.loads(fields["tabs"]), state.snapshot)
    merged = {
        key: homework.merge(shared[key]) if key in shared else homework
        for key, homework in state.homework.items()
    }
    state.update(homework=merged, shared_homework=shared)


@action
async def resume_attempt(state: State, fields: Fields) -> None:
    """Continue the attempt with the id `attempt`. An empty id starts a blank one."""
    homework = _get_homework(state)
    attempts = resuming.list_attempts(state.snapshot, state.display.assignment)
    attempt = next((entry for entry in attempts if entry.id == fields["attempt"]), Attempt())
    _store_homework(state, homework.activate(attempt))


@action
async def write(state: State, fields: Fields) -> None:
    """Keep what a student has put in one box. Nothing marks it."""
    homework = _get_homework(state, fields.get("assignment"))
    _store_homework(state, resuming.apply_write(homework, fields))


@action
async def resolve_name(state: State, fields: Fields) -> None:
    """After a change of name, `keep` the "old" name, or the "new" one with the same answers."""
    homework = _get_homework(state)
    if not (homework.attempt and resuming.has_other_numbers(homework)):
        return
    attempt = homework.attempt
    if fields["keep"] == "old":
        attempt = attempt.write("name", attempt.answered_as, attempt.last_modified + 1)
    else:
        attempt = attempt.set_answered_as(attempt.answers.get("name", ""))
    _store_homework(state, homework.activate(attempt))


@action
async def bring_back(state: State, fields: Fields) -> None:
    """Go back to answers that a file replaced. The present ones are kept in their turn."""
    attempt_id = _get_homework(state).replaced[int(fields["which"])].id
    await resume_attempt(state, {"attempt": attempt_id})


@action
async def save_record(state: State, fields: Fields) -> Reply:
    """The file that the student hands in."""
    homework = _get_homework(state)
    text = record.record_text(homework.assignment, homework.answers)
    if resuming.has_other_numbers(homework):
        raise InputError(
            "No file was made: your answers were for another name’s numbers, and would be marked "
            "wrong. Choose one of the two buttons under your name."
        )
    _store_homework(state, replace(homework, is_saved=True))
    name = documents.file_name(documents.RECORD, homework.answers["name"], homework.title)
    return {"file": {"name": name, "text": text}}


def take_in(state: State, assignment: Assignment, answers: Answers) -> None:
    """Add an assignment to the visitor's own. What they have written on it is never dropped."""
    homework = state.homework.get(assignment.id, Homework(assignment.document))
    if not answers:
        _store_homework(state, homework.suspend())
        return
    attempts = resuming.list_attempts(state.snapshot, assignment.id)
    time = attempts[0].last_modified + 1 if attempts else 0
    imported = Attempt.from_answers(secrets.token_hex(8), answers, time)
    duplicates = (attempt for attempt in attempts if attempt.answers == answers)
    homework = homework.activate(next(duplicates, imported))
    if len(homework.replaced) > _MAX_REPLACED:
        raise InputError(
            f"{_MAX_REPLACED} sets of answers to this are kept already. To read a class’s "
            "files, use Learn → Mark a class."
        )
    _store_homework(state, homework)


async def _show_tab(state: State, key: str) -> None:
    hiding = {"mode": "hidden"} if key else {}  # the plots may be of its data
    await choose(state, tab="assignment", assignment=key, **hiding)


def _get_homework(state: State, key: str | None = None) -> Homework:
    homework = resuming.find_homework(state.snapshot, key or state.display.assignment)
    if not homework:
        raise InputError("Open an assignment first.")
    return homework


def _store_homework(state: State, homework: Homework) -> None:
    """One that was only looked at makes way for the next, so that trials do not pile up."""
    key = documents.id_of(homework.assignment)
    others = {
        other_key: other
        for other_key, other in state.homework.items()
        if other_key != key and (other.has_answers or other.title != homework.title)
    }
    if len(others) >= MAX_ASSIGNMENTS:
        raise InputError(
            f"{MAX_ASSIGNMENTS} assignments are kept here already. Open this one in a new tab."
        )
    state.homework = others | {key: homework}
