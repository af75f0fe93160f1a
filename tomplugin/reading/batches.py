"""Messages that arrive together, sorted into batches that a model may read in one call.

A batch has one audience. Only a message that all of that audience get can end it early, so the
messages hidden from someone do not change how theirs are batched.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Self

from tomplugin.beliefs.actions import Action, Say
from tomplugin.beliefs.audiences import Audience
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.names import same
from tomplugin.beliefs.views import View
from tomplugin.beliefs.world import World
from tomplugin.errors import InputError

MESSAGES = 40
CHARACTERS = 6_000


@dataclass
class Batch:
    """The speakers and texts of messages with one audience, and their facts once they are read."""

    audience: Audience
    messages: list[tuple[str, str]] = field(default_factory=list)
    facts: list[tuple[Fact, ...]] | None = None
    _reached: tuple[int, int] = (-1, -1)
    """The number of the last message asked for, and the length of the log at that time."""

    def number_of(self, speaker: str, text: str, context: View) -> int | None:
        """Return which of these messages is being recorded, if it is one of them."""
        lens, (last, moment) = context.lens, self._reached
        if (lens.common, lens.addressed) != (self.audience.apparent, self.audience.addressed):
            return None
        for number in range(last + (lens.at != moment), len(self.messages)):
            if same(self.messages[number][0], speaker) and self.messages[number][1] == text:
                self._reached = number, lens.at
                return number
        return None


_arriving: ContextVar[Sequence[Batch]] = ContextVar("arriving", default=())


class Batching:
    """While it is open, a reader sees the batches of actions that are recorded one by one."""

    def __init__(self, reader: object) -> None:
        self._wanted: bool = getattr(type(reader), "reads_batches", False)
        self._batches: list[Batch] = []
        self._ahead = 0

    def __enter__(self) -> Self:
        self._token = _arriving.set(self._batches)
        return self

    def __exit__(self, *_: object) -> None:
        _arriving.reset(self._token)

    def plan(self, world: World, coming: Iterable[Sequence[Action]]) -> None:
        """Call before each message, with the actions of it and of those known to follow it."""
        if self._wanted and not self._ahead:
            listed = list(coming)
            actions = [action for own in listed for action in own]
            self._batches[:] = _batches(world, actions) if len(actions) > 1 else ()
            self._ahead = len(listed)
        self._ahead = max(0, self._ahead - 1)


def place_of(speaker: str, text: str, context: View) -> tuple[Batch, int] | None:
    """Return a message's batch and its number there, or `None` if it must be read alone."""
    lens = context.lens
    # A blind copy, or someone who once missed something unnoticed, has a context of their own.
    if lens.end or not lens.common.issuperset(lens.chain) or lens.log.ever_missed & {*lens.chain}:
        return None
    for batch in _arriving.get():
        if (number := batch.number_of(speaker, text, context)) is not None:
            return (batch, number) if len(batch.messages) > 1 else None
    return None


def _batches(world: World, actions: Sequence[Action]) -> Iterator[Batch]:
    rehearsal = world.copy()
    growing: dict[Audience, Batch] = {}
    for action in actions:
        with suppress(InputError):  # It is refused when its turn comes, and joins no batch.
            said = rehearsal.audience_of(action) if isinstance(action, Say) else None
            rehearsal.record([action])
            if not isinstance(action, Say) or said is None or not action.text:
                continue
            audience = Audience(said.open, missed=said.missed, addressed=said.addressed)
            text, batch = action.text, growing.get(audience)
            growing = {one: it for one, it in growing.items() if not one.open <= audience.open}
            if action.facts or len(text) > CHARACTERS:
                continue
            if batch is None or _is_full(batch, text):
                yield (batch := Batch(audience))
            batch.messages.append((action.speaker, text))
            growing[audience] = batch


def _is_full(batch: Batch, text: str) -> bool:
    characters = len(text) + sum(len(earlier) for _, earlier in batch.messages)
    return len(batch.messages) == MESSAGES or characters > CHARACTERS
