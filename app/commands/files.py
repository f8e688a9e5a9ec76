"""The reader's options as flags, both ways: flags to options, and a fix to its flags."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace

from hclust_core import LINKAGES, METRICS, InputError
from hclust_core.checks import MAX_TABLE_ROWS
from hclust_core.engine.table_free import TABLE_ADVICE, can_avoid_table

from ..reading import (
    DIAGONALS,
    KINDS,
    MAX_BYTES,
    MAX_ROWS,
    MISSING,
    Fix,
    Options,
    Question,
    ReadError,
    Reading,
    RowLimitError,
    Source,
    read,
)
from ..text.names import shorten

_ROLE_FLAGS = {
    "feature": ("--feature", "use a column as a feature, besides those found"),
    "category": ("--category", "use a column as categories, for gower or hamming"),
    "name": ("--names", "take the names from a column"),
    "class": ("--classes", "take the known classes from a column"),
    "ignore": ("--ignore", "leave a column out"),
}
_SWITCHES = {
    "transpose": ("--transpose", "swap rows and columns"),
    "drop_incomplete_rows": ("--drop-rows", "leave out rows with a missing or mistyped cell"),
    "subtract_from_max": ("--subtract-from-max", "turn similarities into max - s, not 1 - s"),
    "absent_as_zero": ("--absent-as-zero", "in a long table, take unlisted values for 0"),
}
_ROW_FLAGS = {
    "skip_rows": ("--skip-row", "leave out a row of points, counted from 1"),
    "keep_rows": ("--keep-row", "cluster a row that looks like a total"),
}
_DECIMAL_MARKS = {"point": ".", "comma": ","}
_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|"}
_MOST_TRIES = 12
_MOST_TITLES_LISTED = 12


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Add the flags that say how to read a file."""
    flag = parser.add_argument_group(
        "reading the file", "A COLUMN is a title, or a position from 1 such as :3."
    ).add_argument
    flag("--as", dest="kind", choices=KINDS, help="what the table holds")
    flag("--columns", metavar="COLUMN,...", help="use only these columns as features")
    for role, (name, effect) in _ROLE_FLAGS.items():
        flag(name, dest=role, action="append", metavar="COLUMN", help=effect)
    for option, (name, effect) in _ROW_FLAGS.items():
        flag(name, dest=option, action="append", type=int, metavar="N", help=effect)
    flag("--missing", choices=MISSING, help="pairwise uses the cells that two rows share")
    flag("--diagonal", choices=DIAGONALS, help="ignore a matrix's diagonal, or say it has none")
    flag("--header", action=argparse.BooleanOptionalAction, help="the first row holds titles")
    flag("--decimal", choices=_DECIMAL_MARKS, help="the decimal mark")
    flag("--separator", choices=_SEPARATORS, help="what divides the cells of a text file")
    flag("--sheet", type=int, metavar="N", help="a workbook's sheet, from 1")
    flag("--sample", type=int, metavar="SEED", help=f"take {MAX_ROWS:,} rows if there are more")
    for option, (name, effect) in _SWITCHES.items():
        flag(name, dest=option, action="store_true", help=effect)


def has_reader_flags(flags: argparse.Namespace) -> bool:
    """Whether any flag for reading a file was given."""
    parser = argparse.ArgumentParser()
    add_flags(parser)
    return any(getattr(flags, name) != unset for name, unset in vars(parser.parse_args([])).items())


def read_file(flags: argparse.Namespace, max_rows: int | None) -> tuple[Source, Options, Reading]:
    """Read `flags.file`. An error names the flags that fix it.

    With no `max_rows`, the limit is the engine's for the linkage and the metric in `flags`.
    """
    source, options = _source(flags.file), _options(flags)
    if "metric" in flags and METRICS[flags.metric].for_mixed_data:
        options = replace(options, categories=True)
    if flags.sample is not None:
        max_rows = MAX_ROWS
    elif max_rows is None and _needs_distance_table(flags):
        max_rows = MAX_TABLE_ROWS
    try:
        options = _with_roles(source, options, flags)
        reading = read(source, options, max_rows)
    except ReadError as error:
        message = str(with_advice(error, options, error.fixes))
        if isinstance(error, RowLimitError) and max_rows == MAX_TABLE_ROWS:
            message += f" {TABLE_ADVICE}"
        raise InputError(message) from None
    return source, options, reading


def _needs_distance_table(flags: argparse.Namespace) -> bool:
    linkage, metric = LINKAGES[flags.linkage], METRICS[flags.metric]
    return flags.root_distances or not can_avoid_table(linkage, metric)


def with_advice(error: InputError, options: Options, fixes: Sequence[Fix]) -> InputError:
    """The error, followed by the flags for each of its fixes."""
    ways = [f"{fix.label}: {_advice(options, fix.options)}." for fix in fixes]
    return InputError(" ".join([str(error), *ways]))


def account(reading: Reading) -> str:
    """One sentence on how the file was read."""
    return f"Read {reading.dataset.title}: {reading.summary.rstrip('.')}."


def _source(path: str) -> Source:
    return Source("", sys.stdin.buffer.read(MAX_BYTES + 1)) if path == "-" else Source.of_file(path)


def _options(flags: argparse.Namespace) -> Options:
    if (flags.sheet is not None and flags.sheet < 1) or (flags.sample or 0) < 0:
        raise InputError("--sheet counts from 1, and the seed of --sample from 0.")
    given = {option: getattr(flags, option) for option in _SWITCHES}
    given |= {option: tuple(getattr(flags, option) or ()) for option in _ROW_FLAGS}
    return Options(
        kind=flags.kind or "",
        header=flags.header,
        decimal=_DECIMAL_MARKS.get(flags.decimal, ""),
        separator=_SEPARATORS.get(flags.separator, ""),
        diagonal=flags.diagonal or "",
        sheet=flags.sheet and flags.sheet - 1,
        sample_seed=flags.sample,
        keep_gaps=MISSING.get(flags.missing, False),
        **given,
    )


def _with_roles(source: Source, options: Options, flags: argparse.Namespace) -> Options:
    named = [(each, role) for role in _ROLE_FLAGS for each in getattr(flags, role) or ()]
    if flags.columns is None and not named:
        return options
    found = _any_reading(source, options)
    titles = found.headings
    if not titles:
        raise InputError(
            f"The file was read as {found.kind}, so it has no columns to choose. "
            "If its rows are observations, add --as points."
        )
    roles = {}
    if flags.columns is not None:
        # A column that a fix dropped on the way to this reading must stay out too.
        others = (at for at, role in enumerate(found.grid.roles) if role not in ("name", "class"))
        roles = dict.fromkeys(others, "ignore")
        chosen = [flags.columns] if flags.columns in titles else flags.columns.split(",")
        named = [*((each.strip(), "feature") for each in chosen), *named]
    roles |= {_position(column, titles): role for column, role in named}
    return replace(options, roles=tuple(sorted(roles.items())))


def _any_reading(source: Source, options: Options) -> Reading:
    """Get past any fault to learn the columns, since the fault may be in one that is not wanted."""
    errors: list[ReadError] = []
    untried = [options]
    while untried and len(errors) < _MOST_TRIES:
        try:
            return read(source, untried.pop(), max_rows=None)
        except ReadError as error:
            errors.append(error)
            untried += [
                fix.options
                # The last answer to a question leaves the most columns to choose from.
                for fix in (error.fixes if isinstance(error, Question) else reversed(error.fixes))
                if (fix.options.transpose, fix.options.sheet) == (options.transpose, options.sheet)
            ]
    raise errors[0]


def _position(column: str, titles: Sequence[str]) -> int:
    if titles.count(column) == 1:
        return titles.index(column)
    if column in titles:
        raise InputError(f"Several columns are called “{column}”. Give a position, such as :2.")
    number = column.removeprefix(":")
    if number.isdecimal() and 1 <= int(number) <= len(titles):
        return int(number) - 1
    listed = ", ".join(map(shorten, titles[:_MOST_TITLES_LISTED]))
    more = " and more" if len(titles) > _MOST_TITLES_LISTED else ""
    raise InputError(f"There is no column “{column}”. The file has {listed}{more}.")


def _advice(before: Options, after: Options) -> str:
    had, wanted = _spelt(before), _spelt(after)
    added = [flag for flag in wanted.values() if flag not in had.values()]
    removed = [flag for option, flag in had.items() if option not in wanted]
    for column, role in sorted(set(after.roles) - set(before.roles)):
        added.append(f"{_ROLE_FLAGS[role][0]} :{column + 1}")
    for option, (name, _) in _ROW_FLAGS.items():
        added += [f"{name} {row}" for row in getattr(after, option)[len(getattr(before, option)) :]]
    if before.roles and not after.roles:
        removed.append("the choice of columns")
    changes = (("add", added), ("leave out", removed))
    return " and ".join(f"{verb} {' '.join(flags)}" for verb, flags in changes if flags)


def _spelt(options: Options) -> dict[str, str]:
    """The flag for each option that is set, roles apart."""
    words = {character: word for word, character in (_DECIMAL_MARKS | _SEPARATORS).items()}
    flags = {
        "kind": f"--as {options.kind}",
        "header": "--header" if options.header else "--no-header",
        "decimal": f"--decimal {words.get(options.decimal)}",
        "separator": f"--separator {words.get(options.separator)}",
        "sheet": f"--sheet {(options.sheet or 0) + 1}",
        "diagonal": f"--diagonal {options.diagonal}",
        "sample_seed": f"--sample {options.sample_seed}",
        "keep_gaps": "--missing pairwise",
        "categories": "--metric gower",
        **{option: name for option, (name, _) in _SWITCHES.items()},
    }
    return {option: flags[option] for option in options.to_dict() if option in flags}
