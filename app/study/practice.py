"""The questions on a practice problem, and sheets of problems to print."""

from dataclasses import dataclass, replace

import numpy as np

from hclust_core import InputError
from hclust_core.diagnostics import joining_merges

from ..model.clustering import Clustering, cluster, load_example, suited
from ..model.settings import Recipe
from ..text.wording import count, number
from .feedback import tied_with
from .short_answers import Height

SEEDS = 2**32
_PROBLEMS_ON_A_SHEET = 4


@dataclass(frozen=True)
class Question:
    """A short question. One about a cut has its `line`, on the scale shown."""

    name: str
    text: str
    answer: float
    reason: str
    line: float | None = None


def questions(clustering: Clustering) -> list[Question]:
    """A cut to read and two leaves to trace, on the tree that the tie rule gives."""
    clustering = cluster(clustering.dataset, replace(clustering.recipe, ties=()))
    tree, labels = clustering.tree, clustering.dataset.labels
    noun = clustering.scale.noun
    rng = np.random.default_rng(clustering.recipe.seed)
    lines = _round_lines(clustering)
    # If all the heights are equal, a cut can only pass below or above them.
    step = int(rng.choice([each for each in lines if 0 < each < tree.n - 1] or [min(lines)]))
    clusters = ", ".join(clustering.names[each] for each in tree.clusters_at(step))
    a, b = sorted(rng.choice(tree.n, 2, replace=False).tolist())
    merge = int(joining_merges(tree, a)[b])
    return [
        Question(
            "clusters",
            f"How many clusters does a cut at {noun} {number(lines[step], 12)} give?",
            tree.n - step,
            f"{count(tree.n - step, 'cluster')}: {clusters}.",
            lines[step],
        ),
        Question(
            "joining",
            f"At what {noun} do {labels[a]} and {labels[b]} first join?",
            Height.of(clustering, merge),
            f"At {number(clustering.shown_heights[merge])}, in merge {merge + 1}.",
        ),
    ]


def sheet_of_problems(recipe: Recipe) -> list[Clustering]:
    """The problem that the recipe names, and the next few."""
    problems = []
    for later in range(_PROBLEMS_ON_A_SHEET):
        wanted = replace(recipe, seed=(recipe.seed + later) % SEEDS, ties=())
        dataset = load_example(wanted)
        try:
            problems.append(cluster(dataset, suited(dataset, wanted)[0]))
        except InputError as error:
            raise InputError(
                f"This sheet would hold problem {wanted.seed}, which cannot be done. {error} "
                "Choose another distance, or start from another problem."
            ) from None
    return problems


def has_tie(clustering: Clustering) -> bool:
    """A problem is drawn by Euclidean distance, so under other settings any may have one."""
    return any(tied_with(clustering, merge, 1) for merge in range(clustering.tree.n - 1))


def _round_lines(clustering: Clustering) -> dict[int, float]:
    """For each step that some line selects, the shortest near the middle of its gap."""
    ruler = clustering.ruler
    lines = ruler.shortest(ruler.lines, 0, clustering.scale)
    return {step: float(lines[step]) for step in np.flatnonzero(ruler.reachable).tolist()}
