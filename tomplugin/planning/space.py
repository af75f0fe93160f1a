"""The states that the search walks: a scene cut down to the beliefs that the goals name.

Places are numbered: 0 is nowhere, then come the rooms, then the containers. A group of people is
a bit mask, and so is a belief: one bit for each value that it may have. An exact space keeps one
bit set, as the belief engine would. A cautious space also keeps whatever value another fair
reading of the rules would give, so a goal met there is met under all of those readings.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from tomplugin.beliefs.names import fold
from tomplugin.planning import steps
from tomplugin.planning.scene import Scene
from tomplugin.planning.task import Goal

UNKNOWN = 1
ANYTHING = -1


class Caution(IntEnum):
    """How many other readings of the rules a space allows for."""

    NONE = 0
    SOME = 1
    """All, but it trusts that those who see a carry begin learn where the carrier goes."""
    FULL = 2


class MoveKind(Enum):
    ENTER = auto()
    LEAVE = auto()
    PUT = auto()
    TAKE = auto()
    CARRY = auto()
    UPDATE = auto()


class Move(NamedTuple):
    """A step, in numbers. `target` is a place, or for an update the number of a state."""

    verb: MoveKind
    person: int
    thing: int
    target: int


class State(NamedTuple):
    """The place of each person and object, and the belief on each track."""

    people: tuple[int, ...]
    things: tuple[int, ...]
    beliefs: tuple[int, ...]


class Slot(NamedTuple):
    """What beliefs are about: where a person is, where an object is, or an object's state."""

    kind: str
    subject: int


@dataclass
class Track:
    """One chain's belief about one slot, with what the goals ask of it."""

    position: int
    slot: Slot
    chain: tuple[str, ...]
    group: int
    wanted: int = ANYTHING
    banned: int = 0
    goals: list[tuple[Goal, int]] = field(default_factory=list)
    """Each goal, with the values that it names."""

    @property
    def witnesses(self) -> int:
        """Those who have to be brought to watch. People always see their own movements."""
        return self.group & ~(1 << self.slot.subject) if self.slot.kind == "person" else self.group


class Space:
    """The start, the legal moves and their effects, for some goals in a scene."""

    def __init__(
        self, scene: Scene, goals: Collection[Goal], caution: Caution = Caution.NONE
    ) -> None:
        task = self.task = scene.task
        self.cautious = bool(caution)
        self._lost = UNKNOWN if caution is Caution.FULL else 0
        self.places = ["", *task.rooms, *task.containers]
        self.rooms = range(1, len(task.rooms) + 1)
        self.room_of = [0, *self.rooms, *map(self.places.index, task.containers.values())]
        self._containers = [
            [c for c in range(len(self.rooms) + 1, len(self.places)) if self.room_of[c] == room]
            for room in (0, *self.rooms)
        ]
        self.in_sight = [
            sum(1 << c for c in (room, *inside) if c == room or scene.shows(self.places[c]))
            for room, inside in enumerate(self._containers)
        ]
        self.visible = sum(self.in_sight[1:])
        named = (g.value for g in goals if g.attribute == "state" and g.value is not None)
        self.states = ["", *dict.fromkeys(named)]
        self.tracks: list[Track] = []
        self.slots: dict[Slot, list[Track]] = {}
        for goal in goals:
            self._follow(goal)
        self.start = State(
            tuple(self.places.index(scene.location(name) or "") for name in task.people),
            tuple(self.places.index(scene.location(name) or "") for name in task.objects),
            tuple(self._believed(scene, track) for track in self.tracks),
        )
        cast = {name for goal in goals for name in (*goal.chain, goal.subject)}
        self._extras = {n for n, name in enumerate(task.people) if name not in cast}
        self.props = {n for n, name in enumerate(task.objects) if name in cast}
        self.spares = {n for n, at in enumerate(self.start.things) if not at} - self.props
        self._bans = [(track.position, track.banned) for track in self.tracks if track.banned]
        self.notices_absence = self.cautious or scene.tracker.world.rules.absences_noticed

    def moves(self, state: State, things: Collection[int]) -> Iterator[Move]:
        """Yield the legal moves that handle only `things`, less those that mirror another."""
        extras_at: set[int] = set()
        actors: dict[int, list[int]] = {}
        for person, room in enumerate(state.people):
            if person in self._extras:
                if room in extras_at:
                    continue
                extras_at.add(room)
            if room:
                actors.setdefault(room, []).append(person)
                yield Move(MoveKind.LEAVE, person, 0, room)
            else:
                for target in self.rooms:
                    yield Move(MoveKind.ENTER, person, 0, target)
        spares_at: set[int] = set()
        for thing in things:
            place = state.things[thing]
            if thing in self.spares:
                if place in spares_at:
                    continue
                spares_at.add(place)
            for room, people in actors.items():
                if not place or self.room_of[place] == room:
                    yield from self._handlings(state, thing, room, people)

    def after(self, state: State, move: Move) -> State | None:
        """Return the state after a legal move, or `None` if it tells what must not be learned."""
        verb, person, thing, target = move
        people, things, beliefs = state.people, state.things, list(state.beliefs)
        room = people[person]
        here = gathered(people, room) if room else 0
        if verb is MoveKind.LEAVE:
            people = _with(people, person, 0)
            self._show(beliefs, Slot("person", person), UNKNOWN, here)
        elif verb is MoveKind.ENTER or verb is MoveKind.CARRY:
            people = _with(people, person, target)
            there = gathered(people, target)
            if verb is MoveKind.CARRY:
                things = _with(things, thing, target)
                self._carry(beliefs, move, here, there)
            self._show(beliefs, Slot("person", person), 1 << target, there)
            self._look_around(State(people, things, state.beliefs), beliefs, target, there)
        elif verb is MoveKind.UPDATE:
            things = _with(things, thing, things[thing] or room)
            self._show(beliefs, Slot("state", thing), 1 << target, here)
            self._show(beliefs, Slot("thing", thing), 1 << things[thing], here, surely=False)
        else:
            things = _with(things, thing, target if verb is MoveKind.PUT else room)
            self._show(beliefs, Slot("thing", thing), 1 << things[thing], here)
        for position, banned in self._bans:
            if beliefs[position] & banned:
                return None
        return State(people, things, tuple(beliefs))

    def solves(self, moves: list[Move]) -> bool:
        """Return whether `moves` are legal from the start, and meet every goal."""
        state: State | None = self.start
        for move in moves:
            if state is None or not self._legal(state, move):
                return False
            state = self.after(state, move)
        return state is not None and not any(
            state.beliefs[track.position] & ~track.wanted for track in self.tracks
        )

    def step(self, move: Move) -> steps.Step:
        """Return a move by its names."""
        person = self.task.people[move.person]
        if move.verb is MoveKind.ENTER:
            return steps.EnterRoom(person=person, room=self.places[move.target])
        if move.verb is MoveKind.LEAVE:
            return steps.LeaveRoom(person=person, room=self.places[move.target])
        thing = self.task.objects[move.thing]
        if move.verb is MoveKind.UPDATE:
            state = self.states[move.target]
            return steps.UpdateObjectState(person=person, object=thing, state=state)
        place = self.places[move.target]
        if move.verb is MoveKind.CARRY:
            return steps.MoveObjectRoom(person=person, object=thing, room=place)
        if move.verb is MoveKind.PUT:
            return steps.MoveObjectContainer(person=person, object=thing, container=place)
        return steps.LeaveContainer(person=person, object=thing, container=place)

    def _follow(self, goal: Goal) -> None:
        if goal.subject in self.task.people:
            slot = Slot("person", self.task.people.index(goal.subject))
        else:
            kind = "state" if goal.attribute == "state" else "thing"
            slot = Slot(kind, self.task.objects.index(goal.subject))
        self._track(slot, ())
        track = self._track(slot, goal.chain)
        values = self._values(goal)
        track.goals.append((goal, values))
        if goal.never:
            track.banned |= values
        else:
            track.wanted &= values

    def _track(self, slot: Slot, chain: tuple[str, ...]) -> Track:
        """Return the track of a chain, made if new. The first track of a slot is reality."""
        tracks = self.slots.setdefault(slot, [])
        for track in tracks:
            if track.chain == chain:
                return track
        group = sum({1 << self.task.people.index(name) for name in chain})
        tracks.append(Track(len(self.tracks), slot, chain, group))
        self.tracks.append(tracks[-1])
        return tracks[-1]

    def _values(self, goal: Goal) -> int:
        if goal.value is None:
            loose = sum(1 << room for room in self.rooms) if goal.attribute == "container" else 0
            return ~(UNKNOWN | loose) if goal.never else UNKNOWN | loose
        if goal.attribute == "state":
            return 1 << self.states.index(goal.value)
        place = self.places.index(goal.value)
        inside = goal.attribute == "room" and goal.subject not in self.task.people
        return sum(1 << n for n in (place, *(self._containers[place] if inside else ())))

    def _believed(self, scene: Scene, track: Track) -> int:
        kind, subject = track.slot
        name = (self.task.people if kind == "person" else self.task.objects)[subject]
        if kind == "state":
            value, known = scene.value(track.chain, name, "state"), self.states
        else:
            value, known = scene.location(name, track.chain), self.places
        if value is None:
            return UNKNOWN
        numbers = (n for n, other in enumerate(known) if n and fold(other) == fold(value))
        return 1 << next(numbers, len(known))

    def _handlings(self, state: State, thing: int, room: int, people: list[int]) -> Iterator[Move]:
        # Whoever does it, the same people watch, so only a carry needs each actor tried.
        place = state.things[thing] or room
        if thing not in self.spares:
            for container in self._containers[room]:
                if container != place:
                    yield Move(MoveKind.PUT, people[0], thing, container)
        if place == room:
            for person in people:
                for target in self.rooms:
                    if target != room:
                        yield Move(MoveKind.CARRY, person, thing, target)
        else:
            yield Move(MoveKind.TAKE, people[0], thing, place)
        if Slot("state", thing) in self.slots:
            for number in range(1, len(self.states)):
                update = Move(MoveKind.UPDATE, people[0], thing, number)
                if self._legal(state, update):
                    yield update

    def _legal(self, state: State, move: Move) -> bool:
        verb, person, thing, target = move
        room = state.people[person]
        if verb is MoveKind.ENTER or verb is MoveKind.LEAVE:
            return room == (target if verb is MoveKind.LEAVE else 0)
        place = state.things[thing] or room
        if not room or self.room_of[place] != room:
            return False
        if verb is MoveKind.UPDATE:
            return place == room or not self.cautious
        if verb is MoveKind.CARRY:
            return place == room != target
        return self.room_of[target] == room and (place == target) == (verb is MoveKind.TAKE)

    def _show(
        self, beliefs: list[int], slot: Slot, value: int, to: int, surely: bool = True
    ) -> None:
        for track in self.slots.get(slot, ()):
            if not track.group & ~to:
                doubt = self.cautious and not surely and track.group
                beliefs[track.position] = value | (beliefs[track.position] if doubt else 0)

    def _carry(self, beliefs: list[int], move: Move, here: int, there: int) -> None:
        value, thing, carrier = (
            1 << move.target,
            Slot("thing", move.thing),
            Slot("person", move.person),
        )
        if self.cautious:
            # The two rooms may be one audience, and those left behind may not learn who went where.
            self._show(beliefs, thing, value, here | there, surely=False)
            self._show(beliefs, carrier, value | self._lost, here | there, surely=False)
        self._show(beliefs, carrier, value | self._lost, here)
        self._show(beliefs, thing, value, here)
        self._show(beliefs, thing, value, there)

    def _look_around(self, state: State, beliefs: list[int], room: int, there: int) -> None:
        in_sight = self.in_sight[room]
        for track in self.tracks:
            if track.group & ~there or not track.group:
                continue
            kind, subject = track.slot
            place = 1 << (state.people if kind == "person" else state.things)[subject]
            belief = beliefs[track.position]
            if kind == "state":
                if self.cautious and place & in_sight:
                    beliefs[track.position] |= beliefs[self.slots[track.slot][0].position]
            elif place & in_sight:
                beliefs[track.position] = place | (belief if self.cautious else 0)
            elif belief & in_sight and self.notices_absence:
                beliefs[track.position] = UNKNOWN | (belief if self.cautious else 0)


def gathered(people: Collection[int], room: int) -> int:
    """Return the group of those who are in `room`, given the place of each person."""
    group = 0
    for person, place in enumerate(people):
        if place == room:
            group |= 1 << person
    return group


def _with(values: tuple[int, ...], position: int, value: int) -> tuple[int, ...]:
    return (*values[:position], value, *values[position + 1 :])
