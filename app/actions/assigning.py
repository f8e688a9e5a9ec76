"""Setting an assignment, and marking a class."""

import json
from functools import partial

from hclust_core import InputError

from ..data.links import from_base64
from ..homework import documents, setting
from ..homework.assignment import LONGEST, assignment_in
from ..homework.marks import marked, marks_csv
from ..model import jobs
from ..model.homework import DRAFT
from ..state import State, choose, progress_of, work
from ..views.homework import key_for
from .answering import take_in
from .registry import Fields, Reply, action

MOST_FILES = 2000


@action
async def draft(state: State, fields: Fields) -> None:
    """Keep what a teacher has put in one box of their form."""
    [(box, text)] = fields.items()
    if box.removeprefix(setting.PREFIX) in setting.BLANK_FORM:
        text = documents.plain(text)[: LONGEST["question"]]
        state.hand_in(DRAFT, {**state.handed_in.get(DRAFT, {}), box: text})


@action
async def save_assignment(state: State, fields: Fields) -> Reply:
    """The file of the assignment in the teacher's form."""
    assignment = await jobs.run(partial(setting.assignment_of, state.snapshot))
    name = documents.file_name(documents.ASSIGNMENT, assignment.title)
    return {"file": {"name": name, "text": documents.as_text(assignment.document)}}


@action
async def try_assignment(state: State, fields: Fields) -> None:
    """Show the assignment in the teacher's form as a student will see it. Their cut stays."""
    assignment = await jobs.run(partial(setting.assignment_of, state.snapshot))
    take_in(state, assignment, {})
    await choose(state, tab="assignment", assignment=assignment.id)


@action
async def mark_files(state: State, fields: Fields) -> None:
    """Mark more files with those given before. They come as JSON: each name, and base64."""
    with state.inbox.opened(fields["upload"]) as content:
        if int(fields["count"]) + len(state.marks.files if state.marks else ()) > MOST_FILES:
            raise InputError(f"Up to {MOST_FILES:,} files can be marked together.")
        if len(content) != int(fields["size"]):
            raise InputError(
                f"Those files are more than the {state.host.most_bytes // 2**20} MB that can be "
                "opened at once, or did not arrive whole. Try fewer at a time."
            )
        state.make_room(2 * len(content))
        given = [(name, from_base64(text)) for name, text in json.loads(content)]
    await choose(state, tab="mark")
    async with state.marking:
        files = list(dict.fromkeys([*(state.marks.files if state.marks else ()), *given]))
        job = partial(marked, files, progress=progress_of(state))
        state.marks = await work(state, "Marking…", job, jobs.cost_of_reading(len(files) * 10_000))


@action
async def clear_marks(state: State, fields: Fields) -> None:
    """Start on another class."""
    state.marks = None


@action
async def save_marks(state: State, fields: Fields) -> Reply:
    """The marks as CSV."""
    if not state.marks:
        raise InputError("Open the students’ files first.")
    return {"file": {"name": "marks.csv", "text": marks_csv(state.marks)}}


@action
async def save_key(state: State, fields: Fields) -> Reply:
    """The worked solution for a student who was marked, whose numbers may be theirs alone."""
    if not (state.marks and state.marks.results):
        raise InputError("Open the students’ files first.")
    assignment, student = assignment_in(state.marks.assignment), fields["student"]
    text = await jobs.run(partial(key_for, assignment, student))
    name = documents.file_name("solution", student, assignment.title, suffix="html")
    return {"file": {"name": name, "text": text}}
