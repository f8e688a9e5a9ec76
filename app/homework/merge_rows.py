"""Reading a record's merges past the rows that are blank, mistyped or repeated.

Such a row is replaced by a merge of the closest pair, so that the later rows can be marked.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from hclust_core import InputError
from hclust_core.hand.own_tree import follow_merges
from hclust_core.hand.workings import Pair
from hclust_core.marking import Written
from hclust_core.table import Table

from ..model.clustering import Clustering
from ..model.homework import Answers
from ..study.answers import read_pair, row
from ..text.typed_numbers import read_written
from .problem import Problem

NOT_ANSWERED = "Not answered."
WRONG_PAIR = "Another pair is closer."

_MAX_CANDIDATE_PAIRS = 10


class MergeRows(NamedTuple):
    """One interpretation of the rows of merges.

    Attributes:
        pairs: a pair of cluster ids for each row, up to the last row that is read.
        errors: for the index of each row that is not read, the reason.
    """

    pairs: Sequence[Pair]
    errors: Mapping[int, str]

    def count_errors_after(self, index: int) -> int:
        """Return how many rows after `index` are filled in but not read."""
        return sum(each > index and error != NOT_ANSWERED for each, error in self.errors.items())

    def truncate_at_first_error(self) -> MergeRows:
        """Return the interpretation that reads no row after the first one in `errors`."""
        return MergeRows(self.pairs[: min(self.errors, default=None)], self.errors)


def read_merge_rows(
    problem: Problem, answers: Answers, replacements: Mapping[int, Pair]
) -> MergeRows:
    """Read `answers`, with `replacements[index]` instead of the row at that index.

    Where the form numbers the observations, their names are accepted too.
    """
    namings = dict.fromkeys([problem.labels, problem.clustering.dataset.labels])
    candidates = (_read_rows(problem.clustering, each, answers, replacements) for each in namings)
    return min(candidates, key=lambda rows: len(rows.errors))


def iterate_alternatives(
    problem: Problem, answers: Answers, rows: MergeRows, index: int
) -> Iterator[MergeRows]:
    """Yield the other interpretations that replace the row at `index` and keep the earlier pairs.

    The replacement is closest at three significant digits, or else makes more later rows readable.
    If all the rows from `index` on are readable, they are the student's own tree, unless the height
    at `index` is that of the closest pair, and so shows a typing error.
    """
    clustering = problem.clustering
    earlier = {each: rows.pairs[each] for each in rows.errors if each < index}
    closest = _build_table(clustering, rows.pairs[:index]).closest_pairs(_MAX_CANDIDATE_PAIRS)
    error_count, expected = rows.count_errors_after(index), clustering.scale.of(closest[0].value)
    written = read_height(row(answers, index)[2], float(expected))
    if written and not (error_count or index in rows.errors or written.fits(float(expected))):
        return
    heights = [f"{clustering.scale.of(pair.value):.3g}" for pair in closest]
    for pair, height in zip(closest, heights, strict=True):
        is_tied = height == heights[0]
        if is_tied or error_count:
            other = read_merge_rows(problem, answers, earlier | {index: (pair.a, pair.b)})
            if other != rows and (is_tied or other.count_errors_after(index) < error_count):
                yield other


def read_height(text: str, expected: float) -> Written | None:
    """Return the number in `text`, or None if it has none. `expected` disambiguates "1,250"."""
    with suppress(InputError):
        return read_written(text, expected)
    return None


def _build_table(clustering: Clustering, pairs: Sequence[Pair]) -> Table:
    tree, _ = follow_merges(clustering.distances, clustering.tree.linkage, pairs)
    return Table(clustering.distances, tree, len(pairs))


def _read_rows(
    clustering: Clustering,
    labels: Sequence[str],
    answers: Answers,
    replacements: Mapping[int, Pair],
) -> MergeRows:
    n = len(labels)
    rows = [row(answers, index) for index in range(n - 1)]
    clusters = {index: [label] for index, label in enumerate(labels)}
    pairs: list[Pair] = []
    errors: dict[int, str] = {}
    replaced_names: dict[frozenset[str], int] = {}
    for index, (first, second, height) in enumerate(rows):
        names, pair = frozenset(map(_normalise_name, (first, second))), replacements.get(index)
        if not (first or second or height):
            errors[index] = NOT_ANSWERED
        elif first and second and names in replaced_names:
            errors[index] = f"It repeats merge {replaced_names[names] + 1}."
        else:
            try:
                typed_pair = read_pair(first, second, clusters)
            except InputError as error:
                errors[index] = str(error)
            else:
                if pair:
                    errors[index] = WRONG_PAIR
                pair = pair or typed_pair
        if index in errors:
            if not any(map(any, rows[index + 1 :])):
                errors |= dict.fromkeys(range(index + 1, n - 1), NOT_ANSWERED)
                break
            table = _build_table(clustering, pairs)
            expected = float(clustering.scale.of(table.tree.heights[index]))
            written = read_height(height, expected)
            # With the right height, the names are a typing error and not a guess at the order.
            if not (written and written.fits(expected)):
                replaced_names.setdefault(names, index)
            pair = pair or tuple(table.tree.children[index].tolist())
        assert pair
        pairs.append(pair)
        clusters[n + index] = clusters.pop(pair[0]) + clusters.pop(pair[1])
    while len(pairs) - 1 in errors:
        pairs.pop()
    return MergeRows(pairs, errors)


def _normalise_name(text: str) -> str:
    return " ".join(sorted(re.findall(r"\w+", text.casefold()))) or text
