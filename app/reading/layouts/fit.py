"""What a layout says about a block of cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum

from ..block import Block
from ..errors import Fix
from ..options import Options
from ..result import Reading


class Evidence(IntEnum):
    """How strongly the cells point to a layout."""

    FAINT = 1  # they do not fit, but no other layout may come nearer
    POSSIBLE = 2  # they fit, but could do so by chance
    CLEAR = 3  # they could not look so by chance, even if a cell is at fault


@dataclass(frozen=True)
class Fit:
    """One layout's evidence, and how to read the block by it.

    Attributes:
        read: takes the most rows allowed. If the fit has a flaw, it raises an error that names it.
        reason, choices: the sentence and the buttons for this layout in a question.
    """

    evidence: Evidence
    read: Callable[[int | None], Reading]
    reason: str
    choices: Sequence[Fix]


Layout = Callable[[Block, Options], Fit | None]
