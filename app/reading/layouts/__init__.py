"""The layouts compete. One clear fit is read, and several equal ones draw a question."""

from ..block import Block
from ..errors import Question, ReadError, as_points
from ..options import KINDS, Options
from ..result import Reading
from .condensed import condensed
from .fit import Layout
from .long import long_table
from .pairs import joined_pairs, pair_list
from .points import points
from .sideways import sideways
from .square import square
from .stacked import is_stacked
from .triangle import triangle

__all__ = ["is_stacked", "read_block"]

_OF_DISTANCES: tuple[Layout, ...] = (square, triangle, pair_list, joined_pairs, condensed)
_BY_KIND: dict[str, tuple[Layout, ...]] = {
    "": (*_OF_DISTANCES, long_table, sideways, points),
    "points": (points,),
    "long": (long_table,),
}


def read_block(block: Block, options: Options, max_rows: int | None) -> Reading:
    """Read the layout with the best evidence. If that one has a flaw, its error names the place."""
    layouts = _BY_KIND.get(options.kind, _OF_DISTANCES)
    fits = [fit for layout in layouts if (fit := layout(block, options))]
    if not fits:
        needs = (
            "two columns of labels and one of values"
            if options.kind == "long"
            else "a square, a triangle, a list of pairs or one run of n(n − 1)/2 values"
        )
        raise ReadError(
            f"To be read as {KINDS[options.kind]}, the table must be {needs}, but it is "
            f"{len(block.body):,} by {block.width:,}.",
            as_points(options),
        )
    best = max(fit.evidence for fit in fits)
    rivals = [fit for fit in fits if fit.evidence == best]
    if len(rivals) == 1 or options.kind:
        return rivals[0].read(max_rows)
    choices = [choice for fit in rivals for choice in fit.choices]
    reasons = " ".join(fit.reason for fit in rivals)
    raise Question(f"{reasons} Which is meant?", *choices, assumed=as_points(options))
