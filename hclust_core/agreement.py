"""How far two clusterings of the same observations agree."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Ints
from .assignment import best_pairs
from .errors import InputError
from .tree import Tree

_MOST_CELLS = 25_000_000


class CrossTable(NamedTuple):
    """Each labelling's sorted labels, and how many observations have each pair of them."""

    first: list[Any]
    second: list[Any]
    counts: Ints


def adjusted_rand_index(first: ArrayLike, second: ArrayLike) -> float:
    """1 when two (n,) labellings group alike, and about 0 when they agree only by chance.

    >>> adjusted_rand_index([1, 1, 2, 2], ["b", "b", "a", "a"])
    1.0
    """
    (_, a), (_, b) = _encode_both(first, second)
    in_a, in_b, in_both = _pairs_within(a), _pairs_within(b), _pairs_within(a * len(a) + b)
    if in_a == in_b == in_both:
        return 1.0
    by_chance = in_a * in_b / (len(a) * (len(a) - 1) // 2)
    return (in_both - by_chance) / ((in_a + in_b) / 2 - by_chance)


def cross_table(first: ArrayLike, second: ArrayLike) -> CrossTable:
    """Count the observations by their labels in two (n,) labellings. The first gives the rows.

    >>> table = cross_table([1, 1, 2, 2], ["b", "b", "a", "b"])
    >>> table.first, table.second, table.counts.tolist()
    ([1, 2], ['a', 'b'], [[0, 2], [1, 1]])
    """
    (rows, a), (columns, b) = _encode_both(first, second)
    if len(rows) * len(columns) > _MOST_CELLS:
        raise InputError(
            f"A table of {len(rows):,} by {len(columns):,} clusters is too large. Cut into fewer."
        )
    counts = np.bincount(a * len(columns) + b, minlength=len(rows) * len(columns))
    return CrossTable(rows, columns, counts.reshape(len(rows), len(columns)))


def best_matching(first: ArrayLike, second: ArrayLike) -> dict[Any, Any]:
    """Pair the first clusters with the second, one to one, to keep the most observations together.

    A cluster is left out if no partner remains with which it shares an observation.

    >>> best_matching([1, 1, 2, 2, 3], [2, 2, 1, 1, 1])
    {1: 2, 2: 1}
    """
    (rows, a), (columns, b) = _encode_both(first, second)
    cells, counts = np.unique(a * len(columns) + b, return_counts=True)
    pairs = best_pairs(cells // len(columns), cells % len(columns), counts)
    return {rows[i]: columns[j] for i, j in pairs}


def moved(first: ArrayLike, second: ArrayLike) -> Ints:
    """The rows whose second cluster is not the best match of their first.

    >>> moved([1, 1, 1, 2, 2], [2, 2, 1, 1, 1]).tolist()
    [2]
    """
    (_, a), (_, b) = _encode_both(first, second)
    partners = best_matching(a, b)
    return np.flatnonzero([partners.get(code, -1) for code in a.tolist()] != b)


def first_difference(trees: Sequence[Tree]) -> int | None:
    """The first merge, counted from 0, that the trees do not all make. None if there is none."""
    children = np.array([tree.children for tree in trees])
    differing = np.flatnonzero((children != children[0]).any(axis=(0, 2)))
    return int(differing[0]) if differing.size else None


def encode_labels(labelling: ArrayLike) -> tuple[list[Any], Ints]:
    """Return the sorted distinct labels of an (n,) labelling, and each entry's index among them.

    >>> labels, codes = encode_labels(["b", "a", "b"])
    >>> labels, codes.tolist()
    (['a', 'b'], [1, 0, 1])
    """
    if isinstance(labelling, list | tuple) and all(isinstance(label, str) for label in labelling):
        # An array of strings would pad every entry to the length of the longest.
        indices = {label: index for index, label in enumerate(sorted(set(labelling)))}
        return list(indices), np.array([indices[label] for label in labelling], dtype=np.intp)
    labels, codes = np.unique(np.asarray(labelling), return_inverse=True)
    return labels.tolist(), codes


def _encode_both(first: ArrayLike, second: ArrayLike) -> list[tuple[list[Any], Ints]]:
    encodings = [encode_labels(first), encode_labels(second)]
    (_, a), (_, b) = encodings
    if a.shape != b.shape:
        raise InputError(f"One labelling has {a.size} entries and the other has {b.size}.")
    return encodings


def _pairs_within(groups: Ints) -> int:
    sizes = np.unique(groups, return_counts=True)[1]
    return int((sizes * (sizes - 1) // 2).sum())
