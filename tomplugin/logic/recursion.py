"""Recursion on the heap, since formulas nest deeper than Python's stack allows."""

from collections.abc import Generator
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
Recursion: TypeAlias = Generator[Any, T, T]
"""A generator that yields each recursive call, and is sent that call's result."""


def unwound(call: Recursion[T]) -> T:
    """Run `call`, and the calls that it yields, to the end."""
    stack = [call]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as finished:
            stack.pop()
            result = finished.value
    return result  # type: ignore[no-any-return]
