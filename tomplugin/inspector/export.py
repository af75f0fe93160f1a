"""The data of a page: the events of one view, renumbered, and nothing from outside it."""

from bisect import bisect_left
from collections.abc import Hashable
from itertools import accumulate
from typing import Any, Generic, TypeVar

from tomplugin.beliefs.audiences import Audience
from tomplugin.beliefs.events import TRUSTING, Event
from tomplugin.beliefs.facts import LOCATION, Fact
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.views import View

_Item = TypeVar("_Item", bound=Hashable)


class Table(Generic[_Item]):
    """Numbers things in the order that they are first used, so that each is stored once."""

    def __init__(self) -> None:
        self.numbers: dict[_Item, int] = {}

    def __call__(self, item: _Item) -> int:
        return self.numbers.setdefault(item, len(self.numbers))


def export(view: View) -> dict[str, Any]:
    """Return what `assets/beliefs.js` needs to work out any longer chain at any line."""
    lens, lines = view.lens, view.events()
    events = [event for event in lens.log.story if lens.reaches(event)]
    numbers = {event.moment: number for number, event in enumerate(events)}
    steps = _steps(events, [line.event for line in lines], numbers)
    facts, audiences = Table[Fact](), Table[Audience]()
    viewer = view.chain[0] if view.chain else None
    mentioned: dict[int, list[str]] = {}
    looked_at = {fold(fact.subject) for event in events for fact in event.shown}
    for key in sorted(lens.log.stashes & looked_at):
        for event in lens.log.mentions(key):
            mentioned.setdefault(event.moment, []).append(key)
    records = []
    for event, step in zip(events, steps, strict=True):
        speech = event.speech
        readings = speech.readings if speech and viewer is None else ()
        moved = [fact.subject for fact in event.facts if fact.attribute == LOCATION and not speech]
        dozed = [mark.name for mark in event.marks if mark.kind == "attention" and mark.value]
        shown = [fact for fact in event.shown if lens.notices(event, fold(fact.subject))]
        edits = (
            one.moment
            for one in lens.log.reworded.get(event.source, ())
            if speech and one.origin > event.origin
        )
        unless = next((numbers[one] for one in (event.unless, *edits) if one in numbers), None)
        record = {
            "step": step,
            "audience": audiences(lens.audience(event.audience) or Audience()),
            "text": event.text,
            "facts": [facts(fact) for fact in event.facts_for(viewer)],
            "shown": [facts(fact) for fact in shown],
            "stashes": mentioned.get(event.moment),
            "scans": list(event.scans),
            "lapses": [fold(name) for name in (*moved, *dozed)],
            "speech": speech and {"speaker": speech.speaker, "reported": speech.reported},
            "readings": [[who, list(map(facts, event.facts_for(who)))] for who, _ in readings],
            "trust": [list(mark) for mark in event.marks if mark.kind in TRUSTING],
            "unless": unless,
        }
        records.append({key: value for key, value in record.items() if value not in ([], None)})
    return {
        "viewer": viewer,
        "trust": lens.rules.trust,
        "claimsNest": lens.rules.claims_nest,
        "people": [[person, fold(person)] for person in view.people()],
        "lines": [[line.line, audiences(line.audience)] for line in lines],
        "events": records,
        "facts": [[*map(_key, fact[:3]), *fact[:5]] for fact in facts.numbers],
        "audiences": [[sorted(part) for part in audience] for audience in audiences.numbers],
    }


def _key(name: str | None) -> str | None:
    return None if name is None else fold(name)


def _steps(events: list[Event], ends: list[Event], numbers: dict[int, int]) -> list[int]:
    """Return the line at which each event takes effect. `ends` has each line's last event."""
    steps = []
    for event in events:
        line = bisect_left(ends, event)
        joins_next = line < len(ends) and (event.text or ends[line].source == event.source)
        steps.append(line if joins_next else max(line - 1, 0))
    # What is heard late stands at its original's place, and counts only from when it was heard.
    by_moment = sorted(numbers.items())
    reached = accumulate((steps[number] for _, number in by_moment), max)
    for (_, number), step in list(zip(by_moment, reached, strict=True)):
        if events[number].speech and events[number].unless is not None:
            steps[number] = step
    return steps
