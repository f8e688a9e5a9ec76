"""Everything that is bundled comes with the text of its licence."""

import html
import json
import re
import zipfile
from pathlib import Path

import bokeh

from app.hosts.page import stored_page
from app.paths import ASSETS
from app.static_site import fetching

GPL_2 = re.compile(r"GNU GENERAL PUBLIC LICENSE\s+Version 2.*END OF TERMS AND CONDITIONS", re.S)
GRANT = re.compile(r"Permission (is|to)|Redistribution and use|under the Apache License 2\.0")


def find_licensed_names(text):
    """Return the titles of the libraries' sections in `text` that grant a licence."""
    parts = re.split(r"^-{80}\n(.*)\n-{80}$", text, flags=re.M)
    sections = zip(parts[1::2], parts[2::2], strict=True)
    return {title for title, body in sections if GRANT.search(body)}


def test_offline_page_has_the_licences_of_its_data_font_and_scripts():
    page = html.unescape(stored_page("null")).replace("<pre>", "\n")
    assert GPL_2.search(page)
    assert "SIL OPEN FONT LICENSE" in page
    static_directory = Path(bokeh.__file__).parent / "server/static/js"
    bundle = (static_directory / "bokeh.js").read_text("utf-8")
    modules = re.findall(r"^/\* ((?:@[\w-]+/)?[\w-]+)/\S+ \*/ function _", bundle, re.M)
    libraries = {name for name in modules if not (static_directory / "lib" / name).is_dir()}
    assert "proj4" in libraries
    assert libraries - find_licensed_names(page) == set()


def test_site_has_the_licence_of_every_crate_in_the_sbom(site):
    text = (site / "licences.txt").read_text("utf-8-sig")
    with zipfile.ZipFile(fetching.wheel("python-calamine", print)) as wheel:
        [path] = (name for name in wheel.namelist() if "/sboms/" in name)
        components = json.loads(wheel.read(path))["components"]
    crates = {
        crate["name"]: crate["version"] for crate in components if crate["scope"] == "required"
    }
    assert "calamine" in crates
    assert {*crates, "Emscripten", "musl", "libffi", "zlib"} - find_licensed_names(text) == set()
    assert [name for name, version in crates.items() if f"\n{name} {version}: " not in text] == []
    assert GPL_2.search(text)
    assert 'href="licences.txt"' in (site / "index.html").read_text("utf-8")


def test_every_data_file_is_credited():
    credits = (ASSETS / "data/README.md").read_text("utf-8")
    assert set(re.findall(r"^## `(.*)`", credits, re.M)) == {
        path.name for path in ASSETS.glob("data/*.csv")
    }


def test_every_library_has_its_licence(site):
    sections = re.split(
        r"^={80}\n(.*)\n={80}$", (site / "licences.txt").read_text("utf-8-sig"), flags=re.M
    )
    titles = [
        title for title, text in zip(sections[1::2], sections[2::2], strict=True) if len(text) > 300
    ]
    assert {title.split()[0] for title in titles} >= {
        *fetching.WHEELS,
        "Pyodide",
        "Python",
        "BokehJS",
        "Inter",
    }
