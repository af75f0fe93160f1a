"""Lets a step be written once, as a coroutine, for both `invoke` and `ainvoke`."""

from collections.abc import Callable, Coroutine
from typing import Any, TypeVar, cast

from langchain_core.runnables import run_in_executor

_T = TypeVar("_T")


async def offload(blocking: bool, work: Callable[..., _T], *arguments: Any) -> _T:
    """Return the result of slow work: done here if `blocking`, and otherwise on a thread."""
    return work(*arguments) if blocking else await run_in_executor(None, work, *arguments)


def complete(step: Coroutine[Any, Any, _T]) -> _T:
    """Return the result of a step made with `blocking=True`, which needs no event loop."""
    try:
        step.send(None)
    except StopIteration as done:
        return cast(_T, done.value)
    raise AssertionError("A blocking step waited for an event loop.")
