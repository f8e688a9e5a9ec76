"""The manual's examples run, and its links lead somewhere."""

import doctest
import re
from pathlib import Path

import pytest

from app.study import tour
from app.study.lessons import read_lesson

from .app.support import opened, tab_html

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def links(page):
    return re.findall(r"\]\((.*?)\)", page.read_text("utf-8"))


def test_the_library_examples_print_what_they_show():
    result = doctest.testfile(
        str(ROOT / "docs/library.md"), module_relative=False, encoding="utf-8"
    )
    assert (result.failed, result.attempted > 20) == (0, True)


def list_anchors(page):
    """The anchors that GitHub gives to the headings of `page`."""
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)
    headings = re.findall(r"^#+ (.*)", prose, re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def find_broken_links(page):
    """The local links of `page` whose file or heading does not exist."""

    def is_valid(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in list_anchors(target))

    return [link for link in links(page) if "://" not in link and not is_valid(link)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_exist(page):
    assert find_broken_links(page) == []


def test_link_check_finds_a_missing_file_or_heading(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# It's `here`\n[1](#its-here) [2](a.md#gone) [3](#gone) [4](b.md)")
    assert find_broken_links(page) == ["a.md#gone", "#gone", "b.md"]


@pytest.mark.parametrize("link", [link for link in links(ROOT / "docs/teaching.md") if "?" in link])
def test_the_class_plans_links_open_without_a_notice(link):
    state = opened(link.partition("?")[2])
    assert (state.notice, bool(tab_html(state))) == ("", bool(state.display.tab))


def test_the_sample_lesson_plays(tmp_path):
    file = tmp_path / "7-gaps.toml"
    file.write_text(
        re.search(r"```toml\n(.*?)```", (ROOT / "docs/extending.md").read_text("utf-8"), re.S)[1]
    )
    script = tour.script(read_lesson(file).stops[0])
    assert (script.text, script.answer) == ("2 clusters are left.", 5)
