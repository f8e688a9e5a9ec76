"""Setting an assignment, opening it, and keeping the answers."""

import base64
import json
import re
from decimal import Decimal
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest

from app.homework.assignment import SETTINGS, assignment_in
from app.homework.opening import FRAGMENT, fragment_of
from app.homework.problem import problem_for
from app.model.hiding import as_shown
from app.model.saved_work import Work
from app.model.settings import Recipe
from app.views.scene import scene
from hclust_core import InputError

from .homework import assignment, open_file, set_on, table_shown, upload, write
from .support import act, give, opened, tab_html, text_of

FROZEN = Path(__file__).parent / "files/homework"
SAMPLE = json.loads((FROZEN / "assignment-1.json").read_text("utf-8"))
NAMES = [f"Student {at}" for at in range(30)]
SIMILARITIES = "x,A,B,C,D\nA,1,0.9,0.1,0.65\nB,0.9,1,0.7,0.6\nC,0.1,0.7,1,0.4\nD,0.65,0.6,0.4,1"


def follow(state, fragment):
    packed = base64.urlsafe_b64decode(fragment.strip().removeprefix(FRAGMENT) + "==")
    return upload(state, "visit", packed, address="?", holds="assignment", arriving="")


def answers_of(state):
    return state.homework[state.display.assignment].answers


def test_the_frozen_file_link_and_record_open_on_the_same_numbers():
    by_file = write(open_file(opened(), json.dumps(SAMPLE)), name="Zoë Example")
    by_link = write(follow(opened(), (FROZEN / "link-1.txt").read_text()), name="Zoë Example")
    by_record = open_file(opened(), (FROZEN / "record-1.json").read_bytes())
    for state in (by_file, by_link, by_record):
        assert state.display.assignment == "186c94dd2e1d"
        assert table_shown(state) == [["Value", "0", "1", "7", "9", "10"]]
    assert answers_of(by_record)["height4"] == "7.75"


def test_the_frozen_numbers_of_points_and_of_a_matrix_stay():
    frozen = json.loads((FROZEN / "numbers-1.json").read_text("utf-8"))
    for each in frozen:
        table = problem_for(assignment_in(each["assignment"]), "Ada").table
        assert [list(row) for row in table.rows] == each["numbers"]


def test_an_assignment_takes_the_data_the_settings_and_the_cut_on_screen():
    state = give(opened(), "site,x,y,kind\nP,1.23456789,2,a\nQ,2,7,a\nR,9,1,b\nS,9,4,b", "f.csv")
    act(state, "choose", linkage="complete", metric="manhattan", standardise=1)
    act(state, "cut_into", k=2)
    text = set_on(state, cut=True, join=True, first=2, second=3)
    given = assignment_in(json.loads(text))
    assert (given.k, given.join) == (2, (1, 2))
    assert "kind" not in text
    theirs = problem_for(given, "").clustering
    assert theirs.shown_heights == pytest.approx(state.clustering.shown_heights)
    student = open_file(opened(), text)
    assert table_shown(student)[1] == ["x", "1.23456789", "2", "9", "9"]
    assert "Complete linkage and Manhattan distance, after" in text_of(tab_html(student))
    assert "do Q and R first join" in text_of(tab_html(student))


def test_every_setting_of_a_recipe_travels_but_those_that_the_table_stands_for():
    assert {*vars(Recipe())} - {*SETTINGS} == {"data", "n", "seed", "ties"}
    view = "?data=bacteria&linkage=ward&scale=scipy&assume=1"
    recipe = assignment(view).recipe
    assert (recipe.linkage, recipe.scale, recipe.assume_euclidean) == ("ward", "scipy", True)


@pytest.mark.parametrize(
    ("view", "boxes", "words"),
    [
        ("?data=iris", {}, "up to 30 observations, and these data have 150"),
        ("", {"title": " "}, "Give it a title"),
        ("", {"merges": "false"}, "at least one thing"),
        ("", {"join": True, "first": 2, "second": 2}, "two different leaves"),
    ],
)
def test_what_cannot_be_set_is_explained_in_the_form(view, boxes, words):
    state = opened(view)
    with pytest.raises(InputError, match=words):
        set_on(state, **boxes)
    act(state, "choose", tab="set")
    assert words in text_of(tab_html(state))


def test_a_cut_among_countless_ties_is_refused_but_the_merges_are_not():
    state = give(
        opened("?linkage=complete"), "x,y\n" + "\n".join(f"{a // 5},{a % 5}" for a in range(25))
    )
    assert assignment(state).asks_merges
    with pytest.raises(InputError, match="too many trees"):
        set_on(state, cut=True)


def test_the_page_has_no_key_and_no_verdict_whatever_is_written():
    text = set_on("?data=bacteria&linkage=average", cut=True, join=True)
    assert "25.5" not in text  # an entry after the first merge
    pages = set()
    for height in ("17", "18"):
        state = write(open_file(opened(), text), name="Ada", a1="a", b1="b", height1=height)
        act(state, "save_record")
        assert state.clustering.recipe == Recipe()
        pages.add(tab_html(state).replace(f'value="{height}"', ""))
    [page] = pages
    assert not re.search(r"\b(22|33|25\.5)\b|[Rr]ight|[Ww]rong", text_of(page.replace("<", " <")))
    assert "not all filled in" in page and "practice and not exams" in page


def test_the_tree_of_the_same_data_is_hidden_behind_it_but_for_its_teacher():
    teacher = opened("?k=3")
    text = set_on(teacher, cut=True)
    link = fragment_of(assignment_in(json.loads(text)))
    for student in (open_file(opened(), text), follow(opened(), link)):
        assert not scene(as_shown(student.snapshot))["y"].any()
    act(teacher, "try_assignment")
    assert "Back to setting it" in tab_html(teacher)
    assert set_on(teacher) == text


def test_a_teachers_and_a_students_words_stay_text():
    words = "<img src=x onerror=alert(1)> {{ 7 * 7 }} </textarea>"
    text = set_on("", title=words, question=words, written=True, prompt=words)
    state = write(open_file(opened(), text), name=words, written=words)
    page = tab_html(state)
    assert ("<img" in page, "49" in text_of(page), page.count("</textarea>")) == (False, False, 1)


def test_opening_one_leaves_the_visitors_data_and_answers_alone():
    state = give(opened(), "1, 2, 6, 13")
    act(state, "answer", a1="1", b1="2")
    own, handed_in = state.own, state.handed_in
    write(open_file(state, json.dumps(SAMPLE)), name="Ada", a1="3")
    write(follow(state, fragment_of(assignment("?data=islr"))), name="Ada", a1="4")
    open_file(state, json.dumps(SAMPLE))
    assert (state.own, state.handed_in) == (own, handed_in)
    assert sorted(each.attempts[0].answers["a1"] for each in state.homework.values()) == ["3", "4"]


def test_a_record_does_not_lose_the_answers_that_it_replaces():
    state = write(open_file(opened(), json.dumps(SAMPLE)), name="Ada", a1="3")
    open_file(state, (FROZEN / "record-1.json").read_bytes())
    assert "Other answers, by Ada, are still kept" in text_of(tab_html(state))
    act(state, "bring_back", which=0)
    assert answers_of(state) == {"name": "Ada", "a1": "3"}
    assert "by Zoë Example" in tab_html(state)


def test_answers_outlive_the_session_until_they_are_forgotten():
    state = write(open_file(opened(), json.dumps(SAMPLE)), name="Ada", written="Yes.\nBecause.")
    saved, _ = Work({}, {}, None, {}, {}, state.homework).saved()
    later = opened("?tab=assignment&assignment=" + state.display.assignment)
    assert "Open an assignment" in tab_html(later)
    act(later, "restore", work=saved["work"])
    assert (tab_html(later), saved["title"]) == (tab_html(state), "Week 1")
    act(later, "forget")
    assert later.homework == {}


def test_a_record_needs_a_name_and_a_change_of_name_is_pointed_out():
    state = open_file(opened(), json.dumps(SAMPLE))
    assert "<table" not in tab_html(state)
    with pytest.raises(InputError, match="Type your name"):
        act(state, "save_record")
    write(state, name="Ada", a1="1")
    assert "were for the numbers" not in tab_html(write(state, name=" ADA"))
    assert "were for the numbers of “Ada”" in tab_html(write(state, name="Ada L"))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 3}, "version 3, and needs a newer release"),
        ({"version": True}, "“version” must be"),
        ({"dendrogram-cutter": "lesson"}, "not an assignment or a record"),
        ({"title": ""}, "needs a title"),
        ({"title": 3}, "“title” must be text"),
        ({"title": "\ud800"}, "damaged"),
        ({"question": "x" * 2001}, "up to 2,000 characters"),
        ({"question": "x" * 300_000}, "larger than 200 kB"),
        ({"personal": "yes"}, "true or false"),
        ({"answers": []}, "“answers”, which this release does not know"),
        ({"ask": {}}, "ask for something"),
        ({"ask": {"cut": {"k": 6}}}, r"in 1\.\.5"),
        ({"ask": {"cut": {"height": -1}}}, "0 or more"),
        ({"ask": {"cut": {"height": float("nan")}}}, "damaged"),
        ({"ask": {"join": [1, 1]}}, "two different observations"),
        ({"ask": {"join": "12"}}, "two different observations"),
        ({"settings": {"linkage": "best"}}, "“linkage” is not valid: it must be one of"),
        ({"settings": {"ties": "1.0.1"}}, "“ties”, which this release does not know"),
        ({"settings": {"linkage": "ward", "metric": "manhattan"}}, "Euclidean"),
        ({"data": {"name": "x", "options": {}}}, "whole table"),
        ({"data": {"format": 2, "name": "x", "columns": [{}]}}, "whole table"),
        (
            {"data": {"format": 2, "name": "", "names": [*"PQRST"], "distances": [*"123456789x"]}},
            "row 4 .S., column 5",
        ),
    ],
)
def test_a_faulty_assignment_is_refused_in_words_and_changes_nothing(change, words):
    state = opened()
    with pytest.raises(InputError, match=f"given.json could not be opened.*{words}"):
        open_file(state, json.dumps(SAMPLE | change))
    assert (state.homework, state.display.tab) == ({}, "")


def test_any_value_in_any_place_is_either_taken_or_refused_in_words():
    sample = json.loads((FROZEN / "record-1.json").read_text("utf-8"))

    def changed(value):
        yield from (None, True, -1, 10**400, 2.5, "", "x", [], [[]], {}, {"k": {}})
        places = range(len(value)) if isinstance(value, list) else value
        for place in places if isinstance(value, dict | list) else ():
            for inner in changed(value[place]):
                copy = value.copy()
                copy[place] = inner
                yield copy

    state, refusals = opened(), 0
    for each in changed(sample):
        state.homework = {}
        try:
            tab_html(open_file(state, json.dumps(each)))
        except InputError:
            refusals += 1
    assert refusals > 300


def test_a_link_that_was_cut_short_says_so():
    state = follow(opened(), (FROZEN / "link-1.txt").read_text()[:212])
    assert "cut short" in state.notice and not state.homework


@pytest.mark.parametrize(
    "typed", ["ZOË  o’neil-STRASSE ", "Zoe\u0308 O'Neil Straße", "ＺoëONeilstrasse"]
)
def test_a_name_gives_the_same_numbers_however_it_is_typed(typed):
    given = assignment_in(SAMPLE)
    plain, theirs, other = (
        problem_for(given, name).clustering.dataset.id
        for name in ("Zoë O'Neil-Straße", typed, "Zoe O'Neil-Straße")
    )
    assert plain == theirs != other


@pytest.mark.parametrize("view", ["six-values&linkage=single", "nine-points", "twenty-points"])
def test_personal_points_differ_and_are_as_short_as_the_teachers(view):
    given = assignment("?data=" + view, personal=True, cut=True)
    tables = [problem_for(given, name) for name in NAMES]
    assert len({each.clustering.dataset.id for each in tables}) >= len(NAMES) - 1
    columns = given.table.columns_for("feature")

    def places(table):
        return min(Decimal(row[at]).as_tuple().exponent for row in table.rows for at in columns)

    for each in tables:
        points = each.clustering.dataset.points
        assert places(each.table) >= places(given.table)
        assert points.min() > 0 and len(np.unique(points, axis=0)) == len(points)


def test_personal_numbers_mostly_avoid_ties_and_keep_a_cut_inside_the_tree():
    view = "?data=four-profiles&linkage=average&cut=3"
    given = assignment(view, personal=True, cut=True, cut_by="height")
    problems = [problem_for(given, name) for name in NAMES]
    assert sum(each.ties > 0 for each in problems) <= 2
    assert all(each.clustering.heights[0] <= 3 < each.clustering.heights[-1] for each in problems)


def test_personal_distances_stay_fit_for_ward_even_from_points_on_a_line():
    line = np.array([0, 2, 5, 9, 16, 17])
    rows = ([name, *abs(line - at)] for name, at in zip("ABCDEF", line, strict=True))
    text = ",A,B,C,D,E,F\n" + "\n".join(",".join(map(str, row)) for row in rows)
    given = assignment(give(opened("?linkage=ward"), text), personal=True)
    matrices = [problem_for(given, name).clustering.dataset.matrix for name in NAMES]
    assert len({each.tobytes() for each in matrices}) == len(NAMES)
    centring = np.eye(6) - 1 / 6
    for each in matrices:
        spread = np.linalg.eigvalsh(-centring @ each**2 @ centring)
        assert spread.min() > -0.05 * spread.max()  # as near as rounded distances come
        assert all(each[a, c] <= each[a, b] + each[b, c] for a, b, c in permutations(range(6), 3))


def test_personal_similarities_are_shown_as_similarities_between_0_and_1():
    text = set_on(give(opened(), SIMILARITIES), personal=True)
    state = open_file(opened(), text)
    for name in NAMES:
        cells = [row[1:] for row in table_shown(write(state, name=name))[1:]]
        values = np.array(cells, dtype=float)
        assert (values == values.T).all() and values.min() >= 0
        assert ((values == 1) == np.eye(4)).all() and values.max() == 1
        assert max(len(cell) for row in cells for cell in row) <= 4
    assert "The table holds similarities" in tab_html(state)


def test_presence_and_absence_stay_so():
    text = "s,a,b,c,d,e\nP,1,0,1,1,0\nQ,1,1,0,1,0\nR,0,1,0,0,1\nS,0,0,1,0,1"
    state = give(opened(), text)
    act(state, "choose", metric="jaccard")
    given = assignment(state, personal=True)
    drawn = np.array([problem_for(given, name).clustering.dataset.points for name in NAMES])
    assert set(drawn.flat) == {0, 1} and len(np.unique(drawn, axis=0)) > 25


def test_the_manuals_sample_opens():
    manual = (Path(__file__).parents[2] / "docs/assignments.md").read_text("utf-8")
    state = open_file(opened(), re.search(r"```json\n(.*?)```", manual, re.S)[1])
    assert "do 0 and 9 first join" in text_of(tab_html(state))


def test_categories_gaps_and_transforms_travel_and_only_amounts_are_personal():
    mixed = give(opened(), "n,x,y,hue\nP,1,2,red\nQ,3,5,red\nR,7,1,blue\nS,9,9,green", "a.csv")
    act(mixed, "choose", metric="gower")
    gappy = give(opened(), "n,x,y,z\nP,1,2,3\nQ,3,,4\nR,7,1,1\nS,9,9,2\nT,4,4,4", "a.csv")
    act(gappy, "reread", keep_gaps="true")
    cells = []
    for teacher in (mixed, gappy, opened("?data=dune&transform=sqrt&root=1")):
        theirs = problem_for(assignment(teacher), "").clustering
        assert theirs.shown_heights == pytest.approx(teacher.clustering.shown_heights)
        student = write(open_file(opened(), set_on(teacher, personal=True)), name="Ada")
        cells.append(np.array(table_shown(student)))
    assert [each for each in cells[0].flat if each in ("red", "blue")] == ["red", "red", "blue"]
    assert (cells[1] == "–").sum() == 1
    cover = teacher.clustering.dataset.points
    assert ((cells[2][1:, 1:] == "0") == (cover == 0))[:, cover.max(axis=0) > 1].all()
