"""From a link or a file to the assignment in it, with any answers."""

import base64
import json
import zlib
from urllib.parse import urlencode

from hclust_core import InputError

from ..data.links import MOST_LINK_CHARACTERS
from ..model.homework import Answers
from . import documents
from .assignment import Assignment, assignment_in
from .problem import as_set
from .record import record_in

FRAGMENT = "#assignment="


def address_of(key: str) -> str:
    """The query that shows the assignment with this id, and hides whatever tree is behind it."""
    return "?" + urlencode({"tab": "assignment", "assignment": key, "mode": "hidden", "step": 0})


def fragment_of(assignment: Assignment) -> str | None:
    """What follows the query in a link, or None if the assignment is too large for one."""
    text = json.dumps(assignment.document, ensure_ascii=False, separators=(",", ":"))
    packed = base64.urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")
    return FRAGMENT + packed if len(packed) <= MOST_LINK_CHARACTERS else None


def opened(content: bytes, name: str) -> tuple[Assignment, Answers]:
    """The assignment in a file, and the answers if it is a record. An error starts with `name`."""
    try:
        document, answers = documents.parsed(content), {}
        if document[documents.KIND] == documents.RECORD:
            record = record_in(document)
            document, answers = record.assignment, dict(record.answers)
        assignment = assignment_in(document)
        as_set(assignment)
    except InputError as error:
        raise InputError(f"{name} could not be opened. {error}") from None
    return assignment, answers
