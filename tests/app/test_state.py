import asyncio

import pytest

from app.model import clustering, jobs
from app.model.address import write_address
from app.state import choosing
from hclust_core import InputError

from .support import opened


def choose(state, **choices):
    asyncio.run(choosing.choose(state, **choices))


def k_of(state):
    return state.clustering.tree.n - state.cut.step


def address_of(state):
    return write_address(state.clustering, state.display, state.cut)


@pytest.mark.parametrize(
    "query",
    [
        "?data=six-values&linkage=single&cut=2.5",
        "?data=six-values&linkage=single&step=3",
        "?data=blobs&n=300&seed=7&linkage=ward&scale=scipy&future=0&cut=12",
        "?data=iris&standardise=1&linkage=complete&step=147",
    ],
)
def test_an_address_comes_back_as_it_went_in(query):
    state = opened(query)
    assert (address_of(state), state.notice) == (query, "")


@pytest.mark.parametrize(
    "fault",
    ["linkage=best", "data=x", "cut=nan", "cut=-1", "step=20", "k=21", "n=1e9", "seed=²", "k=0"],
)
def test_a_bad_value_in_the_address_is_named_and_falls_back(fault):
    state = opened(f"?{fault}")
    assert fault in state.notice
    assert address_of(state) == address_of(opened())


def test_stepping_rests_the_line_mid_gap():
    lines = [opened(f"?data=four-profiles&step={step}").cut.height for step in range(4)]
    assert lines[:3] == [1, 2.5, 3.5]
    assert 4 < lines[3] < 4.5


def test_a_new_linkage_keeps_k_and_a_smaller_tree_clamps_it():
    state = opened("?data=blobs&n=200&k=150")
    choose(state, linkage="ward")
    assert k_of(state) == 150
    choose(state, n=50)
    assert k_of(state) == 50


def test_a_tree_is_computed_once(monkeypatch):
    state = opened("?data=noise&seed=123&linkage=single")
    first = state.clustering.tree
    choose(state, linkage="ward")
    monkeypatch.delattr(clustering, "build_tree")
    choose(state, linkage="single")
    assert state.clustering.tree is first


def test_only_the_latest_request_counts():
    state, shown = opened("?data=noise&seed=124"), []
    before = state.clustering
    state.watchers.append(
        lambda: state.clustering is before or shown.append(state.clustering.recipe.linkage)
    )

    async def hurry():
        requests = [
            choosing.choose(state, linkage="single"),
            choosing.choose(state, linkage="ward"),
        ]
        return await asyncio.gather(*requests, return_exceptions=True)

    assert isinstance(asyncio.run(hurry())[0], jobs.Superseded)
    assert (shown, state.job) == (["ward"], None)


def test_a_failed_change_leaves_everything_as_it_was(monkeypatch):
    def refuse(*_, **__):
        raise InputError("no")

    state = opened("?data=noise&seed=125")
    before = state.snapshot
    monkeypatch.setattr(clustering, "build_tree", refuse)
    with pytest.raises(InputError):
        choose(state, linkage="ward")
    assert state.snapshot == before
