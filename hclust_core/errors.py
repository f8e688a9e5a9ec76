"""The errors that say why some input cannot be clustered."""

from collections.abc import Iterable


class InputError(ValueError):
    """Input that cannot be clustered. The message names the cause and the place."""


class RowError(InputError):
    """Rows that cannot be measured, such as empty sites. Dropping them is a remedy.

    Attributes:
        rows: every row with this fault, counted from 0. The message names the first.
    """

    def __init__(self, message: str, rows: Iterable[int] = ()) -> None:
        super().__init__(message)
        self.rows = tuple(int(row) for row in rows)
