"""Grants: who may be told of an event that they did not perceive."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from tomplugin.beliefs.audiences import Audience
from tomplugin.beliefs.events import Event, Mark
from tomplugin.beliefs.names import fold

_Changes = defaultdict[tuple[str, str], list[tuple[Event, bool]]]
ANYONE = ""
"""As a hearer, someone who may be told only of what is public and barred to nobody."""


class Grants:
    """An index of the marks that give and end grants, which answers for any moment."""

    def __init__(self, sources: Mapping[str, Sequence[Event]], superseded: Mapping[int, int]):
        self.changes: list[int] = []
        """The moments at which any grant changed."""
        self._sources, self._superseded = sources, superseded
        self._of_sources: _Changes = defaultdict(list)
        self._of_channels: _Changes = defaultdict(list)
        self._people: defaultdict[str, set[str]] = defaultdict(set)
        self._opened: set[str] = set()
        self._channels: defaultdict[Audience, set[str]] = defaultdict(set)
        self._touched: set[Audience] = set()
        self._marked: set[int] = set()

    def take(self, event: Event) -> None:
        """Bring the index up to date with one more event."""
        if event.speech and event.speech.channel:
            self._channels[event.audience].add(event.speech.channel)
        if event.source in self._people:
            self._touched.add(event.audience)
        for mark in event.marks:
            if self._mark(mark, event):
                self._marked.add(event.moment)
        if event.moment in self._marked or not self._marked.isdisjoint(event.supersedes):
            self.changes.append(event.moment)

    def may_touch(self, audience: Audience) -> bool:
        """Return whether any event with this audience was ever granted or revoked."""
        channels = map(fold, tuple(self._channels.get(audience, ())))
        return audience in self._touched or not self._opened.isdisjoint(channels)

    def is_public(self, channel: str, at: int) -> bool:
        """Return whether anyone may be told of a channel."""
        return self._last(self._of_channels, fold(channel), ANYONE, at)[1]

    def holders(self, source: str, at: int) -> set[str]:
        """Return the people who were granted a source by its id, and still hold that."""
        people = tuple(self._people.get(source, ()))
        return {one for one in people if self._last(self._of_sources, source, one, at)[1]}

    def audience(self, event: Event, people: Iterable[str], at: int) -> Audience:
        """Return an event's audience, with each of `people` addressed or not as grants say."""
        audience = event.audience
        for person in people:
            if person in audience.open or person in audience.secret:
                continue
            granted = self._granted(event, person, at)
            if granted is not None and granted != (person in audience.addressed):
                audience = audience._replace(addressed=audience.addressed ^ {person})
        return audience

    def _granted(self, event: Event, person: str, at: int) -> bool | None:
        """Return whether a person is granted an event or barred from it, if either."""
        moment, granted = self._last(self._of_sources, event.source, person, at)
        if moment is not None:
            return granted
        if person == ANYONE and self._is_barred(event.source, at):
            return None
        speech = event.speech
        if speech is None or speech.channel is None or speech.private:
            return None
        channel = fold(speech.channel)
        if self._last(self._of_channels, channel, ANYONE, at)[1]:
            return True
        joined, granted = self._last(self._of_channels, channel, person, at)
        return (granted and event.position < (joined or 0)) or None

    def _is_barred(self, source: str, at: int) -> bool:
        people = tuple(self._people.get(source, ()))
        lasts = (self._last(self._of_sources, source, one, at) for one in people)
        return any(moment is not None and not granted for moment, granted in lasts)

    def _last(self, changes: _Changes, what: str, person: str, at: int) -> tuple[int | None, bool]:
        """Return the moment and the effect of the last change that stands at a moment."""
        for event, granted in reversed(changes.get((what, person), ())):
            # An edit withdraws a message's event, and leaves the marks that came with it.
            stands = event.speech or self._superseded.get(event.moment, at) >= at
            if event.moment < at and stands:
                return event.moment, granted
        return None, False

    def _mark(self, mark: Mark, event: Event) -> bool:
        """Index a mark, and return whether it changes a grant."""
        kind, name, value = mark
        if kind in ("grant", "revoke"):
            source = value or event.source
            self._of_sources[source, name].append((event, kind == "grant"))
            self._people[source].add(name)
            self._touched.update(one.audience for one in (event, *self._sources.get(source, ())))
        elif kind == "public":
            self._of_channels[fold(name), ANYONE].append((event, value is not None))
            self._opened.add(fold(name))
        elif kind == "history" and value:
            self._of_channels[fold(value), name].append((event, True))
            self._opened.add(fold(value))
        elif kind == "nonmember" and value and (fold(value), name) in self._of_channels:
            self._of_channels[fold(value), name].append((event, False))
        else:
            return False
        return True
