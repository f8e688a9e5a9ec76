"""The tabs for setting an assignment, doing it, and marking a class."""

from typing import Any

from hclust_core import InputError

from ..data.own_data import OwnData
from ..homework import record, setting
from ..homework.assignment import LONGEST, Assignment, assignment_in, check_size
from ..homework.opening import address_of, fragment_of
from ..homework.problem import Problem, as_set, problem_for
from ..homework.resuming import find_homework, has_other_numbers, list_attempts
from ..homework.scoring import omissions
from ..homework.variants import name_key
from ..model.snapshot import Snapshot
from ..text.names import short_labels
from ..text.templating import render
from ..text.wording import number
from .sketch import Sketch, sketch
from .solution import solution_page

_CHARACTERS_ACROSS = 40  # about as many fit on a phone


def to_set(snapshot: Snapshot) -> str:
    """The teacher's form, and the link and the file once it describes an assignment."""
    dataset = snapshot.clustering.dataset
    try:
        check_size(dataset.n, len(dataset.features))
    except InputError as error:
        return render("homework/too_large.html", reason=str(error))
    try:
        assignment, lack = setting.assignment_of(snapshot), ""
    except InputError as error:
        assignment, lack = None, str(error)
    return render(
        "homework/set.html",
        clustering=snapshot.clustering,
        leaves=short_labels(dataset.labels),
        form=setting.form_of(snapshot),
        longest=LONGEST,
        usual_prompt=setting.USUAL_PROMPT,
        k=snapshot.k,
        height=setting.height_of_cut(snapshot),
        lack=lack,
        query=assignment and address_of(assignment.id),
        fragment=assignment and fragment_of(assignment),
        host=snapshot.host,
    )


def to_do(snapshot: Snapshot) -> str:
    """The question, its data and the form. It has no part in the plots, and shows no tree."""
    key = snapshot.display.assignment
    homework = find_homework(snapshot, key)
    if not homework:
        return render("homework/absent.html")
    if not homework.attempt and (attempts := list_attempts(snapshot, key)):
        return render("homework/resume.html", title=homework.title, attempts=attempts)
    assignment, name = assignment_in(homework.assignment), homework.answers.get("name", "")
    shown: dict[str, Any] = {"clustering": as_set(assignment).clustering, "table": None}
    if name_key(name) or not assignment.is_personal:
        problem = problem_for(assignment, name)
        shown |= {"labels": problem.labels, "table": _table(problem), "dots": _dots(problem)}
        shown["omissions"] = omissions(assignment, problem, homework.answers)
    return render(
        "homework/do.html",
        assignment=assignment,
        homework=homework,
        answers=homework.answers,
        has_other_numbers=has_other_numbers(homework),
        is_trial=setting.form_of(snapshot)["title"].strip() == homework.title,
        longest=record.LONGEST,
        host=snapshot.host,
        **shown,
    )


def to_mark(snapshot: Snapshot) -> str:
    """A place to drop a class's files, and their marks."""
    return render("homework/mark.html", marks=snapshot.marks, host=snapshot.host)


def key_for(assignment: Assignment, name: str) -> str:
    """The worked solution on one student's numbers, as a page to print or send back."""
    problem = problem_for(assignment, name)
    clustering = problem.clustering
    cut = (
        clustering.cut_into(assignment.k or 1)
        if assignment.height is None
        else clustering.cut_at_shown(assignment.height)
    )
    own = OwnData.read(problem.table, assignment.options)
    return solution_page(clustering, cut, own, f"{assignment.title}, for {name}")


def _table(problem: Problem) -> list[list[str]]:
    """The data with every digit, under a row of headings. Similarities are shown as such."""
    table, dataset, scale = problem.table, problem.clustering.dataset, problem.clustering.scale
    if len(table.roles) == 1 and dataset.is_plain:  # the values are their own labels
        return [[*table.headings, *dataset.labels]]
    if dataset.points is None:
        values = scale.shown(dataset.values) if scale.falls else dataset.values
        headings, cells = problem.labels, [[number(each, 12) for each in row] for row in values]
    else:
        columns = table.measured
        headings = tuple(table.headings[at] for at in columns)
        cells = [[row[at] or "–" for at in columns] for row in table.rows]
    titles = (
        label if label == name else f"{label}. {name}"
        for label, name in zip(problem.labels, dataset.labels, strict=True)
    )
    rows = [["", *headings], *([at, *row] for at, row in zip(titles, cells, strict=True))]
    width = sum(max(map(len, row)) + 2 for row in rows)
    fits_across = len(headings) < dataset.n and width <= _CHARACTERS_ACROSS
    return [list(each) for each in zip(*rows, strict=True)] if fits_across else rows


def _dots(problem: Problem) -> Sketch | None:
    """Points in the plane, with their labels, on equal scales."""
    dataset = problem.clustering.dataset
    if len(dataset.features) != 2 or not dataset.is_plain:
        return None
    return sketch(dataset.values, problem.labels)
