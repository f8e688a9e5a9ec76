"""The merges of the direct method, ties included, in quadratic time or less."""

from .progress import Progress
from .routes import find_merges

__all__ = ["Progress", "find_merges"]
