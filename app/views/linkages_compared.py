"""The four main linkages on the same data, at the same step."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from hclust_core import LINKAGES, InputError
from hclust_core.agreement import adjusted_rand_index, first_difference
from hclust_core.arrays import Floats, Ints
from hclust_core.linkages import MAIN_LINKAGES
from hclust_core.working import merge_working, rivals

from ..model import cache
from ..model.clustering import Clustering, cluster
from ..model.positions import positions
from ..model.snapshot import Snapshot
from ..text.templating import render

_MOST_JOINS = 100
_MOST_POINTS = 400
_TREE_SIZE, _CLOUD_SIZE = (200, 70), (110, 80)


def content(snapshot: Snapshot) -> str:
    """The tab's HTML."""
    shown, step = snapshot.clustering, snapshot.cut.step
    compared, refused = [], []
    for name in MAIN_LINKAGES:
        recipe = replace(shown.recipe, linkage=name, ties=())
        try:
            compared.append(
                shown if name == shown.recipe.linkage else cluster(shown.dataset, recipe)
            )
        except InputError as error:
            refused.append(str(error))
    numbers = [each.tree.cut(k=snapshot.k) for each in compared]
    parting = first_difference([each.tree for each in compared])
    n = shown.tree.n
    found = snapshot.found_rows
    rows = np.concatenate([found, np.random.default_rng(0).permutation(n)[:_MOST_POINTS]]).astype(
        int
    )
    places = _fitted(positions(snapshot).xy[rows])
    return render(
        "tabs/linkages_compared.html",
        found="".join(places[: len(found)]),
        k=snapshot.k,
        current=shown.recipe.linkage,
        linkages=[LINKAGES[each.recipe.linkage] for each in compared],
        trees=[
            _small_tree(each, step, cut, found) for each, cut in zip(compared, numbers, strict=True)
        ],
        scatters=[_small_scatter(places, cut[rows]) for cut in numbers],
        dot=np.clip(30 / np.sqrt(len(rows)), 2, 5),
        agreement=[
            [adjusted_rand_index(a, b) for b in numbers[at:]]
            for at, a in enumerate(numbers[:-1], start=1)
        ],
        parting=parting,
        parting_k=n - 1 - (parting or 0),
        choices=_choices(compared, parting) if parting is not None else {},
        refused=refused,
        joins_shown=_MOST_JOINS if n - 1 > _MOST_JOINS else None,
        points_shown=_MOST_POINTS if n > _MOST_POINTS else None,
    )


def _choices(compared: list[Clustering], merge: int) -> dict[str, list[str]]:
    """The pairs that the linkages take at a merge, each with those that take it."""
    choices: dict[str, list[str]] = {}
    for each in compared:
        pair = " with ".join(each.names[child] for child in each.tree.layout.sides[merge])
        tied = cache.shared.get(("tied", each.key, merge), partial(_is_tied, each, merge))
        choices.setdefault(pair, []).append(each.tree.linkage.title + " (in a tie)" * tied)
    return choices


def _is_tied(clustering: Clustering, merge: int) -> bool:
    return bool(rivals(merge_working(clustering.distances, clustering.tree, merge), 1))


def _small_tree(
    clustering: Clustering, step: int, numbers: Ints, found: list[int]
) -> dict[str, Any]:
    """SVG paths by cluster number, with 0 for the merges to come. Each tree has its own scale."""
    tree, (width, height) = clustering.tree, _TREE_SIZE
    bend = np.sqrt if clustering.is_squashed else np.asarray
    top = bend(clustering.ruler.lines[-1])
    first = max(0, tree.n - 1 - _MOST_JOINS)
    x = (tree.layout.x + 0.5) / tree.n * width
    y = height * (
        1 - bend(np.concatenate([np.zeros(tree.n + first), clustering.heights[first:]])) / top
    )
    paths: dict[int, str] = {}
    for merge in range(first, tree.n - 1):
        (a, b), join = tree.layout.sides[merge], tree.n + merge
        number = int(numbers[tree.first_rows[join]]) if merge < step else 0
        path = f"M{x[a]:.1f} {y[a]:.1f}V{y[join]:.1f}H{x[b]:.1f}V{y[b]:.1f}"
        paths[number] = paths.get(number, "") + path
    root = clustering.shown_heights[-1]
    line = height * (1 - bend(clustering.ruler.lines[step]) / top)
    return {
        "paths": paths,
        "line": round(float(line), 1),
        "root": root,
        "is_stretched": clustering.is_squashed,
        "found": "".join(f"M{x[row]:.1f} {height}h0" for row in found),
    }


def _fitted(xy: Floats) -> list[str]:
    """Each point as an SVG dot, with one scale for both axes."""
    size = np.array(_CLOUD_SIZE)
    low, high = xy.min(axis=0), xy.max(axis=0)
    unit = ((high - low) / (size - 10)).max() or 1
    places = (xy - (low + high) / 2) / unit * [1, -1] + size / 2
    return [f"M{x:.1f} {y:.1f}h0" for x, y in places.tolist()]


def _small_scatter(dots: list[str], numbers: Ints) -> dict[int, str]:
    paths: dict[int, str] = {}
    for dot, number in zip(dots, numbers.tolist(), strict=True):
        paths[number] = paths.get(number, "") + dot
    return paths
