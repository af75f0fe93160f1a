"""Replays the stored lines of a log into a world, and rewinds it when a thread forks."""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from functools import reduce
from itertools import compress
from operator import attrgetter, methodcaller, ne
from typing import Any

from langchain_core.messages import BaseMessage

from tomplugin.agents._log.content import digest
from tomplugin.agents._log.format import Entry, LogSetup, parse
from tomplugin.agents._log.labels import LABEL
from tomplugin.beliefs import records
from tomplugin.beliefs.events import Event, Mark
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.records import FORMAT
from tomplugin.beliefs.world import World
from tomplugin.errors import StorageError
from tomplugin.narration import describe

TRIMMED = (
    "Messages that changed who hears what were trimmed, and the log was not kept. Use "
    "a checkpointer, or pass the whole of a `BeliefState` to the next turn."
)


class Replay:
    """The world and the indexes that a log's lines lead to. One thread at a time may use it."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.entries: list[Entry] = []
        """The entries in order. A line whose id came earlier, from another branch, has none."""
        self.by_id: dict[str, Entry] = {}
        self.versions: defaultdict[str, list[Entry]] = defaultdict(list)
        """For each source, its first entry, then each edit and retraction of it."""
        self.carried: defaultdict[str, list[Entry]] = defaultdict(list)
        """For each message, the entries that its stamp holds."""
        self.turns: defaultdict[str, list[Entry]] = defaultdict(list)
        """For each agent, by matched name, the entries that end its turns."""
        self.setup = LogSetup()
        self.characters = 0
        self._changes: list[Entry] = []
        self._orphans: list[Entry] = []
        self._unchanged: dict[str | None, object] = {}
        self._labels: dict[str | None, object] = {}
        self._origins: list[tuple[str, int]] = []
        self._world = World("default", describe)

    @property
    def moment(self) -> int:
        """How many events the entries hold."""
        return len(self._origins)

    @property
    def world(self) -> World:
        """The world after the last entry. What is recorded on it belongs to the next `add`."""
        # Going back is put off until now, because the same events often come again.
        self._world.truncate(self.moment)
        return self._world

    @property
    def has_gap(self) -> bool:
        """Whether an entry is missing that may have sent someone away."""
        return any(entry.after not in self.by_id for entry in self._orphans)

    def seek(self, lines: list[str]) -> None:
        """Rewind to the last line shared with `lines`, and replay the rest of them."""
        kept = min(len(lines), len(self.lines))
        if lines[:kept] != self.lines[:kept]:
            kept = next(n for n in range(kept) if lines[n] != self.lines[n])
        while self.entries and self.entries[-1].number >= kept:
            self._pop()
        del self.lines[kept:]
        for line in lines[kept:]:
            self.append(line)

    def append(self, line: str) -> None:
        """Replay one stored line."""
        entry = parse(line)
        if entry.id in self.by_id:
            self.lines.append(line)
            return
        events = self._events_of(entry)
        if self._world.log[self.moment : self.moment + len(events)] != events:
            world = self.world
            for event in events:
                world.append(_introducing(event, world))
        self._place(entry, line)

    def add(self, id: str, kind: str, **fields: Any) -> None:
        """Add an entry that holds the events recorded on `world` since the last entry."""
        events = self._world.log[self.moment :]
        dumped = [records.dump(event, self._world.log) for event in events]
        named = [m for e in events for m in (e.position, e.unless, *e.supersedes) if m is not None]
        named += [delta[0] for record in dumped for delta in record.get("like", {}).values()]
        links = {moment: self._origins[moment] for moment in named if moment < self.moment}
        fields |= {"events": dumped, "links": links}
        if self._changes and kind != "setup":
            fields["after"] = self._changes[-1].id
        entry = Entry.model_validate({"format": FORMAT, "id": id, "kind": kind, **fields})
        self._place(entry, entry.line())

    def unread(self, messages: list[BaseMessage], ids: list[str | None]) -> list[BaseMessage]:
        """Return the messages that are new, or have been edited since they were read."""
        known = map(self._unchanged.get, ids)
        unsure = compress(messages, map(ne, known, map(attrgetter("content"), messages)))
        return [one for one in unsure if one.type != "remove" and not self.has_read(one)]

    def relabelled(self, messages: list[BaseMessage], ids: list[str | None]) -> list[BaseMessage]:
        """Return the recorded messages whose name and label have not been accepted as they are."""
        labels = map(methodcaller("get", LABEL), map(attrgetter("additional_kwargs"), messages))
        stated = zip(map(attrgetter("name"), messages), labels, strict=True)
        unsure = compress(messages, map(ne, map(self._labels.get, ids), stated))
        return [one for one in unsure if one.id in self.by_id]

    def accept_label(self, message: BaseMessage) -> None:
        """Take a message's name and label to fit what was recorded, until any changes."""
        self._labels[message.id] = (message.name, deepcopy(message.additional_kwargs.get(LABEL)))

    def refuse(self, id: str, message: str | None) -> None:
        """Drop what a bad message has recorded on `world`, and add an entry that is nobody's."""
        self._world.truncate(self.moment)
        self.add(id, "private", message=message)

    def has_read(self, message: BaseMessage) -> bool:
        """Return whether the log holds this very version of a message."""
        calls = getattr(message, "tool_calls", None)
        version = (message.content, calls) if calls else message.content
        if self._unchanged.get(message.id) == version:
            return True
        digests = [p.digest for p in self.carried.get(message.id or "", ()) if p.digest]
        if not digests or digests[-1] != digest(message):
            return False
        self._unchanged[message.id] = deepcopy(version)
        return True

    def latest(self) -> Iterator[Entry]:
        """Yield the entries of this conversation, newest first."""
        return reversed(self.entries)

    def stamp(self, message: str) -> list[str]:
        """Return the lines that a message became."""
        return [self.lines[entry.number] for entry in self.carried.get(message, ())]

    def standing(self, source: str) -> Entry | None:
        """Return the latest version of a source, unless it was retracted."""
        versions = self.versions.get(source)
        if not versions or any(version.kind == "retract" for version in versions):
            return None
        return versions[-1]

    def answered(self, agent: str) -> int:
        """Return the moment up to which an agent has had its turn."""
        for turn in reversed(self.turns.get(fold(agent), ())):
            if turn.work and self.standing(turn.source):
                last = self.by_id.get(turn.work.answered or "")
                return last.end if last else turn.start
        return 0

    def _indexes(self, entry: Entry) -> list[list[Entry]]:
        indexes = [self.entries, self.versions[entry.source]]
        if entry.message is not None:
            indexes.append(self.carried[entry.message])
        if entry.work and entry.work.answered is not None:
            indexes.append(self.turns[fold(entry.work.agent)])
        if entry.kind in ("narrate", "act", "retract") or _has_departure(entry):
            indexes.append(self._changes)
        return indexes

    def _place(self, entry: Entry, line: str) -> None:
        entry = entry.model_copy(update={"number": len(self.lines), "start": self.moment})
        self.by_id[entry.id] = entry
        for index in self._indexes(entry):
            index.append(entry)
        if entry.after and entry.after not in self.by_id:
            self._orphans.append(entry)
        self.lines.append(line)
        self.characters += len(line)
        self._origins += [(entry.id, number) for number in range(len(entry.events))]
        self._unchanged.pop(entry.message, None)
        if entry.setup:
            self._declare(self.setup.plus(entry.setup))

    def _pop(self) -> None:
        entry = self.entries[-1]
        self.characters -= len(self.lines[entry.number])
        for index in self._indexes(entry):
            index.pop()
        if self._orphans and self._orphans[-1] is entry:
            self._orphans.pop()
        del self.by_id[entry.id], self._origins[entry.start :]
        self._unchanged.pop(entry.message, None)
        self._labels.pop(entry.message, None)
        for table, key in ((self.versions, entry.source), (self.carried, entry.message or "")):
            if not table.get(key):
                table.pop(key, None)
        if entry.setup:
            earlier = (one.setup for one in self.entries if one.setup)
            self._declare(reduce(LogSetup.plus, earlier, LogSetup()))

    def _declare(self, setup: LogSetup) -> None:
        if setup.rules != self.setup.rules:
            events, self._world = self.world.log, World(setup.rules or "default", describe)
            for event in events:
                self._world.append(event)
        self.setup = setup

    def _events_of(self, entry: Entry) -> list[Event]:
        """Return an entry's events, with each moment that they name moved to where it is here."""
        events: list[Event] = []

        def earlier(moment: int) -> Event:
            if events and moment >= events[0].moment:
                return events[moment - events[0].moment]
            id, number = entry.links.get(moment, ("", 0))
            if id not in self.by_id:
                raise StorageError(TRIMMED)
            return self._world.log[self.by_id[id].start + number]

        for data in entry.events:
            events.append(records.load(data, earlier))
        first = events[0].moment if events else 0
        if [event.moment for event in events] != list(range(first, first + len(events))):
            raise StorageError("A line of this conversation's log is damaged.")

        def here(moment: int | None) -> int | None:
            if moment is None:
                return None
            if moment >= first:
                return moment - first + self.moment
            id, number = entry.links.get(moment, ("", 0))
            named = self.by_id.get(id)
            return named.start + number if named and number < len(named.events) else None

        moved = []
        for moment, event in enumerate(events, self.moment):
            position = here(event.position)
            moved.append(
                event._replace(
                    moment=moment,
                    position=moment if position is None else position,
                    unless=here(event.unless),
                    supersedes=tuple(m for m in map(here, event.supersedes) if m is not None),
                )
            )
        return moved


def _has_departure(entry: Entry) -> bool:
    deeds = (event for event in entry.events if "speech" not in event)
    return any(fact[2] is None for event in deeds for fact in event.get("facts", ()))


def _introducing(event: Event, world: World) -> Event:
    """Return an event that introduces its people, if the entry that did so was trimmed away."""
    audience, known = event.audience, world.log.people
    people = audience.open.union(audience.secret, audience.missed, audience.addressed)
    strangers = people.difference(known.values(), (mark.name for mark in event.marks))
    if not strangers:
        return event
    return event._replace(marks=(*(Mark("person", one) for one in sorted(strangers)), *event.marks))
