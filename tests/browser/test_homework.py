"""From setting an assignment to marking it, and a teacher's own lessons, on both hosts."""

import base64
import csv
import io
import json
import subprocess
import sys

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from scipy.cluster.hierarchy import linkage

from .harness import ROOT, FileServer, serve

FILES = ROOT / "tests/app/files"
PHONE = {"width": 390, "height": 844}
_DROP = """(files) => {
    const dataTransfer = new DataTransfer()
    for (const [name, text] of files) {
        dataTransfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt())], name))
    }
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}))
}"""


def drop(cutter, files):
    cutter.page.evaluate(_DROP, [[name, base64.b64encode(files[name]).decode()] for name in files])


def from_learn(cutter, name):
    cutter.choose("Learn")
    cutter.page.get_by_role("button", name=name).click()


def box(cutter, label):
    return cutter.page.get_by_label(label, exact=True)


def violations(cutter):
    return {each["id"] for each in Axe().run(cutter.page).response["violations"]}


def do_merges(student, name, method):
    """Type the name, read the numbers off the page, and type SciPy's merges with the keys alone."""
    box(student, "Your name").press_sequentially(name)
    data = student.page.get_by_role("group", name="The data")
    student.press("Save my answers")  # its notice comes after the last numbers
    expect(student.page.get_by_text("not all filled in").first).to_be_visible()
    labels = data.locator("[scope=col]").all_inner_texts()
    values = [[float(each)] for each in data.locator("tr:last-child td").all_inner_texts()]
    box(student, "Merge 1, first cluster").click()
    for a, b, height, _ in linkage(values, method):
        labels.append(labels[int(a)])
        for text in (labels[int(a)], labels[int(b)], f"{height:.3g}"):
            student.page.keyboard.type(text)
            student.page.keyboard.press("Tab")
    student.page.keyboard.type("Close ones first.\n<b>Then</b> the rest.")
    return values


@pytest.mark.also_on_the_site
def test_from_setting_to_marking(visitor):
    teacher = visitor(permissions=["clipboard-read", "clipboard-write"])
    from_learn(teacher.open("?data=four-profiles&linkage=average"), "Set an assignment")
    expect(teacher.button("Copy link")).to_be_disabled()
    box(teacher, "Title").press_sequentially("Week 2")
    box(teacher, "Question").press_sequentially("Is <i>{{ 6 * 7 }}</i> text?")
    teacher.page.get_by_label("A short written answer").check()
    teacher.page.get_by_label("Different numbers").check()
    file = teacher.download("Save as a file")
    teacher.reload().press("Copy link")
    link = teacher.page.evaluate("navigator.clipboard.readText()")

    ada = visitor(viewport=PHONE)
    ada.page.goto(link)
    expect(ada.page.get_by_text("Is <i>{{ 6 * 7 }}</i> text?")).to_be_visible()
    expect(ada.page.locator("#dendrogram")).to_be_hidden()
    expect(ada.button("Step")).to_be_hidden()
    hers = do_merges(ada, "Ada Lovelace", "average")
    expect(ada.page.get_by_role("group", name="The data")).to_be_in_viewport(ratio=1)
    ada.page.reload()
    expect(ada.page.locator("[name=written]")).to_have_value(
        "Close ones first.\n<b>Then</b> the rest."
    )
    records = {"ada.json": ada.download("Save my answers")}
    assert json.loads(records["ada.json"])["assignment"] == json.loads(file)
    assert violations(ada) <= {"page-has-heading-one"}  # a phone has no room for the app's name
    ada.page.close()

    bo = visitor().open()
    drop(bo, {"week-2.json": file})
    assert do_merges(bo, "=Bo", "single") != hers
    records["bo.json"] = bo.download("Save my answers")
    bo.page.close()

    teacher.press("Mark a class")
    with teacher.page.expect_file_chooser() as chooser:
        teacher.press("Choose files…")
    chooser.value.set_files({"name": "ada.json", "mimeType": "", "buffer": records["ada.json"]})
    expect(teacher.page.get_by_text("1 student marked.")).to_be_visible()
    drop(teacher, {"bo.json": records["bo.json"], "torn.json": records["bo.json"][:99], "e": b""})
    expect(teacher.page.locator("#not-marked")).to_contain_text("torn.json: It is damaged")
    expect(teacher.page.locator("#slips")).to_contain_text("Single linkage")
    assert violations(teacher) == set()
    table = teacher.download("Save as CSV").decode("utf-8-sig")
    first, second = csv.DictReader(io.StringIO(table, newline=""))
    assert (first["name"], float(first["score"]) < 3) == ("'=Bo", True)
    assert (second["name"], second["score"], second["out_of"]) == ("Ada Lovelace", "3", "3")
    assert second["written_answer"] == "Close ones first.\n<b>Then</b> the rest."


@pytest.mark.also_on_the_site
def test_a_link_keeps_the_students_data_and_finds_their_answers_again(visitor):
    link = "?tab=assignment&assignment=186c94dd2e1d" + (FILES / "homework/link-1.txt").read_text()
    student = visitor().show("3, 5, 40, 41")
    student.idle().page.goto(student.url + link.strip())
    box(student, "Your name").fill("Ada")
    box(student, "Merge 1, height").fill("2.5")
    student.idle().press("Close the panel")
    expect(student.button("Show the tree")).to_be_visible()
    student.page.get_by_label("Data", exact=True).select_option("own")
    student.expect_address(data="own")
    student.idle().page.close()

    later = visitor(beside=student)
    later.page.goto(later.url + link.strip())
    later.press("Continue as Ada")
    expect(box(later, "Merge 1, height")).to_have_value("2.5")

    drop(later, {"zoe.json": (FILES / "homework/record-1.json").read_bytes()})
    expect(box(later, "Your name")).to_have_value("Zoë Example")
    expect(box(later, "Merge 1, height")).to_have_value("1")
    later.press("Bring them back")
    expect(box(later, "Merge 1, height")).to_have_value("2.5")
    expect(box(later, "Merge 2, height")).to_have_value("")


@pytest.fixture(params=["server", pytest.param("site", marks=pytest.mark.exhaustive)])
def course_url(request, tmp_path):
    lessons = ["--lessons", str(FILES / "course")]
    if request.param == "server":
        with serve(options=["--args", *lessons]) as (address, _):
            yield address
        return
    request.getfixturevalue("site")  # which skips the test where no site can be built
    command = [sys.executable, "-c", "from app.cli import main; main()", "site", tmp_path / "site"]
    subprocess.run([*command, *lessons], check=True, capture_output=True, cwd=ROOT)
    files = FileServer(tmp_path / "site")
    yield files.url
    files.stop()


def test_a_teachers_lesson_and_assignment_are_under_learn(visitor, course_url):
    student = visitor(course_url).open()
    from_learn(student, "Four ponds")
    expect(student.page.get_by_text("{North} and {East} have merged.")).to_be_visible()
    student.type_into("Your answer", "3")
    expect(student.page.get_by_text("Yes, 3.")).to_be_visible()
    student.reload().choose("Learn")
    expect(student.page.get_by_role("button", name="Four ponds")).to_contain_text("1 of 2 done")

    student.page.get_by_role("button", name="Week 1").click()
    box(student, "Your name").fill("zoë example")
    numbers = student.page.get_by_role("group", name="The data").locator("[scope=col]")
    expect(numbers).to_have_text(["0", "1", "7", "9", "10"])  # as on every other Python
