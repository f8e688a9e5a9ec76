"""Taking in typed text and files, and changing how they are read."""

import json
from dataclasses import replace
from functools import partial

from hclust_core import METRICS, InputError, RowError

from ..data.edit_detection import has_same_layout, is_dataset_edit, is_text_edit
from ..data.links import from_base64
from ..data.own_data import Origin, OwnData, Refused
from ..data.retyping import as_text, in_the_box, retyped
from ..model import jobs
from ..model.settings import NEW, Recipe, edited_name, numbers
from ..reading import DataTable, Options, ReadError, Source, table_of_dataset
from ..reading.dataset import Dataset
from ..state import READING, State, work
from ..state.building import start_for
from ..state.datasets import add_dataset, edit_dataset
from ..text.wording import listing
from .registry import Fields, Reply, action

_MEASURES = {
    "transform": "nothing is transformed",
    "standardise": "Standardise is off",
    "metric": "the distance is {metric}",
    "root_distances": "the distances are not square-rooted",
}


@action
async def chunk(state: State, fields: Fields) -> Reply:
    """A piece of a file. The answer tells the browser that the connection is alive."""
    state.inbox.add(fields.get("upload", ""), int(fields["offset"]), from_base64(fields["data"]))
    return {"alive": True}


@action
async def load(state: State, fields: Fields) -> None:
    """Read a file, or the text of the data box, once its chunks have come."""
    with state.inbox.opened(fields.get("upload", "")) as content:
        if (size := int(fields["size"])) > (most := state.host.most_bytes):
            raise InputError(
                f"That is {size / 2**20:,.1f} MB, and the limit is {most // 2**20} MB."
            )
        if len(content) != size:
            raise InputError(
                "The data did not arrive whole. Nothing has changed; please try again."
            )
        state.display = replace(state.display, tab="data")
        source = Source(fields["name"], content, kept_as=fields.get("upload", ""))
        edit = None if source.name else _as_an_edit(state, source)
        await _try(state, *edit or (NEW, source, Options()))


@action
async def reread(state: State, fields: Fields) -> None:
    """Read the latest data again: with a fix's options, or with one option or role changed."""
    latest = state.refused or state.snapshot.shown_own
    if not latest:  # an example's columns are being chosen, which makes an edit of it
        dataset = state.clustering.dataset
        cost = jobs.cost_of_reading(20 * dataset.values.size)
        latest = await work(state, READING, partial(_read_example, dataset), cost)
    [(name, text)] = fields.items()
    if name == "fix":
        options = Options.from_dict(json.loads(text))
    elif name.isdecimal():
        options = latest.options.changed("roles", latest.options.with_role(int(name), text).roles)
        if text == "category":
            options = replace(options, categories=options.categories or None)
    else:
        options = latest.options.changed(name, json.loads(text))
    await _try(state, _key_in_box(state), latest.origin, options)


@action
async def retype(state: State, fields: Fields) -> None:
    """Correct one cell of the data that were refused. It is named by its place in the sheet."""
    if refused := state.refused:
        [(place, text)] = fields.items()
        cell = numbers(place)
        others = [each for each in refused.options.retyped if each[:2] != cell]
        options = refused.options.changed("retyped", [*others, (*cell, text)])
        await _try(state, refused.key, refused.origin, options)


@action
async def find_column(state: State, fields: Fields) -> None:
    """Narrow the grid of the data to the columns with this title or number."""
    state.column_search = fields["text"]


@action
async def discard(state: State, fields: Fields) -> None:
    """Give up the file that awaits an answer."""
    state.refused = None


def _read_example(dataset: Dataset) -> OwnData:
    table = table_of_dataset(dataset)
    return OwnData.read(replace(table, name=edited_name(table.name)), Options())


def _key_in_box(state: State) -> str:
    return state.refused.key if state.refused else state.clustering.recipe.data


def _as_an_edit(state: State, typed: Source) -> tuple[str, Origin, Options] | None:
    """What to read, if the typed text is a change to what the box held and not other data."""
    latest, key = state.refused or state.snapshot.shown_own, _key_in_box(state)
    held = in_the_box(latest, state.clustering.dataset)
    if held is None or typed.short_text is None:
        return None
    before, after = as_text(held), typed.short_text
    if not is_text_edit(before, after):
        return None
    name = held.name if state.get_edit_key(key) == key else edited_name(held.name)
    if isinstance(held, DataTable) and (table := retyped(held, after)):
        return (
            key,
            replace(table, name=name),
            latest.options.for_its_table() if latest else Options(),
        )
    if latest and isinstance(held, Source) and has_same_layout(before, after):
        # A new bad cell must be reported, and not dropped on the strength of an old choice.
        options = replace(latest.options, drop_incomplete_rows=False, retyped=())
        return key, replace(typed, name=name), replace(options, skip_rows=(), keep_rows=())
    return key, replace(typed, name=name), Options()


async def _try(state: State, key: str, origin: Origin, options: Options) -> None:
    """Read and show `origin`. `key` names the dataset that it is an edit of, or is `NEW`."""
    cost = jobs.cost_of_reading(origin.size)
    try:
        own = await work(state, READING, partial(OwnData.read, origin, options), cost)
        try:
            await _show(state, key, own)
        except RowError as error:
            raise ReadError(str(error), *own.leaving_out(error), grid=own.reading.grid) from None
    except InputError as error:
        refusal = partial(Refused.because, error, key, origin, options)
        state.update(refused=await work(state, READING, refusal, cost), discarded=None)


async def _show(state: State, key: str, own: OwnData) -> None:
    """Other data start from plain distances. Whatever the visitor chose is kept, or named."""
    is_edit, wanted = key != NEW, state.snapshot.wanted
    if is_edit and wanted.data != key:  # another dataset was chosen while this edit was rejected
        wanted = state.get_settings(key)
    plain = start_for(key if is_edit else state.upload_key, own)
    plain = replace(plain, linkage=wanted.linkage).with_scale_of(wanted)
    before = state.own.get(key)
    if before and before.similarity_top == own.similarity_top:
        plain = replace(
            plain, scale=wanted.scale, top=wanted.top, assume_euclidean=wanted.assume_euclidean
        )
    usual = plain if is_edit else Recipe.start(wanted.data)
    chosen = {
        name: value
        for name in _MEASURES
        if (value := getattr(wanted, name)) not in (getattr(usual, name), getattr(plain, name))
    }
    features = own.reading.dataset.features
    if own.reading.dataset.categories and not METRICS[wanted.metric].takes_categories:
        chosen.pop("metric", None)
    if not features:
        chosen = {name: value for name, value in chosen.items() if name == "root_distances"}
    show = partial(
        edit_dataset if is_edit else add_dataset,
        state,
        own,
        resolved=state.refused,
        axes=(),
        mode="",
        lesson="",
        stop=0,
        pin=state.display.pin * is_edit,
    )
    why = "These are other data, so"
    shown = state.snapshot.reading
    # A corrected copy of the file on screen is a new upload, but not other data.
    if chosen and (is_edit or (shown and is_dataset_edit(shown.dataset, own.reading.dataset))):
        try:
            await show(replace(plain, **chosen))
            return
        except InputError as error:
            why = f"{error} So now"
    await show(plain)
    if chosen:
        changed = listing([_MEASURES[name] for name in chosen])
        changed = changed.format(metric=METRICS[plain.metric].title)
        state.notice = f"{why} {changed}. {state.notice}".strip()
