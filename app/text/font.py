"""The bundled font, which generated pages embed so that their layout is the same everywhere."""

import base64
from functools import cache

from ..paths import ASSETS


@cache
def get_font_url() -> str:
    """Return Inter as a data URL."""
    content = (ASSETS / "fonts/inter.woff2").read_bytes()
    return f"data:font/woff2;base64,{base64.b64encode(content).decode()}"
