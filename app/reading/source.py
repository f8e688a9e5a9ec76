"""A file or typed text, split into cells once."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path

from charset_normalizer import from_bytes

from hclust_core import InputError

from .errors import ReadError
from .limits import MAX_BYTES, MAX_LINES
from .options import Options
from .packed import PackedRows, Row
from .sheet import Sheet
from .splitting import split_text, split_workbook
from .workbooks import is_workbook

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_MOST_BYTES_EDITED = 200_000


@dataclass(frozen=True)
class Source:
    """A file, or typed text as UTF-8 with an empty name. A browser may keep it as `kept_as`."""

    name: str
    content: bytes = field(repr=False)
    kept_as: str = field(default="", compare=False)
    cells: Sheet | None = field(default=None, repr=False)
    _latest: dict[Hashable, Sheet] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of_file(cls, path: str | PathLike[str]) -> Source:
        """A file on disk. Raises `InputError` if it cannot be opened."""
        try:
            with Path(path).open("rb") as file:
                return cls(Path(path).name, file.read(MAX_BYTES + 1))  # one more gets it refused
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None

    @classmethod
    def of_cells(cls, name: str, rows: Iterable[Row], declared: Options) -> Source:
        """A table that a program has already split, with numbers that have a decimal point."""
        return cls(name, b"", cells=Sheet(PackedRows(rows), decimal=".", declared=declared))

    @property
    def size(self) -> int:
        """The bytes in the file."""
        return len(self.content)

    @property
    def size_in_memory(self) -> int:
        """The bytes of the file, and of its cells."""
        return self.size + sum(sheet.rows.size for sheet in list(self._latest.values()))

    @cached_property
    def short_text(self) -> str | None:
        """The text, if this is a text file that is short enough to edit by hand."""
        if self.cells or self.size > _MOST_BYTES_EDITED or is_workbook(self.content):
            return None
        return _decoded(self.content)

    def sheet(self, options: Options, most_rows: int | None) -> Sheet:
        """The cells, or only the first rows. A change of role, say, does not split them again."""
        if self.cells:
            return self.cells
        if self.size > MAX_BYTES:
            raise ReadError(f"The file is larger than {MAX_BYTES >> 20} MB, which is the limit.")
        key = options.separator, options.decimal, options.sheet, options.transpose
        sheet = self._latest.get(key)
        if sheet is None or sheet.is_cut_short:
            sheet = self._split(options, most_rows or MAX_LINES)
            self._latest.clear()
            self._latest[key] = replace(sheet, lines=())
        return sheet

    def _split(self, options: Options, most_rows: int) -> Sheet:
        if is_workbook(self.content):
            return split_workbook(self.content, options, most_rows)
        text = self.short_text or _decoded(self.content)
        if text is None:
            raise ReadError(
                "The file is not text in a known encoding. Save it as UTF-8 CSV or xlsx."
            )
        return split_text(text, options, most_rows)


def _decoded(content: bytes) -> str | None:
    # Tables look like noise to the library, so it is told to take the first encoding that is valid.
    match = from_bytes(content, 1, 1, threshold=float("inf"), cp_isolation=_ENCODINGS).best()
    return None if match is None or "\0" in str(match) else str(match)
