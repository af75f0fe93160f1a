"""How far back an edit, a retraction or a grant changes a view, so that only that is rebuilt."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from operator import attrgetter

from tomplugin.agents._log.format import Entry
from tomplugin.agents._log.replay import Replay
from tomplugin.beliefs.events import Event
from tomplugin.beliefs.grants import ANYONE
from tomplugin.beliefs.lens import Lens
from tomplugin.beliefs.log import Log
from tomplugin.beliefs.rules import Rules


def untouched(replay: Replay, count: int, hearers: frozenset[str] | None) -> tuple[int, int]:
    """Return how many of the first `count` entries the later ones leave as they were.

    No later event then stands among theirs. Also returns the count of entries up to the last one
    that changed the past, or 0.
    """
    entries, log, kept, last = replay.entries, replay.world.log, count, 0
    number = len(entries)
    while number > kept:
        number -= 1
        entry = entries[number]
        # A grant that the first entries have taken in already has nothing more to change.
        first = _first_changed(replay, log, entry, hearers if number >= count else None)
        if first is not None:
            kept, last = min(kept, first), last or number + 1
    return kept, last


def _first_changed(
    replay: Replay, log: Log, entry: Entry, hearers: frozenset[str] | None
) -> int | None:
    """Return the index of the first entry that an entry changes, if any."""
    moments = list(changed_moments(log, log[entry.start : entry.end], hearers))
    firsts = [bisect_right(replay.entries, min(moments), key=attrgetter("end"))] if moments else []
    if entry.replaces:
        number = replay.by_id.get(entry.replaces, entry).number
        firsts.append(bisect_left(replay.entries, number, key=attrgetter("number")))
    return min(firsts, default=None)


def changed_moments(
    log: Log, events: Iterable[Event], hearers: frozenset[str] | None
) -> Iterator[int]:
    """Yield the earlier moments from which some events change a view that has these hearers."""
    for event in events:
        if event.position != event.moment:
            yield event.position
        for old in map(log.__getitem__, event.supersedes):
            yield old.position
            yield from _regranted(log, old, hearers)
        if event.marks:
            yield from _regranted(log, event, hearers)


def _regranted(log: Log, event: Event, hearers: frozenset[str] | None) -> Iterator[int]:
    """Yield the first moment of each stretch of log that an event opens or closes to hearers."""
    if not (hearers and _is_change(log, event)):
        return
    for kind, name, value in event.marks:
        if kind in ("grant", "revoke") and value and (name in hearers or ANYONE in hearers):
            yield min((one.position for one in log.sources.get(value, ())), default=0)
        elif kind == "public" or (kind in ("history", "nonmember") and name in hearers):
            yield 0


def _is_change(log: Log, event: Event) -> bool:
    changes = log.grants.changes
    number = bisect_left(changes, event.moment)
    return changes[number : number + 1] == [event.moment]


def revoked(log: Log, viewer: str, hearers: frozenset[str], start: int) -> Iterator[range]:
    """Yield, for each grant that ends from `start` on, the moments at which a hearer had it.

    What the viewer's tools found then may quote it.
    """
    changes = log.grants.changes
    for moment in changes[bisect_left(changes, start) :]:
        for kind, name, value in log[moment].marks:
            events = log.sources.get(value or "", ()) if kind == "revoke" else ()
            for event in events if name in hearers or ANYONE in hearers else ():
                perceivers = event.audience.perceivers
                if viewer in perceivers and name not in perceivers:
                    yield range(event.moment, moment + 1)
                    break
        if _may_end_grants(log[moment], hearers):
            yield from _ended(log, viewer, hearers, moment)


def _may_end_grants(change: Event, hearers: frozenset[str]) -> bool:
    """Return whether it retracts a grant, closes a channel or takes a hearer out of one."""
    return bool(change.supersedes) or any(
        (kind == "public" and value is None) or (kind == "nonmember" and name in hearers)
        for kind, name, value in change.marks
    )


def _ended(log: Log, viewer: str, hearers: frozenset[str], moment: int) -> Iterator[range]:
    """Yield the moments at which the hearers had what they lose at this one, if anything."""
    lens = Lens(log, Rules(), (viewer,), moment, hearers=hearers)

    def is_shared(event: Event, change: int) -> bool:
        return lens._replace(at=change + 1).shown(event) is not None

    for audience, events in list(log.audiences.items()):
        if viewer in audience.perceivers and log.grants.may_touch(audience):
            had = (one for one in events if one.text and lens.reaches(one))
            if lost := next((one for one in had if not is_shared(one, moment)), None):
                granted = next((one for one in log.grants.changes if is_shared(lost, one)), 0)
                yield range(max(lost.moment, granted), moment + 1)
