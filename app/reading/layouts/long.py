"""A long table: an observation, a feature and one value on each row."""

from dataclasses import replace
from functools import partial

import numpy as np

from ...text.wording import count
from ..block import Block, block_of_rows
from ..errors import Fix, ReadError, check_size
from ..options import Options
from ..packed import column_of
from ..phrases import brief, quoted
from ..result import Reading
from .fit import Evidence, Fit
from .points import read_points
from .stacked import Stack, stack_of

_MOST_FAULTS = 8


def long_table(block: Block, options: Options) -> Fit | None:
    """Fit a long table. Never clear, since its rows could be observations with one feature."""
    if not (stack := stack_of(block)):
        return None
    rows = len(stack.first)
    is_full = rows >= 0.8 * len(set(stack.first)) * len(set(stack.second))
    is_likely = (is_full and stack.worded and rows >= 4) or (stack.worded == 2 and rows >= 6)
    names = [stack.title(at) or f"column {stack.columns[at] + 1}" for at in (0, 1)]
    return Fit(
        Evidence.POSSIBLE if is_likely and stack.repeats <= rows / 20 else Evidence.FAINT,
        partial(_read, stack, options),
        f"Each row gives one value for {quoted(names[0])} and {quoted(names[1])}, "
        "as a long table does.",
        [
            Fix(
                f"One observation for each {brief(name)}",
                options.as_kind("long", transpose=at == 1),
            )
            for at, name in enumerate(names)
        ],
    )


def _read(stack: Stack, options: Options, max_rows: int | None) -> Reading:
    """Spread the values into a table of points. The choices of roles are about that table."""
    stack.check_each_once(options)
    block, column = stack.block, stack.columns[2]
    cells = column_of(block.body, column)
    if mistyped := np.flatnonzero(np.isinf(block.values(block.start)[:, column])).tolist():
        raise ReadError(
            f"Row {mistyped[0] + 1} holds {quoted(cells[mistyped[0]])}, which is not a number.",
            grid=stack.grid.with_faults(*((row, column) for row in mistyped[:_MOST_FAULTS])),
        )
    down, across = (stack.second, stack.first) if options.transpose else (stack.first, stack.second)
    features = {name: at for at, name in enumerate(dict.fromkeys(across), 1)}
    check_size(len(set(down)), len(features), Options())
    blank = ["0" if options.absent_as_zero else ""] * len(features)
    rows = {name: [name, *blank] for name in dict.fromkeys(down)}
    for name, feature, cell in zip(down, across, cells, strict=True):
        rows[name][features[feature]] = cell

    absent = len(rows) * len(features) - len(cells) + stack.repeats
    note = "from a long table"
    if absent and options.absent_as_zero:
        note += f", with {count(absent, 'absent value')} as 0"
    titles = [stack.title(options.transpose) or "name", *features]
    spread = block_of_rows([titles, *rows.values()], block, note)
    declared = Options(
        "long", True, roles=((0, "name"), *((at, "feature") for at in features.values()))
    )
    try:
        chosen = replace(options, transpose=False, header=True).over(declared)
        return replace(read_points(spread, chosen, max_rows), kind="long")
    except ReadError as error:
        fixes = [
            Fix(each.label, _as_chosen(each.options, declared, options)) for each in error.fixes
        ]
        if absent and not options.absent_as_zero:
            fixes.insert(0, Fix("Absent values are 0", replace(options, absent_as_zero=True)))
        raise ReadError(str(error), *fixes, grid=error.grid) from None


def _as_chosen(fixed: Options, declared: Options, options: Options) -> Options:
    """A fix for the spread table, without what this layout chose on the user's behalf."""
    roles = tuple(sorted(set(fixed.roles) - set(declared.roles)))
    return replace(fixed, roles=roles, header=options.header, transpose=options.transpose)
