"""What one viewer has of a ledger, kept up to date at the cost of what is new."""

from typing import NamedTuple

from tomplugin.agents.entries import Entry, Work
from tomplugin.agents.items import Item
from tomplugin.agents.ledger import Ledger, Placed
from tomplugin.agents.statement import Statement
from tomplugin.beliefs.names import same
from tomplugin.beliefs.percepts import Percept
from tomplugin.beliefs.views import View


class Summary(NamedTuple):
    """What the items so far come to."""

    other: str | None = None
    """The first other speaker."""
    is_plain: bool = True
    """There is one other speaker at most, and no stated audience or narration."""
    spoken: Percept | None = None
    """The last message from someone else."""
    spoken_at: int = -1
    """When that was new: an edit renews a message, but not a story, whose edit may be hidden."""
    narrated: Percept | None = None
    """The last other thing that the viewer did not do."""
    is_regular: bool = True
    """There is no tool traffic, and no two of the viewer's messages in a row."""


class Sight:
    """The items of a view, in order. With `hearers`, only those that they may all know."""

    view: View

    def __init__(self, viewer: str, hearers: frozenset[str] | None) -> None:
        self.viewer, self.hearers = viewer, hearers
        self.items: list[Item] = []
        self.systems: list[str] = []
        """The source of each system message among the items."""
        self.statement = Statement()
        self._summaries = [Summary()]
        self._placed: list[Placed] = []
        self._rewritten = 0
        """How many entries it took to reach the last one that changed the past."""

    @property
    def summary(self) -> Summary:
        """What the items come to."""
        return self._summaries[-1]

    def follow(self, ledger: Ledger) -> None:
        """Catch up with a ledger that has grown, or has gone back and another way."""
        world = ledger.world
        self.view = world.view(self.viewer)
        if self.hearers:
            self.view = self.view.shared_with(self.hearers)
        kept = min(len(self._placed), len(ledger.placed))
        if self._placed[:kept] != ledger.placed[:kept]:
            kept = next(n for n in range(kept) if self._placed[n] != ledger.placed[n])
        for count, placed in enumerate(ledger.placed[kept:], kept + 1):
            events = world.log[placed.start : placed.end]
            if placed.entry.replaces or any(e.position != e.moment for e in events):
                self._rewritten = max(self._rewritten, count)
        if self._rewritten > kept:
            kept, self._rewritten = 0, min(self._rewritten, len(ledger.placed))

        start, number = (0, -1)
        if kept:
            start, number = ledger.placed[kept - 1].end, ledger.placed[kept - 1].number
        while self.items and self.items[-1].line > number:
            if self.items.pop().entry.kind == "system":
                self.systems.pop()
            self._summaries.pop()
        self._extend(ledger, ledger.placed[kept:], start)
        self.statement.follow(self.view, start)
        self._placed = ledger.placed.copy()

    def _extend(self, ledger: Ledger, new: list[Placed], start: int) -> None:
        found: list[tuple[tuple[int, int, int], int, Entry, Percept | None]] = []
        lines = [placed.number for placed in new for _ in placed.entry.events]
        for percept in self._percepts(ledger, start):
            event = percept.event
            versions = ledger.versions.get(event.source) or new
            order = (event.position, 1, event.moment)
            found.append((order, lines[event.moment - start], versions[-1].entry, percept))
        for placed in new:
            if placed.entry.kind in ("system", "private") and not placed.entry.replaces:
                entry = ledger.standing(placed.entry.id)
                if entry and (entry.kind == "system" or self._may_have(entry.work)):
                    found.append(((placed.start, 0, placed.number), placed.number, entry, None))
        for _, line, entry, seen in sorted(found, key=lambda one: one[0]):
            item = Item(len(self.items), line, self.viewer, entry, seen, self._may_have(entry.work))
            self.items.append(item)
            if entry.kind == "system":
                self.systems.append(entry.source)
            self._summaries.append(self._with(item))

    def _percepts(self, ledger: Ledger, start: int) -> list[Percept]:
        if start == 0:
            return self.view.events()
        events = ledger.world.log[start:]
        count = sum(1 for event in events if event.text and self.view.lens.holds(event))
        return [one for one in self.view.recent(count) if one.event.moment >= start]

    def _may_have(self, work: Work | None) -> bool:
        """Whether this is the viewer's own work, made from nothing that a hearer may not know."""
        if work is None or not same(work.agent, self.viewer):
            return False
        if self.hearers is None:
            return True
        return work.hearers is not None and self.hearers.issubset(work.hearers)

    def _with(self, item: Item) -> Summary:
        summary, percept = self.summary, item.percept
        if item.entry.kind == "system":
            return summary
        repeated = item.is_own and any(one.is_own or not one.percept for one in self.items[-2:-1])
        if repeated or (item.has_work and item.entry.work and item.entry.work.traffic):
            summary = summary._replace(is_regular=False)
        if percept is None or item.entry.role == "assistant":
            return summary
        if percept.reported or percept.private or percept.channel or percept.audience.secret:
            summary = summary._replace(is_plain=False)
        work = item.entry.work
        if percept.speaker == self.viewer or (work and same(work.agent, self.viewer)):
            return summary
        if not percept.is_speech:
            return summary._replace(narrated=percept)
        if percept.speaker is None:
            return summary
        at = percept.event.position if item.entry.kind == "narrate" else percept.event.moment
        if summary.spoken_at <= at:
            summary = summary._replace(spoken=percept, spoken_at=at)
        other = summary.other or percept.speaker
        return summary._replace(other=other, is_plain=summary.is_plain and other == percept.speaker)
