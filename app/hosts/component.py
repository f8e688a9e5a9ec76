"""The app as a Panel component, for a notebook, for someone's own app, or as a whole page."""

import base64
import gzip
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import panel as pn
import param
from bokeh.document import Document
from bokeh.model import Model
from bokeh.models import Spacer
from bokeh.settings import settings
from panel.custom import PyComponent

from hclust_core import LINKAGES, METRICS, TRANSFORMS, InputError, Tree
from hclust_core.arrays import read_only

from ..data.own_data import OwnData
from ..data.publication import restrict_to_used
from ..model.clustering import Clustering, Cut
from ..model.host import Host
from ..model.settings import OWN, PARSERS, USUAL_K, Recipe
from ..reading import MISSING
from ..session import opening
from ..state import State, build_now
from ..state.building import start_for
from .allowed_hosts import reject_foreign_host
from .carrier import Carrier
from .given_data import given_data
from .page import inline_bokeh, page, stored_page
from .whole_page import fill_page

_SETTINGS = (
    "linkage",
    "metric",
    "transform",
    "standardise",
    "root_distances",
    "scale",
    "assume_euclidean",
)
_CUTS = ("k", "step", "cut_height")


class DendrogramCutter(PyComponent):
    """A dendrogram and a scatter, with a line that cuts the tree.

    Args:
        data: a DataFrame, an array of points, or the path of a file. With neither this nor
            `distances`, it shows the opening example.
        distances: a square matrix, or SciPy's condensed form.
        labels: a name for each observation. A DataFrame's are otherwise its index.
        reading: answers to the reader's questions. An error says what to pass.

    Raises:
        ValueError: for bad data or a bad value, here or when a Parameter is set. Nothing changes.
    """

    linkage = param.Selector(objects=list(LINKAGES), default=Recipe.linkage)
    metric = param.Selector(objects=list(METRICS), default=Recipe.metric)
    transform = param.Selector(objects=["", *TRANSFORMS], doc="Applied before standardising.")
    root_distances = param.Boolean(doc="Whether the square root of each distance is taken.")
    missing = param.Selector(
        objects=list(MISSING),
        constant=True,
        doc="Whether pairs pass over the data's missing cells.",
    )
    standardise = param.Boolean(doc="Whether each feature is given mean 0 and deviation 1.")
    scale = param.String(Recipe.scale, doc="The scale of the heights, if the linkage has it.")
    assume_euclidean = param.Boolean(doc="Whether Ward, centroid and median take any distances.")
    k = param.Integer(USUAL_K, label="K", doc="The number of clusters.")
    step = param.Integer(doc="The number of merges made.")
    cut_height = param.Number(doc="The height of the line, on the scale shown.")
    clusters = param.Array(constant=True, doc="Each observation's cluster, 1..K, in row order.")
    labels = param.List(constant=True, doc="Each observation's name, in row order.")
    tree = param.ClassSelector(class_=Tree, constant=True)
    whole_page = param.Boolean(
        constant=True, doc="Whether `servable` takes over the page, with its address and storage."
    )

    def __init__(
        self,
        data: Any = None,
        *,
        distances: Any = None,
        labels: Iterable[object] | None = None,
        reading: Mapping[str, Any] | None = None,
        host: Host | None = None,
        **params: Any,
    ) -> None:
        wishes = {name: params.pop(name) for name in (*_SETTINGS, *_CUTS) if name in params}
        if not {"width", "sizing_mode"} & params.keys():
            params["sizing_mode"] = "stretch_width"
        if params.get("sizing_mode") not in ("stretch_both", "stretch_height"):
            params.setdefault("height", 640)
        super().__init__(**params)
        self.param.linkage.objects = list(LINKAGES)
        implied = {"keep_gaps": MISSING[self.missing]}
        if (metric := METRICS.get(wishes.get("metric", ""))) and metric.for_mixed_data:
            implied["categories"] = True
        own = (
            data
            if isinstance(data, OwnData)
            else given_data(data, distances, labels, {**implied, **(reading or {})})
        )
        host = replace(host or Host(), owns_page=self.whole_page, stored_page=stored_page)
        self._state = State(host, served=own)
        self._is_served = False
        self._state.watchers.append(self._follow)
        self.param.objects()  # its own copies, or `edit_constant` would leave those it makes open
        self.param.update(wishes)
        self._apply(wishes, start_for(OWN if own else Recipe.data, own))
        # Before any other watcher, so that those see a whole and valid state.
        self.param.watch(self._obey, [*_SETTINGS, *_CUTS], precedence=0)

    @cached_property
    def _carrier(self) -> Carrier:
        return Carrier(self._state)

    def __panel__(self) -> Carrier:
        return self._carrier

    def _get_model(self, doc: Document, *args: Any, **kwargs: Any) -> Model:
        """Render into `doc`. Panel calls this for each session or output, and `__panel__` once."""
        if doc.session_context and not self._prepare_session(doc):
            return Spacer()
        is_linked = doc.session_context and settings.resources() != "inline"
        html = page(
            "embedded" if doc.session_context else "notebook",
            bokeh="<!--the host's BokehJS-->" if is_linked else inline_bokeh(),
            opening=opening(self._state.snapshot),
        )
        packed = base64.b64encode(gzip.compress(html.encode(), compresslevel=1)).decode()
        with param.discard_events(self._carrier):  # earlier renderings keep their own page
            self._carrier.page = packed
        return super()._get_model(doc, *args, **kwargs)

    def servable(self, title: str | None = None, *others: Any, **named: Any) -> Self:
        """Show it in the app that `panel serve` runs."""
        document = pn.state.curdoc
        if not (self.whole_page and document and document.session_context):
            super().servable(title, *others, **named)
        elif self._prepare_session(document):
            fill_page(document, self._state, title or "Dendrogram cutter")
        return self

    def _prepare_session(self, document: Document) -> bool:
        """Return False for a foreign Host. Otherwise discard the data that are not in use."""
        if reject_foreign_host(document):
            return False
        if not self._is_served:
            self._discard_unused_data()
            self._is_served = True  # from now on, any other data are a visitor's
        return True

    def _discard_unused_data(self) -> None:
        """Keep the tree and the cut, and of each table only the rows and columns in use."""
        state, recipe = self._state, self._state.clustering.recipe

        def filter_data(data: OwnData) -> OwnData:
            is_mixed = data is state.own.get(recipe.data) and METRICS[recipe.metric].for_mixed_data
            return restrict_to_used(data.for_metric(recipe.metric) if is_mixed else data)

        used = {data: filter_data(data) for data in {state.served, *state.own.values()} if data}
        if state.histories or state.refused or any(old is not new for old, new in used.items()):
            own = {key: used[data] for key, data in state.own.items()}
            served = state.served and used[state.served]
            state.update(own=own, served=served, histories={}, refused=None, discarded=None)
            state.notice = ""  # it may name a row that was left out
            build_now(state, recipe, lambda _: state.cut)

    def _obey(self, *events: param.parameterized.Event) -> None:
        """Parameters have been set by a program or a widget."""
        current = self._current()
        if wishes := {each.name: each.new for each in events if each.new != current[each.name]}:
            try:
                self._apply(wishes, self._state.clustering.recipe)
            finally:
                self._follow()  # after an error, this puts them back

    def _current(self) -> dict[str, Any]:
        clustering, cut = self._state.clustering, self._state.cut
        settings = {name: getattr(clustering.recipe, name) for name in _SETTINGS}
        return settings | {
            "k": clustering.tree.n - cut.step,
            "step": cut.step,
            "cut_height": clustering.shown(cut.height),
        }

    def _apply(self, wishes: Mapping[str, Any], recipe: Recipe) -> None:
        state = self._state
        changes = {name: wishes[name] for name in _SETTINGS if name in wishes}
        if "scale" in changes:
            changes["scale"] = _parsed("scale", changes["scale"])
        cuts = {name: wishes[name] for name in _CUTS if name in wishes}
        if len(cuts) > 1:
            raise InputError(f"Give one of k, step and cut_height, not {' and '.join(cuts)}.")
        if changes.keys() - {"scale"}:
            changes["ties"] = ()
        wanted = replace(recipe, **changes)

        def choose_cut(clustering: Clustering) -> Cut:
            if clustering.recipe != wanted:
                raise InputError(
                    "A matrix of distances takes no metric or transform, and is not standardised."
                )
            if cuts:
                return _cut(clustering, *next(iter(cuts.items())))
            return state.cut_with_same_k(clustering) if state.cut else clustering.cut_into(USUAL_K)

        build_now(state, wanted, choose_cut, **({"future": True} if "cut_height" in cuts else {}))

    def _follow(self) -> None:
        """The state has changed, perhaps by a gesture: bring the Parameters into line."""
        if not (clustering := self._state.clustering):
            return
        values = self._current()
        tree, k = clustering.tree, values["k"]
        if self.tree is not tree:
            values |= {"tree": tree, "labels": list(clustering.dataset.labels)}
            values |= {"missing": "pairwise"} if clustering.dataset.gaps else {}
        if self.tree is not tree or self.clusters.max() != k:
            values["clusters"] = read_only(tree.cut(k=k))
        # Soft bounds size a widget's slider, and leave the wording of errors to `_cut`.
        self.param.k.softbounds, self.param.step.softbounds = (1, tree.n), (0, tree.n - 1)
        ends = map(clustering.shown, (0, clustering.ruler.lines[-1]))
        self.param.cut_height.softbounds = tuple(sorted(ends))
        with param.edit_constant(self):
            self.param.update(values)


def _parsed(name: str, text: str) -> Any:
    try:
        return PARSERS[name](text)
    except InputError as error:
        raise InputError(f"The {name} cannot be {text!r}: {error}.") from None


def _cut(clustering: Clustering, name: str, value: Any) -> Cut:
    n = clustering.tree.n
    if name == "k":
        return clustering.cut_at_step(clustering.tree.step_for(k=value))
    if name == "step":
        if value not in range(n):
            raise InputError(f"The step must be a whole number in 0..{n - 1}, not {value!r}.")
        return clustering.cut_at_step(int(value))
    cut, limit = clustering.cut_at_shown(value), clustering.scale.limit
    if not 0 <= cut.height < float("inf"):
        raise InputError(f"The cut_height must be a number, {limit}, not {value!r}.")
    return cut
