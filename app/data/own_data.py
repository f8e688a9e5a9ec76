"""A visitor's own data: what they gave, how it is to be read, and what came of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from hclust_core import METRICS, InputError, RowError

from ..reading import (
    DataTable,
    Fix,
    Grid,
    Options,
    Question,
    ReadError,
    Reading,
    Source,
    plain_table,
    read,
    read_table,
)
from ..reading.dataset import Dataset
from ..reading.phrases import some
from .links import link_text
from .previews import Preview, preview_of

Origin = Source | DataTable
"""A file or typed text, or else a table that came in a link or from an edit."""

_MOST_STEPS_TO_A_PREVIEW = 3


@dataclass(frozen=True, eq=False)
class OwnData:
    """Data that have been read."""

    origin: Origin
    options: Options
    reading: Reading

    @classmethod
    def read(cls, origin: Origin, options: Options) -> OwnData:
        """Raises `ReadError` if the data are at fault, or need an answer."""
        reading = (
            read(origin, options) if isinstance(origin, Source) else read_table(origin, options)
        )
        return cls(origin, options, reading)

    def table(self) -> DataTable:
        """Every row and column, with the roles and the rows that are in use now."""
        table, reading = self.origin, self.reading
        if isinstance(table, Source):
            return plain_table(reading)
        left_out = frozenset(table.numbers) - {table.numbers[row] for row in reading.kept}
        grid = reading.grid
        return replace(table, rows=grid.rows, roles=tuple(grid.roles), left_out=left_out)

    @property
    def similarity_top(self) -> float | None:
        """What the similarities were taken from to give distances, if the data were those."""
        return self.reading.similarity_top

    @property
    def usual_metric(self) -> str:
        """The metric that these data open with."""
        is_mixed = bool(self.reading.dataset.categories)
        return next(name for name, each in METRICS.items() if each.for_mixed_data == is_mixed)

    def for_metric(self, name: str) -> OwnData:
        """With the columns of words if the metric is made for them, and without if it takes none.

        Raises `ReadError` if those columns have gaps, or if there are no others.
        """
        metric, roles = METRICS[name], {*self.reading.grid.roles}
        if metric.for_mixed_data and self.reading.headings and roles - {"feature", "category"}:
            return self if self.options.categories else self._with_categories or self
        if self.reading.dataset.categories and not metric.takes_categories:
            if "feature" not in roles:
                return self  # the metric's refusal names those that would do
            return self._without_categories
        return self

    @cached_property
    def _with_categories(self) -> OwnData | None:
        other = OwnData.read(self.origin, replace(self.options, categories=True))
        return None if other.reading.grid.roles == self.reading.grid.roles else other

    @cached_property
    def _without_categories(self) -> OwnData:
        return OwnData.read(self.origin, replace(self.options, categories=False))

    def leaving_out(self, error: RowError) -> list[Fix]:
        """The choice that leaves out the rows of the error, if that is a remedy."""
        dataset = self.reading.dataset
        label, numbers = offer_to_drop(dataset, error), dataset.row_numbers
        if not (label and numbers):
            return []
        skipped = (*self.options.skip_rows, *(numbers[row] for row in error.rows))
        return [Fix(label, replace(self.options, skip_rows=skipped))]

    @cached_property
    def link(self) -> str | None:
        """The data as they go in a link, if they fit."""
        return link_text(self.reading.dataset, self.table)

    @property
    def size(self) -> int:
        """The approximate bytes kept alive, with any readings cached by `for_metric`."""
        cached = (vars(self).get(name) for name in ("_with_categories", "_without_categories"))
        datasets = [own.reading.dataset for own in (self, *cached) if own]
        return size_in_memory(self.origin) + sum(
            dataset.values.nbytes + 200 * dataset.n + 100 * len(dataset.features)
            for dataset in datasets
        )


OwnDatasets = Mapping[str, OwnData]
"""By the key that the address gives them: the visitor's data, and each example that they edited."""


def offer_to_drop(dataset: Dataset, error: RowError) -> str:
    """A button's label, or "" if so many rows are at fault that the fault is not theirs."""
    if dataset.n - len(error.rows) < max(2, len(error.rows)):
        return ""
    return f"Leave out {rows_named(dataset, error.rows)}"


def rows_named(dataset: Dataset, rows: Sequence[int]) -> str:
    """Some observations in a message, where a bare number would read as a count."""
    if dataset.names:
        return some([dataset.names[row] for row in rows])
    keys = dataset.row_keys
    return f"row{'s' * (len(rows) > 1)} {some([keys[row] for row in rows])}"


def size_in_memory(origin: Origin) -> int:
    """The bytes of a table, or of a file and its cells."""
    return origin.size_in_memory if isinstance(origin, Source) else origin.size


@dataclass(frozen=True, eq=False)
class Refused:
    """Data that could not be used. They are kept so that they can be mended.

    Attributes:
        key: the one that they will have among the visitor's datasets.
        previews: if the problem is a question, what each of the fixes would give.
    """

    key: str
    origin: Origin
    options: Options
    problem: str
    fixes: tuple[Fix, ...] = ()
    grid: Grid | None = None
    previews: tuple[Preview | None, ...] = ()

    @classmethod
    def because(cls, error: InputError, key: str, origin: Origin, options: Options) -> Refused:
        """For a question this reads the data each way, which takes a while."""
        if not isinstance(error, ReadError):
            return cls(key, origin, options, str(error))
        asked = error.fixes if isinstance(error, Question) else ()
        previews = tuple(_preview(origin, fix.options) for fix in asked)
        return cls(key, origin, options, str(error), error.fixes, error.grid, previews)


def _preview(origin: Origin, options: Options) -> Preview | None:
    """If there is a further fault or question, the first fix for that is taken."""
    for _ in range(_MOST_STEPS_TO_A_PREVIEW):
        try:
            return preview_of(OwnData.read(origin, options).reading)
        except ReadError as error:
            further = [fix for fix in error.fixes if fix.options.kind == options.kind]
            if not further:
                break
            options = further[0].options
    return None
