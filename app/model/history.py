"""The undo and redo stacks of one dataset."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace

from ..data.own_data import OwnData
from .settings import Recipe

_MAX_UNDO_COUNT = 50
_MAX_UNDO_BYTES = 2**23
_DATASET_FIELDS = ("data", "n", "seed", "ties")


@dataclass(frozen=True)
class Change:
    """One edit of a dataset.

    Attributes:
        before, after: the settings on each side of the edit.
        previous: the data before the edit, or None for an unedited example or the host's data.
    """

    before: Recipe
    after: Recipe
    previous: OwnData | None

    def revert_settings(self, current: Recipe) -> Recipe:
        """Return `before`, with the settings that were chosen between `after` and `current`."""
        later = {
            field.name: getattr(current, field.name)
            for field in fields(Recipe)
            if field.name not in _DATASET_FIELDS
            and getattr(current, field.name) != getattr(self.after, field.name)
        }
        return replace(self.before, **later, ties=()) if later else self.before


@dataclass(frozen=True)
class History:
    """Stacks with the top last. `undo[0]` reverts to the data as given, and is never evicted."""

    undo: tuple[Change, ...] = ()
    redo: tuple[Change, ...] = ()

    @property
    def versions(self) -> list[OwnData]:
        """The data that the stacks keep in memory."""
        return [change.previous for change in (*self.undo, *self.redo) if change.previous]

    def push(self, change: Change) -> History:
        """Return the history after a new edit, which empties `redo`."""
        if not self.undo:
            return History((change,))
        first, *middle = self.undo
        sizes = [entry.previous.size if entry.previous else 0 for entry in middle]
        while len(middle) >= _MAX_UNDO_COUNT or sum(sizes) > _MAX_UNDO_BYTES:
            del middle[0], sizes[0]
        return History((first, *middle, change))

    def rename(self, key: str) -> History:
        """Return the undo stack for the same data stored under `key`."""
        return History(
            tuple(
                Change(replace(change.before, data=key), replace(change.after, data=key), previous)
                for change in self.undo
                if (previous := change.previous)
            )
        )


Histories = Mapping[str, History]
"""By the key under which edits of a dataset are stored."""
