"""The linkages as they are written by hand: in symbols, and with a pair's own numbers."""

from collections.abc import Iterable

import numpy as np

from hclust_core import METRICS, Linkage, Scale
from hclust_core.rounding import key
from hclust_core.whole_tables import NewEntry
from hclust_core.working import Working

from ..model.clustering import Clustering
from ..text.names import shorten
from ..text.wording import count, listing, number

MOST_TERMS = 12
_MOST_COORDINATES = 3
_IN_SYMBOLS = {
    "na": "|P₁|",
    "nb": "|P₂|",
    "nc": "|Q|",
    "nab": "(|P₁| + |P₂|)",
    "nac": "(|P₁| + |Q|)",
    "nbc": "(|P₂| + |Q|)",
    "nabc": "(|P₁| + |P₂| + |Q|)",
}


def formula(clustering: Clustering) -> str:
    """The linkage in symbols, or "" if its record has none."""
    scale = _worked_on(clustering)
    notation, d = clustering.tree.linkage.notation.get(scale.name), scale.symbol
    if not notation or notation.formula:
        return notation.formula if notation else ""
    entries = {"a": f"{d}(P₁, Q)", "b": f"{d}(P₂, Q)", "ab": f"{d}(P₁, P₂)"}
    return f"{d}(P₁ ∪ P₂, Q) = {notation.update.format(**entries, **_IN_SYMBOLS)}"


def measuring(clustering: Clustering) -> str:
    """Where the distances come from, if it is not straight from the values as they were given."""
    dataset, recipe = clustering.dataset, clustering.recipe
    if not dataset.features:
        return "Each distance is the square root of the one given." * recipe.root_distances
    if not (recipe.transform or recipe.root_distances or dataset.gaps):
        return ""
    values = f" between {listing(clustering.prepared)} values" * bool(clustering.prepared)
    shared = ", over the features that each pair has" * bool(dataset.gaps)
    scaled = " and scaled up to all of them" * bool(shared and METRICS[recipe.metric].gap_power)
    return f"It uses {clustering.distance_name}{values}{shared}{scaled}."


def equation(left: str, value: float, terms: Iterable[float] = ()) -> str:
    """A sum and its value, with ≈ for = if the value or any term shown has been rounded."""
    exact = all(key(abs(each)) == key(abs(_as_shown(each))) for each in (value, *terms))
    return f"{left} {'=' if exact else '≈'} {number(value)}"


def conversion(clustering: Clustering, value: float) -> str:
    """The sum that takes a pair's `arithmetic` on to the scale in use, if one is needed."""
    is_done = _worked_on(clustering).name == clustering.scale.name
    return "" if is_done else _converted(clustering.scale, value)


def _converted(scale: Scale, value: float) -> str:
    return equation(scale.conversion.format(h=number(value)), float(scale.of(value)), [value])


def _worked_on(clustering: Clustering) -> Scale:
    """Courses work in similarities throughout, but go to other scales only at the end."""
    linkage, scale = clustering.tree.linkage, clustering.scale
    return scale if scale.falls and scale.name in linkage.notation else linkage.scale()


def update_arithmetic(linkage: Linkage, scale: Scale, new: NewEntry) -> str:
    """The update formula with one new entry's own numbers, on a scale."""
    own = linkage.scale()
    notation = linkage.notation.get(own.name if scale.keeps_formulas else scale.name)
    if not notation and own.name in linkage.notation:
        return f"{update_arithmetic(linkage, own, new)}; {_converted(scale, new.value)}"
    value, *entries = scale.of([new.value, *new.entries]).tolist()
    (a, b, ab), (na, nb, nc) = map(_term, entries), new.sizes
    sums = {"nab": na + nb, "nac": na + nc, "nbc": nb + nc, "nabc": na + nb + nc}
    update = notation.update if notation else "update({a}, {b}, {ab})"
    left = update.format(a=a, b=b, ab=ab, na=na, nb=nb, nc=nc, **sums)
    return equation(left, value, entries if "{ab}" in update else entries[:2])


def arithmetic(clustering: Clustering, working: Working) -> tuple[str, str]:
    """What goes into a pair's value, in words, and then the sum itself."""
    linkage, scale = clustering.tree.linkage, _worked_on(clustering)
    if linkage.centre_weight:
        return _between_centres(clustering, working)
    pairs = len(working.members[0]) * len(working.members[1])
    if pairs == 1:
        return "Each is a single observation:", _between_observations(clustering, working)
    if not (linkage.pool and linkage.weighs_by_size):
        older, newer = sorted(working.clusters)
        parts = clustering.tree.layout.sides[newer - clustering.tree.n]
        names = [clustering.names[each] for each in (*parts, older)]
        lead = "From the parts {} and {} to {}:".format(*names)
        return lead, update_arithmetic(linkage, scale, working.last_update)
    terms = scale.of(working.cross.ravel()).tolist() if pairs <= MOST_TERMS else []
    if linkage.pool is np.add:
        value, what = float(scale.of(working.value)), "similarities" if scale.falls else "distances"
        lead = f"The {'sum of the ' * (not terms)}{count(pairs)} cross {what}, over their number:"
        total = f"({' + '.join(map(_term, terms))})" if terms else number(value * pairs)
        return lead, equation(f"{total} / {count(pairs)}", value, terms or [value * pairs])
    closest = linkage.pool is np.minimum
    pair, function = clustering.deciding_pair(working), "min" if closest != scale.falls else "max"
    a, b = (shorten(clustering.dataset.labels[row]) for row in pair[:2])
    which = "closest" if closest else "farthest"
    lead = f"Of the {count(pairs)} cross pairs, {a} and {b} are {which}:"
    left = f"{function}({', '.join(map(number, terms))})" if terms else f"{scale.symbol}({a}, {b})"
    return lead, equation(left, float(scale.of(pair.value)), terms)


def _between_observations(clustering: Clustering, working: Working) -> str:
    scale = _worked_on(clustering)
    notation = clustering.tree.linkage.notation.get(scale.name)
    if notation and notation.start:
        distance = working.cross.item()
        return equation(notation.start.format(d=number(distance)), working.value, [distance])
    a, b = (clustering.names[each][1:-1] for each in working.clusters)
    return equation(f"{scale.symbol}({a}, {b})", float(scale.of(working.value)))


def _term(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def _between_centres(clustering: Clustering, working: Working) -> tuple[str, str]:
    linkage, points = clustering.tree.linkage, clustering.distances.coordinates
    na, nb = map(len, working.members)
    what = "means" if linkage.weighs_by_size else "centres"
    gap = working.value * (na + nb) / (na * nb) if linkage.sums_of_squares else working.value**2
    lead, terms, squared = f"From the squared distance between the {what}:", [gap], number(gap)
    if points is not None and points.shape[1] <= _MOST_COORDINATES:
        centres = working.centres(points)
        digits = _digits_to_tell_apart(np.abs(centres).max(), gap**0.5)
        a, b = ([number(value, digits) for value in centre] for centre in centres)
        places = (each[0] if len(each) == 1 else f"({', '.join(each)})" for each in (a, b))
        lead, terms = f"The {what} are {' and '.join(places)}:", centres.ravel().tolist()
        b = [f"({text})" if text.startswith("−") else text for text in b]
        squared = " + ".join(f"({x} − {y})²" for x, y in zip(a, b, strict=True))
    if not linkage.sums_of_squares:
        return lead, equation(f"√({squared})", working.value, terms)
    squared = f"({squared})" if " + " in squared else squared
    return lead, equation(f"({na}·{nb} / {na + nb})·{squared}", working.value, terms)


def _digits_to_tell_apart(size: float, gap: float) -> int:
    """Enough digits that two rounded centres still give their gap."""
    return 4 + int(np.clip(np.log10(size / gap), 0, 11)) if size and gap else 4


def _as_shown(value: float) -> float:
    return float(number(value).replace("−", "-").replace(",", ""))
