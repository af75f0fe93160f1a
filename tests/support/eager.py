"""The slow, obvious belief engine: one graph for every chain, updated at every action.

This is SymbolicToM's scheme. It shares no logic with the real engine, only the action types. It
matches names exactly, and leaves out labels, channels, backlogs and edits. A grant makes no belief.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise, product

import networkx as nx

from tomplugin.beliefs.actions import (
    Action,
    Attend,
    Change,
    Container,
    Enter,
    Grant,
    Leave,
    Look,
    Say,
    Trust,
    Witnesses,
)
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.rules import PRESETS

Chain = tuple[str, ...]


@dataclass
class Crowd:
    open: set[str]
    secret: set[str] = field(default_factory=set)
    missed: set[str] = field(default_factory=set)
    aware: set[tuple[str, str]] = field(default_factory=set)

    def perceived_by(self, chain: Chain) -> bool:
        """The chain rule: the rest of the chain, on the event as the first takes it to be."""
        if not chain:
            return True
        me = chain[0]
        if me not in self.open | self.secret:
            return False
        secret = {one for one in self.secret if one == me or (me, one) in self.aware}
        aware = {
            (knower, other)
            for knower, other in self.aware
            if knower == me or knower in secret or (other == me and (me, knower) in self.aware)
        }
        return Crowd(self.open | self.missed, secret, set(), aware).perceived_by(chain[1:])


@dataclass
class Sighting:
    fact: Fact
    gone: bool = False
    lapses: dict[str, set[str]] = field(default_factory=dict)
    """Who has moved or dozed since, and who was there when they first did."""


class Mind:
    """One chain's graph, and what it last saw at first hand."""

    def __init__(self) -> None:
        self.graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
        self.sightings: dict[tuple[str, str], Sighting] = {}
        self.heard_of: set[str | None] = set()

    def get(self, subject: str, attribute: str) -> str | None:
        values = self.graph.succ.get(subject, {})
        return next((value for value, edges in values.items() if attribute in edges), None)

    def put(self, fact: Fact, told: bool = False) -> None:
        if (old := self.get(fact.subject, fact.attribute)) is not None:
            self.graph.remove_edge(fact.subject, old, fact.attribute)
        if fact.value is not None:
            self.graph.add_edge(fact.subject, fact.value, fact.attribute, told=told)
        if not told:
            self.sightings[fact.subject, fact.attribute] = Sighting(fact)

    def inside(self, holder: str) -> list[str]:
        subjects = self.graph.pred.get(holder, {})
        return [subject for subject, edges in subjects.items() if "location" in edges]

    def seen_place(self, subject: str) -> str | None:
        while (seen := self.sightings.get((subject, "location"))) and seen.fact.value:
            subject = seen.fact.value
            if seen.fact.kind == "place":
                return subject
        return None


class Eager:
    def __init__(self, people: Iterable[str], depth: int = 2, rules: str = "default") -> None:
        self.people = list(people)
        self.rules = PRESETS[rules]
        self.depth = depth
        self.past: list[Action] = []
        self.trust: dict[tuple[Chain, str], bool] = {}
        self._start()

    def _start(self) -> None:
        self.minds = {
            chain: Mind()
            for length in range(self.depth + 1)
            for chain in product(self.people, repeat=length)
            if all(first != second for first, second in pairwise(chain))
        }
        self.real = self.minds[()]
        self.rooms: set[str] = set()
        self.open: set[str] = set()
        self.stashes: set[str] = set()
        self.hiding: set[str] = set()
        self.dozing: dict[str, bool] = {}
        self.slipped: set[tuple[str, str]] = set()

    def get(self, chain: Sequence[str], subject: str, attribute: str) -> str | None:
        return self.minds[tuple(one for one, _ in groupby(chain))].get(subject, attribute)

    def place(self, chain: Sequence[str], subject: str) -> str | None:
        found: str | None = subject
        while found is not None and found not in self.rooms:
            found = self.get(chain, found, "location")
        return found

    def record(self, actions: Iterable[Action]) -> None:
        for action in actions:
            getattr(self, f"_{action.action}")(action)
            self.past += [] if isinstance(action, Trust) else [action]

    def _trust(self, action: Trust) -> None:
        """Trust holds for what was said before too, so all is lived through again."""
        crowd = self._crowd(None, [action.by], action.witnesses)
        for chain, speaker in product(self.minds, action.people):
            if chain[-1:] == (action.by,) and crowd.perceived_by(chain):
                self.trust[chain, speaker] = action.trusted
        past, self.past = self.past, []
        self._start()
        self.record(past)

    def _enter(self, action: Enter) -> None:
        room = action.place
        assert room is not None
        self.rooms.add(room)
        movers = []
        for person in action.people:
            old = self.place((), person)
            stays = old == room and not action.secretly
            if not stays or person in self.hiding or person in self.dozing:
                movers.append(person)
            if old and not stays and person not in self.hiding:
                seen = room if action.destination_seen and not action.secretly else None
                going = (person, *action.carrying)
                facts = [Fact(one, "location", seen, "place") for one in going]
                self._show(self._crowd(old, [person]), facts, real=False)
        crowd = self._crowd(None if action.secretly else room, action.people, action.witnesses)
        facts = [Fact(one, "location", room, "place") for one in (*movers, *action.carrying)]
        self._survey(room, crowd, action.people, facts)
        self._moved(movers)
        self.slipped -= {(person, room) for person in movers}
        if action.secretly:
            self.hiding.update(action.people)

    def _leave(self, action: Leave) -> None:
        for person in action.people:
            room = None if person in self.hiding else self.place((), person)
            crowd = self._crowd(None if action.secretly else room, [person], action.witnesses)
            self._show(crowd, [Fact(person, "location", None)])
            if action.secretly and room:
                self.slipped.add((person, room))
            self._moved([person])

    def _attend(self, action: Attend) -> None:
        (person,) = action.people
        room = self.place((), person)
        noticed = action.noticed or self.dozing.get(person, False)
        crowd = self._crowd(room if noticed and person not in self.hiding else None, [person])
        if not action.attentive:
            self._show(crowd, [], lapsed=[person])
            self.dozing[person] = noticed
        else:
            if room:
                self._survey(room, crowd, [person], [])
            self.dozing.pop(person, None)

    def _change(self, action: Change) -> None:
        assert action.by is not None
        room = action.place or self.place((), action.by)
        value = action.value
        facts = [Fact(action.subject, action.attribute, value, None, action.visible)]
        if action.attribute == "location" and value is not None:
            if action.kind == "place" or value in self.rooms:
                self.rooms.add(value)
                facts = [Fact(action.subject, "location", value, "place")]
            elif value not in self.people:
                self._introduce(value)
                facts += [Fact(value, "location", room, "place")] if room else []
        self._show(self._crowd(room, [action.by], action.witnesses), facts)

    def _container(self, action: Container) -> None:
        assert action.by is not None
        room = self.place((), action.by)
        facts = [Fact(action.name, "location", room, "place")] if room else []
        self._introduce(action.name)
        shown, scans = self._sight(action.name) if action.open else ([], [])
        self._show(self._crowd(room, [action.by], action.witnesses), facts, shown, scans)
        (self.open.add if action.open else self.open.discard)(action.name)

    def _introduce(self, container: str) -> None:
        if self.rules.containers_hide and container not in self.real.heard_of:
            self.stashes.add(container)

    def _look(self, action: Look) -> None:
        self._show(Crowd({action.by}), [], *self._sight(action.target))

    def _say(self, action: Say) -> None:
        speaker = action.speaker
        if action.to is None:
            crowd = self._crowd(self.place((), speaker), [speaker], action.witnesses)
        else:
            crowd = self._corrected(Crowd({speaker, *action.to}), [speaker], action.witnesses)
        for copy in set(action.bcc) - crowd.open - crowd.missed:
            crowd.secret.add(copy)
            crowd.aware |= {(speaker, copy), (copy, speaker)}
        for fact in action.facts:
            hearers = [chain for chain in self.minds if chain and crowd.perceived_by(chain)]
            for chain in hearers:
                self.minds[chain].heard_of |= {fact.subject, fact.value}
            for chain in [one for one in hearers if self._believes(one, speaker, fact)]:
                self.minds[chain].put(fact, told=True)

    def _grant(self, action: Grant) -> None:
        """Being allowed to be told changes nobody's mind."""

    def _believes(self, chain: Chain, speaker: str, claim: Fact) -> bool:
        if not self.rules.claims_nest and (len(chain) > 2 or len(set(chain) - {speaker}) > 1):
            return False
        stated = self.trust.get((chain[:-1] if chain[-1] == speaker else chain, speaker))
        if stated is False or (stated is None and self.rules.trust == "trusted_only"):
            return False
        if speaker in chain[:-1]:
            return True
        if chain[-1] == speaker:
            return len(chain) > 1 and self._believes(chain[:-1], speaker, claim)
        mind, hearer = self.minds[chain], chain[-1]
        seen = mind.sightings.get((claim.subject, claim.attribute))
        if (
            self.rules.trust == "always"
            or not seen
            or seen.fact.value in (None, "here", claim.value)
        ):
            return True
        if self.rules.trust == "later_leaver" and not stated:
            return speaker in seen.lapses.get(hearer, ())
        if hearer in seen.lapses or seen.gone:
            return True
        here, there = mind.seen_place(hearer), mind.seen_place(claim.subject)
        if claim.attribute == "location":
            return here != there
        return not seen.fact.visible or there not in (None, here)

    def _crowd(
        self, room: str | None, actors: Sequence[str], witnesses: Witnesses | None = None
    ) -> Crowd:
        crowd = Crowd(set(actors))
        for person in set(self.people) - set(actors):
            if (person, room) in self.slipped:
                crowd.missed.add(person)
            elif room is None or self.real.get(person, "location") != room:
                continue
            elif person not in self.dozing:
                (crowd.secret if person in self.hiding else crowd.open).add(person)
            elif not self.dozing[person] and person not in self.hiding:
                crowd.missed.add(person)
        return self._corrected(crowd, actors, witnesses)

    def _corrected(self, crowd: Crowd, actors: Sequence[str], stated: Witnesses | None) -> Crowd:
        if stated is None:
            return crowd
        if stated.only is not None:
            crowd = Crowd({*actors, *stated.only})
        groups = (crowd.open, crowd.secret, crowd.missed, set[str]())
        stated_groups = (stated.also, stated.secret, stated.missed, stated.without)
        for people, group in zip(stated_groups, groups, strict=True):
            for other in groups:
                other.difference_update(people)
            group.update(people)
        crowd.aware |= set(stated.aware)
        return crowd

    def _sight(self, holder: str) -> tuple[list[Fact], list[str]]:
        facts, scans = [], [holder]
        for thing in set(self.real.inside(holder)) - self.hiding:
            for (subject, attribute), seen in self.real.sightings.items():
                if subject == thing and (attribute == "location" or seen.fact.visible):
                    facts.append(seen.fact)
            if thing not in self.people and (thing in self.open or not self.rules.containers_hide):
                more, deeper = self._sight(thing)
                facts += more
                scans += deeper
        return facts, scans

    def _survey(self, room: str, crowd: Crowd, lookers: Sequence[str], facts: list[Fact]) -> None:
        shown, scans = self._sight(room)
        absent = [person for person, left in self.slipped if left == room and person not in lookers]
        shown += [Fact(person, "location", room, "place") for person in absent]
        self._show(crowd, facts, shown, scans)
        self._show(Crowd(set(lookers)), [], [Fact(one, "location", None) for one in absent])

    def _moved(self, people: Sequence[str]) -> None:
        for person in people:
            self.hiding.discard(person)
            self.dozing.pop(person, None)
        occupied = {self.real.get(person, "location") for person in self.people}
        self.slipped = {(person, room) for person, room in self.slipped if room in occupied}

    def _show(
        self,
        crowd: Crowd,
        facts: Sequence[Fact],
        shown: Sequence[Fact] = (),
        scans: Sequence[str] = (),
        lapsed: Sequence[str] = (),
        real: bool = True,
    ) -> None:
        movers = [fact.subject for fact in facts if fact.attribute == "location"]
        movers = [person for person in (*movers, *lapsed) if person in self.people]
        for chain, mind in self.minds.items():
            if not crowd.perceived_by(chain) or not (chain or real):
                continue
            for person in movers:
                for seen in mind.sightings.values():
                    seen.lapses.setdefault(person, crowd.open | crowd.missed)
            for holder in scans if chain and self.rules.absences_noticed else ():
                for seen in mind.sightings.values():
                    seen.gone |= seen.fact[1:3] == ("location", holder)
                for thing in mind.inside(holder):
                    told = mind.graph[thing][holder]["location"]["told"]
                    if not (told and holder in self.rooms):
                        mind.graph.remove_edge(thing, holder, "location")
            mind.heard_of |= {one.subject for one in facts} | {one.value for one in facts}
            if chain:
                mind.heard_of |= {one.value for one in shown}
                mind.heard_of.update(scans if self.rules.absences_noticed else ())
            unnoticed = self.stashes - mind.heard_of
            noticed = [fact for fact in shown if fact.subject not in unnoticed]
            for fact in (*noticed, *facts) if chain else facts:
                mind.put(fact)
