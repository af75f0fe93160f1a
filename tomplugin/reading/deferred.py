"""A reader whose work is done outside the locks of whoever calls it."""

from collections.abc import Callable, Hashable
from typing import Any, cast

from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.views import View
from tomplugin.reading.reader import Reader, Reading


class DeferredReader:
    """Hands each call of a reader to `unlocked`, with a key that is the same on every attempt."""

    def __init__(
        self, reader: Callable[[], Reader], unlocked: Callable[[Hashable, Callable[[], Any]], Any]
    ) -> None:
        self._reader, self._unlocked = reader, unlocked

    def read(self, text: str, context: View, **options: bool) -> Reading:
        """Do as the reader's `read`."""
        key = ("read", text, _key(context), *options.items())
        return cast(
            Reading, self._unlocked(key, lambda: self._reader().read(text, context, **options))
        )

    def claims(self, speaker: str, text: str, context: View) -> tuple[Fact, ...]:
        """Do as the reader's `claims`."""
        key = ("claims", speaker, text, _key(context))
        return tuple(self._unlocked(key, lambda: self._reader().claims(speaker, text, context)))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._reader(), name)


def _key(context: View) -> Hashable:
    """Return what a reading depends on: whose the context is, and not how new."""
    lens = context.lens
    return type(context).__name__, lens.chain, lens.common, lens.addressed, lens.hearers, lens.end
