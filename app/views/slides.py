"""The worked solution as slides: one merge to a landscape page, beside the growing tree.

Sizes are in hundredths of a slide's width, so that a slide is the same on any screen or paper.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from ..data.own_data import OwnData
from ..data.publication import restrict_to_used
from ..exports import methods_sentence
from ..model.clustering import Clustering, Cut
from ..study.solution import Merge, Solution
from ..study.solution_tables import PrintedTable, merge_table, pair_table
from ..study.solution_tree import draw
from ..text.font import get_font_url
from ..text.names import shorten
from ..text.templating import render
from ..text.widths import ems
from ..text.wording import number
from .solution import given_tables, in_words, widest_sum

_WIDTH, _HEIGHT = 58, 55  # of the left part, as in the stylesheet
_WORDS_AREA = 1500  # of the right part's words, with room to spare for their line ends
_LINE = 1.5  # a row's height, in font sizes
_LARGEST, _COMFORTABLE, _LEAST_LEGIBLE, _LEAST = 2.2, 1.6, 1.1, 0.8
_MOST_TIES = 3
_TREE_SHAPE = 0.63  # its width over its height
_LEAST_TREE = 28  # font sizes from top to bottom


@dataclass(frozen=True)
class _Slide:
    """A merge's slide, and its font sizes.

    Attributes:
        table: the one that the merge is read from, or if not `is_whole` the part that changes.
        after: the next table, if there is room for it. It opens the next slide in any case.
    """

    merge: Merge
    table: PrintedTable
    is_whole: bool
    after: PrintedTable | None
    size: float
    words_size: float
    heading_size: float


def slides(clustering: Clustering, cut: Cut, own: OwnData | None = None) -> str:
    """The HTML of the slides. `own` is the visitor's data, unless these are an example."""
    solution = Solution(clustering, cut)
    methods = methods_sentence(clustering, cut, restrict_to_used(own).reading if own else None)
    title = f"Worked solution: {shorten(clustering.dataset.title, 60)}"
    caption, data = given_tables(solution, own, _WIDTH / _LARGEST)[0]
    data_size = _fitted(data.width, data.lines + 3, _HEIGHT)
    clusters = ", ".join(solution.names[: clustering.tree.n]) + " " * 70 * (
        len(solution.clusters) + 3
    )
    tall: float = max(_LEAST_TREE, 2 * clustering.tree.n + 5)  # in font sizes
    widest_name = max(map(ems, solution.names[: clustering.tree.n]))
    wide = max(tall * _TREE_SHAPE, widest_name + 18, ems(clustering.scale.axis) + 1)
    tall = wide / _TREE_SHAPE
    return render(
        "solution/slides.html",
        font_url=get_font_url(),
        work=in_words(solution),
        title=title,
        title_size=_for_heading(ems(title)),
        methods=methods,
        methods_size=_for_words(methods + " " * 500),
        most_ties=_MOST_TIES,
        caption=caption,
        data=data if data_size >= _LEAST else None,
        data_size=data_size,
        steps=[
            (_slide(solution, merge), draw(solution, wide, tall, merge.number))
            for merge in solution.merges
        ],
        tree=draw(solution, wide * 1.6, tall),
        clusters_size=_for_words(clusters),
    )


def _slide(solution: Solution, merge: Merge) -> _Slide:
    """As much of the tables as can be read from the back row."""
    words_size = _COMFORTABLE if solution.clustering.tree.n > 8 else 1.9
    room = (
        _HEIGHT - math.ceil(_words(solution, merge) * words_size / _WIDTH + 1) * words_size * _LINE
    )
    heading_size = _for_heading(_names(solution, merge.pair) + ems(number(merge.height)) + 14)
    slide = partial(_Slide, merge, words_size=words_size, heading_size=heading_size)

    table = merge_table(solution, merge, _WIDTH / _COMFORTABLE)
    width = max(table.width, widest_sum(solution, merge), _names(solution, [merge.made]) + 12)
    rows = table.lines + len(merge.sums) + 2
    if merge.sums:
        after = merge_table(solution, solution.merges[merge.number], _WIDTH / _COMFORTABLE)
        size = _fitted(max(width, after.width), rows + after.lines + 1, room)
        if size >= _COMFORTABLE:
            return slide(table, True, after, size)
    size = _fitted(width, rows, room)
    if size >= _LEAST_LEGIBLE or not merge.sums:
        return slide(table, True, None, size)
    part = pair_table(solution, merge)
    sums = max(ems(solution.names[merge.made]), *(ems(text) for _, text in merge.sums))
    part_size = _fitted(part.width + sums + 1, part.lines + 1, room - 3)
    return (
        slide(part, False, None, part_size) if part_size > size else slide(table, True, None, size)
    )


def _words(solution: Solution, merge: Merge) -> float:
    """In font sizes, roughly the length of what is said above the table."""
    length = 18 + 1.3 * ems(" ".join(merge.definition or ())) + 58 * merge.is_inverted
    if merge.tied:
        length += 58 + sum(_names(solution, pair) + 4 for pair in merge.tied[:_MOST_TIES])
    if merge.nearly_tied:
        length += 58 + _names(solution, merge.nearly_tied[:2])
    return length


def _names(solution: Solution, clusters: Sequence[int]) -> float:
    return sum(ems(solution.names[each]) for each in clusters)


def _fitted(width: float, rows: int, room: float) -> float:
    """The font size at which a table of this width and so many rows fills the room."""
    return round(min(_LARGEST, _WIDTH / width, room / (rows * _LINE)), 2)


def _for_heading(width: float) -> float:
    """A heading has one line, in bold."""
    return round(min(2.8, 86 / width), 2)


def _for_words(text: str) -> float:
    return round(min(1.9, math.sqrt(_WORDS_AREA / (ems(text) * _LINE))), 2)
