"""Transforms, roots, categories and missing cells give R's heights by every way in."""

import json
import re
import subprocess
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from app import exports
from app.cli import main
from app.hosts.component import DendrogramCutter
from app.model import saved_work
from app.model.address import write_address
from app.model.clustering import cluster
from app.model.settings import Recipe
from app.reading.dataset import Dataset
from app.views import controls, heat_map, scatter
from app.views.tabs import TABS, annotations_of
from hclust_core import METRICS, TRANSFORMS, InputError

from ..programs import needs_r
from .placeholders import find_placeholders
from .support import act, box_text, download, give, opened, tab_html, text_of
from .test_links import follow
from .test_scales import column, tab

TESTS = Path(__file__).parents[1]
SITES, MIXED, GAPS = (TESTS / f"core/methods/{name}.csv" for name in ("sites", "mixed", "gaps"))
SQUARED, NON_EUCLIDEAN = TESTS / "app/files/squared.tsv", TESTS / "app/files/non-euclidean.csv"
BRAY, WARD = {"metric": "braycurtis"}, {"linkage": "ward", "scale": "scipy"}
GOWER_HEIGHTS = [0.096618, 0.33575, 0.65217, 0.78623]
FROM_R = [  # R 4.2, with vegan and cluster
    (SITES, BRAY, [0.2, 0.35294, 0.5051, 0.90732]),
    (SITES, BRAY | {"transform": "sqrt"}, [0.18449, 0.28735, 0.3236, 0.74548]),
    (SITES, {"transform": "hellinger"}, [0.17042, 0.36587, 0.45764, 1.2114]),
    (SITES, {"transform": "chord"}, [0.046037, 0.30269, 0.58979, 1.35]),
    (SITES, {"transform": "log"}, [0.88412, 1.2669, 1.5075, 3.8722]),
    (SITES, {"metric": "spearman"}, [0.051317, 0.12566, 0.4, 1.8144]),
    (SITES, BRAY | {"root_distances": True} | WARD, [0.44721, 0.59409, 0.77898, 1.2818]),
    (MIXED, {"metric": "gower"}, GOWER_HEIGHTS),
    (GAPS, {"missing": "pairwise"}, [1.4142, 1.4142, 11.61]),
    (SQUARED, {"root_distances": True, "linkage": "ward"}, [2, 10.667, 44.083]),
    (NON_EUCLIDEAN, {"assume_euclidean": True} | WARD, [1, 1.1372, 4.1294]),
]
every_case = pytest.mark.parametrize(("file", "settings", "heights"), FROM_R)
EMPTY_SITE = SITES.read_text().replace("s3,", "bare,0,0,0,0\ns3,")


def close_to(heights):
    return pytest.approx(heights, rel=1e-4)


def take_fix(state, words):
    [fix] = [each for each in state.refused.fixes if words in each.label]
    act(state, "reread", fix=json.dumps(fix.options.to_dict()))
    return state


def in_the_page(file, settings):
    state = give(opened(), file.read_bytes(), file.name)
    if "missing" in settings:
        take_fix(state, "Pass over")
    for name, value in settings.items():
        if name != "missing":
            act(state, "choose", **{name: value})
    assert (state.refused, state.notice) == (None, "")
    return state


def linked(state):
    query = write_address(state.clustering, state.display, state.cut, versioned=True)
    return follow(f"{query}#own={state.snapshot.shown_own.link}")


def printed(capsys, command, file, settings, *more):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
    main([command, str(file), *(flag.removesuffix("=True") for flag in flags), *more])
    return capsys.readouterr().out


@every_case
def test_the_command_line(file, settings, heights, capsys):
    out = printed(capsys, "merges", file, settings)
    assert [*map(float, column(out, "height"))] == close_to(heights)
    assert set(column(printed(capsys, "cut", file, settings, "--k=2"), "cluster")) == {"1", "2"}
    assert "nan" not in printed(capsys, "profile", file, settings, "--k=3")


@every_case
def test_the_component(file, settings, heights):
    cutter = DendrogramCutter(file, **settings)
    found = cutter.tree.linkage.scale(cutter.scale).of(cutter.tree.heights)
    assert found == close_to(heights)
    assert {name: getattr(cutter, name) for name in settings} == settings


@every_case
def test_the_page_its_link_and_its_saved_work(file, settings, heights):
    state = in_the_page(file, settings)
    assert state.clustering.heights == close_to(heights)
    again = linked(state)
    assert (again.notice, again.clustering.heights) == ("", close_to(heights))

    kept, contents = saved_work.Work(state.own, state.own_settings, None, {}, {}).saved()
    later = opened()
    for name, content in contents.items():
        later.inbox.add(name, 0, content)
    act(later, "restore", work=kept["work"])
    act(later, "choose", data="own")
    act(later, "choose", scale=state.clustering.recipe.scale)
    assert later.clustering.heights == close_to(heights)


@every_case
def test_every_view_has_numbers_to_show(file, settings, heights):
    state = in_the_page(file, settings)
    placed = scatter.points(state.snapshot)
    assert np.isfinite(
        [
            placed["x"],
            placed["y"],
        ]
    ).all()
    assert np.isfinite(heat_map.heat_map(state.snapshot)["ends"]).all()
    for name, against in product(TABS.keys() - {"join", "practice"}, ("", "kmeans")):
        state.display = replace(state.display, tab=name, against=against)
        annotations_of(state.snapshot)
        assert not find_placeholders(tab_html(state))


def test_the_components_settings_can_be_changed_later():
    cutter = DendrogramCutter(pd.read_csv(MIXED, index_col=0))
    plain = cutter.tree.heights
    cutter.metric = "gower"
    assert cutter.tree.heights == close_to(GOWER_HEIGHTS)
    cutter.root_distances = True
    assert cutter.tree.heights[0] == close_to(GOWER_HEIGHTS[0] ** 0.5)
    cutter.param.update(metric="euclidean", root_distances=False)
    assert cutter.tree.heights == close_to(plain)


def test_an_array_has_gaps_only_on_request():
    values = pd.read_csv(GAPS, index_col=0).to_numpy()
    with pytest.raises(InputError):
        DendrogramCutter(values)
    assert DendrogramCutter(values, missing="pairwise").tree.heights[-1] == close_to(11.61)


def test_the_words_say_what_was_done():
    state = in_the_page(SITES, BRAY | {"transform": "log", "root_distances": True})
    for words in (tab(state, "working"), tab(state, "export"), tab(state, "check")):
        assert "square-rooted Bray–Curtis distance" in words and "log-transformed" in words
    assert "in common" in tab(in_the_page(GAPS, {"missing": "pairwise"}), "export")


def test_categories_have_no_mean_but_a_commonest_word(capsys):
    out = printed(capsys, "profile", MIXED, {"metric": "gower"}, "--k=3")
    assert column(out, "colour") == ["black", "red", "grey"]
    state = in_the_page(MIXED, {"metric": "gower"})
    means, _, sentences = tab(state, "clusters").partition("own units")
    assert "colour" not in means and "All black in colour" in sentences
    assert heat_map.heat_map(state.snapshot)["features"] == ["size", "legs"]
    assert column(download(state, "clusters.csv"), "colour")[:2] == ["red", "yellow"]


def test_another_metric_puts_the_words_aside_and_gower_takes_them_up_again():
    state = linked(in_the_page(MIXED, {"metric": "gower"}))
    act(state, "choose", metric="manhattan")
    assert state.clustering.dataset.features == ("size", "legs")
    act(state, "choose", metric="gower")
    assert state.clustering.heights == close_to(GOWER_HEIGHTS)


def test_gower_leaves_alone_the_classes_and_what_the_user_left_out():
    state = give(
        opened(), "id,x,y,soil,species\na,1,2,clay,p\nb,2,2,sand,p\nc,5,1,clay,q\nd,7,0,peat,q"
    )
    act(state, "choose", metric="gower")
    assert state.clustering.dataset.features == ("x", "y", "soil")
    act(state, "reread", **{"3": "ignore"})
    act(state, "drop_rows", rows="0")
    for each in (state, linked(state)):
        assert each.clustering.dataset.features == ("x", "y")
        assert each.clustering.dataset.classes == ("p", "q", "q")


def test_numbers_can_be_called_categories(capsys):
    state = give(opened(), SITES.read_text())
    act(state, "reread", **{"4": "category"})
    out = printed(capsys, "merges", SITES, {"metric": "gower", "category": "yew"})
    assert state.clustering.recipe.metric == "gower"
    assert state.clustering.heights == close_to([*map(float, column(out, "height"))])
    # s1 and s5 differ by 20/30, 3/5 and 0/12 of the ranges, and in their category.
    assert state.clustering.distances.between([0], [4]).item() == close_to((2 / 3 + 0.6 + 1) / 4)


def test_a_first_column_of_repeated_words_is_no_column_of_names():
    state = give(opened(), re.sub(r"(?m)^\w+,", "", MIXED.read_text()))
    act(state, "choose", metric="gower")
    assert state.clustering.heights == close_to(GOWER_HEIGHTS)


def test_two_spellings_of_a_category_are_pointed_out():
    state = give(opened(), MIXED.read_text().replace("yellow", "Red"))
    act(state, "choose", metric="gower")
    assert "“Red” and “red” count as different" in state.snapshot.reading.summary


def test_a_table_of_words_alone(tmp_path, capsys):
    text = "name,cap,smell\na,red,none\nb,red,foul\nc,white,foul\nd,white,foul\n"
    state = take_fix(give(opened(), text), "categories")
    assert state.clustering.heights == close_to([0, 0.5, 0.75])
    assert "nan" not in tab(state, "clusters")
    (tmp_path / "words.csv").write_text(text)
    out = printed(capsys, "merges", tmp_path / "words.csv", {"metric": "gower"})
    assert column(out, "height") == ["0", "0.5", "0.75"]


def test_a_gap_among_the_words_draws_the_usual_question():
    state = give(opened(), MIXED.read_text().replace("yellow", "NA"))
    act(state, "choose", metric="gower")
    assert "bee, column colour is missing" in state.refused.problem
    take_fix(state, "Pass over")
    assert state.clustering.distances.between([0], [1]).item() == close_to(0.5 / 69 / 2)


def test_gaps_outlast_edits():
    state = in_the_page(GAPS, {"missing": "pairwise"})
    act(state, "drop_rows", rows="3")
    give(state, box_text(state).replace("g1,NA,2", "g1,NA,3"))
    assert (state.refused, state.clustering.dataset.gaps, state.clustering.tree.n) == (None, 3, 3)


def test_a_mistyped_cell_is_no_gap(tmp_path):
    (tmp_path / "typo.csv").write_text(GAPS.read_text().replace("8,7", "8,7x"))
    with pytest.raises(SystemExit, match="7x"):
        main(["merges", str(tmp_path / "typo.csv"), "--missing", "pairwise"])


def test_a_pair_with_nothing_in_common_is_named():
    state = take_fix(give(opened(), "n,x,y\np,1,\nq,,2\nr,3,4\ns,5,9\nt,1,1"), "Pass over")
    assert re.search(r"\(p\).*\(q\)|p and q", state.refused.problem)
    assert take_fix(state, "Leave out").clustering.dataset.names == ("r", "s", "t")


@pytest.mark.parametrize("choice", [BRAY, {"transform": "hellinger"}])
def test_an_empty_site_is_named_and_dropped_in_one_click(choice):
    state = give(opened(), EMPTY_SITE)
    act(state, "visit", address="?data=own&" + "=".join(*choice.items()))
    assert "Leave out bare" in controls.region(state.snapshot, "messages")
    for _ in range(2):  # a double click
        act(state, "drop_unmeasured")
    assert state.clustering.heights == close_to(in_the_page(SITES, choice).clustering.heights)
    assert column(download(state, "clusters.csv"), "cluster")[2] == ""
    act(state, "undo")
    assert state.clustering.tree.n == 6


def test_the_command_line_names_the_flag_that_drops_it(tmp_path):
    (tmp_path / "sites.csv").write_text(EMPTY_SITE)
    with pytest.raises(SystemExit, match="Leave out bare: add --skip-row 3"):
        main(["merges", str(tmp_path / "sites.csv"), "--metric", "braycurtis"])


def test_wards_refusal_leads_to_the_square_root():
    state = opened("?data=dune&linkage=ward")
    assert "Square-root the distances" in controls.region(state.snapshot, "messages")
    act(state, "choose", root=1, linkage="ward")
    assert state.clustering.tree.linkage.sums_of_squares


def test_a_root_that_does_not_help_changes_nothing():
    state = give(opened(), ",A,B,C\nA,0,1,100\nB,1,0,1\nC,100,1,0")
    with pytest.raises(InputError, match="do not help"):
        act(state, "choose", root=1, linkage="ward")
    assert not state.clustering.recipe.root_distances


def test_a_table_too_large_to_hold_is_refused():
    with pytest.raises(InputError, match="up to 5,000 observations"):
        act(opened("?data=blobs&n=5001&linkage=single"), "choose", root=1)


def test_rooted_similarities_are_no_longer_called_similarities():
    state = give(opened(), ",A,B,C\nA,1,0.75,0\nB,0.75,1,0\nC,0,0,1")
    act(state, "choose", root=1)
    assert state.clustering.shown_heights.tolist() == [0.5, 1]
    act(state, "choose", root=0)
    assert state.clustering.shown_heights.tolist() == [0.75, 0]


def test_bray_curtis_switches_standardising_off_and_says_so():
    state = opened("?data=us-arrests")
    act(state, "choose", **BRAY)
    assert not state.clustering.recipe.standardise and "Standardise is off" in state.notice


@pytest.mark.parametrize(
    ("query", "metric", "notice"),
    [
        ("standardise=1", "jaccard", "so Standardise is off"),
        ("transform=hellinger", "hamming", "so nothing is transformed"),
    ],
)
def test_choosing_a_metric_resets_the_preparation_that_it_forbids(query, metric, notice):
    state = opened(f"?data=dune&metric=euclidean&{query}")
    act(state, "choose", metric=metric)
    assert state.clustering.recipe.measure == ("", False, metric, False)
    assert notice in state.notice


def test_jaccard_with_standardise_is_refused_by_the_switch_and_the_address():
    state = opened("?data=dune&metric=jaccard")
    with pytest.raises(InputError, match="cannot be standardised"):
        act(state, "choose", standardise=1)
    assert state.clustering.heights.all()
    linked = opened("?data=dune&metric=jaccard&standardise=1")
    assert "cannot be standardised" in linked.notice and linked.clustering.heights.all()


def test_data_stored_with_refused_settings_still_open():
    state = give(opened(), "a,b,c\n1,0,2\n0,3,1\n4,4,0")
    stored = state.clustering.recipe
    act(state, "choose", data="iris")
    state.own_settings[stored.data] = Recipe(stored.data, metric="jaccard", standardise=True)
    act(state, "choose", data=stored.data)
    assert state.clustering.recipe == stored and "settings have been reset" in state.notice


def test_other_data_start_untransformed():
    state = give(opened("?data=dune&transform=log&root=1"), "1,2\n3,4\n9,9", "other.csv")
    assert state.clustering.recipe.measure == Recipe().measure
    assert "nothing is transformed" in state.notice


def snippet_cases():
    """Each metric with gaps, each transform, and categories; in the snippet and in a file."""
    rng = np.random.default_rng(1)
    for rows in (8, 30):
        whole = rng.random((rows, 20)) * 9 + 0.1
        gappy = np.where(rng.random(whole.shape) < 0.1, np.nan, whole)
        titles = tuple(map(str, range(20)))
        for metric in METRICS.keys() - {"hamming", "jaccard", "spearman", "chebyshev"}:
            yield Dataset("", gappy, features=titles), {"metric": metric, "root_distances": True}
        for transform, values in product(TRANSFORMS, (whole, gappy)):
            yield (
                Dataset("", values, features=titles),
                {"transform": transform, "standardise": True},
            )
        mixed = gappy.copy()
        mixed[:, 1], mixed[:, 5] = np.floor(mixed[:, 1] / 3.1), 4
        words = {1: ("a", "b", "c")}
        for also in ({}, {"transform": "log", "standardise": True}):
            yield Dataset("", mixed, features=titles, categories=words), {"metric": "gower"} | also
    yield in_the_page(SQUARED, {}).clustering.dataset, {"root_distances": True, "linkage": "ward"}


def with_data_files(folder):
    for at, (dataset, settings) in enumerate(snippet_cases()):
        clustering = cluster(dataset, Recipe("own", **settings))
        (place := folder / str(at)).mkdir()
        (place / "data.csv").write_text(exports.data_csv(clustering))
        yield place, clustering


def test_the_python_snippets_give_the_same_heights(tmp_path, monkeypatch):
    for place, clustering in with_data_files(tmp_path):
        monkeypatch.chdir(place)
        exec(exports.python_snippet(clustering, clustering.cut_into(2)), left := {})
        assert left["heights"] == pytest.approx(clustering.heights), clustering.recipe


@needs_r
def test_the_r_snippets_give_the_same_heights(tmp_path):
    cases, script = list(with_data_files(tmp_path)), ["options(warn = 2)"]
    for place, clustering in cases:
        script += [
            f'rm(list = ls()); setwd("{place.as_posix()}")',
            exports.r_snippet(clustering, clustering.cut_into(2)),
            'writeLines(sprintf("%.17g", heights), "heights")',
        ]
    (tmp_path / "all.R").write_text("\n".join(script), encoding="ascii")
    subprocess.run(["Rscript", tmp_path / "all.R"], check=True, stdout=subprocess.DEVNULL)
    for place, clustering in cases:
        assert np.loadtxt(place / "heights") == pytest.approx(clustering.heights), clustering.recipe


@needs_r
def test_the_dune_example_is_vegans():
    script = 'data(dune, package = "vegan"); cat(hclust(vegan::vegdist(dune), "average")$height)'
    found = subprocess.run(["Rscript", "-e", script], check=True, capture_output=True, text=True)
    assert opened("?data=dune").clustering.heights == close_to([*map(float, found.stdout.split())])


def test_the_selector_gives_the_names_that_courses_use():
    words = text_of(controls.region(opened().snapshot, "linkages"))
    assert all(name in words for name in ("UPGMA", "WPGMA", "nearest neigh", "farthest neigh"))
