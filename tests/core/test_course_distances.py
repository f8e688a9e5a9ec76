"""Transforms, roots, categories and missing cells, against SciPy and R."""

import subprocess
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform

from hclust_core import (
    LINKAGES,
    METRICS,
    TRANSFORMS,
    Distances,
    InputError,
    RowError,
    agglomerate,
    build_tree,
    checks,
    diagnostics,
    standardise,
    ties,
)
from hclust_core.interruption import interruptible
from hclust_core.projection import classical_scaling, principal_components
from hclust_core.spelling import python_lines, r_lines
from hclust_core.table import Table
from hclust_core.working import merge_working

from ..programs import needs_r

nan = np.nan
FILES = Path(__file__).parent / "methods"
SITES, GAPS = (pd.read_csv(FILES / name, index_col=0) for name in ("sites.csv", "gaps.csv"))
MIXED = pd.read_csv(FILES / "mixed.csv", index_col=0)
MIXED["colour"] = pd.factorize(MIXED["colour"])[0]

COUNTS = np.random.default_rng(0).integers(6, size=(24, 14)).astype(float)
GAPPY = np.where(np.random.default_rng(1).random(COUNTS.shape) < 0.15, nan, COUNTS)
GAPPY[::5] = COUNTS[::5]


def square(distances):
    return distances.between(range(distances.n), range(distances.n))


@pytest.mark.parametrize(
    ("points", "options", "heights"),
    [
        (SITES, {"metric": "braycurtis"}, [0.2, 0.35294, 0.5051, 0.90732]),
        (SITES, {"metric": "braycurtis", "transform": "sqrt"}, [0.18449, 0.28735, 0.3236, 0.74548]),
        (SITES, {"transform": "hellinger"}, [0.17042, 0.36587, 0.45764, 1.2114]),
        (SITES, {"transform": "chord"}, [0.046037, 0.30269, 0.58979, 1.35]),
        (SITES, {"transform": "log"}, [0.88412, 1.2669, 1.5075, 3.8722]),
        (SITES, {"metric": "spearman"}, [0.051317, 0.12566, 0.4, 1.8144]),
        (
            SITES,
            {"metric": "braycurtis", "root": True, "linkage": "ward"},
            [0.44721, 0.59409, 0.77898, 1.2818],
        ),
        (MIXED, {"metric": "gower", "categorical": [0]}, [0.096618, 0.33575, 0.65217, 0.78623]),
        (GAPS, {"missing": "pairwise"}, [1.4142, 1.4142, 11.61]),
    ],
)
def test_heights_are_those_that_r_gave(points, options, heights):
    assert_allclose(agglomerate(points, **options).to_scipy()[:, 2], heights, rtol=1e-4)


def test_a_matrix_of_squares_suits_ward_once_rooted():
    tree = agglomerate(distances=[4, 25, 100, 9, 64, 25], linkage="ward", root=True)
    assert_allclose(tree.heights, [2, 10.667, 44.083], rtol=1e-4)


CASES = [
    *((metric, gaps, None, ()) for metric, gaps in product(METRICS, (False, True))),
    *(("euclidean", gaps, name, ()) for name, gaps in product(TRANSFORMS, (False, True))),
    *(
        (metric, gaps, None, (1, 4))
        for metric, gaps in product(("gower", "hamming"), (False, True))
    ),
]


def measured(metric, gaps, transform, categorical):
    options = {"transform": transform, "categorical": categorical, "missing": "pairwise"}
    return squareform(square(Distances.of_points(GAPPY if gaps else COUNTS, metric, **options)))


@pytest.mark.parametrize(("metric", "gaps", "transform", "categorical"), CASES)
def test_the_python_spelling_gives_our_distances(metric, gaps, transform, categorical):
    lines = [f"X = {TRANSFORMS[transform].python}"] if transform else []
    left = {"np": np, "pdist": pdist, "X": GAPPY if gaps else COUNTS}
    exec("\n".join(lines + python_lines(METRICS[metric], gaps, categorical)), left)
    assert_allclose(measured(metric, gaps, transform, categorical), left["d"], atol=1e-12)


@needs_r
def test_r_gives_our_distances(tmp_path):
    for gaps, points in ((False, COUNTS), (True, GAPPY)):
        pd.DataFrame(points).to_csv(tmp_path / f"{gaps}.csv", index=False)
    checks = [
        (
            gaps,
            [
                f"x <- {TRANSFORMS[transform].r if transform else 'x'}",
                *r_lines(METRICS[metric], gaps, categorical),
            ],
            measured(metric, gaps, transform, categorical),
        )
        for metric, gaps, transform, categorical in CASES
    ]
    for transform, method in (("hellinger", "hellinger"), ("chord", "normalize")):
        ours = Distances.of_points(GAPPY, transform=transform, standardise=True, missing="pairwise")
        line = f'd <- dist(scale(vegan::decostand(x, "{method}", na.rm = TRUE)))'
        checks.append((True, [line], squareform(square(ours))))
    script = ["options(warn = 2)"]
    for gaps, lines, _ in checks:
        script += [f'x <- as.matrix(read.csv("{gaps}.csv"))', *lines]
        script.append('cat(sprintf("%.17g", d), "\\n")')
    (tmp_path / "all.R").write_text("\n".join(script), encoding="ascii")
    printed = subprocess.check_output(["Rscript", "all.R"], cwd=tmp_path, text=True)
    for (_, lines, ours), line in zip(checks, printed.splitlines(), strict=True):
        assert_allclose(ours, np.array(line.split(), dtype=float), atol=1e-12, err_msg=str(lines))


def test_categories_are_neither_transformed_nor_standardised_and_any_codes_do():
    points = np.array([[-0.1, 0], [-0.2, 4], [-0.1, 16]])
    options = {"transform": "sqrt", "standardise": True, "categorical": [0]}
    distances = Distances.of_points(points, "gower", **options)
    assert distances.points.tolist() == [[-0.1, -1], [-0.2, 0], [-0.1, 1]]
    assert squareform(square(distances)).tolist() == [0.75, 0.5, 0.75]


def test_gower_counts_a_constant_column_and_takes_categories_alone():
    assert agglomerate([[1, 5], [3, 5]], metric="gower").heights.tolist() == [0.5]
    assert agglomerate([7, 9, 7], metric="gower", categorical=[0]).heights.tolist() == [0, 1]


def test_standardising_leaves_out_missing_cells():
    frame = pd.DataFrame(GAPPY)
    assert_allclose(standardise(GAPPY), (frame - frame.mean()) / frame.std(), atol=1e-12)
    assert_allclose(standardise([[0.1, nan], [nan, nan], [0.1, nan]])[:, 0], [0, nan, 0])


def test_principal_components_put_the_mean_in_a_missing_cell():
    frame = pd.DataFrame(GAPPY)
    ours, expected = (principal_components(each) for each in (GAPPY, frame.fillna(frame.mean())))
    assert_allclose(ours.coordinates, expected.coordinates, atol=1e-10)


@pytest.mark.parametrize(
    ("points", "options", "message", "rows"),
    [
        ([[1, 2], [0, 0], [0, 0]], {"metric": "braycurtis"}, r"row 2 \(b\) is all zeros", (1, 2)),
        ([[1, 2], [1, 1], [0, 0]], {"metric": "cosine"}, r"row 3 \(c\) is all zeros", (2,)),
        ([[1, 1], [1, 2], [3, 0]], {"metric": "spearman"}, r"row 1 \(a\) has the same", (0,)),
        ([[1, 2], [0, 0], [3, 0]], {"transform": "hellinger"}, r"hellinger .* \(b\)", (1,)),
        ([[1, 2], [0, nan], [3, 0]], {"transform": "chord"}, r"chord .* \(b\)", (1,)),
        ([[1, 2], [1, 1], [3, -2]], {"transform": "log"}, r"\(c\), column 2 is -2", (2,)),
        ([[1, 2], [-1, 1], [3, 2]], {"metric": "braycurtis"}, r"\(b\), column 1 is -1", (1,)),
        ([[1, 2], [nan, nan], [3, 2]], {}, r"row 2 \(b\) has no values", (1,)),
        ([[1, nan], [1, 2], [nan, 2]], {}, "a and c have no column in which both", (0, 2)),
        ([[1, nan], [0, 2], [nan, 2]], {"metric": "jaccard"}, "a and c have no column", (0, 2)),
        ([[0, 1], [1, 1], [0, nan]], {"metric": "braycurtis"}, r"\(c\) is all zeros", (2,)),
        (
            [[1, 2, 3], [0.1, 0.1, 5], [3, 4, nan]],
            {"metric": "correlation"},
            "in the 2 columns that b and c share, one of them has the same value",
            (1, 2),
        ),
    ],
)
def test_rows_that_cannot_be_measured_are_named(points, options, message, rows):
    with pytest.raises(RowError, match=message) as caught:
        Distances.of_points(points, names=["a", "b", "c"], missing="pairwise", **options)
    assert caught.value.rows == rows


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"points": GAPPY}, "is missing"),
        ({"points": [1, np.inf], "missing": "pairwise"}, "is infinite"),
        ({"points": COUNTS, "missing": "drop"}, "Choose from refuse, pairwise"),
        ({"points": COUNTS, "transform": "cube"}, "Unknown transform"),
        ({"points": COUNTS, "categorical": [0]}, "Choose Hamming or Gower"),
        ({"points": COUNTS, "metric": "gower", "categorical": [14]}, r"in 0\.\.13"),
        ({"points": COUNTS, "metric": "braycurtis", "standardise": True}, "cannot be standardised"),
        ({"points": COUNTS, "metric": "braycurtis", "linkage": "ward"}, "Euclidean geometry"),
        (
            {"points": GAPPY, "metric": "manhattan", "missing": "pairwise", "linkage": "ward"},
            "Manhattan distance is not",
        ),
        ({"distances": [1, 2, 3], "transform": "log"}, "not to a distance matrix"),
    ],
)
def test_choices_that_do_not_fit_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        agglomerate(**options)


HELD = {
    "rooted": (COUNTS, {"metric": "braycurtis", "root": True}),
    "gaps": (GAPPY, {"missing": "pairwise", "root": True}),
}


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("kind", HELD)
def test_held_distances_keep_their_points_and_work_as_their_matrix(kind, linkage, monkeypatch):
    monkeypatch.setattr(ties, "_SEARCHED_CLUSTERS", 10)  # so that rows are shuffled too
    points, options = HELD[kind]
    held = Distances.of_points(points, **options)
    assert_allclose(held.points, points)

    def results(distances):
        tree = build_tree(distances, linkage)
        return np.hstack(
            [
                tree.heights,
                Table(distances, tree, 18).square().ravel(),
                merge_working(distances, tree, 20).sums_of_squares,
                ties.decided_by_ties(distances, tree),
                list(diagnostics.silhouettes(distances, tree, 4).values()),
                classical_scaling(distances).explained,
            ]
        )

    assert_allclose(results(held), results(Distances.of_matrix(square(held))))


def test_only_points_with_gaps_or_roots_need_a_table(monkeypatch):
    monkeypatch.setattr(checks, "MAX_TABLE_ROWS", 10)
    assert Distances.of_points(COUNTS, missing="pairwise").metric is METRICS["euclidean"]
    for points, options in HELD.values():
        with pytest.raises(InputError, match="the limit is 10 observations"):
            Distances.of_points(points, **options)


def test_measuring_rows_with_gaps_can_be_stopped_at_each_row():
    calls = []
    with interruptible(lambda: calls.append(None)):
        Distances.of_points(GAPPY, missing="pairwise")
    assert len(calls) >= np.isnan(GAPPY).any(axis=1).sum()
