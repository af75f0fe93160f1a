"""Keeps an edit or a retraction from reaching those whom it is not for."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from tomplugin.beliefs.audiences import NOBODY, Audience
from tomplugin.beliefs.events import Event, Mark
from tomplugin.beliefs.facts import LOCATION, Fact
from tomplugin.beliefs.log import Log
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.scene import Scene

if TYPE_CHECKING:
    from tomplugin.beliefs.world import World

_logger = logging.getLogger("tomplugin")


class _Presence(NamedTuple):
    """All that decides what one person perceives."""

    place: str | None
    is_away: bool
    hiding: bool
    attention: bool | None
    slipped_from: tuple[str, ...]
    channels: frozenset[str]


_NOWHERE = _Presence(None, False, False, None, (), NOBODY)


def quitters(log: Log, message: Event) -> frozenset[str]:
    """Return those who got a message as members of its channel, and have since quit it."""
    if message.speech is None or message.speech.channel is None:
        return NOBODY
    quits = log.quits.get(fold(message.speech.channel), ())
    since = (one for one in quits if one > message and one.moment not in log.superseded)
    gone = {mark.name for event in since for mark in event.marks if mark.kind == "nonmember"}
    return (message.audience.apparent | message.audience.addressed) & gone


@contextmanager
def keeping_company(world: "World", old: list[Event]) -> Iterator[None]:
    """Undo what revising some events does to who is with whom now, where an outsider could tell.

    Someone who never perceived a story must not find their company changed by an edit of it.
    """
    perceivers = NOBODY.union(*(event.audience.perceivers for event in old))
    outsiders = frozenset(world.log.people.values()) - perceivers
    if not outsiders or all(event.speech for event in old):
        yield
        return
    before = presences_in(world.scene)
    yield
    after = presences_in(world.scene)
    watched = {fold(before[one].place or "") for one in outsiders} - {""}
    channels = NOBODY.union(*(before[one].channels for one in outsiders))
    for person, now in sorted(after.items()):
        was = before.get(person, _NOWHERE)
        if was[:-1] == now[:-1]:
            continue
        places = (was.place, now.place, *was.slipped_from, *now.slipped_from)
        in_sight = any(fold(place) in watched for place in places if place)
        reachable = (was.is_away, was.attention) != (now.is_away, now.attention)
        if person in outsiders or in_sight or (reachable and was.channels & channels):
            restore_presence(world, person, was, f"{old[0].source}/kept")
            _logger.warning(
                "Revising %r does not move or wake %s now: others, who never perceived it, would "
                "notice. Use `enter` or `leave` for that.",
                old[0].source,
                person,
            )


def presences_in(scene: Scene) -> dict[str, _Presence]:
    """Return what decides whether each person perceives something."""
    return {
        person: _Presence(
            scene.place_of_person(person),
            scene.is_away(person),
            person in scene.hiding,
            scene.inattentive.get(person),
            tuple(sorted(place for place, gone in scene.slipped.items() if person in gone)),
            frozenset(name for name, members in scene.channels.items() if person in members),
        )
        for person in scene.people.values()
    }


def restore_presence(world: "World", person: str, was: _Presence, source: str) -> None:
    """Record, without words, that a person is again as they were."""
    marks = [Mark("slipped", person, place) for place in was.slipped_from]
    if was.hiding:
        marks.append(Mark("hiding", person))
    if was.attention is not None:
        marks.append(Mark("attention", person, "noticed" if was.attention else "unnoticed"))
    fact = Fact(person, LOCATION, was.place, "place" if was.place else None)
    now = len(world.log)
    world.append(Event(now, now, source, "", Audience(), (fact,), marks=tuple(marks)))
