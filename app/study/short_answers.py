"""Marking the answer to one question, in a lesson or a practice problem."""

from typing import Self

from hclust_core.marking import Attempt

from ..model.clustering import Clustering
from ..model.verdict import Verdict
from ..text.names import shorten
from ..text.typed_numbers import read_written
from .feedback import rounding_note, slip_words
from .grading import grade_merge


class Height(float):
    """A merge's height that knows its merge, so that it is marked as any working is."""

    clustering: Clustering
    merge: int

    @classmethod
    def of(cls, clustering: Clustering, merge: int) -> Self:
        """The height of a merge, counted from 0, on the scale shown."""
        height = cls(clustering.shown_heights[merge])
        height.clustering, height.merge = clustering, range(clustering.tree.n - 1)[merge]
        return height


def mark_answer(given: str, answer: str | float, unit: str = "") -> Verdict:
    """A choice or a count must be exact. Any other number may be rounded."""
    slip = note = ""
    if isinstance(answer, str):
        is_right = given == answer
    elif isinstance(answer, Height):
        clustering, merge = answer.clustering, answer.merge
        a, b = clustering.tree.children[merge].tolist()
        mark = grade_merge(clustering, merge, Attempt(a, b, read_written(given, answer)))
        is_right, slip, note = mark.is_right, slip_words(clustering, mark), rounding_note(mark)
    else:
        written = read_written(given, answer, unit)
        is_right = written.value == answer if isinstance(answer, int) else written.fits(answer)
    headline = "Right." if is_right else f"“{shorten(given)}” is not right."
    return Verdict(is_right, headline, slip=slip, note=note)
