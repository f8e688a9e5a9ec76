"""Returning to an assignment, merging answers across tabs, and changing the name."""

import itertools
import json
import random

import pytest

from app.homework.documents import id_of
from app.model.attempts import Attempt, merge_attempts
from hclust_core import InputError

from .homework import open_file, write
from .support import act, opened, tab_html, text_of
from .test_session import FILES

ASSIGNMENT = (FILES / "course/week-1.json").read_text("utf-8")
KEY = id_of(json.loads(ASSIGNMENT))
QUESTION = "Continue as Ada, or start afresh?"


def start_as_ada():
    return write(open_file(opened(), ASSIGNMENT), name="Ada", height1="2.625")


def serialize_tab(state, writes=()):
    return json.loads(state.work.saved()[0]["work"]) | {"used": 1, "writes": writes}


def sync(state, *tabs):
    act(state, "sync_homework", tabs=json.dumps(tabs))
    return state


def get_answers(state):
    return state.homework[KEY].answers


def continue_in_new_tab(*tabs):
    state = sync(opened(), *tabs)
    act(state, "show_assignment", assignment=KEY)
    act(state, "resume_attempt", attempt=state.shared_homework[KEY].suspended[0].id)
    return state


@pytest.mark.parametrize("is_new_tab", [False, True])
@pytest.mark.parametrize("route", ["file", "learn"])
def test_earlier_answers_are_hidden_until_resumed_and_survive_a_fresh_start(route, is_new_tab):
    state = start_as_ada()
    ada_id = state.homework[KEY].attempt.id
    if is_new_tab:
        state = sync(opened("?tab=learn"), serialize_tab(state))
        assert "Week 1" in tab_html(state)

    def open_assignment():
        if route == "file":
            open_file(state, ASSIGNMENT)
        else:
            act(state, "show_assignment", assignment=KEY)
        return tab_html(state)

    page = open_assignment()
    assert (QUESTION in page, "2.625" in page) == (True, False)
    act(state, "resume_attempt", attempt="")
    page = tab_html(write(state, name="Bo", height1="9.125"))
    assert ("Ada" in page, "2.625" in page, "9.125" in page) == (False, False, True)
    page = open_assignment()
    assert "Continue as Ada" in page and "Continue as Bo" in page
    act(state, "resume_attempt", attempt=ada_id)
    assert get_answers(state) == {"name": "Ada", "height1": "2.625"}


def test_the_newest_write_to_each_box_wins_whichever_tab_was_used_last():
    first = start_as_ada()
    second = continue_in_new_tab(serialize_tab(first))
    act(first, "write", a1="old", time=100)
    act(second, "write", a1="new", time=200)
    act(second, "write", height1="", time=300)
    act(first, "write", b1="7", time=400)
    expected = {"name": "Ada", "a1": "new", "b1": "7"}
    for tabs in itertools.permutations([serialize_tab(first), serialize_tab(second)]):
        assert get_answers(continue_in_new_tab(*tabs)) == expected
    assert get_answers(sync(first, serialize_tab(second))) == expected
    act(first, "write", a1="replayed", time=150)
    assert get_answers(first) == expected


@pytest.mark.parametrize("seed", range(20))
def test_merged_copies_equal_one_form_that_received_every_write(seed):
    rng, copies, expected = random.Random(seed), [Attempt("id")] * 3, {}
    for time in range(0, 300, 10):
        index, box, text = rng.randrange(3), rng.choice("abcd"), rng.choice(["", "1", "2"])
        copies[index], expected[box] = copies[index].write(box, text, time), text
        if rng.random() < 0.2:
            copies[index] = copies[index].merge(rng.choice(copies))
    [merged] = merge_attempts(rng.sample(copies, 3))
    assert merged.answers == {box: text for box, text in expected.items() if text}


def test_answers_typed_just_before_a_tab_closed_are_found_and_damaged_tabs_are_skipped():
    closed = start_as_ada()
    fields = {"assignment": KEY, "attempt": closed.homework[KEY].attempt.id, "time": "99"}
    tab = serialize_tab(closed, [fields | {"a1": "7"}])
    state = continue_in_new_tab(tab | {"version": 99}, tab | {"homework": {KEY: {}}}, tab)
    assert get_answers(state) == {"name": "Ada", "height1": "2.625", "a1": "7"}


@pytest.mark.parametrize(("keep", "expected_name"), [("old", "Ada"), ("new", "Ada King")])
@pytest.mark.parametrize("box", ["height1", "a2", "written"])
def test_a_changed_name_blocks_the_file_until_it_is_resolved(box, keep, expected_name):
    state = write(start_as_ada(), name="Ada King", **{box: "3"})
    assert "were for the numbers of “Ada”" in tab_html(state)
    with pytest.raises(InputError, match="another name’s numbers"):
        act(state, "save_record")
    act(state, "resolve_name", keep=keep)
    assert "were for the numbers" not in tab_html(state)
    record = json.loads(act(state, "save_record")["file"]["text"])
    assert (record["name"], record["answers"][box]) == (expected_name, "3")


def test_a_name_may_change_freely_once_the_answers_are_cleared():
    state = write(start_as_ada(), name="Ada King", height1="", a1="1")
    assert json.loads(act(state, "save_record")["file"]["text"])["name"] == "Ada King"


def test_the_confirmation_of_forget_names_whose_answers_will_go():
    state = sync(opened("?tab=data"), serialize_tab(start_as_ada()))
    assert "The answers to Week 1, by Ada" in text_of(tab_html(state))
