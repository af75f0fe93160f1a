"""Joins a task to a tracker: each is told of the people, rooms and things that the other has."""

from collections.abc import Iterable, Iterator

from tomplugin.beliefs.actions import Action, Change, Container, Enter, Happen, Witnesses
from tomplugin.beliefs.facts import LOCATION
from tomplugin.beliefs.names import fold, same
from tomplugin.errors import InputError
from tomplugin.planning.task import Task
from tomplugin.tracker import Tracker

_UNSEEN = Witnesses(only=())


def completed(task: Task, tracker: Tracker) -> Task:
    """Return `task` with the tracker's people, rooms and containers, and the goals' objects."""
    scene = tracker.world.scene
    facts = [*scene.whereabouts.values(), *scene.locations.values()]
    places = [f.value for f in facts if f.value and scene.kinds.get(fold(f.value)) == "place"]
    rooms = _added(task.rooms, [*places, *scene.last_place.values()])
    holders = {
        fact.subject: room
        for key, fact in scene.locations.items()
        if scene.kinds.get(key) in ("container", "surface") and (room := scene.place_of(key))
    }
    containers = {
        name: task.containers.get(name) or holders[name]
        for name in _added(task.containers, holders)
    }
    known = {subject for subject, _ in tracker.world.log.seen} - {*scene.people, *scene.kinds}
    named = [goal.subject for goal in task.goals if fold(goal.subject) in known]
    return task.model_copy(
        update={
            "people": _added(task.people, scene.people.values()),
            "rooms": rooms,
            "objects": _added(task.objects, named),
            "containers": containers,
        }
    )


def staged(task: Task, tracker: Tracker) -> list[Action]:
    """Return the wordless actions that set up what the tracker lacks, or refuse a mismatch."""
    scene = tracker.world.scene
    places = {fold(name) for name in (*task.rooms, *task.containers)}
    for name in (*task.rooms, *task.objects, *task.containers):
        if fold(name) in scene.people:
            raise InputError(f"{name!r} is a person in the tracker.")
    for thing in task.objects:
        fact = scene.locations.get(fold(thing))
        if fact and fold(fact.value or "") not in places:
            raise InputError(f"{thing!r} is with {fact.value!r}, which is no room or container.")
    for name, place in (*task.containers.items(), *task.start.items()):
        actual = scene.place_of(name) if name in task.containers else _directly(name, tracker)
        if actual and not same(actual, place):
            raise InputError(f"The task has {name!r} in {place!r}, and the tracker in {actual!r}.")
    return list(_set_up(task, tracker))


def _set_up(task: Task, tracker: Tracker) -> Iterator[Action]:
    scene = tracker.world.scene
    for person in task.people:
        if fold(person) not in scene.people:
            yield Happen(by=person, text="")
    for name, room in task.containers.items():
        if not scene.place_of(name):
            yield Container(name=name, place=room, open=False, text="", witnesses=_UNSEEN)
    absent = {name: place for name, place in task.start.items() if not _directly(name, tracker)}
    for name, place in absent.items():
        if name in task.objects:
            yield Change(
                subject=name,
                attribute=LOCATION,
                value=place,
                kind="place" if place in task.rooms else None,
                text="",
                witnesses=_UNSEEN,
            )
    for name, place in absent.items():
        if name in task.people:
            yield Enter(people=(name,), place=place, text="")


def _directly(name: str, tracker: Tracker) -> str | None:
    return tracker.view().get(name, LOCATION)


def _added(names: Iterable[str], more: Iterable[str]) -> tuple[str, ...]:
    declared = tuple(names)
    taken = set(map(fold, declared))
    return (*declared, *{fold(name): name for name in more if fold(name) not in taken}.values())
