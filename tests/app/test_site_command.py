"""What `dendrogram-cutter site` writes, and what it refuses."""

import gzip
import re
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from app.cli import main
from app.static_site import fetching
from app.static_site.folder import write_folder

ROOT = Path(__file__).parents[2]


def refusal(*words):
    with pytest.raises(SystemExit) as stop:
        main(["site", *map(str, words)])
    return stop.value.code


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """The only folder in which programs are looked for. Nothing has been cached."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    return tmp_path


def test_a_folder_that_it_did_not_write_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "not a site that this command wrote" in refusal(tmp_path)
    assert "not a site that this command wrote" in refusal(tmp_path / "index.html")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_rebuild_deletes_only_its_own_old_files(tmp_path):
    write_folder(tmp_path, {"files/old.js": b"", "index.html": b"old"})
    for name in ("CNAME", "files/notes.pdf"):
        (tmp_path / name).touch()
    write_folder(tmp_path, {"files/new.js": b"", "index.html": b"new"})
    names = {path.name for path in tmp_path.rglob("[!.]*") if path.is_file()}
    assert names == {"CNAME", "notes.pdf", "new.js", "index.html"}
    assert (tmp_path / "index.html").read_text() == "new"


def test_without_npm_it_says_what_to_install(programs):
    assert "Install Node.js" in refusal(programs / "site")
    assert not (programs / "site").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for npm is a shell script")
def test_without_the_network_it_says_so_and_caches_nothing(programs):
    (programs / "npm").write_text("#!/bin/sh\necho 'npm error ENOTFOUND' >&2\nexit 1")
    (programs / "npm").chmod(0o755)
    assert re.search("needs the network.*ENOTFOUND", refusal(programs / "site"))
    assert [path for path in (programs / "cache").rglob("*") if path.is_file()] == []


def test_what_has_been_fetched_is_not_fetched_again(site):
    said = []
    assert fetching.runtime(said.append).exists()
    assert fetching.wheel("numpy", said.append).exists()
    assert said == []


def test_bad_data_are_refused_before_anything_is_fetched(programs):
    assert "8o" in refusal(programs / "site", "--data", ROOT / "tests/app/files/problem-typo.csv")
    rows = (f"p{at},{at},{'x' * 50_000}" for at in range(220))
    (programs / "large.csv").write_text("\n".join(["name,x,remark", *rows]))
    assert "up to 10 MB" in refusal(programs / "site", "--data", programs / "large.csv")
    assert refusal(programs / "site", "--transpose") == 2


def test_the_pinned_wheels_are_ones_that_the_project_allows():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    allowed = {each.name: each.specifier for each in map(Requirement, project["dependencies"])}
    assert [name for name, pin in fetching.WHEELS.items() if pin not in allowed[name]] == []


def test_a_first_visit_is_under_12_megabytes(site):
    files = [site / "index.html", *site.glob("files/*")]
    assert sum(len(gzip.compress(path.read_bytes(), 6)) for path in files) < 12e6
