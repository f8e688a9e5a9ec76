"""The file that a student hands in: their name and answers, and the assignment itself."""

from dataclasses import dataclass
from datetime import UTC, datetime

from hclust_core import InputError

from ..model.homework import Answers
from . import documents
from .assignment import MOST_OBSERVATIONS
from .documents import Document, fields_in, text_in
from .variants import name_key

LONGEST = {"name": 100, "written": 4000, "join": 200} | {
    f"{part}{row + 1}": 20 if part == "cluster" else 400
    for part in ("a", "b", "height", "cluster")
    for row in range(MOST_OBSERVATIONS)
}
"""The most characters in each box that a form can have."""


@dataclass(frozen=True, eq=False)
class Record:
    """`answers` has the name too. The assignment's document has not been read."""

    assignment: Document
    answers: Answers
    saved: datetime

    @property
    def name(self) -> str:
        """The student's name, on one line."""
        return " ".join(self.answers["name"].split())


def record_text(assignment: Document, answers: Answers) -> str:
    """The file for these answers, as of now."""
    if not name_key(answers.get("name", "")):
        raise InputError("Type your name first, so that your teacher knows whose answers they are.")
    return documents.as_text(
        {
            documents.KIND: documents.RECORD,
            "version": documents.VERSION,
            "name": answers["name"],
            "saved": datetime.now(UTC).isoformat(timespec="seconds"),
            "answers": {box: text for box, text in answers.items() if box != "name"},
            "assignment": assignment,
        }
    )


def record_in(document: Document) -> Record:
    """The record that a document describes. Raises `InputError`, naming the field at fault."""
    documents.checked(document, (documents.RECORD,))
    given = {**fields_in(document, "answers"), "name": document.get("name", "")}
    answers = {box: text_in(given, box, LONGEST[box]) for box in given if box in LONGEST}
    if not name_key(answers["name"]):
        raise InputError("It has no name in it.")
    try:
        saved = datetime.fromisoformat(document["saved"])
    except KeyError, TypeError, ValueError:
        raise InputError("“saved” must be a time, such as 2027-01-31T09:30:00+00:00.") from None
    return Record(
        fields_in(document, "assignment"),
        {box: text for box, text in answers.items() if text},
        saved if saved.tzinfo else saved.replace(tzinfo=UTC),
    )
