"""Arriving with a link or with saved work, and forgetting that work."""

import json
import logging
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlencode

from hclust_core import InputError

from ..data.examples import EXAMPLES
from ..data.links import inflate, unpack
from ..data.own_data import Origin, OwnData, Refused
from ..homework.opening import address_of, opened
from ..model import cache, jobs, saved_work
from ..model.history import Change, History
from ..model.settings import EARLIER_PREFIX, NEW, OWN, Recipe
from ..reading import Options
from ..state import State, abandon, open_address, rebuild
from ..state.datasets import archive_dataset
from .answering import take_in
from .registry import Fields, Reply, action

_log = logging.getLogger(__name__)


@action
async def visit(state: State, fields: Fields) -> None:
    """Go to an address, first taking in the data or the assignment that its link holds."""
    problem, arriving = "", "arriving" in fields
    address, default_data = fields["address"], None
    if arriving and "external" not in fields:
        address = _rename_data(address, state.renamed_keys)
    if "upload" in fields:
        try:
            with state.inbox.opened(fields["upload"]) as packed:
                content = await jobs.run(partial(inflate, packed))
            if fields.get("holds") == "assignment":
                assignment, answers = await jobs.run(partial(opened, content, "This link"))
                take_in(state, assignment, answers)
                address = address_of(assignment.id)
            else:
                await _take_in_data(state, content)
                default_data = state.upload_key
                address = _rename_data(address, {OWN: default_data})
        except InputError as error:
            problem = str(error)
    await open_address(state, address, default_data)
    if not arriving:  # a stop that is set up again is to be answered again
        state.hand_in(state.display.stop_key, {})
    if arriving and state.unopened:
        problem = next(iter(state.unopened.values()))["failure"]
    state.notice = problem or state.notice


async def _take_in_data(state: State, content: bytes) -> None:
    cost = jobs.cost_of_reading(len(content))
    own = await jobs.run(lambda: OwnData.read(*unpack(content)), cost=cost)
    state.make_room(own.size)
    datasets, histories = archive_dataset(state, state.upload_key)
    state.update(own={**datasets, state.upload_key: own}, histories=histories)


def _rename_data(address: str, new_keys: Mapping[str, str]) -> str:
    """Return `address` with its `data` parameter mapped through `new_keys`."""
    parameters = dict(parse_qsl(address.removeprefix("?")))
    if parameters.get("data") not in new_keys:
        return address
    return "?" + urlencode(parameters | {"data": new_keys[parameters["data"]]})


@action
async def restore(state: State, fields: Fields) -> None:
    """Open the work that the browser kept. What cannot be opened now stays kept there."""
    entries, state.handed_in = saved_work.parsed(fields["work"])
    state.homework = saved_work.parse_homework(json.loads(fields["work"]))
    if state.served and OWN in entries:  # the host's data now have that key
        key = state.upload_key
        if key in entries:
            key = f"{EARLIER_PREFIX}0"
        entries[key] = entries.pop(OWN) | {"key": key}
        state.renamed_keys = {OWN: key}
    contents = {}
    for name, entry in entries.items():
        try:
            for stored in saved_work.get_file_names(entry):
                if stored not in contents:
                    with state.inbox.opened(stored) as content:
                        contents[stored] = content
            await _restore(state, name, entry, contents)
        except Exception as error:  # whatever the cause, the browser must not drop its copy
            if not isinstance(error, InputError):
                _log.exception("Saved work could not be opened")
            what = entry["name"] or "Your typed data"
            reason = error if isinstance(error, InputError) else ""
            failure = f"{what} could not be opened, and is still kept in this browser. {reason}"
            state.unopened[name] = entry | {"failure": failure}


async def _restore(
    state: State, name: str, entry: Mapping[str, Any], contents: Mapping[str, bytes]
) -> None:
    if name == "refused":
        await _restore_refused(state, entry, contents)
        return
    own, settings = await _read_entry(state, entry, contents), saved_work.settings_of(entry)
    if original := entry.get("original"):
        before, previous = saved_work.settings_of(original), None
        if "stored_as" in original:
            before = replace(before, data=name)
            previous = await _read_entry(state, original, contents)
        history = History((Change(before, settings, previous),))
        state.histories = {**state.histories, name: history}
    state.own = {**state.own, name: own}
    state.own_settings[name] = settings


async def _restore_refused(
    state: State, entry: Mapping[str, Any], contents: Mapping[str, bytes]
) -> None:
    origin, options = await _load_origin(state, entry, contents)
    cost = jobs.cost_of_reading(origin.size)
    try:
        await jobs.run(partial(OwnData.read, origin, options), cost=cost)
        raise InputError(entry["problem"])  # it was not the reader that refused them
    except InputError as error:
        # Version 1 does not record whether rejected input was an edit, so it has no `edits`.
        refusal = partial(Refused.because, error, entry.get("edits", NEW), origin, options)
        state.refused = await jobs.run(refusal, cost=cost)


async def _read_entry(
    state: State, entry: Mapping[str, Any], contents: Mapping[str, bytes]
) -> OwnData:
    origin, options = await _load_origin(state, entry, contents)
    cost = jobs.cost_of_reading(origin.size)
    own = await jobs.run(partial(OwnData.read, origin, options), cost=cost)
    state.make_room(own.size)
    return own


async def _load_origin(
    state: State, entry: Mapping[str, Any], contents: Mapping[str, bytes]
) -> tuple[Origin, Options]:
    content = contents[entry["stored_as"]]
    state.make_room(len(content))
    cost = jobs.cost_of_reading(len(content))
    return await jobs.run(partial(saved_work.origin_of, entry, content), cost=cost)


@action
async def forget(state: State, fields: Fields) -> None:
    """Drop the visitor's data and answers here. The browser has already dropped its copy."""
    abandon(state)
    kept = {OWN: state.served} if state.served else {}
    if state.clustering.recipe.data not in EXAMPLES:
        start = Recipe.start(OWN if kept else Recipe.data).with_scale_of(state.snapshot.wanted)
        start = start.for_similarities(state.served.similarity_top if state.served else None)
        await rebuild(state, start, lambda new: new.cut_into(3), kept, axes=(), mode="")
    state.own_settings, state.unopened = {}, {}
    state.update(own=kept, refused=None, discarded=None, histories={}, handed_in={})
    state.update(homework={}, shared_homework={}, marks=None)
    cache.shared.forget(state.private_ids)
    state.notice = (
        "Your data and answers are gone from this browser, but for any in other open tabs."
    )


@action
async def ping(state: State, fields: Fields) -> Reply:
    """Tell the browser that Python is still there."""
    return {"alive": True}
