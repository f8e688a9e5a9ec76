"""The clusters' feature means, and one plain sentence about each cluster."""

import re

import numpy as np

from hclust_core.profiles import Profiles, commonest, profile

from ..model import cache
from ..model.clustering import Clustering
from ..text.names import shorten
from ..text.wording import listing

_NOTABLE = 0.5  # standard deviations from the overall mean
_NOTABLE_SHARE = 0.15
_MOST_NAMED = 3
_UNIT = re.compile(r"(?<=\w) \([^()]*\)$")


def profiles_of(clustering: Clustering, k: int) -> Profiles | None:
    """In the file's own units. A matrix has no profiles, and categories have no means."""
    dataset = clustering.dataset
    if dataset.points is None:
        return None

    def make() -> Profiles:
        is_coded = np.isin(np.arange(len(dataset.features)), list(dataset.categories))
        amounts = np.where(is_coded, np.nan, dataset.values) if is_coded.any() else dataset.values
        return profile(amounts, clustering.tree.cut(k=k))

    return cache.shared.get(("profiles", clustering.key, k), make)


def what_sets_apart(clustering: Clustering, profiles: Profiles, number: int) -> str:
    """Such as "High in Murder and Assault; low in UrbanPop."."""
    dataset, k = clustering.dataset, len(profiles.sizes)
    if k == 1:
        return ""
    offsets = np.nan_to_num(profiles.offsets[number - 1])
    features = _without_units(dataset.features)
    phrases = []
    for word, signed in (("high", offsets), ("low", -offsets)):
        notable = [
            at for at in np.argsort(-signed, kind="stable").tolist() if signed[at] >= _NOTABLE
        ]
        named = notable if len(notable) == _MOST_NAMED + 1 else notable[:_MOST_NAMED]  # no "1 more"
        names = [shorten(features[at], 40) for at in named]
        rest = len(notable) - len(names)
        if notable:
            phrases.append(f"{word} in {listing(names + [f'{rest:,} more'] * bool(rest))}")
    phrases += _usual_categories(clustering, k, number)
    usual = (
        "no one category stands out"
        if not dataset.amounts
        else f"near the overall mean in every {'numeric ' * bool(dataset.categories)}feature"
    )
    sentence = "; ".join(phrases) or usual
    return f"{sentence[0].upper()}{sentence[1:]}."


def _without_units(features: tuple[str, ...]) -> tuple[str, ...]:
    """“Mass (g)” as “Mass”, unless it takes the brackets to tell two features apart."""
    bare = tuple(_UNIT.sub("", each) for each in features)
    return bare if len(set(bare)) == len(set(features)) else features


def _usual_categories(clustering: Clustering, k: int, number: int) -> list[str]:
    """The categories that most of a cluster has, and far more of it than of the whole."""
    dataset, found = clustering.dataset, []
    for at, words in dataset.categories.items():
        column = dataset.values[:, at]
        codes, shares = commonest(column, clustering.tree.cut(k=k))
        code, share = codes[number - 1], shares[number - 1]
        if share > 0.5 and (excess := share - np.mean(column == code)) >= _NOTABLE_SHARE:
            how = "all" if share == 1 else "mostly"
            found.append(
                (-excess, f"{how} {shorten(words[code])} in {shorten(dataset.features[at], 40)}")
            )
    return [phrase for _, phrase in sorted(found)[:_MOST_NAMED]]
