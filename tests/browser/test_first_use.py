"""The ways into homework are whole and legible on a small screen."""

from itertools import combinations

from playwright.sync_api import expect

TOWNS = (
    "Town,Rain,Sun\nAberdeen,769,1460\nBristol,946,1650\nCardiff,1102,1510\nDover,804,1860\n"
    "Exeter,922,1700\nFort William,1921,1110"
)
BOXES = "(all) => all.map((each) => each.getBoundingClientRect().toJSON())"


def test_the_towns_of_an_assignment_can_be_read(cutter):
    page = cutter.show(TOWNS).page
    cutter.press("Learn", "Set an assignment")
    page.get_by_label("Title").fill("Towns")
    page.get_by_label("Where two leaves join").check()
    assert page.get_by_label("Second leaf").bounding_box()["width"] > 110
    cutter.press("Try it")
    labels = page.locator(".its-points text")
    expect(labels).to_have_count(6)
    for a, b in combinations(labels.evaluate_all(BOXES), 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) < 3


def test_a_marked_student_has_a_worked_solution(cutter):
    page = cutter.open("?data=six-values&tab=set").page
    page.get_by_label("Title").fill("Week 1")
    page.get_by_label("Different numbers for each student").check()
    cutter.press("Try it")
    page.get_by_label("Your name").fill("Bo Wu")
    content = cutter.download("Save my answers")
    cutter.press("Learn", "Mark a class")
    page.get_by_label("Students’ files").set_input_files(
        {"name": "bo.json", "mimeType": "application/json", "buffer": content}
    )
    assert b"Week 1, for Bo Wu" in cutter.download("Save the worked solution for Bo Wu")


def test_learn_and_share_fit_their_panel(cutter):
    page = cutter.page
    page.set_viewport_size({"width": 1280, "height": 720})
    cutter.open().choose("Learn")
    [code, homework] = page.locator("#problem-code, #to-homework").evaluate_all(BOXES)
    assert code["bottom"] <= homework["top"]
    page.set_viewport_size({"width": 1024, "height": 768})
    cutter.visit("?data=dune&tab=export").settle()
    heights = [box["height"] for box in page.locator(".downloads span").evaluate_all(BOXES)]
    assert max(heights) < 30, "a label has wrapped"


def test_a_short_name_is_not_split_between_lines(cutter):
    cutter.open("?data=dune&tab=clusters")
    names = cutter.page.locator(".members span")
    expect(names).to_have_count(20)
    for width in (1024, 1100, 1280):
        cutter.page.set_viewport_size({"width": width, "height": 768})
        assert set(names.evaluate_all("(all) => all.map((x) => x.getClientRects().length)")) == {1}
