"""The data of a page: the events of one view, renumbered, and nothing from outside it."""

from bisect import bisect_left
from collections.abc import Callable, Hashable
from typing import Any, Generic, NamedTuple, TypeVar

from tomplugin.agents._prompt.render import heading
from tomplugin.beliefs.audiences import Audience
from tomplugin.beliefs.believing import outdates
from tomplugin.beliefs.claims import SIDES
from tomplugin.beliefs.events import TRUSTING, Event
from tomplugin.beliefs.facts import LOCATION, Fact
from tomplugin.beliefs.lens import Lens
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.naming import handle_of
from tomplugin.beliefs.percepts import Percept, perceive
from tomplugin.beliefs.views import View
from tomplugin.tracker import Tracker

_Item = TypeVar("_Item", bound=Hashable)


class Table(Generic[_Item]):
    """Numbers things in the order that they are first used, so that each is stored once."""

    def __init__(self) -> None:
        self.numbers: dict[_Item, int] = {}

    def __call__(self, item: _Item) -> int:
        return self.numbers.setdefault(item, len(self.numbers))


class _Wording(NamedTuple):
    """A line as a prompt has it, in parts, so that the page can isolate each."""

    heading: str
    speaker: str | None
    words: str
    tags: tuple[str, ...]
    """The heading in short, for where room is scarce."""


def export(tracker: Tracker, view: View) -> dict[str, Any]:
    """Return what `assets/beliefs.js` needs to work out any longer chain at any line."""
    lens, lines = view.lens, view.events()
    events = [event for event in lens.log.story if lens.reaches(event)]
    numbers = {event.moment: number for number, event in enumerate(events)}
    covers = [_covers(lens, event, numbers) for event in events]
    rows = _rows(events, [line.event for line in lines], covers)
    steps = _steps(events, rows, covers)
    facts, audiences, wordings = Table[Fact](), Table[Audience](), Table[_Wording]()
    sentences = Table[tuple[str, str]]()
    viewer, people = view.chain[0] if view.chain else None, view.people()
    shown = [
        [fact for fact in event.shown if lens.notices(event, fold(fact.subject))]
        for event in events
    ]
    stashes = _stashes(lens, {fold(fact.subject) for some in shown for fact in some})
    reports = [one for one in events if any(fact.believer for fact in one.reading_of(viewer))]
    reports += [one for one in events if not viewer and one.speech and one.speech.readings]
    records = []
    for number, event in enumerate(events):
        speech = event.speech
        is_narrated = event.text and (speech is None or speech.reported)
        record = {
            "row": rows[number],
            "step": steps[number],
            "unless": covers[number],
            "outdates": [numbers[one.moment] for one in reports if outdates(event, one)],
            "audience": audiences(lens.audience(event.audience) or Audience()),
            "wording": wordings(_wording(view, perceive(lens, event))) if event.text else None,
            "sentence": sentences((event.source, event.text)) if is_narrated else None,
            "shown": [facts(fact) for fact in shown[number]],
            "stashes": stashes.get(event.moment),
            **_content(event, viewer, facts),
        }
        records.append({key: value for key, value in record.items() if value not in ([], None)})
    for person in people:
        handle = handle_of(view, person)
        theirs = view.of(person) if viewer else tracker.view(handle, at=lens.at)
        for event, record in zip(events, records, strict=True):
            own = _own_wording(event, view, theirs)
            if own and wordings(own) != record["wording"]:
                record.setdefault("wordings", []).append([person, wordings(own)])
    listed = []
    for line in lines:
        # Only the host knows of grants.
        audience = line.audience if viewer else _with_grants(lens, line.event, people)
        parent = _parent(view, line)
        above = None if parent is None else rows[numbers[parent.event.moment]]
        listed.append([wordings(_wording(view, line)), audiences(audience), above])
    return {
        "viewer": viewer,
        "trust": lens.rules.trust,
        "claimsNest": lens.rules.claims_nest,
        "sides": {side: roles.split() for side, roles in SIDES.items()},
        "people": [[person, fold(person)] for person in people],
        "lines": listed,
        "events": records,
        "wordings": list(wordings.numbers),
        "facts": [
            [*map(_key, (*fact[:3], fact.believer)), *fact, fact.doubted, fact.confidence < 1]
            for fact in facts.numbers
        ],
        "audiences": [[sorted(part) for part in audience] for audience in audiences.numbers],
    }


def _content(event: Event, viewer: str | None, facts: Callable[[Fact], int]) -> dict[str, Any]:
    """Return what an event states, and what it does to sight and trust."""
    speech = event.speech
    readings = speech.readings if speech and viewer is None else ()
    moved = [fact.subject for fact in event.facts if fact.attribute == LOCATION and not speech]
    dozed = [mark.name for mark in event.marks if mark.kind == "attention" and mark.value]
    return {
        "facts": [facts(fact) for fact in event.reading_of(viewer)],
        "readings": [[reader, list(map(facts, own))] for reader, own in readings],
        "scans": [fold(name) for name in event.scans],
        "lapses": [fold(name) for name in (*moved, *dozed)],
        "trust": [list(mark) for mark in event.marks if mark.kind in TRUSTING],
        "speech": speech
        and {"speaker": speech.speaker, "lie": speech.lie and viewer in (None, speech.speaker)},
    }


def _key(name: str | None) -> str | None:
    return None if name is None else fold(name)


def _stashes(lens: Lens, things: set[str]) -> dict[int, list[str]]:
    """Return the hiding places among some things, under the moments that mention them."""
    mentioned: dict[int, list[str]] = {}
    for key in sorted(lens.log.stashes & things):
        for event in lens.log.mentions(key):
            mentioned.setdefault(event.moment, []).append(key)
    return mentioned


def _with_grants(lens: Lens, event: Event, people: list[str]) -> Audience:
    grants = lens.log.grants
    if not grants.may_touch(event.audience):
        return event.audience
    return grants.audience(event, people, lens.at)


def _parent(view: View, percept: Percept) -> Percept | None:
    parent = view.replied_to(percept)
    return parent if parent and parent.event.position < percept.event.position else None


def _wording(view: View, percept: Percept) -> _Wording:
    speaker = None if percept.reported else percept.speaker
    words = percept.line if percept.reported else percept.line.removeprefix(f"{speaker}: ")
    return _Wording(heading(percept, _parent(view, percept)), speaker, words, _tags(percept))


def _tags(percept: Percept) -> tuple[str, ...]:
    is_briefing = percept.reported and percept.is_speech and percept.speaker is None
    tags = (
        percept.time and f"{percept.time:%a %d %b %H:%M}",
        percept.channel and f"#{percept.channel}",
        "briefing" if is_briefing else percept.private and "private",
    )
    return tuple(tag for tag in tags if tag)


def _own_wording(event: Event, view: View, theirs: View) -> _Wording | None:
    """Return an event as one person has it, if that may differ: in names, watchers or a quote."""
    lens, audience = theirs.lens, event.audience
    is_reply = event.speech and event.speech.reply_to
    may_differ = lens.log is not view.lens.log or audience.secret or audience.missed or is_reply
    if not (may_differ and event.text and lens.reaches(own := lens.log[event.moment])):
        return None
    return _wording(theirs, perceive(lens, own))


def _covers(lens: Lens, event: Event, numbers: dict[int, int]) -> list[int]:
    """Return the events that a view would hold in place of this one."""
    edits = lens.log.reworded.get(event.source, ()) if event.speech else ()
    later = (edit.moment for edit in edits if edit.origin > event.origin)
    return [numbers[moment] for moment in (event.unless, *later) if moment in numbers]


def _rows(events: list[Event], ends: list[Event], covers: list[list[int]]) -> list[int]:
    """Return the line that each event belongs to. `ends` has each line's last event."""
    rows = []
    for number in range(len(events)):
        standing = number
        while covers[standing]:
            standing = covers[standing][0]
        event = events[standing]
        line = bisect_left(ends, event)
        joins_next = line < len(ends) and (event.text or ends[line].source == event.source)
        rows.append(line if joins_next else max(line - 1, 0))
    return rows


def _steps(events: list[Event], rows: list[int], covers: list[list[int]]) -> list[int]:
    """Return the line at which each event takes effect. Speech heard late counts from then."""
    steps, reached = rows[:], 0
    for number in sorted(range(len(events)), key=lambda number: events[number].moment):
        event, reached = events[number], max(reached, rows[number])
        if event.speech and event.unless is not None and covers[number]:
            steps[number] = reached
    return steps
