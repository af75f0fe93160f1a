"""Hearing later what was missed: by reading a backlog, or by being filled in."""

from bisect import bisect_left
from collections.abc import Iterator

from tomplugin.beliefs.actions import CatchUp
from tomplugin.beliefs.audiences import Audience
from tomplugin.beliefs.events import NAMING, Event
from tomplugin.beliefs.stamper import Reread, Stamper


def read_backlog(stamper: Stamper, person: str, since: int) -> None:
    """Give someone who has come back the messages that were addressed to them meanwhile."""
    present = stamper.audience(stamper.scene.place_of_person(person), (person,)).open
    for event in list(_missed(stamper, person, since)):
        if person in event.audience.addressed:
            _repeat(stamper, event, person, present)


def catch_up(stamper: Stamper, action: CatchUp) -> None:
    """Give people what the teller heard said openly, outside any channel, while they were gone."""
    teller, people = stamper.actor(action.by), stamper.actors(action.people)
    place = stamper.scene.place_of_person(teller)
    audience = stamper.audience(place, (teller, *people), action.witnesses)
    stamper.emit(stamper.words(action), audience)
    for person in people:
        for event in list(_missed(stamper, person, stamper.scene.left_at.get(person, 0))):
            public = event.speech and not event.speech.private and not event.speech.channel
            if public and teller in event.audience.open:
                _repeat(stamper, as_told(event, person, stamper.reread), person, audience.open)


def as_told(event: Event, person: str, reread: Reread | None) -> Event:
    """Return speech with the claims that a person who was not addressed can make out in it."""
    if reread is None or event.speech is None or person in event.audience.addressed:
        return event
    return event._replace(facts=reread(person, event), speech=event.speech._replace(readings=()))


def read_again(old: list[Event], new: list[Event]) -> Iterator[Event]:
    """Yield the lines of an edited story for those who read its old lines in a backlog."""
    firsts = {event.moment: event for event in old}
    readers: dict[str, Audience] = {}
    for event in (one for one in old if one.is_repeat):
        if event.unless in firsts:
            for person in event.audience.open & firsts[event.unless].audience.addressed:
                readers.setdefault(person, event.audience)
    given = {(event.unless, one) for event in new if event.is_repeat for one in event.audience.open}
    for person, then in sorted(readers.items()):
        for event in new:
            missed = event.speech and person in event.audience.addressed
            if missed and (event.moment, person) not in given:
                yield _repeated(event, person, then.open)


def _missed(stamper: Stamper, person: str, position: int) -> Iterator[Event]:
    """Yield the speech since a position that has not reached someone in any way."""
    log = stamper.log
    since = log.story[bisect_left(log.story, (position,)) :]
    speech = [event for event in since if event.speech and event.moment not in log.superseded]
    repeated = {event.unless for event in speech if person in event.audience.open}
    for event in speech:
        heard = person in event.audience.perceivers or event.moment in repeated
        if event.unless is None and not heard:
            yield event


def _repeat(stamper: Stamper, event: Event, person: str, present: frozenset[str]) -> None:
    stamper.log.append(_repeated(event, person, present)._replace(moment=len(stamper.log)))


def _repeated(event: Event, person: str, present: frozenset[str]) -> Event:
    """Return an event for one person. Of its first hearers, only those present learn of that."""
    hearers = event.audience.apparent - {person}
    knowing = event.audience.open & present
    audience = Audience(knowing | {person}, missed=hearers - knowing)
    marks = tuple(mark for mark in event.marks if mark.kind in NAMING)
    return event._replace(audience=audience, marks=marks, unless=event.moment)
