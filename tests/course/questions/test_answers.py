"""Numbers are read as people type them."""

import pytest

from repcv_exercises.bank import load_bank
from repcv_exercises.questions.answers import Unreadable
from repcv_exercises.questions.kinds import Number

BANK = load_bank()


def asking(right, decimals, **more):
    question = Number(
        id="q", title="", prompt="", explain="", solve=lambda g: right, decimals=decimals, **more
    )
    return question, question.variant("s1", "course")


def captured(typed, right=0.5, decimals=3, **more):
    question, variant = asking(right, decimals, **more)
    return question.capture(typed, variant)


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        *((text, 0.886) for text in ("0.886 units²", "0.886 units^2", "0.886 (MSE)", "(.886)")),
        *((text, 0.0559) for text in ("SD: 0.0559", "SD 0.0559", "sd=0,0559.", "5.59E-2")),
        *((text, -0.028) for text in ("–0.028", "−0,028", "- 0.028", "difference: –0.028")),
        *((text, 1.306) for text in ("1.306 t/ha", "1,306", "Repeat 2: 1.306", "6.53 / 5 ≈ 1.306")),
        *((text, 15) for text in ("15 p.p.", "15×", "15x", "about 15", "+15", "15%")),
    ],
)
def test_one_number_with_any_words_around_it(typed, number):
    assert captured(typed) == number


@pytest.mark.parametrize("typed", [1125, 1125.0000000001, "1,125", "1 125 fits", "1125.000"])
def test_a_count_may_have_thousands(typed):
    assert captured(typed, right=1125, decimals=0) == pytest.approx(1125)


@pytest.mark.parametrize(
    "typed", ["23 or more", "at least 23", "< 23", "x != 23", "±23", "23 thousand", "many", "."]
)
def test_a_bound_or_a_multiple_is_not_the_number(typed):
    with pytest.raises(Unreadable, match="number alone"):
        captured(typed, right=23, decimals=0)


@pytest.mark.parametrize("typed", ["0.872 to 0.980", "0.872–0.980", "Range: 0,872-0,980"])
def test_a_range_is_asked_for_its_width(typed):
    with pytest.raises(Unreadable, match="width"):
        captured(typed)


@pytest.mark.parametrize("typed", ["1,234.5", "0.886 (n = 100)", "1/2", "5.59 × 10^-2"])
def test_none_of_several_numbers_is_picked(typed):
    with pytest.raises(Unreadable, match="several"):
        captured(typed)


def test_a_percentage_gets_the_feedback_of_its_number():
    question = BANK["repeat-accuracy"]
    variant = question.variant("s1", "course")
    number = question.capture(f"{100 * variant.right.answer:.1f}%", variant)
    assert question.judge(number, variant).mistake == "percent-for-proportion"


def test_a_percent_sign_is_right_only_on_a_percentage():
    assert captured("15%", right=15, percent=True) == 15
    with pytest.raises(Unreadable, match="percentage"):
        captured("0.758%", right=0.758)


@pytest.mark.parametrize("typed", [132.4, "132.4 fits"])
def test_a_count_must_be_whole(typed):
    with pytest.raises(Unreadable, match="whole number"):
        captured(typed, right=132, decimals=0)


def test_a_fraction_that_was_saved_as_a_right_count_stays_right():
    question, variant = asking(132, decimals=0)
    assert question.judge(question.read(132.4, variant), variant).correct
