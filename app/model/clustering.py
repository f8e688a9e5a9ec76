"""A dataset with its tree, as the page shows them, and the cuts of that tree."""

import heapq
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hclust_core import (
    METRICS,
    TRANSFORMS,
    Distances,
    InputError,
    Scale,
    Tree,
    build_tree,
    direct_method,
)
from hclust_core.arrays import Floats, Ints
from hclust_core.checks import MAX_TABLE_ROWS
from hclust_core.ruler import Ruler
from hclust_core.table import Pair
from hclust_core.ties import classify_tie_effects
from hclust_core.working import Working

from ..data.examples import EXAMPLES
from ..reading.dataset import Dataset
from ..text.names import cluster_names, cluster_titles
from . import cache
from .settings import Recipe

MOST_FOR_TIE_CHOICES = 300  # another pair means the direct method, which takes cubic time
MOST_HELD = 5000  # a table of all their distances takes 200 MB for as long as it is shown
_DOMINANT_SHARE = 0.85
_MOST_BY_HAND = 8  # such a tree keeps the even axis of a textbook


@dataclass(frozen=True)
class Cut:
    """A step, and its line's height in the drawing. Ties leave steps that no height selects."""

    step: int
    height: float
    by_line: bool = False


@dataclass(frozen=True, eq=False)
class Clustering:
    """A dataset and its tree, with the heights on the scale that the recipe chose.

    While the merges to come are hidden, the tree `stands_in` for the one with this key, and is
    true up to this step.
    """

    recipe: Recipe
    dataset: Dataset
    distances: Distances
    tree: Tree
    names: list[str]
    stands_in: tuple[Hashable, int] | None = None

    @cached_property
    def scale(self) -> Scale:
        """The recipe's scale if this linkage has it, and otherwise the linkage's own."""
        scale = self.tree.linkage.scale(self.recipe.scale, self.recipe.top)
        return scale if self._allows(scale) else self.tree.linkage.scale()

    @property
    def scales(self) -> list[Scale]:
        """Every scale on which these heights can be given."""
        linkage = self.tree.linkage
        return [
            linkage.scale(each.name, self.recipe.top)
            for each in linkage.scales
            if self._allows(each)
        ]

    def _allows(self, scale: Scale) -> bool:
        """The root of a distance no longer leads back to the similarity that it came from."""
        return not (scale.falls and self.recipe.root_distances)

    @property
    def prepared(self) -> list[str]:
        """What was done to the values, in order: "log-transformed", "standardised"."""
        transform = TRANSFORMS.get(self.recipe.transform)
        return ([transform.done] if transform else []) + ["standardised"] * self.recipe.standardise

    @property
    def distance_name(self) -> str:
        """Such as "square-rooted Bray–Curtis distance"."""
        name = (
            f"{METRICS[self.recipe.metric].title} distance"
            if self.dataset.features
            else "distances"
        )
        return "square-rooted " * self.recipe.root_distances + name

    @cached_property
    def heights(self) -> Floats:
        """(n-1,) each merge's height as it is drawn, rising from 0."""
        return self.scale.drawn(self.tree.heights)

    @cached_property
    def shown_heights(self) -> Floats:
        """(n-1,) each merge's height as it is written. Similarities fall towards the root."""
        return self.scale.shown(self.heights)

    def shown(self, height: float) -> float:
        """The number that is written for a height in the drawing."""
        return float(self.scale.shown(height))

    @cached_property
    def ruler(self) -> Ruler:
        """The translation between drawn heights and steps."""
        return Ruler(self.heights)

    @property
    def key(self) -> Hashable:
        """Names this tree in the cache."""
        return self.stands_in or tree_key(self.dataset, self.recipe)

    @property
    def real_key(self) -> Hashable:
        """The key of this tree, or of the one that it stands in for."""
        return self.stands_in[0] if self.stands_in else self.key

    @property
    def features_key(self) -> Hashable:
        """Names what the pictures show: the prepared features, or failing those the distances."""
        if self.dataset.categories or not self.dataset.features:
            return self.dataset.id, *self.recipe.measure
        return self.dataset.id, self.recipe.transform, self.recipe.standardise

    @property
    def titles(self) -> list[str]:
        """By id, what the page calls each cluster. A stand-in's numbers would not last."""
        if self.stands_in:
            return self.names
        return cache.shared.get(("titles", self.key), lambda: cluster_titles(self.tree, self.names))

    @property
    def numbers(self) -> Ints:
        """By id, each cluster's number. The real ones come from the root, so they are secret."""
        return (
            _numbers_so_far(self.tree, self.stands_in[1]) if self.stands_in else self.tree.numbers
        )

    @property
    def is_squashed(self) -> bool:
        """Whether the heights grow as the distances' squares, which flattens the early merges."""
        linkage = self.tree.linkage
        near, far = self.scale.drawn(linkage.height(linkage.entry([1.0, 2.0])))
        return bool(far > 3 * near) and self.tree.n > _MOST_BY_HAND

    @property
    def ties_key(self) -> Hashable:
        """Names in the cache the result of `get_tie_effects`."""
        return "ties", self.key

    def get_tie_effects(self) -> NDArray[np.uint8]:
        """Return, by step, the `TieEffect` on the clusters. It can be slow until it is cached."""
        if self.stands_in:
            return np.zeros(self.tree.n, dtype=np.uint8)
        return cache.shared.get(
            self.ties_key, lambda: classify_tie_effects(self.distances, self.tree)
        )

    @property
    def dominant_feature(self) -> tuple[str, float] | None:
        """The feature whose scale all but decides the distances, and its share of the variance."""
        is_drawn_to_scale = self.recipe.n > 0
        if self.prepared or is_drawn_to_scale or not METRICS[self.recipe.metric].convex:
            return None
        shares = self.dataset.variance_shares
        if np.count_nonzero(shares) < 2 or shares.max() < _DOMINANT_SHARE:
            return None
        return self.dataset.features[shares.argmax()], float(shares.max())

    def deciding_pair(self, working: Working) -> Pair:
        """The rows that decide single or complete linkage. Both the panel and the plots ask."""
        lowest = self.tree.linkage.pool is np.minimum
        # By members and not by ids, which a student's own side of a tie gives to other clusters.
        members = tuple(hash(rows.tobytes()) for rows in working.members)
        return cache.shared.get(
            ("deciding pair", self.key, members),
            lambda: working.closest if lowest else working.farthest,
        )

    def cut_at_step(self, step: int) -> Cut:
        """The cut after this many merges."""
        return Cut(step, float(self.ruler.lines[step]))

    def cut_at_height(self, height: float) -> Cut:
        """The cut by a line at this height in the drawing."""
        return Cut(self.ruler.step_at(height), height, by_line=True)

    def cut_at_shown(self, number: float) -> Cut:
        """The cut at a number on the scale shown. Beyond the leaves, its height is negative."""
        return self.cut_at_height(float(self.scale.drawn_at(number)))

    def cut_into(self, k: int) -> Cut:
        """The cut into k clusters, or into as many as there are observations."""
        return self.cut_at_step(max(self.tree.n - k, 0))


def _numbers_so_far(tree: Tree, step: int) -> Ints:
    """A lone observation has 0. A cluster keeps its larger part's number, or takes a free one."""
    numbers, sizes = [0] * (2 * tree.n - 1), tree.sizes.tolist()
    free = list(range(1, tree.n + 1))
    for merge, pair in enumerate(tree.children[:step].tolist()):
        larger, smaller = (numbers[each] for each in sorted(pair, key=lambda id_: -sizes[id_]))
        if smaller:
            heapq.heappush(free, smaller)
        numbers[tree.n + merge] = larger or heapq.heappop(free)
    return np.array(numbers)


def _get_example_key(recipe: Recipe) -> Hashable:
    return "example", recipe.data, recipe.n, recipe.seed


def _get_distances_key(dataset: Dataset, recipe: Recipe) -> Hashable:
    return "distances", dataset.id, recipe.measure


def load_example(recipe: Recipe) -> Dataset:
    """The example that the recipe names, at its size and seed."""
    return cache.shared.get(
        _get_example_key(recipe), lambda: EXAMPLES[recipe.data].load(recipe.n, recipe.seed)
    )


def tree_key(dataset: Dataset, recipe: Recipe) -> Hashable:
    """Names in the cache the tree that a recipe gives."""
    rule = recipe.linkage, recipe.assume_euclidean
    return "tree", dataset.id, recipe.measure, rule, recipe.ties


def measured(
    dataset: Dataset, recipe: Recipe, progress: Callable[[float], None] | None = None
) -> Distances:
    """The distances that a recipe gives."""
    return cache.shared.get(
        _get_distances_key(dataset, recipe),
        lambda: dataset.distances(
            recipe.metric,
            transform=recipe.transform,
            standardised=recipe.standardise,
            root=recipe.root_distances,
            progress=progress,
        ),
    )


def needs_distance_table(dataset: Dataset, recipe: Recipe) -> bool:
    """Return whether the distances are computed from points into an (n, n) table, and kept."""
    return dataset.points is not None and bool(dataset.gaps or recipe.root_distances)


def is_cached(dataset: Dataset, recipe: Recipe) -> bool:
    """Return whether `cluster` would find both the distances and the tree in the cache."""
    keys = _get_distances_key(dataset, recipe), tree_key(dataset, recipe)
    return all(key in cache.shared for key in keys)


def check_memory_budget(owner: object, dataset: Dataset, recipe: Recipe) -> None:
    """Raise `MemoryBudgetError` before computing a distance table that `owner` could not pin."""
    if needs_distance_table(dataset, recipe) and dataset.n <= MOST_HELD:
        cache.shared.check_can_pin(owner, _get_distances_key(dataset, recipe), 8 * dataset.n**2)


def pin_clustering(owner: object, clustering: Clustering) -> None:
    """Count what `clustering` keeps alive against the budget, for as long as `owner` shows it."""
    dataset, recipe = clustering.dataset, clustering.recipe
    results: dict[Hashable, object] = {
        _get_distances_key(dataset, recipe): clustering.distances,
        clustering.key: (clustering.tree, clustering.names),
    }
    if recipe.data in EXAMPLES:  # a visitor's own data are reserved instead
        results[_get_example_key(recipe)] = dataset
    cache.shared.pin(owner, results)


def suited(
    dataset: Dataset, recipe: Recipe, progress: Callable[[float], None] | None = None
) -> tuple[Recipe, str]:
    """The recipe without what these data do not allow, and the reason if the linkage had to go."""
    if dataset.points is None:
        recipe = replace(recipe, transform="", standardise=False, metric=Recipe.metric)
    elif dataset.n > MOST_HELD and needs_distance_table(dataset, recipe):
        what = "Missing cells can be passed over" if dataset.gaps else "Square roots can be taken"
        raise InputError(
            f"{what} for up to {MOST_HELD:,} observations here, "
            f"and {MAX_TABLE_ROWS:,} on the command line."
        )
    distances = measured(dataset, recipe, progress)
    _ = distances.not_euclidean  # the linkage buttons ask, and must not wait for the answer
    try:
        distances.checked_linkage(recipe.linkage, assume_euclidean=recipe.assume_euclidean)
    except InputError as error:
        return replace(
            recipe, linkage=Recipe.linkage, ties=()
        ), f"{error} This is {Recipe.linkage} linkage instead."
    return recipe, ""


def cluster(
    dataset: Dataset, recipe: Recipe, progress: Callable[[float], None] | None = None
) -> Clustering:
    """Cluster by the recipe, reusing whatever has been computed before."""

    distances = measured(dataset, recipe)

    def build() -> tuple[Tree, list[str]]:
        if recipe.ties:
            tree = _with_tie_choices(distances, recipe)
        else:
            tree = build_tree(
                distances, recipe.linkage, progress, assume_euclidean=recipe.assume_euclidean
            )
        return tree, cluster_names(tree, dataset.labels)

    return Clustering(
        recipe, dataset, distances, *cache.shared.get(tree_key(dataset, recipe), build)
    )


def _with_tie_choices(distances: Distances, recipe: Recipe) -> Tree:
    if distances.n > MOST_FOR_TIE_CHOICES:
        raise InputError(f"Ties can be chosen among {MOST_FOR_TIE_CHOICES} observations at most.")
    choices = recipe.tie_choices
    tree, _ = direct_method(
        distances, recipe.linkage, prefer=choices, assume_euclidean=recipe.assume_euclidean
    )
    for merge, pair in choices.items():
        if merge not in range(tree.n - 1) or sorted(pair) != tree.children[merge].tolist():
            raise InputError(f"The pair chosen for merge {merge + 1} is not among the closest.")
    return tree
