"""The clustering on screen beside another: one that was pinned, or k-means."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from urllib.parse import parse_qsl, urlencode

import numpy as np

from hclust_core import METRICS, InputError
from hclust_core.agreement import best_matching
from hclust_core.arrays import Ints
from hclust_core.kmeans import kmeans
from hclust_core.profiles import sums_of_squares

from ..data.examples import EXAMPLES
from ..model import cache
from ..model.address import read_address, write_address
from ..model.clustering import Clustering, cluster, load_example, suited
from ..model.settings import Display
from ..model.snapshot import Snapshot
from ..text.names import shorten
from ..text.wording import count, listing

SEED = 1
MOST_MEANS = 50
_MOST_NAMED = 3
PIN = "pin"
"""The topic under which a pin of the visitor's own data is kept among their answers."""


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two ways of clustering the same observations.

    Attributes:
        settings: how the other clustering was made.
        rows: the observations on screen that it has too.
        ours, theirs: the two cluster numbers of each of those. As `comparison` returns them, a
            cluster of theirs has the number of its match on screen, or else a free number.
        gone: how many observations it has that are not on screen.
        squares: the two sums of squares within clusters, for k-means.
    """

    settings: list[str]
    rows: Ints
    ours: Ints
    theirs: Ints
    squares: tuple[float, float] | None = None
    gone: int = 0

    @cached_property
    def moved(self) -> Ints:
        """The places in `rows` of those that are not in their cluster's best match."""
        return np.flatnonzero(self.ours != self.theirs)


def settings_of(clustering: Clustering) -> str:
    """How a tree was made, in a few words."""
    return ", ".join(_choices(clustering))


def _choices(clustering: Clustering) -> list[str]:
    linkage = f"{clustering.tree.linkage.title} linkage"
    if clustering.dataset.features:
        plain = [] if METRICS[clustering.recipe.metric].rescale else ["unscaled"]
        scaling = [listing(clustering.prepared)] if clustering.prepared else plain
        return [linkage, clustering.distance_name, *scaling]
    return [linkage] + [clustering.distance_name] * clustering.recipe.root_distances


def described(clustering: Clustering, k: int) -> list[str]:
    """What can tell one clustering of some data from another, a few words for each choice."""
    features = [shorten(each) for each in clustering.dataset.features]
    columns = listing(features) if len(features) <= _MOST_NAMED else count(len(features), "feature")
    is_plain_matrix = not (features or clustering.recipe.root_distances)
    given = [f"on {columns}"] * bool(features) + ["distances as given"] * is_plain_matrix
    return [*_choices(clustering), *given, f"K = {k:,}"]


def pin_of(snapshot: Snapshot) -> tuple[str, Mapping[str, str]]:
    """The pin for the address, and the clusters themselves, which outlive a change of columns."""
    clustering, k = snapshot.clustering, snapshot.k
    settings = write_address(clustering, Display(), clustering.cut_into(k)).removeprefix("?")
    pin = f"{settings}&of={clustering.dataset.id[:8]}"
    kept = {
        "pin": pin,
        "pinned": json.dumps(described(clustering, k)),
        "pinned rows": json.dumps(clustering.dataset.row_keys),
        "pinned clusters": ".".join(map(str, clustering.tree.cut(k=k).tolist())),
    }
    return pin, kept if snapshot.shown_own else {}


def comparison(snapshot: Snapshot) -> Comparison | None:
    """With the other side that the visitor chose. None if that is a pin, and there is none."""
    result = _compare(snapshot)
    return result and replace(result, theirs=_renumber_by_match(result))


def _renumber_by_match(result: Comparison) -> Ints:
    """Return `result.theirs` renumbered so that equal numbers mean that a row has not moved."""
    numbers = {other: shown for shown, other in best_matching(result.ours, result.theirs).items()}
    unmatched = sorted(set(result.theirs.tolist()) - numbers.keys())
    # A cluster on screen that has no match shares no row with these, so its number is free.
    free_numbers = sorted(set(range(1, len(numbers) + len(unmatched) + 1)) - set(numbers.values()))
    numbers |= dict(zip(unmatched, free_numbers, strict=False))
    return np.array([numbers[other] for other in result.theirs.tolist()])


def _compare(snapshot: Snapshot) -> Comparison | None:
    ours = snapshot.clustering.tree.cut(k=snapshot.k)
    if snapshot.display.against == "kmeans":
        return _with_kmeans(snapshot.clustering, ours)
    if not snapshot.display.pin:
        return None
    if snapshot.answers.get("pin") == snapshot.display.pin:
        return _with_kept_pin(snapshot, ours)
    return _with_pinned_settings(snapshot, ours)


def _with_kmeans(clustering: Clustering, ours: Ints) -> Comparison:
    points, k = clustering.distances.points, int(ours.max())
    if points is None:
        raise InputError("K-means takes the means of features, and these data are only distances.")
    if not clustering.dataset.is_plain:
        raise InputError("K-means takes means, so it needs a number in every cell.")
    if k > MOST_MEANS:
        raise InputError(f"K-means is tried here for K up to {MOST_MEANS}.")
    found = cache.shared.get(
        ("k-means", clustering.features_key, k), lambda: kmeans(points, k, SEED)
    )
    squares = sums_of_squares(points, clustering.tree, k)[k], found.sum_of_squares
    _linkage, _distance, *shared = described(clustering, k)
    return Comparison(
        [f"seed {SEED}", *shared], np.arange(len(ours)), ours, found.clusters, squares
    )


def _with_kept_pin(snapshot: Snapshot, ours: Ints) -> Comparison | None:
    kept = snapshot.answers
    theirs = np.array(kept["pinned clusters"].split("."), int)
    return _row_by_row(
        snapshot, ours, json.loads(kept["pinned"]), json.loads(kept["pinned rows"]), theirs
    )


def _with_pinned_settings(snapshot: Snapshot, ours: Ints) -> Comparison | None:
    """An example can be clustered again, even after it has been edited."""
    shown, pin = snapshot.clustering, snapshot.display.pin
    given = dict(parse_qsl(pin))
    if given.get("data") in EXAMPLES and snapshot.shown_own:
        address = read_address(pin)
        dataset = load_example(address.recipe)
    else:  # a link calls any data of the visitor's their own
        query = urlencode(given | {"data": shown.recipe.data})
        address, dataset = read_address(query, snapshot.own), shown.dataset
    if not dataset.id.startswith(given.get("of", "")):
        return None
    other = cluster(dataset, suited(dataset, address.recipe)[0])
    k = other.tree.n - address.cut_in(other).step
    return _row_by_row(snapshot, ours, described(other, k), dataset.row_keys, other.tree.cut(k=k))


def _row_by_row(
    snapshot: Snapshot, ours: Ints, settings: list[str], keys: Sequence[str], theirs: Ints
) -> Comparison | None:
    """Over the observations that both sides have."""
    shown = snapshot.clustering.dataset.row_keys
    pinned = dict(zip(keys, theirs.tolist(), strict=True))
    rows = np.flatnonzero([key in pinned for key in shown])
    matched = np.array([pinned[shown[row]] for row in rows])
    return (
        Comparison(settings, rows, ours[rows], matched, gone=len(keys) - len(rows))
        if len(rows) > 1
        else None
    )
