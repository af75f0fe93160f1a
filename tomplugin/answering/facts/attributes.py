"""Open questions about any recorded attribute: a time, a price, an owner."""

import re
from itertools import pairwise

from tomplugin.answering.facts.places import at_moment, claimed
from tomplugin.answering.facts.values import attribute_terms, attributes_asked
from tomplugin.answering.findings import Finding, believed
from tomplugin.answering.standpoint import SUGGESTIONS, Standpoint
from tomplugin.beliefs.facts import CONTENTS, LABEL, LOCATION
from tomplugin.beliefs.names import fold
from tomplugin.english.lexicon import KNOWN_NOUNS, inflection, participle, stem
from tomplugin.english.terms import name_terms, terms
from tomplugin.english.tokenising import words
from tomplugin.reading.questions.queries import Moment

Key = tuple[str, str]

SPARE_WORDS = 2
"""How many words beyond its subject and attribute a question about a fact may have."""

_SET_TO = re.compile(r" set (?:to|at)$")  # says no more than "is"
_BE = re.compile(r"^(?:is|are|was|were) (?!.* to )| (?:is|are|was|were|be)$", re.I)
_HAS = re.compile(r"\b(?:has|got|doing|is on|on the)\b", re.I)
_PLACING = (LOCATION, CONTENTS, LABEL)
NOW = frozenset(terms("new latest current final agreed supposed"))
"""Words that ask for the value as it stands, which is what every question gets."""
SIDES = {"evil": "evil sus suspicious lying werewolf wolf mafia spy impostor traitor"}
"""Roles that answer for a whole side: a werewolf is suspected."""
_UNNAMED = ("value", "state")
"""Attributes that a question need not name: "what is the code" asks for its value."""


def keys_asked(asking: str, text: str, standpoint: Standpoint) -> list[Key]:
    """Return the subjects and attributes that a question could be about, best first."""
    said = set(name_terms(text) + terms(asking))
    fits: dict[Key, float] = {}
    for subject, attribute in recorded_keys(standpoint):
        own, asked = name_terms(subject), _is_asked(attribute, asking, text)
        names_none = said <= {*terms(attribute), *attribute_terms(attribute), *terms(asking), *NOW}
        if (_names(text, subject) or (asked and names_none)) and (
            asked or attribute not in _PLACING
        ):
            share = len(said.intersection(own)) / (len(own) or 1)
            fits[subject, attribute] = share + asked + (attribute in _UNNAMED) / 2
    return sorted(fits, key=lambda key: (-fits[key], -len(key[0]), key))


def _is_asked(attribute: str, asking: str, text: str) -> bool:
    """Tell whether a question names an attribute, or asks for its kind of value."""
    said = {*name_terms(text), *terms(asking), *map(stem, words(text))}
    if attribute in ("owner", "leader") and asking not in ("who", "whose", ""):
        return set(name_terms(attribute)) <= said
    if attribute == "owner" and asking:
        return bool(_HAS.search(text)) or not said.isdisjoint(attribute_terms(attribute))
    is_named = set(name_terms(attribute)) <= said or not said.isdisjoint(attribute_terms(attribute))
    return is_named or attribute in attributes_asked(asking)


def _names(text: str, subject: str) -> bool:
    """Tell whether a text names a subject. "Board meeting" does not name the "team meeting"."""
    own, said = name_terms(subject), name_terms(text)
    if not own or own[-1] not in said:
        return False
    return set(own) <= set(said) or qualifier(text, own[-1]) in (None, *own, *NOW)


def qualifier(text: str, noun: str) -> str | None:
    """Return the term just before a noun that says which one it is: "board" in "board meeting"."""
    for article, before, word in zip(*(["", "", *words(text)][n:] for n in range(3)), strict=False):
        is_led = article in ("the", "our") or (article == "is" and not may_be_verb(before, text))
        if stem(word) == noun and terms(before) and (is_led or not inflection(before)):
            return terms(before)[0]
    return None


def may_be_verb(word: str, subject: str) -> bool:
    """Tell "start" in "does the show start" from "sprint" in "is the design sprint"."""
    verb = inflection(word)
    if verb is None or word in KNOWN_NOUNS or f"the {word}" in subject:
        return False
    follows_be = verb.form not in ("base", "present") or participle(verb.lemma) == word
    return follows_be or not _BE.search(subject)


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
    said = set(name_terms(_SET_TO.sub("", text))) - NOW
    lacking = None
    is_of_purpose = asking == "what" and text.endswith((" about", " for"))
    keys = [] if is_of_purpose else keys_asked(asking, text, standpoint)
    if rivals := _equally_meant(keys, text):
        names = " or ".join(map(repr, rivals[:SUGGESTIONS]))
        return Finding(None, reason=f"That could be about {names}.")
    for subject, attribute in keys:
        left = said - {*name_terms(subject), *name_terms(attribute), *attribute_terms(attribute)}
        if lacking and (left or attribute != lacking):
            continue  # only a fuller name for the same thing will do: "client demo" for "demo"
        if _is_asked(attribute, asking, text):
            fits = len(left) <= SPARE_WORDS and not _names_another(text, subject, left)
        else:
            fits = not left and _goes_unsaid(attribute, asking)
        if fits:
            found = recorded((subject, attribute), standpoint, moment)
            if found.text or found.reason:
                return found
            lacking = attribute if standpoint.view.chain else None
    return Finding(None) if lacking else _subjects_with(asking, text, standpoint, moment)


def _goes_unsaid(attribute: str, asking: str) -> bool:
    """Tell whether a question that names only a subject can be after this attribute of it."""
    if asking == "who":
        return attribute in ("value", "role")
    return attribute == "value" if attributes_asked(asking) else attribute not in ("wants", "owner")


def _equally_meant(keys: list[Key], text: str) -> list[str]:
    """Return the subjects that a question leaves open: "the price", when two things have one."""
    said = set(name_terms(text))
    alike = [subject for subject, attribute in keys if attribute == keys[0][1]]
    shared = [said.intersection(name_terms(subject)) for subject in alike]
    if not alike or said.issuperset(name_terms(alike[0])):
        return []
    tied = [subject for subject, own in zip(alike, shared, strict=True) if own == shared[0]]
    fullest = set(name_terms(tied[0]))
    return [] if all(fullest.issuperset(name_terms(one)) for one in tied) else tied


def _names_another(text: str, subject: str, left: set[str]) -> bool:
    """Tell whether a subject only qualifies the thing asked about: "launch" in "launch party"."""
    own = name_terms(subject)
    for before, word in pairwise(words(text)):
        follows = qualifier(text, stem(word)) in own or (own[1:] and stem(before) == own[-1])
        if stem(word) in left and follows and not may_be_verb(word, text):
            return True
    return False


def _subjects_with(
    asking: str, text: str, standpoint: Standpoint, moment: Moment | None
) -> Finding | None:
    """Return the subjects that have a value: who is a werewolf, or what Cleo owns."""
    said = set(name_terms(text))
    attribute = "role" if asking == "who" else "owner"
    if attribute == "owner" and not (asking == "what" and _is_asked("owner", "who", text)):
        return None
    said -= {*attribute_terms(attribute), "on"}
    side = set(terms(SIDES.get(" ".join(said), "")))
    keys = (key for key in recorded_keys(standpoint) if key[1] == attribute)
    held = {key[0]: recorded(key, standpoint, moment) for key in keys}
    values = {name: set(name_terms(one.text)) for name, one in held.items() if one.text}
    names = [name for name, value in values.items() if value == said or value & side]
    if not names:
        return None
    evidence = sorted({e.event: e for name in names for e in held[name].evidence}.items())
    listed, last = ", ".join(names), held[names[-1]]
    speakers = {event.speaker for _, event in evidence}
    word = listed if last.word and len(speakers) == 1 else None
    return Finding(listed, tuple(e for _, e in evidence), hearsay=last.hearsay, word=word)


def recorded_keys(standpoint: Standpoint) -> list[Key]:
    """Return each subject and attribute that the asker has met."""
    asker = standpoint.asker
    keys = [(fact.subject, fact.attribute) for event in asker.events() for fact in event.facts]
    keys += [(belief.subject, belief.attribute) for belief in asker.beliefs()]
    return list(
        {(fold(subject), fold(name)): (subject, fold(name)) for subject, name in keys}.values()
    )
