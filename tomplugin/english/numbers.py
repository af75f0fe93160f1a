"""Numbers and amounts, in digits or in words."""

import re
from collections.abc import Iterable
from itertools import groupby

from text_to_num import alpha2digit, text2num

from tomplugin.english.lexicon import GRAMMAR, alternation

_SCALES = frozenset({"hundred", "thousand", "million"})
NUMBER_WORDS = {
    word: int(text2num(word, "en")) for word in GRAMMAR["number"] - _SCALES - {"dozen", "half"}
}
"""The value of each single word for a number below a hundred."""
# Left to itself, text2num also reads "second" as "2nd", and "zero seven" as "07".
_SPELLED = NUMBER_WORDS.keys() - {"zero"} | _SCALES | {"and"}

_UNITS = alternation(word for word, value in NUMBER_WORDS.items() if 0 < value < 10)
_TENS = alternation(word for word, value in NUMBER_WORDS.items() if value >= 20)
NUMBER = rf"\d+(?:[.,:]\d+)*(?:st|nd|rd|th)?|{_TENS}[ -]?{_UNITS}|{alternation(NUMBER_WORDS)}"
"""A pattern for "4.50", "3rd" or "twenty-one"."""
AMOUNT = (
    rf"[$€£¥]?(?:{NUMBER})(?: {alternation(_SCALES)})*"
    r"(?: ?(?:%|k\b|percent|dollars?|euros?|pounds?|cents?|yen))?"
)
"""A pattern for a count, a share or a price."""


def is_number(term: str) -> bool:
    """Return whether a term is a number, which `with_digits` always writes in digits."""
    return term[0].isdigit()


def with_digits(words: Iterable[str]) -> list[str]:
    """Return lower-case words with each whole number among them as plain digits.

    >>> with_digits(["two", "hundred", "and", "five", "of", "1,000"])
    ['205', 'of', '1000']
    """
    found: list[str] = []
    for spelled, run in groupby(words, _SPELLED.__contains__):
        for word in alpha2digit(" ".join(run), "en", 0).split() if spelled else run:
            if word == "dozen":
                counted = found and re.fullmatch("[0-9]{1,9}", found[-1])
                word = str(12 * int(found.pop() if counted else 1))
            found.append("0" if word == "zero" else word.replace(",", ""))
    return found
