"""Which columns are features, names or known classes. A role needs a title and values to match."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hclust_core.arrays import Floats

from ..block import Block
from ..errors import Fix, Question
from ..grid import Grid
from ..numbers import are_mostly_answers, is_missing, is_number
from ..options import SOLE_ROLES, Options
from ..packed import CELL_END, Row, column_of
from ..phrases import quoted
from ..sheet import TYPED
from ..vocabulary import (
    may_say_class,
    may_say_count,
    may_say_id,
    says_class,
    says_id,
    says_name,
    says_note,
    says_old_index,
)
from .totals import says_total

_MOST_CLASSES, _MOST_CLASS_CODES = 50, 10
_LONG_RUN = 8
_SAMPLE_ROWS = 300
_MOST_TITLES_READ = 100  # at each end of a wide table
_NUMBER_WITH_UNIT = re.compile(r"[-<>~(]?\d[\d.,]*\)?\s?[^\W\d]{0,3}")
_CODE = re.compile(r"[^\W_]+(?:[-_/][^\W_]+)*")
_NATURES_FOR = {"name": ("name", "text", "id"), "class": ("class", "repeats")}
_NOT_FEATURES = ("name", "text", "id", "class", "repeats", "notes")


@dataclass(frozen=True, eq=False)
class Columns:
    """The rows of points, with their `values` as a block gives them."""

    lines: Sequence[str]
    values: Floats
    titles: Row
    block: Block

    @cached_property
    def sample(self) -> list[Row]:
        """Rows from all over the table, unpadded."""
        step = -(-len(self.lines) // _SAMPLE_ROWS)
        return [line.split(CELL_END) for line in self.lines[::step]]

    def sampled(self, at: int) -> Row:
        """One column's cells in the sample."""
        return [row[at].strip() if at < len(row) else "" for row in self.sample]

    def title(self, at: int) -> str | None:
        """A column's title, or None if the table has no titles."""
        return self.titles[at] if self.titles else None


@dataclass(frozen=True)
class Doubt:
    """A column of numbers that may not be a feature. `assumed` is its role in an old link."""

    column: int
    other_role: str
    what: str
    reason: str
    assumed: str = "feature"

    def question(self, options: Options, grid: Grid) -> Question:
        """Offers the other role, and the feature."""
        title = grid.titles[self.column] if grid.titles else ""
        name = f"Column {quoted(title) if title else self.column + 1}"
        return Question(
            f"{name} {self.reason}. Is it {self.what}, or a feature?",
            Fix(f"It is {self.what}", options.with_role(self.column, self.other_role)),
            Fix("It is a feature", options.with_role(self.column, "feature")),
            grid=grid,
            assumed=Fix("", options.with_role(self.column, self.assumed)),
        )


def _may_be_id(column: int, reason: str, assumed: str = "feature") -> Doubt:
    return Doubt(column, "name", "an ID", reason, assumed)


def _may_be_classes(column: int, reason: str) -> Doubt:
    return Doubt(column, "class", "the known classes", reason)


def roles_of(columns: Columns, options: Options) -> tuple[list[str], list[Doubt]]:
    """A role for each column, and the questions to ask before trusting them."""
    width = columns.values.shape[1]
    chosen = {at: role for at, role in options.roles if at < width}
    is_full = np.asarray(np.isfinite(columns.values).all(axis=0))
    natures = {
        at: _nature_of_numbers(columns, at) if is_full[at] else _nature(columns, at)
        for at in range(width)
        if at not in chosen
    }
    natures |= dict.fromkeys(_copies_of_an_id(columns, natures), "id")
    roles = [
        chosen.get(at) or ("ignore" if natures[at] in _NOT_FEATURES else "feature")
        for at in range(width)
    ]
    if "feature" not in roles:  # a title must not take away the only numbers
        roles = ["feature" if is_full[at] and at in natures else roles[at] for at in range(width)]
    for role in SOLE_ROLES:
        _give_to_one_column(role, roles, natures)

    features = [at for at, role in enumerate(roles) if role == "feature"]
    if len(features) < 2 or columns.block.separator == TYPED:
        return roles, []
    unsettled = {at for at in features if is_full[at] and at not in chosen}
    doubts = [each for each in natures.values() if isinstance(each, Doubt)]
    if features[0] in unsettled:
        doubts += filter(None, [_row_count(columns, features[0])])
    if "class" not in roles:
        ends = (at for at in (features[-1], features[0]) if at in unsettled)
        doubts += filter(None, (_class_code(columns, at, features) for at in ends))
    if columns.titles:
        ends = (at for at in (features[-1], features[0]) if at in unsettled)
        doubts += filter(None, (_row_total(columns, at, features) for at in ends))
    if "name" in roles:  # then an ID is not needed for the names
        doubts = [_ignoring(each) for each in doubts]
    return roles, doubts


def _give_to_one_column(role: str, roles: list[str], natures: dict[int, str | Doubt]) -> None:
    """To the last that the user chose for it, or else to the first of the fittest nature."""
    holders = [at for at, held in enumerate(roles) if held == role]
    for at in holders[:-1]:
        roles[at] = "ignore"
    if holders:
        return
    for wanted in _NATURES_FOR[role]:
        for at, nature in natures.items():
            if nature == wanted and roles[at] == "ignore":
                roles[at] = role
                return


def _ignoring(doubt: Doubt) -> Doubt:
    if doubt.other_role != "name":
        return doubt
    return replace(doubt, other_role="ignore", assumed=doubt.assumed.replace("name", "ignore"))


def _copies_of_an_id(columns: Columns, natures: dict[int, str | Doubt]) -> list[int]:
    """A table that R or pandas has saved twice starts with its row numbers twice."""
    ids = [at for at in (0, 1) if natures.get(at) == "id"]
    return [
        at
        for at, title in enumerate(columns.titles[:3] if ids else [])
        if at in natures
        and says_old_index(title, columns.titles)
        and np.array_equal(columns.values[:, at], columns.values[:, ids[0]])
    ]


def _nature_of_numbers(columns: Columns, at: int) -> str | Doubt:
    """For a column with a number in every row."""
    values, title = columns.values[:, at], columns.title(at)
    if _MOST_TITLES_READ <= at < columns.values.shape[1] - _MOST_TITLES_READ:
        return "numbers"
    if at and not (title and _is_suggestive(title, columns.titles[:_MOST_TITLES_READ])):
        return "numbers"
    is_untitled_first = at == 0 and title in ("", "row")
    if not _are_whole(values):
        return _may_be_id(at, "is where row names go", "name") if is_untitled_first else "numbers"

    distinct = len(np.unique(values))
    is_distinct = distinct == len(values)
    if title and says_class(title) and not is_distinct and distinct <= _MOST_CLASSES:
        return "class"
    if is_untitled_first or (title and says_id(title)):
        repeats = _may_be_id(at, "is titled like an ID, but has repeats", assumed="name")
        return "id" if is_distinct else repeats
    if is_distinct:
        return _nature_of_distinct_numbers(columns, at)
    if title and says_name(title) and not may_say_count(title) and 2 * distinct <= len(values):
        return _may_be_classes(at, f"has only {distinct:,} whole numbers")
    return "numbers"


def _are_whole(values: Floats) -> bool:
    return values[0].is_integer() and bool((values == np.round(values)).all())


def _is_suggestive(title: str, others: Row) -> bool:
    return says_class(title) or says_id(title) or says_name(title) or may_say_id(title, others)


def _nature_of_distinct_numbers(columns: Columns, at: int) -> str | Doubt:
    """For a different whole number in each row, with no title that plainly calls it an ID."""
    title, steps = columns.title(at) or "", np.diff(columns.values[:, at])
    is_run = bool((steps == 1).all())
    if at == 0 and says_name(title) and (is_run or not may_say_count(title)):
        return "id"
    if may_say_id(title, columns.titles[:_MOST_TITLES_READ]):
        if is_run or (at == 0 and (steps > 0).all()):
            return "id"
        unsure = _may_be_id(at, "has a different whole number in each row")
        return "numbers" if title == "X" else unsure
    if at == 0 and _are_padded(columns.sampled(0)):
        return "id"
    if at == 0 and not columns.titles and not is_run and _dwarfs_the_rest(columns.values):
        return _may_be_id(0, "has a different large whole number in each row")
    return "numbers"


def _are_padded(cells: Row) -> bool:
    """As 007 and 120 are."""
    return len({*map(len, cells)}) == 1 and any(re.fullmatch(r"0\d+", cell) for cell in cells)


def _dwarfs_the_rest(values: Floats) -> bool:
    """Whether a long first column is far larger than the others."""
    others = np.abs(values[:, 1:][np.isfinite(values[:, 1:])])
    usual = np.median(others) if others.size else 0
    return len(values) >= _LONG_RUN and bool(values[:, 0].min() >= max(1000, 100 * usual))


def _row_count(columns: Columns, at: int) -> Doubt | None:
    """A first feature that counts the rows, even if a few of them were deleted."""
    values, title = columns.values[:, at], columns.title(at)
    is_axis = title is not None and 0 < len(title) < 3
    if len(values) < _LONG_RUN or is_axis or not _are_whole(values):
        return None
    steps = np.diff(values)
    if (steps > 0).all() and (steps == 1).mean() >= 0.8:
        return _may_be_id(at, f"counts {', '.join(column_of(columns.lines[:3], at))}…")
    return None


def _row_total(columns: Columns, at: int, features: list[int]) -> Doubt | None:
    """A column that is titled as a total, and is the sum of the other features."""
    if len(features) < 3 or not says_total(columns.titles[at]):
        return None
    rows = columns.values[:_SAMPLE_ROWS]
    sums = rows[:, [each for each in features if each != at]].sum(axis=1)
    if np.allclose(sums, rows[:, at], rtol=1e-3):
        return Doubt(at, "ignore", "a total to leave out", "is the sum of the others")
    return None


def _class_code(columns: Columns, at: int, features: list[int]) -> Doubt | None:
    """A few whole numbers beside measurements: in blocks, or last, or with a title that hints."""
    values, title = columns.values[:, at], columns.title(at)
    if len(features) < 3 or len(values) < 6 or not _are_whole(values):
        return None
    codes = len(np.unique(values))
    if not 2 <= codes <= min(_MOST_CLASS_CODES, len(values) / 3):
        return None
    others = columns.values[:_SAMPLE_ROWS, [each for each in features[:50] if each != at]]
    has_fractions = (others != np.round(others)).any(axis=0)
    is_varied = [len(np.unique(each)) > max(2 * codes, _LONG_RUN) for each in others.T]
    if 2 * (has_fractions | is_varied).sum() <= others.shape[1]:
        return None
    if np.count_nonzero(np.diff(values)) < codes:
        return _may_be_classes(at, f"has {codes} whole numbers, in blocks")
    is_hinted = at == features[-1] if title is None else may_say_class(title)
    if is_hinted and len(values) >= 20 and codes <= 5:
        return _may_be_classes(at, f"has only {codes} whole numbers")
    return None


@dataclass(frozen=True)
class _Tally:
    """A column's sampled cells, those that are not missing, and how many of them are numbers."""

    cells: Row
    present: Row
    numbers: int
    is_first: bool

    @cached_property
    def distinct(self) -> int:
        """How many different cells are present."""
        return len(set(self.present))

    @property
    def is_few(self) -> bool:
        """Whether the cells repeat, and are few enough to be classes."""
        return self.distinct <= _MOST_CLASSES and self.distinct < len(self.present)

    @property
    def is_varied(self) -> bool:
        """Whether the cells differ enough to be names."""
        return 2 * self.distinct > len(self.present)


def _nature(columns: Columns, at: int) -> str:
    """For a column with text or gaps."""
    cells, title = columns.sampled(at), columns.title(at)
    present = [cell for cell in cells if not is_missing(cell)]
    numbers = 0 if at in columns.block.text_columns else sum(map(is_number, present))
    tally = _Tally(cells, present, numbers, is_first=at == 0)
    is_beside = title == "" and at > 0 and 2 * len(present) <= len(cells)
    if is_beside:
        return "notes"
    if not present:
        return "numbers" if np.isfinite(columns.values[:, at]).any() else "notes"
    if title is not None and (nature := _nature_by_title(title, columns.titles, tally)):
        return nature
    if _are_flawed_numbers(tally):
        return "numbers"
    has_blanks = sum(map(bool, cells)) < 0.9 * len(cells)
    if at > 0 and has_blanks and not (title and tally.is_few):
        return "notes"
    may_be_names = at == 0 and tally.is_varied
    return "repeats" if tally.is_few and not may_be_names else "text"


def _nature_by_title(title: str, titles: Row, tally: _Tally) -> str | None:
    """What the title says, if the cells bear it out."""
    present = tally.present
    if says_note(title):
        return "notes"
    if says_class(title) and tally.is_few:
        has_fractions = any("." in cell and is_number(cell) for cell in present)
        if not has_fractions:
            return "class"
    if not tally.is_varied:
        return None
    may_be_id = says_id(title) or may_say_id(title, titles) or (tally.is_first and not title)
    are_codes = tally.distinct == len(present) and all(map(_CODE.fullmatch, present))
    is_surely_id = tally.is_first or says_id(title) or tally.numbers < len(present)
    if may_be_id and tally.numbers and are_codes and is_surely_id:
        return "id"
    is_mostly_text = 2 * tally.numbers < len(present)
    if says_name(title) and (is_mostly_text or (tally.is_first and not may_say_count(title))):
        return "name"
    if may_be_id and tally.is_first:
        return "name" if is_mostly_text else "numbers"
    return None


def _are_flawed_numbers(tally: _Tally) -> bool:
    """Numbers with a stray word or a unit stay a feature, so that the fault is reported."""
    present = tally.present
    if not tally.numbers and are_mostly_answers(present):
        return True
    if tally.is_first:
        return 2 * tally.numbers > len(present)
    return 4 * tally.numbers >= len(present) or all(map(_NUMBER_WITH_UNIT.fullmatch, present))
