"""Reading the merges that a student writes in a form."""

from collections.abc import Iterator, Mapping, Sequence

from hclust_core import InputError
from hclust_core.marking import Attempt

from ..text.names import shorten
from ..text.typed_numbers import read_written
from .naming import clusters_named


def row(fields: Mapping[str, str], merge: int) -> list[str]:
    """The two clusters and the height of a merge, from the fields a1, b1, height1, a2…"""
    return [fields.get(f"{part}{merge + 1}", "").strip() for part in ("a", "b", "height")]


def read_pair(first: str, second: str, clusters: Mapping[int, Sequence[str]]) -> tuple[int, int]:
    """Return the ids of the two different `clusters` that `first` and `second` name."""
    if not (first and second):
        raise InputError("Name both clusters.")
    a = clusters_named(first, clusters)[0]
    b = next((each for each in clusters_named(second, clusters) if each != a), None)
    if b is None:
        raise InputError(f"“{shorten(first)}” and “{shorten(second)}” are already one cluster.")
    return a, b


def attempts(
    labels: Sequence[str], fields: Mapping[str, str], expected: Sequence[float] = ()
) -> Iterator[Attempt]:
    """The merges up to the last row that is filled in. The `expected` heights settle "1,250"."""
    n = len(labels)
    rows = [row(fields, merge) for merge in range(n - 1)]
    while rows and not any(rows[-1]):
        rows.pop()
    clusters = {each: [label] for each, label in enumerate(labels)}
    for merge, (first, second, height) in enumerate(rows):
        try:
            a, b = read_pair(first, second, clusters)
            near = expected[merge] if expected else None
            attempt = Attempt(a, b, read_written(height, near) if height else None)
        except InputError as error:
            raise InputError(f"Merge {merge + 1}: {error}") from None
        clusters[n + merge] = clusters.pop(a) + clusters.pop(b)
        yield attempt
