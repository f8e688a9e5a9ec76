"""Lessons, predicting, checking and practice, played as a student would."""

import numpy as np
import pytest
from playwright.sync_api import expect

from app.data.examples import EXAMPLES
from app.study import tour
from app.study.lessons import lessons
from app.text.wording import number

from ..app.lesson_numbers import EXPECTED_STOPS, assert_numbers_match


def click_leaves(cutter, *positions):
    for position in positions:
        cutter.page.mouse.click(*cutter.on_screen("dendrogram", position, 0))


def choose_metric(cutter, name):
    cutter.page.get_by_label("Distance", exact=True).select_option(name)


def in_the_distance_menu(cutter, words):
    cutter.page.locator("#distance-menu summary").click()
    cutter.page.locator("#distance-menu div").get_by_text(words).click()


def root_and_ward(cutter):
    in_the_distance_menu(cutter, "Square-root the distances")
    cutter.press("Ward")


# What to do at each stop that asks for an action.
MOVES = {
    ("building", 1): lambda cutter: cutter.press("Step"),
    ("building", 4): lambda cutter: cutter.drag_line(2.5),
    ("cutting", 2): lambda cutter: cutter.drag_line(3.5),
    ("cutting", 4): lambda cutter: cutter.drag_line(2.5),
    ("linkages", 2): lambda cutter: cutter.press("Complete"),
    ("linkages", 3): lambda cutter: cutter.press("Take this pair"),
    ("rising", 4): lambda cutter: cutter.press("Average"),
    ("pitfalls", 1): lambda cutter: click_leaves(cutter, 12, 13),
    ("pitfalls", 2): lambda cutter: cutter.press("Cut into 2 clusters"),
    ("pitfalls", 4): lambda cutter: cutter.press("Ward"),
    ("pitfalls", 5): lambda cutter: cutter.press("Back"),
    ("pitfalls", 6): lambda cutter: cutter.page.get_by_role("switch", name="Standardise").click(),
    ("distance", 2): lambda cutter: choose_metric(cutter, "braycurtis"),
    ("distance", 3): lambda cutter: in_the_distance_menu(cutter, "Hellinger"),
    ("distance", 4): root_and_ward,
    ("distance", 5): lambda cutter: choose_metric(cutter, "correlation"),
}


@pytest.mark.parametrize("lesson", lessons().values(), ids=lessons())
def test_a_lesson_plays_to_its_end(cutter, lesson):
    cutter.open().choose("Learn")
    cutter.page.get_by_role("button", name=lesson.title).click()
    bar = cutter.page.get_by_role("region", name="Lesson")
    for at, stop in enumerate(lesson.stops, start=1):
        script = tour.script(stop)
        expect(bar).to_contain_text(script.ask)
        cutter.expect_address(lesson=lesson.key, stop=str(at))
        cutter.settle()
        if stop.until:
            MOVES[lesson.key, at](cutter)
        elif stop.choices:
            bar.get_by_role("button", name=script.answer, exact=True).click()
        else:
            cutter.type_into("Your answer", number(script.answer, 3))
        reply = bar.locator(".verdict.right")
        expect(reply).to_be_visible()
        assert_numbers_match(reply.inner_text(), EXPECTED_STOPS[lesson.key, at].then)
        bar.locator("#onward").click()
    cutter.open("?tab=learn")
    expect(cutter.page.get_by_role("button", name=lesson.title)).to_contain_text("✓ done")


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_predicting_by_mouse_and_by_keyboard(cutter):
    cutter.open("?data=four-profiles&linkage=complete&tab=learn")
    cutter.page.get_by_role("button", name="Predict the merge").click()
    cutter.expect_clusters(4)
    assert not cutter.model("cut_line", "visible")
    expect(cutter.page.get_by_label("Height", exact=True)).to_have_value("")
    cutter.settle()
    click_leaves(cutter, 0, 1)
    cutter.type_into("Your height, if you like", "2")
    bar = cutter.page.locator("#mode")
    expect(bar).to_contain_text("Right.")
    bar.get_by_label("First cluster").select_option(label="{A, B}")
    bar.get_by_label("Second cluster").select_option(label="{C}")
    cutter.press("Check")
    expect(bar).to_contain_text("max(5, 3) = 5")
    expect(bar).to_contain_text("d(C, D) = 4")
    cutter.press("Step")
    expect(cutter.status).to_contain_text("{A, B} joins {C, D} at height 9")


def write_merge(cutter, merge, *cells):
    for name, text in zip(("first cluster", "second cluster", "height"), cells, strict=True):
        cutter.page.get_by_label(f"Merge {merge}, {name}").fill(text)


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_checking_working_on_ones_own_data(cutter):
    cutter.show("0 3 7 20", "?linkage=complete").choose("Learn")
    cutter.page.get_by_role("button", name="Check my working").click()
    write_merge(cutter, 1, "0", "3", "3")
    write_merge(cutter, 2, "0, 3", "7", "4")
    cutter.press("Check")
    expect(cutter.page.get_by_role("tabpanel")).to_contain_text("Merge 2: The right pair, but")
    expect(cutter.page.get_by_text("That fits Single linkage")).to_be_in_viewport()


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_a_practice_problem_is_marked_and_printed(cutter):
    cutter.open("?linkage=single&tab=learn").page.get_by_role("button", name="Practice").click()
    gaps = np.diff(EXAMPLES["practice-values"].load(0, 1).points[:, 0])
    for merge, at in enumerate(np.argsort(gaps), start=1):
        write_merge(cutter, merge, "ABCDE"[at], "ABCDE"[at + 1], f"{gaps[at]:g}")
    cutter.expect_clusters(5)
    cutter.press("Check")
    expect(cutter.page.get_by_role("tabpanel")).to_contain_text("All right")
    assert b"practice sheet" in cutter.download("Sheet of four")
    assert b"worked key" in cutter.download("Worked key")


def test_typed_working_outlives_a_look_at_another_tab(cutter):
    cutter.open("?data=six-values&tab=check")
    write_merge(cutter, 1, "1", "2", "1")
    expect(cutter.open_tab("Distances")).to_contain_text("smallest entry")
    cutter.choose("Learn")
    cutter.page.get_by_role("button", name="Check my working").click()
    expect(cutter.page.get_by_label("Merge 1, second cluster")).to_have_value("2")


def test_a_lesson_notices_other_data_and_brings_its_own_back(cutter):
    cutter.open("?lesson=building&stop=2").page.get_by_label("Data", exact=True).select_option(
        "iris"
    )
    cutter.press("Bring it back")
    expect(cutter.status).to_contain_text("{11} joins {12}")


def test_escape_does_not_show_the_answer(cutter):
    cutter.open("?data=practice-values&tab=practice&mode=hidden&step=0")
    for _ in range(2):
        cutter.page.keyboard.press("Escape")
    expect(cutter.page.get_by_role("tabpanel")).to_be_hidden()
    expect(cutter.idle().button("Show the tree")).to_be_visible()


def test_by_keyboard_the_second_list_can_pass_the_first_lists_choice(cutter):
    cutter.open("?data=five-values&mode=guess&step=0")
    for name, presses in (("First cluster", 2), ("Second cluster", 3)):
        for _ in range(presses):
            cutter.page.get_by_label(name).press("ArrowDown")
            cutter.idle()
    cutter.press("Check")
    expect(cutter.page.locator("#mode")).to_contain_text("Right.")
