"""Stores an event's long lists as changes to an earlier event's, so that a crowd is listed once."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple, get_args

from pydantic import NonNegativeInt

from tomplugin.beliefs.events import Event
from tomplugin.beliefs.log import Log
from tomplugin.beliefs.names import fold

Part = Literal["open", "addressed", "missed", "shown"]
PARTS: tuple[Part, ...] = get_args(Part)
_LONG = 32
"""A shorter list is stored whole, so the lines of a small group do not depend on each other."""
_RECENT = 64
_CANDIDATES = 4


class Delta(NamedTuple):
    """What turns a list of the event at the moment `base` into the same list of another."""

    base: NonNegativeInt
    dropped: tuple[NonNegativeInt, ...]
    """Places in the old list."""
    added: tuple[tuple[NonNegativeInt, Any], ...]
    """Places in the new list, each with its item."""

    def applied(self, old: Sequence[Any]) -> list[Any]:
        """Return the new list."""
        dropped = set(self.dropped)
        items = [item for place, item in enumerate(old) if place not in dropped]
        for place, item in self.added:
            items.insert(place, item)
        return items


def listed(event: Event, part: str) -> Sequence[Any]:
    """Return one of an event's `PARTS`, in its stored order."""
    return event.shown if part == "shown" else sorted(getattr(event.audience, part))


def deltas(event: Event, log: Log) -> dict[str, Delta]:
    """Return a delta for each long list of an event that an earlier event nearly has."""
    found: dict[str, Delta] = {}
    for part in PARTS:
        if len(own := _unordered(event, part)) < _LONG:
            continue
        wanted = frozenset(own)
        bases = _bases(event, part, log)
        base = min(bases, key=lambda one: len(wanted ^ {*_unordered(one, part)}), default=None)
        if base is None:
            continue
        old, new = listed(base, part), listed(event, part)
        had = set(old)
        dropped = tuple(place for place, item in enumerate(old) if item not in wanted)
        added = tuple((place, item) for place, item in enumerate(new) if item not in had)
        delta = Delta(base.moment, dropped, added)
        if len(dropped) + len(added) < len(new) / 2 and delta.applied(old) == list(new):
            found[part] = delta
    return found


def _unordered(event: Event, part: str) -> Any:
    return event.shown if part == "shown" else getattr(event.audience, part)


def _bases(event: Event, part: str, log: Log) -> Iterator[Event]:
    """Yield earlier events that may have much the same list: in the same setting, or recent."""
    settings = [log.audiences.get(event.audience, []), *(log.scans[fold(s)] for s in event.scans)]
    for timeline in settings[:2]:
        place = bisect_left(timeline, event[:2])
        if place and timeline[place - 1].moment < event.moment:
            yield timeline[place - 1]
    recent = reversed(log[max(event.moment - _RECENT, 0) : event.moment])
    long = (one for one in recent if len(_unordered(one, part)) >= _LONG)
    yield from islice(long, _CANDIDATES)
