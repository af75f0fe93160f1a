"""Scores the planner, or a model, on planning tasks and on their question-and-answer twins."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from tomplugin.errors import InputError, TomError
from tomplugin.evaluation.cases import first_row, rows_as, stem
from tomplugin.evaluation.options import RunOptions
from tomplugin.evaluation.scores import ArmReport, Outcome, Share, same_answer
from tomplugin.planning import Goal, Scene, Task, plan
from tomplugin.planning.task import Attribute, resolved
from tomplugin.prompting import prompt

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import BaseMessage
    from langchain_core.tools import BaseTool

_TURNS = 80
_BETWEEN_GROUPS = "; "
_ANSWER = re.compile(r"^\W*(\d{1,4})\W+(.*\w)", re.MULTILINE)


class _Row(BaseModel):
    id: str
    groups: dict[str, str] = {}
    task: Task

    @property
    def labels(self) -> list[str]:
        return [f"{split}: {group}" for split, group in self.groups.items()]


class _SplitReport(ArmReport):
    """A report in which each task counts in one group of every split."""

    @property
    def groups(self) -> dict[str, Share]:
        flags: dict[str, list[bool]] = {}
        for outcome in self.outcomes:
            for label in filter(None, outcome.group.split(_BETWEEN_GROUPS)):
                flags.setdefault(label, []).append(outcome.right)
        return {label: Share.of(flags[label]) for label in sorted(flags)}


def recognises(path: Path) -> bool:
    """Return whether a file holds planning tasks, as `tomplugin plan --suite` writes them."""
    task = first_row(path).get("task")
    return isinstance(task, dict) and "goals" in task


def evaluate(path: Path, options: RunOptions) -> list[ArmReport]:
    """Return the planner's report and, with a model, those of its four arms."""
    only = options.only.casefold()
    rows = [
        row
        for row in rows_as(_Row, path)
        if only in ("", *map(str.casefold, (stem(path), row.id, *row.labels, *row.groups.values())))
    ]
    rows = options.chosen(rows, key=lambda row: row.id)
    if not rows:
        raise InputError("No task is left to score. Check --only and --half.")
    arms: dict[str, Callable[[Task], list[Goal]]] = {"planner": _planned}
    if model := options.model:
        arms |= {
            "acting": partial(_acted, model, aided=False),
            "acting + planner": partial(_acted, model, aided=True),
            "questions": partial(_answered, model, aided=False),
            "questions + beliefs": partial(_answered, model, aided=True),
        }
    return [
        _SplitReport(
            stem(path), [_outcome(row, run) for row in options.track(rows, len(rows), arm)], arm=arm
        )
        for arm, run in arms.items()
    ]


def _outcome(row: _Row, run: Callable[[Task], list[Goal]]) -> Outcome:
    group = _BETWEEN_GROUPS.join(row.labels)
    try:
        missed = run(resolved(row.task))
    except TomError as error:
        return Outcome(row.id, group, False, error=f"{type(error).__name__}: {error}")
    asked = "; ".join(map(str, missed))
    return Outcome(row.id, group, not missed, asked, "met", "not met" if missed else "met")


def _played(task: Task) -> tuple[Scene, str]:
    scene = Scene(task)
    steps = plan(task, allow_false_beliefs=True).steps
    return scene, "\n".join([scene.take(step) for step in steps])


def _planned(task: Task) -> list[Goal]:
    return _played(task)[0].unmet()


def _acted(model: "BaseChatModel", task: Task, *, aided: bool) -> list[Goal]:
    from tomplugin.agents.planning import action_tools, planner_tool, scene_after

    tools = [*action_tools(task), *([planner_tool(task, allow_false_beliefs=True)] * aided)]
    system = prompt("planning_act", rules=prompt("planning_rules"))
    messages = _conversation(model, tools, task.model_dump_json(exclude_defaults=True), system)
    return scene_after(messages, task).unmet()


def _answered(model: "BaseChatModel", task: Task, *, aided: bool) -> list[Goal]:
    from langchain_core.tools import tool

    scene, story = _played(task)

    @tool(description=prompt("planning_belief_tool"))
    def look_up_belief(chain: list[str], subject: str, attribute: Attribute) -> str:
        try:
            asked = Goal(chain=tuple(chain), subject=subject, attribute=attribute, value=None)
            goal = scene.copy([asked]).task.goals[0]
        except ValueError as error:
            return str(error)
        return scene.value(goal.chain, goal.subject, attribute) or "unknown"

    goals = [goal for goal in task.goals if not goal.never]
    Random(story).shuffle(goals)
    request = prompt(
        "planning_questions",
        rules=prompt("planning_rules"),
        containers=", ".join(f"{name} ({room})" for name, room in task.containers.items()),
        story=story,
        questions="\n".join(f"{n}. {_question(goal, task)}" for n, goal in enumerate(goals, 1)),
    )
    reply = _conversation(model, [look_up_belief] * aided, request)[-1].text
    answers = {int(number): answer for number, answer in _ANSWER.findall(reply)}
    return [
        goal
        for number, goal in enumerate(goals, 1)
        if not same_answer(answers.get(number, ""), goal.value or "unknown")
    ]


def _question(goal: Goal, task: Task) -> str:
    states = {g.value for g in task.goals if g.attribute == "state" and g.value}
    choices = {"room": task.rooms, "container": task.containers, "state": states}[goal.attribute]
    whose = "".join(f"{who} believes that " for who in goal.chain) or "In reality, "
    listed = ", ".join([*sorted(choices), "unknown"])
    return f"{whose}{goal.subject}'s {goal.attribute} is which of these: {listed}?"


def _conversation(
    model: "BaseChatModel", tools: "list[BaseTool]", request: str, system: str | None = None
) -> "list[BaseMessage]":
    """Run an agent until it stops or uses up its turns, and return its messages."""
    from langchain.agents import create_agent
    from langchain.agents.middleware import ModelCallLimitMiddleware

    from tomplugin.models import model_errors

    limit: Any = ModelCallLimitMiddleware(run_limit=_TURNS)
    agent = create_agent(model, tools, system_prompt=system, middleware=[limit])
    with model_errors(everything=True):
        state = agent.invoke({"messages": [{"role": "user", "content": request}]})
    return list(state["messages"])
