"""The append-only log, with the indexes that make any view cheap."""

import re
from bisect import insort
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, overload

from tomplugin.beliefs.audiences import Audience
from tomplugin.beliefs.events import NAMING, TRUSTING, Event
from tomplugin.beliefs.facts import LABEL, LOCATION, Fact
from tomplugin.beliefs.grants import Grants
from tomplugin.beliefs.names import fold, look, poses, unnumbered

Key = tuple[str, str]
"""A folded subject and attribute."""


def key_of(fact: Fact) -> Key:
    """Return the key under which a newer fact replaces this one."""
    return fold(fact.subject), fold(fact.attribute)


class Log(Sequence[Event]):
    """The events in the order that they were recorded. Every index is in the story's order."""

    def __init__(self) -> None:
        self._events: list[Event] = []
        self.story: list[Event] = []
        self.seen: dict[Key, list[Event]] = {}
        self.told: dict[Key, list[Event]] = {}
        self.doubted: dict[Key, list[Event]] = {}
        self.reported: dict[Key, list[Event]] = {}
        """For each key, the speech that reports what someone believes of it."""
        self.trusted: dict[tuple[str, str], list[Event]] = {}
        """For a hearer and a speaker, the events that set whether the one trusts the other."""
        self.scans: defaultdict[str, list[Event]] = defaultdict(list)
        self.lapses: defaultdict[str, list[Event]] = defaultdict(list)
        """For each folded subject, the events in which it moved or stopped attending."""
        self.ever_in: defaultdict[str, set[str]] = defaultdict(set)
        """For each folded location, the subjects that were ever seen or said to be there."""
        self.audiences: dict[Audience, list[Event]] = {}
        self.sources: dict[str, list[Event]] = {}
        self.keyed: dict[tuple[str, str], list[Event]] = {}
        """The messages of a source that holds several, by that source and their own keys."""
        self.superseded: dict[int, int] = {}
        """For the moment of each withdrawn event, the moment at which it was withdrawn."""
        self.reworded: dict[str, list[Event]] = {}
        """The edits of each source that some of its audience did not get."""
        self.stashes: set[str] = set()
        """The folded names of the containers that deeds introduced."""
        self._mentions: dict[str, tuple[int, list[Event]]] = {}
        self.quits: defaultdict[str, list[Event]] = defaultdict(list)
        """For each folded channel, the events in which people quit it."""
        self.grants = Grants(self.sources, self.superseded)
        self.people: dict[str, str] = {}
        """Everyone's name, under its folded form."""
        self.numbered: dict[str, list[str]] = {}
        """Under a folded name, the later people whose names look like it."""
        self.renamed: dict[str, list[Event]] = {}
        """Those whom a view may call otherwise, with the events that give their display names."""
        self.arrivals: dict[str, dict[str | None, list[Event]]] = {}
        """For each person, the events in which they joined each channel, or else a place."""
        self.unseen: set[str] = set()
        """Those who were met in private, and have not come anywhere since."""
        self.copies: list[Any] = []
        """Where `naming` caches this log under other names."""
        self.is_replaced = False
        """Something was erased, and another log has taken this one's place."""
        self.ever_missed: set[str] = set()
        self._seen_by_fact: dict[Fact, list[Event]] = {}

    def append(self, event: Event) -> None:
        """Add an event, whose moment must be the length of the log."""
        self._events.append(event)
        for moment in event.supersedes:
            self.superseded[moment] = event.moment
        if event.speech or event.marks or self.grants.changes:
            self.grants.take(event)
        if event.supersedes:
            return
        self.sources.setdefault(event.source, []).append(event)
        timelines = [self.story]
        if (heard := self.audiences.get(event.audience)) is None:
            heard = self.audiences[event.audience] = []
            self.ever_missed |= event.audience.missed
        timelines.append(heard)
        for mark in event.marks:
            if mark.kind == "person":
                self._meet(mark.name, event)
            elif mark.kind in NAMING:
                named = self.renamed.setdefault(mark.name, [])
                timelines += [named] if mark.kind == "name" else []
            elif mark.kind in TRUSTING and mark.value:
                timelines.append(self.trusted.setdefault((mark.name, mark.value), []))
            elif mark.kind == "stash":
                self.stashes.add(fold(mark.name))
            elif mark.kind == "nonmember" and mark.value:
                timelines.append(self.quits[fold(mark.value)])
            elif mark.kind == "rewords":
                self.reworded.setdefault(event.source, []).append(event)
            elif mark.kind == "member" and mark.value:
                self._arrive(mark.name, fold(mark.value), event)
            elif mark.kind == "attention" and mark.value:
                timelines.append(self.lapses[fold(mark.name)])
        if event.speech:
            if event.speech.key:
                self.keyed.setdefault((event.source, event.speech.key), []).append(event)
            readings = (fact for _, facts in event.speech.readings for fact in facts)
            for fact in (*event.facts, *readings):
                other = self.doubted if fact.doubted else self.reported
                timelines.append(self._timeline(self.told if fact.is_claim else other, fact))
        else:
            self._add_sightings(event, timelines)
        if event.position == event.moment:
            for timeline in timelines:
                if not timeline or timeline[-1] is not event:
                    timeline.append(event)
        else:
            for timeline in {id(timeline): timeline for timeline in timelines}.values():
                insort(timeline, event)

    def _meet(self, person: str, event: Event) -> None:
        if fold(person) in self.people:
            return
        self.people[fold(person)] = person
        if (name := unnumbered(person)) != person:
            self.numbered.setdefault(fold(name), []).append(person)
        if name != person or look(name) != fold(name) or poses(name):
            self.renamed.setdefault(person, [])
        if event.speech.private if event.speech else not event.audience.open:
            self.unseen.add(person)

    def _arrive(self, person: str, channel: str | None, event: Event) -> None:
        self.arrivals.setdefault(person, {}).setdefault(channel, []).append(event)
        self.unseen.discard(person)

    def _add_sightings(self, event: Event, timelines: list[list[Event]]) -> None:
        known = self._seen_by_fact
        for fact in event.facts + event.shown:
            if (timeline := known.get(fact)) is None:
                timeline = known[fact] = self._timeline(self.seen, fact)
            timelines.append(timeline)
        for fact in event.facts:
            if fact.attribute == LOCATION:
                timelines.append(self.lapses[key := fold(fact.subject)])
                if fact.value and key in self.people:
                    self._arrive(self.people[key], None, event)
        for name in event.scans:
            timelines.append(self.scans[fold(name)])

    def _timeline(self, index: dict[Key, list[Event]], fact: Fact) -> list[Event]:
        key = key_of(fact)
        if key[1] == LOCATION and fact.value is not None:
            self.ever_in[fold(fact.value)].add(key[0])
        return index.setdefault(key, [])

    def mentions(self, key: str) -> list[Event]:
        """Return the events that name a thing, use it, or show its label or what is in it."""
        count, found = self._mentions.get(key, (0, []))
        if new := self._events[count:]:
            found = sorted([*found, *(event for event in new if _mentions(event, key))])
            self._mentions[key] = count + len(new), found
        return found

    def standing(self, source: str) -> list[Event]:
        """Return the events of a source that have not been withdrawn."""
        events = self.sources.get(source, [])
        return [event for event in events if event.moment not in self.superseded]

    @overload
    def __getitem__(self, moment: int) -> Event: ...
    @overload
    def __getitem__(self, moment: slice) -> list[Event]: ...
    def __getitem__(self, moment: int | slice) -> Event | list[Event]:
        return self._events[moment]

    def __iter__(self) -> Iterator[Event]:
        return iter(self._events)

    def __len__(self) -> int:
        return len(self._events)


def _mentions(event: Event, key: str) -> bool:
    named = [fact.subject for fact in event.facts]
    named += [fact.value for fact in (*event.facts, *event.shown) if fact.value]
    named += [fact.subject for fact in event.shown if fact.attribute == LABEL]
    if key in event.scans or key in map(fold, named):
        return True
    text = event.text.casefold().replace("_", " ")
    return key in text and re.search(rf"(?<!\w){re.escape(key)}(?!\w)", text) is not None
