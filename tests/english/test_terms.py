"""Words, stems, numbers, dates and negation."""

import re

import pytest

from tomplugin.english.dates import CLOCK, DATE
from tomplugin.english.lexicon import stem
from tomplugin.english.negation import is_negative
from tomplugin.english.numbers import AMOUNT, with_digits
from tomplugin.english.terms import name_terms, terms


@pytest.mark.parametrize(
    ("spelled", "digits"),
    [
        ("twenty one", "21"),
        ("three hundred and five", "305"),
        ("three hundred and the dog", "300 and the dog"),
        ("twenty five thousand", "25000"),
        ("two dozen eggs", "24 eggs"),
        ("a dozen", "a 12"),
        ("zero seven seven one", "0 7 7 1"),
        ("one and two", "1 and 2"),
        ("oh one second", "oh 1 second"),
        ("", ""),
    ],
)
def test_whole_numbers_become_digits(spelled, digits):
    assert with_digits(spelled.split()) == digits.split()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("She hid the keys", "hiding a key"),
        ("at quarter to one", "12:45"),
        ("the 3rd, at 9:00", "three at nine"),
        ("1,200 grey mice", "twelve hundred gray mouse"),
    ],
)
def test_rewordings_share_their_terms(one, other):
    assert terms(one) == terms(other) != ()


def test_a_noun_is_not_taken_for_the_verb_that_it_resembles():
    assert stem("rose") == stem("roses") != stem("rise")


def test_a_name_may_be_a_function_word():
    assert name_terms("the will") == ("will",)
    assert name_terms("Box A") != name_terms("Box B")


@pytest.mark.parametrize(
    ("clause", "negative"),
    [("It isn’t here", True), ("Nobody came", True), ("No, it is here", False), ("Notes", False)],
)
def test_a_denial_is_told_from_an_answer(clause, negative):
    assert is_negative(clause) == negative


@pytest.mark.parametrize(
    ("pattern", "text", "found"),
    [
        (DATE, "we may meet on 3rd of june", "3rd of june"),
        (CLOCK, "come at half past ten", "half past ten"),
        (AMOUNT, "it was sixty-five thousand euros", "sixty-five thousand euros"),
        (AMOUNT, "the canteen has seventeen", "seventeen"),
    ],
)
def test_values_are_found_by_their_form(pattern, text, found):
    assert re.search(rf"\b(?:{pattern})\b", text)[0] == found
