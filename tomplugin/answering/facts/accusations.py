"""Who accused, suspects or trusts someone, by their recorded claims about a role."""

import re

from tomplugin.answering.facts.attributes import SIDES
from tomplugin.answering.findings import Finding
from tomplugin.answering.standpoint import Standpoint
from tomplugin.beliefs.names import same
from tomplugin.beliefs.percepts import Percept
from tomplugin.english.terms import terms

_OPINION = re.compile(
    r"(?:has |still )?(?P<verb>(?:accuse|suspect|distrust|trust)(?:s|e?d)) (?P<person>.+?)"
    r"(?: of (?:being )?(?P<charge>.+))?",
    re.I,
)
_EVIL = frozenset(terms(SIDES["evil"]))


def accusers(text: str, standpoint: Standpoint) -> Finding | None:
    """Return who "accused Dev of being a spy" or "trusts Dev", if a recorded claim shows it.

    In the present tense, only each speaker's last word on that person counts.
    """
    asked = _OPINION.fullmatch(text)
    if not asked or not standpoint.is_person(asked["person"]):
        return None
    person, verb = standpoint.person(asked["person"]), asked["verb"].lower()
    side = frozenset(terms("good")) if verb.startswith("trust") else _EVIL
    charge = set(terms(asked["charge"] or "")) - set(terms("evil"))
    found: dict[str, Percept] = {}
    for event in standpoint.events:
        for fact in event.facts:
            if event.speaker and fact.attribute == "role" and same(fact.subject, person):
                role = set(terms(fact.value or ""))
                if role & side and charge <= role.union(terms(event.text)):
                    found[event.speaker] = event
                elif verb.endswith("s"):
                    found.pop(event.speaker, None)
    found.pop(person, None)
    names = tuple(sorted(found))
    evidence = tuple(sorted(found.values(), key=lambda one: one.event))
    return Finding(", ".join(names), evidence, also=names) if names else None
