"""A teacher's own folder of lessons, data and assignments."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from app.cli import main
from app.data.examples import EXAMPLES
from app.homework.assignment import LISTED
from app.hosts.course import add_course
from app.model import cache
from app.study.lessons import lessons
from app.views import lesson
from hclust_core import InputError

from .homework import table_shown, write
from .support import act, download, opened, tab_html, text_of

FILES = Path(__file__).parent / "files"


@pytest.fixture
def folder(tmp_path):
    """A copy of the sample folder. Whatever a test adds to the app is taken out again."""
    before = [(each, dict(each)) for each in (EXAMPLES, LISTED, lessons())]
    yield shutil.copytree(FILES / "course", tmp_path / "course")
    cache.shared.forget({"data/ponds.csv"})
    for table, entries in before:
        table.clear()
        table.update(entries)


def change(folder, old, new):
    file = folder / "1-ponds.toml"
    assert old in file.read_text("utf-8")
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")


def test_a_lesson_plays_on_its_own_data_and_the_others_keep_their_keys(folder):
    (folder / "marks.csv").write_text("private")
    assert list(add_course(folder)) == ["1-ponds.toml", "data/ponds.csv", "week-1.json"]
    menu = tab_html(opened("?tab=learn"))
    assert menu.index('data-lesson="ponds"') < menu.index('data-lesson="building"')
    state = opened("?lesson=ponds")
    assert (state.notice, state.clustering.dataset.labels[0]) == ("", "North")
    act(state, "answer", answer="3")
    assert 'data-done="ponds/1"' in lesson.bar(state.snapshot)
    assert "North" in download(state, "clusters.py") + download(state, "clusters.csv")
    *_, last, _ = lessons().values()
    end = opened(f"?lesson={last.key}&stop={len(last.stops)}")
    assert "Go on to practice" in lesson.bar(end.snapshot)


def test_its_assignment_is_listed_and_opens_with_no_link(folder):
    add_course(folder)
    state, [key] = opened("?tab=learn"), LISTED
    assert "Week 1" in text_of(tab_html(state))
    act(state, "show_assignment", assignment=key)
    assert table_shown(write(state, name="Zoë Example"))[0][1:] == ["0", "1", "7", "9", "10"]


def test_a_file_of_similarities_opens_on_their_scale(folder):
    (folder / "data/ponds.csv").write_text(
        "x,North,East,South\nNorth,100,90,10\nEast,90,100,70\nSouth,10,70,100"
    )
    add_course(folder)
    assert opened("?lesson=ponds").clustering.shown_heights.tolist() == [90, 70]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("data/ponds.csv", "data/lakes.csv", "1, field “address”: There is no file data/lakes.csv"),
        ("data/ponds.csv", "../secret.csv", "1, field “address”: ../secret.csv is outside"),
        ("data/ponds.csv", "data/link.csv", "1, field “address”: data/link.csv is outside"),
        ("data/ponds.csv", "data/bad.csv", "1, field “address”: data/bad.csv could not be read"),
        ("step=1", "step=9", "1, field “address”: “step=9”"),
        ("step=1", "tab=answers", "1, field “address”: “tab=answers”"),
        ("single&step=1", "ward&metric=manhattan", "1, field “address”: .*Euclidean"),
        ('"height(2)"', '"height(9)"', "1, field “answer”"),
        ('"height(2)"', '"heights()"', "1, field “answer”: it must give a number"),
        ('"height(2)"', '"1"\nchoices = ["a", "b"]', "1, field “answer”: it must give one of"),
        ('"height(2)"', '"1"\nclaim = "n() == 0"', "1, field “claim”: it is not true"),
        ("k() == 2", "k() == 1", "2, field “until”: it is already true"),
        ("{{ pair(1) }}", "{{ pair(1) | nonsense }}", "1, field “text”"),
    ],
)
def test_a_mistake_is_reported_by_file_stop_and_field(folder, old, new, words):
    (folder.parent / "secret.csv").write_text("1,2,3")
    (folder / "data/link.csv").symlink_to(folder.parent / "secret.csv")
    (folder / "data/bad.csv").write_text("")
    change(folder, old, new)
    with pytest.raises(InputError, match=f"^1-ponds.toml: stop {words}"):
        add_course(folder)


@pytest.mark.parametrize(
    "text",
    [
        "{{ height(1).clustering.tree.heights.tofile('FILE') }}",
        "{{ (height(1) | attr('clustering')).tree.heights.dump('FILE') }}",
        "{{ heights() | map(attribute='clustering.recipe') | join }}",
        "{{ now('__class__')() }}",
        "{{ now('__getattribute__')('__class__') }}",
        "{{ under()._snapshot }}",
        "{{ '{0.clustering}'.format(height(1)) }}",
        "{{ cycler.__init__.__globals__ }}",
        "{% include 'FILE' %}",
    ],
)
def test_a_lessons_text_reaches_nothing_but_the_facts(folder, text):
    change(folder, "{{ pair(1) }}", text.replace("FILE", (folder / "made").as_posix()))
    with pytest.raises(InputError, match="stop 1, field “text”"):
        add_course(folder)
    assert not (folder / "made").exists()


def test_markup_in_a_lesson_stays_text(folder):
    change(
        folder,
        "{{ pair(1) }}",
        "{{ '<script>' | safe }}{% for at in range(2) %}{{ loop.index }}{% endfor %}",
    )
    add_course(folder)
    assert "&lt;script&gt;12" in lesson.bar(opened("?lesson=ponds").snapshot)


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        ("7-cost.toml", "course/1-ponds.toml", "7-cost.toml: another lesson has the key “cost”"),
        ("zoe.json", "homework/record-1.json", "zoe.json: It is a student’s record"),
        ("notes.json", "homework/link-1.txt", "notes.json could not be opened"),
    ],
)
def test_the_command_stops_before_serving_or_building(folder, name, source, words):
    shutil.copy(FILES / source, folder / name)
    with pytest.raises(SystemExit, match=words):
        main(["site", str(folder.parent / "site"), "--lessons", str(folder)])
    assert not (folder.parent / "site").exists()


@pytest.mark.parametrize("place", ["missing", "data"])
def test_a_folder_with_nothing_to_add_is_a_mistake(folder, place):
    with pytest.raises(SystemExit, match=r"no folder|no lessons"):
        main(["--no-browser", "--port", "0", "--lessons", str(folder / place)])


def test_panel_serve_reports_a_mistake_at_the_start(folder):
    change(folder, "height(2)", "height(9)")
    command = [sys.executable, "-m", "panel", "serve", "app", "--address", "127.0.0.1"]
    command += ["--port", "0", "--args", "--lessons", folder]
    done = subprocess.run(command, capture_output=True, cwd=FILES.parents[2], timeout=120)
    assert done.returncode == 1 and b"1-ponds.toml: stop 1, field" in done.stderr
