"""The router: from an address to the state that it describes."""

from dataclasses import asdict, replace

from hclust_core import InputError

from ..model import jobs
from ..model.address import Address, read_address
from ..model.settings import OWN, Recipe
from ..study.tour import prepare, with_lesson
from ..views.tabs import TABS
from .building import build_now, dataset_for, rebuild
from .store import READING, State


async def open_address(state: State, query: str, default_data: str | None = None) -> None:
    """Go to an address. What is wrong in it falls back to a default, with a notice."""
    state.working[READING].cancel()
    address = _address(state, query, default_data)
    await state.building.run(jobs.run(lambda: prepare(address.display)))
    wanted = address.recipe
    state.notice = ""
    fallbacks = [wanted, replace(wanted, ties=()), Recipe.start(wanted.data), Recipe()]
    for recipe in dict.fromkeys(fallbacks):
        try:
            await rebuild(state, recipe, address.cut_in, **asdict(address.display))
            break
        except InputError as error:
            address.problems.append(str(error))
    state.notice = " ".join([*dict.fromkeys(address.problems), state.notice]).strip()


def open_if_quick(state: State, query: str) -> bool:
    """Go to an address before returning, unless it is faulty or its data are large."""
    address = _address(state, query, None)
    try:
        if address.problems or jobs.is_large(dataset_for(address.recipe, state.own)):
            return False
        build_now(state, address.recipe, address.cut_in, **asdict(address.display))
    except InputError:
        return False
    return True


def _address(state: State, query: str, default_data: str | None) -> Address:
    query, problems = with_lesson(query)
    default_data = default_data or (OWN if state.served else Recipe.data)
    address = read_address(query, state.own, default_data, TABS)
    address.problems.extend(problems)
    if address.is_open and (own := state.own.get(address.recipe.data)):
        recipe = address.recipe.for_similarities(own.similarity_top)
        metric = own.usual_metric if recipe.metric == Recipe.metric else recipe.metric
        return replace(address, recipe=replace(recipe, metric=metric))
    return address
