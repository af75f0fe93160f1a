"""A slow, obvious simulator of the six actions, under each fair reading of who sees what.

It shares no code with the planner or the belief engine, and covers tasks that start empty.
"""

from collections import deque
from itertools import product
from typing import NamedTuple


class Reading(NamedTuple):
    """The defaults are the belief engine's."""

    one_audience: bool = False
    entering_shows: bool = True
    absences_noticed: bool = True
    destination_seen: bool = True
    update_shows_place: bool = True
    states_visible: bool = False


ENGINE = Reading()
READINGS = [Reading(*choices) for choices in product((True, False), repeat=len(Reading._fields))]


class Stage:
    def __init__(self, task, reading=ENGINE, facts=()):
        self.task, self.reading, self.facts = task, reading, dict(facts)
        self.chains = {(), *(goal.chain for goal in task.goals)}

    def get(self, subject, attribute, chain=()):
        return self.facts.get((chain, subject, attribute))

    def met(self):
        goals = [goal for goal in self.task.goals if not goal.never]
        return all(self.get(g.subject, g.attribute, g.chain) == g.value for g in goals)

    def broken(self):
        held = [(g, self.get(g.subject, g.attribute, g.chain)) for g in self.task.goals if g.never]
        return any(value is not None and goal.value in (None, value) for goal, value in held)

    def legal_steps(self):
        task = self.task
        states = sorted({g.value for g in task.goals if g.attribute == "state" and g.value})
        for person in task.people:
            room = self.get(person, "room")
            if room is None:
                yield from (("enter_room", person, other) for other in task.rooms)
                continue
            yield "leave_room", person, room
            for thing in task.objects:
                if self.get(thing, "room") not in (room, None):
                    continue
                inside = self.get(thing, "container")
                for container, place in task.containers.items():
                    if place == room:
                        verb = "leave_container" if container == inside else "move_object_container"
                        yield verb, person, thing, container
                for other in task.rooms:
                    if other != room and inside is None:
                        yield "move_object_room", person, thing, other
                for state in states:
                    yield "update_object_state", person, thing, state

    def after(self, step):
        stage = Stage(self.task, self.reading, self.facts)
        stage._take(*step)
        return stage

    def _take(self, action, person, thing, target=None):
        reading, room = self.reading, self.get(person, "room")
        here = self._in(room)
        if action == "enter_room":
            self._arrive(person, thing)
        elif action == "leave_room":
            self._show(here, person, room=None)
        elif action == "move_object_container":
            self._show(here, thing, room=room, container=target)
        elif action == "leave_container":
            self._show(here, thing, room=room, container=None)
        elif action == "update_object_state":
            self._show(here, thing, state=target)
            watching = here if reading.update_shows_place else set()
            self._show(watching, thing, room=room, container=self.get(thing, "container"))
        else:
            there = self._in(target) | {person}
            for audience in [here | there] if reading.one_audience else [here, there]:
                self._show(audience, thing, room=target, container=None)
                self._show(audience, person, room=target if reading.destination_seen else None)
            self._arrive(person, target)

    def _arrive(self, person, room):
        there = self._in(room) | {person}
        self._show(there, person, room=room)
        for chain, subject in product(self.chains, (*self.task.people, *self.task.objects)):
            if not chain or not set(chain) <= there:
                continue
            if self._in_sight(subject, room):
                if self.reading.entering_shows:
                    self.facts[chain, subject, "room"] = room
                    self.facts[chain, subject, "container"] = None
                if self.reading.states_visible:
                    self.facts[chain, subject, "state"] = self.get(subject, "state")
            elif self.reading.absences_noticed and self._in_sight(subject, room, chain):
                self.facts[chain, subject, "room"] = None

    def _in_sight(self, subject, room, chain=()):
        return self.get(subject, "room", chain) == room and not self.get(
            subject, "container", chain
        )

    def _in(self, room):
        return {person for person in self.task.people if room and self.get(person, "room") == room}

    def _show(self, audience, subject, **values):
        for chain, (attribute, value) in product(self.chains, values.items()):
            if set(chain) <= audience:
                self.facts[chain, subject, attribute] = value


def succeeds(task, steps, reading=ENGINE):
    """Return whether a plan's steps are all legal, and meet the goals under `reading`."""
    stage = Stage(task, reading)
    for step in steps:
        plain = tuple(step.model_dump().values())
        if plain not in stage.legal_steps():
            return False
        stage = stage.after(plain)
        if stage.broken():
            return False
    return stage.met()


def fewest_steps(task):
    """Return the length of the shortest plan, by breadth-first search, or None if there is none."""
    queue, seen = deque([(Stage(task), 0)]), set()
    if queue[0][0].met():
        return 0
    while queue:
        stage, depth = queue.popleft()
        for step in stage.legal_steps():
            after = stage.after(step)
            key = frozenset(fact for fact in after.facts.items() if fact[1] is not None)
            if key in seen or after.broken():
                continue
            if after.met():
                return depth + 1
            seen.add(key)
            queue.append((after, depth + 1))
    return None
