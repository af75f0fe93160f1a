"""Where the gate's own messages go in a prompt: what stays the same first, and what changes last.

Providers cache the opening that a prompt shares with the one before.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

from langchain_core.messages import BaseMessage, HumanMessage

from tomplugin.agents._log.content import is_summary
from tomplugin.agents._log.labels import GIVEN, was_given

STATEMENT = f"{GIVEN}statement"
NOTES = f"{GIVEN}notes"


class Frame(NamedTuple):
    """The messages of a prompt that are not its transcript."""

    systems: Sequence[BaseMessage] = ()
    """All go first, since several providers refuse a system message anywhere else."""
    notes: BaseMessage | None = None

    @classmethod
    def split(cls, prompt: Sequence[BaseMessage]) -> tuple[Self, list[BaseMessage]]:
        """Return a prompt's frame and its transcript."""
        systems = [message for message in prompt if message.type == "system"]
        notes = next((message for message in prompt if message.id == NOTES), None)
        return cls(systems, notes), [m for m in prompt if m.type != "system" and m is not notes]

    def around(self, transcript: Sequence[BaseMessage]) -> list[BaseMessage]:
        """Return the prompt for a transcript."""
        if self.notes is None:
            return [*self.systems, *transcript]
        place = _place_of_notes(transcript)
        return [*self.systems, *transcript[:place], self.notes, *transcript[place:]]


def _place_of_notes(transcript: Sequence[BaseMessage]) -> int:
    """Return the place before the message being answered, which agents expect to find last.

    It stays the same while tools are called, as a model's signed reasoning requires.
    """
    for place in reversed(range(len(transcript))):
        message = transcript[place]
        if isinstance(message, HumanMessage) and (was_given(message) or is_summary(message)):
            # Notes ahead of a cache breakpoint would keep it from ever matching again.
            is_marked = any(isinstance(b, dict) and "cache_control" in b for b in message.content)
            return place + is_marked
    return 0
