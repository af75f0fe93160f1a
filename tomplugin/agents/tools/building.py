"""Makes a function a tool whose refusals go back to the model, and bounds an agent's calls."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from langchain.agents import AgentState
from langchain.agents.middleware import after_model
from langchain_core.tools import BaseTool, StructuredTool, ToolException

from tomplugin.agents._log.labels import was_given
from tomplugin.agents.turn import current_turn
from tomplugin.errors import InputError, ModelError, TomError
from tomplugin.prompting import prompt

ROUNDS = 8
"""Three steps each, so this comes before LangChain's limit of 25 steps."""


@contextmanager
def refusing(kind: type[TomError] = TomError) -> Iterator[None]:
    """Give an error of this kind to the model, as the result of the tool that it called."""
    try:
        yield
    except kind as error:
        raise ToolException(str(error)) from None


def as_tool(function: Callable[..., Any], *, acts: bool = False) -> BaseTool:
    """Return a tool described by `prompts/tool_<name>.txt`. Only bad arguments are refusals."""

    @wraps(function)
    def run(**arguments: Any) -> Any:
        current_turn()  # With no gate, the fault is the host's.
        with refusing(InputError):
            return function(**arguments)

    return StructuredTool.from_function(
        run,
        description=prompt(f"tool_{function.__name__}"),
        response_format="content_and_artifact" if acts else "content",
        handle_tool_error=True,
    )


@after_model
def bounded(state: AgentState[Any], _: object) -> None:
    """End the turn of a gated agent that keeps calling tools, before it runs up a bill."""
    made = (one for one in state["messages"] if not was_given(one))
    if sum(bool(getattr(one, "tool_calls", None)) for one in made) >= ROUNDS:
        raise ModelError(f"The model called tools {ROUNDS} times in one turn, and gave no reply.")
