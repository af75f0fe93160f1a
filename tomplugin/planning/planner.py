"""From goals to a plan that has been replayed on the belief engine."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict

from tomplugin.errors import InputError
from tomplugin.planning.conflicts import conflicts, deception
from tomplugin.planning.errors import FalseBeliefError, ImpossibleError, PlanningError
from tomplugin.planning.scene import Scene
from tomplugin.planning.search import Budget
from tomplugin.planning.solver import Solution, solve
from tomplugin.planning.space import Space
from tomplugin.planning.steps import Step
from tomplugin.planning.task import Attribute, Goal, Task, describe
from tomplugin.tracker import Tracker

BUDGET = 400_000

_REPAIRS = 4
_PERMISSION = "That needs allow_false_beliefs=True (--allow-false-beliefs), set by the host."


class _PlanPart(BaseModel):
    model_config = ConfigDict(frozen=True)


class Secured(_PlanPart):
    """The event from which a goal holds. It has none if it holds all along."""

    goal: Goal
    step: int | None = None
    """A position in the plan's `steps`."""
    event: str | None = None
    """The line of the story that tells it."""


class FalseBelief(_PlanPart):
    """A belief that the plan leaves false."""

    chain: tuple[str, ...]
    subject: str
    attribute: Attribute
    value: str
    truth: str | None
    """What the rest of the chain believes or, for one person, what is so."""

    def __str__(self) -> str:
        belief = describe(self.chain, self.subject, self.attribute, self.value)
        return f"{belief} (in fact: {self.truth or 'none'})"


class Plan(_PlanPart):
    """Steps that meet every goal, why they do, and whom they mislead."""

    steps: tuple[Step, ...]
    story: str
    """The steps in words, a line for each."""
    secured: tuple[Secured, ...]
    misled: tuple[FalseBelief, ...]
    """Everyone's new false beliefs about objects, and about the people who are goals' subjects."""
    lost_track: tuple[FalseBelief, ...]
    """New false beliefs about where the other people are, which any coming and going causes."""
    shortest: bool
    """It is proved that no plan has fewer steps."""
    robust: bool
    """The goals are also met under the other fair readings of who sees what."""

    def text(self) -> str:
        """Return the plan for a person or a model to read."""
        lines = [f"{n}. {line}" for n, line in enumerate(self.story.splitlines(), 1)]
        lines = [*(lines or ["Nothing needs to be done."]), "", "Goals:"]
        for each in self.secured:
            when = "holds all along" if each.step is None else f"step {each.step + 1}"
            lines.append(f"- {each.goal}: {when}")
        for title, beliefs in (("Misled:", self.misled), ("Lost track:", self.lost_track)):
            if beliefs:
                lines += ["", title, *(f"- {belief}" for belief in beliefs)]
        return "\n".join(lines)


def plan(
    task: Task | Mapping[str, Any],
    *,
    allow_false_beliefs: bool = False,
    tracker: Tracker | None = None,
    budget: int = BUDGET,
) -> Plan:
    """Return steps that bring about a task's goals, from an empty scene or from `tracker`.

    The tracker is not changed. `budget` is the number of states that the search may look at.
    Raises `ImpossibleError` if no plan exists, `BudgetError` if none was found in time, and
    `FalseBeliefError` if it would mislead someone and that is not allowed.

    >>> goal = {"chain": ["Ana"], "subject": "Ben", "attribute": "room", "value": "hall"}
    >>> print(plan({"people": ["Ana", "Ben"], "rooms": ["hall"], "goals": [goal]}).story)
    Ana entered the hall.
    Ben entered the hall.
    """
    return plan_from(Scene(task, tracker), allow_false_beliefs=allow_false_beliefs, budget=budget)


def plan_from(scene: Scene, *, allow_false_beliefs: bool = False, budget: int = BUDGET) -> Plan:
    """Do as `plan`, from wherever a scene has got to. The scene is not changed."""
    if not isinstance(allow_false_beliefs, bool):
        raise InputError("allow_false_beliefs must be True or False.")
    if not isinstance(budget, int) or budget < 1:
        raise InputError("The budget must be a whole number of states, 1 or more.")
    goals, allowance = list(scene.task.goals), Budget(budget)
    if not allow_false_beliefs:
        _refuse_deception(Space(scene, goals))
    found = _replayed(scene, solve(scene, goals, allowance))
    if allow_false_beliefs or not found.misled:
        return found
    repaired = found
    for _ in range(_REPAIRS):
        goals += _corrections(repaired.misled)
        try:
            solution = solve(scene, goals, allowance)
        except ImpossibleError:
            break
        shortest = found.shortest and len(solution.steps) == len(found.steps)
        repaired = _replayed(scene, solution._replace(shortest=shortest))
        if not repaired.misled:
            return repaired
    raise FalseBeliefError(f"The plans found mislead someone: {found.misled[0]}. {_PERMISSION}")


def _refuse_deception(space: Space) -> None:
    for conflict in conflicts(space):
        raise conflict
    if pair := deception(space):
        raise FalseBeliefError(f"[{pair[0]}] is a false belief, given [{pair[1]}]. {_PERMISSION}")


def _corrections(misled: Iterable[FalseBelief]) -> Iterator[Goal]:
    """Yield goals that let those who were misled see the truth."""
    for belief in misled:
        for chain in (belief.chain, belief.chain[1:]):
            yield Goal(
                chain=chain, subject=belief.subject, attribute=belief.attribute, value=belief.truth
            )


def _replayed(start: Scene, solution: Solution) -> Plan:
    scene, goals = start.copy(), start.task.goals
    secured = {goal: Secured(goal=goal) for goal in goals if scene.holds(goal)}
    lines = []
    for position, step in enumerate(solution.steps):
        lines.append(scene.take(step))
        for goal in goals:
            if not scene.holds(goal):
                secured.pop(goal, None)
            elif goal not in secured:
                secured[goal] = Secured(goal=goal, step=position, event=lines[-1])
    if unmet := scene.unmet():
        raise PlanningError(
            f"The plan found does not meet [{unmet[0]}] on replay. The planner does not allow "
            "for what this tracker adds, such as other rules or a hidden watcher."
        )
    known = set(_false_beliefs(start))
    new = [belief for belief in _false_beliefs(scene) if belief not in known]
    subjects = {*scene.task.objects, *(goal.subject for goal in goals)}
    return Plan(
        steps=solution.steps,
        story="\n".join(lines),
        secured=tuple(secured[goal] for goal in goals),
        misled=tuple(belief for belief in new if belief.subject in subjects),
        lost_track=tuple(belief for belief in new if belief.subject not in subjects),
        shortest=solution.shortest,
        robust=solution.robust,
    )


def _false_beliefs(scene: Scene) -> Iterator[FalseBelief]:
    """Yield each person's false beliefs, and those of the longer chains that the goals name."""
    task = scene.task
    topics: Sequence[tuple[str, Attribute]] = [
        *((thing, "room") for thing in task.objects),
        *((thing, "container") for thing in task.objects),
        *((thing, "state") for thing in task.objects),
        *((person, "room") for person in task.people),
    ]
    asked: dict[tuple[tuple[str, ...], str, Attribute], None] = {
        ((person,), *topic): None for person in task.people for topic in topics
    }
    for goal in task.goals:
        for first in range(len(goal.chain)):
            asked[goal.chain[first:], goal.subject, goal.attribute] = None
    for chain, subject, attribute in asked:
        value = scene.value(chain, subject, attribute)
        if value is not None and value != (truth := scene.value(chain[1:], subject, attribute)):
            yield FalseBelief(
                chain=chain, subject=subject, attribute=attribute, value=value, truth=truth
            )
