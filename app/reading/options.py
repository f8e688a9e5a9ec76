"""The user's word on how to read their data."""

from dataclasses import dataclass, fields, replace
from typing import Any

from hclust_core import InputError

from .limits import MAX_COLUMNS

KINDS = {
    "points": "points",
    "long": "a long table",
    "distances": "distances",
    "similarities": "similarities",
    "percent": "similarities out of 100",
}
ROLES = ("feature", "category", "name", "class", "ignore")
MISSING = {"refuse": False, "pairwise": True}
"""The rules for missing cells, each with its `Options.keep_gaps`."""

DIAGONALS = ("ignore", "absent")
SOLE_ROLES = ("name", "class")
"""At most one column has each of these."""

_LONGEST_CELL = 1000
_ABOUT_ROWS = ("skip_rows", "keep_rows")
_ABOUT_COLUMNS = ("roles", "diagonal", "absent_as_zero", "subtract_from_max", *_ABOUT_ROWS)
_OUTDATED_BY = {
    "header": _ABOUT_ROWS,
    "kind": _ABOUT_COLUMNS,
    "transpose": ("header", *_ABOUT_COLUMNS),
}


@dataclass(frozen=True)
class Options:
    """The user's choices. Each default leaves the choice to the reader.

    Attributes:
        kind: one of `KINDS`.
        header: whether the first row holds titles.
        transpose: swap rows and columns before anything else is decided.
        roles: pairs of a column's index and one of `ROLES`.
        decimal: the decimal mark, "." or ",".
        separator: what divides the cells of a text file: one of , ; | a tab or a space.
        sheet: an index into `Reading.sheets`.
        drop_incomplete_rows: leave out the rows with a missing or mistyped feature.
        keep_gaps: keep the missing cells, for each pair of rows to pass over.
        categories: True takes the spare columns of words as categories, and False uses none.
        skip_rows, keep_rows: rows of points, from 1, to leave out, or to keep though like a total.
        sample_seed: take a sample when there are too many rows.
        subtract_from_max: turn similarities into distances by max − s instead of 1 − s.
        diagonal: "ignore" a matrix's diagonal, or take it to be "absent" from a triangle.
        absent_as_zero: in a long table, a pair that is not listed has the value 0.
        retyped: the row, the column and the new text of cells in the sheet.
    """

    kind: str = ""
    header: bool | None = None
    transpose: bool = False
    roles: tuple[tuple[int, str], ...] = ()
    decimal: str = ""
    sheet: int | None = None
    drop_incomplete_rows: bool = False
    skip_rows: tuple[int, ...] = ()
    keep_rows: tuple[int, ...] = ()
    sample_seed: int | None = None
    subtract_from_max: bool = False
    separator: str = ""
    diagonal: str = ""
    absent_as_zero: bool = False
    retyped: tuple[tuple[int, int, str], ...] = ()
    keep_gaps: bool = False
    categories: bool | None = None

    def with_role(self, column: int, role: str) -> Options:
        """With one column's role chosen. It takes the names or the classes from any other."""
        roles = {at: held for at, held in self.roles if not (held == role and role in SOLE_ROLES)}
        return replace(self, roles=tuple(sorted({**roles, column: role}.items())))

    def for_its_table(self) -> Options:
        """What a table that was made from these data does not record itself."""
        unused = tuple(each for each in self.roles if each[1] == "ignore")
        return Options(roles=unused, keep_gaps=self.keep_gaps)

    def as_kind(self, kind: str, **also: Any) -> Options:
        """With the kind of table chosen."""
        return replace(self, kind=kind, **also)

    def changed(self, name: str, value: object) -> Options:
        """With one option set to an untrusted value, and without the choices that it outdates."""
        kept = {} if name == "sheet" else self.to_dict()
        for outdated in _OUTDATED_BY.get(name, ()):
            kept.pop(outdated, None)
        return Options.from_dict(kept | {name: value})

    def over(self, declared: Options) -> Options:
        """These choices, and for the rest what a file says of itself."""
        if self.transpose or (self.kind and declared.kind and self.kind != declared.kind):
            return self
        merged = declared
        for column, role in self.roles:
            merged = merged.with_role(column, role)
        header = declared.header if self.header is None else self.header
        return replace(self, kind=self.kind or declared.kind, header=header, roles=merged.roles)

    def to_dict(self) -> dict[str, Any]:
        """The fields that differ from their defaults, as JSON holds them."""
        return {
            option.name: _nested(getattr(self, option.name), list)
            for option in fields(self)
            if getattr(self, option.name) != option.default
        }

    @classmethod
    def from_dict(cls, untrusted: object) -> Options:
        """Options from JSON. Raises `InputError` for an unknown one, or an impossible value."""
        if not isinstance(untrusted, dict):
            raise InputError("The reading options must map names to values.")
        for name, value in untrusted.items():
            if not _is_valid(name, value):
                raise InputError(f"The reading option {name!r:.40} cannot be {value!r:.40}.")
        return cls(**{name: _nested(value, tuple) for name, value in untrusted.items()})


def _nested(value: Any, holder: type) -> Any:
    if isinstance(value, list | tuple):
        return holder(_nested(each, holder) for each in value)
    return value


def _is_valid(name: object, value: object) -> bool:
    match name:
        case "kind":
            return value in ("", *KINDS)
        case "decimal":
            return value in ("", ".", ",")
        case "separator":
            return value in ("", ",", ";", "|", "\t", " ")
        case "diagonal":
            return value in ("", *DIAGONALS)
        case "transpose" | "drop_incomplete_rows" | "subtract_from_max" | "absent_as_zero":
            return isinstance(value, bool)
        case "keep_gaps":
            return isinstance(value, bool)
        case "header" | "categories":
            return isinstance(value, bool | None)
        case "sheet" | "sample_seed":
            return value is None or _is_index(value)
        case "roles" | "retyped" | "skip_rows" | "keep_rows" if isinstance(value, list | tuple):
            return len(value) <= MAX_COLUMNS and all(_is_entry(name, each) for each in value)
    return False


def _is_index(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**63


def _is_entry(name: object, entry: object) -> bool:
    match name, entry:
        case "roles", [column, role]:
            return _is_index(column) and role in ROLES
        case "retyped", [row, column, str(text)]:
            return _is_index(row) and _is_index(column) and len(text) <= _LONGEST_CELL
    return name in _ABOUT_ROWS and _is_index(entry)
