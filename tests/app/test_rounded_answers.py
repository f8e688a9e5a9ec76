"""Rounded answers, wherever they are judged. The expected values are worked by hand."""

import pytest

from app.homework.marks import marked
from app.study.feedback import check
from app.study.short_answers import Height, mark_answer

from .homework import assignment, clusters, merges, open_file, record, set_on
from .support import act, give, opened, tab_html, text_of

# AB = 1.166 and BC = 1.170 are both 1.17 at three digits, and AC = 2.336.
NEAR_TIE = "name,x\nA,0\nB,1.166\nC,2.336\nD,9"
SIMILARITIES = "x,A,B,C,D\nA,1,0.9,0.1,0.65\nB,0.9,1,0.7,0.6\nC,0.1,0.7,1,0.4\nD,0.65,0.6,0.4,1"


def open_data(text, query="linkage=complete"):
    return give(opened(f"?{query}"), text)


def score_answers(homework, answers):
    [result] = marked([("file", record(homework, answers))], homework).results
    return result


def test_cut_and_join_follow_the_students_side_of_a_rounded_tie():
    state = open_data(NEAR_TIE)
    act(state, "cut_into", k=3)
    homework = assignment(state, cut=True, join=True, first=1, second=2)
    answers = merges("B C 1.17", "A B 2.34", "A D 9") | clusters("1223") | {"join": "2.34"}
    assert score_answers(homework, answers).score == 5
    wrong = score_answers(homework, answers | clusters("1213") | {"join": "9"})
    assert wrong.points == {"merges": 3, "cut": 0, "join": 0}


def test_check_accepts_a_rounded_tie_and_follows_it():
    verdict = check(open_data(NEAR_TIE).clustering, merges("B C 1.17", "A B 2.34", "A D 9"))
    assert verdict.is_right and "tie once they are rounded" in verdict.headline


def test_check_refuses_a_pair_that_differs_in_the_third_digit():
    clustering = open_data(NEAR_TIE.replace("2.336", "2.346")).clustering
    assert "Another pair is closer" in check(clustering, merges("B C 1.18")).headline


def test_predict_accepts_a_rounded_tie_and_says_which_pair_is_merged():
    state = open_data(NEAR_TIE)
    act(state, "predict")
    act(state, "name_cluster", a=1)
    act(state, "name_cluster", b=2)
    act(state, "guess", height="1.17")
    assert state.revealed.verdict.is_right
    assert "your pair ties with {A} and {B}" in state.revealed.verdict.note


@pytest.mark.parametrize(
    ("last", "words"), [("6", "the rest is right"), ("7", "the next mistake is in merge 3")]
)
def test_check_marks_the_merges_after_a_wrong_pair_on_the_students_tree(last, words):
    clustering = opened("?data=four-profiles&linkage=average").clustering  # 0, 2, 5, 9
    verdict = check(clustering, merges("C D 4", "A B 2", f"A C {last}"))
    assert verdict.headline == "Merge 1: Another pair is closer." and words in verdict.note


def test_check_gives_the_exact_height_for_a_table_kept_at_the_datas_precision():
    clustering = open_data("name,x\nA,0\nB,0.1\nC,0.5\nD,3", "linkage=average").clustering
    verdict = check(clustering, merges("A B 0.1", "A C 0.5", "A D 2.8"))
    assert verdict.is_right and verdict.note == "Without rounding, merge 2 is at 0.45."


@pytest.mark.parametrize(("text", "is_right"), [("12400", True), ("12300", False)])
def test_short_answer_passes_at_three_significant_digits(text, is_right):
    height = Height.of(open_data("0, 12360, 24770", "linkage=single").clustering, 0)
    assert mark_answer(text, height).is_right == mark_answer(text, 12360.0).is_right == is_right


def test_assignment_refuses_0_4_for_0_45_in_the_islr_exercise():
    homework = assignment("?data=islr&linkage=complete")
    result = score_answers(homework, merges("1 2 0.3", "3 4 0.4", "1 3 0.8"))
    assert (result.score, result.first_wrong) == (2.5, "Merge 2: Not the right height.")


def test_advice_on_scales_is_given_only_with_a_slip_of_scale():
    clustering = opened("?data=islr&linkage=complete").clustering
    verdict = check(clustering, merges("1 2 0.3", "3 4 0.45", "1 3 0.4"))
    assert "Single linkage" in verdict.slip and "scale" not in verdict.note
    verdict = check(clustering, merges("1 2 0.3", "3 4 0.225"))
    assert "half distances" in verdict.slip and "Keep to one scale" in verdict.note


@pytest.mark.parametrize("linkage", ["single", "complete", "average"])
def test_merging_the_smallest_similarity_first_is_named(linkage):
    state = open_data(SIMILARITIES, f"linkage={linkage}")
    for first_merge in ("A C 0.1", "A C"):
        assert "smallest similarity" in check(state.clustering, merges(first_merge)).slip
    assert "smallest similarity" in score_answers(assignment(state), merges("A C 0.1")).slip
    assert not check(state.clustering, merges("C D 0.4")).slip


def test_similarities_rounded_at_every_update_earn_full_marks():
    # AB–C = (0.1 + 0.7) / 2 = 0.4, AB–D = 0.625 ≈ 0.63, and ABD–C = (2·0.4 + 0.4) / 3 = 0.4.
    homework = assignment(open_data(SIMILARITIES, "linkage=average"))
    scores = [
        score_answers(homework, merges("A B 0.9", f"A D {height}", "A C 0.4")).score
        for height in ("0.63", "0.62", "0.64")
    ]
    assert scores == [3, 3, 2.5]


def test_standardised_assignment_states_its_divisor():
    text = set_on("?data=nine-points&standardise=1")
    assert "divides by n − 1" in text_of(tab_html(open_file(opened(), text)))
