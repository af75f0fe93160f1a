"""Makes a function a tool whose refusals go back to the model."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool, ToolException

from tomplugin.agents.turn import current_turn
from tomplugin.errors import InputError
from tomplugin.prompting import prompt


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
