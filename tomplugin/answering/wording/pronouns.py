"""Whom a sentence is about, by its names, its pronouns and its speaker."""

import re

from tomplugin.answering.facts.subjects import named_in
from tomplugin.answering.standpoint import Passage, Standpoint
from tomplugin.english.lexicon import NAMES
from tomplugin.english.terms import terms

_REACH = 3
"""How many events back a pronoun can point."""
_SPEAKER = re.compile(r"\b(?:i|my|mine)\b", re.I)
_GROUP = re.compile(r"\b(?:we|us|our|let['’]s)\b", re.I)
_HEARER = re.compile(r"\byour?\b", re.I)
_OTHER = re.compile(r"\b(?:he|she|they|him|her|his|them|their)\b", re.I)


def could_be_about(person: str, passage: Passage, standpoint: Standpoint, asked: str) -> bool:
    """Tell whether a sentence can be about the person that the text `asked` opens with."""
    people, text = standpoint.root.people, passage.text
    if not set(terms(person)).isdisjoint(terms(text)):
        return True
    others = set(named_in(text, people)) - set(named_in(asked, people))
    if passage.speaker == person:
        is_of_another = others and _OTHER.search(text)
        return bool(_SPEAKER.search(text) or _GROUP.search(text)) or not is_of_another
    near = [one for one in standpoint.passages if 0 <= passage.position - one.position <= _REACH]
    was_named = any(named_in(one.text, [person]) for one in near)
    if passage.speaker is None:
        if not _OTHER.search(text):
            return not others
        if _is_unlike(person, text):
            return False
        is_last = any(named_in(one.text, [person]) for one in near[-2:])
        nobody_named = not any(named_in(one.text, people) for one in near)
        return is_last or nobody_named or _is_there(person, passage, standpoint)
    spoke = any(one.speaker == person for one in near)
    if _OTHER.search(text) or _HEARER.search(text):
        return was_named or spoke
    return bool(_GROUP.search(text)) or not (others or _SPEAKER.search(text))


def doer(passage: Passage, standpoint: Standpoint) -> str | None:
    """Return who is meant by the "I", "he" or "she" that a sentence opens with, if it is plain."""
    if re.match(r"I\b", passage.text):
        return passage.speaker
    if not re.match(r"S?he ", passage.text, re.I):
        return None
    before = standpoint.passages[: standpoint.passages.index(passage)][-_REACH:]
    named = (named_in(one.text, standpoint.root.people) for one in reversed(before))
    last = next(filter(None, named), [])
    unlike = r"\b(?:he|his)\b" if passage.text[0] in "Ss" else r"\b(?:she|her)\b"
    if len(last) != 1 or _is_unlike(last[0], passage.text) or re.search(unlike, before[-1].text):
        return None
    return last[0] if passage.speaker or _is_there(last[0], passage, standpoint) else None


def _is_unlike(person: str, sentence: str) -> bool:
    """Tell whether a name does not go with the one pronoun that a sentence has."""
    pronouns = [found.lower() for found in _OTHER.findall(sentence)]
    kind = {("he",): "female", ("she",): "male"}.get(tuple(pronouns))
    return kind is not None and person.lower() in NAMES[kind]


def _is_there(person: str, passage: Passage, standpoint: Standpoint) -> bool:
    return person in standpoint.events[passage.position].audience.perceivers
