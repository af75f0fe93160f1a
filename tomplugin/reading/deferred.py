"""A reader whose work is done outside the locks of whoever calls it."""

from collections.abc import Callable, Hashable
from typing import Any

from tomplugin.beliefs.views import View
from tomplugin.reading.reader import Reader


class DeferredReader:
    """Hands each call of a reader to `unlocked`, with a key that is the same on every attempt."""

    def __init__(
        self, reader: Callable[[], Reader], unlocked: Callable[[Hashable, Callable[[], Any]], Any]
    ) -> None:
        self._reader, self._unlocked = reader, unlocked

    def __getattr__(self, method: str) -> Callable[..., Any]:
        def call(*arguments: object) -> Any:
            key = (method, *map(_key, arguments))
            return self._unlocked(key, lambda: getattr(self._reader(), method)(*arguments))

        return call


def _key(argument: object) -> Hashable:
    """Return what a reading depends on. Of a context, that is whose it is, and not how new."""
    if isinstance(argument, View):
        lens = argument.lens
        return lens.chain, lens.common, lens.addressed, lens.hearers, lens.end
    return argument
