"""Kinds of value that can be told by their form: times, amounts, days and colours."""

import re
from functools import cache

from tomplugin.answering.terms import is_number, terms

_DAYS = "monday tuesday wednesday thursday friday saturday sunday today tomorrow tonight yesterday"
_MONTHS = "january february march april june july august september october november december"
_COLOURS = "red orange yellow green blue purple pink brown black white grey gray gold silver"
_OPPOSITES = """
pass fail, win lose, open closed, open shut, locked unlocked, accept reject, approve reject,
accept decline, hire fire, resign fire,
quit fire, alive dead, full empty, cancel confirm, love hate, like hate,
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
_RIVALS = """
dog cat rabbit hamster parrot horse, bus train plane ferry tram, spring summer autumn winter,
breakfast lunch dinner, sister brother mother father daughter son aunt uncle cousin, tea coffee,
boy girl
"""
_KINDS = [*_CLASSES, *(frozenset(terms(words)) for words in _RIVALS.split(","))]
"""Sets of words of which one rules out the rest."""
_FORMER = re.compile(
    r"\bfrom (?:\S+ ){1,4}?(?=(?:in)?to\b)|\b(?:instead of|rather than|in place of|no longer"
    r"|used to be|out of|, not)(?: [^\s,.;]+){1,4}"
    r"|(?:(?<=\bswap)|(?<=\bswapp)|(?<=\breplac)|(?<=\bexchang)|(?<=\bswitch)|(?<=\btrad))"
    r"(?:s|es?|ed|ing)? [^,.;]{1,80}?(?= (?:with|for) )",
    re.I,
)
_PHRASE_END = (
    r"(?=[.!]*$|[,;]| (?:but|because|so|to|in|into|on|at|for|from|with|and (?:\w+ed|I|ha\w+)"
    r"|while|when|after|before|today|tomorrow|yesterday|last|next|this|now|instead)\b)"
)
_NOUN_PHRASE = (
    r"((?:(?:the|an?|some|my|our|his|her|their|room) |(?=[\d$€£A-Z]))[^\s,;]+(?:,\d+)*"
    rf"(?: [^\s,;]+){{0,3}}?){_PHRASE_END}"
)
_COMPLEMENT = re.compile(rf"(?: (?:is|are|was|were|will be|to|up))* {_NOUN_PHRASE}")
_PLACE = re.compile(
    rf"(?: (?:is|are|will|be|now|has|been|moved|held|booked))* (?:in|at|to) {_NOUN_PHRASE}"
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


def is_time(phrase: str) -> bool:
    """Tell "the 14th" and "Friday at two", which can follow "on" or "at", from a place."""
    moment = rf"(?:the )?(?:{_DATE}|{_CLOCK})"
    return bool(re.fullmatch(rf"{moment}(?: (?:at |on )?{moment})*", phrase, re.I))


def phrase_after(asking: str, question: str, sentence: str) -> str | None:
    """Return the noun phrase that completes a question: "a pear" for "what" and "Ana eat"."""
    kind = set(terms(asking))
    for name in re.findall(r"(?<= )[A-Z]\w+(?: [A-Z]\w+)+", sentence):
        if kind and kind < set(terms(name)):
            return str(name)  # "which hotel"
    rest, dangling = _after(question, sentence), question.rpartition(" ")[2]
    found = _COMPLEMENT.match(rest)
    if dangling in ("has", "have", "had", "to", "of", "with", "for"):
        found = found or re.match(rf" {dangling} ([\w-]+(?: [\w-]+)??){_PHRASE_END}", rest)
    if found and set(terms(found[1])) <= set(terms(question)):
        return None  # the question's own subject is no answer to it
    return found[1].rstrip(".!") if found else None


def place_after(question: str, sentence: str) -> str | None:
    """Return the place that a sentence gives the subject of a question: "lunch is at the pub"."""
    rest = _after(question, current(sentence))
    found = _PLACE.match(re.sub(rf" (?:at|on|in|to) (?:{_DATE}|{_CLOCK})\b", "", rest, flags=re.I))
    return found[1].rstrip(".!") if found else None


def _after(question: str, sentence: str) -> str:
    last = terms(question)[-1:]
    ends = (word.end() for word in re.finditer(r"[\w'’]+", sentence) if terms(word[0]) == last)
    return sentence[next(ends, len(sentence)) :] if last else ""


def current(sentence: str) -> str:
    """Drop what a sentence names only as replaced: "moved from ten to three" keeps "three"."""
    return _FORMER.sub(" ", sentence)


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


def opposed(claimed: frozenset[str], stated: frozenset[str]) -> bool:
    """Tell whether one set of terms has a word whose opposite only the other has."""
    mine, theirs = claimed - stated, stated - claimed
    return any((a in mine and b in theirs) or (b in mine and a in theirs) for a, b in _opposites())


@cache
def _opposites() -> list[tuple[str, ...]]:
    return [terms(pair) for pair in _OPPOSITES.split(",")]
