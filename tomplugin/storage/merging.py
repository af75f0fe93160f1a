"""Appends one log to another."""

import re

from tomplugin.beliefs.events import Event
from tomplugin.beliefs.log import Log
from tomplugin.beliefs.names import fold
from tomplugin.errors import InputError
from tomplugin.storage.contents import Contents

_AUTOMATIC = re.compile(r"^#(\d+)(?=\+*$)")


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
    for event in events:
        target.world.append(event)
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
        if event.text and (event.source in log.sources or event.source in target.erased):
            raise InputError(f"Both logs have the id {event.source!r}.")
        for kind, name, value in event.marks:
            channel = {"history": value, "public": name}.get(kind)
            if channel and fold(channel) in target.world.scene.channels:
                raise InputError(
                    f"Both logs have a channel {channel!r}. That one's grants would open this one."
                )
