import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

from hclust_core import Distances, InputError
from hclust_core.projection import classical_scaling, principal_components


def cloud(n, d):
    rng = np.random.default_rng(n * d)
    return rng.normal(size=(n, d)) * rng.uniform(0.5, 5, d) + rng.normal(0, 20, d)


@pytest.mark.parametrize(("n", "d"), [(3, 2), (150, 4), (30, 30), (2000, 50), (3, 8), (40, 3000)])
def test_matches_scikit_learn_signs_included(n, d):
    points = cloud(n, d)
    oracle = PCA(2, svd_solver="full").fit(points)
    view = principal_components(points)
    assert_allclose(view.coordinates, oracle.transform(points), atol=1e-8)
    assert_allclose(view.explained, oracle.explained_variance_ratio_)


@pytest.mark.parametrize(("n", "d"), [(40, 5), (5, 40)])
def test_reordering_rows_or_columns_does_not_flip_the_picture(n, d):
    points = cloud(n, d)
    reordered = principal_components(points[::-1, ::-1])
    assert_allclose(reordered.coordinates[::-1], principal_components(points).coordinates)


@pytest.mark.parametrize("unit", [1e-300, 1e-200, 1e200, 1e306])
def test_extreme_units_only_scale_the_picture(unit):
    points = cloud(200, 4)
    plain, scaled = principal_components(points), principal_components(points * unit)
    assert_allclose(scaled.coordinates / unit, plain.coordinates, atol=1e-9)
    assert_allclose(scaled.explained, plain.explained)


def test_a_huge_constant_column_changes_nothing():
    points = cloud(30, 3)
    padded = principal_components(np.column_stack([points, np.full(30, 1e200)]))
    assert_allclose(padded.coordinates, principal_components(points).coordinates)


@pytest.mark.parametrize("shape", [(1, 3), (7, 3), (3, 7)])
@pytest.mark.parametrize("value", [0, 0.1, 1e200])
def test_coincident_points_sit_at_the_origin(shape, value):
    view = principal_components(np.full(shape, value))
    assert_array_equal(view.coordinates, np.zeros((shape[0], 2)))
    assert_array_equal(view.explained, [0, 0])


@pytest.mark.parametrize("d", [1, 3, 9])
def test_points_on_a_line_have_no_second_axis(d):
    positions = np.array([-3, -1, 0.5, 3.5])
    view = principal_components(np.outer(positions, np.full(d, 0.1)))
    assert_allclose(view.coordinates[:, 0], positions * 0.1 * np.sqrt(d))
    assert_array_equal(view.coordinates[:, 1], 0)
    assert_allclose(view.explained, [1, 0])


def test_the_input_is_left_alone():
    points = cloud(10, 3)
    principal_components(points)
    assert_array_equal(points, cloud(10, 3))


@pytest.mark.parametrize("points", [[1, 2], [[]], [[1, np.inf], [2, 3]]])
def test_bad_points_are_refused(points):
    with pytest.raises(InputError, match="finite numbers"):
        principal_components(points)


def test_a_table_both_long_and_wide_finds_the_same_axes():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(820, 900)) + rng.normal(size=(820, 3)) @ rng.normal(size=(3, 900))
    oracle = PCA(2, svd_solver="full").fit(points)
    assert_allclose(principal_components(points).coordinates, oracle.transform(points), atol=1e-6)


def test_scaling_euclidean_distances_gives_the_principal_components():
    points = cloud(60, 5)
    view = classical_scaling(Distances.of_matrix(pdist(points)))
    expected = principal_components(points)
    assert_allclose(np.abs(view.coordinates), np.abs(expected.coordinates), atol=1e-9)
    assert_allclose(view.explained, expected.explained)
    assert view.landmarks is None


def test_what_no_points_could_show_counts_against_the_picture():
    # A hub 1 from three tips that are 2 apart has eigenvalues 2, 2, 0 and −1/4.
    view = classical_scaling(Distances.of_matrix([1, 1, 1, 2, 2, 2]))
    assert_allclose(view.explained, [2 / 4.25, 2 / 4.25])


def test_landmarks_place_every_observation_and_are_owned_up_to():
    apart = pdist(cloud(1000, 2))
    view = classical_scaling(Distances.of_matrix(apart))
    assert_allclose(pdist(view.coordinates), apart, atol=1e-8)
    assert_allclose(view.coordinates.mean(axis=0), 0, atol=1e-9)
    assert view.landmarks == 800


@pytest.mark.parametrize("unit", [1e-200, 1, 1e100])
def test_distances_along_a_line_scale_in_any_unit(unit):
    view = classical_scaling(Distances.of_matrix(pdist([[0], [2], [5], [9]]) * unit))
    assert_allclose(view.coordinates[:, 0] / unit, [-4, -2, 1, 5])
    assert_array_equal(view.coordinates[:, 1], 0)


def test_distances_of_zero_put_everything_at_the_origin():
    view = classical_scaling(Distances.of_matrix(np.zeros((4, 4))))
    assert_array_equal(view.coordinates, np.zeros((4, 2)))
    assert_array_equal(view.explained, [0, 0])
