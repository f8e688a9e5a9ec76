"""Code that repeats a clustering with SciPy."""

from hclust_core import METRICS, TRANSFORMS
from hclust_core.spelling import python_lines

from ..model.clustering import Clustering, Cut
from ..text.wording import exact
from . import snippets


def python_snippet(clustering: Clustering, cut: Cut) -> str:
    """A script that leaves `heights` and `clusters`."""
    is_matrix = clustering.dataset.points is None
    lines = [
        *(["import csv", ""] if snippets.needs_data_file(clustering) else []),
        "import numpy as np",
        "from scipy.cluster.hierarchy import fcluster, linkage",
        f"from scipy.spatial.distance import {'squareform' if is_matrix else 'pdist'}",
        "",
        *_data(clustering),
        *(["d = squareform(X)"] if is_matrix else _distances(clustering)),
        *(["d = np.sqrt(d)"] if clustering.recipe.root_distances else []),
        "",
        *snippets.tie_comment(clustering, cut, "SciPy"),
        *snippets.linkage_comment(clustering),
        *_tree(clustering),
        "",
        "# Cutting by merge order gives k clusters even where heights tie or fall.",
        "# SciPy numbers the clusters in its own way.",
        f"k = {clustering.tree.n - cut.step}",
        'clusters = fcluster(Z, len(Z) - k, "monocrit", monocrit=np.arange(len(Z), dtype=float))',
        "print(heights)",
        "print(*zip(labels, clusters.tolist()))" if clustering.dataset.names else "print(clusters)",
    ]
    return "\n".join(lines) + "\n"


def _tree(clustering: Clustering) -> list[str]:
    call = clustering.tree.linkage.in_scipy
    if not call:
        rows = [f"[{', '.join(map(exact, row))}]" for row in clustering.tree.to_scipy()]
        made = [
            snippets.given_merges(clustering, "SciPy"),
            f"Z = np.array([{snippets.wrapped(rows)}], dtype=float)",
        ]
    elif call.power == 1:
        made = [f'Z = linkage(d, "{call.method}")']
    else:
        made = [
            f'Z = linkage(d ** {call.power:g}, "{call.method}")',
            f"Z[:, 2] **= {1 / call.power:g}  # back to the units of the distances",
        ]
    return [*made, f"heights = {clustering.scale.code.format(h='Z[:, 2]')}"]


def _data(clustering: Clustering) -> list[str]:
    if snippets.needs_data_file(clustering):
        cells = '[cell or "nan" for cell in row[1:]]' if clustering.dataset.gaps else "row[1:]"
        return [
            'with open("data.csv", encoding="utf-8-sig", newline="") as file:',
            "    headings, *rows = csv.reader(file)",
            """labels = [row[0].removeprefix("'") for row in rows]""",
            f"X = np.array([{cells} for row in rows], dtype=float)",
        ]
    names = clustering.dataset.names
    rows = [f"[{row}]" for row in snippets.inline_rows(clustering, "np.nan")]
    per_line = int(clustering.dataset.points is None)
    return [
        *([f"labels = [{snippets.wrapped([repr(name) for name in names])}]"] if names else []),
        f"X = np.array([{snippets.wrapped(rows, per_line)}], dtype=float)",
    ]


def _distances(clustering: Clustering) -> list[str]:
    dataset, recipe = clustering.dataset, clustering.recipe
    transform = [f"X = {TRANSFORMS[recipe.transform].python}"] if recipe.transform else []
    preparing = [*transform, *_scaling(clustering)] if dataset.amounts else []
    if snippets.sets_codes_aside(clustering):
        coded = list(dataset.categories)
        preparing = [
            f"codes, X = X[:, {coded}], np.delete(X, {coded}, axis=1)  # spare the categories",
            *preparing,
            "X = np.column_stack([X, codes])",
        ]
    columns = snippets.coded_columns(clustering)
    return [*preparing, *python_lines(METRICS[recipe.metric], bool(dataset.gaps), columns)]


def _scaling(clustering: Clustering) -> list[str]:
    if not clustering.recipe.standardise:
        return []
    if clustering.dataset.gaps:
        return [
            "X = X - np.nanmin(X, axis=0)  # so that a constant column is exactly 0, and stays so",
            "spreads = np.nanstd(X, axis=0, ddof=1)",
            "X = (X - np.nanmean(X, axis=0)) / np.where(spreads > 0, spreads, 1)",
        ]
    if not snippets.needs_careful_scaling(clustering):
        return ["X = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)"]
    return [
        "X = X - X[0]  # so that a constant column is exactly 0, and stays so",
        "X = (X - X.mean(axis=0)) / np.where(X.any(axis=0), X.std(axis=0, ddof=1), 1)",
    ]
