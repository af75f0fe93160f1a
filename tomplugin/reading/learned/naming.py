"""Gives a fact the names already in use for its matter, so that a new value replaces the old."""

import re
from collections.abc import Sequence

from tomplugin.beliefs.facts import LOCATION, Fact
from tomplugin.beliefs.names import fold
from tomplugin.english.lexicon import NOUNS
from tomplugin.english.terms import name_terms
from tomplugin.english.tokenising import words
from tomplugin.reading.briefings import one_role
from tomplugin.reading.learned.windows import Candidate

_ALIKE = (
    {"price", "amount", "value"},
    {"owner", "leader"},
    {"value", "color"},
    {"value", LOCATION},
)
"""Attributes that may be one matter under two names."""
_ARTICLE = re.compile(r"^(?:the|an?) (?=\w)", re.I)
_WITHIN = re.compile(r"^(?:in|at|on|inside|into|to) (?:the |an? )?(?=\w)", re.I)
_DETERMINER = re.compile(r"^(?:the|an?|my|our|your) (?=\w)", re.I)


def as_fact(candidate: Candidate) -> Fact:
    """Return a candidate under the names that a plain sentence would give it."""
    subject, attribute = _DETERMINER.sub("", candidate.subject), candidate.kind
    value = candidate.value.rstrip(".,!?") or candidate.value
    head = subject.rpartition(" ")[2].lower()
    if attribute in ("good", "evil"):
        attribute, value = "role", attribute
    elif attribute in (LOCATION, "time"):
        value = _ARTICLE.sub("", _WITHIN.sub("", value) if attribute == LOCATION else value)
    elif attribute == "role":
        value = one_role(_ARTICLE.sub("", value))
    elif attribute == "amount" and head in NOUNS["price"] | NOUNS["setting"]:
        attribute = "value"
    elif attribute == "amount" and (set(value) & set("$€£¥") or _names_money(value)):
        attribute = "price"
    confidence = min(round(candidate.confidence, 2), 0.99)  # 1 is for what is exact
    return Fact(subject, attribute, value, confidence=confidence, believer=candidate.believer)


def _names_money(value: str) -> bool:
    return any(word.removesuffix("s") in NOUNS["money"] for word in words(value))


def linked(fact: Fact, known: Sequence[Fact], people: frozenset[str]) -> Fact:
    """Return a fact with the subject and attribute of the one in `known` that it updates, if any.

    `known` is newest first. A subject that could mean several is left as it is.
    """
    alike = [old for old in known if _is_same_matter(old, fact, people)]
    same = [old for old in alike if fold(old.subject) == fold(fact.subject)]
    if not same and fact.subject not in people:
        same = [old for old in alike if _is_short_for(fact.subject, old.subject)]
        same = [old for old in same if old.subject not in people]
    if len({fold(old.subject) for old in same}) != 1:
        return fact
    old = next((old for old in same if old.attribute == fact.attribute), same[0])
    return fact._replace(subject=old.subject, attribute=old.attribute)


def _is_same_matter(old: Fact, new: Fact, people: frozenset[str]) -> bool:
    pair = {old.attribute, new.attribute}
    if len(pair) == 1:
        return True
    if pair == {"owner", LOCATION}:  # a plain sentence puts a thing with its holder
        return old.value in people and new.value in people
    if pair == {"price", "amount"}:  # "Pro is $49" and "make that 59", but not "12 seats"
        return not any(words(one.value or "")[1:] for one in (old, new) if one.attribute != "price")
    if "value" in pair and new.subject.rpartition(" ")[2].lower() not in NOUNS["setting"]:
        numbers = all(re.search(r"\d", one.value or "") for one in (old, new))
        return (numbers and pair <= _ALIKE[0]) or "color" in pair
    return any(pair <= names for names in _ALIKE)


def _is_short_for(short: str, full: str) -> bool:
    """Whether "code" is the end of "door code", or "wifi pw" abbreviates "wifi password"."""
    ours, theirs = name_terms(short), name_terms(full)
    if not ours or len(ours) > len(theirs) or "'s " in full:
        return False
    pairs = list(zip(ours, theirs[-len(ours) :], strict=True))
    return any(one == other for one, other in pairs) and all(_abbreviates(*two) for two in pairs)


def _abbreviates(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    letters = iter(long)
    fits = short.isalpha() and len(short) > 1 and short[0] == long[0]
    return short == long or (fits and all(letter in letters for letter in short))
