"""A mark, put into words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from hclust_core import LINKAGES, SCALES, InputError, Scale, Tree
from hclust_core.marking import Mark, MarkedWorking
from hclust_core.table import Table
from hclust_core.working import Working, merge_working, rivals

from ..model.clustering import Clustering
from ..model.verdict import Verdict
from ..text.names import cluster_names
from ..text.wording import count, number
from .answers import attempts, row
from .formulas import arithmetic, conversion
from .grading import grade_merge, grade_working
from .naming import other_meaning

_MOST_TIES_NAMED = 8

_SLIPS = {
    "squared": "working with squared distances. Use the distances themselves",
    "double": "2Δ, which for two points is their squared distance. Δ is half of it",
    "root": "√Δ, which is Ward’s height on another scale",
    "total": "the total sum of squares. Δ is only its rise",
    "population": "standardising with the standard deviation that divides by n. Divide by n − 1",
    "reversed": "merging the smallest similarity first. The closest pair has the largest",
}


def check(clustering: Clustering, fields: Mapping[str, str]) -> Verdict:
    """The verdict on the merges in a form."""
    tried, unreadable, n = [], "", clustering.tree.n
    labels = clustering.dataset.labels
    try:
        for attempt in attempts(labels, fields, clustering.shown_heights.tolist()):
            tried.append(attempt)
    except InputError as error:
        unreadable = str(error)  # an earlier mistake may be its cause, so that is told first
    shown = clustering.scale
    scales = sorted(clustering.scales, key=lambda each: each.name != shown.name)
    working = grade_working(clustering, tried, scales)
    tree, scale = working.build_corrected_tree(), working.scale
    if mark := working.find_first_mistake():
        theirs = following(clustering, tree, scale)
        found = verdict(theirs, mark)
        has_earlier_height = any(each.height for each in tried[: mark.merge])
        changes_scale = _is_scale_slip(theirs, mark)
        if has_earlier_height and (changes_scale or scale.name != shown.name):
            found = found.noting(f"Your earlier heights are {scale.called}.")
        if changes_scale:
            found = found.noting("Keep to one scale throughout.")
        if not mark.pair_is_right:
            names = row(fields, mark.merge)[:2]
            found = found.noting(*(other_meaning(name, labels) for name in names))
            found = found.noting(_describe_later_merges(working.marks[mark.merge + 1 :]))
        before = " The merges before it are right." if mark.merge else ""
        return replace(found, headline=f"Merge {mark.merge + 1}: {found.headline}{before}")
    if unreadable or not tried:
        return Verdict(False, unreadable or "Write at least your first merge.")
    left = n - 1 - len(tried)
    headline = (
        f"Right so far, with {count(left, 'merge')} to go."
        if left
        else "All right: that is the whole tree."
    )
    if scale.name != shown.name:
        headline += f" Your heights are {scale.called}, where the page shows {shown.called}."
    elif scale.entries and any(each.height for each in tried):
        headline += f" Your heights are {scale.called}."
    if any(each.is_rounded_tie for each in working.marks):
        headline += " Two pairs tie once they are rounded, and either is right."
    elif (tree.children != clustering.tree.children)[: len(tried)].any():
        headline += " At a tie you took another pair than the app does, which is just as valid."
    return Verdict(True, headline, note=_describe_coarse_rounding(working))


def verdict(clustering: Clustering, mark: Mark) -> Verdict:
    """The verdict on one merge, with its working."""
    table = Table(clustering.distances, clustering.tree, mark.merge)
    theirs = _worked(clustering, Working(table, *mark.attempt[:2]))
    if mark.is_right:
        return Verdict(True, "Right.", (theirs,))
    slip = slip_words(clustering, mark)
    if mark.pair_is_right:
        headline = "The right pair, but not the right height."
        return Verdict(False, headline, (theirs,), slip, rounding_note(mark))
    (names, total), tie = next_merge(clustering, mark.merge), _tie_note(clustering, mark.merge)
    closest = f"{'One of the' if tie else 'The'} closest, {names}", total
    pairs = (f"Your pair, {theirs[0]}", theirs[1]), closest
    return Verdict(False, "Another pair is closer.", pairs, slip, tie)


def revelation(clustering: Clustering, merge: int) -> Verdict:
    """What to say when a merge is shown without a guess."""
    tie = _tie_note(clustering, merge)
    headline = "One of the closest pairs:" if tie else "The closest pair:"
    return Verdict(True, headline, (next_merge(clustering, merge),), note=tie)


def describe_rounded_tie(clustering: Clustering, merge: int) -> str:
    """Return why the page makes another merge than a guess that ties only once it is rounded."""
    names = next_merge(clustering, merge)[0]
    return (
        f"Once rounded, your pair ties with {names}. "
        "With all their digits those two are closer, so they are merged here."
    )


def next_merge(clustering: Clustering, merge: int) -> tuple[str, str]:
    """The names of the pair that merges, and the sum that gives its height."""
    return _worked(clustering, merge_working(clustering.distances, clustering.tree, merge))


def tied_with(clustering: Clustering, merge: int, most: int) -> list[str]:
    """The names of up to `most` other pairs that are as close as the one that merges."""
    tied = rivals(merge_working(clustering.distances, clustering.tree, merge), most)
    return [f"{clustering.names[pair.a]} and {clustering.names[pair.b]}" for pair in tied]


def slip_words(clustering: Clustering, mark: Mark) -> str:
    """The likeliest slip behind a wrong merge, if one is known."""
    if not mark.slips:
        other = _scale_that_fits(clustering, mark)
        return _other_scale(clustering, other) if other else ""
    slip, ours = mark.slips[0], clustering.tree.linkage
    if theirs := LINKAGES.get(slip):
        if ours.pool is theirs.pool is np.add and ours.weighs_by_size > theirs.weighs_by_size:
            return (
                "That looks like an average of averages. "
                "Count every cross pair once, so a larger part weighs more."
            )
        return (
            f"That fits {theirs.title} linkage, which takes {theirs.definition}. "
            f"{ours.title} linkage takes {ours.definition}."
        )
    if slip in SCALES:
        return _other_scale(clustering, ours.scale(slip))
    return f"That looks like {_SLIPS[slip]}."


def rounding_note(mark: Mark) -> str:
    """A request for more digits, if the height was too rough to judge."""
    if not mark.too_rough:
        return ""
    nearer = "that" if mark.slips else "another entry, or the result of a common slip,"
    return (
        "If you rounded, give more digits: "
        f"as written, your height is nearer to {nearer} than to the right one."
    )


def _scale_that_fits(clustering: Clustering, mark: Mark) -> Scale | None:
    """Another scale, on which a wrong height would be right."""
    if mark.height_is_right or mark.too_rough or not mark.pair_is_right:
        return None
    others = (each for each in clustering.scales if each.name != clustering.scale.name)
    marks = ((each, grade_merge(clustering, mark.merge, mark.attempt, each)) for each in others)
    return next((scale for scale, other in marks if other.height_is_right), None)


def _is_scale_slip(clustering: Clustering, mark: Mark) -> bool:
    """Return whether the slip that `slip_words` names is a height on another scale."""
    return mark.slips[0] in SCALES if mark.slips else bool(_scale_that_fits(clustering, mark))


def _describe_later_merges(marks: Sequence[Mark]) -> str:
    """Return the result of the merges after a wrong pair, marked on the student's own tree."""
    if not marks:
        return ""
    wrong = next((mark for mark in marks if not mark.is_right), None)
    result = f"the next mistake is in merge {wrong.merge + 1}" if wrong else "the rest is right"
    return f"Going on from your pair, {result}."


def _describe_coarse_rounding(working: MarkedWorking) -> str:
    """Return the exact height that differs most, if the working keeps under three digits."""
    if not working.is_coarse:
        return ""
    exact = working.scale.of(working.tree.heights).tolist()
    errors = {
        merge: abs(attempt.height.value - exact[merge])
        for merge, attempt in enumerate(working.attempts)
        if attempt.height
    }
    merge = max(errors, key=errors.__getitem__)
    return f"Without rounding, merge {merge + 1} is at {number(exact[merge])}."


def _other_scale(clustering: Clustering, theirs: Scale) -> str:
    whose = ", the scale of SciPy and R" * theirs.is_standard
    return f"That looks like {theirs.called}{whose}. The scale in use is {clustering.scale.called}."


def _tie_note(clustering: Clustering, merge: int) -> str:
    tied = tied_with(clustering, merge, _MOST_TIES_NAMED + 1)
    if len(tied) > _MOST_TIES_NAMED:
        tied[-1] = "and more besides"
    return f"Also tied for the closest: {'; '.join(tied)}." if tied else ""


def _worked(clustering: Clustering, working: Working) -> tuple[str, str]:
    total = arithmetic(clustering, working)[1]
    if converted := conversion(clustering, working.value):
        total += f"; {converted}"
    return " and ".join(clustering.names[each] for each in working.clusters), total


def following(clustering: Clustering, tree: Tree, scale: Scale) -> Clustering:
    """The clustering on the student's side of each tie, and on their scale."""
    recipe = replace(clustering.recipe, scale=scale.name)
    names = cluster_names(tree, clustering.dataset.labels)
    return replace(clustering, recipe=recipe, tree=tree, names=names)
