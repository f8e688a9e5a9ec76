"""A sheet of practice problems to print, and its key."""

from ..model.settings import Recipe
from ..study.practice import questions, sheet_of_problems
from ..study.problem_codes import code_of
from ..study.solution import Solution
from ..text.font import get_font_url
from ..text.templating import render
from .solution import worked_out


def printout(recipe: Recipe, *, key: bool) -> str:
    """A page with the problem on screen and the next few, or their worked solutions."""
    problems = []
    for clustering in sheet_of_problems(recipe):
        asked = questions(clustering)
        [line] = (each.line for each in asked if each.line is not None)
        work = worked_out(Solution(clustering, clustering.cut_at_shown(line))) if key else None
        problems.append((clustering, code_of(clustering.recipe), asked, work))
    return render("study/printout.html", font_url=get_font_url(), problems=problems, key=key)
