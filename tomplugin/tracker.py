"""The front door: reads what happens, keeps the beliefs, and answers questions about them."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

from tomplugin import storage
from tomplugin.beliefs import comparing
from tomplugin.reading.reader import Reader
from tomplugin.recording import Recorder

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from tomplugin.answering import Answer


class Tracker(Recorder):
    """Follows a story or conversation, and keeps what each participant believes.

    >>> tracker = Tracker(participants=["Ana", "Ben", "Cleo"])
    >>> _ = tracker.say("Ana", "The code is 4412.", to=["Ben"])
    >>> tracker.view("Ben").text(), tracker.view("Cleo").text()
    ('Ana: The code is 4412.', '')

    Calls that record something are all or nothing, and return the id by which `edit`, `retract`
    and `view(at=...)` refer to it. One thread at a time may record; views are safe to share.
    """

    def ask(self, question: str, choices: Sequence[str] | None = None) -> "Answer":
        """Answer a question about reality or anyone's beliefs, with the evidence."""
        from tomplugin.answering import answer

        return answer(question, self.view(), choices=choices, model=self._model)

    def differences(self, first: str, second: str) -> list[comparing.Difference]:
        """Return where two people's beliefs differ."""
        return comparing.differences(self.view(first), self.view(second))

    def false_beliefs(self) -> list[comparing.FalseBelief]:
        """Return who believes something that is known not to be so."""
        return comparing.false_beliefs(self.view())

    def copy(self) -> Self:
        """Return a tracker that goes its own way from here."""
        tracker = type(self)(reader=self._reader, model=self._model)
        tracker.world = self.world.copy()
        return tracker

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the log as JSON Lines, atomically. It holds every whisper: guard it."""
        storage.save(self.world, path)

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        *,
        reader: Reader | None = None,
        model: "BaseChatModel | str | None" = None,
    ) -> Self:
        """Open a saved log, with the rules that it was saved under."""
        tracker = cls(reader=reader, model=model)
        tracker.world = storage.load(path)
        return tracker

    @staticmethod
    def from_state(state: Mapping[str, Any] | Any) -> "Tracker":
        """Return a copy of the beliefs in a LangGraph state, or in a snapshot of one."""
        from tomplugin.agents._conversation import Conversation

        tracker = Tracker()
        tracker.world = Conversation.of(state).world()
        return tracker

    def __repr__(self) -> str:
        return f"<Tracker of {', '.join(self.view().people()) or 'nobody'}: {self.now} events>"

    def _repr_html_(self) -> str:
        return self.view()._repr_html_()
