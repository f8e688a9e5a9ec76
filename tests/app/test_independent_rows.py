"""One row of merges does not cost the marks of another. Expected values are from SciPy or by hand.

Average linkage on `POINTS` merges at 2.236, 3.606, 3.643, 8.151 and 9.593.
"""

import pytest

from app.homework.marks import marked
from app.study.feedback import check

from .homework import assignment, clusters, merges, record
from .support import act, give, opened

POINTS = "name,x,y\nA,1,2\nB,2,4\nC,5,3\nD,9,8\nE,7,11\nF,14,4"
FULL_NAMES = ("A B 2.24", "D E 3.61", "C AB 3.64", "F DE 8.15", "CAB FDE 9.59")
SHORT_NAMES = ("A B 2.24", "D E 3.61", "A C 3.64", "D F 8.15", "A D 9.59")


@pytest.fixture(scope="module")
def state():
    state = give(opened("?linkage=average"), POINTS)
    act(state, "cut_into", k=3)
    return state


@pytest.fixture(scope="module")
def homework(state):
    return assignment(state, cut=True, join=True, first=1, second=6)


def score_rows(homework, rows, **changes):
    answers = merges(*rows) | clusters("111223") | {"join": "9.59"} | changes
    [result] = marked([("file", record(homework, answers))], homework).results
    return result


@pytest.mark.parametrize("rows", [FULL_NAMES, SHORT_NAMES], ids=["full", "short"])
@pytest.mark.parametrize(
    ("index", "text", "error"),
    [
        (0, "A N 2.24", "“N” names no observation"),
        (0, "A C 2.24", "Another pair is closer."),
        (0, "A A 2.24", "“A” and “A” are already one cluster."),
        (1, "", "Not answered."),
        (1, "D", "Name both clusters."),
        (1, "A B 2.24", "“A” and “B” are already one cluster."),
        (2, "F AB 3.64", "Another pair is closer."),
        (3, "", "Not answered."),
    ],
)
def test_blank_or_mistyped_row_costs_only_its_own_point(homework, rows, index, text, error):
    result = score_rows(homework, [*rows[:index], text, *rows[index + 1 :]])
    assert result.points == {"merges": 4, "cut": 1, "join": 1}
    assert result.first_wrong.startswith(f"Merge {index + 1}: {error}")
    assert "could not be marked" not in result.first_wrong


def test_later_unreadable_rows_are_listed_for_the_teacher(homework):
    result = score_rows(homework, FULL_NAMES, a1="", b1="", height1="", a3="X", b4="Y")
    assert result.points["merges"] == 2
    assert result.first_wrong == "Merge 1: Not answered. Merges 3, 4 could not be marked."


def test_wrong_height_after_a_blank_row_is_still_wrong(homework):
    assert score_rows(homework, ["", *FULL_NAMES[1:]], height4="7.5").points["merges"] == 3.5


@pytest.mark.parametrize("text", FULL_NAMES)
def test_repeating_a_row_earns_no_more_than_its_first_occurrence(homework, text):
    assert score_rows(homework, [text] * 5).points["merges"] == (text == FULL_NAMES[0])


@pytest.mark.parametrize("second_row", ["AB C 2", "A BC 2"])
def test_blank_row_at_a_tie_takes_the_side_that_later_rows_follow(second_row):
    homework = assignment(give(opened("?linkage=complete"), "name,x\nA,0\nB,1\nC,2\nD,9"))
    assert score_rows(homework, ["", second_row, "ABC D 9"]).score == 2


def test_blank_row_takes_the_pair_that_later_rows_build_on(homework):
    # The later rows are right after a merge of C with AB, which is not the closest pair.
    rows = ["A B 2.24", "", "D E 3.61", *FULL_NAMES[3:]]
    assert score_rows(homework, rows).points["merges"] == 4


@pytest.mark.parametrize("height", ["9.55", "9.58"])
def test_height_that_no_correct_rounding_gives_is_wrong(state, homework, height):
    # The average of averages is 9.582. Three-digit sums give 28.7 / 3, 28.8 / 3 or 28.9 / 3.
    result = score_rows(homework, FULL_NAMES, height5=height)
    verdict = check(state.clustering, merges(*FULL_NAMES) | {"height5": height})
    assert result.score == 6.5 and not verdict.is_right
    if height == "9.58":
        assert "average of averages" in result.slip and "average of averages" in verdict.slip


@pytest.mark.parametrize("first_height", ["2.24", "2.236", "√5"])
@pytest.mark.parametrize(("height", "score"), [("9.57", 7), ("9.63", 7), ("9.65", 6.5)])
def test_exact_height_does_not_change_another_rows_mark(homework, first_height, height, score):
    # Rounded products, halves to even: (18.7 + 7.32) / 3 = 8.67, and (17.3 + 11.4) / 3 = 9.57.
    # Rounded sums too, halves up: 26.2 / 3 = 8.73, and (17.5 + 11.4) / 3 = 9.63.
    assert score_rows(homework, FULL_NAMES, height1=first_height, height5=height).score == score


@pytest.mark.parametrize("first_height", ["2.2", "√5"])
def test_exact_height_does_not_cancel_a_tie_at_one_decimal_place(homework, first_height):
    rows = [f"A B {first_height}", "C AB 3.6", "D E 3.6", "F DE 8.2", "CAB FDE 9.6"]
    assert score_rows(homework, rows).score == 7


def test_exact_heights_do_not_tie_at_one_decimal_place(homework):
    rows = ["A B √5", "C AB (√17+√10)/2", "D E √13", "F DE (√41+√98)/2", "CAB FDE 9.6"]
    assert score_rows(homework, rows).first_wrong == "Merge 2: Another pair is closer."
