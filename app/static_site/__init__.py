"""Writes the app as a static site, in which Python runs in the browser. See docs/site.md."""

from .build import write_site

__all__ = ["write_site"]
