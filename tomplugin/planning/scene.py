"""The environment: the six actions, taken on the belief engine."""

import copy
from collections.abc import Iterable, Mapping
from typing import Any, Self

from pydantic import TypeAdapter, ValidationError

from tomplugin.beliefs.actions import Action, Change, Enter, Leave
from tomplugin.beliefs.facts import LOCATION
from tomplugin.beliefs.names import fold
from tomplugin.errors import InputError, UnknownNameError
from tomplugin.narration import the
from tomplugin.planning import steps
from tomplugin.planning.errors import IllegalStepError
from tomplugin.planning.staging import completed, staged
from tomplugin.planning.steps import Step
from tomplugin.planning.task import Goal, Task, find, parsed, resolved
from tomplugin.tracker import Tracker

_STEP: TypeAdapter[Step] = TypeAdapter(Step)


class Scene:
    """A task's people and things, on a tracker of its own.

    >>> scene = Scene({"people": ["Ana"], "rooms": ["hall"], "goals": []})
    >>> scene.take({"action": "enter_room", "person": "Ana", "room": "hall"})
    'Ana entered the hall.'
    """

    def __init__(self, task: Task | Mapping[str, Any], tracker: Tracker | None = None) -> None:
        """Set the scene: empty, or on a copy of `tracker`, whose names are added to the task."""
        if tracker is not None and not isinstance(tracker, Tracker):
            raise InputError(f"Expected a Tracker, and got {type(tracker).__name__}.")
        self.tracker = Tracker() if tracker is None else tracker.copy()
        self.task = resolved(completed(parsed(task), self.tracker))
        self.tracker.record(staged(self.task, self.tracker))
        self._aim_at(self.task)

    def copy(self, goals: Iterable[Goal] | None = None) -> Self:
        """Return an independent copy of this scene, with other `goals` if given."""
        scene = copy.copy(self)
        scene.tracker = self.tracker.copy()
        if goals is not None:
            scene._aim_at(resolved(self.task.model_copy(update={"goals": tuple(goals)})))
        return scene

    def take(self, step: Step | Mapping[str, Any]) -> str:
        """Take a step and return it in words, or raise `IllegalStepError` and change nothing."""
        try:
            line, actions = self._performed(_STEP.validate_python(step))
        except ValidationError as error:
            problem = error.errors()[0]
            field = str(problem["loc"][-1] if problem["loc"] else "action")
            raise IllegalStepError(f"The step's {field!r} is missing or not allowed.") from None
        except UnknownNameError as error:
            raise IllegalStepError(str(error)) from None
        self.tracker.record(actions)
        self._note_what_was_learned()
        return line

    def holds(self, goal: Goal) -> bool:
        """Return whether one of the task's goals is met now."""
        if goal.never:
            return goal not in self._broken
        return self.value(goal.chain, goal.subject, goal.attribute) == goal.value

    def unmet(self) -> list[Goal]:
        """Return the goals that are not met now."""
        return [goal for goal in self.task.goals if not self.holds(goal)]

    def value(self, chain: Iterable[str], subject: str, attribute: str) -> str | None:
        """Return the room, container or state that a chain believes a subject to have."""
        view = self.tracker.view(*chain)
        if attribute == "state":
            state = view.get(subject, attribute)
            return state and self._states.get(fold(state), fold(state))
        location = self._spelled(view.get(subject, LOCATION))
        if attribute == "container":
            return None if location in self.task.rooms else location
        if location is None or location in self.task.rooms:
            return location
        return self._spelled(view.place(subject)) or self.task.containers.get(location)

    def location(self, subject: str, chain: Iterable[str] = ()) -> str | None:
        """Return the room or container that a chain believes to hold a subject directly."""
        return self._spelled(self.tracker.view(*chain).get(subject, LOCATION))

    def shows(self, container: str) -> bool:
        """Return whether those who enter its room see what a container holds."""
        return self.tracker.world.scene.shows_inside(fold(container))

    def _aim_at(self, task: Task) -> None:
        self.task = task
        self._places = {fold(name): name for name in (*task.rooms, *task.containers)}
        self._states = {
            fold(g.value): g.value for g in task.goals if g.attribute == "state" and g.value
        }
        self._broken: frozenset[Goal] = frozenset()
        self._note_what_was_learned()

    def _note_what_was_learned(self) -> None:
        for goal in self.task.goals:
            value = goal.never and self.value(goal.chain, goal.subject, goal.attribute)
            if value and goal.value in (None, value):
                self._broken |= {goal}

    def _spelled(self, place: str | None) -> str | None:
        return place and self._places.get(fold(place), place)

    def _performed(self, step: Step) -> tuple[str, list[Action]]:
        person = find(step.person, self.task.people, "person")
        room = self.location(person)
        if isinstance(step, steps.EnterRoom):
            target = find(step.room, self.task.rooms, "room")
            _require(room != target, f"{person} is already in {the(target)}.")
            _require(room is None, f"{person} must first leave {the(room or target)}.")
            line = f"{person} entered {the(target)}."
            return line, [Enter(people=(person,), place=target, text=line)]
        if isinstance(step, steps.LeaveRoom):
            target = find(step.room, self.task.rooms, "room")
            _require(room == target, f"{person} is not in {the(target)}.")
            line = f"{person} left {the(target)}."
            return line, [Leave(people=(person,), text=line)]
        thing = find(step.object, self.task.objects, "object")
        if room is None:
            raise IllegalStepError(f"{person} is not in a room.")
        place = self.location(thing) or room
        near = self.task.containers.get(place, place) == room
        _require(near, f"{person} is not in the same room as {the(thing)}.")
        return self._handled(step, person, room, thing, place)

    def _handled(
        self, step: Step, person: str, room: str, thing: str, place: str
    ) -> tuple[str, list[Action]]:
        def placed(where: str, text: str) -> Change:
            return Change(subject=thing, attribute=LOCATION, value=where, by=person, text=text)

        it = the(thing)
        if isinstance(step, steps.UpdateObjectState):
            line = f"{person} changed {it} to be {step.state}."
            change = Change(
                subject=thing, attribute="state", value=step.state, by=person, text=line
            )
            return line, [placed(place, ""), change]
        if isinstance(step, steps.MoveObjectRoom):
            target = find(step.room, self.task.rooms, "room")
            _require(target != room, f"{person} is already in {the(target)}.")
            _require(place == room, f"{person} must first take {it} out of {the(place)}.")
            line = f"{person} carried {it} to {the(target)}."
            carry = Enter(
                people=(person,), place=target, carrying=(thing,), destination_seen=True, text=line
            )
            return line, [carry]
        assert isinstance(step, steps.MoveObjectContainer | steps.LeaveContainer)
        container = find(step.container, self.task.containers, "container")
        near = self.task.containers[container] == room
        _require(near, f"{person} is not in the same room as {the(container)}.")
        if isinstance(step, steps.LeaveContainer):
            _require(place == container, f"{person} does not find {it} in {the(container)}.")
            line = f"{person} took {it} out of {the(container)}."
            return line, [placed(room, line)]
        _require(place != container, f"{person} finds {it} already in {the(container)}.")
        line = f"{person} moved {it} to {the(container)}."
        return line, [placed(container, line)]


def _require(condition: bool, reason: str) -> None:
    if not condition:
        raise IllegalStepError(reason)
