"""What observations and clusters are called on the page."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from hclust_core import Tree

_MOST_MEMBERS_LISTED = 5
_LONGEST_LISTING = 34
_LONGEST_LABEL = 24
_JOINER = "\u200d"


def fold_for_search(text: str) -> str:
    """Return `text` without case or accents, so that a search for "sao" matches "São"."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter))


def shorten(label: str, longest: int = _LONGEST_LABEL) -> str:
    """Without its middle, if it is too long. Names often differ only at their ends."""
    if len(label) <= longest:
        return label
    head = _boundary(label, (longest - 1) * 2 // 3, -1)
    return f"{label[:head]}…{label[_boundary(label, len(label) - (longest - 1 - head), 1) :]}"


def _boundary(text: str, at: int, way: int) -> int:
    """The nearest place that way which is not inside an emoji or an accented letter."""

    def is_flag_half(character: str) -> bool:
        return "🇦" <= character <= "🇿"

    while 0 < at < len(text):
        is_attached = unicodedata.category(text[at])[0] == "M" or "🏻" <= text[at] <= "🏿"
        splits_flag = is_flag_half(text[at]) and sum(map(is_flag_half, text[:at])) % 2
        if not (is_attached or splits_flag or _JOINER in text[at - 1 : at + 1]):
            break
        at += way
    return at


def short_labels(labels: Sequence[str], longest: int = _LONGEST_LABEL) -> list[str]:
    """Each shortened, but so that those which differ still do."""
    short = [shorten(label, longest) for label in labels]
    alike = defaultdict(list)
    for row, label in enumerate(labels):
        if len(label) > longest:
            alike[short[row]].append(row)
    for rows in alike.values():
        if len(whole := {labels[row] for row in rows}) > 1:
            letters = enumerate(zip(*whole, strict=False))
            shared = next((at for at, each in letters if len({*each}) > 1), min(map(len, whole)))
            start = _boundary(labels[rows[0]], shared - 4, -1)
            for row in rows:
                short[row] = shorten(f"…{labels[row][start:]}", longest)
    return short


def cluster_names(tree: Tree, labels: Sequence[str]) -> list[str]:
    """By id, each cluster as a set: "{1, 2, 4}", or "{Ohio and 11 more}" when that is too long."""
    short = short_labels(labels)
    names = [f"{{{label}}}" for label in short]
    leading_rows = [[row] for row in range(tree.n)]
    for (a, b), size in zip(tree.children.tolist(), tree.sizes[tree.n :].tolist(), strict=True):
        rows = sorted(leading_rows[a] + leading_rows[b])[:_MOST_MEMBERS_LISTED]
        leading_rows.append(rows)
        inside = ", ".join([short[row] for row in rows])
        if size > 2 and (size > len(rows) or len(inside) > _LONGEST_LISTING):
            inside = f"{short[rows[0]]} and {size - 1:,} more"
        names.append(f"{{{inside}}}")
    return names


def cluster_titles(tree: Tree, names: Sequence[str]) -> list[str]:
    """By id, the same names, but for a cluster too large to list: its number and its size.

    Use one only for a cluster of the cut on screen, since other clusters share its number.
    """
    described = zip(names, tree.numbers.tolist(), tree.sizes.tolist(), strict=True)
    return [
        f"cluster {number:,} ({size:,} members)"
        if name.endswith(f" and {size - 1:,} more}}")
        else name
        for name, number, size in described
    ]
