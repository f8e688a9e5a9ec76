"""Every number in every built-in lesson, in reading order, from SciPy or hand arithmetic.

Only the examples' raw data come from the app. An observation's numeric label counts as a number.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import comb, dist

import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import braycurtis, euclidean
from scipy.stats import zscore
from sklearn.metrics import adjusted_rand_score

from app.data.examples import EXAMPLES


@dataclass(frozen=True)
class ExpectedStop:
    """The numbers in a stop's fields, and the answer or the actions that complete it."""

    text: Sequence[float] = ()
    ask: Sequence[float] = ()
    then: Sequence[float] = ()
    answer: float | str | None = None
    actions: Sequence[tuple[str, dict]] = field(default_factory=list)


def assert_numbers_match(text, expected):
    """Assert that `text` holds exactly the `expected` numbers, each correctly rounded."""
    printed = re.findall(r"[−-]?\d+(?:,\d{3})*(?:\.\d+)?", text)
    assert len(printed) == len(expected), f"{text!r} should hold {expected}"
    for token, value in zip(printed, expected, strict=True):
        decimals = len(token.partition(".")[2])
        # A short number, such as 1 or 0.9, must be right to two decimals.
        tolerance = 0.5 * 10.0 ** -(decimals if decimals and len(token) > 3 else 2)
        actual = float(token.replace(",", "").replace("−", "-"))
        assert actual == pytest.approx(value, abs=tolerance, rel=0), text


def load_dataset(key, row_count=0):
    return EXAMPLES[key].load(row_count, 1)


def compute_clusters(points, method, k, metric="euclidean"):
    return cut_tree(linkage(points, method, metric), k).ravel()


def compute_sizes(points, method, k):
    return sorted(np.bincount(compute_clusters(points, method, k)), reverse=True)


def compute_agreement(dataset, method, k, *, metric="euclidean", standardise=False):
    points = zscore(dataset.points, ddof=1) if standardise else dataset.points
    return adjusted_rand_score(dataset.classes, compute_clusters(points, method, k, metric))


def compute_sum_of_squares(*values):
    return np.var(values) * len(values)


def count_comparisons(row_count):
    return sum(comb(cluster_count, 2) for cluster_count in range(2, row_count + 1))


def choose(**settings):
    return "choose", settings


def cut_into(k):
    return "cut_into", {"k": k}


IRIS, PENGUINS, TWENTY = map(load_dataset, ["iris", "penguins", "twenty-points"])
SITE_1, SITE_6, SITE_15 = load_dataset("dune").points[[0, 5, 14]]
IRIS_WIDEST_K = 149 - int(np.diff(linkage(IRIS.points, "average")[:, 2]).argmax())
OUTLIER_K = next(
    k
    for k in range(3, 9)
    if compute_sizes(load_dataset("outlier", 100).points, "average", k)[1] > 25
)
TRAP_SQUARES = compute_sum_of_squares(0, 4) + compute_sum_of_squares(7, 12)
AB, CD, ABCD = (compute_sum_of_squares(*values) for values in [(0, 2), (5, 9), (0, 2, 5, 9)])

# Six values: 1, 2, 4, 8, 11, 12. Five values: 0, 3, 4, 9, 10. Four profiles: 0, 2, 5, 9.
EXPECTED_STOPS = {
    ("building", 1): ExpectedStop(text=[6], then=[1, 2, 2 - 1], actions=[cut_into(5)]),
    ("building", 2): ExpectedStop(ask=[1, 2, 4], then=[4 - 2], answer=4 - 2),
    ("building", 3): ExpectedStop(ask=[6], then=[6 - 1], answer=6 - 1),
    ("building", 4): ExpectedStop(ask=[3], actions=[cut_into(3)]),
    ("building", 5): ExpectedStop(ask=[1, 2], answer="No"),
    ("cutting", 1): ExpectedStop(ask=[1.5], then=[4, 2 - 1], answer=4),
    ("cutting", 2): ExpectedStop(ask=[2], then=[11 - 8, 8 - 4], actions=[cut_into(2)]),
    ("cutting", 3): ExpectedStop(text=[8, 11, 12, 11 - 8], ask=[11 - 8], then=[2], answer=2),
    ("cutting", 4): ExpectedStop(
        text=[9, dist((1, 1), (2, 1))],
        then=[dist((4, 4), (6, 5)), dist((4, 4), (2, 2))],
        actions=[cut_into(2)],
    ),
    ("cutting", 5): ExpectedStop(
        text=[dist((2, 2), (6, 5))],
        then=[dist((4, 4), (2, 2)), dist((2, 2), (6, 5))],
        answer=dist((4, 4), (2, 2)),
    ),
    ("linkages", 1): ExpectedStop(text=[5 - 0, 5 - 2], then=[5 - 2, 9 - 5], answer=5 - 2),
    ("linkages", 2): ExpectedStop(text=[5 - 0], then=[9 - 5], actions=[choose(linkage="complete")]),
    ("linkages", 3): ExpectedStop(
        text=[(5 + 3) / 2],
        then=[(5 + 3 + 9 + 7) / 4, (9 + 7 + 4) / 3],
        actions=[choose(ties="2.2.4")],
    ),
    ("linkages", 4): ExpectedStop(
        text=[AB, CD, ABCD], then=[ABCD, AB, CD, ABCD - AB - CD], answer=ABCD - AB - CD
    ),
    ("linkages", 5): ExpectedStop(answer="Ward"),
    ("rising", 1): ExpectedStop(answer="No"),
    ("rising", 2): ExpectedStop(text=[3 - 0, 4 - 3, 9 - 4, 10 - 9], then=[3], answer=3),
    ("rising", 3): ExpectedStop(
        text=[10, dist((0, 0), (5, 9))], then=[dist((5, 0), (5, 9))], answer=dist((5, 0), (5, 9))
    ),
    ("rising", 4): ExpectedStop(actions=[choose(linkage="average")]),
    ("pitfalls", 1): ExpectedStop(
        then=[euclidean(*TWENTY.points[[12, 13]])],
        actions=[("pick", {"id": 12}), ("pick", {"id": 13})],
    ),
    ("pitfalls", 2): ExpectedStop(
        text=[len(set(IRIS.classes))], then=[IRIS_WIDEST_K], actions=[cut_into(IRIS_WIDEST_K)]
    ),
    ("pitfalls", 3): ExpectedStop(text=[4], answer="No"),
    ("pitfalls", 4): ExpectedStop(
        text=compute_sizes(load_dataset("bridge", 150).points, "single", 2),
        actions=[choose(linkage="ward")],
    ),
    ("pitfalls", 5): ExpectedStop(text=[2], then=[OUTLIER_K], actions=[cut_into(OUTLIER_K)]),
    ("pitfalls", 6): ExpectedStop(
        then=[
            compute_agreement(PENGUINS, "ward", 3),
            compute_agreement(PENGUINS, "ward", 3, standardise=True),
            adjusted_rand_score(PENGUINS.classes, PENGUINS.classes),
        ],
        actions=[choose(standardise=1)],
    ),
    ("pitfalls", 7): ExpectedStop(
        text=[compute_sum_of_squares(0, 4, 7)],
        ask=load_dataset("ward-trap").points[:, 0],
        then=[TRAP_SQUARES],
        answer=TRAP_SQUARES,
    ),
    ("cost", 1): ExpectedStop(
        text=[6, comb(6, 2), comb(5, 2)],
        then=[count_comparisons(6), (9**3 - 9) / count_comparisons(9)],
        answer=count_comparisons(6),
    ),
    ("cost", 2): ExpectedStop(
        text=[1000, count_comparisons(1000)], then=[count_comparisons(10_000)], answer="A thousand"
    ),
    ("cost", 3): ExpectedStop(
        text=[10_000, round(comb(10_000, 2) * 8 / 1e6)],
        then=[comb(10**6, 2) * 8 / 1e12],
        answer=comb(10**6, 2) * 8 / 1e12,
    ),
    ("distance", 1): ExpectedStop(
        text=[
            *(1, 15, 1, 6),
            np.count_nonzero(SITE_1 * SITE_6),
            euclidean(SITE_1, SITE_15),
            euclidean(SITE_1, SITE_6),
        ],
        answer="The pair that shares nothing",
    ),
    ("distance", 2): ExpectedStop(
        text=[braycurtis(SITE_1, SITE_1), braycurtis([3, 0], [0, 5])],
        then=[1, braycurtis(SITE_1, SITE_15), 15, braycurtis(SITE_1, SITE_6), 6],
        actions=[choose(metric="braycurtis")],
    ),
    ("distance", 3): ExpectedStop(
        then=[euclidean(np.sqrt(SITE_1 / SITE_1.sum()), np.sqrt(SITE_15 / SITE_15.sum()))],
        actions=[choose(transform="hellinger")],
    ),
    ("distance", 4): ExpectedStop(actions=[choose(root=1), choose(linkage="ward")]),
    ("distance", 5): ExpectedStop(
        then=[
            compute_agreement(IRIS, "average", 3),
            compute_agreement(IRIS, "average", 3, metric="correlation"),
        ],
        actions=[choose(metric="correlation")],
    ),
}
