"""The numbers that one student is given, and their tree."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from hclust_core import Distances, InputError, Tree
from hclust_core.rounding import key
from hclust_core.tied_trees import count_tied_trees, tied_trees

from ..model import cache
from ..model.clustering import Clustering, measured, suited
from ..model.settings import Recipe
from ..reading import DataTable, read_table
from ..study.feedback import following
from ..text.names import cluster_names
from .assignment import Assignment
from .variants import name_key, variants

_TRIES, _DRAWS_COMPARED = 40, 3
_FEW_TIES, _MOST_TREES = 6, 500
_LONGEST_TO_TYPE = 14
_TRIAL_NAMES = ("a", "b", "c")
_DISTINCT = "no two observations coincide"


@dataclass(frozen=True, eq=False)
class Problem:
    """A table, its tree under the tie rule, and how many other pairs tied on the way."""

    table: DataTable
    clustering: Clustering
    ties: int

    @property
    def labels(self) -> tuple[str, ...]:
        """What to call each observation: its number, if the names are long or do not differ."""
        dataset = self.clustering.dataset
        names = dataset.names or ()
        if len(set(names)) == len(names) and all(len(each) <= _LONGEST_TO_TYPE for each in names):
            return dataset.labels
        return tuple(str(row + 1) for row in range(dataset.n))

    def allowed(self, taken: Sequence[tuple[int, int]] = ()) -> Iterator[Clustering]:
        """The clustering on each side of the ties that these first merges leave open."""
        own = self.clustering
        if not self.ties:
            return iter([own])
        trees = _trees(own.distances, own.recipe, taken)
        return (following(own, tree, own.scale) for tree, _ in trees)


def problem_for(assignment: Assignment, name: str) -> Problem:
    """What the student of this name is to work on."""
    if not assignment.is_personal:
        return as_set(assignment)
    seed = hashlib.sha256(f"{assignment.id}/{name_key(name)}".encode()).hexdigest()
    return cache.shared.get(("problem", seed), lambda: _personal(assignment, seed))


def as_set(assignment: Assignment) -> Problem:
    """The teacher's own numbers. Raises `InputError` if they cannot be clustered and marked."""

    def make() -> Problem:
        problem = _problem(assignment, assignment.table)
        dataset, scale = problem.clustering.dataset, problem.clustering.scale
        if suited(dataset, assignment.recipe)[0] != assignment.recipe:
            raise InputError("Its settings do not suit its data.")
        if assignment.height is not None and scale.drawn_at(assignment.height) < 0:
            raise InputError(f"The {scale.noun} of the cut must be {scale.limit}.")
        if not _can_be_marked(assignment, problem):
            raise InputError(
                "Ties allow too many trees here for a cut or a join to be marked fairly. "
                "Ask for the merges instead, or choose other data or another linkage."
            )
        return problem

    return cache.shared.get(("problem", assignment.id), make)


def check_can_be_set(assignment: Assignment) -> None:
    """Raises `InputError` unless it can be marked, and can give any personal numbers."""
    own = as_set(assignment)
    if assignment.is_personal and any(
        problem_for(assignment, each).clustering.dataset.id == own.clustering.dataset.id
        for each in _TRIAL_NAMES
    ):
        raise InputError(
            "No other numbers like these suit the settings. Give everyone the same numbers."
        )


def _trees(
    distances: Distances, recipe: Recipe, taken: Sequence[tuple[int, int]] = ()
) -> Iterator[tuple[Tree, int]]:
    return tied_trees(distances, recipe.linkage, taken, assume_euclidean=recipe.assume_euclidean)


def _problem(assignment: Assignment, table: DataTable) -> Problem:
    dataset, recipe = read_table(table, assignment.options).dataset, assignment.recipe
    distances = measured(dataset, recipe)
    tree, ties = next(_trees(distances, recipe))
    names = cluster_names(tree, dataset.labels)
    return Problem(table, Clustering(recipe, dataset, distances, tree, names), ties)


def _personal(assignment: Assignment, seed: str) -> Problem:
    """Of the first few draws that suit, the first with the fewest ties; or else the teacher's."""
    own, found = as_set(assignment), []
    for problem in _draws(assignment, own, seed):
        if not problem.ties:
            return problem
        found.append(problem)
        if len(found) == _DRAWS_COMPARED:
            best, found = min(found, key=lambda each: each.ties), []
            if _can_be_marked(assignment, best):
                return best
    return next((each for each in found if _can_be_marked(assignment, each)), own)


def _draws(assignment: Assignment, own: Problem, seed: str) -> Iterator[Problem]:
    """Those that can be clustered, and that keep what is good in the teacher's numbers."""
    wanted = _merits(own.clustering, assignment.height)
    version = assignment.document["version"]
    for table in islice(variants(own.table, seed, own.clustering.scale.top, version), _TRIES):
        if _DISTINCT in wanted and _has_equal_points(table):
            continue  # its tree would have a merge at height 0, so it need not be built
        try:
            problem = _problem(assignment, table)
        except InputError:
            continue
        if version > 1 and problem.clustering.dataset.id == own.clustering.dataset.id:
            continue
        if _merits(problem.clustering, assignment.height) >= wanted:
            yield problem


def _has_equal_points(table: DataTable) -> bool:
    if table.is_matrix:
        return False
    columns = table.measured
    return len({tuple(row[column] for column in columns) for row in table.rows}) < len(table.rows)


def _merits(clustering: Clustering, height: float | None) -> set[str]:
    step = 0 if height is None else clustering.cut_at_shown(height).step
    matrix = clustering.dataset.matrix
    merits = {
        _DISTINCT: clustering.tree.heights.min() > 0,
        "the cut passes through the tree": 0 < step < clustering.tree.n - 1,
        "no detour is shorter than the direct way": matrix is not None
        and np.all(key(matrix) <= key(matrix[:, :, None] + matrix[:, None])),
    }
    return {merit for merit, holds in merits.items() if holds}


def _can_be_marked(assignment: Assignment, problem: Problem) -> bool:
    """Merges are followed wherever they go, but a cut or a join is sought in every tree."""
    if problem.ties <= _FEW_TIES or not (assignment.asks_cut or assignment.join):
        return True
    distances, linkage = problem.clustering.distances, problem.clustering.tree.linkage
    return count_tied_trees(distances, linkage, _MOST_TREES) <= _MOST_TREES
