"""Hennig's bootstrap, against R's fpc."""

import subprocess

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from hclust_core import Distances, InputError, agglomerate
from hclust_core.interruption import interruptible
from hclust_core.stability import stability

from ..programs import needs_r

NOISE = np.random.default_rng(0).normal(size=(90, 5))
BLOBS = NOISE + np.repeat(np.eye(3, 5) * 8, 30, axis=0)


@pytest.mark.parametrize("linkage", ["average", "ward"])
def test_blobs_are_stable_and_noise_is_not(linkage):
    assert stability(Distances.of_points(BLOBS), linkage, 3, 30).min() > 0.85
    assert stability(Distances.of_points(NOISE), linkage, 3, 30).mean() < 0.7


def test_points_and_their_matrix_agree_and_the_seed_decides():
    points = Distances.of_points(NOISE, "manhattan")
    matrix = Distances.of_matrix(pdist(NOISE, "cityblock"))
    first, same, other = (
        stability(distances, "complete", 4, 5, seed).tolist()
        for distances, seed in ((points, 1), (matrix, 1), (points, 2))
    )
    assert first == same != other


def test_a_resample_is_not_refused_for_a_geometry_that_the_whole_has_passed():
    distances = Distances.of_matrix(pdist(NOISE[:12]) ** 1.12)
    assert stability(distances, "ward", 2, 30).shape == (2,)


def test_a_row_alone_is_found_as_often_as_it_is_drawn():
    scores = stability(Distances.of_points([0, 1, 5]), "single", 3, 2000)
    np.testing.assert_allclose(scores, 1 - (2 / 3) ** 3, atol=0.04)


def test_it_reports_progress_and_can_be_stopped():
    distances, fractions = Distances.of_points(BLOBS), []
    stability(distances, "ward", 3, 4, progress=fractions.append)
    assert fractions == [0.25, 0.5, 0.75, 1]
    with interruptible(lambda: 1 / 0), pytest.raises(ZeroDivisionError):
        stability(distances, "ward", 3)
    with pytest.raises(InputError, match="at least one resample"):
        stability(distances, "ward", 3, 0)


@needs_r
def test_the_scores_are_those_of_clusterboot_within_chance(tmp_path):
    points = np.vstack([NOISE[:40] + np.repeat(np.eye(2, 5) * 2.5, 20, axis=0), np.full(5, 9)])
    np.savetxt(tmp_path / "x.txt", points)
    script = """b <- fpc::clusterboot(dist(read.table("x.txt")), B = 500, seed = 1, count = FALSE,
        clustermethod = fpc::disthclustCBI, k = 5, method = "complete")
        cat(b$bootmean[b$partition])"""
    printed = subprocess.check_output(["Rscript", "-e", script], cwd=tmp_path, text=True)
    ours = stability(Distances.of_points(points), "complete", 5, 500)
    by_row = ours[agglomerate(points, "complete").cut(k=5) - 1]
    np.testing.assert_allclose(by_row, np.array(printed.split(), dtype=float), atol=0.07)
