"""R's ward.D, and Ward, centroid and median linkage on distances that are not Euclidean."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.cluster import hierarchy

from app.cli import main
from app.hosts.component import DendrogramCutter
from app.views import controls, scene
from app.views.tabs import annotations_of
from hclust_core import Distances, InputError, agglomerate, build_tree, direct_method
from hclust_core.working import merge_working

from .support import act, download, give, opened, tab_html, text_of
from .test_scales import address, checked, column

FILE = Path(__file__).parent / "files/non-euclidean.csv"
FROM_R = [1, 1.1372, 4.1294]
BY_CENTRES = ["ward", "centroid", "median"]


@pytest.mark.parametrize("linkage", BY_CENTRES)
def test_any_distances_give_scipys_tree_and_working_that_agrees(linkage):
    condensed = np.random.default_rng(0).random(60 * 59 // 2)
    with pytest.raises(InputError, match="needs Euclidean geometry"):
        agglomerate(distances=condensed, linkage=linkage)
    tree = agglomerate(distances=condensed, linkage=linkage, assume_euclidean=True)
    np.testing.assert_allclose(tree.to_scipy(), hierarchy.linkage(condensed, linkage))
    distances = Distances.of_matrix(condensed)
    direct, _ = direct_method(distances, linkage, assume_euclidean=True)
    worked = [merge_working(distances, tree, merge).value for merge in range(59)]
    np.testing.assert_allclose([direct.heights, worked], [tree.heights] * 2)


def test_distances_whose_squares_overflow_are_refused():
    with pytest.raises(InputError, match="Rescale"):
        build_tree(
            Distances.of_points([0, 1e100, 3e100], "sqeuclidean"), "ward", assume_euclidean=True
        )


def test_the_command_line_names_the_way_on_and_then_gives_rs_heights(capsys):
    flags = ["merges", str(FILE), "--linkage", "ward", "--scale", "scipy"]
    with pytest.raises(SystemExit, match="add --assume-euclidean"):
        main(flags)
    main([*flags, "--assume-euclidean"])
    out, notes = capsys.readouterr()
    assert [*map(float, column(out, "height"))] == pytest.approx(FROM_R, abs=1e-4)
    assert "sum of squares" not in notes


def test_the_component_takes_the_assumption():
    cutter = DendrogramCutter(FILE, linkage="ward", assume_euclidean=True)
    assert cutter.tree.to_scipy()[:, 2] == pytest.approx(FROM_R, abs=1e-4)


def test_the_refusal_offers_two_ways_on():
    state = give(opened(), FILE.read_text())
    act(state, "visit", address="?data=own&linkage=ward&scale=scipy")
    forms = controls.region(state.snapshot, "messages").split("<form")[1:]
    offers = [dict(re.findall(r'name="(\w+)" value="(\w+)"', form)) for form in forms]
    assert offers == [{"root": "1", "linkage": "ward"}, {"assume": "1", "linkage": "ward"}]
    act(state, "choose", **offers[1])
    assert state.clustering.heights == pytest.approx(FROM_R, abs=1e-4)
    assert "&assume=1" in address(state)
    assert "All right" in checked(state, [("A", "B"), ("A", "C"), ("A", "D")], FROM_R)


@pytest.mark.parametrize("scale", ["delta", "scipy"])
@pytest.mark.parametrize("linkage", BY_CENTRES)
def test_nothing_then_claims_a_sum_of_squares_or_a_centre(linkage, scale):
    state = opened(f"?data=nine-points&metric=manhattan&linkage={linkage}&assume=1&scale={scale}")
    assert (state.clustering.recipe.linkage, state.notice) == (linkage, "")
    texts = [scene.scene(state.snapshot)["axis"], download(state, "clusters.py")]
    texts += [controls.region(state.snapshot, name) for name in ("linkages", "tools")]
    for step in range(9):
        state.cut = state.clustering.cut_at_step(step)
        for tab in ("working", "distances", "where", "export"):
            state.display = replace(state.display, tab=tab)
            texts += [text_of(tab_html(state)), annotations_of(state.snapshot).get("legend", "")]
    assert not re.search(r"sum of squares|centre|(?<!Cluster )\bmeans\b|mean\(", " ".join(texts))


def test_ward_d_is_found_in_any_case_and_says_how_it_differs(tmp_path, capsys):
    state = opened("?data=four-profiles&linkage=WARD.d&step=3&tab=working")
    assert (state.clustering.heights.round(9).tolist(), "linkage=ward.D" in address(state)) == (
        [2, 4, 9],
        True,
    )
    (tmp_path / "values.txt").write_text("0 2 5 9")
    main(["merges", str(tmp_path / "values.txt"), "--linkage", "ward.d"])
    out, notes = capsys.readouterr()
    assert column(out, "height") == ["2", "4", "9"]
    for text in (notes, tab_html(state), download(state, "clusters.R")):
        assert "does not square the distances" in text
