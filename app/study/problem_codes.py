"""The code by which a printed practice problem is opened again, such as "PT12-WARD-SCIPY-83".

It holds the kind, the seed, the linkage, each other setting that is not the usual one, and two
check digits. Only its letters and digits count, in either case.
"""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from typing import Any

from hclust_core import LINKAGES, METRICS, SCALES, TRANSFORMS, InputError

from ..data.examples import EXAMPLES
from ..model.settings import KEYS, PARSERS, Recipe
from ..text.names import shorten
from ..text.wording import exact

_LONGEST = 200
_SIGNS, _LETTERS = "-.", "NP"  # a number's signs go as letters, since only those count


def _plain(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).upper()


_KINDS = {
    "".join(word[0] for word in key.split("-")[1:]).upper(): key
    for key in EXAMPLES
    if Recipe(key).is_practice
}
_CHOICES: Mapping[str, Collection[str]] = {
    "linkage": LINKAGES,
    "scale": SCALES,
    "metric": METRICS,
    "transform": TRANSFORMS,
}
_SWITCHES = sorted(each.name for each in fields(Recipe) if each.default is False)
_WORDS: Mapping[str, Mapping[str, Any]] = {
    **{name: {_plain(each): each for each in choices} for name, choices in _CHOICES.items()},
    **{name: {_plain(KEYS.get(name, name)): True} for name in _SWITCHES},
}
"""For each setting, in the order in which a code gives them, the word for each value."""

_CODE = re.compile(
    rf"(?P<kind>{'|'.join(_KINDS)})(?P<seed>[0-9]+)(?=[A-Z])"
    + "".join(f"(?P<{name}>{'|'.join(words)})?" for name, words in _WORDS.items())
    + "(?:TOP(?P<top>[0-9NPE]+))?[0-9]{2}"
)


def code_of(recipe: Recipe) -> str:
    """The code of a practice problem.

    >>> code_of(Recipe("practice-points-ties", seed=12, linkage="ward", scale="scipy"))
    'PT12-WARD-SCIPY-83'
    """
    linkage = LINKAGES[recipe.linkage]
    scale = linkage.scale(recipe.scale)
    if scale.name == linkage.scale().name:
        recipe = replace(recipe, scale=Recipe.scale)
    parts = [f"{kind}{recipe.seed}" for kind, key in _KINDS.items() if key == recipe.data]
    for name, words in _WORDS.items():
        value = getattr(recipe, name)
        if name == "linkage" or value != getattr(Recipe, name):
            parts += [word for word, each in words.items() if each == value]
    if scale.falls and recipe.top != Recipe.top:
        parts.append("TOP" + _plain(exact(recipe.top).translate(str.maketrans(_SIGNS, _LETTERS))))
    return "-".join([*parts, _check_digits("".join(parts))])


def read_code(text: str) -> Recipe:
    """The settings of the problem that has this code.

    >>> read_code("pt 12 ward scipy 83").seed
    12
    """
    code = _plain(text[:_LONGEST]).removeprefix("CODE")
    example = code_of(Recipe("practice-values", seed=12))
    if not code:
        raise InputError(f"Type the code that is printed beside the problem, such as {example}.")
    found, quoted = _CODE.fullmatch(code), f"“{shorten(text.strip(), 40)}”"
    if not found:
        raise InputError(f"{quoted} is not a problem’s code. One looks like {example}.")
    mistyped = InputError(f"{quoted} has a wrong letter or digit. Check it against the sheet.")
    if _check_digits(code[:-2]) != code[-2:]:
        raise mistyped
    settings = {name: words[found[name]] for name, words in _WORDS.items() if found[name]}
    try:
        if found["top"]:
            settings["top"] = PARSERS["top"](
                found["top"].translate(str.maketrans(_LETTERS, _SIGNS))
            )
        return Recipe(_KINDS[found["kind"]], seed=PARSERS["seed"](found["seed"]), **settings)
    except InputError:
        raise mistyped from None


def _check_digits(code: str) -> str:
    """A prime above 36 catches any one wrong character, and any two neighbours swapped."""
    return f"{int(code, 36) % 97:02}"
