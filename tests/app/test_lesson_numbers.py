"""Each number that a lesson shows equals one computed without the lesson's code."""

import re

import pytest

from app.study.lessons import lessons
from app.views.lesson import bar

from .lesson_numbers import EXPECTED_STOPS, IRIS, assert_numbers_match, compute_agreement
from .support import act, opened, text_of

STOP_KEYS = [
    (lesson.key, number)
    for lesson in lessons().values()
    for number in range(1, len(lesson.stops) + 1)
]


def get_paragraphs(state):
    """The text, the question and any reply, as the lesson's bar shows them."""
    return [text_of(markup) for markup in re.findall(r"<p\b.*?</p>", bar(state.snapshot), re.S)]


@pytest.mark.parametrize(("key", "number"), STOP_KEYS)
def test_stop_shows_exactly_the_expected_numbers(key, number):
    expected, state = EXPECTED_STOPS[key, number], opened(f"?lesson={key}&stop={number}")
    text, ask = get_paragraphs(state)
    assert_numbers_match(text, expected.text)
    assert_numbers_match(ask, expected.ask)
    assert_numbers_match(
        " ".join(re.findall(r'name="answer" value="(.*?)"', bar(state.snapshot))), []
    )

    if expected.answer is not None:
        act(state, "answer", answer="wrong" if isinstance(expected.answer, str) else 987654)
        assert_numbers_match(get_paragraphs(state)[2].partition("is not right.")[2], [])
        act(state, "answer", answer=expected.answer)
    for action, fields in expected.actions:
        act(state, action, **fields)
    *unchanged, reply = get_paragraphs(state)
    assert unchanged == [text, ask] and reply.startswith("✓")
    assert_numbers_match(reply, expected.then)


def test_reply_follows_the_cut_on_screen():
    state = opened("?lesson=distance&stop=5")
    act(state, "choose", metric="correlation")
    act(state, "cut_into", k=2)
    expected = [
        compute_agreement(IRIS, "average", 2, metric=metric)
        for metric in ("euclidean", "correlation")
    ]
    assert_numbers_match(get_paragraphs(state)[2], expected)


@pytest.mark.parametrize("text", ["It is 1.41, of 3.", "It is 1.42.", "It is 1.", "It is unknown."])
def test_number_check_rejects_an_extra_wrong_or_missing_number(text):
    with pytest.raises(AssertionError):
        assert_numbers_match(text, [2**0.5])
