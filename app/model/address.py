"""The page's address: the example, the settings and the cut, as a query string."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from hclust_core import InputError

from ..data.examples import EXAMPLES
from ..text.names import shorten
from ..text.wording import exact
from .clustering import Clustering, Cut
from .settings import (
    KEYS,
    OWN,
    PARSERS,
    USUAL_K,
    Display,
    Parser,
    Recipe,
    one_of,
    only,
    real_number,
    setting_for,
    whole_number,
)

_VERSIONS = ("1", "2")  # they differ only in the data that follow the query


@dataclass(frozen=True)
class Address:
    """What an address asks for, and what was wrong with it."""

    recipe: Recipe
    display: Display
    cut: dict[str, Any]
    problems: list[str]
    is_open: bool = (
        False  # whether it names no data, scale or height, so the data's scale can apply
    )

    def cut_in(self, clustering: Clustering) -> Cut:
        """The cut asked for, or the example's own if it is absent or outside this tree."""
        n = clustering.tree.n
        if "cut" in self.cut:
            cut = clustering.cut_at_shown(self.cut["cut"])
            if cut.height >= 0:
                return cut
            reason = f"it must be a height of {clustering.scale.limit}"
            self.problems.append(_ignored("cut", exact(self.cut["cut"]), reason))
        for name, steps in (("step", range(n)), ("k", range(1, n + 1))):
            if name in self.cut:
                value = self.cut[name]
                if value in steps:
                    return clustering.cut_at_step(value if name == "step" else n - value)
                reason = f"it must be in {steps[0]}..{steps[-1]:,}"
                self.problems.append(_ignored(name, str(value), reason))
        example = EXAMPLES.get(self.recipe.data)
        return clustering.cut_into(example.k if example else USUAL_K)


def read_address(
    query: str,
    own: Collection[str] = (),
    default_data: str = Recipe.data,
    tabs: Collection[str] = (),
) -> Address:
    """What a query string asks for.

    `own` holds the keys of the visitor's datasets. A tab must be one of any `tabs`.
    """
    parsers = {**PARSERS, **_CUT_PARSERS, **({"tab": one_of(("", *tabs))} if tabs else {})}
    values: dict[str, Any] = {}
    problems = []
    given = dict(parse_qsl(query.removeprefix("?")))
    if given.get("v", "1") not in _VERSIONS:
        problems.append(f"This link has format {shorten(given['v'])}, and needs a newer release.")
        given = {}
    for name, text in given.items():
        if parse := parsers.get(setting_for(name)):
            try:
                values[setting_for(name)] = parse(text)
            except InputError as error:
                problems.append(_ignored(name, text, str(error)))
    if values.get("data", default_data) not in (*EXAMPLES, *own):
        values = {}
        problems.append("This address lacks its owner’s data. Share → Copy link includes them.")
    start = Recipe.start(values.get("data", default_data))
    recipe = replace(start, **only(Recipe, values))
    cut = {name: values[name] for name in _CUT_PARSERS if name in values}
    is_open = not given.keys() & {"v", "data", "scale", "cut"}
    return Address(recipe, Display(**only(Display, values)), cut, problems, is_open)


def write_address(
    clustering: Clustering, display: Display, cut: Cut, *, versioned: bool = False
) -> str:
    """The query string that opens this view again.

    `versioned` is for a link, in which whatever data the visitor made are the `own` data.
    """
    recipe = clustering.recipe
    if versioned and recipe.data not in EXAMPLES:
        recipe = replace(recipe, data=OWN)
    if versioned:
        display = replace(display, assignment="")  # whoever gets the link has not opened it
    defaults = asdict(Recipe.start(recipe.data)) | asdict(Display())
    # These are named even at their defaults, so that a link outlives a change of default.
    named = {"data", "linkage"}
    if clustering.scale.in_toolbar:
        named.add("scale")
    if defaults["n"] or recipe.is_practice:
        named |= {"n", "seed"} if recipe.n else {"seed"}
    values: dict[str, object] = {
        KEYS.get(name, name): written(value)
        for name, value in (asdict(recipe) | asdict(display)).items()
        if name in named or value != defaults[name]
    }
    values |= {"cut": exact(clustering.shown(cut.height))} if cut.by_line else {"step": cut.step}
    return "?" + urlencode({"v": _VERSIONS[-1]} | values if versioned else values)


def written(value: object) -> object:
    """A setting's value, in the form whose text its parser reads."""
    if isinstance(value, tuple):
        return ".".join(map(str, value))
    if isinstance(value, float):
        return exact(value)
    return int(value) if isinstance(value, bool) else value


def _ignored(name: str, text: str, reason: str) -> str:
    return f"“{name}={shorten(text)}” in the address was ignored: {reason}."


_CUT_PARSERS: dict[str, Parser] = {
    "cut": real_number,
    "step": whole_number(0, 10**6),
    "k": whole_number(1, 10**6),
}

ADDRESS_KEYS = ("v", *PARSERS, *KEYS.values(), *_CUT_PARSERS)
"""The query keys that `read_address` reads. It ignores any other."""
