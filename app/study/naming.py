"""Finding the cluster that a student names by some or all of its members."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from hclust_core import InputError

from ..text.names import short_labels, shorten

_BETWEEN = re.compile(r"[\s,;+&∪/|{}()\[\]]|\b(and|with)\b|(?<=\w)-(?=\w)|(?<=[^\W\d])\.", re.I)
_MORE = re.compile(r"\sand\s+(\d[\d,]{0,8})\s+more\W*$", re.I)
_LONGEST = 2000
_MOST_READINGS = 50


def clusters_named(text: str, clusters: Mapping[int, Sequence[str]]) -> list[int]:
    """The ids of the clusters that hold the labels in a text, smallest first. Labels can repeat.

    It reads "A, B", "{a b}", "1 and 2", "12" and the page's own "{Ohio and 11 more}".
    """
    more = _MORE.search(text)
    listed = text[: more.start()] if more else text
    labels = {label: _LONGEST for members in clusters.values() for label in members}
    printed = dict(zip(labels, short_labels(list(labels)), strict=True))
    # The plainest reading wins: 12 is an observation, if there is one, before it is 1 and 2.
    for apart, case in ((True, str), (True, str.casefold), (False, str), (False, str.casefold)):
        if plainest := _spelling(listed, labels, printed, case, apart=apart):
            break
    else:
        example = shorten(next(iter(labels)))
        raise InputError(f"“{shorten(text)}” names no observation. Use a label, such as {example}.")
    readings = {}
    for each, members in sorted(clusters.items(), key=lambda item: len(item[1])):
        named = _spelling(listed, Counter(members), printed, case, apart=apart)
        has_size = not more or len(members) == len(named) + int(more[1].replace(",", ""))
        if named and has_size and (not apart or len(named) == len(plainest)):
            readings[each] = named
    if not readings:
        wanted = "matches" if more else "holds"
        raise InputError(
            f"Your merges so far have made no cluster that {wanted} “{shorten(text)}”."
        )
    if len(meanings := sorted(set(readings.values()))) > 1:
        first, second = (", ".join(named) for named in meanings[:2])
        raise InputError(
            f"“{shorten(text)}” could be {{{first}}} or {{{second}}}. Write it one of those ways."
        )
    return list(readings)


def other_meaning(text: str, labels: Sequence[str]) -> str:
    """A warning if the text is a label, but could also be other labels run together."""
    label = text.strip("{}()[] ")
    others = Counter(each for each in labels if each != label)
    parts = _spelling(label, others, {}, str, apart=False) if label in labels else ()
    if len(parts) < 2:
        return ""
    return (
        f"“{shorten(label)}” was read as one observation. "
        f"If you meant a cluster, write {{{', '.join(parts)}}}."
    )


def _spelling(
    text: str,
    stock: Mapping[str, int],
    printed: Mapping[str, str],
    case: Callable[[str], str],
    *,
    apart: bool,
) -> tuple[str, ...]:
    """The fewest labels from the stock that make up the text, or none if it cannot be done.

    A label may be written whole, shortened, or as it is `printed` among the others.
    """

    def plain(words: str) -> str:
        return case(words).replace("−", "-").replace("...", "…")

    if len(text := plain(text)) > _LONGEST:
        return ()
    forms = [
        (plain(form), label)
        for label in stock
        for form in {label, shorten(label), printed.get(label, label)}
        if form
    ]
    forms = [(form, label) for form, label in forms if form in text]
    # The ways to spell the text up to each place in it.
    ways: list[set[tuple[str, ...]]] = [{()}, *(set() for _ in text)]
    for at in range(len(text)):
        so_far = sorted(sorted(ways[at]), key=len)[:_MOST_READINGS]
        if gap := _BETWEEN.match(text, at):
            ways[gap.end()].update(so_far)
        for form, label in forms:
            end = at + len(form)
            stands_apart = end == len(text) or _BETWEEN.match(text, end)
            if text.startswith(form, at) and (stands_apart or not apart):
                ways[end].update(
                    tuple(sorted((*way, label)))
                    for way in so_far
                    if way.count(label) < stock[label]
                )
    return min(sorted(filter(None, ways[-1])), key=len, default=())
