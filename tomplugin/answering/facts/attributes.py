"""Open questions about any recorded attribute: a time, a price, an owner."""

import re

from tomplugin.answering.facts.places import at_moment, claimed
from tomplugin.answering.facts.values import attributes_asked
from tomplugin.answering.findings import Finding, believed
from tomplugin.answering.standpoint import Standpoint
from tomplugin.beliefs.facts import CONTENTS, LABEL, LOCATION
from tomplugin.beliefs.names import fold
from tomplugin.english.terms import name_terms, terms
from tomplugin.reading.questions.queries import Moment

Key = tuple[str, str]

SPARE_WORDS = 2
"""How many words beyond its subject and attribute a question about a fact may have."""

_SET_TO = re.compile(r" set (?:to|at)$")  # says no more than "is"
_PLACING = (LOCATION, CONTENTS, LABEL)
_UNNAMED = ("value", "state")
"""Attributes that a question need not name: "what is the code" asks for its value."""


def keys_asked(asking: str, text: str, standpoint: Standpoint) -> list[Key]:
    """Return the subjects and attributes that a question could be about, best first."""
    said = set(name_terms(text) + terms(asking))
    wanted = attributes_asked(asking)
    fits: dict[Key, float] = {}
    for subject, attribute in _recorded_keys(standpoint):
        own = name_terms(subject)
        named = bool(own) and own[-1] in said
        asked = attribute in wanted or set(name_terms(attribute)) <= said
        if (named or (asked and said <= {*terms(attribute), *terms(asking)})) and (
            asked or attribute not in _PLACING
        ):
            fits[subject, attribute] = (
                len(said.intersection(own)) / len(own) + asked + (attribute in _UNNAMED) / 2
            )
    return sorted(fits, key=lambda key: (-fits[key], key))


def recorded(key: Key, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Return what the standpoint holds for one attribute of one subject."""
    if standpoint.speaker or not (standpoint.view.chain or standpoint.view.belief(*key)):
        return claimed(*key, standpoint, moment)
    # Where nobody narrates, what someone stated is the best guide to what they believe.
    view = standpoint.view.at_their_word()
    if moment:
        return at_moment([believed(one) for one in view.history(*key) if one.value], moment)
    belief = view.belief(*key)
    return believed(belief) if belief else Finding(None)


def detail(asking: str, text: str, standpoint: Standpoint, moment: Moment | None) -> Finding | None:
    """Return the value of the one fact that fits a question, or `None` if no fact is about it."""
    said = set(name_terms(_SET_TO.sub("", text)))
    wanted = attributes_asked(asking)
    lacking = None
    is_of_purpose = asking == "what" and text.endswith((" about", " for"))
    for subject, attribute in () if is_of_purpose else keys_asked(asking, text, standpoint):
        left = said - {*name_terms(subject), *name_terms(attribute)}
        if lacking and (left or attribute != lacking):
            continue  # only a fuller name for the same thing will do: "client demo" for "demo"
        asked = attribute in wanted or set(name_terms(attribute)) <= said | set(terms(asking))
        if (asked and len(left) <= SPARE_WORDS) or not (
            left or (wanted and attribute not in _UNNAMED)
        ):
            found = recorded((subject, attribute), standpoint, moment)
            if found.text or found.reason:
                return found
            lacking = attribute if standpoint.view.chain else None
    return Finding(None) if lacking else None


def _recorded_keys(standpoint: Standpoint) -> list[Key]:
    """Return each subject and attribute that the asker has met."""
    asker = standpoint.asker
    keys = [(fact.subject, fact.attribute) for event in asker.events() for fact in event.facts]
    keys += [(belief.subject, belief.attribute) for belief in asker.beliefs()]
    return list(
        {(fold(subject), fold(name)): (subject, fold(name)) for subject, name in keys}.values()
    )
