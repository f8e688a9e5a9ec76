"""From the view on screen and a teacher's form to an assignment."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hclust_core import InputError
from hclust_core.rounding import places_for

from ..data.links import from_base64, inflate, link_text
from ..model.address import written
from ..model.settings import Recipe
from ..model.snapshot import Snapshot
from ..reading import table_of_dataset
from . import documents
from .assignment import SETTINGS, Assignment, assignment_in, check_size
from .problem import check_can_be_set

PREFIX = "set-"  # keeps these boxes apart from those of other forms
BLANK_FORM = {
    "title": "",
    "question": "",
    "merges": "true",
    "cut": "false",
    "cut-by": "k",
    "join": "false",
    "first": "1",
    "second": "",
    "written": "false",
    "prompt": "",
    "personal": "false",
}
USUAL_PROMPT = "Explain your reasoning in a few sentences."
# These are named even at their defaults, so that an assignment outlives a change of default.
_NAMED = ("linkage", "metric", "standardise", "scale")


def form_of(snapshot: Snapshot) -> dict[str, str]:
    """What each box of the form holds. A row that these data lack gives way to one they have."""
    form = {box: snapshot.answers.get(PREFIX + box, usual) for box, usual in BLANK_FORM.items()}
    rows = [str(row + 1) for row in range(snapshot.clustering.tree.n)]
    ends = {"first": rows[0], "second": rows[-1]}
    return form | {box: end for box, end in ends.items() if form[box] not in rows}


def height_of_cut(snapshot: Snapshot) -> float:
    """A short number that cuts where the line does. One that was typed keeps its digits."""
    clustering, cut = snapshot.clustering, snapshot.cut
    places = places_for(clustering.shown(cut.height), 4 if cut.by_line else 2)
    return float(clustering.ruler.shortest([cut.height], places, clustering.scale)[0])


def assignment_of(snapshot: Snapshot) -> Assignment:
    """The assignment that the form describes. Raises `InputError` if it cannot be set yet."""
    form, dataset = form_of(snapshot), snapshot.clustering.dataset
    check_size(dataset.n, len(dataset.features))
    if not form["title"].strip():
        raise InputError("Give it a title.")
    ask = _ask(snapshot, form)
    if not ask:
        raise InputError("Tick at least one thing to ask for.")
    is_personal = form["personal"] == "true"
    assignment = assignment_in(
        {
            documents.KIND: documents.ASSIGNMENT,
            "version": documents.PERSONAL_VERSION if is_personal else documents.VERSION,
            "title": form["title"].strip(),
            "question": form["question"].strip(),
            "ask": ask,
            "personal": is_personal,
            "settings": _settings(snapshot),
            "data": _data(snapshot),
        }
    )
    documents.parsed(documents.as_text(assignment.document).encode())  # as it will be opened
    check_can_be_set(assignment)
    return assignment


def _ask(snapshot: Snapshot, form: Mapping[str, str]) -> dict[str, Any]:
    if form["join"] == "true" and form["first"] == form["second"]:
        raise InputError("Choose two different leaves.")
    parts = {
        "merges": True,
        "cut": {"k": snapshot.k} if form["cut-by"] == "k" else {"height": height_of_cut(snapshot)},
        "join": [int(form["first"]), int(form["second"])],
        "written": form["prompt"].strip() or USUAL_PROMPT,
    }
    return {part: asked for part, asked in parts.items() if form[part] == "true"}


def _settings(snapshot: Snapshot) -> dict[str, str]:
    recipe = replace(snapshot.clustering.recipe, scale=snapshot.clustering.scale.name)
    return {
        name: str(written(getattr(recipe, name)))
        for name in SETTINGS
        if name in _NAMED or getattr(recipe, name) != getattr(Recipe, name)
    }


def _data(snapshot: Snapshot) -> Any:
    """The table in use, without its known classes, which would hint at the clusters."""
    own = snapshot.shown_own
    table = own.table() if own else table_of_dataset(snapshot.clustering.dataset)
    roles = tuple("ignore" if each == "class" else each for each in table.roles)
    packed = link_text(snapshot.clustering.dataset, lambda: replace(table, roles=roles))
    if packed is None:
        raise InputError("These data are too long for an assignment. Round their numbers.")
    return json.loads(inflate(from_base64(packed)))
