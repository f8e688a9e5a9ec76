"""Writes the browser's types for Python's messages: `python -m tests.message_types`."""

from pathlib import Path
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import numpy as np

from app.views import messages

FILE = Path(__file__).parents[1] / "app/browser/messages.d.ts"
PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null"}


def spelt(kind):
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return " | ".join(map(spelt, parts))
    if origin is Literal:
        return " | ".join(f'"{each}"' for each in parts)
    if origin is list:
        return f"{spelt(parts[0])}[]"
    if parts:  # an array, whose last argument is its dtype or the type of its items
        return f"{np.dtype((get_args(parts[-1]) or parts)[-1]).name.title()}Array"
    return PLAIN.get(kind) or kind.__name__


def declarations():
    blocks = ["// Written from views/messages.py, by `python -m tests.message_types`."]
    for kind in filter(is_typeddict, vars(messages).values()):
        mark = "" if kind.__total__ else "?"
        fields = (f"  {name}{mark}: {spelt(each)}" for name, each in get_type_hints(kind).items())
        blocks.append("\n".join([f"export interface {kind.__name__} {{", *fields, "}"]))
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    FILE.write_text(declarations())
