"""A class's files, marked, and the marks as a table. No file can stop the others."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from hclust_core import InputError

from ..exports.cells import as_csv, guarded
from ..model.homework import Marks
from ..text.names import shorten
from ..text.wording import exact
from . import documents
from .assignment import Assignment, assignment_in
from .documents import Document, id_of, plain
from .problem import as_set
from .record import Record, record_in
from .scoring import result_of
from .variants import name_key

File = tuple[str, bytes]
"""A name, and the contents."""


def marked(
    files: Sequence[File],
    assignment: Assignment | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> Marks:
    """Mark the records among the files, in the order of the students' names.

    Without an `assignment`, it is the last among the files, or else that of most of the records.
    """
    records, assignments, left_out = _sorted_out(files)
    assignment = assignment or _likeliest(assignments, records)
    wanted = assignment and assignment.id
    left_out += [
        (file, "It is another assignment.") for file, each in assignments if each.id != wanted
    ]
    by_student = defaultdict(list)
    for file, record in records:
        if id_of(record.assignment) == wanted:
            by_student[name_key(record.name)].append((file, record))
        else:
            left_out.append((file, _for_another(record.assignment, assignment)))
    if not assignment:
        return Marks("", {}, (), tuple(left_out), tuple(files))

    results = []
    for done, (_, theirs) in enumerate(sorted(by_student.items())):
        progress(done / len(by_student))
        distinct, copies = _split_copies(theirs)
        left_out += copies
        for index, (file, record) in enumerate(distinct):
            note = _describe_same_name([name for name, _ in distinct], index)
            results.append(replace(result_of(assignment, record, file), same_name=note))
    most = assignment.most_points
    return Marks(
        assignment.title, most, tuple(results), tuple(left_out), tuple(files), assignment.document
    )


def marks_csv(marks: Marks) -> str:
    """One row for each record, after the byte-order mark by which Excel recognises UTF-8.

    What a student typed stays text in a spreadsheet.
    """
    rows = (
        [
            guarded(each.name),
            exact(each.score),
            marks.out_of,
            *map(exact, each.points.values()),
            *map(guarded, (each.first_wrong, each.slip, each.written, each.file, each.same_name)),
        ]
        for each in marks.results
    )
    words = ["first_wrong_step", "likely_slip", "written_answer", "file", "same_name"]
    return "\ufeff" + as_csv([["name", "score", "out_of", *marks.most, *words], *rows])


def _sorted_out(
    files: Sequence[File],
) -> tuple[list[tuple[str, Record]], list[tuple[str, Assignment]], list[tuple[str, str]]]:
    """The records, the assignments, and what is wrong with the rest, each with its file's name."""
    records, assignments, faults = [], [], []
    for name, content in files:
        file = plain(name)
        try:
            document = documents.parsed(content)
            if document[documents.KIND] == documents.RECORD:
                records.append((file, record_in(document)))
            else:
                assignments.append((file, _usable(document)))
        except InputError as error:
            faults.append((file, str(error)))
    return records, assignments, faults


def _usable(document: Document) -> Assignment:
    as_set(assignment := assignment_in(document))
    return assignment


def _likeliest(
    assignments: Sequence[tuple[str, Assignment]], records: Sequence[tuple[str, Record]]
) -> Assignment | None:
    if assignments:
        return assignments[-1][1]
    held = [(id_of(record.assignment), record.assignment) for _, record in records]
    by_id = dict(held)
    for key, _ in Counter(key for key, _ in held).most_common():
        try:
            return _usable(by_id[key])
        except InputError:
            continue
    return None


def _for_another(theirs: Document, assignment: Assignment | None) -> str:
    try:
        title = assignment_in(theirs).title
    except InputError as error:
        return f"The assignment in it cannot be read. {error}"
    if assignment and title == assignment.title:
        return "It is for another assignment of the same title: its words, data or settings differ."
    return f"It is for another assignment, “{shorten(title, 60)}”."


def _split_copies(
    records: Sequence[tuple[str, Record]],
) -> tuple[list[tuple[str, Record]], list[tuple[str, str]]]:
    """Return the distinct `records`, latest first, and each copy's file with the reason to omit it.

    A copy has the same answers and the same time. Any other record may be another student's.
    """
    distinct: dict[object, tuple[str, Record]] = {}
    copies = []
    for file, record in sorted(records, key=lambda each: each[1].saved, reverse=True):
        identity = record.saved, frozenset(record.answers.items())
        if identity in distinct:
            copies.append((file, f"It is a duplicate of {distinct[identity][0]}."))
        distinct.setdefault(identity, (file, record))
    return list(distinct.values()), copies


def _describe_same_name(files: Sequence[str], index: int) -> str:
    """Return the note for `files[index]`, among the files with one name, latest first."""
    if len(files) == 1:
        return ""
    order = f"{files[0]} was saved last." if index else "This one was saved last."
    return f"{len(files):,} files have this name. {order}"
