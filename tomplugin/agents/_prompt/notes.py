"""The belief notes of a prompt: what a participant believes, and where they think others differ."""

import json
from collections import Counter, defaultdict
from heapq import nlargest
from itertools import chain, islice
from typing import NamedTuple

from tomplugin.agents._prompt.claims import open_claims, remarks
from tomplugin.agents._prompt.dating import as_of
from tomplugin.beliefs.events import Event
from tomplugin.beliefs.facts import CONTENTS, HERE, LABEL, LOCATION
from tomplugin.beliefs.log import Key, key_of
from tomplugin.beliefs.names import fold, same
from tomplugin.beliefs.views import View
from tomplugin.caching import text_cache
from tomplugin.english.terms import name_terms, terms

BELIEFS = 16
"""The most beliefs that the notes hold."""
_FEWEST = 2
_CLAIMS = 4
"""The most claims that one note holds."""
_CONSIDERED = 48
"""How many of the latest changed beliefs are searched for someone who was left behind."""
_MENTIONS = 1_000
"""How many of the latest statements are searched for the disputed and the latest."""
_NAMED = 24
"""A larger group, if it is the largest, is "everyone else"."""
_CHARACTERS = 120
_TOPIC = 2_000
_SHORT = 40
"""A transcript of fewer lines than this is seldom long enough for a provider to cache."""
_SHARE = 0.06
"""The notes' share of a longer one. No cache can serve them, since they change."""


class _Note(NamedTuple):
    line: str
    is_disputed: bool
    """Someone is thought to hold another value."""


def room_for_notes(lines: int, characters: int) -> int | None:
    """Return how many characters of notes go with a transcript, or `None` for no limit."""
    return None if lines < _SHORT else int(characters * _SHARE)


class BeliefNotes:
    """One view's notes, cached: only the beliefs that new events touch are worked out again."""

    def __init__(self) -> None:
        self._events: list[Event] = []
        self._people: dict[str, int] = {}
        """When each person was first met."""
        self._lines: dict[Key, _Note | None] = {}
        self._mentions: list[Key] = []
        self._places: dict[Key, list[int]] = {}
        """Where each key is among the mentions."""
        self._by_word: defaultdict[str, set[Key]] = defaultdict(set)
        self._counts = [0]
        """How many mentions there were after each event."""

    def follow(self, view: View, start: int) -> None:
        """Drop what came from the moment `start` on, and take in the view's events from there."""
        lens = view.lens
        changed: list[Event] = []
        while self._events and self._events[-1].moment >= start:
            changed.append(self._events.pop())
            self._counts.pop()
        while len(self._mentions) > self._counts[-1]:
            self._places[self._mentions.pop()].pop()
        people = {one: met for one, met in self._people.items() if met < start}
        new = lens.forward(lens.log.story if start == 0 else sorted(lens.log[start:]))
        for event in new:
            changed.append(event)
            self._events.append(event)
            for fact in (*event.shown, *lens.facts(event)):
                if fact.value != HERE:
                    self._mention(key_of(fact))
            self._counts.append(len(self._mentions))
            if audience := lens.shown(event):
                for person in audience.open.difference(people):
                    people[person] = event.moment
        if start == 0 or people.keys() != self._people.keys():
            self._lines.clear()
        self._people = people
        for event in changed:
            if event.speech is None:
                self._lines.clear()
            for key in map(key_of, event.reading_of(view.chain[0])):
                self._lines.pop(key, None)
                if key[1] in (LOCATION, LABEL):  # What containers hold follows from these.
                    self._lines = {k: line for k, line in self._lines.items() if k[1] != CONTENTS}

    def lines(self, view: View, topic: str, room: int | None) -> list[str]:
        """Return a line for each of the most relevant beliefs that fit, the most relevant last.

        First come those that `topic` names, then those that are disputed, and then the latest.
        """
        counts = Counter(reversed(self._mentions[-_MENTIONS:]))
        changed = islice((key for key, count in counts.items() if count > 1), _CONSIDERED)
        disputed = (key for key in changed if (note := self._note(view, key)) and note.is_disputed)
        lines: dict[Key, str] = {}
        for key in chain(self._named(topic), disputed, islice(counts, 25 * BELIEFS)):
            if key in lines or (note := self._note(view, key)) is None:
                continue
            length = sum(map(len, lines.values())) + len(note.line)
            if room is not None and length > room and len(lines) >= _FEWEST:
                break
            lines[key] = note.line
            if len(lines) == BELIEFS:
                break
        return list(lines.values())[::-1]

    def _mention(self, key: Key) -> None:
        if key not in self._places:
            self._places[key] = []
            for word in _terms_of(key)[0]:
                self._by_word[word].add(key)
        self._places[key].append(len(self._mentions))
        self._mentions.append(key)

    def _named(self, topic: str) -> list[Key]:
        """Return the keys that share words with a text: those that share most, then the latest."""
        words = set(terms(topic[:_TOPIC]))
        keys = {key for word in words for key in self._by_word.get(word, ()) if self._places[key]}
        return nlargest(
            BELIEFS, keys, lambda key: (_overlap(_terms_of(key), words), self._places[key][-1])
        )

    def _note(self, view: View, key: Key) -> _Note | None:
        if key not in self._lines:
            self._lines[key] = _with_claims(self._worked_out(view, key), view, key)
        return self._lines[key]

    def _worked_out(self, view: View, key: Key) -> _Note | None:
        belief = view.belief(*key)
        if belief is None or belief.value == HERE:
            return None
        is_person = key[0] in map(fold, self._people)
        others: dict[str | None, list[str]] = {}
        agreeing = []
        for person in sorted(self._people.keys() - set(view.chain)):
            theirs = View(view.lens._replace(chain=(*view.chain, person))).get(*key)
            if same(theirs, belief.value) or theirs == HERE:
                agreeing.append(person)
            else:
                others.setdefault(theirs, []).append(person)
        unaware = others.pop(None, [])
        if belief.value is None and not others:
            return None
        value = "no longer known" if belief.value is None else _quoted(belief.value)
        line = f"- {_quoted(belief.subject)}, {_quoted(belief.attribute)}: {value}"
        # Always, since whether a hearer has missed a newer value is not for them to learn.
        line += f", {as_of(belief.evidence)}." if view.lens.hearers else "."
        if belief.doubtful:
            line += " Doubtful: a later message may have changed it."
        groups = [(f"Believed to be {_quoted(v or '')} by", some) for v, some in others.items()]
        if unaware and not is_person:
            groups.append(("Not known to", unaware))
        crowd = max([agreeing, unaware, *others.values()], key=len)
        if len(crowd) > _NAMED and any(some is crowd for _, some in groups):
            groups = [("Shared by", agreeing), *groups]
            groups.sort(key=lambda group: group[1] is crowd)
        for words, some in groups:
            named = "everyone else" if some is crowd and len(some) > _NAMED else ", ".join(some)
            line += f" {words} {named}." if some else ""
        return _Note(line, bool(others))


def _with_claims(note: _Note | None, view: View, key: Key) -> _Note | None:
    """Return a note with the latest claims about its key, if any of them was not heeded."""
    if not (claims := open_claims(view, key)[-_CLAIMS:]):
        return note
    unknown = f"- {_quoted(claims[-1].subject)}, {_quoted(claims[-1].attribute)}: not known."
    said = (f" {one.speaker} claimed {_quoted(one.value)}{remarks(one)}." for one in claims)
    is_disputed = any(one.contradicts for one in claims) or bool(note and note.is_disputed)
    return _Note((note.line if note else unknown) + "".join(said), is_disputed)


def _overlap(named: tuple[frozenset[str], frozenset[str]], words: set[str]) -> float:
    subject, attribute = named
    if words.isdisjoint(subject):
        return 0
    # Naming the attribute too only breaks ties between subjects.
    return len(subject & words) / len(subject) + (not words.isdisjoint(attribute)) / 10


@text_cache(maxsize=65_536)
def _terms_of(key: Key) -> tuple[frozenset[str], frozenset[str]]:
    return frozenset(name_terms(key[0])), frozenset(terms(key[1]))


def _quoted(text: str) -> str:
    """Return a participant's words as a short quotation, which cannot start a line of its own."""
    text = " ".join(text.split())
    short = text if len(text) <= _CHARACTERS else f"{text[:_CHARACTERS]}…"
    return json.dumps(short, ensure_ascii=False)
