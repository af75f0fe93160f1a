"""The items of one turn's view. Choosing a few of them costs nothing for all the rest."""

from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import attrgetter
from typing import Any, NamedTuple, Self

from tomplugin.agents._prompt.render import PromptItem
from tomplugin.agents._prompt.viewer_cache import ViewerCache, place_of
from tomplugin.beliefs.percepts import Percept


class Selection(NamedTuple):
    """The first `stop` of a viewer's items, and then `tail`. The lists grow, but never change."""

    items: list[PromptItem]
    lines: list[PromptItem]
    """Those of `items` that have a percept."""
    stop: int
    tail: list[PromptItem]
    systems: list[PromptItem]
    is_lazy: bool = False
    """Recall is given a sequence in place of a list, since a workspace's log is long."""

    @classmethod
    def whole(cls, seen: ViewerCache, present: Iterable[str | None]) -> Self:
        """Return every item, with the system messages whose ids are `present`."""
        ids = set(present) if seen.systems else set()
        systems = [item for item in seen.systems if item.entry.source in ids]
        return cls(seen.items, seen.lines, len(seen.items), [], systems)

    @classmethod
    def ending_with(
        cls,
        seen: ViewerCache,
        message: Percept | None,
        own: Container[str | None],
        systems: list[PromptItem],
    ) -> Self:
        """Return the items with a thread's message, and what that thread has had since, last.

        Other threads' later lines go before those, and their unfinished tool calls are left out.
        """
        count = len(seen.items)
        if message is not None:
            first = bisect_left(seen.lines, message.event[:2], key=place_of)
            count = seen.lines[first].number if first < len(seen.lines) else count
        later = seen.items[count:]
        others = [item for item in later if item.percept and item.entry.source not in own]
        tail = others + [item for item in later if item.entry.source in own]
        return cls(seen.items, seen.lines, count, tail, systems, True)

    def every(self) -> list[PromptItem]:
        """Return all the items but the system messages."""
        return [item for item in self.items[: self.stop] if _is_said(item)] + self.tail

    def percepts(self) -> Sequence[Percept]:
        """Return the percepts in order."""
        count = bisect_left(self.lines, self.stop, key=attrgetter("number"))
        percepts = LazyPercepts(self.lines, count, [item for item in self.tail if item.percept])
        return percepts if self.is_lazy else list(percepts)

    def chosen(self, percepts: Iterable[Percept]) -> list[PromptItem]:
        """Return the items of some percepts. Tool traffic goes with the reply that it led to."""
        events = {percept.event for percept in percepts}
        places = (bisect_left(self.lines, event[:2], key=place_of) for event in events)
        found = (self.lines[place].number for place in places if place < len(self.lines))
        candidates: list[PromptItem] = []
        for number in sorted({n for n in found if n < self.stop} | {self.stop}):
            start = number
            while start and self.items[start - 1].percept is None:
                start -= 1
            candidates += self.items[start : min(number + 1, self.stop)]
        kept, keeping = [], True
        for item in reversed(candidates + self.tail):
            keeping = item.percept.event in events if item.percept else keeping
            if keeping and _is_said(item):
                kept.append(item)
        return kept[::-1]


def _is_said(item: PromptItem) -> bool:
    return item.entry.kind != "system"


class LazyPercepts(Sequence[Percept]):
    """The percepts of the first `count` lines, and then of `tail`. A slice of it is a list."""

    def __init__(self, lines: list[PromptItem], count: int, tail: list[PromptItem]) -> None:
        self._lines, self._count, self._tail = lines, count, tail

    def __len__(self) -> int:
        return self._count + len(self._tail)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        number = range(len(self))[index]
        is_early = number < self._count
        return (self._lines[number] if is_early else self._tail[number - self._count]).percept

    def __iter__(self) -> Iterator[Percept]:
        return map(attrgetter("percept"), chain(islice(self._lines, self._count), self._tail))

    def __repr__(self) -> str:
        return repr(list(self))
