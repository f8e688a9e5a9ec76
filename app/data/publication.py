"""Data as other people receive them: only the rows and columns in use, and nothing of the file."""

import json
import zlib
from dataclasses import replace

from ..reading import DataTable, Options
from ..text.wording import count, listing
from .links import pack, unpack
from .own_data import OwnData


def restrict_to_used(data: OwnData) -> OwnData:
    """Return `data` as a table of the clustered rows and columns, with their names and classes.

    The result has no reference to the source file, and its summary names nothing that was removed.
    """
    options = Options(keep_gaps=bool(data.reading.dataset.gaps))
    table = data.origin
    is_restricted = (
        isinstance(table, DataTable) and not table.left_out and "ignore" not in table.roles
    )
    if is_restricted and data.options == options:
        return data
    return _read_table(data.table().in_use(), options, data.similarity_top)


def serialize_used(data: OwnData) -> bytes:
    """Return `restrict_to_used(data)` as a line of JSON, followed by the packed table."""
    used = restrict_to_used(data)
    header = json.dumps({"similarity_top": used.similarity_top})
    return f"{header}\n".encode() + pack(used.table(), has_gaps=used.options.keep_gaps)


def deserialize_used(content: bytes) -> OwnData:
    """Invert `serialize_used`. `content` is trusted, so its decompressed size is not limited."""
    header, _, packed = content.partition(b"\n")
    table, options = unpack(zlib.decompress(packed))
    assert isinstance(table, DataTable)
    return _read_table(table, options, json.loads(header)["similarity_top"])


def describe_used(data: OwnData) -> str:
    """Return a sentence that tells the owner of `data` what visitors receive."""
    dataset = data.reading.dataset
    if dataset.points is None:
        return f"Visitors receive only the matrix of {dataset.n:,} items."
    columns = zip(data.reading.headings, data.reading.grid.roles, strict=True)
    labels = [f"“{heading}”" for heading, role in columns if role in ("name", "class")]
    contents = listing([count(len(dataset.features), "feature"), *labels])
    return f"Visitors receive only {count(dataset.n, 'row')} of {contents}."


def _read_table(table: DataTable, options: Options, similarity_top: float | None) -> OwnData:
    """Read `table`. It holds similarities as distances, so `similarity_top` is restored here."""
    data = OwnData.read(table, options)
    if similarity_top is None:
        return data
    summary = f"{data.reading.summary}, from similarities s as {similarity_top:g} − s"
    reading = replace(data.reading, similarity_top=similarity_top, summary=summary)
    return replace(data, reading=reading)
