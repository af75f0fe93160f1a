"""Whom a reply is for."""

from collections.abc import Iterable
from typing import NamedTuple

from tomplugin.agents._prompt.viewer_cache import ViewerCache
from tomplugin.beliefs.actions import Say, Witnesses
from tomplugin.beliefs.audiences import NOBODY
from tomplugin.beliefs.facts import HERE, LOCATION
from tomplugin.beliefs.grants import ANYONE
from tomplugin.beliefs.names import fold, same
from tomplugin.beliefs.percepts import Percept
from tomplugin.beliefs.world import World
from tomplugin.errors import InputError


class Address(NamedTuple):
    """Where a reply goes: to people by name, to a channel, or else to the agent's place."""

    hearers: tuple[str, ...]
    """Whom the agent takes it to be for, apart from itself."""
    private: bool = False
    channel: str | None = None
    without: tuple[str, ...] = ()
    """Those who are there now, and were not there for the message that it answers."""

    def speech(self, agent: str) -> Say:
        """Return the action, with no words yet, by which an agent speaks to this address."""
        to = self.hearers if self.private else None
        witnesses = Witnesses(without=self.without) if self.without else None
        return Say(speaker=agent, to=to, channel=self.channel, witnesses=witnesses)

    def narrowed(self, world: World, agent: str, reach: frozenset[str]) -> "Address":
        """Return this address without any who have come since it reached just these people."""
        if self.channel and agent not in world.scene.channels.get(fold(self.channel), ()):
            return named((), agent)
        newcomers = sorted(self.reach(world, agent) - reach)
        return self._replace(without=(*self.without, *newcomers))

    def reach(self, world: World, agent: str) -> frozenset[str]:
        """Return all whom speech to this address would now be for."""
        audience = world.audience_of(self.speech(agent))
        return audience.apparent | audience.addressed

    def sharers(self, world: World) -> frozenset[str]:
        """Return all who must be allowed what a shared reply is made from."""
        is_public = self.channel and world.log.grants.is_public(self.channel, len(world.log))
        return frozenset((*self.hearers, ANYONE) if is_public else self.hearers)


def reply_address(seen: ViewerCache, world: World, message: Percept | None) -> Address:
    """Return the open audience, still present, of what an agent is answering."""
    agent = seen.viewer
    if message is None:
        return everyone_present(world, agent)
    audience = message.audience
    if agent in audience.secret:
        # A reply to all would tell them of the blind copy.
        return named(filter(None, [message.speaker]), agent)
    if message.private:
        return named(audience.open - _gone_since(message, seen, world), agent)
    allowed = audience.open | audience.addressed
    if message.channel is None:
        now = everyone_present(world, agent)
        hearers = tuple(person for person in now.hearers if person in allowed)
        newcomers = (person for person in now.hearers if person not in allowed)
        return Address(hearers, without=(*now.without, *newcomers))
    members = world.scene.channels.get(fold(message.channel), frozenset())
    if agent not in members:
        return named((), agent)
    hearers = named(allowed, agent).hearers
    return Address(hearers, channel=message.channel, without=tuple(sorted(members - allowed)))


def everyone_present(world: World, agent: str) -> Address:
    """Return the address of all whom an agent takes to be with it."""
    audience = world.audience_of(Say(speaker=agent))
    there = (audience.apparent | audience.addressed) - {agent}
    known = _last_seen_with(world, agent)
    if known is None:
        return Address(tuple(sorted(there)))
    return Address(tuple(sorted(known - {agent})), without=tuple(sorted(there - known)))


def in_channel(world: World, agent: str, channel: str) -> Address:
    """Return the address of a channel, without those who joined it unknown to the agent."""
    log, key = world.log, fold(channel)
    members = world.scene.channels.get(key, NOBODY)
    if agent not in members:
        raise InputError(f"{agent} is not a member of a channel {channel!r}.")
    joins = (event for joined in log.arrivals.values() for event in joined.get(key, ()))
    changes = sorted([*joins, *log.quits.get(key, ())], key=lambda event: event[:2])
    last = next(world.view(agent).lens.backward(changes))
    gone = {mark.name for mark in last.marks if mark.kind == "nonmember"}
    known = (last.audience.apparent | last.audience.addressed) - gone
    hearers = named(known, agent).hearers
    return Address(hearers, channel=channel, without=tuple(sorted(members - known)))


def _last_seen_with(world: World, agent: str) -> frozenset[str] | None:
    """Return the company of an agent that can be heard, but cannot see who comes and goes."""
    scene, view = world.scene, world.view(agent)
    if scene.is_away(agent) and scene.last_place[agent] == HERE:
        departures = view.lens.backward(world.log.lapses.get(fold(agent), ()))
        return next((event.audience.apparent for event in departures), NOBODY)
    if agent in scene.inattentive and (place := scene.place_of_person(agent)):
        return frozenset(one for one in view.people() if same(view.get(one, LOCATION), place))
    return None


def named(people: Iterable[str], agent: str) -> Address:
    """Return the address of these people alone."""
    return Address(tuple(sorted(set(people) - {agent})), private=True)


def _gone_since(message: Percept, seen: ViewerCache, world: World) -> set[str]:
    """Return those whom the agent has seen go since a message, and not come back."""
    here = world.scene.place_of_person(seen.viewer)
    places: dict[str, str | None] = {}
    for event in seen.view.lens.backward(world.log.story, message.event):
        for fact in () if event.speech else reversed(event.facts):
            if fact.attribute == LOCATION:
                places.setdefault(fact.subject, fact.value)
    return {person for person, place in places.items() if place is None or not same(place, here)}
