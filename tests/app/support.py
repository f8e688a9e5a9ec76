"""Driving the state, and reading tabs, without a browser."""

import asyncio
import base64
import html
import io
import json
import re

import numpy as np
import openpyxl

from app.actions import ACTIONS
from app.state import State, open_address
from app.views import tabs


def opened(query=""):
    state = State()
    asyncio.run(open_address(state, query))
    return state


def act(state, action, **fields):
    return asyncio.run(ACTIONS[action](state, {name: str(each) for name, each in fields.items()}))


def tab_html(state):
    return tabs.content(state.snapshot)


def decoded(text):
    """A message to the browser, with its arrays."""

    def array(item):
        return (
            np.frombuffer(base64.b64decode(item["base64"]), item["dtype"])
            if "dtype" in item
            else item
        )

    return json.loads(text, object_hook=array)


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def evaluate(arithmetic):
    """Work out a sum as it is printed."""
    text = re.sub(r"(?<=\d),(?=\d{3})", "", arithmetic)
    for symbol, code in {"−": "-", "·": "*", "²": "**2", "√": "root"}.items():
        text = text.replace(symbol, code)
    return eval(text, {"root": lambda value: value**0.5})


def give(state, content, name=""):
    """Type text into the data box, or with a name upload a file."""
    content = content.encode() if isinstance(content, str) else content
    act(state, "chunk", offset=0, data=base64.b64encode(content).decode())
    act(state, "load", size=len(content), name=name)
    return state


def box_text(state):
    act(state, "choose", tab="data")
    return html.unescape(re.search(r"<textarea.*?>\n(.*?)</textarea>", tab_html(state), re.S)[1])


def download(state, name):
    return act(state, "download", file=name)["file"]["text"].removeprefix("\ufeff")


def workbook(hidden=(), **sheets):
    """An xlsx file. Each sheet is a list of rows, or its cells by place."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        if isinstance(cells, dict):
            for place, value in cells.items():
                sheet[place] = value
        else:
            for row in cells:
                sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()
