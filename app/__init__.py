"""See how agglomerative clustering works. `DendrogramCutter` is the app, as a Panel component."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .hosts.component import DendrogramCutter

__all__ = ["DendrogramCutter"]


def __getattr__(name: str) -> object:
    """Panel is slow to import, and the command line does not need it."""
    if name != "DendrogramCutter":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .hosts.component import DendrogramCutter

    return DendrogramCutter
