"""Undo, redo, and the separation of a visitor's datasets from each other and from the host's."""

import asyncio
import base64
import json
import random
import re
import zlib

import pytest

from app.data.edit_detection import is_text_edit
from app.data.own_data import OwnData
from app.reading import Options, Source
from app.state import State, open_address
from app.views import controls

from .support import act, box_text, give, opened, tab_html, text_of
from .test_session import FILES, broken, on_a_loop, visit

POINTS = "name,x,y\np,0,1\nq,3,4\nr,6,9\ns,7,2"
VALUES = [[0, 1], [3, 4], [6, 9], [7, 2]]
MATRIX = ",A,B,C\nA,0,2,5\nB,2,0,4\nC,5,4,0"


def get_values(state):
    return state.clustering.dataset.values.tolist()


def get_menu(state):
    markup = controls.region(state.snapshot, "examples")
    return {key: text_of(label) for key, label in re.findall(r'value="(.*?)".*?>(.*?)</o', markup)}


def open_with_host_data():
    state = State(served=OwnData.read(Source("lecture.csv", POINTS.encode()), Options()))
    asyncio.run(open_address(state, ""))
    return state


def test_undo_stops_at_the_data_as_given_and_redo_reapplies_each_edit():
    state = give(give(opened(), "1 2 4"), POINTS)
    act(state, "add_point", x=5, y=5)
    act(state, "move_point", row=0, x=1, y=1, first="true")
    act(state, "move_point", row=0, x=2, y=2, first="false")
    for _ in range(5):
        act(state, "undo")
    assert get_values(state) == VALUES
    assert re.search(r'data-action="undo"[^>]*disabled', tab_html(state))
    act(state, "redo")
    assert get_values(state) == [*VALUES, [5, 5]]
    for _ in range(3):
        act(state, "redo")
    assert get_values(state) == [[2, 2], *VALUES[1:], [5, 5]]


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_follow_one_independent_stack_per_dataset(seed):
    rng, state = random.Random(seed), give(opened(), POINTS)
    versions, positions = {"own": [VALUES]}, {"own": 0, "nine-points": 0}
    key = "nine-points"
    act(state, "choose", data=key)
    versions[key] = [get_values(state)]
    for index in range(40):
        action = rng.choice(["add_point", "undo", "undo", "redo", "choose"])
        if action == "choose":
            key = "own" if key != "own" else "nine-points"
            act(state, action, data=key + "-edited" * (key != "own" and positions[key] > 0))
        elif action == "add_point":
            act(state, action, x=index, y=20)
            kept = versions[key][: positions[key] + 1]
            versions[key], positions[key] = [*kept, [*kept[-1], [index, 20]]], len(kept)
        else:
            act(state, action)
            position = positions[key] + (1 if action == "redo" else -1)
            positions[key] = max(0, min(position, len(versions[key]) - 1))
        assert get_values(state) == versions[key][positions[key]]


def test_undo_beside_a_typing_error_discards_only_the_error():
    edited = POINTS.replace("3,4", "3,5")
    state = give(give(give(opened(), POINTS), edited), edited.replace("6,9", "6,oops"))
    act(state, "undo")
    assert (box_text(state), "oops" in tab_html(state)) == (edited, False)
    act(state, "redo")
    assert "oops" in box_text(state)


def test_replaced_data_stay_in_the_menu_with_their_settings():
    state = give(opened(), POINTS, "first.csv")
    act(state, "choose", metric="manhattan")
    give(give(state, "1 2 4", "second.csv"), "1 2 4", "second.csv")
    assert [label for key, label in get_menu(state).items() if "earlier" in key] == [
        "first.csv, 4 rows"
    ]
    act(state, "choose", data="earlier-1")
    assert (get_values(state), state.clustering.recipe.metric) == (VALUES, "manhattan")
    for number in range(7):
        give(state, f"{number} 20 40", f"{number}.csv")
    labels = [label for key, label in get_menu(state).items() if "earlier" in key]
    assert labels == [f"{number}.csv, 3 rows" for number in (5, 4, 3, 2, 1)]


def test_a_second_edit_of_an_example_keeps_the_first():
    state = opened("?data=nine-points")
    act(state, "add_point", x=20, y=20)
    act(state, "choose", data="nine-points")
    act(state, "add_point", x=30, y=30)
    act(state, "undo")
    assert len(get_values(state)) == 9
    act(state, "choose", data="earlier-1")
    assert get_values(state)[-1] == [20, 20]


@pytest.mark.parametrize("query", ["", "?data=blobs&n=50&seed=7"])
@on_a_loop
async def test_undo_reaches_the_data_as_given_after_a_reload(query):
    tab = await visit(query) if query else await (await visit()).upload(POINTS)
    expected = get_values(tab.session.state)
    await (await tab.do("add_point", x="5", y="5")).do("add_point", x="6", y="6")
    tab = await (await (await tab.reloaded()).reloaded()).do("undo")
    assert get_values(tab.session.state) == expected
    assert get_values((await tab.do("redo")).session.state) == [*expected, [5, 5], [6, 6]]


@on_a_loop
async def test_new_data_do_not_overwrite_stored_data_that_could_not_be_opened(monkeypatch):
    tab = await (await visit()).upload(POINTS, "first.csv")
    with monkeypatch.context() as patch:
        patch.setattr("app.data.own_data.read", broken)
        tab = await tab.reloaded()
    assert list(tab.session.state.unopened) == ["own"]
    tab = await (await tab.upload("1 2 4")).reloaded()
    assert get_values((await tab.do("choose", data="earlier-1")).session.state) == VALUES


def restore_version_1(state):
    sample = json.loads((FILES / "saved-work-1.json").read_text())
    for name, content in sample["files"].items():
        act(state, "chunk", upload=name, offset=0, data=content)
    act(state, "restore", work=sample["work"])
    act(state, "visit", address="?data=own", arriving="")


def follow_link(state):
    packed = zlib.compress(b'{"name":"","options":{}}\n1 2 4')
    act(state, "chunk", upload="link", offset=0, data=base64.b64encode(packed).decode())
    act(state, "visit", address="?v=1&data=own", upload="link", arriving="")


@pytest.mark.parametrize(
    "add_data",
    [
        lambda state: give(state, "1 2 4", "mine.csv"),
        lambda state: give(state, POINTS.replace("3,4", "3,5")),
        lambda state: act(state, "add_point", x=5, y=5),
        lambda state: act(state, "reread", **{"2": "ignore"}),
        restore_version_1,
        follow_link,
    ],
)
def test_a_visitors_data_never_replace_the_hosts(add_data):
    state = open_with_host_data()
    add_data(state)
    key, values = state.clustering.recipe.data, get_values(state)
    assert values != VALUES
    assert get_menu(state)["own"] == "lecture.csv" != get_menu(state)[key]
    act(state, "choose", data="own")
    assert get_values(state) == VALUES
    act(state, "visit", address=f"?data={key}")
    assert get_values(state) == values


def test_a_new_matrix_under_the_same_header_row_inherits_no_options_or_name():
    state = give(opened(), MATRIX, "old.csv")
    act(state, "reread", kind='"points"')
    act(state, "choose", metric="manhattan")
    give(state, ",A,B,C\nA,0,7,9\nB,7,0,3\nC,9,3,0")
    assert (state.clustering.dataset.title, state.clustering.dataset.points) == ("Your data", None)


@pytest.mark.parametrize("name", ["", "other.csv"])
@pytest.mark.parametrize("last_cell", ["8", "oops"])
def test_new_data_inherit_no_metric_even_after_a_question(name, last_cell):
    state = give(opened(), POINTS, "old.csv")
    act(state, "choose", metric="manhattan", standardise="1")
    give(state, f"name,x,y\np,11,12\nq,13,19\nr,20,5\ns,2,{last_cell}", name)
    if last_cell == "oops":
        act(state, "reread", fix='{"drop_incomplete_rows": true}')
    assert state.clustering.recipe.measure == ("", False, "euclidean", False)
    assert state.clustering.dataset.title == (name or "Your data")


@pytest.mark.parametrize(("old", "new"), [("3,4", "3,5"), ("x,y", "width,y"), ("\ns,7,2", "")])
def test_an_edit_keeps_the_options_name_and_metric(old, new):
    state = give(opened(), POINTS, "old.csv")
    act(state, "reread", **{"2": "ignore"})
    act(state, "choose", metric="manhattan")
    shown = give(state, POINTS.replace(old, new)).clustering
    assert (shown.dataset.title, shown.recipe.metric) == ("old.csv", "manhattan")
    assert len(shown.dataset.features) == 1


def test_a_corrected_copy_of_a_file_keeps_the_metric():
    state = give(opened(), POINTS, "old.csv")
    act(state, "choose", metric="manhattan")
    assert give(state, POINTS + "\nt,9,9", "old.csv").clustering.recipe.metric == "manhattan"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("1 2 4", "1 2 4 9 12", True),
        ("1 2 4 8", "1 3 4 8", True),
        ("1 2 4", "0 2 5 9", False),
        (MATRIX, MATRIX.replace("2", "3"), True),
        (POINTS, "name,x,y,z\np,0,1,8\nq,3,4,8\nr,6,9,1\ns,7,2,5", True),
        (POINTS, "name,x,y\ns,7,2\nr,6,9\nq,3,4\np,0,1", True),
        (POINTS, POINTS.replace(",", "\t"), True),
        (POINTS, "", False),
        ("Lab\nWeek 0\nx,y\n1,2\n3,4", "Lab\nWeek 0\nx,y\n5,6\n7,8", False),
        ("id,year,x\n1,2020,5\n2,2020,6", "id,year,x\n1,2020,8\n2,2020,9", False),
    ],
)
def test_edit_detection(before, after, expected):
    assert is_text_edit(before, after) == expected


@pytest.mark.parametrize("column_count", [3, 12])
def test_independent_binary_tables_are_not_edits_of_each_other(column_count):
    rng = random.Random(0)

    def generate_table():
        return "\n".join(",".join(rng.choices("01", k=column_count)) for _ in range(30))

    assert not any(is_text_edit(generate_table(), generate_table()) for _ in range(50))
