"""Only the rows and columns in use reach other people. Everything else holds the word SECRET."""

import base64
import contextlib
import gzip
import io
import json
import re
import shutil
import zipfile
import zlib
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.comments import Comment
from scipy.cluster import hierarchy

from app.cli import main
from app.data.links import from_base64
from app.data.own_data import OwnData
from app.data.publication import deserialize_used, restrict_to_used, serialize_used
from app.hosts import worker
from app.hosts.course import add_course
from app.hosts.page import stored_page
from app.model.host import Host
from app.paths import ASSETS
from app.reading import Options, ReadError, Source
from app.session import opening
from app.static_site import contents
from app.study.lessons import lessons
from app.views import lesson
from hclust_core import InputError

from ..benchmarks.visitor import Visitor
from ..browser.harness import serve
from .homework import set_on
from .support import act, decoded, download, give, opened, tab_html
from .test_course import folder  # noqa: F401
from .test_server import command, fetch, printed_address, run

FILES = Path(__file__).parent / "files"
POINTS = {"Ash": (1.5, 2), "Elm": (2, 3.25), "Fir": (8, 1), "Oak": (9.5, 2), "Yew": (4, 9)}
EXPECTED_HEIGHTS = hierarchy.linkage(list(POINTS.values()), "average")[:, 2]
SECRET = re.compile(rb"SECRET(?! LABS)|7654321")  # Secret Labs has a notice in Python itself
READER_FLAGS = ["--ignore", "SECRET mark", "--skip-row", "6"]
DOWNLOADS = ("clusters.csv", "clusters-in-leaf-order.csv", "profiles.csv", "merges.csv")
SHARED_DOWNLOADS = ("dendrogram.html", "solution.html", "slides.html", "tree.nwk", "clusters.py")


def create_workbook(*, needs_flags=True):
    """With `needs_flags`, it has a numeric column and a row that only READER_FLAGS exclude."""
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["SECRET caption"])
    sheet.append([])
    sheet.append(["name", "x", "y", "SECRET note", *["SECRET mark"] * needs_flags])
    for index, (name, point) in enumerate(POINTS.items()):
        sheet.append([name, *point, f"SECRET remark {index}", *[7654321 + index] * needs_flags])
    if needs_flags:
        sheet.append(["SECRET row", 7654321, 0, "SECRET remark", 0])
    sheet["B4"].comment = Comment("SECRET comment", "SECRET author")
    for title, state in (("SECRET visible", "visible"), ("SECRET hidden", "hidden")):
        other = book.create_sheet(title)
        other.append(["SECRET cell", 7654321])
        other.sheet_state = state
    book.properties.creator = "SECRET creator"
    book.save(content := io.BytesIO())
    return content.getvalue()


def find_secrets(content):
    """Search `content`, and recursively its zip, gzip, zlib and base64 payloads."""
    content = content.encode() if isinstance(content, str) else content
    if content.startswith(b"PK\3\4"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            # The bundled libraries are built without the data, and have such words of their own.
            names = [name for name in archive.namelist() if not name.startswith("numpy")]
            return [match for name in names for match in find_secrets(archive.read(name))]
    if content.startswith(b"\x1f\x8b"):
        return find_secrets(gzip.decompress(content))
    matches = [content[max(0, m.start() - 20) : m.end() + 20] for m in SECRET.finditer(content)]
    for header in re.finditer(rb"(?:^|(?<=\n))x[\x01\xda]", content):
        with contextlib.suppress(zlib.error):
            matches += find_secrets(zlib.decompress(content[header.start() :]))
    for encoded in re.findall(rb"(?:H4sI|UEsD|eNo|eNp|eNq|eNr|eAE)[\w+/-]{40,}", content):
        with contextlib.suppress(ValueError, OSError, EOFError, zipfile.BadZipFile):
            matches += find_secrets(from_base64(encoded.decode()))
    return matches


def test_find_secrets_detects_nested_payloads():
    packed = base64.urlsafe_b64encode(zlib.compress(bytes(range(65, 123)) + b"SECRET", 9))
    assert find_secrets(b"#own=" + packed)
    assert find_secrets(gzip.compress(create_workbook()))


async def record_visit(url, query=""):
    """Return every message for a visitor who opens the tabs, edits, and downloads each file."""
    async with Visitor(url) as visitor:

        async def run_action(action, **fields):
            done = visitor.now["saved"]["done"]
            await visitor.send(action, fields)
            await visitor.until(lambda: visitor.now["saved"]["done"] > done)

        await visitor.connect()
        await visitor.send("resume", {"given": '{"messages": [], "files": [], "versions": {}}'})
        await visitor.send("visit", {"address": query, "arriving": ""})
        await visitor.until(lambda: "scene" in visitor.now and "saved" in visitor.now)
        heights = visitor.now["scene"]["y"][len(POINTS) :]
        for tab in ("export", "data"):
            await visitor.send("choose", {"tab": tab})
            await visitor.until(lambda: visitor.now.get("annotations", {}).get("tab") == tab)  # noqa: B023
        for name in (*DOWNLOADS, *SHARED_DOWNLOADS):
            await visitor.send("download", {"file": name})
            await visitor.until(lambda: visitor.now.get("file", {}).get("name") == name)  # noqa: B023
        await run_action("reread", sheet="1")
        await run_action("drop_rows", rows="0")  # the edited table goes to the browser's storage
        return heights, str([visitor._roots, visitor.heard])


def test_served_file_sends_only_used_data(tmp_path):
    (tmp_path / "lab.xlsx").write_bytes(create_workbook())
    flags = ["--port", "0", "--no-browser", "--data", tmp_path / "lab.xlsx", *READER_FLAGS]
    with command(*flags) as process:
        url = printed_address(process)
        heights, traffic = run(record_visit(url))
        assert find_secrets(fetch(url)) + find_secrets(traffic) == []
        assert "only 5 rows of 2 features and “name”." in process.stderr.readline()
    assert heights == pytest.approx(EXPECTED_HEIGHTS)
    assert "name,x,y,cluster\\nAsh,1.5,2," in traffic


def test_served_component_sends_only_used_data(tmp_path):
    frame = pd.DataFrame(POINTS, index=["x", "y"]).T
    frame["SECRET note"] = [f"SECRET remark {index}" for index in range(len(frame))]
    frame.loc["SECRET row"] = [7654321, None, "SECRET remark"]
    frame.to_pickle(tmp_path / "frame.pickle")
    (tmp_path / "mine.py").write_text(
        "import pandas as pd\n"
        "from dendrogram_cutter import DendrogramCutter\n"
        f"frame = pd.read_pickle({str(tmp_path / 'frame.pickle')!r})\n"
        "reading = {'drop_incomplete_rows': True}\n"
        "DendrogramCutter(frame, reading=reading, cut_height=2.5).servable()\n"
    )
    with serve(app=str(tmp_path / "mine.py")) as (url, _):
        heights, traffic = run(record_visit(url))
        assert find_secrets(fetch(url)) + find_secrets(traffic) == []
    assert heights == pytest.approx(EXPECTED_HEIGHTS)
    page = re.search(r"H4sI[\w+/=]{1000,}", traffic)[0]
    message = re.search(
        r'id="opening">(.*?)</script>', gzip.decompress(base64.b64decode(page)).decode()
    )
    assert json.loads(message[1])["cut"]["height"] == 2.5


@pytest.fixture
def course(folder):  # noqa: F811
    """The sample course, on a workbook, with a comment in its lesson and with stray files."""
    lesson_file = folder / "1-ponds.toml"
    text = lesson_file.read_text("utf-8").replace("data/ponds.csv", "data/trees.xlsx")
    lesson_file.write_text(f"# SECRET comment\n{text}", "utf-8")
    (folder / "data/trees.xlsx").write_bytes(create_workbook(needs_flags=False))
    for name in ("marks.csv", "data/marks.csv", ".draft.toml"):
        (folder / name).write_text("SECRET")
    return folder


def test_site_package_holds_only_used_data(course):
    options = Options(roles=((4, "ignore"),), skip_rows=(6,))
    data = OwnData.read(Source("lab.xlsx", create_workbook()), options)
    files = contents.app_files(data, add_course(course))
    assert [match for content in files.values() for match in find_secrets(content)] == []
    published = deserialize_used(files[f"dendrogram_cutter/assets/{worker.DATA}"])
    assert published.reading.dataset.points.tolist() == [*map(list, POINTS.values())]


@pytest.mark.exhaustive
def test_built_site_holds_only_used_data(site, course, tmp_path):
    (tmp_path / "lab.xlsx").write_bytes(create_workbook())
    output_directory = tmp_path / "site"
    flags = ["--data", str(tmp_path / "lab.xlsx"), *READER_FLAGS, "--lessons", str(course)]
    main(["site", str(output_directory), *flags])
    new_files = [
        path
        for path in output_directory.rglob("*")
        if path.is_file() and not (site / "files" / path.name).exists()
    ]
    assert any(path.name.startswith("packages") for path in new_files)
    assert [match for path in new_files for match in find_secrets(path.read_bytes())] == []
    page = (output_directory / "index.html").read_text("utf-8")
    scene = decoded(re.search(r'id="opening">(.*?)</script>', page)[1])["scene"]
    assert scene["y"][len(POINTS) :] == pytest.approx(EXPECTED_HEIGHTS)


def test_site_omits_stray_files_in_the_package(tmp_path, monkeypatch):
    assets = shutil.copytree(ASSETS, tmp_path / "assets")
    for name in ("marks.xlsx", "data/marks.csv", "lessons/notes.txt"):
        (assets / name).write_text("SECRET")
    monkeypatch.setattr(contents, "ASSETS", assets)
    files = contents.app_files(None)
    assert "dendrogram_cutter/assets/data/iris.csv" in files
    assert [name for name, content in files.items() if b"SECRET" in content] == []


def test_served_lesson_sends_only_used_data(course):
    add_course(course)
    state = opened("?lesson=ponds")
    state.host = Host(stored_page=stored_page)
    assert state.clustering.dataset.labels == tuple(POINTS)
    sent = [opening(state.snapshot), lesson.bar(state.snapshot)]
    sent += [download(state, name) for name in (*DOWNLOADS, *SHARED_DOWNLOADS)]
    for tab in ("data", "export", "learn"):
        act(state, "choose", tab=tab)
        sent.append(tab_html(state))
    assert find_secrets("\n".join(sent)) == []


def test_published_course_has_the_same_lessons(course, tmp_path):
    text = (course / "1-ponds.toml").read_text("utf-8")
    awkward = 'hint = "“é” \\"# a\\" \\\\ \\n \\u007f \\U0001F332"\ncontrols = true\nthen = "West'
    (course / "1-ponds.toml").write_text(text.replace('then = "West', awkward), "utf-8")
    for name, content in add_course(course).items():
        (tmp_path / "published" / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / "published" / name).write_bytes(content)
    expected = lessons().pop("ponds")
    add_course(tmp_path / "published", is_published=True)
    assert lessons()["ponds"] == expected


@pytest.mark.parametrize(
    "unused",
    [
        {"left_out": [3]},
        {"columns": [{"title": "SECRET", "role": "ignore", "cells": ["a", "b", "c"]}]},
    ],
)
def test_listed_assignment_with_unused_data_is_refused(course, unused):
    document = json.loads(set_on(give(opened(), "x\n1\n2\n5")))
    document["data"] |= unused | {
        "columns": document["data"]["columns"] + unused.get("columns", [])
    }
    (course / "week-2.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=r"week-2\.json: .*ignored column or a left-out row"):
        add_course(course)


def test_files_shared_from_an_upload_hold_only_used_data():
    state = give(opened(), create_workbook(), "lab.xlsx")
    state.host = Host(stored_page=stored_page)
    act(state, "reread", **{"4": "ignore"})
    act(state, "reread", skip_rows="[6]")
    assert state.clustering.heights == pytest.approx(EXPECTED_HEIGHTS)
    shared = [set_on(state), f"#own={state.snapshot.shown_own.link}"]
    shared += [download(state, name) for name in (*SHARED_DOWNLOADS, "data.csv", "clusters.R")]
    assert find_secrets("\n".join(shared)) == []
    assert "SECRET remark 0" in download(state, "clusters.csv")  # the uploader's own export


def read_samples():
    """Yield every sample file that can be read, under each answer to a question about it."""
    for path in sorted([*FILES.glob("*.*"), *FILES.glob("layouts/*")]):
        source = Source.of_file(path)
        try:
            yield OwnData.read(source, Options())
        except ReadError as error:
            for fix in error.fixes:
                with contextlib.suppress(ReadError):
                    yield OwnData.read(source, fix.options)


def test_publication_preserves_every_sample_dataset():
    samples = list(read_samples())
    samples += [data.for_metric("gower") for data in samples if data.options.keep_gaps]
    assert len(samples) > 50
    assert any(data.similarity_top for data in samples)
    for data in samples:
        expected = data.reading.dataset
        for published in (restrict_to_used(data), deserialize_used(serialize_used(data))):
            actual = published.reading.dataset
            np.testing.assert_array_equal(actual.values, expected.values, expected.title)
            for name in ("title", "features", "labels", "classes"):
                assert getattr(actual, name) == getattr(expected, name), expected.title
            assert published.similarity_top == data.similarity_top
            assert restrict_to_used(published) is published
