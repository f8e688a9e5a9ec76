"""MEGA's distance files: commands, the names, then one triangle with no diagonal."""

import math
import re
from itertools import islice

from ..errors import ReadError, check_size
from ..limits import MAX_COLUMNS
from ..options import Options
from ..packed import PackedRows
from ..sheet import Sheet

_START = re.compile(r"\s*#mega\b", re.IGNORECASE)
_COMMAND = re.compile(r"![^;!]*;|(?im:^title\b.*)")
_COMMENT = re.compile(r"\[[^\[\]]*\]")
_NAME = re.compile(r"#(\S+)")
_GROUP = re.compile(r"_?\{.*")


def mega(text: str) -> Sheet | None:
    """The triangle is the lower one unless the file's DataFormat is UpperRight."""
    if not (start := _START.match(text)):
        return None
    if re.search(r"(?i)DataType\s*=\s*(?:DNA|RNA|nucleotide|protein)", text[:10_000]):
        raise ReadError("This MEGA file holds sequences. Export their distances from MEGA.")
    if (name_count := text.count("#")) > MAX_COLUMNS:
        check_size(name_count, name_count, Options())
    body = _COMMENT.sub(" ", _COMMAND.sub(" ", text[start.end() :]))
    names = [_GROUP.sub("", name) for name in _NAME.findall(body)]
    n = len(names)
    check_size(n, n, Options())
    values = _NAME.sub(" ", body).split(maxsplit=math.comb(n, 2))
    if n < 2 or len(values) != math.comb(n, 2):
        found = "more" if len(values) > math.comb(n, 2) else f"{len(values):,}"
        raise ReadError(
            f"This MEGA file has {n:,} names, which need {math.comb(n, 2):,} distances, "
            f"but it has {found}."
        )
    cells, is_upper = iter(values), re.search(r"(?i)DataFormat\s*=\s*upper", text)
    rows = [
        [name, *[""] * (at + 1), *islice(cells, n - 1 - at)]
        if is_upper
        else [name, *islice(cells, at)]
        for at, name in enumerate(names)
    ]
    declared = Options(kind="distances", header=True)
    return Sheet(PackedRows([["", *names], *rows]), notes=["MEGA"], decimal=".", declared=declared)
