"""A planning task: the people, rooms and things of a scene, and the beliefs to bring about."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from tomplugin import limits
from tomplugin.beliefs.names import fold
from tomplugin.errors import InputError, UnknownNameError
from tomplugin.validation import first_problem

NAMES = 200
GOALS = 500

Attribute = Literal["room", "container", "state"]
Name = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True,
        max_length=limits.NAME_CHARACTERS,
        pattern=r"^[^\p{Cc}\p{Zl}\p{Zp}]+$",
    ),
]


class Goal(BaseModel):
    """What a chain of people is to believe when the plan ends. The empty chain is reality."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    chain: tuple[Name, ...] = ()
    subject: Name
    attribute: Attribute
    value: Name | None
    """`None` asks for no value: not known, in no room, or in no container."""
    never: bool = False
    """The chain must at no point hold this value or, if that is `None`, any value."""

    def __str__(self) -> str:
        return describe(self.chain, self.subject, self.attribute, self.value, never=self.never)


class Task(BaseModel):
    """A scene and its goals. With a live tracker, all but the goals may be left out."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    people: tuple[Name, ...] = ()
    rooms: tuple[Name, ...] = ()
    objects: tuple[Name, ...] = ()
    containers: dict[Name, Name] = {}
    """The room of each container."""
    start: dict[Name, Name] = {}
    """Where people and objects begin. Other people are outside, and other objects nowhere yet."""
    goals: tuple[Goal, ...]


def describe(
    chain: Iterable[str], subject: str, attribute: str, value: str | None, *, never: bool = False
) -> str:
    """Return a belief or a goal in words."""
    people = list(chain)
    verbs = ["believes"] * len(people)
    claim = f"{subject}'s {attribute} is {value or ('anything' if never else 'unknown')}"
    if never and not people:
        return f"never: {claim}"
    if never:
        verbs[0] = "never believes"
    return "".join(f"{who} {verb} that " for who, verb in zip(people, verbs, strict=True)) + claim


def parsed(task: Task | Mapping[str, Any]) -> Task:
    """Return `task` as a `Task`, or refuse its shape in one line."""
    try:
        return Task.model_validate(task)
    except ValidationError as error:
        problem = first_problem(error)
        where = problem.field or "task"
        blank = problem.kind == "string_pattern_mismatch"
        fault = "A name must be one line of text" if blank else problem.message
        raise InputError(f"The task cannot be used: {where!r}: {fault}.") from None


def resolved(task: Task) -> Task:
    """Return `task` with each name spelled as it was declared, or refuse a name out of place."""
    names = [*task.people, *task.rooms, *task.objects, *task.containers]
    limits.enforce("names in a task", len(names), NAMES)
    limits.enforce("goals", len(task.goals), GOALS)
    seen: set[str] = set()
    for name in names:
        if fold(name) in seen:
            raise InputError(f"The task uses the name {name!r} twice.")
        seen.add(fold(name))
    start = {}
    for name, place in task.start.items():
        who = find(name, [*task.people, *task.objects], "person or object")
        if who in task.people:
            start[who] = find(place, task.rooms, "room")
        else:
            start[who] = find(place, [*task.rooms, *task.containers], "room or container")
    states: dict[str, str] = {}
    return task.model_copy(
        update={
            "containers": {c: find(r, task.rooms, "room") for c, r in task.containers.items()},
            "start": start,
            "goals": tuple(_resolved_goal(goal, task, states) for goal in task.goals),
        }
    )


def find(name: str, among: Iterable[str], what: str) -> str:
    """Return the spelling that `among` has for `name`."""
    known = list(among)
    for candidate in known:
        if candidate == name or fold(candidate) == fold(name):
            return candidate
    shown = name[: limits.NAME_CHARACTERS]
    raise UnknownNameError(f"There is no {what} {shown!r}. Known: {', '.join(known) or 'none'}.")


def _resolved_goal(goal: Goal, task: Task, states: dict[str, str]) -> Goal:
    limits.enforce("people in a chain", len(goal.chain), limits.CHAIN_DEPTH)
    chain = tuple(who for who, _ in groupby(find(n, task.people, "person") for n in goal.chain))
    if goal.attribute == "room":
        subject = find(goal.subject, [*task.people, *task.objects], "person or object")
    else:
        subject = find(goal.subject, task.objects, "object")
    value = goal.value
    if value is not None and goal.attribute == "state":
        value = states.setdefault(fold(value), value)
    elif value is not None:
        among = task.rooms if goal.attribute == "room" else task.containers
        value = find(value, among, goal.attribute)
    return goal.model_copy(update={"chain": chain, "subject": subject, "value": value})
