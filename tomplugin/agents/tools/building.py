"""Makes a function a tool whose refusals go back to the model, and bounds an agent's calls."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from langchain.agents import AgentState
from langchain.agents.middleware import before_model
from langchain_core.tools import BaseTool, StructuredTool, ToolException

from tomplugin.agents.labels import was_given
from tomplugin.agents.turn import current_turn
from tomplugin.errors import InputError, ModelError
from tomplugin.prompting import prompt

ROUNDS = 12


def as_tool(function: Callable[..., Any], *, acts: bool = False) -> BaseTool:
    """Return a tool described by `prompts/tool_<name>.txt`. Only bad arguments are refusals."""

    @wraps(function)
    def run(**arguments: Any) -> Any:
        current_turn()  # With no gate, the fault is the host's.
        try:
            return function(**arguments)
        except InputError as error:
            raise ToolException(str(error)) from None

    return StructuredTool.from_function(
        run,
        description=prompt(f"tool_{function.__name__}"),
        response_format="content_and_artifact" if acts else "content",
        handle_tool_error=True,
    )


@before_model
def bounded(state: AgentState[Any], _: object) -> None:
    """End the turn of a gated agent that keeps calling tools, before it runs up a bill."""
    if sum(one.type == "ai" and not was_given(one) for one in state["messages"]) >= ROUNDS:
        raise ModelError(f"The model called tools {ROUNDS} times in one turn, and gave no reply.")
