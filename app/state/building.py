"""The scheduler: slow work runs as a job, and the state changes all at once when it is done."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from hclust_core import METRICS, InputError, RowError

from ..data.examples import EXAMPLES
from ..data.own_data import OwnData, OwnDatasets, offer_to_drop
from ..model import jobs
from ..model.clustering import (
    Clustering,
    Cut,
    check_memory_budget,
    cluster,
    is_cached,
    load_example,
    needs_distance_table,
    pin_clustering,
    suited,
)
from ..model.positions import estimate_positions_cost, positions
from ..model.settings import Display, Recipe, get_original_key
from ..model.snapshot import Job, Snapshot, Unmeasured
from ..reading.dataset import Dataset
from .store import State

ChooseCut = Callable[[Clustering], Cut]

_MEASURING_SHARE = 0.7  # of the progress bar, if the distances are first computed into a table


async def work[T](state: State, words: str, job: Callable[[], T], cost: int = 0) -> T:
    """Do a job while the page shows the words. Cancel ends it, as does a job like it."""
    state.busy = words
    try:
        return await state.working[words].run(jobs.run(job, cost=cost))
    finally:
        busy = next((at for at, each in state.working.items() if each.is_running), "")
        state.update(busy=busy, percent=None)


def progress_of(state: State) -> Callable[[float], None]:
    """What a job of `work` may call, from its own thread, with the fraction that is done."""

    def show(fraction: float) -> None:
        if state.busy:
            state.percent = int(fraction * 20) * 5

    return jobs.reporter(show)


def abandon(state: State) -> None:
    """Drop the work in hand, if any."""
    state.building.cancel()
    for each in state.working.values():
        each.cancel()
    state.update(job=None, busy="")


async def rebuild(
    state: State,
    recipe: Recipe,
    choose_cut: ChooseCut,
    own: OwnDatasets | None = None,
    **shown: Any,
) -> None:
    """Cluster by the recipe. Of the rest, what is not given stays as it is."""
    own = state.own if own is None else own
    await run(state, Job(recipe, choose_cut, own, state.histories, shown))


async def run(state: State, job: Job) -> None:
    """Cluster off the event loop. A failure raises `InputError`, and changes nothing."""
    state.job = job
    try:
        _show(state, job, *await state.building.run(_build(state, job)))
    except RowError as error:
        dataset = dataset_for(job.recipe, job.own)
        label = offer_to_drop(dataset, error)
        found = Unmeasured(str(error), job.recipe, dataset.id, error.rows, label)
        state.unmeasured = found if label else None
        raise
    finally:
        if not state.building.is_running:
            state.job = None


def build_now(state: State, recipe: Recipe, choose_cut: ChooseCut, **shown: Any) -> None:
    """Cluster before returning. A linkage that does not suit the data is an error here."""
    dataset = dataset_for(recipe, state.own)
    possible, _ = suited(dataset, _with_top(recipe, state.own))
    clustering = cluster(dataset, replace(possible, linkage=recipe.linkage))
    choose_cut(clustering)  # it may refuse, and the work in hand must then go on
    abandon(state)
    _show(state, Job(recipe, choose_cut, state.own, state.histories, shown), clustering, "")


def dataset_for(recipe: Recipe, own: OwnDatasets) -> Dataset:
    """The example, or the visitor's data, that a recipe names."""
    if recipe.data in EXAMPLES:
        return load_example(recipe)
    if recipe.data not in own:
        raise InputError("You have given no data of your own yet.")
    return own[recipe.data].for_metric(recipe.metric).reading.dataset


def start_for(key: str, own: OwnData | None) -> Recipe:
    """The settings that an example opens with, or that suit the visitor's data."""
    if own is None:
        return Recipe.start(key)
    return Recipe(key, metric=own.usual_metric).for_similarities(own.similarity_top)


def _with_top(recipe: Recipe, own: OwnDatasets) -> Recipe:
    """A file says what its similarities are out of. Only a link's data leave that to the recipe."""
    top = own[recipe.data].similarity_top if recipe.data in own else None
    return recipe if top is None else replace(recipe, top=top)


async def _build(state: State, job: Job) -> tuple[Clustering, str]:
    def show_progress(fraction: float) -> None:
        if state.job and state.job.recipe is job.recipe:
            state.job = replace(job, percent=int(fraction * 20) * 5)

    def prepare() -> tuple[Dataset, bool]:
        dataset = dataset_for(job.recipe, job.own)
        _ = (
            dataset.variance_shares,
            dataset.gaps,
        )  # the controls ask, and must not wait for the answer
        return dataset, is_cached(dataset, job.recipe)

    def build() -> tuple[Clustering, str]:
        report(0)
        check_memory_budget(state, dataset, job.recipe)
        share = _MEASURING_SHARE * needs_distance_table(dataset, job.recipe)
        recipe = _with_top(job.recipe, job.own)
        possible, why = suited(dataset, recipe, lambda done: report(done * share))
        clustering = cluster(dataset, possible, lambda done: report(share + done * (1 - share)))
        if not is_reused:
            _precompute_projection(clustering)
        return clustering, why

    report = jobs.reporter(show_progress)
    dataset, is_reused = await jobs.run(prepare, cost=_estimate_rereading_cost(job))
    return await jobs.run(build, cost=0 if is_reused else jobs.estimate_measuring_cost(dataset))


def _estimate_rereading_cost(job: Job) -> int:
    """Return the cost of `OwnData.for_metric`, which reads the data again to change their roles."""
    own, metric = job.own.get(job.recipe.data), METRICS[job.recipe.metric]
    if own and (metric.for_mixed_data or own.reading.dataset.categories):
        return jobs.cost_of_reading(own.origin.size)
    return 0


def _precompute_projection(clustering: Clustering) -> None:
    """Cache a slow projection during the build, which shows progress and can be cancelled."""
    snapshot = Snapshot(clustering, clustering.cut_at_step(0), Display())
    if jobs.is_slow(estimate_positions_cost(snapshot)):
        positions(snapshot)


def _show(state: State, job: Job, clustering: Clustering, notice: str) -> None:
    cut = job.choose_cut(clustering)  # these two come first, since they may refuse
    pin_clustering(state, clustering)
    old, key, refused = state.clustering, job.recipe.data, state.refused
    display = state.display if old and old.key == clustering.key else state.display.for_new_tree()
    if old and get_original_key(old.recipe.data) != get_original_key(key):
        display = display.for_other_data()
    if (
        old
        and old.recipe.data == key
        and key in EXAMPLES
        and old.dataset.id != clustering.dataset.id
    ):
        display = replace(display, pin="")  # a new sample has none of the pinned observations
    if key in job.own:
        state.own_settings[key] = replace(clustering.recipe, ties=())
    if job.own.get(key) not in (None, state.served):
        state.private_ids.add(clustering.dataset.id)
    is_changed = job.own.get(key) is not state.own.get(key)
    if refused and (refused is job.resolved or (is_changed and refused.key == key)):
        refused = None  # newer data have taken their place
    is_same_version = old and old.recipe.data == key and not is_changed
    state.update(
        cut=cut,
        display=replace(display, **job.shown),
        clustering=clustering,
        own=job.own,
        histories=job.histories,
        discarded=state.discarded if is_same_version else None,
        refused=refused,
        job=None,
        notice=notice or state.notice,
    )
