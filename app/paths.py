"""Where the app's data files are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel holds the assets inside the package; a clone keeps them beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
SCRIPTS = _PACKAGE / "browser"
TEMPLATES = _PACKAGE / "templates"
