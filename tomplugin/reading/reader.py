"""What every reader offers: text in, actions out."""

from dataclasses import dataclass, field
from typing import Protocol

from tomplugin.beliefs.actions import Action
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.views import View


@dataclass
class Reading:
    """What a reader made of a document."""

    actions: list[Action] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """Sentences that gave no facts or movements. Each is still an action with an audience."""
    warnings: list[str] = field(default_factory=list)
    """Doubts about the whole text, such as that it is not English."""


class Reader(Protocol):
    """Turns text into actions. A reader keeps no state: all that it knows is in `context`."""

    def read(self, text: str, context: View) -> Reading:
        """Read a story or transcript whole. `context` is reality so far."""

    def claims(self, speaker: str, text: str, context: View) -> tuple[Fact, ...]:
        """Return what a live message claims. `context` is what its whole audience shares."""
