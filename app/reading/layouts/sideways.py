"""Points as a textbook prints them: a row of x, and under it a row of y."""

from dataclasses import replace

from ..block import Block
from ..errors import swap
from ..options import Options
from ..packed import column_of
from .fit import Fit
from .points import points

_AXES = (["x", "y"], ["x", "y", "z"])


def sideways(block: Block, options: Options) -> Fit | None:
    """Fit rows that are named as axes. Never clear, since observations may be named so too."""
    if options.transpose or len(block.body) > 3 or block.width - 1 <= len(block.body):
        return None
    if [name.lower() for name in column_of(block.body, 0)] not in _AXES:
        return None
    reason = "The rows are named as axes are, so each column may be one observation."
    return replace(points(block, options), reason=reason, choices=[swap(options)])
