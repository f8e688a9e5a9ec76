import re
from dataclasses import replace

import pytest

from app.paths import ASSETS
from app.study import tour
from app.study.lessons import lessons, read_lesson
from app.text.wording import number
from app.views import lesson as lesson_view
from hclust_core import InputError

from .support import act, opened, text_of

STOPS = {
    f"lesson={lesson.key}&stop={at}": stop
    for lesson in lessons().values()
    for at, stop in enumerate(lesson.stops, start=1)
}
every_stop = pytest.mark.parametrize(("address", "stop"), STOPS.items(), ids=STOPS)

GOOD = """title = "T"
[[stop]]
address = "data=six-values"
text = "t"
ask = "a"
then = "{{ n() }}"
until = "k() == 2"
"""


@every_stop
def test_a_stop_opens_at_its_address_undone_and_its_claim_holds(address, stop):
    state = opened("?" + address)
    assert (state.notice, state.clustering.recipe) == ("", tour.opening(stop).clustering.recipe)
    assert tour.outcome(stop, state.snapshot) == (False, "")
    assert re.search(r"\w\(", stop.claim), "a built-in stop must claim something about the facts"
    assert tour.evaluate(stop.claim, state.snapshot) is True


@every_stop
def test_no_number_is_typed_into_the_prose(address, stop):
    prose = " ".join([stop.text, stop.ask, stop.then, stop.hint])
    assert not re.search("[0-9]", re.sub(r"{{.*?}}|{%.*?%}", "", prose))


@pytest.mark.parametrize("stop", [stop for stop in STOPS.values() if stop.answer])
def test_the_answer_passes_as_it_would_be_typed_and_others_fail(stop):
    answer = tour.script(stop).answer
    right = answer if stop.choices else number(answer, 3)
    for given in stop.choices or (right, number(answer + 1, 3), "no idea"):
        snapshot = replace(tour.opening(stop), answers={"answer": given})
        assert tour.outcome(stop, snapshot)[0] == (given == right)
    assert right in (stop.choices or [right])


def reply(address, given):
    state = opened("?" + address)
    act(state, "answer", answer=given)
    return tour.outcome(STOPS[address], state.snapshot)


@pytest.mark.parametrize(
    ("address", "right", "wrong"),
    [
        ("lesson=building&stop=3", ["5 merges", "5."], ["6 merges", "4.9"]),
        ("lesson=building&stop=5", ["No"], ["Yes"]),
        ("lesson=cutting&stop=5", ["2√2", "√8", "≈ 2.828", "2,83", "2.8"], ["3", "5"]),
        ("lesson=cost&stop=3", ["4 TB", "4TB", "4 terabytes", "4,000 GB"], ["4 GB", "400 MB"]),
    ],
)
def test_a_right_answer_passes_in_any_form_and_a_wrong_one_is_quoted(address, right, wrong):
    assert all(reply(address, given)[0] for given in right)
    for given in wrong:
        done, words = reply(address, given)
        assert not done and words.startswith(f"“{given}” is not right.")
        assert words.endswith(tour.script(STOPS[address]).hint)


@pytest.mark.parametrize("answer", ["height(3)", "joins('1', '4')", "heights() | max"])
def test_a_height_in_a_lesson_is_marked_as_working_is(tmp_path, answer):
    file = tmp_path / "7-mine.toml"
    text = GOOD.replace("six-values", "islr&linkage=average&ties=2.2.4")
    file.write_text(text.replace('until = "k() == 2"', f'answer = "{answer}"'))
    [stop] = read_lesson(file).stops
    right, entry, slip = (
        tour.outcome(stop, replace(tour.opening(stop), answers={"answer": given}))
        for given in ("0.65", "0.7", "0.6")
    )
    assert (right[0], entry[0], slip[0]) == (True, False, False)
    assert "more digits" in entry[1] and "average of averages" in slip[1]


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        ('text = "t"', "", "text"),
        ('text = "t"', "text = 3", "text"),
        ('ask = "a"', 'ask = "a"\ncolour = "red"', "colour"),
        ("six-values", "seven-values", "address"),
        ("{{ n() }}", "{{ n( }}", "then"),
        ("k() == 2", "clusters() == 2", "until"),
        ('until = "k() == 2"', "", "answer"),
        ('ask = "a"', 'ask = "a"\nmay_change = ["linkge"]', "may_change"),
        ('until = "k() == 2"', 'answer = "1"\nchoices = "ab"', "choices"),
    ],
)
def test_a_malformed_file_is_refused_with_the_stop_and_the_field(tmp_path, old, new, field):
    file = tmp_path / "7-mine.toml"
    file.write_text(GOOD + GOOD.partition("\n")[2].replace(old, new))
    with pytest.raises(InputError, match=f"7-mine.toml: stop 2, field “{field}”"):
        read_lesson(file)


def test_a_fault_that_only_shows_on_the_data_names_its_field(tmp_path):
    file = tmp_path / "7-mine.toml"
    file.write_text(GOOD.replace("n()", "height(40)"))
    with pytest.raises(InputError, match="stop 1, field “then”"):
        tour.check(read_lesson(file).stops[0])


@pytest.mark.parametrize("query", ["lesson=none", "lesson=cost&stop=9", "lesson=cost&stop=x"])
def test_a_stop_that_does_not_exist_falls_back_with_a_notice(query):
    state = opened("?" + query)
    assert state.notice
    assert state.display.lesson == ""


def check_lesson(tmp_path, old, new):
    """Read and check a lesson whose second stop is `GOOD` with `old` replaced by `new`."""
    file = tmp_path / "7-mine.toml"
    file.write_text(GOOD + GOOD.partition("\n")[2].replace(old, new), "utf-8")
    stop = read_lesson(file).stops[1]
    tour.check(stop)
    return stop


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{{ 9**(9**9) }}", "too large"),
        ("{{ n()**(n()**99) }}", "too large"),
        ("{{ 'a' * 10**10 }}", "too large"),
        ("{{ 10**10 * [1] }}", "too large"),
        ("{{ 'a' | center(10**10) }}", "too large"),
        ("{{ ['a'] | map('center', 10**10) | first }}", "too large"),
        ("{{ [1] | slice(10**10) | list }}", "too large"),
        ("{{ 1 | round(-10**10) }}", "too large"),
        ("{{ ('a' * 20000) | replace('a', 'a' * 20000) }}", "too large"),
        ("{% set a = 'aa' %}" + "{% set a = a ~ a %}" * 60, "too large"),
        ("{% set a = 1 %}" + "{% set a = [a, a] %}" * 60 + "{{ a }}", "too large"),
        ("{% set a = 9 %}" + "{% set a = a * a %}" * 60, "too large"),
        ("{{ '%9999999999d' % 1 }}", "at most 3 digits"),
        ("{{ '%*d' | format(10**10, 1) }}", "at most 3 digits"),
        ("{{ '%9999999999d' is odd }}", "at most 3 digits"),
        ("{% for a in range(9999) %}" * 3 + "{% endfor %}" * 3, "too many operations"),
        ("{% for a in range(99) %}{{ under(top=a).k() }}{% endfor %}", "too many operations"),
        ("{{ " + "(" * 2000 + "1" + ")" * 2000 + " }}", "nested"),
        ("{{ " + "[" * 3000 + "]" * 3000 + " }}", "maximum is 5,000"),
        ("{{ 1" + " + 1" * 1000 + " }}", "nested"),
        ("{% for a in [1] %}" * 30 + "{% endfor %}" * 30, "nested"),
        ("{% macro a() %}{{ a() }}{% endmacro %}{{ a() }}", "only tags allowed"),
        ("{{ height(0) }}", "must be in 1..5"),
        ("{{ distance('1', '3') }}", "no observation named '3'"),
        ("{{ now('linkge') }}", "no setting named “linkge”"),
    ],
    ids=lambda value: value[:32],
)
def test_unbounded_or_invalid_text_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"^7-mine.toml: stop 2, field “text”: .*{cause}"):
        check_lesson(tmp_path, 'text = "t"', f'text = "{text}"')


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("k() == 2", "k() == 9**(9**9)", ", field “until”: a value is too large"),
        ('"t"', "[" * 3000 + "]" * 3000, ": a value is nested too deeply"),
        ("six-values", "six-values&linkge=ward", ", field “address”: .*“linkge”.*“linkage”"),
        ("six-values", "six-values&K=2", ", field “address”: .*“K”.*“k”"),
        ("six-values", "six-values&standardise", ", field “address”: .*has no value"),
    ],
    ids=lambda value: value[:32],
)
def test_invalid_field_is_refused_with_its_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"^7-mine.toml: stop 2{message}"):
        check_lesson(tmp_path, old, new)


def test_ordinary_arithmetic_loops_and_filters_are_within_the_limits(tmp_path):
    text = (
        "{% set all = heights() %}{{ all | length }} {{ (all == all | sort) | string }} "
        "{{ 2**10 }} {{ '%.2f' % 0.5 }} {{ 123456789 | round(-6) }} {{ '-' * 3 }} "
        "{{ range(9) | select('odd') | join(', ') }} {{ all[:2] | map('int') | sum }}"
    )
    stop = check_lesson(
        tmp_path, 'six-values"\ntext = "t"', f'noise&n=10000&linkage=single"\ntext = "{text}"'
    )
    assert tour.script(stop).text == "9,999 True 1,024 0.50 123,000,000 --- 1, 3, 5, 7 0"


def test_then_text_describes_the_state_that_the_student_reached(tmp_path):
    then = "{{ at_opening().k() }} to {{ k() }}, the smaller of {{ sizes()[1] }}"
    stop = check_lesson(tmp_path, "{{ n() }}", then)
    state = opened("?data=six-values&k=2")
    assert tour.outcome(stop, state.snapshot) == (True, "3 to 2, the smaller of 3")


def test_expression_that_fails_on_a_later_state_reports_its_field(tmp_path):
    stop = check_lesson(tmp_path, "k() == 2", "sizes()[1] == 3")
    is_done, message = tour.outcome(stop, opened("?data=six-values&k=1").snapshot)
    assert not is_done and "stop 2, field “until”" in message


def test_stop_is_not_done_under_settings_that_falsify_its_text():
    state = opened("?lesson=building&stop=1")
    act(state, "choose", linkage="ward")
    act(state, "cut_into", k=5)
    text = text_of(lesson_view.bar(state.snapshot))
    assert "no longer show this stop" in text and "apart" not in text


@pytest.mark.parametrize("path", sorted((ASSETS / "lessons").glob("*.toml")), ids=lambda x: x.stem)
def test_every_field_of_a_built_in_lesson_compiles(path):
    assert len(read_lesson(path).stops) == path.read_text("utf-8").count("[[stop]]")
