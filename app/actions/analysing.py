"""Pinning a clustering, resampling it, and asking for its heat map."""

from dataclasses import replace
from functools import partial

from hclust_core import InputError

from ..model import jobs
from ..state import State, progress_of, work
from ..study.comparing import PIN, pin_of
from ..study.stability import resamples_for, stability_of
from ..views import heat_map as heat_maps
from .registry import Fields, Reply, action


@action
async def pin(state: State, fields: Fields) -> None:
    """Keep the clusters on screen, to compare with whatever is shown next."""
    pinned, kept = pin_of(state.snapshot)
    state.hand_in(PIN, kept)
    state.display = replace(state.display, pin=pinned, against="pinned")


@action
async def resample(state: State, fields: Fields) -> None:
    """Find how stable the clusters on screen are."""
    clustering, k = state.clustering, state.snapshot.k
    cost = jobs.cost_of(clustering.dataset) * resamples_for(clustering.tree.n) // 4
    await work(state, "Resampling…", partial(stability_of, clustering, k, progress_of(state)), cost)
    if state.clustering.key == clustering.key:
        state.display = replace(state.display, resampled=k)


@action
async def heat_map(state: State, fields: Fields) -> Reply:
    """For a picture of it, while the scatter is on screen."""
    if not heat_maps.is_possible(state.clustering.dataset):
        raise InputError("These data have no heat map.")
    return {"heat": await jobs.run(partial(heat_maps.heat_map, state.snapshot))}
