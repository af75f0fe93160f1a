"""The lens: the one test of whether an event is in a view."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from tomplugin.beliefs import borrowing
from tomplugin.beliefs.audiences import NOBODY, Audience
from tomplugin.beliefs.events import Event
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.grants import ANYONE
from tomplugin.beliefs.log import Log
from tomplugin.beliefs.names import Names
from tomplugin.beliefs.rules import Rules
from tomplugin.beliefs.times import Period, around, instant

_STRETCH = 256
"""After this many events in a row that are out of view, the index of audiences finds the next."""


class Lens(NamedTuple):
    """A chain of people and a moment, through which the log is read."""

    log: Log
    rules: Rules
    chain: tuple[str, ...]
    at: int
    """Only events recorded before this moment count."""
    end: tuple[int, int] | None = None
    """Only events that come before this position and moment in the story count."""
    hearers: frozenset[str] = NOBODY
    """Only events that all of these perceived or were addressed by count."""
    common: frozenset[str] = NOBODY
    """Only events at which all of these seemed to be present count."""
    at_their_word: bool = False
    addressed: frozenset[str] = NOBODY
    """With `common`: and at which all of these seemed to be present, or were addressed."""
    names: Names | None = None
    """Set if `log` is a copy that has the view's own names for people."""
    period: Period | None = None
    """Only events of this period count."""

    def shown(self, event: Event) -> Audience | None:
        """Return an event's audience as this lens shows it, with granted hearers as addressed."""
        if self.hearers and self.log.grants.changes:
            shown = self.audience(self.log.grants.audience(event, self.hearers, self.at))
            if shown and ANYONE in self.hearers:
                return shown._replace(addressed=shown.addressed - {ANYONE})
            return shown
        return self.audience(event.audience)

    def facts(self, event: Event) -> tuple[Fact, ...]:
        """Return the facts of an event in view, as the viewer understood them."""
        return self.tellable(event, event.facts_for(self.chain[0] if self.chain else None))

    def tellable(self, event: Event, facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
        """Return an event's facts, less those that would bring the hearers words from outside.

        A message was read in the context of its own audience, which a grant does not come with.
        """
        if not (self.hearers and facts and self.log.grants.changes):
            return facts
        if self.audience(event.audience) is not None:
            return facts

        def is_grounded(fact: Fact) -> bool:
            earlier = islice(self.before(event).backward(self.log.story), borrowing.CONTEXT)
            return not borrowing.absent(borrowing.borrowed(fact, event), earlier)

        return tuple(filter(is_grounded, facts))

    def audience(self, audience: Audience) -> Audience | None:
        """Return an audience as this lens shows it, or `None` if its events are not in view."""
        if self.common and not self.common <= audience.apparent:
            return None
        if self.addressed and not self.addressed <= audience.apparent | audience.addressed:
            return None
        if not self.hearers:
            return audience.through(self.chain)
        own = audience.through(self.chain[:1])
        if own is None or not self.hearers <= own.open | own.secret | own.addressed:
            return None
        if own.secret:
            secret = frozenset(
                watcher
                for watcher in own.secret
                if watcher in self.chain[:1]
                or all(one == watcher or (one, watcher) in own.aware for one in self.hearers)
            )
            aware = frozenset(pair for pair in own.aware if (own.open | secret).issuperset(pair))
            own = own._replace(secret=secret, aware=aware)
        return own.through(self.chain[1:])

    def reaches(self, event: Event) -> bool:
        """Return whether the chain perceived an event that stands at this moment."""
        if event.moment >= self.at or self.log.superseded.get(event.moment, self.at) < self.at:
            return False
        if self.period and not self.period.holds(event):
            return False
        if self.hearers or self.common:
            return self.shown(event) is not None
        return event.audience.reaches(self.chain)

    def holds(self, event: Event) -> bool:
        """Return whether an event is in view: perceived, and not covered by another that is."""
        if not self.reaches(event):
            return False
        if self.log.reworded and event.speech:
            edits = self.log.reworded.get(event.source, ())
            if any(edit.origin > event.origin and self.reaches(edit) for edit in edits):
                return False
        unless = event.unless
        return unless is None or unless >= self.at or not self.reaches(self.log[unless])

    def backward(self, timeline: Sequence[Event], after: Event | None = None) -> Iterator[Event]:
        """Yield the events of a timeline that are in view, newest first, back to `after`."""
        start = 0 if after is None else bisect_right(timeline, after)
        people, stop = frozenset(self.chain), self._stop(timeline)
        stretch = max(_STRETCH, 4 * len(self.log.audiences))
        while stop > start:
            first, found = max(start, stop - stretch), False
            for number in range(stop - 1, first - 1, -1):
                event = timeline[number]
                audience = event.audience
                # A long chain misses most events, so those are ruled out before any call is made.
                may_reach = people <= audience.open or audience.secret or audience.missed
                if may_reach and self.holds(event):
                    found = True
                    yield event
            stop = first if found or first == start else self._skipped(timeline, first)

    def _skipped(self, timeline: Sequence[Event], stop: int) -> int:
        """Return a stop in a timeline, moved back past events whose audiences are out of view."""
        end, latest = timeline[stop][:2], (-1, -1)
        for audience, events in list(self.log.audiences.items()):
            may_be_granted = self.hearers and self.log.grants.may_touch(audience)
            if (may_be_granted or self.audience(audience)) and (n := bisect_left(events, end)):
                latest = max(latest, events[n - 1][:2])
        return bisect_left(timeline, (latest[0], latest[1] + 1), hi=stop)

    def forward(self, timeline: Sequence[Event]) -> list[Event]:
        """Return the events of a timeline that are in view, oldest first."""
        return [event for event in timeline[: self._stop(timeline)] if self.holds(event)]

    def notices(self, event: Event, subject: str) -> bool:
        """Return whether an event's look around shows a thing. A hiding place must be known of."""
        if subject not in self.log.stashes:
            return True
        return self.until(event).first(self.log.mentions(subject)) is not None

    def first(self, timeline: Sequence[Event]) -> Event | None:
        """Return the oldest event of a timeline that is in view."""
        return next(filter(self.holds, islice(timeline, self._stop(timeline))), None)

    def before(self, event: Event) -> "Lens":
        """Return this lens, cut off just before an event."""
        return self._replace(end=(event.position, event.moment))

    def until(self, event: Event) -> "Lens":
        """Return this lens, cut off just after an event."""
        return self._replace(end=(event.position, event.moment + 1))

    def as_of(self, time: datetime) -> "Lens":
        """Return this lens, cut off at a time. What has no time goes with the message before."""
        time = instant(time)
        at = around(self.log, self.at, self.chain[:1], time, inclusive=True).stop
        return self._replace(at=at, period=(self.period or Period())._replace(latest=time))

    def since(self, time: datetime) -> "Lens":
        """Return this lens without what came before a time."""
        time = instant(time)
        start = around(self.log, self.at, self.chain[:1], time).start
        return self._replace(period=(self.period or Period())._replace(earliest=time, start=start))

    def _stop(self, timeline: Sequence[Event]) -> int:
        return len(timeline) if self.end is None else bisect_left(timeline, self.end)
