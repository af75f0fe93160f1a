"""Whether recorded facts bear out a statement."""

from dataclasses import replace

from tomplugin.answering.facts.attributes import SPARE_WORDS, keys_asked, recorded
from tomplugin.answering.facts.subjects import named_in
from tomplugin.answering.facts.values import clashes, opposed
from tomplugin.answering.findings import Finding, verdict
from tomplugin.answering.standpoint import Standpoint
from tomplugin.beliefs.names import same
from tomplugin.english.negation import is_negative
from tomplugin.english.terms import name_terms


def by_fact(statement: str, standpoint: Standpoint) -> Finding | None:
    """Return yes or no if a recorded fact decides a statement, or else `None`."""
    said = frozenset(name_terms(statement))
    for key in keys_asked("", statement, standpoint):
        rest = said - {*name_terms(key[0]), *name_terms(key[1])}
        found = recorded(key, standpoint, None)
        if found.text is None or not rest:
            continue
        value = frozenset(name_terms(found.text))
        negated = is_negative(statement) != is_negative(found.text)
        owners = named_in(" ".join(rest - value), standpoint.root.people)
        if any(not named_in(event.line, owners) for event in found.evidence if owners):
            continue  # "Mo's car" is not the car that Raj calls his
        if rest <= value or (value <= rest and len(rest - value) <= 1):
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
