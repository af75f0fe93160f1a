"""Appends one log to another."""

import logging
import re
from collections.abc import Iterator

from tomplugin.beliefs.audiences import NOBODY, Audience
from tomplugin.beliefs.events import Event, Mark
from tomplugin.beliefs.log import Log
from tomplugin.beliefs.names import fold, same
from tomplugin.beliefs.revising import presences_in, restore_presence
from tomplugin.beliefs.scene import Scene
from tomplugin.beliefs.world import World
from tomplugin.errors import InputError
from tomplugin.narration import listed
from tomplugin.storage.contents import Contents

_AUTOMATIC = re.compile(r"^#(\d+)(?=\+*$)")
_logger = logging.getLogger("tomplugin")


def append(target: Contents, other: Contents) -> None:
    """Add another log's events and attachments after those of `target`, with the same audiences."""
    if other.world.rules != target.world.rules:
        raise InputError("That log has other rules than this one. Open a new log with its rules.")
    offset = len(target.world.log)

    def renamed(id: str) -> str:
        return _AUTOMATIC.sub(lambda found: f"#{int(found[1]) + offset}", id)

    def moved(event: Event) -> Event:
        speech = event.speech
        if speech and speech.reply_to:
            speech = speech._replace(reply_to=renamed(speech.reply_to))
        marks = tuple(
            mark._replace(value=renamed(mark.value))
            if mark.kind in ("grant", "revoke") and mark.value
            else mark
            for mark in event.marks
        )
        return event._replace(
            position=event.position + offset,
            moment=event.moment + offset,
            source=renamed(event.source),
            marks=marks,
            speech=speech,
            unless=None if event.unless is None else event.unless + offset,
            supersedes=tuple(moment + offset for moment in event.supersedes),
        )

    events = list(map(moved, other.world.log))
    _refuse_clashes(target, events, other.world.log)
    before = target.world.scene.copy()
    for event in events:
        target.world.append(event)
    _keep_out(target.world, before)
    target.attachments += [
        one._replace(source=renamed(one.source), moment=one.moment + offset)
        for one in other.attachments
    ]


def _refuse_clashes(target: Contents, events: list[Event], other: Log) -> None:
    log = target.world.log
    for key, name in other.people.items():
        if log.people.get(key, name) != name:
            raise InputError(f"This log has {log.people[key]!r}, and that one has {name!r}.")
    for event in events:
        ids = [mark.value for mark in event.marks if mark.kind == "grant" and mark.value]
        for id in [event.source, *ids] if event.text else ids:
            if id in log.sources or id in target.erased:
                raise InputError(f"Both logs have the id {id!r}.")
    for opening, closed, cause in (
        (other, log, "That one's grants would open this one"),
        (log, other, "This one's grants would open that one"),
    ):
        opened = set(map(fold, _opened(opening)))
        for channel in _channels(closed) if opened else ():
            if fold(channel) in opened:
                raise InputError(f"Both logs have a channel {channel!r}. {cause}.")


def _channels(log: Log) -> Iterator[str]:
    """Yield the channels that have had a member or a message."""
    for event in log:
        if event.speech and event.speech.channel:
            yield event.speech.channel
        yield from (mark.value for mark in event.marks if mark.kind == "member" and mark.value)


def _opened(log: Log) -> Iterator[str]:
    """Yield the channels that were ever public, or gave their history to someone who joined."""
    for event in log:
        for kind, name, value in event.marks:
            if channel := {"history": value, "public": name}.get(kind):
                yield channel


def _keep_out(world: World, before: Scene) -> None:
    """Undo whatever an import did to let people hear, or speak, where they could not before."""
    after, source = world.scene.copy(), f"#{len(world.log)}/kept"
    marks = [Mark("muted", person, "muted") for person in sorted(before.muted - after.muted)]
    for key, members in before.channels.items():
        channel, now = before.channel_names.get(key, key), after.channels.get(key, NOBODY)
        if joined := sorted(now - members):
            marks += [Mark("nonmember", person, channel) for person in joined]
            _logger.warning("Importing does not add %s to %r. Use `join`.", listed(joined), channel)
        if gone := sorted(members - now):
            _logger.warning("The imported log takes %s out of %r.", listed(gone), channel)
    presences = presences_in(after)
    for person, was in presences_in(before).items():
        if _is_let_in(person, before, after) and was[:-1] != presences[person][:-1]:
            restore_presence(world, person, was, source)
            if was.is_away:
                marks.append(Mark("left", person, before.last_place[person]))
            _logger.warning("Importing does not move or wake %s. Use `enter` for that.", person)
    if marks:
        moment = len(world.log)
        world.append(Event(moment, moment, source, "", Audience(), marks=tuple(marks)))


def _is_let_in(person: str, before: Scene, after: Scene) -> bool:
    """Return whether someone may have been brought back, woken, or put among other people."""
    old, new = before.place_of_person(person), after.place_of_person(person)
    if new is None:
        return False
    if person in before.last_place or person in before.inattentive or person in before.hiding:
        return True
    return old is not None and not same(old, new) and fold(new) in before.kinds
