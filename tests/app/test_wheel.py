"""What the wheel installs, and under which names."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
INSTALLED_AS = {
    "app": "dendrogram_cutter",
    "assets": "dendrogram_cutter/assets",
    "hclust_core": "hclust_core",
}


def run_python(code, folder):
    return subprocess.check_output([sys.executable, "-B", "-c", code], cwd=folder, text=True)


def files_under(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of the project, since building litters it, with a folder that no setting names."""
    copy = tmp_path_factory.mktemp("source")
    for folder in [*INSTALLED_AS, "tests"]:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns(".*", "*.pyc"))
    for file in ["pyproject.toml", "README.md"]:
        shutil.copy(ROOT / file, copy)
    (copy / "assets/new-folder/deeper").mkdir(parents=True)
    (copy / "assets/new-folder/deeper/file.xyz").touch()
    return copy


@pytest.fixture(scope="module")
def installed(source, tmp_path_factory):
    run_python("from setuptools.build_meta import build_wheel; build_wheel('dist')", source)
    (wheel,) = source.glob("dist/*.whl")
    target = tmp_path_factory.mktemp("installed")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(target)
    return target


def test_the_wheel_holds_every_source_file_and_no_other(source, installed):
    expected = {
        f"{package}/{file}"
        for folder, package in INSTALLED_AS.items()
        for file in files_under(source / folder)
    }
    assert {file for file in files_under(installed) if ".dist-info/" not in file} == expected


def test_the_installed_package_finds_its_assets(installed):
    found = run_python("from dendrogram_cutter.paths import ASSETS; print(ASSETS)", installed)
    assert Path(found.strip()) == (installed / "dendrogram_cutter/assets").resolve()


@pytest.mark.exhaustive
def test_the_installed_package_writes_a_site(installed, site, tmp_path):
    run_python(
        f"from dendrogram_cutter.cli import main; main(['site', {str(tmp_path)!r}])", installed
    )
    assert len(list(tmp_path.glob("files/*"))) == len(list(site.glob("files/*"))) > 0
