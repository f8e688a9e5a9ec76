"""An assignment, read and checked from its document. See docs/assignments.md."""

import json
from dataclasses import dataclass, fields
from functools import cached_property

from hclust_core import InputError

from ..data.links import FORMAT, unpack
from ..model import cache
from ..model.settings import OWN, PARSERS, Recipe
from ..reading import DataTable, Options
from . import documents
from .documents import Document, fields_in, switch_in, text_in

MOST_OBSERVATIONS = MOST_FEATURES = 30
LONGEST = {"title": 100, "question": 2000, "written": 300}
# The table stands for the first three, and each student takes their own side of a tie.
SETTINGS = [each.name for each in fields(Recipe) if each.name not in ("data", "n", "seed", "ties")]
_FIELDS = (documents.KIND, "version", "title", "question", "ask", "personal", "settings", "data")


@dataclass(frozen=True, eq=False)
class Assignment:
    """What a teacher has set.

    Attributes:
        document: as it was given, so that its id is the same in every release.
        table, options: its data, and how they are to be read.
        k, height: the cut to ask about, if any. The height is on the recipe's scale.
        join: the two rows to ask about, from 0, if any.
        written: the question that takes a written answer, if any.
        is_personal: whether each student gets numbers of their own.
    """

    document: Document
    title: str
    question: str
    table: DataTable
    options: Options
    recipe: Recipe
    asks_merges: bool
    k: int | None
    height: float | None
    join: tuple[int, int] | None
    written: str
    is_personal: bool

    @cached_property
    def id(self) -> str:
        """Names it in an address and in saved work, and seeds personal numbers."""
        return documents.id_of(self.document)

    @property
    def n(self) -> int:
        """How many observations there are."""
        return len(self.table.rows)

    @property
    def asks_cut(self) -> bool:
        """Whether it asks for the clusters at a cut."""
        return self.k is not None or self.height is not None

    @property
    def most_points(self) -> dict[str, int]:
        """What each part that is marked can earn."""
        parts = {
            "merges": (self.n - 1) * self.asks_merges,
            "cut": int(self.asks_cut),
            "join": int(self.join is not None),
        }
        return {part: most for part, most in parts.items() if most}


LISTED: dict[str, Assignment] = {}
"""By id, the assignments that a teacher has added to Learn."""


def assignment_in(document: Document) -> Assignment:
    """The assignment that a document describes. Raises `InputError`, naming the field at fault."""
    return cache.shared.get(("assignment", documents.id_of(document)), lambda: _read(document))


def check_size(observations: int, features: int) -> None:
    """Refuse data that nobody would work through on paper."""
    for what, amount, most in (
        ("observations", observations, MOST_OBSERVATIONS),
        ("features", features, MOST_FEATURES),
    ):
        if amount > most:
            raise InputError(
                f"An assignment can have up to {most} {what}, and these data have {amount:,}."
            )


def _read(document: Document) -> Assignment:
    documents.checked(document, (documents.ASSIGNMENT,))
    fields_in({"assignment": document}, "assignment", _FIELDS)
    if not (title := " ".join(text_in(document, "title", LONGEST["title"]).split())):
        raise InputError("It needs a title.")
    table, options = _table(document)
    ask = fields_in(document, "ask", ("merges", "cut", "join", "written"))
    assignment = Assignment(
        document,
        title,
        text_in(document, "question", LONGEST["question"]).strip(),
        table,
        options,
        _recipe(fields_in(document, "settings", SETTINGS)),
        switch_in(ask, "merges"),
        *_cut(ask, len(table.rows)),
        _join(ask, len(table.rows)),
        text_in(ask, "written", LONGEST["written"]).strip(),
        switch_in(document, "personal"),
    )
    if not (assignment.most_points or assignment.written):
        raise InputError("It must ask for something.")
    return assignment


def _table(document: Document) -> tuple[DataTable, Options]:
    data, fault = fields_in(document, "data"), f"“data” must be a whole table, in format {FORMAT}."
    if data.get("format") != FORMAT:
        raise InputError(fault)
    try:
        table, options = unpack(json.dumps(data).encode())
    except InputError:
        raise InputError(fault) from None
    if not isinstance(table, DataTable):
        raise InputError(fault)
    table = table.in_use()
    check_size(len(table.rows), 0 if table.is_matrix else len(table.measured))
    return table, options


def _recipe(settings: Document) -> Recipe:
    values = {}
    for name in settings:
        text = text_in(settings, name, 200)
        try:
            values[name] = PARSERS[name](text)
        except InputError as error:
            raise InputError(f"The setting “{name}” is not valid: {error}.") from None
    return Recipe(OWN, **values)


def _cut(ask: Document, n: int) -> tuple[int | None, float | None]:
    if "cut" not in ask:
        return None, None
    match list(fields_in(ask, "cut").items()):
        case [("k", k)] if type(k) is int and 1 <= k <= n:
            return k, None
        case [("height", height)] if type(height) in (int, float) and abs(height) < 1e300:
            return None, float(height)
    raise InputError(f"“cut” must hold either “k”, a whole number in 1..{n}, or “height”.")


def _join(ask: Document, n: int) -> tuple[int, int] | None:
    if "join" not in ask:
        return None
    match ask["join"]:
        case [a, b] if a != b and all(type(each) is int and 1 <= each <= n for each in (a, b)):
            return a - 1, b - 1
    raise InputError(f"“join” must name two different observations, by their rows in 1..{n}.")
