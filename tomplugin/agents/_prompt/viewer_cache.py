"""Caches the items of one viewer's prompt, so that a turn renders only what is new."""

from bisect import bisect_left
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from tomplugin.agents._log.cache import CachedConversation
from tomplugin.agents._log.format import Entry, StateWrite, Summary, Work
from tomplugin.agents._log.replay import Replay
from tomplugin.agents._prompt import quoting, rewriting
from tomplugin.agents._prompt.notes import BeliefNotes
from tomplugin.agents._prompt.render import PromptItem
from tomplugin.beliefs import naming
from tomplugin.beliefs.events import Event
from tomplugin.beliefs.names import same
from tomplugin.beliefs.percepts import Percept
from tomplugin.beliefs.views import View


class Speakers(NamedTuple):
    """The speakers and audiences found in a viewer's prompt so far."""

    other: str | None = None
    """The first other speaker."""
    is_plain: bool = True
    """There is one other speaker at most, and no stated audience, time, reply or narration."""
    spoken: Percept | None = None
    """The last message from someone else."""
    spoken_at: int = -1
    """Its moment. An edit makes a message new again, but not a story, whose edit may be hidden."""
    narrated: Percept | None = None
    """The last event, other than speech, that the viewer did not cause."""
    is_regular: bool = True
    """There is no tool traffic, and no two of the viewer's messages in a row."""
    lines: int = 0
    characters: int = 0
    """How many percepts there are, and how long their text is."""
    summaries: tuple[Summary, ...] = ()
    writes: tuple[StateWrite, ...] = ()


class ViewerCache:
    """The items of a view, in order. With `hearers`, only those that they may all know."""

    view: View

    def __init__(self, viewer: str, hearers: frozenset[str] | None, named: bool) -> None:
        self.viewer, self.hearers, self._named = viewer, hearers, named
        self._names: tuple[object, dict[str, str]] = (None, {})
        self.items: list[PromptItem] = []
        """This and the next two lists only grow. Where items are dropped, new lists are made."""
        self.lines: list[PromptItem] = []
        """The items that have a percept."""
        self.systems: list[PromptItem] = []
        self._revoked: list[range] = []
        self.notes = BeliefNotes()
        self._speakers_after = [Speakers()]
        self._entries: list[Entry] = []
        self._rewritten = 0
        """The entries up to the last that changed the past. A fork among them rebuilds all."""

    @property
    def speakers(self) -> Speakers:
        """The speakers and audiences found in all of the items."""
        return self._speakers_after[-1]

    def items_of(self, source: str) -> list[PromptItem]:
        """Return the items of a message or story."""
        found = map(self.item_of, self.view.lens.log.sources.get(source, ()))
        return [item for item in found if item]

    def item_of(self, event: Event) -> PromptItem | None:
        """Return the item of an event, if it has one."""
        number = bisect_left(self.lines, event[:2], key=place_of)
        return next((i for i in self.lines[number : number + 1] if place_of(i) == event[:2]), None)

    def follow(self, replay: Replay) -> None:
        """Update the items after the replay has grown, or has been rewound onto another branch."""
        world = replay.world
        self.view = world.view(self.viewer)
        if self.hearers:
            self.view = self.view.shared_with(self.hearers)
        kept = 0 if self._named and self._rename() else self._common(replay.entries)
        if self._rewritten > kept:
            kept = self._rewritten = 0
        kept, rewritten = rewriting.untouched(replay, kept, self.hearers)
        self._rewritten = max(self._rewritten, rewritten)

        last = replay.entries[kept - 1] if kept else None
        start, number = (last.end, last.number) if last else (0, -1)
        self._drop(number)
        if self.hearers:
            revoked = rewriting.revoked(world.log, self.viewer, self.hearers, start)
            self._revoked = [*(one for one in self._revoked if one.stop <= start), *revoked]
        new = self._entries[kept:] = replay.entries[kept:]
        self._extend(replay, new, start)
        self.notes.follow(self.view, start)

    def _common(self, entries: list[Entry]) -> int:
        """Return how many of a replay's entries are those that the items were made from."""
        old, count = self._entries, min(len(self._entries), len(entries))
        # A replay makes a new object each time it places an entry, so the last stands for all.
        if count and old[count - 1] is not entries[count - 1]:
            return next((n for n in range(count) if old[n] != entries[n]), count)
        return count

    def _drop(self, line: int) -> None:
        """Drop the items that the lines after this one put there."""
        count = len(self.items)
        while count and self.items[count - 1].line > line:
            count -= 1
        if count < len(self.items):
            self.items, self.lines, self.systems = (
                items[: bisect_left(items, count, key=attrgetter("number"))]
                for items in (self.items, self.lines, self.systems)
            )
            del self._speakers_after[count + 1 :]

    def _rename(self) -> bool:
        """Give the view its own names, and return whether any has changed since the last time."""
        self.view = naming.named(self.view)
        (log, old), lens = self._names, self.view.lens
        self._names = (lens.log, lens.names.shown) if lens.names else (None, {})
        return log is not self._names[0] or not old.items() <= self._names[1].items()

    def _extend(self, replay: Replay, new: list[Entry], start: int) -> None:
        found: list[tuple[tuple[int, int, int], int, Entry, Percept | None]] = []
        lines = [entry.number for entry in new for _ in entry.events]
        for percept in self._percepts(replay, start):
            event = percept.event
            versions = replay.versions.get(event.source) or new
            if event.speech and event.source in replay.world.log.reworded:
                # The latest version, with its blocks, may be an edit that this view did not get.
                versions = [one for one in versions if one.start <= event.origin < one.end]
            order = (event.position, 1, event.moment)
            found.append((order, lines[event.moment - start], versions[-1], percept))
        for entry in new:
            if entry.kind in ("system", "private") and not entry.replaces:
                latest = replay.standing(entry.id)
                if latest and (latest.kind == "system" or self._may_have(latest.work, entry)):
                    found.append(((entry.start, 0, entry.number), entry.number, latest, None))
        withdrawn = cache(lambda: list(quoting.withdrawn(self.view.lens, start)))
        for _, line, entry, seen in sorted(found, key=lambda one: one[0]):
            first, work = replay.by_id.get(entry.source, entry), None
            if entry.work and self._may_have(entry.work, first):
                work = entry.work
                if work.traffic:
                    work = quoting.without_quotations(work, first.start, withdrawn())
            viewer, parent = self.view.chain[0], seen and self._parent_of(seen)
            item = PromptItem(len(self.items), line, viewer, entry, seen, work, parent)
            self.items.append(item)
            if seen:
                self.lines.append(item)
            if entry.kind == "system":
                self.systems.append(item)
            self._speakers_after.append(self._with(item))

    def _percepts(self, replay: Replay, start: int) -> list[Percept]:
        if start == 0:
            return self.view.events()
        events = self.view.lens.log[start:]
        count = sum(1 for event in events if event.text and self.view.lens.holds(event))
        return [one for one in self.view.recent(count) if one.event.moment >= start]

    def _parent_of(self, percept: Percept) -> Percept | None:
        parent = self.view.replied_to(percept)
        return parent if parent and parent.event.position < percept.event.position else None

    def _may_have(self, work: Work | None, first: Entry) -> bool:
        """Whether this is the viewer's own work, made from nothing that a hearer may not know."""
        if work is None or not same(work.agent, self.viewer):
            return False
        if self.hearers is None:
            return True
        if any(first.start in moments for moments in self._revoked):
            return False
        return work.hearers is not None and self.hearers.issubset(work.hearers)

    def _with(self, item: PromptItem) -> Speakers:
        found, percept = self.speakers, item.percept
        if item.entry.kind == "system":
            return found
        if percept is not None:
            characters = found.characters + len(percept.line)
            found = found._replace(lines=found.lines + 1, characters=characters)
        if item.work and item.work.writes:
            found = found._replace(writes=found.writes + item.work.writes)
        if item.work and item.work.summary:
            found = found._replace(summaries=(*found.summaries, item.work.summary))
        repeated = item.is_own and any(one.is_own or not one.percept for one in self.items[-2:-1])
        if repeated or (item.work and item.work.traffic):
            found = found._replace(is_regular=False)
        if percept is None or item.entry.role == "assistant":
            return found
        stated = (percept.private, percept.channel, percept.audience.secret, percept.time)
        if percept.reported or item.parent or any(stated):
            found = found._replace(is_plain=False)
        work = item.entry.work
        if percept.speaker == item.viewer or (work and same(work.agent, self.viewer)):
            return found
        if not percept.is_speech:
            return found._replace(narrated=percept)
        if percept.speaker is None:
            return found
        at = percept.event.position if item.entry.kind == "narrate" else percept.event.moment
        if found.spoken_at <= at:
            found = found._replace(spoken=percept, spoken_at=at)
        other = found.other or percept.speaker
        return found._replace(other=other, is_plain=found.is_plain and other == percept.speaker)


def place_of(item: PromptItem) -> tuple[int, int]:
    """Return the position and moment of an item's percept, by which such items are ordered."""
    assert item.percept is not None
    return item.percept.event[:2]


def viewer_cache(
    cached: CachedConversation,
    viewer: str,
    hearers: frozenset[str] | None = None,
    *,
    named: bool = False,
) -> ViewerCache:
    """Return a viewer's cache, brought up to date. With `hearers`, it holds what they all share.

    It calls people by their handles, as the world does, or if `named` as the viewer does.
    """
    key = (viewer, hearers, named and bool(cached.replay.world.log.renamed))
    # Out of the table while it catches up, so that a failure leaves nothing half done there.
    seen: ViewerCache = cached.viewers.pop(key, None) or ViewerCache(*key)
    seen.follow(cached.replay)
    cached.viewers[key] = seen
    return seen
