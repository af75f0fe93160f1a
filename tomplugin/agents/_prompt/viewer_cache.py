"""Caches the items of one viewer's prompt, so that a turn renders only what is new."""

from typing import NamedTuple

from tomplugin.agents._log.cache import CachedConversation
from tomplugin.agents._log.format import Entry, Summary, Work
from tomplugin.agents._log.replay import Replay
from tomplugin.agents._prompt.notes import BeliefNotes
from tomplugin.agents._prompt.render import PromptItem
from tomplugin.beliefs import naming
from tomplugin.beliefs.names import same
from tomplugin.beliefs.percepts import Percept
from tomplugin.beliefs.views import View


class Speakers(NamedTuple):
    """The speakers and audiences found in a viewer's prompt so far."""

    other: str | None = None
    """The first other speaker."""
    is_plain: bool = True
    """There is one other speaker at most, and no stated audience or narration."""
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


class ViewerCache:
    """The items of a view, in order. With `hearers`, only those that they may all know."""

    view: View

    def __init__(self, viewer: str, hearers: frozenset[str] | None, named: bool) -> None:
        self.viewer, self.hearers, self._named = viewer, hearers, named
        self._names: tuple[object, dict[str, str]] = (None, {})
        self.items: list[PromptItem] = []
        self.systems: list[str] = []
        """The source of each system message among the items."""
        self.notes = BeliefNotes()
        self._speakers_after = [Speakers()]
        self._entries: list[Entry] = []
        self._rewritten = 0
        """The count of entries up to the last edit or retraction. Before it, all is rebuilt."""

    @property
    def speakers(self) -> Speakers:
        """The speakers and audiences found in all of the items."""
        return self._speakers_after[-1]

    def follow(self, replay: Replay) -> None:
        """Update the items after the replay has grown, or has been rewound onto another branch."""
        world = replay.world
        self.view = world.view(self.viewer)
        if self.hearers:
            self.view = self.view.shared_with(self.hearers)
        kept = min(len(self._entries), len(replay.entries))
        if self._named and self._rename():
            kept = 0
        if self._entries[:kept] != replay.entries[:kept]:
            kept = next(n for n in range(kept) if self._entries[n] != replay.entries[n])
        for count, entry in enumerate(replay.entries[kept:], kept + 1):
            events = world.log[entry.start : entry.end]
            if entry.replaces or any(e.position != e.moment for e in events):
                self._rewritten = max(self._rewritten, count)
        if self._rewritten > kept:
            kept, self._rewritten = 0, min(self._rewritten, len(replay.entries))

        last = replay.entries[kept - 1] if kept else None
        start, number = (last.end, last.number) if last else (0, -1)
        while self.items and self.items[-1].line > number:
            if self.items.pop().entry.kind == "system":
                self.systems.pop()
            self._speakers_after.pop()
        self._extend(replay, replay.entries[kept:], start)
        self.notes.follow(self.view, start)
        self._entries = replay.entries.copy()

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
                if latest and (latest.kind == "system" or self._may_have(latest.work)):
                    found.append(((entry.start, 0, entry.number), entry.number, latest, None))
        for _, line, entry, seen in sorted(found, key=lambda one: one[0]):
            work = entry.work if self._may_have(entry.work) else None
            item = PromptItem(len(self.items), line, self.view.chain[0], entry, seen, work)
            self.items.append(item)
            if entry.kind == "system":
                self.systems.append(entry.source)
            self._speakers_after.append(self._with(item))

    def _percepts(self, replay: Replay, start: int) -> list[Percept]:
        if start == 0:
            return self.view.events()
        events = self.view.lens.log[start:]
        count = sum(1 for event in events if event.text and self.view.lens.holds(event))
        return [one for one in self.view.recent(count) if one.event.moment >= start]

    def _may_have(self, work: Work | None) -> bool:
        """Whether this is the viewer's own work, made from nothing that a hearer may not know."""
        if work is None or not same(work.agent, self.viewer):
            return False
        if self.hearers is None:
            return True
        return work.hearers is not None and self.hearers.issubset(work.hearers)

    def _with(self, item: PromptItem) -> Speakers:
        found, percept = self.speakers, item.percept
        if item.entry.kind == "system":
            return found
        if percept is not None:
            characters = found.characters + len(percept.line)
            found = found._replace(lines=found.lines + 1, characters=characters)
        if item.work and item.work.summary:
            found = found._replace(summaries=(*found.summaries, item.work.summary))
        repeated = item.is_own and any(one.is_own or not one.percept for one in self.items[-2:-1])
        if repeated or (item.work and item.work.traffic):
            found = found._replace(is_regular=False)
        if percept is None or item.entry.role == "assistant":
            return found
        if percept.reported or percept.private or percept.channel or percept.audience.secret:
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
