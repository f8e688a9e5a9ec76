"""The store: what one visitor is looking at, and who is told when it changes."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any

from ..data.examples import EXAMPLES
from ..data.own_data import OwnData, OwnDatasets, Refused, size_in_memory
from ..model import cache, jobs
from ..model.clustering import Clustering, Cut
from ..model.history import Histories, History
from ..model.homework import DRAFT, Homework, Marks
from ..model.host import Host
from ..model.inbox import Inbox
from ..model.saved_work import Work
from ..model.settings import EARLIER_PREFIX, EDITED_SUFFIX, OWN, UPLOAD, Display, Recipe
from ..model.snapshot import Job, Revealed, Snapshot, Unmeasured
from ..study.comparing import PIN

READING = "Reading the data…"
_MOST_FORMS = 200
_WATCHED = {*(each.name for each in fields(Snapshot)), "handed_in", "histories", "discarded"}
_ANY_HOST = Host()


class State:
    """Setting an attribute that a snapshot holds tells the watchers. `update` sets several at once.

    There is no tree or cut until an address has been opened, or a tree built.
    """

    clustering: Clustering = None  # type: ignore[assignment]
    cut: Cut = None  # type: ignore[assignment]
    display: Display = Display()
    job: Job | None = None
    busy: str = ""
    percent: int | None = None
    notice: str = ""
    refused: Refused | None = None
    unmeasured: Unmeasured | None = None
    column_search: str = ""
    discarded: Refused | None = None  # rejected input that Undo removed, for Redo
    revealed: Revealed | None = None
    explaining: str = ""
    marks: Marks | None = None

    def __init__(self, host: Host = _ANY_HOST, served: OwnData | None = None) -> None:
        """`served` are data that the host gives to every visitor."""
        self.watchers: list[Callable[[], None]] = []
        self.host, self.served = host, served
        self.own: OwnDatasets = {OWN: served} if served else {}  # kept while an example is shown
        self.handed_in: Mapping[str, Mapping[str, str]] = {}  # by dataset or lesson stop
        self.homework: Mapping[str, Homework] = {}  # by assignment
        self.shared_homework: Mapping[str, Homework] = {}  # the same, from the other tabs
        self.histories: Histories = {}
        self.renamed_keys: dict[str, str] = {}  # of restored datasets, from the stored key
        self.marking = asyncio.Lock()  # each batch of files is added to those before it
        self.inbox = Inbox(self.make_room)
        self.editing = asyncio.Lock()  # each edit must start from the result of the one before
        self.own_settings: dict[str, Recipe] = {}  # what each of `own` was last shown with
        self.unopened: dict[str, Any] = {}  # saved work that must stay saved, though it failed
        self.private_ids: set[str] = set()  # of their datasets, whose results go with them
        self.building = jobs.Latest()
        self.working: defaultdict[str, jobs.Latest] = defaultdict(jobs.Latest)

    def __setattr__(self, name: str, value: object) -> None:
        self.update(**{name: value})

    def update(self, **changes: object) -> None:
        """Set attributes, and then tell the watchers once."""
        changed = {name for name, value in changes.items() if getattr(self, name, ...) != value}
        vars(self).update(changes)
        for watcher in list(self.watchers) if changed & _WATCHED else ():
            watcher()

    @property
    def snapshot(self) -> Snapshot:
        """The state as it is now, frozen."""
        return Snapshot(**{each.name: getattr(self, each.name) for each in fields(Snapshot)})

    @property
    def answers(self) -> Mapping[str, str]:
        """What was handed in for the data and the lesson stop on screen, any pin and any draft."""
        if not self.clustering:
            return {}
        topics = (self.clustering.dataset.id, self.display.stop_key, PIN, DRAFT)
        return {name: text for at in topics for name, text in self.handed_in.get(at, {}).items()}

    @property
    def work(self) -> Work:
        """What the browser is to store."""
        return Work(
            {key: own for key, own in self.own.items() if own is not self.served},
            dict(self.own_settings),
            self.refused,
            self.handed_in,
            dict(self.unopened),
            self.homework,
            {key: history.undo[0] for key, history in self.histories.items() if history.undo},
        )

    @property
    def upload_key(self) -> str:
        """The key for the visitor's latest data, which is never that of the host's data."""
        return UPLOAD if self.served else OWN

    def get_edit_key(self, key: str) -> str:
        """Return the key for edits of the dataset `key`. Examples and host's data are read-only."""
        return key + EDITED_SUFFIX if key in EXAMPLES or (self.served and key == OWN) else key

    def allocate_earlier_key(self) -> str:
        """Return an unused `earlier-N` key."""
        keys = (*self.own, *self.unopened)
        suffixes = (key.removeprefix(EARLIER_PREFIX) for key in keys)
        return f"{EARLIER_PREFIX}{max(map(int, filter(str.isdecimal, suffixes)), default=0) + 1}"

    def get_settings(self, key: str) -> Recipe:
        """Return the settings that the dataset `key` was last shown with."""
        if self.clustering and self.clustering.recipe.data == key:
            return self.clustering.recipe
        return self.own_settings.get(key) or Recipe.start(key)

    @property
    def history(self) -> History:
        """The history of the dataset on screen. An original does not share that of its edit."""
        if not self.clustering:
            return History()
        key = self.clustering.recipe.data
        edit_key = self.get_edit_key(key)
        if edit_key != key and edit_key in self.own:
            return History()
        return self.histories.get(edit_key, History())

    @property
    def shows_refused(self) -> bool:
        """Whether rejected input is on screen."""
        return bool(self.refused) and self.display.tab == "data"

    @property
    def can_undo(self) -> bool:
        """Whether Undo has any effect."""
        return self.shows_refused or bool(self.history.undo)

    @property
    def can_redo(self) -> bool:
        """Whether Redo has any effect."""
        return not self.shows_refused and bool(self.discarded or self.history.redo)

    def hand_in(self, topic: str, answers: Mapping[str, str]) -> None:
        """Keep a form's answers, in place of any earlier ones for this dataset or lesson stop."""
        others = [each for each in self.handed_in.items() if each[0] != topic][-_MOST_FORMS:]
        self.handed_in = dict(others) | ({topic: answers} if answers else {})

    def make_room(self, extra: int = 0) -> None:
        """Count this visitor's data, and `extra` bytes more, against the server's memory."""
        datasets = {*self.own.values(), *(self.job.own.values() if self.job else ())}
        datasets.update(*(history.versions for history in self.histories.values()))
        datasets.discard(self.served)
        rejected = filter(None, (self.refused, self.discarded))
        waiting = self.inbox.size + sum(size_in_memory(refused.origin) for refused in rejected)
        waiting += self.marks.size if self.marks else 0
        waiting += cache.weigh((self.handed_in, self.unopened, self.homework, self.shared_homework))
        cache.shared.reserve(self, sum(each.size for each in datasets) + waiting, extra)

    def release(self) -> None:
        """The visitor has gone: free the memory of their data, and of all that came of them."""
        self.watchers.clear()
        self.update(own={}, histories={}, refused=None, discarded=None, clustering=None)
        self.update(homework={}, shared_homework={}, marks=None)
        cache.shared.release(self)
        cache.shared.forget(self.private_ids)

    def cut_with_same_k(self, new: Clustering) -> Cut:
        """The cut of another tree into as many clusters, or with no merges if there are none."""
        return new.cut_into(self.snapshot.k) if self.cut.step else new.cut_at_step(0)
