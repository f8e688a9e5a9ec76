"""Loading and editing, including actions that overlap."""

import asyncio
import base64
import contextlib

import pytest

from app.actions import ACTIONS
from app.data.own_data import OwnData
from app.model import jobs
from app.model.history import Change, History
from app.model.settings import Recipe
from app.reading import Options, Source

from .support import act, box_text, download, give, opened, workbook


def typed(text, name=""):
    content = text.encode()
    upload = {"upload": str(hash(text))}
    chunk = "chunk", upload | {"offset": "0", "data": base64.b64encode(content).decode()}
    return [chunk, ("load", upload | {"size": str(len(content)), "name": name})]


def at_once(state, *requests):
    """Start each action in turn without waiting for the one before, as a session does."""

    async def one(name, fields):
        with contextlib.suppress(jobs.Superseded):
            await ACTIONS[name](state, fields)

    async def every():
        await asyncio.gather(*(one(*request) for request in requests))

    asyncio.run(every())
    return state.clustering


def test_the_latest_data_win_however_slow_the_earlier_ones_are():
    slow = "\n".join(",".join(str(row * column) for column in range(40)) for row in range(500))
    assert at_once(opened(), *typed(slow), *typed("1, 2, 4, 9")).tree.n == 4
    assert at_once(opened(), *typed(slow), ("choose", {"data": "iris"})).tree.n == 150


def test_a_linkage_chosen_during_a_load_applies_to_the_new_data_and_the_old_data_remain():
    state = opened()
    at_once(state, *typed("1 2 4"))
    shown = at_once(state, *typed("0 2 5 9"), ("choose", {"linkage": "ward"}))
    assert shown.heights.tolist() == [2, 8, 36]
    assert at_once(state, ("choose", {"data": "earlier-1"})).dataset.labels == ("1", "2", "4")


def test_an_example_keeps_its_own_cut_when_a_linkage_follows_at_once():
    state = opened("?data=iris&k=9")
    at_once(state, ("choose", {"data": "moons"}), ("choose", {"linkage": "ward"}))
    assert (state.snapshot.k, state.clustering.recipe.linkage) == (2, "ward")


def test_other_data_start_from_the_default_metric_but_an_edit_keeps_the_choices():
    state = opened()
    at_once(state, *typed("x,y,z\n1,2,0\n3,1,0\n5,5,9"))
    at_once(state, ("reread", {"2": "ignore"}))
    at_once(state, ("choose", {"metric": "cosine"}))
    edited = at_once(state, *typed("x,y,z\n1,2,0\n3,1,0\n6,5,9"))
    assert (edited.recipe.metric, edited.dataset.features) == ("cosine", ("x", "y"))
    assert at_once(state, *typed("1 2 4")).recipe.metric == "euclidean"


def test_a_double_click_on_delete_takes_one_point():
    state = opened("?data=six-values&mode=edit&picked=1")
    shown = at_once(state, ("delete_point", {}), ("delete_point", {}))
    assert shown.dataset.labels == ("1", "4", "8", "11", "12")


def move(state, row, x, y):
    act(state, "move_point", row=row, x=x, y=y, first="true")


def delete(state, row):
    act(state, "choose", mode="edit")
    act(state, "pick", id=row)
    act(state, "delete_point")


def exported_cells(state):
    return [line.rpartition(",")[0] for line in download(state, "clusters.csv").splitlines()]


@pytest.mark.parametrize("awkward", ['"#Me Too"', "// draft", "Total", "x", "1e3", "NA", "---"])
def test_an_edit_changes_only_the_cells_that_it_names(awkward):
    state = give(opened(), f'name,x,y\n"{awkward.strip(chr(34))}",1,2\nb,3,4\nc,9,9\nd,8,7')
    before = exported_cells(state)
    move(state, 1, 5, 6.5)
    assert exported_cells(state) == [*before[:2], "b,5,6.5", *before[3:]]
    assert state.clustering.dataset.points.tolist() == [[1, 2], [5, 6.5], [9, 9], [8, 7]]


def test_a_row_called_mean_stays_when_it_becomes_the_last():
    state = give(opened(), "name,x,y\nA,1,2\nB,3,4\nC,9,9\nMean,4,4\nD,8,7")
    delete(state, 4)
    assert state.clustering.dataset.labels == ("A", "B", "C", "Mean")


def test_deleting_an_unnamed_point_leaves_the_others_their_numbers():
    state = opened("?data=nine-points")
    delete(state, 1)
    act(state, "add_point", x=0, y=9)
    assert state.clustering.dataset.labels == ("1", "3", "4", "5", "6", "7", "8", "9", "10")


LAB = [
    ["Remark", "Site", "Width", "Kind", "Depth"],
    ["dry, stony", "p", 0, "a", 0],
    ["", "q", 3, "a", None],
    ["wet", "r", 6, "b", 8],
    ["shade", "s", 7.5, "b", 8],
    ["sun", "t", 9, "a", 1],
]


def lab(form):
    text = "\n".join(";".join(str(cell or "0" * (cell == 0)) for cell in row) for row in LAB)
    state = give(opened(), *((workbook(Data=LAB), "lab.xlsx") if form == "xlsx" else (text, "lab")))
    act(
        state, "reread", fix='{"drop_incomplete_rows": true, "roles": [[0, "ignore"], [1, "name"]]}'
    )
    return state


@pytest.mark.parametrize("form", ["text", "xlsx"])
def test_after_a_drag_the_export_has_the_files_own_headings_rows_and_columns(form):
    state = lab(form)
    before = exported_cells(state)
    move(state, 1, 5, 4)
    assert before[:3] == ["Remark,Site,Width,Kind,Depth", '"dry, stony",p,0,a,0', ",q,3,a,"]
    assert exported_cells(state) == [*before[:3], "wet,r,5,b,4", *before[4:]]
    assert state.clustering.dataset.labels == ("p", "r", "s", "t")


def test_a_number_changed_in_a_workbooks_box_changes_nothing_else():
    state = lab("xlsx")
    before = exported_cells(state)
    act(state, "choose", standardise="1", metric="manhattan")
    give(state, box_text(state).replace("7.5", "7.25"))
    assert exported_cells(state) == [line.replace("7.5", "7.25") for line in before]
    assert (state.clustering.recipe.standardise, state.clustering.recipe.metric) == (
        True,
        "manhattan",
    )
    give(state, box_text(state).replace("q,3,a,", "q,3,a,2"))
    assert state.clustering.dataset.labels == tuple("pqrst")


@pytest.mark.parametrize(
    "edit",
    [
        lambda state: act(state, "add_point", x=5, y=5),
        lambda state: give(state, box_text(state).replace("A,1.2,2", "A,1.3,2")),
    ],
    ids=["on the scatter", "in the box"],
)
def test_editing_an_example_never_replaces_the_visitors_data(edit):
    state = give(opened(), "1 5 20 21")
    act(state, "choose", data="twenty-points")
    edit(state)
    assert state.clustering.dataset.title == "Twenty points (edited)"
    act(state, "choose", data="own")
    assert state.clustering.dataset.labels == ("1", "5", "20", "21")


def test_other_rows_under_an_examples_headings_are_the_visitors_own():
    assert give(opened(), "name,x,y\np,0,0\nq,3,4").clustering.recipe.data == "own"


def measures(state):
    return state.clustering.recipe.standardise, state.clustering.recipe.metric


def test_settings_outlast_drop_row_an_edit_and_a_look_at_an_example():
    state = give(opened(), "x,y\n1,2\n3,1\n5,5\n6,9")
    act(state, "choose", standardise="1", metric="manhattan")
    give(state, "x,y\n1,2\n3,oops\n5,5\n6,9")
    act(state, "reread", fix='{"drop_incomplete_rows": true}')
    assert (state.clustering.tree.n, *measures(state)) == (3, True, "manhattan")
    give(state, "x,y\n1,2\n3,4\n5,5\n6,9")
    act(state, "choose", data="iris")
    act(state, "choose", data="own")
    assert (state.clustering.tree.n, *measures(state)) == (4, True, "manhattan")


def test_an_edit_of_an_example_keeps_its_scaling():
    state = opened("?data=us-arrests")
    give(state, box_text(state).replace("Alabama,13.2", "Alabama,13.3"))
    assert measures(state) == (True, "euclidean")


def test_settings_that_other_data_do_not_keep_are_named():
    state = give(opened("?standardise=1&metric=cosine"), "a,b\n1,2\n3,1\n5,5")
    assert "Standardise is off and the distance is Euclidean" in state.notice
    assert give(opened("?data=penguins"), "a,b\n1,2\n3,1\n5,5").notice == ""


def test_choosing_the_linkage_again_keeps_a_tie_choice():
    state = opened("?data=four-profiles&linkage=average&ties=2.2.4")
    act(state, "choose", linkage="average")
    assert state.clustering.recipe.ties == (2, 2, 4)


def test_undoing_a_move_keeps_a_later_linkage():
    state = opened("?linkage=single")
    move(state, 0, 5, 5)
    act(state, "choose", linkage="ward")
    act(state, "undo")
    assert state.clustering.recipe == Recipe(linkage="ward")


def test_many_edits_never_push_the_given_file_out_of_the_history():
    given = OwnData.read(Source("big.txt", b"1 2 3" + b" " * 2**23), Options())
    edit, own = OwnData.read(given.table(), Options()), Recipe("own")
    history = History().push(Change(own, own, given))
    for _ in range(80):
        history = history.push(Change(own, own, edit))
    assert (history.undo[0].previous, len(history.undo)) == (given, 51)


def test_named_values_on_one_line():
    dataset = at_once(opened(), *typed("A=2, B = 5.5; C: 9")).dataset
    assert (dataset.names, dataset.points.ravel().tolist()) == (("A", "B", "C"), [2, 5.5, 9])
