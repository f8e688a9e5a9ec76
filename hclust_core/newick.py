"""A tree in Newick, the bracketed text that phylogeny programs read."""

import re
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from .arrays import Floats, Ints
from .errors import InputError

# R's ape keeps the quotes as part of a name, so Homo_sapiens must go without them.
_BARE_LABEL = re.compile(r"[\w.-]+")
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


def write_newick(sides: Ints, heights: Floats, labels: Sequence[object]) -> str:
    """From the (n-1, 2) left and right ids of each merge, its (n-1,) heights and n labels."""
    n = len(heights) + 1
    if len(labels) != n:
        raise InputError(f"There are {len(labels)} labels for {n} observations.")
    # Subtracting in decimal keeps binary round-off out of the lengths.
    levels = [Decimal(0)] * n + [Decimal(f"{top:.13g}") for top in np.maximum.accumulate(heights)]
    children = sides.tolist()

    pieces = []
    waiting: list[int | str] = [";", 2 * n - 2]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            pieces.append(item)
        elif item < n:
            pieces.append(_quoted(str(labels[item])))
        else:
            left, right = children[item - n]
            to_left, to_right = (float(levels[item] - levels[child]) for child in (left, right))
            waiting += [f":{to_right:.15g})", right, f":{to_left:.15g},", left, "("]
    return "".join(pieces)


def _quoted(label: str) -> str:
    if _BARE_LABEL.fullmatch(label):
        return label
    return "'" + _CONTROL_CHARACTERS.sub(" ", label).replace("'", "''") + "'"
