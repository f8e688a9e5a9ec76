"""What the files of assignments and records share: JSON that names its kind and its version."""

import hashlib
import json
import re
from collections.abc import Collection, Mapping
from typing import Any

from hclust_core import InputError

from ..text.names import shorten

Document = Mapping[str, Any]

KIND = "dendrogram-cutter"  # the key by which the page, too, tells these files from data
ASSIGNMENT, RECORD = "assignment", "record"
VERSION = 1
PERSONAL_VERSION = 2
"""Written for an assignment with personal numbers, which this version draws differently."""
MOST_BYTES = 200_000
_NOT_TEXT = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def parsed(content: bytes) -> Document:
    """The document in a file. Only its kind and its version are checked."""
    if len(content) > MOST_BYTES:
        raise InputError(f"It is larger than {MOST_BYTES // 1000} kB, which is the limit.")
    if not content.strip():
        raise InputError("It is empty, or could not be read.")
    try:
        document = json.loads(content)
        json.dumps(document, allow_nan=False, ensure_ascii=False).encode()
    except ValueError, RecursionError:
        raise InputError("It is damaged, or is not an assignment or a record.") from None
    return checked(document, (ASSIGNMENT, RECORD))


def checked(document: object, kinds: tuple[str, ...]) -> Document:
    """The document, if it is of one of these kinds, and in a version that this release reads."""
    if not isinstance(document, dict) or document.get(KIND) not in kinds:
        wanted = " or ".join(f"{'an' if each == ASSIGNMENT else 'a'} {each}" for each in kinds)
        raise InputError(f"It is not {wanted}.")
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise InputError("“version” must be a whole number from 1.")
    if version > (PERSONAL_VERSION if document[KIND] == ASSIGNMENT else VERSION):
        raise InputError(f"It has version {shorten(str(version))}, and needs a newer release.")
    return document


def as_text(document: Document) -> str:
    """A document as a file, with each of its fields on a line."""
    lines = (
        f"  {json.dumps(name)}: {json.dumps(value, ensure_ascii=False)}"
        for name, value in document.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def id_of(document: Document) -> str:
    """A digest of the contents, however the file was laid out."""
    text = json.dumps(document, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def file_name(kind: str, *parts: str, suffix: str = "json") -> str:
    """A name that any system allows, such as `ada-lovelace-week-1.record.json`."""
    words = (re.sub(r"[\W_]+", "-", each.lower())[:30].strip("-") for each in parts)
    return f"{'-'.join(filter(None, words)) or 'my'}.{kind}.{suffix}"


def plain(text: str) -> str:
    """Without the control characters that a page, a spreadsheet or a terminal would act on."""
    return _NOT_TEXT.sub("", text)


def text_in(fields: Document, name: str, most: int) -> str:
    """A field that holds text, or "" if it is absent."""
    text = fields.get(name, "")
    if not isinstance(text, str) or len(text) > most:
        raise InputError(f"“{shorten(name)}” must be text of up to {most:,} characters.")
    return plain(text)


def switch_in(fields: Document, name: str) -> bool:
    """A field that is true or false, and false if it is absent."""
    if not isinstance(value := fields.get(name, False), bool):
        raise InputError(f"“{name}” must be true or false.")
    return value


def fields_in(fields: Document, name: str, known: Collection[str] | None = None) -> Document:
    """A field that holds others. One that is not `known` is refused, since it may matter."""
    if not isinstance(inner := fields.get(name), dict):
        raise InputError(f"“{name}” must be an object, in braces.")
    if known is not None and (unknown := inner.keys() - set(known)):
        raise InputError(
            f"“{name}” has “{plain(shorten(min(unknown)))}”, which this release does not know. "
            f"It knows {', '.join(known)}."
        )
    return inner
