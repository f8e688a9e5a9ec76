"""Practice problems: opening one, and printing some."""

from dataclasses import replace

from hclust_core import InputError

from ..model import jobs
from ..model.settings import PARSERS, Recipe, whole_number
from ..state import State, rebuild
from ..study.practice import SEEDS
from ..study.problem_codes import read_code
from ..views.printout import printout
from .registry import Fields, Reply, action


@action
async def practise(state: State, fields: Fields) -> None:
    """Open a problem, with the tree hidden. What is not named stays as it is."""
    recipe = state.snapshot.wanted
    data = PARSERS["data"](
        fields.get("data") or (recipe.data if recipe.is_practice else "practice-values")
    )
    seed = whole_number(0, SEEDS - 1)(fields.get("seed", str(recipe.seed)))
    wanted = Recipe(data=data, seed=seed, linkage=recipe.linkage).with_scale_of(recipe)
    if recipe.is_practice:
        wanted = replace(wanted, scale=recipe.scale, assume_euclidean=recipe.assume_euclidean)
    await _open(state, wanted)


@action
async def open_problem(state: State, fields: Fields) -> None:
    """Open the problem that has this code on its sheet."""
    await _open(state, read_code(fields["code"]))


@action
async def print_out(state: State, fields: Fields) -> Reply:
    """A sheet of problems to print, or its key."""
    recipe, key = state.snapshot.wanted, fields["page"] == "key"
    if not recipe.is_practice:
        raise InputError("Open a practice problem first.")
    text = await jobs.run(lambda: printout(recipe, key=key))
    return {
        "file": {
            "name": f"{recipe.data}-{recipe.seed}-{'key' if key else 'sheet'}.html",
            "text": text,
        }
    }


async def _open(state: State, recipe: Recipe) -> None:
    await rebuild(
        state,
        recipe,
        lambda new: new.cut_at_step(0),
        tab="practice",
        mode="hidden",
        lesson="",
        stop=0,
    )
