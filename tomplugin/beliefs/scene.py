"""The scene: where everyone and everything really is now, folded from the events."""

from collections import defaultdict
from typing import Any

from tomplugin.beliefs.audiences import NOBODY, Audience
from tomplugin.beliefs.events import Event, Mark
from tomplugin.beliefs.facts import CONTENTS, HERE, LOCATION, Fact, Kind
from tomplugin.beliefs.names import fold

Sight = tuple[tuple[Fact, ...], tuple[str, ...]]
"""What a look shows, and the places and containers that it takes in whole."""


class Scene:
    """What is needed to stamp the next event. Places and things are held by their folded names."""

    def __init__(self, containers_hide: bool) -> None:
        self._containers_hide = containers_hide
        self.people: dict[str, str] = {}
        self.whereabouts: dict[str, Fact] = {}
        self.last_place: dict[str, str] = {}
        self.left_at: dict[str, int] = {}
        """The position at which each person last left a place."""
        self.absent: defaultdict[str, dict[str, int]] = defaultdict(dict)
        """For each place, those who left it and have not come back, and when they left."""
        self.hiding: set[str] = set()
        self.muted: set[str] = set()
        self.inattentive: dict[str, bool] = {}
        """Those who perceive nothing around them, and whether the others can tell."""
        self.channels: dict[str, frozenset[str]] = {}
        self.channel_names: dict[str, str] = {}
        self.kinds: dict[str, Kind] = {}
        self.locations: dict[str, Fact] = {}
        self.slipped: defaultdict[str, set[str]] = defaultdict(set)
        """For each place, those who left it unseen."""
        self._occupants: dict[str, set[str]] = {}
        self._held: defaultdict[str, set[str]] = defaultdict(set)
        self._looks: dict[str, dict[str, Fact]] = {}
        self._contents: dict[str, Fact] = {}
        self._revealing: set[tuple[str, str]] = set()
        self._audiences: dict[str, Audience] = {}
        self._sights: dict[str, Sight] = {}

    def copy(self) -> "Scene":
        """Return a scene that goes its own way from here."""
        scene = Scene(self._containers_hide)
        vars(scene).update(_copied(vars(self)))
        return scene

    def apply(self, event: Event) -> None:
        """Bring the scene up to date with one more event."""
        for mark in event.marks:
            if mark.kind == "person":
                self.people.setdefault(fold(mark.name), mark.name)
        if not event.speech:
            for fact in event.facts:
                self._set(fact, event.position)
        for mark in event.marks:
            self._mark(mark)

    def place_of_person(self, person: str) -> str | None:
        """Return the place where a person is."""
        fact = self.whereabouts.get(person)
        return fact.value if fact else None

    def is_away(self, person: str) -> bool:
        """Return whether a person has left, and is at no known place."""
        return person in self.last_place and person not in self.whereabouts

    def place_of(self, name: str) -> str | None:
        """Return the place of a person or thing, through whatever holds it. A place is its own."""
        for _ in range(len(self.locations) + 1):
            key = fold(name)
            if key in self.people:
                return self.place_of_person(self.people[key])
            if self.kinds.get(key) == "place":
                return name
            if (fact := self.locations.get(key)) is None or fact.value is None:
                break
            name = fact.value
        return None

    def default_place(self) -> str:
        """Return where the conversation is: the only place with people in it, or else `HERE`."""
        if len(self._occupants) == 1:
            (occupants,) = self._occupants.values()
            return self.place_of_person(min(occupants)) or HERE
        return HERE

    def audience(self, place: str) -> Audience:
        """Return the audience of something that happens at a place."""
        key = fold(place)
        if (audience := self._audiences.get(key)) is None:
            there = frozenset(self._occupants.get(key, ()))
            if self.hiding or self.inattentive or self.slipped.get(key):
                attentive = there.difference(self.inattentive)
                unnoticed = {one for one in there if self.inattentive.get(one) is False}
                missed = frozenset((unnoticed - self.hiding) | self.slipped[key])
                audience = Audience(attentive - self.hiding, attentive & self.hiding, missed)
            else:
                audience = Audience(there)
            self._audiences[key] = audience
        return audience

    def company(self, place: str) -> list[Fact]:
        """Return who is in plain sight at a place, and what shows on them, in a fixed order."""
        people = sorted(self._occupants.get(fold(place), NOBODY) - self.hiding)
        facts = [self.whereabouts[person] for person in people]
        if self._looks:
            for person in people:
                facts += self._looks_of(fold(person))
        return facts

    def sight(self, name: str) -> Sight:
        """Return the things that show in a place or inside a container, in a fixed order."""
        key = fold(name)
        if (sight := self._sights.get(key)) is None:
            facts, scans = self._looks_of(key), {key: None}
            waiting = [key]
            while waiting:
                holder = waiting.pop()
                if holder in self._contents:
                    facts.append(self._contents[holder])
                for thing in sorted(self._held.get(holder, ())):
                    facts.append(self.locations[thing])
                    facts += self._looks_of(thing)
                    if thing not in scans and self.shows_inside(thing):
                        scans[thing] = None
                        waiting.append(thing)
            sight = tuple(facts), tuple(scans)
            if self.kinds.get(key) == "place":
                self._sights[key] = sight
        return sight

    def shows_inside(self, key: str) -> bool:
        """Return whether what a thing holds can be seen from outside it."""
        kind = self.kinds.get(key)
        if kind == "surface" or (kind == "container" and not self._containers_hide):
            return True
        return ("open", key) in self._revealing or ("transparent", key) in self._revealing

    def _looks_of(self, key: str) -> list[Fact]:
        looks = self._looks.get(key)
        return [looks[attribute] for attribute in sorted(looks)] if looks else []

    def _set(self, fact: Fact, position: int) -> None:
        key, attribute = fold(fact.subject), fold(fact.attribute)
        if attribute == LOCATION:
            if key in self.people:
                self._move_person(self.people[key], fact, position)
            else:
                self._move_thing(key, fact)
        elif attribute == CONTENTS:
            self._contents[key] = fact
            self.kinds.setdefault(key, "container")
            self._forget_sight(key)
        elif fact.visible:
            self._looks.setdefault(key, {})[attribute] = fact
            self._forget_sight(key)
        elif self._looks.get(key, {}).pop(attribute, None):
            self._forget_sight(key)

    def _move_person(self, person: str, fact: Fact, position: int) -> None:
        if (old := self.whereabouts.pop(person, None)) and old.value is not None:
            place = fold(old.value)
            self._occupants[place].discard(person)
            if not self._occupants[place]:
                del self._occupants[place]
                self.slipped.pop(place, None)
            self._audiences.pop(place, None)
            self.last_place[person] = old.value
            self.left_at[person] = self.absent[place][person] = position
        elif fact.value is None:
            self.last_place.setdefault(person, HERE)
        self.hiding.discard(person)
        self.inattentive.pop(person, None)
        if fact.value is not None:
            place = fold(fact.value)
            self.whereabouts[person] = fact
            self.absent[place].pop(person, None)
            self.kinds[place] = "place"
            self._occupants.setdefault(place, set()).add(person)
            if place in self.slipped:
                self.slipped[place].discard(person)
            self._audiences.pop(place, None)

    def _move_thing(self, key: str, fact: Fact) -> None:
        old = self.locations.get(key)
        if old == fact:
            return
        if old and old.value is not None:
            self._forget_sight(key)
            self._held[fold(old.value)].discard(key)
            del self.locations[key]
        if fact.value is not None:
            holder = fold(fact.value)
            self.locations[key] = fact
            self._held[holder].add(key)
            if fact.kind and self.kinds.get(holder) != "place":
                self.kinds[holder] = fact.kind
            self._forget_sight(key)

    def _forget_sight(self, key: str) -> None:
        if self._sights and (place := self.place_of(key)):
            self._sights.pop(fold(place), None)

    def _mark(self, mark: Mark) -> None:
        kind, name, value = mark
        if kind == "member" and value:
            members = self.channels.get(fold(value), NOBODY)
            self.channel_names.setdefault(fold(value), value)
            self.channels[fold(value)] = members | {name}
        elif kind == "nonmember" and value:
            self.channels[fold(value)] = self.channels.get(fold(value), NOBODY) - {name}
        elif kind == "muted":
            (self.muted.add if value else self.muted.discard)(name)
        elif kind in ("open", "transparent"):
            (self._revealing.add if value else self._revealing.discard)((kind, fold(name)))
            self.kinds.setdefault(fold(name), "container")
            self._forget_sight(fold(name))
        elif kind in ("hiding", "slipped", "left", "attention"):
            if kind == "hiding":
                self.hiding.add(name)
            elif kind == "slipped" and value:
                self.last_place[name] = value
                if fold(value) in self._occupants:
                    self.slipped[fold(value)].add(name)
            elif kind == "left" and value:
                self.last_place[name] = value
                self.absent[fold(value)].setdefault(name, 0)
            elif value:
                self.inattentive[name] = value == "noticed"
            else:
                self.inattentive.pop(name, None)
            self._audiences.clear()


def _copied(value: Any) -> Any:
    """Return a copy of nested dicts and sets. All that they hold besides is immutable."""
    if not isinstance(value, dict | set):
        return value
    copy = value.copy()
    if isinstance(copy, dict):
        copy.update({key: _copied(part) for key, part in copy.items()})
    return copy
