"""Marking records, on the page and from the command line."""

import base64
import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from app.cli import main
from app.homework.documents import as_text
from app.homework.marks import marked, marks_csv
from app.homework.problem import problem_for
from hclust_core import InputError

from .homework import assignment, clusters, merges, open_file, record, upload, worked
from .support import act, give, opened, tab_html, text_of

FROZEN = Path(__file__).parent / "files/homework"
EVERYTHING = {"cut": True, "join": True, "written": True}
PROFILES = "?data=four-profiles&linkage=average&k=2"  # 0, 2, 5, 9: the second merge is tied


def result(given, answers):
    [only] = marked([("file", record(given, answers))], given).results
    return only


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


@pytest.mark.parametrize(
    "linkage", ["single", "complete", "average", "weighted", "centroid", "ward"]
)
@pytest.mark.parametrize("data", ["six-values", "nine-points", "islr"])
def test_scipys_answers_on_each_students_numbers_get_full_marks(data, linkage):
    """SciPy takes ties in its own way, so this also takes their other sides."""
    view = f"?data={data}&linkage={linkage}&scale=scipy&k=2"
    given = assignment(view, personal=True, join=True, cut=linkage != "centroid" or "false")
    names = [f"Student {at}" for at in range(12)]
    answers = {name: worked(given, name, digits=3) for name in names}
    for name in names:
        if problem_for(given, name).ties:  # SciPy's own cut_tree reorders tied merges
            answers[name] = {box: text for box, text in answers[name].items() if "clu" not in box}
    marks = marked([(name, record(given, each)) for name, each in answers.items()], given)
    for each in marks.results:
        has_cut = "cluster1" in answers[each.name]
        assert each.score == marks.out_of - (given.asks_cut and not has_cut), each
    copied = result(given, answers[names[0]] | {"name": "Someone else"})
    assert copied.score < marks.out_of


def test_the_frozen_record_is_marked_as_it_always_was(capsys):
    main(["mark", str(FROZEN / "assignment-1.json"), str(FROZEN / "record-1.json")])
    [row] = rows_of(capsys.readouterr().out)
    # On 0, 1, 7, 9, 10 the last height is 49/6, and the mean of the two halves' means is 7.75.
    assert list(row.values())[:7] == [
        *("Zoë Example", "4.5", "6", "3.5", "1", "0"),
        "Merge 4: Not the right height.",
    ]
    assert "average of averages" in row["likely_slip"] and row["written_answer"] == "Yes."


@pytest.mark.parametrize(
    ("rows", "groups", "join", "points"),
    [
        (["A B 2", "C D 4", "A C 6"], "1122", "6", (3, 1, 1)),
        (["B A 2", "AB C 4", "D A 20/3"], "xxxy", "4", (3, 1, 1)),
        (["A B 2", "AB C 4", "D A 6.67"], "1122", "6", (3, 0, 0)),  # the other side's answers
        (["A B 2"], "1112", "6", (1, 1, 1)),  # before the tie, either side is open
        (["A B 2"], "1212", "5", (1, 0, 0)),
    ],
)
def test_the_cut_and_the_join_follow_the_students_side_of_a_tie(rows, groups, join, points):
    given = assignment(PROFILES, **EVERYTHING, first=1, second=3)
    found = result(given, merges(*rows) | clusters(groups) | {"join": join})
    assert tuple(found.points.values()) == points


def test_without_merges_either_side_of_a_tie_is_right():
    given = assignment(PROFILES, merges="false", cut=True)
    scores = [result(given, clusters(each)).score for each in ("1122", "1112", "1222", "1111")]
    assert scores == [1, 1, 0, 0]


def test_a_cut_at_a_height_includes_a_merge_at_that_height():
    given = assignment("?data=six-values&linkage=single&cut=3", cut=True, cut_by="height")
    assert given.height == 3
    points = [result(given, clusters(each)).points["cut"] for each in ("111222", "111233")]
    assert points == [1, 0]


@pytest.mark.parametrize(
    ("rows", "score", "step", "slip"),
    [
        ([], 0, "Merge 1: Not answered.", ""),
        (["A B", "C D", "A C"], 1.5, "Merge 1: The height is missing.", ""),
        (["A B two", "C D 4", "A C 6"], 2.5, "Merge 1: The height is not a number.", ""),
        (["A B 4", "C D 16", "A C 6"], 2, "Merge 1: Not the right height.", "squared"),
        (["A B 1", "C D 2", "A C 3"], 1.5, "Merge 1: Not the right height.", "half distances"),
        (["A B 2", "A C 3", "A D 4"], 2, "Merge 2: Not the right height.", "Single linkage"),
        (["A B 2", "A D 8", "A C 4"], 2, "Merge 2: Another pair is closer.", ""),
        (["A B 2", "A Z 4"], 1, "Merge 2: “Z” names no observation.", ""),
        (["A B 2", "A C 4", "A D 6.7"], 3, "", ""),
    ],
)
def test_the_first_wrong_step_and_its_slip_are_named(rows, score, step, slip):
    found = result(assignment(PROFILES), merges(*rows))
    assert (found.score, found.first_wrong[: len(step) or None]) == (score, step)
    assert slip in found.slip and bool(slip) == bool(found.slip)


def test_long_names_can_be_given_by_their_numbers_or_in_full():
    names = [f"Lake-{each}-in-the-north" for each in "PQR"]
    state = give(opened("?linkage=single"), "site,x\n{},1\n{},2\n{},9".format(*names))
    given = assignment(state)
    assert result(given, merges("1 2 1", "3 1 7")).score == 2
    assert result(given, merges("{} {} 1".format(*names), "{2} {0} 7".format(*names))).score == 2
    assert "3. Lake-R" in tab_html(open_file(opened(), as_text(given.document)))


def test_similarities_are_marked_as_similarities():
    state = give(opened("?linkage=single"), "x,A,B,C\nA,1,0.9,0.1\nB,0.9,1,0.7\nC,0.1,0.7,1")
    act(state, "cut_at", height="0.8")
    given = assignment(state, cut=True, cut_by="height", join=True)
    answers = merges("A B 0.9", "A C 0,7") | clusters("112") | {"join": ".7"}
    assert result(given, answers).score == 4
    assert "distances" in result(given, answers | {"join": "0.3"}).slip


@pytest.fixture
def pile():
    given, other = assignment(PROFILES, written=True), assignment(PROFILES, title="Week 2")
    right = merges("A B 2", "C D 4", "A C 6")
    ada = record(given, right | {"written": '=HYPERLINK("x")\n"so"'})
    earlier = json.loads(record(given, {"name": "bo  DIDDLEY"})) | {"saved": "2020-01-01"}
    return given, {
        "0-earlier.json": json.dumps(earlier).encode(),
        "ada.json": ada,
        "ada (1).json": b"\xef\xbb\xbf" + ada.replace(b"\n", b"\r\n"),
        "bo.json": record(given, merges("A B 4") | {"name": "Bo Diddley"}),
        "formula.json": record(given, merges("A B 4") | {"name": "=1+1"}),
        "code.json": record(given, merges("A B 1") | {"name": "007"}),
        "cut short.json": ada[:-40],
        "empty.json": b"",
        "essay.docx": b"PK\x03\x04\xff\xfe",
        "deep.json": b"[" * 100_000,
        "nameless.json": ada.replace(b'"Ada"', b'" "'),
        "other.json": record(other, right),
        "altered.json": ada.replace(b'"9"', b'"8"'),
    }


def check_class(table, notes):
    rows = rows_of(table)
    assert [(row["name"], row["score"]) for row in rows] == [
        *[("'007", "0.5"), ("'=1+1", "0.5"), ("Ada", "3"), ("Bo Diddley", "0.5")],
        ("bo DIDDLEY", "0"),
    ]
    assert table.startswith("\ufeffname,")
    assert [row["same_name"][:29] for row in rows[2:4]] == ["", "2 files have this name. This "]
    assert rows[4]["same_name"].endswith("bo.json was saved last.")
    assert rows[2]["written_answer"] == '\'=HYPERLINK("x")\n"so"'
    for words in ("a duplicate of", "2 files share a name", "It is empty", "no name in it"):
        assert notes.count(words) == 1
    assert notes.count("It is damaged") == 3
    assert "another assignment, “Week 2”" in notes and "of the same title" in notes
    assert notes.index("squared") < notes.index("half distances")


def test_the_command_lists_what_it_cannot_mark_and_goes_on(pile, tmp_path, capsys):
    given, files = pile
    for name, content in (files | {"set.json": as_text(given.document).encode()}).items():
        (tmp_path / name).write_bytes(content)
    main(["mark", str(tmp_path / "set.json"), str(tmp_path), "gone.json"])
    printed = capsys.readouterr()
    check_class(printed.out, printed.err)
    assert "gone.json. No such file" in printed.err and "set.json" not in printed.err


def drop(state, files):
    text = json.dumps([[name, base64.b64encode(each).decode()] for name, each in files.items()])
    return upload(state, "mark_files", text, count=len(files), size=len(text))


def test_the_page_finds_the_assignment_in_the_records_and_adds_late_ones(pile):
    _, files = pile
    late = {"bo.json": files.pop("bo.json")}
    state = drop(drop(drop(opened(), files), late), late)
    check_class(
        act(state, "save_marks")["file"]["text"], text_of(tab_html(state)).partition("Name")[0]
    )
    assert "2 students" in tab_html(state)


def test_an_assignments_own_file_decides_which_records_are_marked(pile):
    _, files = pile
    other = json.dumps(json.loads(files["other.json"])["assignment"]).encode()
    marks = marked([*files.items(), ("set.json", other)])
    assert (marks.title, [each.file for each in marks.results]) == ("Week 2", ["other.json"])


def test_files_with_no_assignment_among_them_are_all_listed():
    state = drop(opened(), {"a.csv": b"1,2,3"})
    assert "0 students marked" in text_of(tab_html(state))
    assert marks_csv(state.marks).count("\n") == 1


def test_too_many_files_are_refused_and_the_marks_stay(pile):
    state = drop(opened(), pile[1])
    with pytest.raises(InputError, match="Up to 2,000 files"):
        drop(state, dict.fromkeys(map(str, range(2000)), b""))
    assert len(state.marks.results) == 5


def test_the_command_takes_a_link_and_does_not_load_panel():
    link = "https://example.org/?x" + (FROZEN / "link-1.txt").read_text()
    code = "import sys; from app.cli import main; main()\n"
    code += "assert not {'panel', 'bokeh'} & {*sys.modules}"
    command = [sys.executable, "-c", code, "mark", link, FROZEN / "record-1.json"]
    done = subprocess.run(command, capture_output=True, check=True, cwd=Path(__file__).parents[2])
    assert rows_of(done.stdout.decode())[0]["score"] == "4.5"


def test_the_command_fails_if_the_assignment_is_bad_or_nothing_is_marked():
    with pytest.raises(SystemExit, match=r"gone\.json could not be opened"):
        main(["mark", "gone.json", str(FROZEN / "record-1.json")])
    with pytest.raises(SystemExit, match=r"^1$"):
        main(["mark", str(FROZEN / "assignment-1.json"), "gone.json"])


def test_two_students_with_one_name_and_the_same_answers_get_a_row_each():
    given = assignment(PROFILES)
    first = record(given, merges("A B 2"))
    second = json.dumps(json.loads(first) | {"saved": "2020-01-01"}).encode()
    state = drop(opened(), {"first.json": first, "second.json": second})
    rows = rows_of(act(state, "save_marks")["file"]["text"])
    assert [(row["file"], row["score"]) for row in rows] == [
        ("first.json", "1"),
        ("second.json", "1"),
    ]
    assert all("2 files have this name" in row["same_name"] for row in rows)
    assert "2 files share a name" in text_of(tab_html(state))
