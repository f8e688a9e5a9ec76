"""Everything that a visitor can choose, apart from the cut.

Each field declares how it is read from text, and that one declaration serves the controls and
the address, both ways.
"""

import math
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from typing import Any

from hclust_core import LINKAGES, METRICS, SCALES, TRANSFORMS, InputError
from hclust_core.scales import SIMILARITY

from ..data.examples import DEFAULT_EXAMPLE, EXAMPLES, MAX_SIZE, MIN_SIZE

Parser = Callable[[str], Any]

OWN = "own"  # stands for the visitor's data, where an example's key would
UPLOAD = "upload"  # the visitor's data, where the host's data occupy `OWN`
EARLIER_PREFIX = "earlier-"  # with a number, data that newer data have replaced
NEW = "new"  # in `Refused.key`, input that is not an edit of any dataset
EDITED_SUFFIX, _EDITED_NAME = "-edited", " (edited)"
NOBODY = 10**6  # holds a place among the picked ids, and is never one
MOST_FOR_A_PAGE = 2000
USUAL_K = 3


def get_original_key(key: str) -> str:
    """Return the key of the example or host's data that `key` is an edit of, or else `key`."""
    return key.removesuffix(EDITED_SUFFIX)


def edited_name(name: str) -> str:
    """The title of data that have been edited."""
    return name.removesuffix(_EDITED_NAME) + _EDITED_NAME


def one_of(choices: Collection[str]) -> Parser:
    """A parser that takes any of the choices, in either case."""

    def parse(text: str) -> str:
        for choice in choices:
            if choice.lower() == text.lower():
                return choice
        raise InputError(f"it must be one of {', '.join(filter(None, choices))}")

    return parse


def real_number(text: str) -> float:
    """A finite number, with a decimal point."""
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return number
    raise InputError("it must be a number")


def whole_number(least: int, most: int) -> Callable[[str], int]:
    """A parser that takes a whole number in least..most."""

    def parse(text: str) -> int:
        if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
            raise InputError(f"it must be a whole number in {least:,}..{most:,}")
        return int(text)

    return parse


def switch(text: str) -> bool:
    """True for 1 or true, and False for 0 or false."""
    return one_of(("1", "0", "true", "false"))(text) in ("1", "true")


def numbers(text: str) -> tuple[int, ...]:
    """Whole numbers with dots between them, which an address needs no escapes for."""
    return tuple(map(whole_number(0, 10**6), text.split("."))) if text else ()


def _data_key(text: str) -> str:
    keys = (*EXAMPLES, OWN)
    if get_original_key(text) in keys or re.fullmatch(rf"{UPLOAD}|{EARLIER_PREFIX}\d{{1,9}}", text):
        return text
    return str(one_of(keys)(text))


def _setting(default: Any, parse: Parser, key: str = "") -> Any:
    return field(default=default, metadata={"parse": parse, "key": key})


@dataclass(frozen=True)
class Recipe:
    """The choices that decide the tree and its heights."""

    data: str = _setting(DEFAULT_EXAMPLE, _data_key)
    n: int = _setting(0, whole_number(MIN_SIZE, MAX_SIZE))
    seed: int = _setting(1, whole_number(0, 2**32 - 1))
    transform: str = _setting("", one_of(("", *TRANSFORMS)))
    standardise: bool = _setting(False, switch)
    metric: str = _setting("euclidean", one_of(METRICS))
    root_distances: bool = _setting(False, switch, key="root")
    linkage: str = _setting("average", one_of(LINKAGES))
    scale: str = _setting("delta", one_of(SCALES))  # where the linkage has it
    # Pairs to take where a merge is tied: the merge (from 1) and the two ids, for each in turn.
    ties: tuple[int, ...] = _setting((), numbers)
    assume_euclidean: bool = _setting(False, switch, key="assume")
    top: float = _setting(1.0, real_number)  # the similarity at distance 0

    @property
    def tie_choices(self) -> dict[int, tuple[int, int]]:
        """The pair to take at each merge, counted from 0."""
        if len(self.ties) % 3:
            raise InputError("Each choice in “ties” is a merge and two ids.")
        triples = (self.ties[at : at + 3] for at in range(0, len(self.ties), 3))
        return {merge - 1: (a, b) for merge, a, b in triples}

    @property
    def is_practice(self) -> bool:
        """Whether the data are a seeded practice problem."""
        return self.data in EXAMPLES and EXAMPLES[self.data].group == "Practice"

    @property
    def measure(self) -> tuple[str, bool, str, bool]:
        """The choices that decide the distances."""
        return self.transform, self.standardise, self.metric, self.root_distances

    def ties_with(self, merge: int, a: int, b: int) -> tuple[int, ...]:
        """The `ties` that take this pair. Later choices were made in another tree, and go."""
        return (*self.ties_before(merge), merge + 1, a, b)

    def ties_before(self, merge: int) -> tuple[int, ...]:
        """The `ties` of the merges before this one, counted from 0."""
        earlier = sorted(each for each in self.tie_choices.items() if each[0] < merge)
        return tuple(number for at, pair in earlier for number in (at + 1, *pair))

    def for_similarities(self, top: float | None) -> Recipe:
        """On the data's own scale, if they were read as similarities with this `top`."""
        return self if top is None else replace(self, scale=SIMILARITY.name, top=top)

    def with_scale_of(self, other: Recipe) -> Recipe:
        """With the scale chosen for other data. Similarities stay with the data that they suit."""
        is_bound = SCALES[self.scale].falls or SCALES[other.scale].falls
        return self if is_bound else replace(self, scale=other.scale)

    @classmethod
    def start(cls, key: str) -> Recipe:
        """The settings that these data open with."""
        if key not in EXAMPLES:
            return cls(data=key)
        example = EXAMPLES[key]
        return cls(
            data=key,
            n=example.default_n or 0,
            standardise=example.standardise,
            metric=example.metric,
            linkage=example.linkage,
        )


@dataclass(frozen=True)
class Display:
    """The choices that only change what is shown."""

    lesson: str = _setting("", str)
    stop: int = _setting(0, whole_number(1, 999))
    assignment: str = _setting("", lambda text: text[:40])  # the id of the one last opened
    future: bool = _setting(True, switch)
    tab: str = _setting("", str.lower)  # a key of views.tabs.TABS
    mode: str = _setting("", one_of(("", "flip", "measure", "edit", "guess", "hidden")))
    axes: tuple[int, ...] = _setting((), numbers)  # two columns, or the principal components
    flips: tuple[int, ...] = _setting((), numbers)  # merges, counted from 1
    shuffle: int = _setting(0, whole_number(0, 2**32 - 1))  # the seed of random flips, if not 0
    find: str = _setting("", lambda text: text[:80])  # part of an observation's name
    # A blank among these leaves the choice to views/layout.py.
    away: str = _setting("", one_of(("", "dendrogram", "scatter", "both", "none")))
    second: str = _setting("", one_of(("", "scatter", "heat")))
    turn: str = _setting("", one_of(("", "upright", "sideways")))
    stretch: str = _setting("", one_of(("", "on", "off")))
    joins: str = _setting("order", one_of(("order", "heights", "none")))
    leaves: str = _setting("names", one_of(("names", "classes")))
    colour: str = _setting("clusters", one_of(("clusters", "classes")))
    sort_features: bool = _setting(False, switch)
    against: str = _setting("", one_of(("", "pinned", "kmeans")))  # in Compare
    pin: str = _setting("", lambda text: text[:2000])  # the address of the pinned clustering
    resampled: int = _setting(0, whole_number(0, 10**6))  # the K whose stability is shown
    picked: tuple[int, ...] = _setting((), numbers)  # the ids that have been clicked in this mode

    @property
    def hides_merges(self) -> bool:
        """Whether the merges to come are secret. See hiding.py."""
        return self.mode in ("guess", "hidden")

    @property
    def stop_key(self) -> str:
        """Names this stop of this lesson among the saved answers."""
        return f"{self.lesson}/{self.stop}"

    def for_new_tree(self) -> Display:
        """Without what belonged to the last tree."""
        return replace(self, flips=(), shuffle=0, picked=(), resampled=0)

    def for_other_data(self) -> Display:
        """Without what suited the last data."""
        usual = Display()
        names = ("find", "second", "turn", "leaves", "colour", "sort_features", "pin")
        return replace(self, **{name: getattr(usual, name) for name in names})


PARSERS: Mapping[str, Parser] = {
    setting.name: setting.metadata["parse"] for setting in (*fields(Recipe), *fields(Display))
}

KEYS: Mapping[str, str] = {
    setting.name: setting.metadata["key"] for setting in fields(Recipe) if setting.metadata["key"]
}
"""The settings that the address and the controls know by a shorter name."""


def setting_for(key: str) -> str:
    """The field that a key in the address, or a control's name, stands for."""
    return next((name for name, short in KEYS.items() if short == key), key)


def only(kind: type[Recipe] | type[Display], values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the values that are fields of `kind`."""
    return {each.name: values[each.name] for each in fields(kind) if each.name in values}
