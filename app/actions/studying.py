"""Lessons, guesses and answers."""

from dataclasses import replace

from hclust_core import InputError
from hclust_core.marking import Attempt, Mark

from ..model import jobs
from ..model.clustering import MOST_FOR_TIE_CHOICES, Clustering
from ..model.settings import NOBODY, whole_number
from ..model.snapshot import Revealed
from ..model.verdict import Verdict
from ..state import State, choose
from ..study import feedback
from ..study.grading import grade_merge
from ..text.typed_numbers import read_written
from .registry import Fields, action


@action
async def answer(state: State, fields: Fields) -> None:
    """A form's answers are only kept. The view that asked marks them."""
    state.hand_in(
        state.display.stop_key if "answer" in fields else state.clustering.dataset.id, fields
    )


@action
async def predict(state: State, fields: Fields) -> None:
    """Hide the future, and start again unless the tree is already being grown."""
    growing = not state.display.future and state.snapshot.k > 1
    state.update(
        cut=state.clustering.cut_at_step(state.cut.step if growing else 0),
        display=replace(state.display, mode="guess", tab="", picked=(), future=False),
    )


@action
async def name_cluster(state: State, fields: Fields) -> None:
    """A cluster chosen from a list, in place of a click."""
    [(side, text)] = fields.items()
    chosen = [*state.display.picked, NOBODY, NOBODY][:2]
    chosen["ab".index(side)] = whole_number(0, NOBODY)(text) if text else NOBODY
    state.display = replace(state.display, picked=tuple(chosen))


@action
async def guess(state: State, fields: Fields) -> None:
    """Mark the picked pair, and make the merge. A tied pair is right, and is the one merged."""
    clustering, step, picked = state.clustering, state.cut.step, state.snapshot.picked_clusters
    if len(picked) < 2:
        raise InputError("Pick two different clusters first.")
    height, near = fields["height"].strip(), float(clustering.shown_heights[step])
    attempt = Attempt(picked[0], picked[1], read_written(height, near) if height else None)

    def marked() -> tuple[Mark, Verdict]:
        mark = grade_merge(clustering, step, attempt)
        return mark, feedback.verdict(clustering, mark)

    mark, verdict = await jobs.run(marked, cost=jobs.cost_of(clustering.dataset))
    if state.clustering is not clustering:
        return
    if mark.is_rounded_tie:
        verdict = verdict.noting(feedback.describe_rounded_tie(clustering, step))
    elif mark.pair_is_right and sorted(picked) != clustering.tree.children[step].tolist():
        follows = clustering.tree.n <= MOST_FOR_TIE_CHOICES
        merged = (
            "and so is merged here" if follows else "though the first in the table is merged here"
        )
        verdict = verdict.noting(f"Your pair is tied for the closest, {merged}.")
        if follows:
            await choose(state, ties=clustering.recipe.ties_with(step, min(picked), max(picked)))
    _reveal(state, state.clustering, step, verdict)


@action
async def reveal(state: State, fields: Fields) -> None:
    """Make the next merge and explain it, without a guess."""
    clustering, step = state.clustering, state.cut.step
    if state.snapshot.k > 1:
        verdict = await jobs.run(
            lambda: feedback.revelation(clustering, step), cost=jobs.cost_of(clustering.dataset)
        )
        _reveal(state, clustering, step, verdict)


def _reveal(state: State, clustering: Clustering, step: int, verdict: Verdict) -> None:
    if state.clustering is clustering:
        state.update(
            cut=clustering.cut_at_step(step + 1),
            display=replace(state.display, picked=()),
            revealed=Revealed(clustering.key, step + 1, verdict),
        )
