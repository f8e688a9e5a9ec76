"""Actions in, updates out. Nothing here or below imports Panel or Bokeh."""

from .opening import opening
from .session import Session

__all__ = ["Session", "opening"]
