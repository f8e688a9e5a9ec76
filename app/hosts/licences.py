"""The licences of the third-party software, font and data that every page holds."""

from importlib import metadata

from ..paths import ASSETS


def read_page_licences() -> dict[str, str]:
    """Return each licence text, by the name of what it covers."""
    bokeh = metadata.distribution("bokeh")
    return {
        "The example data": read_asset("data/README.md"),
        "GNU General Public License 2, for the dune, iris and US arrests data": read_asset(
            "licences/gpl-2.txt"
        ),
        f"BokehJS {bokeh.version}": str(bokeh.read_text("licenses/LICENSE.txt")),
        "Libraries in BokehJS": read_asset("licences/bokehjs-libraries.txt"),
        "Idiomorph": read_asset("vendor/LICENSE.txt"),
        "Inter": read_asset("fonts/LICENSE.txt"),
    }


def read_asset(name: str) -> str:
    """Return the text of the file at the path `name` in the assets."""
    return (ASSETS / name).read_text("utf-8")
