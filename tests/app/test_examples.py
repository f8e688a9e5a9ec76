"""The examples load, and what each hint claims is so."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.spatial.distance import pdist
from scipy.stats import kstest
from sklearn.metrics import adjusted_rand_score

from app.data.examples import DEFAULT_EXAMPLE, EXAMPLES, MAX_SIZE, MIN_SIZE
from hclust_core import agglomerate, build_tree, standardise

LINKAGES = ("single", "complete", "average", "ward")
SHAPES = [key for key, example in EXAMPLES.items() if example.group == "Shapes"]

sizes_and_seeds = pytest.mark.parametrize(
    ("n", "seed"), [(MIN_SIZE, 0), (100, 1), (100, 2), (151, 3), (200, 1), (1000, 4)]
)


def load(key, n=0, seed=0):
    return EXAMPLES[key].load(n, seed)


def cut(dataset, linkage, *, standardised=False, **where):
    points = standardise(dataset.points) if standardised else dataset.points
    return agglomerate(points, linkage=linkage).cut(**where)


def groups(labels, clusters):
    """The clusters as a set of strings, such as {"A B", "C"}."""
    return {" ".join(np.array(labels)[clusters == number]) for number in set(clusters)}


def linkages_that_find(classes, dataset):
    k = len(set(classes))
    return {
        linkage
        for linkage in LINKAGES
        if adjusted_rand_score(classes, cut(dataset, linkage, k=k)) == 1
    }


def are_bands(values, clusters):
    """Whether the clusters take up separate ranges of the values."""
    bands = sorted((values[clusters == number] for number in set(clusters)), key=min)
    return all(lower.max() < upper.min() for lower, upper in pairwise(bands))


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_an_example_clusters_with_its_own_settings(example):
    dataset = example.load(example.default_n or 0, seed=1)
    distances = dataset.distances(standardised=example.standardise)
    clusters = build_tree(distances, example.linkage).cut(k=example.k)
    assert len(set(clusters)) == example.k
    assert len(example.hint) <= 110
    assert example.credit or example.group != "Real data"


@pytest.mark.parametrize("key", [DEFAULT_EXAMPLE, "blobs", "iris"])
def test_these_examples_keep_the_default_settings(key):
    assert (EXAMPLES[key].linkage, EXAMPLES[key].standardise) == ("average", False)


@pytest.mark.parametrize("key", SHAPES)
@pytest.mark.parametrize("n", [MIN_SIZE, 101, MAX_SIZE])
def test_a_shape_has_the_size_asked_for_and_follows_its_seed(key, n):
    points = load(key, n, seed=1).points
    assert points.shape == (n, 2)
    assert_array_equal(points, load(key, n, seed=1).points)
    assert not np.array_equal(points, load(key, n, seed=2).points)


@pytest.mark.parametrize(("key", "n"), [("iris", 150), ("penguins", 342), ("us-arrests", 50)])
def test_real_data_are_whole(key, n):
    assert load(key).points.shape == (n, 4)


def test_twenty_points_have_no_ties_and_a_wide_gap_for_the_cut():
    points = load("twenty-points").points
    assert np.diff(np.sort(pdist(points))).min() > 1e-6
    heights = agglomerate(points).heights
    assert heights[-2] - heights[-3] > heights[-1] / 3


def test_twenty_points_split_differently_under_each_linkage():
    dataset = load("twenty-points")
    cuts = [cut(dataset, linkage, k=3) for linkage in LINKAGES]
    assert len({frozenset(groups(dataset.labels, clusters)) for clusters in cuts}) == 4

    # The company that the points in the hint keep is enough to tell the four apart.
    watched = [dataset.labels.index(name) for name in "EFG"]
    assert len({(clusters[watched, None] == clusters).tobytes() for clusters in cuts}) == 4


def test_six_values():
    dataset = load("six-values")
    assert groups(dataset.labels, cut(dataset, "single", height=2.5)) == {"1 2 4", "8", "11 12"}
    assert groups(dataset.labels, cut(dataset, "single", height=3.5)) == {"1 2 4", "8 11 12"}


def test_five_values():
    points = load("five-values").points
    heights = agglomerate(points, linkage="single").heights.tolist()
    assert heights == sorted(np.diff(points[:, 0])) == [1, 1, 3, 5]


def test_nine_points():
    dataset = load("nine-points")
    assert agglomerate(dataset.points, linkage="single").heights.tolist().count(1) == 6
    assert groups(dataset.labels, cut(dataset, "single", k=2)) == {"1 2 3 4", "5 6 7 8 9"}


@pytest.mark.parametrize("linkage", LINKAGES)
def test_four_profiles(linkage):
    dataset = load("four-profiles")
    expected = {"A B C", "D"} if linkage == "single" else {"A B", "C D"}
    assert groups(dataset.labels, cut(dataset, linkage, k=2)) == expected


@sizes_and_seeds
def test_every_linkage_finds_the_blobs(n, seed):
    dataset = load("blobs", n, seed)
    assert linkages_that_find(dataset.classes, dataset) == set(LINKAGES)


@sizes_and_seeds
@pytest.mark.parametrize("key", ["moons", "rings"])
def test_only_single_linkage_follows_a_curve(key, n, seed):
    dataset = load(key, n, seed)
    assert linkages_that_find(dataset.classes, dataset) == {"single"}


@sizes_and_seeds
@pytest.mark.parametrize("linkage", ["complete", "average", "ward"])
def test_the_other_linkages_slice_the_outer_ring(linkage, n, seed):
    dataset = load("rings", n, seed)
    assert set(cut(dataset, linkage, k=2)[np.array(dataset.classes) == "outer"]) == {1, 2}


@sizes_and_seeds
def test_single_linkage_chains_across_the_bridge(n, seed):
    dataset = load("bridge", n, seed)
    assert np.mean(cut(dataset, "single", k=2) == 1) > 0.85
    classes = np.array(dataset.classes)
    ends = classes != "bridge"
    assert adjusted_rand_score(classes[ends], cut(dataset, "ward", k=2)[ends]) > 0.8


@sizes_and_seeds
def test_all_but_ward_spend_a_cluster_on_the_outlier(n, seed):
    dataset = load("outlier", n, seed)
    is_outlier = [name == "outlier" for name in dataset.classes]
    assert linkages_that_find(is_outlier, dataset) == {"single", "complete", "average"}


def test_noise_is_uniform_and_has_no_classes():
    dataset = load("noise", 2000, seed=1)
    assert dataset.classes is None
    assert all(kstest(column / 10, "uniform").pvalue > 0.01 for column in dataset.points.T)


def test_iris_sets_setosa_apart_and_mixes_the_others():
    dataset = load("iris")
    is_setosa = [name == "setosa" for name in dataset.classes]
    assert "average" in linkages_that_find(is_setosa, dataset)
    assert not linkages_that_find(dataset.classes, dataset)


def test_penguins_sort_by_species_if_standardised_and_by_mass_if_not():
    dataset = load("penguins")
    standardised = cut(dataset, "ward", standardised=True, k=3)
    assert 0.9 < adjusted_rand_score(dataset.classes, standardised) < 1
    mass = dataset.points[:, dataset.features.index("Body mass (g)")]
    assert are_bands(mass, cut(dataset, "ward", k=3))


def test_states_sort_by_assault_unless_standardised():
    dataset = load("us-arrests")
    assault = dataset.points[:, dataset.features.index("Assault arrests (per 100k)")]
    assert are_bands(assault, cut(dataset, "complete", k=3))
    assert not are_bands(assault, cut(dataset, "complete", standardised=True, k=3))


def test_the_exercises_hint_names_none_of_its_observations():
    words = EXAMPLES["islr"].hint.replace("K = 2", "")
    assert not any(label in words for label in load("islr").labels)


def test_the_hints_on_the_two_matrices():
    def tree(key, linkage):
        return build_tree(load(key).distances(), linkage)

    assert [tree("bacteria", each).heights[-1] for each in ("average", "weighted")] == [33, 35]
    assert tree("islr", "complete").cut(k=2).tolist() == [1, 1, 2, 2]
    assert tree("islr", "single").cut(k=2).tolist() == [1, 1, 1, 2]
