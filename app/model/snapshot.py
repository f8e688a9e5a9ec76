"""The state at one instant. Views read this, so they are safe to run in any thread."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hclust_core.layout import Layout

from ..data.own_data import OwnData, OwnDatasets, Refused
from ..reading import Reading
from ..text.names import fold_for_search
from .clustering import Clustering, Cut
from .history import Histories
from .homework import Homework, Marks
from .host import Host
from .settings import Display, Recipe
from .verdict import Verdict

_MOST_FOUND = 20


@dataclass(frozen=True)
class Job:
    """A tree that has been asked for, and all that is to change when it is ready.

    Attributes:
        own: the visitor's data.
        histories: the undo and redo stacks to go with them.
        shown: changes to the display settings.
        resolved: rejected input that these data supersede.
        percent: None until the work starts.
    """

    recipe: Recipe
    choose_cut: Callable[[Clustering], Cut]
    own: OwnDatasets
    histories: Histories
    shown: Mapping[str, Any]
    resolved: Refused | None = None
    percent: int | None = None


@dataclass(frozen=True)
class Revealed:
    """The verdict on a guess, and the tree and step that it led to."""

    tree: Hashable
    step: int
    verdict: Verdict


@dataclass(frozen=True)
class Unmeasured:
    """Rows that kept a recipe from being used, and the label of the button that drops them."""

    problem: str
    recipe: Recipe
    dataset_id: str
    rows: tuple[int, ...]
    label: str


@dataclass(frozen=True)
class Snapshot:
    """What one visitor has chosen, and the tree and cut that came of it."""

    clustering: Clustering
    cut: Cut
    display: Display
    job: Job | None = None
    busy: str = ""  # what is being done, apart from clustering
    percent: int | None = None  # how far that has got, if it is known
    notice: str = ""
    own: OwnDatasets = field(default_factory=dict)
    served: OwnData | None = None  # the host's data, which are also in `own`
    refused: Refused | None = None
    unmeasured: Unmeasured | None = None
    column_search: str = ""
    can_undo: bool = False
    can_redo: bool = False
    answers: Mapping[str, str] = field(default_factory=dict)
    revealed: Revealed | None = None
    explaining: str = ""  # the tab that the Share panel covers, which a link should open
    homework: Mapping[str, Homework] = field(default_factory=dict)  # by assignment
    shared_homework: Mapping[str, Homework] = field(default_factory=dict)  # from other tabs
    marks: Marks | None = None
    host: Host = field(default_factory=Host)

    @property
    def k(self) -> int:
        """The number of clusters."""
        return self.clustering.tree.n - self.cut.step

    @property
    def wanted(self) -> Recipe:
        """The latest choices, even if their tree is still on its way."""
        return self.job.recipe if self.job else self.clustering.recipe

    @property
    def shown_own(self) -> OwnData | None:
        """The data on screen, unless they are an example."""
        recipe = self.clustering.recipe
        return self.own[recipe.data].for_metric(recipe.metric) if recipe.data in self.own else None

    @property
    def droppable(self) -> Unmeasured | None:
        """The rows of the data on screen that the notice is about, if it is about any."""
        rows = self.unmeasured
        is_current = rows and rows.recipe.data == self.clustering.recipe.data
        return rows if rows and is_current and rows.problem in self.notice else None

    @property
    def reading(self) -> Reading | None:
        """How the data on screen were read, unless they are an example."""
        return self.shown_own.reading if self.shown_own else None

    @property
    def axes(self) -> tuple[int, ...]:
        """The two columns on the scatter, counted from 1, if the data have them."""
        axes, columns = self.display.axes, len(self.clustering.dataset.features)
        return axes if len(axes) == 2 < columns and 1 <= min(axes) <= max(axes) <= columns else ()

    @property
    def editing(self) -> bool:
        """Whether the scatter's points are being edited."""
        return self.display.mode == "edit" and self.clustering.dataset.editable

    def is_hidden(self, merge: int) -> bool:
        """Whether a merge, counted from 0, is still to come and not drawn."""
        return merge >= self.cut.step and not self.display.future

    @property
    def picked_clusters(self) -> list[int]:
        """Up to two different clusters that exist at this step."""
        live = set(self.clustering.tree.clusters_at(self.cut.step).tolist())
        return [each for each in dict.fromkeys(self.display.picked) if each in live][:2]

    @property
    def picked_rows(self) -> list[int]:
        """Up to two different observations. An address may hold anything."""
        return [row for row in dict.fromkeys(self.display.picked) if row < self.clustering.tree.n][
            :2
        ]

    @property
    def found_rows(self) -> list[int]:
        """A few observations whose names hold the search. A whole name finds only itself."""
        query = fold_for_search(self.display.find.strip())
        labels = [*map(fold_for_search, self.clustering.dataset.labels)] if query else []
        same = [row for row, label in enumerate(labels) if label == query]
        return (same or [row for row, label in enumerate(labels) if query in label])[:_MOST_FOUND]

    @property
    def layout(self) -> Layout:
        """The tree's drawing, after the visitor's flips."""
        tree, display = self.clustering.tree, self.display
        if not (display.flips or display.shuffle):
            return tree.layout
        flipped = np.isin(np.arange(1, tree.n), display.flips)
        if display.shuffle:
            flipped ^= np.random.default_rng(display.shuffle).random(tree.n - 1) < 0.5
        return tree.flipped(np.flatnonzero(flipped))
