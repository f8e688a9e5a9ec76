"""The code on a printed problem opens exactly that problem, and a mistyped one opens none."""

import itertools
import string
from dataclasses import fields, replace

import pytest

from app.model.settings import Recipe
from app.study import practice
from app.study.problem_codes import code_of, read_code
from hclust_core import LINKAGES, METRICS, TRANSFORMS, InputError

from .solutions import parsed
from .support import act, opened

# Sheets outlive releases, so these must go on opening the same problems.
PRINTED = {
    "PT3-WARD-11": Recipe("practice-points-ties", seed=3, linkage="ward"),
    "V1-AVERAGE-67": Recipe("practice-values"),
    "M40-WARDD-SIMILARITY-TOP100-90": Recipe(
        "practice-matrix", seed=40, linkage="ward.D", scale="similarity", top=100.0
    ),
    "P1-MEDIAN-HALF-MANHATTAN-LOG-ASSUME-ROOT-STANDARDISE-26": Recipe(
        "practice-points",
        linkage="median",
        scale="half",
        metric="manhattan",
        transform="log",
        standardise=True,
        root_distances=True,
        assume_euclidean=True,
    ),
}


@pytest.mark.parametrize(("code", "recipe"), PRINTED.items())
def test_printed_codes_keep_their_meaning_however_they_are_typed(code, recipe):
    assert code_of(recipe) == code
    for typed in (code.lower(), " ".join(code), code.replace("-", ""), f" Code {code}. "):
        assert read_code(typed.replace("-", "–")) == recipe


def test_every_mixture_of_settings_comes_back():
    rules = [(name, scale.name) for name, each in LINKAGES.items() for scale in each.scales[1:]]
    switches = [each.name for each in fields(Recipe) if each.default is False]
    mixtures = itertools.product(rules, METRICS, ("", *TRANSFORMS), switches)
    for seed, ((linkage, scale), metric, transform, switch) in enumerate(mixtures):
        recipe = Recipe("practice-values-ties", seed=seed, linkage=linkage, scale=scale)
        recipe = replace(recipe, metric=metric, transform=transform, **{switch: True})
        assert read_code(code_of(recipe)) == recipe


@pytest.mark.parametrize("top", [0.5, -2.0, 1e-7, 1e20])
def test_the_top_of_the_similarities_comes_back(top):
    recipe = Recipe("practice-matrix", scale="similarity", top=top)
    assert read_code(code_of(recipe)) == recipe


def test_any_one_wrong_character_or_swap_is_refused():
    code = code_of(Recipe("practice-points", seed=1234, linkage="single")).replace("-", "")
    places = range(len(code))
    typed = {code[:at] + x + code[at + 1 :] for at in places for x in string.digits + "ATVMPOI"}
    typed |= {code[:at] + code[at : at + 2][::-1] + code[at + 2 :] for at in places}
    for each in typed - {code}:
        with pytest.raises(InputError, match=r"is not a problem’s code|has a wrong letter"):
            read_code(each)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (" ", "Type the code"),
        ("3", "“3” is not a problem’s code. One looks like V12-"),
        ("PT4-WARD-11", "wrong letter or digit"),
        ("V" + "9" * 100_000, "is not a problem’s code"),
        (code_of(Recipe("practice-values", seed=2**32)), "wrong letter or digit"),
    ],
    ids=lambda text: text[:12],
)
def test_a_wrong_code_says_why_and_changes_nothing(typed, words):
    state = opened("?data=six-values&tab=learn")
    before = state.snapshot
    with pytest.raises(InputError, match=words):
        act(state, "open_problem", code=typed)
    assert state.snapshot == before


@pytest.mark.parametrize(
    "query",
    [
        "data=practice-values&seed=4294967294",
        "data=practice-points-ties&linkage=complete&metric=manhattan&standardise=1&scale=half",
        "data=practice-matrix&linkage=ward&scale=scipy",
    ],
)
def test_each_code_on_a_sheet_opens_its_problem_with_the_tree_hidden(query):
    sheet = parsed(act(opened(f"?{query}"), "print_out", page="sheet")["file"]["text"])
    assert len(sheet.all(".problem")) == 4
    for problem in sheet.all(".problem"):
        state = opened("?data=iris&linkage=centroid&standardise=1")
        act(state, "open_problem", code=problem.one(".code").text)
        assert (state.display.tab, state.display.mode, state.cut.step) == ("practice", "hidden", 0)
        dataset = state.clustering.dataset
        printed = [float(each.text) for each in problem.all("td") if each.text]
        assert printed == dataset.values.T.ravel().tolist()
        assert all(each.text in problem.text for each in practice.questions(state.clustering))
