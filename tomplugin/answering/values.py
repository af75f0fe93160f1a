"""Kinds of value that can be told by their form: times, amounts, days and colours."""

import re
from functools import cache

from tomplugin.answering.terms import is_number, terms

_DAYS = "monday tuesday wednesday thursday friday saturday sunday today tomorrow tonight yesterday"
_MONTHS = "january february march april june july august september october november december"
_COLOURS = "red orange yellow green blue purple pink brown black white grey gray gold silver"
_OPPOSITES = """
pass fail, win lose, open closed, open shut, locked unlocked, accept reject, approve reject,
accept decline, hire fire, alive dead, full empty, cancel confirm, love hate, like hate,
like dislike, rise fall, increase decrease, early late, true false, guilty innocent, hot cold,
wet dry, clean dirty, cheap expensive, safe dangerous, broken fixed, broken intact, succeed fail,
remember forget, agree disagree, married divorced, left right, north south, east west
"""
_NUMBER = (
    r"\d+(?:[.,:]\d+)*(?:st|nd|rd|th)?|(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty[ -]?)?"
    r"(?:one|two|three|four|five|six|seven|eight|nine)|ten|eleven|twelve|[a-z]+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
)
_CLOCK = (
    rf"(?:(?:half|quarter) (?:past|to) )?(?:{_NUMBER})(?: ?(?:[ap]\.?m\b|o'clock))?|noon|midnight"
)
_AMOUNT = (
    rf"[$€£¥]?(?:{_NUMBER})(?: (?:hundred|thousand|million))*"
    r"(?: ?(?:%|k\b|percent|dollars?|euros?|pounds?|cents?|yen))?"
)


def _either(words: str) -> str:
    return "|".join(words.split())


_DATE = rf"(?:{_either(_DAYS)})|(?:\d+\w* (?:of )?)?(?:{_either(_MONTHS)})(?: \d+\w*)?"
_ASKED = (
    (r"what time", ("time",), _CLOCK),
    (r"wh\w+ (?:day|date|month)", ("day", "date", "time"), _DATE),
    (r"when", ("time", "day", "date", "deadline"), rf"(?:{_DATE})(?: at (?:{_CLOCK}))?|{_CLOCK}"),
    (r"how (?:much|many|old|long|far)", ("price", "cost", "amount", "count", "value"), _AMOUNT),
    (r"wh\w+ colou?r", ("color", "colour"), _either(_COLOURS)),
)
_CLASSES = [frozenset(terms(words)) for words in (_DAYS, _MONTHS, _COLOURS)]
_FORMER = re.compile(
    r"\bfrom (?:\S+ ){1,4}?(?=(?:in)?to\b)|\b(?:instead of|rather than|in place of|no longer"
    r"|used to be|out of|, not)(?: [^\s,.;]+){1,4}"
    r"|(?:(?<=\bswap)|(?<=\bswapp)|(?<=\breplac)|(?<=\bexchang)|(?<=\bswitch)|(?<=\btrad))"
    r"(?:s|es?|ed|ing)? [^,.;]{1,80}?(?= (?:with|for) )",
    re.I,
)


def attributes_asked(asking: str) -> tuple[str, ...]:
    """Return the attributes that an asking phrase such as "how much" is after."""
    return next((names for phrase, names, _ in _ASKED if re.search(phrase, asking)), ())


def value_in(sentence: str, asking: str) -> str | None:
    """Return the last value in a sentence that is of the kind asked for."""
    for phrase, _, form in _ASKED:
        if re.search(phrase, asking):
            found = re.findall(rf"(?<!\w)(?:{form})(?!\w)", current(sentence), re.I)
            return found[-1] if found else None
    return None


def current(sentence: str) -> str:
    """Drop what a sentence names only as replaced: "moved from ten to three" keeps "three"."""
    return _FORMER.sub(" ", sentence)


def clashes(claimed: frozenset[str], stated: frozenset[str]) -> bool:
    """Tell whether two sets of terms give different numbers, days, months or colours."""
    numbers = frozenset(filter(is_number, claimed | stated))
    return any(
        claimed & kind and stated & kind and not claimed & stated & kind
        for kind in (numbers, *_CLASSES)
    )


def opposed(claimed: frozenset[str], stated: frozenset[str]) -> bool:
    """Tell whether one set of terms has a word whose opposite only the other has."""
    mine, theirs = claimed - stated, stated - claimed
    return any((a in mine and b in theirs) or (b in mine and a in theirs) for a, b in _opposites())


@cache
def _opposites() -> list[tuple[str, ...]]:
    return [terms(pair) for pair in _OPPOSITES.split(",")]
