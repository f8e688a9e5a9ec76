"""What the Python and R snippets share: their data, and what they say about ties."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from textwrap import wrap

import numpy as np

from ..model.clustering import Clustering, Cut
from ..reading import table_of_dataset
from ..text.wording import TIE_VERBS, exact
from .cells import as_csv, guarded

_MOST_VALUES_INLINE = 200
_LINE_WIDTH = 84


def needs_data_file(clustering: Clustering) -> bool:
    """Whether the snippets read `data.csv` instead of holding the data."""
    return clustering.dataset.values.size > _MOST_VALUES_INLINE


def data_csv(clustering: Clustering) -> str:
    """The labels, then the features as given, with categories coded, or else the distances."""
    dataset = clustering.dataset
    table = table_of_dataset(replace(dataset, names=dataset.labels, classes=None, categories={}))
    headings = map(_label if table.is_matrix else guarded, table.headings[1:])
    rows = ([_label(name), *row] for name, *row in table.rows)
    return as_csv(chain([["name", *headings]], rows))


def _label(text: str) -> str:
    """The snippets take one apostrophe off the front, so a label's own needs another."""
    return f"'{text}" if text.startswith("'") else guarded(text)


def inline_rows(clustering: Clustering, missing: str) -> list[str]:
    """Each observation's values, with commas between them."""
    rows = clustering.dataset.values.tolist()
    return [", ".join(missing if math.isnan(x) else exact(x) for x in row) for row in rows]


def sets_codes_aside(clustering: Clustering) -> bool:
    """Whether some columns hold categories, which must be spared what is done to the others."""
    return bool(
        clustering.dataset.categories and clustering.dataset.amounts and clustering.prepared
    )


def coded_columns(clustering: Clustering) -> list[int]:
    """Where the categories are when the distances are measured. Set aside, they come back last."""
    dataset = clustering.dataset
    last = range(len(dataset.amounts), len(dataset.features))
    return list(last if sets_codes_aside(clustering) else dataset.categories)


def wrapped(items: Sequence[str], per_line: int = 0) -> str:
    """The items of a list in code, on indented lines. By default each holds as many as fit."""
    per_line = per_line or max(1, _LINE_WIDTH // (max(map(len, items)) + 2))
    lines = (", ".join(items[at : at + per_line]) for at in range(0, len(items), per_line))
    return "\n    " + ",\n    ".join(lines) + "\n"


def needs_careful_scaling(clustering: Clustering) -> bool:
    """Whether round-off in a mean would show: in a constant column, or as a false non-zero."""
    assert clustering.distances.points is not None
    constant = ~np.nan_to_num(clustering.distances.points).any(axis=0)
    return bool(constant.any()) or clustering.recipe.metric == "jaccard"


def linkage_comment(clustering: Clustering) -> list[str]:
    """Lines on how the linkage differs from one that it may be taken for."""
    return [
        f"# {line}" for line in wrap(clustering.tree.linkage.note.replace("’", "'"), _LINE_WIDTH)
    ]


def given_merges(clustering: Clustering, program: str) -> str:
    """The comment above a tree that a program cannot make, and is given."""
    title = clustering.tree.linkage.title
    return f"# {program} has no {title} linkage, so these are the app's merges."


def tie_comment(clustering: Clustering, cut: Cut, program: str) -> list[str]:
    """Lines of warning, if another way of taking the ties would show in the result."""
    tie_effects = clustering.get_tie_effects()
    if verb := TIE_VERBS[tie_effects[cut.step]]:
        finding, effect = f"Ties {verb} these clusters.", "heights and clusters"
    elif verb := TIE_VERBS[tie_effects.max()]:
        finding, effect = f"Ties {verb} other cuts of this tree.", "heights"
    else:
        return []
    return [
        f"# {finding} At a tie, {program} may take another, equally close pair,",
        f"# and its {effect} may then differ from the app's.",
    ]
