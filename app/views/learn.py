"""The Learn panel, and the panels that mark a student's own working."""

from collections.abc import Callable
from functools import partial
from typing import Any

from hclust_core import InputError
from hclust_core.marking import MOST_TO_MARK

from ..data.examples import EXAMPLES
from ..homework.assignment import LISTED
from ..model.clustering import Clustering
from ..model.snapshot import Snapshot
from ..model.verdict import Verdict
from ..study import feedback, practice
from ..study.lessons import lessons
from ..study.short_answers import mark_answer
from ..study.worked_tables import worked_table
from ..text.templating import render

_SPARE_ROWS = 6
_MOST_IN_A_TABLE = 30


def menu(snapshot: Snapshot) -> str:
    """The lessons, the assignments, and the ways to practise."""
    titles = {key: each.title for key, each in LISTED.items()}
    stored = {**snapshot.shared_homework, **snapshot.homework}
    titles |= {key: homework.title for key, homework in stored.items()}
    return render("study/learn.html", lessons=lessons().values(), assignments=titles)


def check(snapshot: Snapshot) -> str:
    """The tab that marks a student's own merges."""
    return render(
        "study/check.html",
        most=MOST_TO_MARK,
        first_table=_first_table(snapshot.clustering),
        **_form(snapshot),
    )


def problem(snapshot: Snapshot) -> str:
    """The tab with a practice problem."""
    clustering = snapshot.clustering
    if not clustering.recipe.is_practice:
        return check(snapshot)
    asked = [
        (question, _marked(partial(_short_answer, question, given)) if given else None)
        for question in practice.questions(clustering)
        for given in [snapshot.answers.get(question.name, "").strip()]
    ]
    kinds = [example for example in EXAMPLES.values() if example.group == "Practice"]
    tied = practice.has_tie(clustering)
    return render("study/practice.html", asked=asked, kinds=kinds, tied=tied, **_form(snapshot))


def _first_table(clustering: Clustering) -> list[list[float]] | None:
    return worked_table(clustering, 0).entries if clustering.tree.n <= _MOST_IN_A_TABLE else None


def _form(snapshot: Snapshot) -> dict[str, Any]:
    clustering, answers = snapshot.clustering, snapshot.answers
    merges = clustering.tree.n - 1
    filled = sum(1 for name, text in answers.items() if name.startswith("a") and text)
    return {
        "clustering": clustering,
        "answers": answers,
        "rows": min(merges, filled + _SPARE_ROWS),
        "hidden": snapshot.display.hides_merges,
        "verdict": _marked(partial(feedback.check, clustering, answers))
        if "a1" in answers
        else None,
    }


def _short_answer(question: practice.Question, given: str) -> Verdict:
    verdict = mark_answer(given, question.answer)
    return Verdict(True, f"Right. {question.reason}") if verdict.is_right else verdict


def _marked(mark: Callable[[], Verdict]) -> Verdict:
    try:
        return mark()
    except InputError as error:
        return Verdict(False, str(error))
