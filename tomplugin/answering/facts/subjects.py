"""Which recorded thing or person a phrase means: "her keys" may be on record as "van keys"."""

import re
from collections import Counter
from collections.abc import Iterable

from tomplugin.answering.standpoint import Standpoint
from tomplugin.beliefs.facts import CONTENTS, LOCATION
from tomplugin.beliefs.names import fold
from tomplugin.english.terms import name_terms, terms


def things(standpoint: Standpoint) -> list[str]:
    """Return every subject and location that the asker has met."""
    asker = standpoint.asker
    facts = [fact for event in asker.events() for fact in event.facts]
    names = [fact.subject for fact in facts]
    names += [fact.value for fact in facts if fact.attribute == LOCATION and fact.value]
    for belief in asker.beliefs():
        names.append(belief.subject)
        names += [belief.value] if belief.attribute == LOCATION and belief.value else []
    return list({fold(name): name for name in names}.values())


def meant(phrase: str, attribute: str, standpoint: Standpoint) -> list[str]:
    """Return the things that fit a phrase best. More than one means that it is ambiguous."""
    if standpoint.asker.belief(phrase, attribute):
        return [phrase]
    if phrase in ("it", "them", "they"):
        return _in_focus(attribute, standpoint)
    if standpoint.is_person(phrase):
        return [standpoint.person(phrase)]
    found = closest(phrase, things(standpoint))
    return [name for name in found if standpoint.asker.belief(name, attribute)] or found


def _in_focus(attribute: str, standpoint: Standpoint) -> list[str]:
    """Return what a bare "it" means: the thing that was moved most, or what holds it."""
    moves = [
        fact
        for event in standpoint.root.events
        for fact in event.facts
        if fact.attribute == LOCATION and fact.kind in ("container", "surface") and fact.value
    ]
    if attribute == CONTENTS:
        counts = Counter(str(fact.value) for fact in moves if fact.kind == "container")
    else:
        counts = Counter(fact.subject for fact in moves)
    return [name for name, count in counts.items() if count == max(counts.values())]


def closest(phrase: str, names: Iterable[str]) -> list[str]:
    """Return the names that say most of what the phrase says, and nothing against it."""
    fits = {name: fit for name in names if (fit := name_match(phrase, name))}
    return [name for name, fit in fits.items() if fit == max(fits.values())]


def name_match(phrase: str, name: str) -> float:
    """Score two names for one thing from 0 to 1. "Red box" and "blue box" score nothing."""
    mine, theirs = name_terms(phrase), name_terms(name)
    if "".join(mine) == "".join(theirs):
        return 1.0 if mine else 0.0
    shorter, longer = sorted((mine, theirs), key=len)
    if not shorter or not set(shorter) <= set(longer):
        return 0.0
    same_head = not _heads(phrase).isdisjoint(_heads(name))
    return len(shorter) / (len(longer) + 1) if same_head else 0.0


def head(name: str) -> str | None:
    """Return the stem of a name's main noun: "jar" for "old jar of honey"."""
    return next(reversed(name_terms(name.partition(" of ")[0])), None)


def _heads(name: str) -> set[str]:
    """Return the nouns that a name can be cut down to: "jar" and "honey" for "jar of honey"."""
    for joint in (" with ", " for ", " from ", " in ", " that ", " which "):
        name = name.partition(joint)[0]
    return {found[-1] for part in name.split(" of ") if (found := name_terms(part))}


def opening_person(text: str, people: list[str]) -> str | None:
    """Return the person whose name a text starts with."""
    named = (one for one in people if re.match(rf"{re.escape(one)}\b", text, re.I))
    return max(named, key=len, default=None)


def named_in(text: str, people: list[str]) -> list[str]:
    """Return the people whom a text names."""
    found = set(terms(text))
    return [one for one in people if found.intersection(terms(one)[-1:])]
