"""Kinds of value that can be told by their form: times, amounts, days and colours."""

import re
from functools import cache

from tomplugin.english.dates import CLOCK, DATE, DAYS, PLAIN_MONTHS
from tomplugin.english.lexicon import MODIFIERS, alternation, stem
from tomplugin.english.numbers import AMOUNT, is_number
from tomplugin.english.terms import terms

_OPPOSITES = """
pass fail, win lose, open closed, open shut, locked unlocked, accept reject, approve reject,
accept decline, hire fire, resign fire,
quit fire, alive dead, full empty, cancel confirm, love hate, like hate,
like dislike, rise fall, increase decrease, early late, true false, guilty innocent, hot cold,
wet dry, clean dirty, cheap expensive, safe dangerous, broken fixed, broken intact, succeed fail,
remember forget, agree disagree, married divorced, left right, north south, east west
"""


_ASKED = (
    (r"what time", ("time",), CLOCK),
    (r"wh\w+ (?:day|date|month)", ("day", "date", "time"), DATE),
    (r"when", ("time", "day", "date", "deadline"), rf"(?:{DATE})(?: at (?:{CLOCK}))?|{CLOCK}"),
    (r"how (?:much|many|old|long|far)", ("price", "cost", "amount", "count", "value"), AMOUNT),
    (r"wh\w+ colou?r", ("color", "colour"), alternation(MODIFIERS["color"])),
)
_ATTRIBUTE_WORDS = {
    "owner": "owns responsible charge handling taking working assigned covering",
    "leader": "lead leading charge",
    "price": "cost charge fee",
    "amount": "number count total",
    "time": "day date deadline due scheduled start",
    "state": "status condition",
    "wants": "wish prefer like asking",
}
_CLASSES = [frozenset(map(stem, words)) for words in (DAYS, PLAIN_MONTHS, MODIFIERS["color"])]
_RIVALS = """
dog cat rabbit hamster parrot horse, bus train plane ferry tram, spring summer autumn winter,
breakfast lunch dinner, sister brother mother father daughter son aunt uncle cousin, tea coffee,
boy girl
"""
_KINDS = [*_CLASSES, *(frozenset(terms(words)) for words in _RIVALS.split(","))]
"""Sets of words of which one rules out the rest."""


def attribute_terms(attribute: str) -> frozenset[str]:
    """Return the terms that each name an attribute in a question: "cost" for a price."""
    others = _ATTRIBUTE_WORDS.get(attribute, "").split()
    return frozenset(map(stem, [attribute, *others] if others else ()))


def attributes_asked(asking: str) -> tuple[str, ...]:
    """Return the attributes that an asking phrase such as "how much" is after."""
    return next((names for phrase, names, _ in _ASKED if re.search(phrase, asking)), ())


def values_asked(asking: str, text: str) -> list[str]:
    """Return the values in a text that have the form asked for: clock times for "what time"."""
    form = next((form for phrase, _, form in _ASKED if re.search(phrase, asking)), None)
    edge = r"\w" if form == AMOUNT else r"[\w$€£%]"  # "$300" is no time of day
    return re.findall(rf"(?<!{edge})(?:{form})(?!{edge})", text, re.I) if form else []


def is_time(phrase: str) -> bool:
    """Tell "the 14th" and "Friday at two", which can follow "on" or "at", from a place."""
    moment = rf"(?:the )?(?:{DATE}|{CLOCK})"
    return bool(re.fullmatch(rf"{moment}(?: (?:at |on )?{moment})*", phrase, re.I))


def clashes(claimed: frozenset[str], stated: frozenset[str]) -> bool:
    """Tell whether two sets of terms give different numbers, days, colours or the like."""
    numbers = frozenset(filter(is_number, claimed | stated))
    return any(
        claimed & kind and stated & kind and not claimed & stated & kind
        for kind in (numbers, *_KINDS)
    )


def particulars(statement: str) -> frozenset[str]:
    """Return the terms that no rewording changes: figures, days, months, colours and names."""
    exact = re.findall(r"(?<=[\w,] )[A-Z]\w+|\w*\d\w*(?:[.,:]\d+)*", statement)
    found = {term for word in exact for term in terms(word) if term not in ("am", "pm")}
    # The smallest numbers are often no figures: "the two of them", "three quarters".
    found |= {term for term in terms(statement) if is_number(term) and term not in tuple("0123")}
    return frozenset(found | frozenset.union(*_CLASSES).intersection(terms(statement)))


def figures(statement: str) -> frozenset[str]:
    """Return the numbers, days, months and colours among a statement's terms."""
    kinds = frozenset.union(*_CLASSES)
    return frozenset(term for term in terms(statement) if is_number(term) or term in kinds)


def opposed(claimed: frozenset[str], stated: frozenset[str]) -> bool:
    """Tell whether one set of terms has a word whose opposite only the other has."""
    mine, theirs = claimed - stated, stated - claimed
    return any((a in mine and b in theirs) or (b in mine and a in theirs) for a, b in _opposites())


@cache
def _opposites() -> list[tuple[str, ...]]:
    return [terms(pair) for pair in _OPPOSITES.split(",")]
