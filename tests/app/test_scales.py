"""Every number that stands for a height follows the scale in use."""

import csv
import io
import re
from dataclasses import replace

import numpy as np
import pytest

from app.cli import main
from app.data.own_data import OwnData
from app.hosts import page
from app.hosts.component import DendrogramCutter
from app.model import saved_work
from app.model.address import write_address
from app.model.host import Host
from app.reading import Options, Source
from app.state import State, open_if_quick
from app.study import practice
from app.study.worked_tables import worked_tables
from app.views import modes, scene
from app.views.stored_page import stored_page
from hclust_core import LINKAGES

from .support import act, download, evaluate, give, opened, tab_html, text_of
from .test_links import follow

SIMILAR = ",A,B,C,D\nA,1,0.9,0.6,0.2\nB,0.9,1,0.7,0.1\nC,0.6,0.7,1,0.3\nD,0.2,0.1,0.3,1\n"
PERCENT = ",A,B,C,D\nA,100,90,60,20\nB,90,100,70,10\nC,60,70,100,30\nD,20,10,30,100\n"
BACTERIA = [("a", "b"), ("a", "e"), ("c", "d"), ("a", "c")]


def address(state):
    return write_address(state.clustering, state.display, state.cut)


def tab(state, name):
    act(state, "choose", tab=name)
    return text_of(tab_html(state))


def checked(state, pairs, heights):
    fields = {}
    for at, ((a, b), height) in enumerate(zip(pairs, heights, strict=False), start=1):
        fields |= {f"a{at}": a, f"b{at}": b, f"height{at}": height}
    act(state, "answer", **fields)
    return tab(state, "check")


def column(text, name):
    return [row[name] for row in csv.DictReader(io.StringIO(text))]


@pytest.mark.parametrize("scale", ["distance", "half"])
@pytest.mark.parametrize(
    ("heights", "words"),
    [
        ((8.5, 11, 14, 16.5), "whole tree. Your heights are half distances"),
        ((17, 22, 28, 33), "All right"),
        ((8.5, 11, 28, 33), "Your earlier heights are half distances. Keep to one scale"),
        ((17, 11, 14, 16.5), "Merge 2: The right pair, but not the right height"),
        ((8.5, 11, 14, 17.5), "an average of averages"),
    ],
)
def test_upgma_on_the_bacteria_is_checked_on_one_scale(scale, heights, words):
    assert words in checked(opened(f"?data=bacteria&scale={scale}"), BACTERIA, heights)


def test_a_guess_on_another_scale_is_told_so():
    state = opened("?data=bacteria&mode=guess&step=0&picked=0.1")
    act(state, "guess", height="8.5")
    verdict = state.revealed.verdict
    assert (verdict.is_right, "like half distances" in verdict.slip) == (False, True)


def test_half_distances_reach_the_tree_the_tabs_and_the_exports():
    state = opened("?data=bacteria&scale=half&cut=11")
    drawn = scene.scene(state.snapshot)
    assert (drawn["y"][5:].tolist(), state.snapshot.k) == ([8.5, 11, 14, 16.5], 3)
    assert drawn["shown"] == {"offset": 0, "factor": 1, "name": "Height"}
    assert "The height is half of that: 22 / 2 = 11" in tab(state, "working")
    assert "(2·12.75 + 1·19.5) / 3 = 15" in tab(state, "distances")
    assert download(state, "tree.nwk") == "(((a:8.5,b:8.5):2.5,e:11):5.5,(c:14,d:14):2.5);\n"
    assert "being half of the mean of all cross pairs" in tab(state, "export")


@pytest.mark.parametrize(("text", "top"), [(SIMILAR, 1), (PERCENT, 100)])
def test_a_matrix_of_similarities_is_worked_on_its_own_scale(text, top):
    state = give(opened(), text)
    high, middle, low = (f"{top * each:g}" for each in (0.9, 0.65, 0.2))
    assert column(download(state, "merges.csv"), "height") == [high, middle, low]
    pairs = [("A", "B"), ("A", "C"), ("A", "D")]
    assert "tree. Your heights are similarities" in checked(state, pairs, (high, middle, low))
    assert "fits Single linkage" in checked(state, pairs, (high, middle, f"{0.3 * top:g}"))
    assert "Keep to one scale" in checked(state, pairs, (high, f"{0.35 * top:g}"))

    act(state, "cut_at", height=middle)
    assert (state.snapshot.k, address(state).endswith(f"cut={middle}")) == (2, True)
    assert f"cut at similarity {middle}, giving 2" in tab(state, "export")
    assert f"({0.6 * top:g} + {0.7 * top:g}) / 2 = {middle}" in tab(state, "working")
    assert "The largest entry merges next" in tab(state, "distances")
    tab(state, "where")
    assert f"A line from {middle} down to, but not including, {low} gives 2" in tab_html(state)
    act(state, "choose", mode="measure")
    state.display = replace(state.display, picked=(0, 2))
    assert f"join at similarity {middle}" in text_of(modes.bar(state.snapshot))

    drawn = scene.scene(state.snapshot)
    assert drawn["shown"] == {"offset": top, "factor": -1, "name": "Similarity"}
    assert drawn["y"][4:] == pytest.approx(np.array([0.1, 0.35, 0.8]) * top)
    assert drawn["lineLabels"] == pytest.approx(np.array([0.95, 0.775, 0.425, 0.152]) * top)
    assert f"{top} or less" in act(state, "cut_at", height=top + 1)["refusal"]


def test_similarities_can_be_taken_from_their_maximum_and_can_be_negative():
    state = give(opened(), ",A,B,C\nA,8,6.5,-2\nB,6.5,8,-1\nC,-2,-1,8\n")
    act(state, "reread", fix='{"kind": "similarities", "subtract_from_max": true}')
    assert state.clustering.shown_heights.tolist() == [6.5, -1.5]
    assert "All right" in checked(state, [("A", "B"), ("A", "C")], ("6.5", "-1.5"))
    act(state, "cut_at", height="-1.5")
    act(state, "visit", address=address(state))
    assert (state.snapshot.k, state.cut.by_line, state.notice) == (1, True, "")


@pytest.mark.parametrize("scale", ["half", "similarity"])
@pytest.mark.parametrize("linkage", [name for name in LINKAGES if name != "ward"])
def test_each_printed_sum_holds_and_ends_on_the_scale(linkage, scale):
    state = opened(f"?data=nine-points&linkage={linkage}&scale={scale}&tab=working")
    for table in worked_tables(state.clustering):
        for update, entry in zip(table.updates, table.entries[-1], strict=False):
            for part in update.split("; "):
                left, right = map(evaluate, re.split(" [=≈] ", part))
                assert left == pytest.approx(right, rel=5e-3, abs=5e-3)
            assert right == pytest.approx(entry, rel=1e-3)
        state.cut = state.clustering.cut_at_step(table.step + 1)
        last = re.findall(r"[=≈] (−?[\d.]+\d|−?\d)\.?<", tab_html(state))[-1]
        assert evaluate(last) == pytest.approx(state.clustering.shown_heights[table.step], rel=1e-3)


def test_the_scale_travels_in_a_link_in_saved_work_and_in_a_stored_page():
    state = give(opened(), PERCENT)
    link = write_address(state.clustering, state.display, state.cut, versioned=True)
    assert follow(f"{link}#own={state.own['own'].link}").clustering.shown_heights[0] == 90
    work, _ = saved_work.Work(state.own, state.own_settings, None, {}, {}).saved()
    kept = saved_work.settings_of(saved_work.parsed(work["work"])[0]["own"])
    assert (kept.scale, kept.top) == ("similarity", 100)
    html = stored_page(replace(state.snapshot, host=Host(stored_page=page.stored_page)))
    assert '"single":{"similarity":' in html


def test_similarities_stay_with_their_data():
    state = give(opened(), SIMILAR)
    scales = []
    for data in ("iris", "own"):
        act(state, "choose", data=data)
        scales.append(state.clustering.scale.name)
    assert [*scales, give(state, "1 5 9").clustering.scale.name] == [
        "distance",
        "similarity",
        "distance",
    ]


@pytest.mark.parametrize(
    ("query", "first"),
    [("", 90), ("?k=2", 90), ("?data=own&step=1", 10), ("?cut=20", 10), ("?v=1&step=1", 10)],
)
def test_an_address_that_names_data_or_a_height_keeps_distances(query, first):
    state = State(served=OwnData.read(Source("", PERCENT.encode()), Options()))
    assert open_if_quick(state, query)
    assert state.clustering.shown_heights[0] == first


def test_practice_asks_on_the_scale_in_use():
    state = opened("?data=practice-values&scale=half&tab=practice")
    act(state, "practise", seed=2)
    cut, joining = practice.questions(state.clustering)
    halves = state.clustering.tree.heights / 2
    assert cut.answer == 5 - np.sum(halves <= float(cut.text.split()[-2]))
    assert joining.answer == halves[joining.answer.merge]


@pytest.fixture
def percent(tmp_path):
    (tmp_path / "identity.csv").write_text(PERCENT)
    return str(tmp_path / "identity.csv")


@pytest.mark.parametrize(
    ("flags", "heights", "height"),
    [
        ([], ["10", "35", "80"], "35"),
        (["--scale", "scipy"], ["10", "35", "80"], "35"),
        (["--scale", "half"], ["5", "17.5", "40"], "17.5"),
        (["--scale", "similarity"], ["90", "65", "20"], "65"),
    ],
)
def test_the_command_line_keeps_distances_unless_asked(percent, flags, heights, height, capsys):
    main(["merges", percent, *flags])
    assert column(capsys.readouterr().out, "height") == heights
    main(["cut", percent, "--height", height, *flags])
    assert column(capsys.readouterr().out, "cluster") == ["1", "1", "1", "2"]


def test_the_command_line_refuses_a_scale_that_the_linkage_lacks(percent):
    with pytest.raises(SystemExit, match="Choose from distance, half, similarity"):
        main(["merges", percent, "--scale", "delta"])


def test_the_component_starts_on_similarities_and_cuts_by_them(percent):
    cutter = DendrogramCutter(percent, cut_height=65)
    assert (cutter.scale, cutter.k, cutter.cut_height) == ("similarity", 2, 65)
    cutter.scale = "half"
    assert (cutter.k, cutter.cut_height) == (2, 28.75)
