"""The linkage in docs/extending.md is one small record, and the whole app can use it."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from app.cli import main
from app.hosts import page
from app.model.hiding import as_shown
from app.model.host import Host
from app.study.worked_tables import worked_tables
from app.views import controls, modes, scene, ties
from app.views.stored_page import stored_page
from app.views.tabs import TABS, annotations_of, content
from hclust_core import LINKAGES, SCALES, Linkage

from ..programs import needs_r
from .placeholders import find_placeholders
from .support import act, download, opened, tab_html, text_of

ROOT = Path(__file__).parents[2]
PROFILES = "?data=four-profiles&linkage=flexible"
HEIGHTS = [2, 4, 7.75]  # by hand, from 0, 2, 5, 9


@pytest.fixture(autouse=True)
def flexible(monkeypatch):
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text("utf-8"), re.S)
    monkeypatch.setitem(LINKAGES, "flexible", eval(code[1], {"Linkage": Linkage}))


@pytest.mark.parametrize("data", ["four-profiles", "bacteria", "iris", "practice-values"])
def test_every_view_shows_it(data):
    snapshot = opened(f"?data={data}&linkage=flexible&k=2").snapshot
    assert "flexible mean" in scene.scene(snapshot)["axis"]
    assert len(ties.ties(snapshot)["effects"]) == snapshot.clustering.tree.n
    pages = [controls.region(snapshot, name) for name in controls.REGIONS]
    for mode in ("", "measure", "guess"):
        for tab in TABS:
            display = replace(snapshot.display, tab=tab, mode=mode, picked=(0, 1))
            shown = replace(snapshot, display=display)
            pages += [content(shown), modes.bar(as_shown(shown))]
            annotations_of(shown)
    assert not find_placeholders(" ".join(pages))
    assert '"flexible":' in stored_page(replace(snapshot, host=Host(stored_page=page.stored_page)))


def test_its_working_and_its_tables_follow_its_formula():
    state = opened(f"{PROFILES}&step=3&tab=working")
    assert "update(4.5, 9.5, 4) = 7.75" in text_of(tab_html(state))
    tables = list(worked_tables(state.clustering))
    assert [np.array(each.entries)[np.array(each.is_closest)][0] for each in tables] == HEIGHTS
    assert tables[1].updates == ["update(5, 3, 2) = 4.5", "update(9, 7, 2) = 9.5"]


def test_its_exports_hold_its_heights(capsys, tmp_path):
    state, left = opened(f"{PROFILES}&k=2"), {}
    exec(download(state, "clusters.py"), left)
    assert (left["heights"].tolist(), left["clusters"].tolist()) == (HEIGHTS, [1, 1, 2, 2])
    assert download(state, "tree.nwk") == "((A:2,B:2):5.75,(C:4,D:4):3.75);\n"
    (tmp_path / "values.txt").write_text("0 2 5 9")
    main(["merges", str(tmp_path / "values.txt"), "--linkage", "flexible"])
    assert ",7.75,4," in capsys.readouterr().out


@needs_r
def test_r_cuts_its_tree():
    script = download(opened(f"{PROFILES}&k=2"), "clusters.R") + 'cat("got", heights, clusters)'
    ran = subprocess.run(["Rscript", "-"], input=script, capture_output=True, encoding="utf-8")
    assert ran.stdout.endswith("got 2 4 7.75 1 1 2 2")


@pytest.mark.parametrize(
    ("linkage", "height", "words"),
    [
        ("flexible", "7.75", "All right"),
        ("flexible", "3", "fits Single linkage"),
        ("complete", "9", "All right"),
        ("complete", "7.75", "fits Flexible linkage"),
    ],
)
def test_working_is_checked_under_it_and_beside_it(linkage, height, words):
    state = opened(f"?data=four-profiles&linkage={linkage}&tab=check")
    act(state, "answer", a1="A", b1="B", a2="C", b2="D", a3="A", b3="C", height3=height)
    assert words in text_of(tab_html(state))
    state = opened(f"?data=four-profiles&linkage={linkage}&mode=guess&step=2&picked=4.5")
    act(state, "guess", height=height)
    assert state.revealed.verdict.is_right == (words == "All right")


def test_nothing_compares_a_linkage_or_a_scale_with_a_name():
    names = "|".join(map(re.escape, [*LINKAGES, *SCALES]))
    by_name = re.compile(rf"""(linkage|scale|\.name) *(===?|!==?|in) *[(\[{{]?["']({names})["']""")
    files = [each for top in ("app", "hclust_core") for each in (ROOT / top).rglob("*.*")]
    sources = [each for each in files if each.suffix in (".py", ".html", ".mjs")]
    assert [each.name for each in sources if by_name.search(each.read_text("utf-8"))] == []
