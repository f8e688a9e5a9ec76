"""One visitor's state, and the ways in which it changes."""

from .building import abandon, build_now, progress_of, rebuild, work
from .choosing import choose
from .routing import open_address, open_if_quick
from .store import READING, State

__all__ = [
    "READING",
    "State",
    "abandon",
    "build_now",
    "choose",
    "open_address",
    "open_if_quick",
    "progress_of",
    "rebuild",
    "work",
]
