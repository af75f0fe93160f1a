"""Shows a prompt's frame to an agent's model, and hides it from `SummarizationMiddleware`.

In the agent's state, the frame would be summarised away, and would count toward the trigger.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from langchain_core.messages import BaseMessage
from langchain_core.runnables import Runnable
from langchain_core.runnables.base import RunnableBindingBase
from langgraph.pregel import Pregel

from tomplugin.agents._langgraph import middleware_of, with_node_input
from tomplugin.agents._prompt.frame import Frame

_frame: ContextVar[Frame | None] = ContextVar("tomplugin_frame", default=None)


def framing(agent: Runnable[Any, Any]) -> Runnable[Any, Any] | None:
    """Return a copy of an agent that summarises, to be run under `held_back`, or else `None`."""
    if isinstance(agent, RunnableBindingBase):
        bound = framing(agent.bound)
        return bound and agent.model_copy(update={"bound": bound})
    if not isinstance(agent, Pregel) or not (middleware := middleware_of(agent)):
        return None
    from langchain.agents.middleware import SummarizationMiddleware

    if not any(isinstance(one, SummarizationMiddleware) for one in middleware):
        return None
    return with_node_input(agent, "model", _framed)


@contextmanager
def held_back(prompt: list[BaseMessage]) -> Iterator[list[BaseMessage]]:
    """Yield a prompt's transcript. Inside the block, the agent's model is given the frame too."""
    frame, transcript = Frame.split(prompt)
    token = _frame.set(frame)
    try:
        yield transcript
    finally:
        _frame.reset(token)


def _framed(state: dict[str, Any]) -> dict[str, Any]:
    return state | {"messages": (_frame.get() or Frame()).around(state["messages"])}
