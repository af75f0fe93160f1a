"""Whether recorded facts bear out a statement."""

import re
from dataclasses import replace

from tomplugin.answering.facts.attributes import NOW, SPARE_WORDS, keys_asked, recorded
from tomplugin.answering.facts.subjects import named_in
from tomplugin.answering.facts.values import attribute_terms, clashes, opposed, particulars
from tomplugin.answering.findings import Finding, verdict
from tomplugin.answering.standpoint import Standpoint
from tomplugin.beliefs.names import same
from tomplugin.english.negation import is_negative
from tomplugin.english.numbers import AMOUNT, is_number
from tomplugin.english.terms import name_terms

_BY_AN_AMOUNT = re.compile(rf"\b(?:up|down|\w+ed|rose|fell) by {AMOUNT}", re.I)
"""Gives the size of a change, which is not the value."""


def by_fact(statement: str, standpoint: Standpoint) -> Finding | None:
    """Return yes or no if a recorded fact decides a statement, or else `None`."""
    if _BY_AN_AMOUNT.search(statement):
        return None
    said = frozenset(name_terms(statement))
    for key in keys_asked("", statement, standpoint):
        rest = said - {*name_terms(key[0]), *name_terms(key[1]), *NOW}
        names_it = not rest.isdisjoint(attribute_terms(key[1]))
        rest -= attribute_terms(key[1])
        found = recorded(key, standpoint, None)
        if found.text is None or not rest:
            continue
        value = frozenset(name_terms(found.text))
        negated = is_negative(statement) != is_negative(found.text)
        found = replace(found, word=None)
        owners = named_in(" ".join(rest - value), standpoint.root.people)
        if names_it and key[1] in ("owner", "leader") and owners and not rest & value:
            return replace(found, text=verdict(negated), reason=f"It is held to be {found.text}.")
        if any(not named_in(event.line, owners) for event in found.evidence if owners):
            continue  # "Mo's car" is not the car that Raj calls his
        adds_news = any(map(is_number, rest - value)) or particulars(statement) & (rest - value)
        if rest <= value or (value <= rest and len(rest - value) <= 1 and not adds_news):
            return replace(found, text=verdict(not negated))
        rival = key[1] != "state" and rest in _values(key, standpoint)
        if (rival or clashes(rest, value) or opposed(rest, value)) and len(
            rest - value
        ) <= SPARE_WORDS:
            return replace(found, text=verdict(negated), reason=f"It is held to be {found.text}.")
    return None


def _values(key: tuple[str, str], standpoint: Standpoint) -> list[frozenset[str]]:
    """Return the terms of every value that the asker has met for a subject and attribute."""
    facts = (fact for event in standpoint.root.events for fact in event.facts)
    own = (fact for fact in facts if same(fact.subject, key[0]) and same(fact.attribute, key[1]))
    return [frozenset(name_terms(fact.value)) for fact in own if fact.value]
