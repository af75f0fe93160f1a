"""The stamper: settles names and audiences, and writes the events of one source."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime

from tomplugin import limits
from tomplugin.beliefs import names
from tomplugin.beliefs.actions import Action, Witnesses
from tomplugin.beliefs.audiences import NOBODY, Audience
from tomplugin.beliefs.events import Event, Mark, Speech
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.log import Log
from tomplugin.beliefs.rules import Rules
from tomplugin.beliefs.scene import Scene
from tomplugin.beliefs.vocabulary import Vocabulary

Describe = Callable[[Action], str]
"""Puts an action that came without words into a sentence."""
Reread = Callable[[str, Event], tuple[Fact, ...]]
"""Returns what earlier speech claims to a person who is only now told of it."""


class Stamper:
    """Turns the parts of an action into events, and applies each to the log and the scene."""

    __slots__ = (
        "_met",
        "describe",
        "log",
        "names",
        "reread",
        "rules",
        "scene",
        "source",
        "spelled",
        "strict",
        "vocabulary",
    )

    def __init__(
        self, log: Log, scene: Scene, rules: Rules, describe: Describe, source: str, strict: bool
    ) -> None:
        self.log = log
        self.scene = scene
        self.rules = rules
        self.describe = describe
        self.source = source
        self.strict = strict
        self.names: Mapping[str, str] = {}
        """The display names that came with this source, by key."""
        self.spelled: dict[str, str] = {}
        """How the action at hand writes people's names, where their handles differ."""
        self.reread: Reread | None = None
        self.vocabulary: Vocabulary | None = None
        """Set while a reader's actions are recorded."""
        self._met: dict[str, str] = {}

    def actor(self, name: str) -> str:
        """Return a person's own spelling of their name. Someone new is met with the next event."""
        key = names.fold(name)
        if known := self.scene.people.get(key) or self._met.get(key):
            # A reader's spelling is kept only where it may be the first that anyone comes across.
            if known != name.strip() and (self.strict or known in self.log.unseen):
                self.spelled[known] = name.strip()
            return known
        count = len(self.scene.people) + len(self._met) + 1
        limits.enforce("participants", count, limits.PARTICIPANTS)
        self._met[key] = names.checked(name)
        return self._met[key]

    def actors(self, people: tuple[str, ...]) -> list[str]:
        """Return each of several people once."""
        if len(people) == 1:
            return [self.actor(people[0])]
        names.refuse_lookalikes(people)
        return list(dict.fromkeys(map(self.actor, people)))

    def hearers(self, people: Iterable[str]) -> frozenset[str]:
        """Return the people named as an audience. When strict, each must be known already."""
        found = set()
        for name in people:
            key = names.fold(name)
            if self.strict and key not in self.scene.people and key not in self._met:
                raise names.unknown(name, self.scene.people.values())
            found.add(self.actor(name))
        return frozenset(found)

    def words(self, action: Action) -> str:
        """Return the text of an action, or a plain description if it has none."""
        return self.describe(action) if action.text is None else action.text

    def audience(
        self, place: str | None, actors: Iterable[str], witnesses: Witnesses | None = None
    ) -> Audience:
        """Return everyone at a place, with the actors, as corrected by `witnesses`."""
        audience = self.scene.audience(place) if place else Audience()
        if not audience.open.issuperset(actors):
            audience = with_open(audience, frozenset(actors))
        return self.corrected(audience, actors, witnesses) if witnesses else audience

    def corrected(self, audience: Audience, actors: Iterable[str], stated: Witnesses) -> Audience:
        """Return an audience with the stated corrections."""
        if stated.only is not None:
            audience = Audience(self.hearers(stated.only).union(actors))
        audience = with_open(audience, self.hearers(stated.also))
        without, missed = self.hearers(stated.without), self.hearers(stated.missed)
        secret = self.hearers(stated.secret)
        aware = {(self.actor(knower), self.actor(other)) for knower, other in stated.aware}
        return Audience(
            audience.open - without - missed - secret,
            (audience.secret | secret) - without - missed,
            (audience.missed | missed) - without - (secret - missed),
            audience.aware | aware,
            audience.addressed - without,
        )

    def emit(
        self,
        text: str,
        audience: Audience,
        facts: tuple[Fact, ...] = (),
        shown: tuple[Fact, ...] = (),
        scans: tuple[str, ...] = (),
        marks: tuple[Mark, ...] = (),
        speech: Speech | None = None,
        unless: int | None = None,
        time: datetime | None = None,
    ) -> None:
        """Record one event."""
        if self._met:
            marks = (*(Mark("person", name) for name in self._met.values()), *marks)
            self._met.clear()
        if self.names or self.spelled:
            marks += self._naming(audience)
        if not self.rules.absences_noticed:
            scans = ()
        now = len(self.log)
        event = Event(
            now, now, self.source, text, audience, facts, shown, scans, marks, speech, unless
        )
        if time:
            event = event._replace(time=time)
        if self.vocabulary and unless is None:
            for one in self.vocabulary.split(event, self.scene.people):
                self.log.append(one)
        else:
            self.log.append(event)
        self.scene.apply(event)

    def _naming(self, audience: Audience) -> tuple[Mark, ...]:
        there = audience.perceivers | audience.missed | audience.addressed
        marks = [Mark("name", key, name) for key, name in self.names.items()]
        marks += [Mark("spelling", person, name) for person, name in self.spelled.items()]
        return tuple(mark for mark in marks if mark.name in there)

    def as_written(self, people: Iterable[str]) -> tuple[str, ...]:
        """Return people as the action wrote them: a handle's spelling may come from a whisper."""
        return tuple(self.spelled.get(person, person) for person in people)


def with_open(audience: Audience, people: frozenset[str]) -> Audience:
    """Return an audience in which these people, too, perceive openly."""
    if not (audience.secret or audience.missed or audience.addressed):
        return Audience(audience.open | people, NOBODY, NOBODY, audience.aware)
    return Audience(
        audience.open | people,
        audience.secret - people,
        audience.missed - people,
        audience.aware,
        audience.addressed - people,
    )
