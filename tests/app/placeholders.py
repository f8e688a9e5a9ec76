"""Detecting values that reached the page without being real numbers."""

import html
import re


def find_placeholders(markup):
    """Return each nan, inf or None in the text or the attributes of `markup`.

    Tags are kept, since removing them would join a cell's "nan" to its neighbours' digits.
    """
    return re.findall(r"\b(?:nan|inf|None)\b", html.unescape(markup))
