"""What a message carries besides its words: the host's label, and the log's stamp.

A label states an intent ("to Ben"). A stamp holds the lines of the log that the message became,
so that a list of messages is enough to rebuild the beliefs. No model is shown either.
"""

from datetime import datetime
from typing import Any, Literal, TypeVar

from langchain_core.messages import BaseMessage
from pydantic import BaseModel, ConfigDict, ValidationError

from tomplugin.beliefs.actions import Action
from tomplugin.beliefs.facts import Fact
from tomplugin.errors import InputError

LABEL = "tomplugin"
STAMP = "tomplugin_log"
TRACKED = "tomplugin_tracker"
"""Holds the id of a message that a tracker has recorded."""
REPEATED = "tomplugin_repeated"
"""In the `response_metadata` of a reply that was said before, and is only being handed back."""

HOST = "_host"
"""The name on the host's own messages. Without its label, such a message is refused."""

GIVEN = "tomplugin-given-"
"""How the id of each message in a prompt starts. Such a message is never read back in."""

_Message = TypeVar("_Message", bound=BaseMessage)


class MessageLabel(BaseModel):
    """What the host says that a message is, and whom it is for."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Literal["say", "narrate", "brief", "act", "retract", "private"] = "say"
    to: tuple[str, ...] | None = None
    bcc: tuple[str, ...] = ()
    channel: str | None = None
    secret: bool = False
    facts: tuple[Fact, ...] | None = None
    time: datetime | None = None
    reply_to: str | None = None
    readers: tuple[str, ...] | None = None
    actions: tuple[Action, ...] = ()
    by: str | None = None
    """Who asks for the grants among the actions, if not the host."""
    target: str | None = None
    """The message that is retracted, or the agent whose private message this is."""
    names: dict[str, str] = {}
    """The display name for each key in the message, the speaker's included."""

    def dump(self) -> dict[str, Any]:
        """Return the label as plain JSON."""
        # Merging two messages joins their strings, so a merged `kind` cannot pass for a label.
        data = self.model_dump(mode="json", exclude_defaults=True)
        data["kind"] = self.kind
        for dumped, action in zip(data.get("actions", ()), self.actions, strict=True):
            dumped["action"] = action.action
        return data


def label_of(message: BaseMessage) -> MessageLabel | None:
    """Return the message's label, if it has one."""
    data = message.additional_kwargs.get(LABEL)
    if data is None:
        return None
    try:
        return MessageLabel.model_validate(data)
    except ValidationError:
        raise InputError(
            "Its label is damaged, as happens when messages are merged before the gate."
        ) from None


def stamp_of(message: BaseMessage) -> list[str]:
    """Return the lines of the log that the message carries."""
    lines = message.additional_kwargs.get(STAMP, [])
    if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
        raise InputError("Its stamp is damaged.")
    return lines


def marked(message: _Message, label: MessageLabel | None, stamp: list[str]) -> _Message:
    """Return a copy of the message with this stamp, and with this label if one is given."""
    marks: dict[str, Any] = {STAMP: stamp} | ({LABEL: label.dump()} if label else {})
    return message.model_copy(update={"additional_kwargs": message.additional_kwargs | marks})


def extras_of(message: BaseMessage) -> dict[str, Any]:
    """Return the message's `additional_kwargs`, less what this package has put there."""
    return {k: v for k, v in message.additional_kwargs.items() if k not in (LABEL, STAMP, TRACKED)}


def was_given(message: BaseMessage) -> bool:
    """Whether the message comes from a prompt that the gate made."""
    return message.id is not None and message.id.startswith(GIVEN)
