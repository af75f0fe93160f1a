"""Tools for acting on beliefs: the six actions, the planner, and the fewest messages.

The action tools keep no state. Their scene is the task with the conversation's earlier calls
replayed, so it follows forks and checkpoints, and parallel calls act in the order written.
"""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, get_args

from langchain.tools import ToolRuntime
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.tools import BaseTool, StructuredTool, tool

from tomplugin.agents.tools.building import refusing
from tomplugin.agents.turn import current_turn
from tomplugin.errors import InputError
from tomplugin.planning import Goal, Scene, Step, Task, plan_messages
from tomplugin.planning.planner import plan_from
from tomplugin.prompting import prompt

_STEPS = {kind.model_fields["action"].default: kind for kind in get_args(get_args(Step)[0])}

_Task = Task | Mapping[str, Any]


def action_tools(task: _Task | None = None) -> list[BaseTool]:
    """Return the six actions as tools. An illegal one answers with its reason.

    With no `task`, it is the last human message that is a JSON object.
    """
    if task is not None:
        Scene(task)
    return [_action_tool(name, task) for name in _STEPS]


def planner_tool(task: _Task | None = None, *, allow_false_beliefs: bool = False) -> BaseTool:
    """Return a tool that plans from where the action tools have got to.

    Only the caller of this function can allow false beliefs. The model cannot.
    """

    @tool(description=prompt("planning_plan_tool"))
    def plan_actions(runtime: ToolRuntime[Any, Any], goals: list[Goal] | None = None) -> str:
        with refusing():
            scene = scene_after(runtime.state["messages"], task, until=runtime.tool_call_id)
            scene = scene.copy(goals) if goals else scene
            found = plan_from(scene, allow_false_beliefs=allow_false_beliefs)
        calls = json.dumps([step.model_dump() for step in found.steps], ensure_ascii=False)
        return f"{found.text()}\n\nSteps: {calls}"

    plan_actions.handle_tool_error = True
    return plan_actions


def messages_tool(*, secrets: Sequence[str] = ()) -> BaseTool:
    """Return a tool, for a gated agent, that finds the fewest messages to correct stale beliefs.

    It plans from the calling agent's own view, and sends nothing. `secrets` names subjects that
    are not to be passed on, besides what was said in secret.
    """

    @tool(description=prompt("planning_messages_tool"))
    def fewest_messages(about: list[str] | None = None, tell_everyone: bool = False) -> str:
        view = current_turn().view
        with refusing():
            return plan_messages(
                view,
                about=about or None,
                secrets=secrets,
                tell_everyone=tell_everyone,
            ).text()

    fewest_messages.handle_tool_error = True
    return fewest_messages


def scene_after(
    messages: Sequence[BaseMessage], task: _Task | None = None, *, until: str | None = None
) -> Scene:
    """Return the scene after the action calls in `messages`, up to the call with id `until`."""
    if task is None:
        task, messages = _stated_task(messages)
    scene = Scene(task)
    calls = [call for m in messages if isinstance(m, AIMessage) for call in m.tool_calls]
    # Some providers use an id again on a later turn, so the last call that has it is meant.
    end = max((n for n, call in enumerate(calls) if call["id"] == until), default=len(calls))
    for call in calls[: end if until else None]:
        if call["name"] in _STEPS:
            with suppress(InputError):
                scene.take(_step(call["name"], call["args"]))
    return scene


def _action_tool(name: str, task: _Task | None) -> BaseTool:
    def act(runtime: ToolRuntime[Any, Any], **arguments: Any) -> str:
        with refusing():
            scene = scene_after(runtime.state["messages"], task, until=runtime.tool_call_id)
            return scene.take(_step(name, arguments))

    fields = [field for field in _STEPS[name].model_fields if field != "action"]
    properties = {field: {"type": "string"} for field in fields}
    return StructuredTool.from_function(
        act,
        name=name,
        description=_STEPS[name].__doc__,
        args_schema={"type": "object", "properties": properties, "required": fields},
        handle_tool_error=True,
    )


def _step(name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    fields = _STEPS[name].model_fields
    return {key: value for key, value in arguments.items() if key in fields} | {"action": name}


def _stated_task(messages: Sequence[BaseMessage]) -> tuple[_Task, Sequence[BaseMessage]]:
    for position in reversed(range(len(messages))):
        message = messages[position]
        if isinstance(message, HumanMessage) and message.text.lstrip().startswith("{"):
            try:
                return json.loads(message.text), messages[position + 1 :]
            except (ValueError, RecursionError):
                raise InputError("The task is not valid JSON.") from None
    raise InputError("There is no task yet. Send one as a JSON object.")
