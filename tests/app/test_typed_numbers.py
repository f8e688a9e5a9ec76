import numpy as np
import pytest

from app.text.typed_numbers import read_number, read_written
from app.text.wording import count, exact, memory, number
from hclust_core import InputError

READ = {
    "14,804,258": 14804258, "1,250": 1250, "1,250.5": 1250.5, "0,125": 0.125, "2,5": 2.5,
    "1.250,5": 1250.5, "1.250": 1.25, "1 250": 1250, "1\u202f250,5": 1250.5, "1234,567": 1234.567,
    "1.5e+12": 1.5e12, "1e-07": 1e-7, "1e−07": 1e-7, "1E120": 1e120, "1,5e3": 1500, "−3": -3,
    ".5": 0.5, "5.": 5, "≈ 6.667": 6.667, "K = 3": 3, "max(5, 3) = 5": 5, "√(2·36)": 72**0.5,
    "2√2": 8**0.5, "2 * sqrt(2)": 8**0.5, "√5/2": 5**0.5 / 2, "√2,25": 1.5, "20/3": 20 / 3,
    "6 2/3": 20 / 3, "(5 + 3) / 2": 4, "(2·2 / 4)·(1 − 7)²": 36, "11-8-1": 2, "1.5 × 10^3": 1500,
    "5 merges": 5, "4 TB": 4, "4TB": 4, " 3 clusters. ": 3,
}  # fmt: skip


@pytest.mark.parametrize(("text", "value"), READ.items())
def test_a_number_is_read_as_it_is_written(text, value):
    assert read_number(text) == pytest.approx(value, rel=1e-12, abs=0)


@pytest.mark.parametrize(
    "text",
    ["", "four", "nan", "inf", "1e999", "1/0", "√-1", "(2", "2)", "1 2", "1,2,3", "1.2.3", "2x",
     "5 million", "3 or more", "2 pi", "9^9^9", "(" * 390, "1" * 500, "1_000", "5%", "="],
)  # fmt: skip
def test_anything_else_is_refused_in_words(text):
    with pytest.raises(InputError, match="is not a number"):
        read_number(text)


@pytest.mark.parametrize(("near", "value"), [(0, 1.25), (30, 1.25), (50, 1250), (1e9, 1250)])
def test_of_two_readings_the_nearer_in_ratio_is_taken(near, value):
    assert read_number("1,250", near) == value
    assert (read_number("0,125", near), read_number("1,250,000", near)) == (0.125, 1250000)


def test_whatever_the_page_prints_is_read_back():
    rng = np.random.default_rng(0)
    powers = np.append(rng.uniform(-8, 14, 400), rng.uniform(-300, 300, 100))
    for value in [0.0, 999.96, 1e12, *(rng.choice([-1, 1], 500) * 10**powers).tolist()]:
        assert read_number(exact(value)) == value
        for digits in (3, 4, 12):
            expected = pytest.approx(value, rel=5 * 10.0**-digits, abs=0)
            assert read_number(number(value, digits)) == expected
            assert read_number(number(value, digits), near=value) == expected
    for amount in [0, *(int(each) for each in 10 ** rng.uniform(0, 15, 200))]:
        assert read_number(count(amount)) == read_number(count(amount, "merge")) == amount
        assert read_written(memory(amount), unit="bytes").value == pytest.approx(amount, rel=0.05)


def test_a_sum_is_exact_unless_its_terms_may_have_been_rounded():
    assert not read_written("20/3").fits(6.67)
    assert read_written("√(2·6.667)").fits((40 / 3) ** 0.5)
    assert not read_written("√(2·6.667)").fits(3.7)
