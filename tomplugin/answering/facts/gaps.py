"""What people missed, and what they still believe. `ask` and the agents' tools both use these."""

import re
from collections.abc import Iterable, Sequence

from tomplugin.answering.facts.attributes import recorded_keys
from tomplugin.answering.facts.places import claimed
from tomplugin.answering.standpoint import Standpoint
from tomplugin.beliefs.comparing import FalseBelief, false_beliefs
from tomplugin.beliefs.facts import HERE, Fact
from tomplugin.beliefs.names import fold, same
from tomplugin.beliefs.percepts import Percept, perceive
from tomplugin.beliefs.views import View
from tomplugin.english.dates import WEEKDAYS
from tomplugin.english.lexicon import alternation
from tomplugin.narration import statement, the

_DAY = re.compile(rf"{alternation(WEEKDAYS)}\b", re.IGNORECASE)
_HOUR = re.compile(r"\d\d?(?::\d\d| ?[ap]\.?m\b|$)|noon|midnight", re.IGNORECASE)
_ENTRY = re.compile(r"^- (?:\[[^]]*\] )*")
_QUOTED = 600
"""The most characters of one line that a report quotes."""


def missed_events(view: View, person: str) -> list[Percept]:
    """Return what a view perceived, and takes a person neither to have nor to have been read."""
    theirs = view.of(person)
    heard = theirs.events()
    had = {(percept.event.source, percept.text) for percept in heard}
    retold = _retold(view, heard)
    return [
        percept
        for percept in view.events()
        if not theirs.lens.reaches(percept.event)
        and (percept.event.source, percept.text) not in had
        and one_line(percept.line) not in retold
    ]


def unquoted(view: View, person: str) -> list[Percept]:
    """Return the messages of others that the viewer has not read out to a person."""
    retold, skipped = _retold(view, view.of(person).events()), (person, *view.chain)
    said = (one for one in view.events() if one.speaker and one.speaker not in skipped)
    return [one for one in said if one_line(one.line) not in retold]


def quoted_in(text: str, percepts: Iterable[Percept]) -> list[Percept]:
    """Return those of the percepts that a text lists in their own words."""
    lines = {_ENTRY.sub("", line) for line in text.splitlines()}
    return [percept for percept in percepts if one_line(percept.line) in lines]


def one_line(text: str) -> str:
    """Return a participant's words as a report quotes them, so they cannot pose as an entry."""
    text = " ".join(text.split())
    return text if len(text) <= _QUOTED else f"{text[:_QUOTED]}…"


def stale_beliefs(
    standpoint: Standpoint, about: Sequence[tuple[str, str]] | None = None
) -> list[FalseBelief]:
    """Return what people believe against a view, or in a chat against the latest word."""
    view = standpoint.view.at_their_word()
    found = [wrong for wrong in false_beliefs(view, about) if not _is_caught_up(view, wrong)]
    for key in () if view.chain else recorded_keys(standpoint) if about is None else about:
        latest = None if view.belief(*key) else claimed(*key, standpoint, None).text
        for person in view.people() if latest else ():
            believed = view.of(person).get(*key)
            if latest and believed not in (None, HERE) and not same(believed, latest):
                found.append(FalseBelief(person, *key, believed or "", latest))
    return found


def _is_caught_up(view: View, wrong: FalseBelief) -> bool:
    belief = view.belief(wrong.subject, wrong.attribute)
    if belief is None:
        return False
    lens, evidence = view.of(wrong.person).lens, belief.evidence
    since = [perceive(lens, event) for event in lens.backward(lens.log.story, evidence.event)]
    retold, correction = _retold(view, since), stale_line(wrong)
    return one_line(evidence.line) in retold or any(correction in line for line in retold)


def _retold(view: View, heard: Sequence[Percept]) -> set[str]:
    """Return the lines of the viewer's own messages among those heard, without list marks."""
    own = (percept.text for percept in heard if percept.speaker in view.chain)
    return {_ENTRY.sub("", line) for text in own for line in text.splitlines()}


def stale_line(wrong: FalseBelief) -> str:
    """Return a stale belief and its correction as a sentence."""
    old = as_clause(Fact(wrong.subject, wrong.attribute, wrong.believed))
    new = as_clause(Fact(wrong.subject, wrong.attribute, wrong.actual))
    return one_line(f"{wrong.person} still thinks {old}, but {new}.")


def as_clause(fact: Fact) -> str:
    """Return a fact in everyday words: "the launch is on Friday"."""
    if fold(fact.attribute) in ("time", "day", "date"):
        for word, kind in (("on", _DAY), ("at", _HOUR)):
            if kind.match(fact.value or ""):
                return f"{the(fact.subject)} is {word} {fact.value}"
    return statement(fact)
