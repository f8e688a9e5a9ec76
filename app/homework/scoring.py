"""One student's answers, marked on their own numbers, their own rounding and their own tree."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from hclust_core import InputError
from hclust_core.diagnostics import joining_merges
from hclust_core.marking import Attempt, Mark, MarkedWorking

from ..model.clustering import Clustering
from ..model.homework import Answers, Result
from ..study.answers import attempts, row
from ..study.feedback import following, slip_words
from ..study.grading import grade_merge, grade_working
from ..text.typed_numbers import read_written
from .assignment import Assignment
from .merge_rows import (
    NOT_ANSWERED,
    WRONG_PAIR,
    MergeRows,
    iterate_alternatives,
    read_height,
    read_merge_rows,
)
from .problem import Problem, problem_for
from .record import Record

_TOO_ROUGH = "Rounded too far to tell the right height from another."

Taken = Sequence[tuple[int, int]]


class _Step(NamedTuple):
    """What one answer earned, and its fault. Finding a slip is slow, and only the first is told."""

    points: float
    fault: str = ""
    slip: Callable[[], str] = str


class _ScoredRows(NamedTuple):
    """One interpretation of the merges, with a step for each row of the form."""

    rows: MergeRows
    working: MarkedWorking
    steps: list[_Step]

    def sum_points(self) -> float:
        return sum(step.points for step in self.steps)


def result_of(assignment: Assignment, record: Record, file: str) -> Result:
    """The marks for a record. The first wrong step is in the order of the form."""
    problem, answers = problem_for(assignment, record.name), record.answers
    merge_answers = answers if assignment.asks_merges else {}
    literal, best = _score_merges(problem, merge_answers)

    def score_on_own_tree(score: Callable[[MarkedWorking, Iterator[Clustering]], _Step]) -> _Step:
        step = score(best.working, problem.allowed(best.rows.pairs))
        if step.points or best is literal:
            return step
        fallback = score(literal.working, problem.allowed(literal.rows.pairs))
        return fallback if fallback.points else step

    parts: dict[str, list[_Step]] = {}
    if assignment.asks_merges:
        parts["merges"] = best.steps
    if assignment.asks_cut:
        parts["cut"] = [score_on_own_tree(partial(_score_cut, assignment, answers))]
    if assignment.join:
        parts["join"] = [score_on_own_tree(partial(_score_join, assignment.join, problem, answers))]
    wrong = next((step for steps in parts.values() for step in steps if step.fault), _Step(0))
    points = {part: sum(step.points for step in steps) for part, steps in parts.items()}
    written = answers.get("written", "").strip() if assignment.written else ""
    first_wrong = wrong.fault + _describe_unmarked_rows(best, wrong)
    return Result(record.name, file, points, first_wrong, wrong.slip(), written)


def omissions(assignment: Assignment, problem: Problem, answers: Answers) -> list[str]:
    """What is blank or cannot be read. It uses no tree, so it tells nothing of the answers."""
    found = []
    if assignment.asks_merges:
        if not all(all(row(answers, merge)) for merge in range(assignment.n - 1)):
            found.append("The merges are not all filled in.")
        found.append(_pairs(problem, answers)[1])
        found += [
            _not_a_number(f"Merge {at + 1}", row(answers, at)[2]) for at in range(assignment.n - 1)
        ]
    if assignment.asks_cut and not all(_groups(answers, assignment.n)):
        found.append("The cut is not all filled in.")
    if assignment.join:
        given = answers.get("join", "").strip()
        found.append(_not_a_number("The join", given) if given else "The join is blank.")
    if assignment.written and not answers.get("written", "").strip():
        found.append("The written answer is blank.")
    return list(filter(None, found))


def _not_a_number(place: str, given: str) -> str:
    try:
        if given:
            read_written(given)
    except InputError as error:
        return f"{place}: {error}"
    return ""


def _pairs(problem: Problem, answers: Answers) -> tuple[Taken, str]:
    """The pairs as far as they can be read. Where the form has numbers, names will do too."""
    namings = dict.fromkeys([problem.labels, problem.clustering.dataset.labels])
    return max((_pairs_by(each, answers) for each in namings), key=lambda found: len(found[0]))


def _pairs_by(labels: Sequence[str], answers: Answers) -> tuple[Taken, str]:
    """A height that cannot be read costs only itself, so the heights are left out here."""
    names = {box: text for box, text in answers.items() if not box.startswith("height")}
    pairs = []
    try:
        for attempt in attempts(labels, names):
            pairs.append((attempt.a, attempt.b))
    except InputError as error:
        return pairs, str(error)
    return pairs, ""


def _score_merges(problem: Problem, answers: Answers) -> tuple[_ScoredRows, _ScoredRows]:
    """Return the rows up to the first unreadable one, and the interpretation that scores most.

    A wrong pair may be a typing error that the later rows do not follow. So each such row, and each
    unreadable one, is tried as other pairs. It earns nothing in either case.
    """
    clustering = problem.clustering
    rows = read_merge_rows(problem, answers, {})
    literal = best = _score_rows(clustering, rows.truncate_at_first_error(), answers)
    if len(rows.pairs) > len(literal.rows.pairs):
        best = _score_rows(clustering, rows, answers)
    for index in range(clustering.tree.n - 2):
        previous = best
        if previous.steps[index].points or index > len(previous.rows.pairs):
            continue
        later_rows = range(index + 1, len(best.steps))
        if all(best.steps[later].points == 1 for later in later_rows if any(row(answers, later))):
            continue
        for rows in iterate_alternatives(problem, answers, previous.rows, index):
            candidate = _score_rows(clustering, rows, answers)
            if candidate.sum_points() > best.sum_points():
                best = candidate
                for replaced in rows.errors.keys() & range(index + 1):
                    best.steps[replaced] = previous.steps[replaced]  # keeps a wrong pair's slip
    return literal, max(best, literal, key=_ScoredRows.sum_points)


def _score_rows(clustering: Clustering, rows: MergeRows, answers: Answers) -> _ScoredRows:
    """Give half a point for each right pair, and half for its height. A wrong pair earns none."""
    expected = clustering.shown_heights.tolist()
    texts = [
        "" if index in rows.errors else row(answers, index)[2] for index in range(len(expected))
    ]
    merges = [
        Attempt(a, b, read_height(texts[index], expected[index]))
        for index, (a, b) in enumerate(rows.pairs)
    ]
    working = grade_working(clustering, merges, [clustering.scale])

    def describe_slip(mark: Mark) -> str:
        own = following(clustering, working.build_corrected_tree(), working.scale)
        return _describe_slip(own, working.find_slips(mark))

    def score_row(index: int) -> _Step:
        label = f"Merge {index + 1}"
        if index in rows.errors or index >= len(merges):
            return _Step(0, f"{label}: {rows.errors.get(index, 'It could not be marked.')}")
        mark = working.marks[index]
        slip = partial(describe_slip, mark)
        if not mark.pair_is_right:
            return _Step(0, f"{label}: {WRONG_PAIR}", slip)
        if not mark.attempt.height:
            return _Step(0.5, _describe_unread(label, working, texts[index]))
        if not mark.height_is_right:
            return _Step(0.5, f"{label}: Not the right {working.scale.noun}.", slip)
        return _Step(1)

    return _ScoredRows(rows, working, list(map(score_row, range(len(expected)))))


def _describe_unmarked_rows(scored: _ScoredRows, first_wrong: _Step) -> str:
    """Return a sentence that lists the unreadable rows after `first_wrong`, if there are any."""
    numbers = [
        str(index + 1)
        for index, error in scored.rows.errors.items()
        if error not in (NOT_ANSWERED, WRONG_PAIR) and scored.steps[index] is not first_wrong
    ]
    if not numbers:
        return ""
    return f" Merge{'s' * (len(numbers) > 1)} {', '.join(numbers)} could not be marked."


def _describe_unread(label: str, working: MarkedWorking, text: str) -> str:
    return f"{label}: The {working.scale.noun} is {'not a number' if text else 'missing'}."


def _describe_slip(clustering: Clustering, mark: Mark) -> str:
    return slip_words(clustering, mark) or (_TOO_ROUGH if mark.too_rough else "")


def _score_cut(
    assignment: Assignment, answers: Answers, working: MarkedWorking, allowed: Iterator[Clustering]
) -> _Step:
    """The cut may be that of the student's own tree, or of an exact tree that is `allowed`."""
    groups = _groups(answers, assignment.n)
    if not all(groups):
        return _Step(0, f"The cut: {'Not all filled in.' if any(groups) else NOT_ANSWERED}")

    def is_cut_of(exact: Clustering) -> bool:
        k = assignment.k or assignment.n - exact.cut_at_shown(assignment.height or 0).step
        return k == len(set(groups)) == len(set(zip(groups, exact.tree.cut(k=k), strict=True)))

    is_right = assignment.k in (None, len(set(groups))) and (
        any(map(is_cut_of, allowed)) or working.workings.explain_cut(groups, assignment.height)
    )
    return _Step(1) if is_right else _Step(0, "The cut: Not the right clusters.")


def _groups(answers: Answers, n: int) -> list[str]:
    """What the student calls each observation's cluster."""
    return [answers.get(f"cluster{at + 1}", "").strip().casefold() for at in range(n)]


def _score_join(
    rows: tuple[int, int],
    problem: Problem,
    answers: Answers,
    working: MarkedWorking,
    allowed: Iterator[Clustering],
) -> _Step:
    """The join may be that of the student's own tree, or of an exact tree that is `allowed`."""

    def find_merge(clustering: Clustering) -> int:
        return int(joining_merges(clustering.tree, rows[0])[rows[1]])

    own = following(problem.clustering, working.tree, working.scale)
    text, own_merge = answers.get("join", "").strip(), find_merge(own)
    written = read_height(text, float(own.shown_heights[own_merge]))
    if not written:
        return _Step(0, _describe_unread("The join", working, text))
    for mark in working.marks[own_merge : own_merge + 1]:
        if mark.height_is_right and mark.attempt.height == written:
            return _Step(1)
    heights: dict[float, Callable[[], Mark]] = {}
    for clustering in chain([own], allowed):
        merge = find_merge(clustering)
        if (height := float(clustering.shown_heights[merge])) in heights:
            continue
        a, b = clustering.tree.children[merge].tolist()
        heights[height] = partial(grade_merge, clustering, merge, Attempt(a, b, written))
        is_near = written.fits(height) or abs(written.value - height) <= 10.0**-written.places
        if is_near and heights[height]().height_is_right:
            return _Step(1)
    if working.workings.explain_join(rows, written.value):
        return _Step(1)
    grade_own = next(iter(heights.values()))
    fault = f"The join: Not the right {working.scale.noun}."
    return _Step(0, fault, lambda: _describe_slip(own, grade_own()))
