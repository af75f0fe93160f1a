"""Where a thing was put, by the wording of sentences from which the reader took no fact."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from tomplugin.answering.facts.places import at_moment, located, past_locations
from tomplugin.answering.facts.subjects import head, meant, name_match
from tomplugin.answering.findings import Finding
from tomplugin.answering.standpoint import Standpoint
from tomplugin.answering.wording.phrases import current, place_after
from tomplugin.beliefs.events import Event
from tomplugin.beliefs.facts import HERE, LOCATION
from tomplugin.beliefs.percepts import Percept
from tomplugin.english.lexicon import MODIFIERS, NOUNS, TAGS
from tomplugin.english.negation import is_negative
from tomplugin.english.terms import terms
from tomplugin.reading.questions import words as w
from tomplugin.reading.questions.queries import Moment, Where

_RECENT = 200
"""How many events back a sentence that gave no fact can still overrule one that did."""
_UNREAL = re.compile(
    rf"{w.THINK}|{w.SEEK} for|\?|\b(?:want|wish|hope|plan|intend|wonder|pretend|dream|lie)\w*"
    r"|\b(?:if|would|might|will|should|could)\b",
    re.I,
)
_PRONOUN = re.compile(r"\b(?:it|them)\b", re.I)


def where(ask: Where, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Return the recorded location, unless a later sentence that gave no fact names another."""
    found, subjects = located(ask, standpoint, moment), meant(ask.thing, LOCATION, standpoint)
    subject = subjects[0] if subjects else ask.thing
    if subjects[1:] or found.hearsay or standpoint.speaker or ask.by or ask.level == "person":
        return found
    if ask.level == "place":
        is_settled = found.text or moment or standpoint.is_person(subject)
        if is_settled:
            return found
        return _room_of_use(ask, standpoint) or _room_entered(ask, standpoint) or found
    if moment:
        stages = past_locations(ask, subject, standpoint)
        for unread in _placings(ask.thing, standpoint.events):
            if not any(name_match(unread.text or "", stage.text or "") for stage in stages):
                stages.append(unread)
        return at_moment(sorted(stages, key=_when), moment) if stages else found
    if standpoint.is_person(subject):
        return found
    latest = [found, *_placings(ask.thing, standpoint.view.recent(_RECENT))][-1]
    outdated = found.evidence and (found.text or found.gone) and _when(latest) <= _when(found)
    # A sentence that gave no fact and names an earlier location only looks back on it.
    stages = [found] if latest is found else [found, *past_locations(ask, subject, standpoint)]
    known = any(name_match(latest.text or "", stage.text or "") for stage in stages)
    return found if outdated or known else latest


def talked_of(thing: str, standpoint: Standpoint) -> Finding | None:
    """Return the last place that a turn gave for something of which no location is on record."""
    wanted = set(terms(thing))
    for passage in reversed(standpoint.passages):
        is_stated = not (passage.text.endswith("?") or is_negative(passage.text))
        is_on_it = passage.speaker and is_stated and wanted <= passage.terms
        if is_on_it and (place := place_after(thing, passage.text)):
            return standpoint.quote(place, [passage])
    return None


def _room_of_use(ask: Where, standpoint: Standpoint) -> Finding | None:
    """Return the room in which a thing was last seen in use, though never said to be."""
    for event in reversed(standpoint.events):
        if not event.is_speech and head(ask.thing) in terms(event.text):
            then = standpoint.view.until(event)
            rooms = {then.place(person) for person in event.audience.open} - {None, HERE}
            if len(rooms) == 1:
                return Finding(rooms.pop(), (event,), "It was in use there.", "sentences")
    return None


def _room_entered(ask: Where, standpoint: Standpoint) -> Finding | None:
    """Return the room where a thing was left in use, if the chain came there afterwards."""
    root = standpoint.root
    if not standpoint.holder or located(replace(ask, level="container"), root, None).text:
        return None  # what was put away is not in sight
    if (used := _room_of_use(ask, root)) is None:
        return None
    later = (one for one in standpoint.events if one.event > _when(used))
    if any(standpoint.view.until(one).place(standpoint.holder) == used.text for one in later):
        return replace(used, reason=f"It was in use there before {standpoint.holder} came.")
    return None


def _when(found: Finding) -> Event:
    return found.evidence[0].event


def _placings(thing: str, events: Sequence[Percept]) -> Iterator[Finding]:
    """Yield each container that an unread event puts the thing in, in order."""
    noun = head(thing)
    in_focus = False
    for event in events:
        named = noun in terms(event.text)
        meant = named or (in_focus and _PRONOUN.search(event.text))
        understood = any(noun in terms(fact.subject) for fact in event.facts)
        in_focus = named
        if meant and not understood and not (event.is_speech and not event.reported):
            for container in _containers(event.text):
                if noun not in terms(container):
                    yield Finding(container, (event,), source="sentences")


def _containers(sentence: str) -> Iterator[str]:
    """Yield the containers that a sentence puts something in, apart from wishes and denials."""
    for clause in re.split(r"[;:]|,(?= (?:\w+ ){3})", current(sentence)):
        if not (is_negative(clause) or _UNREAL.search(clause)):
            yield from (_plain(found[1]) for found in _into_a_container().finditer(clause))


@cache
def _into_a_container() -> re.Pattern[str]:
    noun = "|".join(sorted(map(re.escape, NOUNS["container"])))
    return re.compile(
        r"\b(?:in|into|inside|within|to) (?:the (?:\w+ ){1,2}of )?(?:the|an?|his|her|their) "
        rf"((?:[\w'-]+,? ){{0,4}}?(?:(?:{noun}) )*(?:{noun}))\b(?!')",
        re.I,
    )


def _plain(phrase: str) -> str:
    """Return the noun and the words that classify it: "worn leather satchel" loses "worn"."""
    *before, noun = phrase.split()
    kept = [noun]
    for word in reversed(before):
        if word in TAGS or word in MODIFIERS["describing"] or re.search(r"(?:ed|ing|'s|,)$", word):
            break
        kept.insert(0, word)
    return " ".join(kept)
