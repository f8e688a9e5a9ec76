"""Code that repeats a clustering in R."""

import re

import numpy as np

from hclust_core import METRICS, TRANSFORMS
from hclust_core.spelling import r_lines

from ..model.clustering import Clustering, Cut
from ..text.wording import exact
from . import snippets


def r_snippet(clustering: Clustering, cut: Cut) -> str:
    """A script that leaves `heights` and `clusters`."""
    lines = [
        *_data(clustering),
        *(["d <- as.dist(x)"] if clustering.dataset.points is None else _distances(clustering)),
        *(["d <- sqrt(d)"] if clustering.recipe.root_distances else []),
        "",
        *snippets.tie_comment(clustering, cut, "R"),
        *snippets.linkage_comment(clustering),
        *_tree(clustering),
        "",
        "# R numbers the clusters in its own way.",
        f"clusters <- cutree(tree, k = {clustering.tree.n - cut.step})",
        "print(heights)",
        "print(setNames(clusters, labels))" if clustering.dataset.names else "print(clusters)",
    ]
    return "\n".join(lines) + "\n"


def _data(clustering: Clustering) -> list[str]:
    if snippets.needs_data_file(clustering):
        return [
            'cells <- read.csv("data.csv", colClasses = "character", na.strings = character(),',
            '                  check.names = FALSE, encoding = "UTF-8")',
            """labels <- sub("^'", "", cells[[1]])""",
            "x <- sapply(cells[-1], as.numeric)",
        ]
    dataset = clustering.dataset
    names = [_string(name) for name in dataset.names or ()]
    per_line = 0 if len(dataset.features) == 1 else 1
    rows = snippets.wrapped(snippets.inline_rows(clustering, "NA"), per_line)
    return [
        *([f"labels <- c({snippets.wrapped(names)})"] if names else []),
        f"x <- matrix(c({rows}), nrow = {dataset.n}, byrow = TRUE)",
    ]


def _distances(clustering: Clustering) -> list[str]:
    dataset, recipe = clustering.dataset, clustering.recipe
    transform = [f"x <- {TRANSFORMS[recipe.transform].r}"] if recipe.transform else []
    preparing = [*transform, *_scaling(clustering)] if dataset.amounts else []
    if snippets.sets_codes_aside(clustering):
        coded = f"c({', '.join(str(at + 1) for at in dataset.categories)})"
        preparing = [
            f"codes <- x[, {coded}]  # spare the categories",
            f"x <- x[, -{coded}, drop = FALSE]",
            *preparing,
            "x <- cbind(x, codes)",
        ]
    columns = snippets.coded_columns(clustering)
    return [*preparing, *r_lines(METRICS[recipe.metric], bool(dataset.gaps), columns)]


def _scaling(clustering: Clustering) -> list[str]:
    if not clustering.recipe.standardise:
        return []
    if not snippets.needs_careful_scaling(clustering):
        return ["x <- scale(x)"]
    if clustering.dataset.gaps:
        return [
            "known <- !is.na(x)",
            "x <- scale(sweep(x, 2, apply(x, 2, min, na.rm = TRUE)))",
            "x[known & is.na(x)] <- 0  # a constant column",
        ]
    return ["x <- scale(sweep(x, 2, x[1, ]))", "x[is.nan(x)] <- 0  # a constant column"]


def _tree(clustering: Clustering) -> list[str]:
    call, heights = clustering.tree.linkage.in_r, "tree$height"
    if not call:
        made = _given_tree(clustering)
    elif call.power == 1:
        made = [f'tree <- hclust(d, "{call.method}")']
    elif call.power == 2:
        made = [f'tree <- hclust(d^2, "{call.method}")  # this method needs squared distances']
        heights = "sqrt(tree$height)"
    else:
        made = [f'tree <- hclust(d^{call.power:g}, "{call.method}")']
        heights = f"(tree$height^(1 / {call.power:g}))"
    return [*made, f"heights <- {clustering.scale.code.format(h=heights).replace(' ** ', '^')}"]


def _given_tree(clustering: Clustering) -> list[str]:
    tree = clustering.tree
    # R counts observations down from -1, and merges up from 1.
    ids = np.where(tree.children < tree.n, -tree.children - 1, tree.children - tree.n + 1)
    pairs = snippets.wrapped([f"{a}, {b}" for a, b in ids.tolist()])
    heights = snippets.wrapped([*map(exact, tree.to_scipy()[:, 2])])
    return [
        snippets.given_merges(clustering, "R"),
        f"tree <- list(merge = matrix(c({pairs}), ncol = 2, byrow = TRUE), height = c({heights}))",
    ]


def _string(text: str) -> str:
    """A literal in ASCII, which means the same in every locale. R's strings cannot hold NUL."""
    escaped = re.sub(r'["\\]', r"\\\g<0>", text.replace("\0", ""))
    return '"' + re.sub(r"[^ -~]", lambda found: f"\\U{{{ord(found[0]):x}}}", escaped) + '"'
