"""Format 1 of the log in a graph's state: a line of JSON for each entry.

Every later version must open these lines. Add fields, and never change what one means.
"""

import json
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import PydanticSerializationError

from tomplugin.beliefs.records import FORMAT, READABLE
from tomplugin.beliefs.rules import Rules
from tomplugin.errors import InputError, StorageError


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True)


class LogSetup(_Stored):
    """How the conversation was declared. A later setup only adds to an earlier one."""

    rules: Rules | None = None
    participants: tuple[str, ...] = ()
    agents: tuple[str, ...] = ()
    infer_presence: bool = False
    strict: bool = False
    names: tuple[tuple[str, str], ...] = ()
    """The display name for each key among the participants and agents."""

    def plus(self, later: "LogSetup") -> "LogSetup":
        """Return what this setup and a later one declare together."""
        return LogSetup(
            rules=later.rules or self.rules,
            participants=tuple(dict.fromkeys(self.participants + later.participants)),
            agents=tuple(dict.fromkeys(self.agents + later.agents)),
            infer_presence=self.infer_presence or later.infer_presence,
            strict=self.strict or later.strict,
            names=tuple((dict(self.names) | dict(later.names)).items()),
        )


class Summary(_Stored):
    """An agent's own summary of the first messages of its transcript."""

    text: str
    messages: int
    digest: str
    """Tells whether those messages are still the same."""


class StateWrite(_Stored):
    """A value that an agent wrote to a key of its state, or to one item of a dict there."""

    key: str
    item: str | None = None
    value: Any = None
    is_public: bool = False
    """It went to the graph's state, and so only ends the earlier writes that did not."""


class Work(_Stored):
    """The private part of an agent's turn: its tool calls, its summary and what it answered."""

    agent: str
    hearers: tuple[str, ...] | None = None
    """Whose common view the turn was made from. `None` is the agent's whole view."""
    answered: str | None = None
    """The last entry when the turn began, if this entry ends the turn."""
    traffic: tuple[dict[str, Any], ...] = ()
    """Tool calls and their results."""
    reply: dict[str, Any] | None = None
    """In format 1, the reply with its reasoning. It is no longer written, or given back."""
    summary: Summary | None = None
    writes: tuple[StateWrite, ...] = ()
    handed_to: tuple[str, ...] = ()
    """The agents that it handed over to, who then take a turn even with nothing new."""


class Entry(_Stored):
    """One line of the log: a message, an action or a setup, with the events that it became."""

    format: int
    id: str
    kind: Literal["setup", "say", "narrate", "brief", "act", "retract", "system", "private"]
    message: str | None = None
    """The id of the message that brought it, and that carries it as a stamp."""
    digest: str | None = None
    """Tells whether that message has been edited since."""
    replaces: str | None = None
    """The entry that this one edits or retracts."""
    after: str | None = None
    """The last entry before it that may have changed who hears what."""
    events: tuple[dict[str, Any], ...] = ()
    links: dict[int, tuple[str, int]] = {}
    """For each earlier moment that the events name, its entry and its place there.

    Moments shift when parallel branches are merged, and entries do not.
    """
    role: Literal["named", "user", "ai", "assistant"] = "named"
    """Whether the message was named or not, and from a person or a model."""
    content: str | list[Any] | None = None
    """The message's content, where the text of its event is not all of it."""
    extras: dict[str, Any] = {}
    """The message's own `additional_kwargs`."""
    work: Work | None = None
    setup: LogSetup | None = None

    number: int = Field(default=0, exclude=True)
    """How many lines come before it. This and `start` are set by the replay, and never stored."""
    start: int = Field(default=0, exclude=True)
    """The moment of its first event."""

    @property
    def end(self) -> int:
        """The moment after its last event."""
        return self.start + len(self.events)

    @property
    def source(self) -> str:
        """The id of the first entry of which this is a version, and the source of its events."""
        return self.replaces or self.id

    def line(self) -> str:
        """Return the entry as it is stored."""
        try:
            return self.model_dump_json(exclude_defaults=True)
        except PydanticSerializationError:
            raise InputError("A message holds something that is not valid Unicode text.") from None


def parse(line: str) -> Entry:
    """Return the entry that a stored line holds."""
    try:
        entry = Entry.model_validate_json(line)
        version: object = entry.format
    except ValidationError:
        entry, version = None, _version_in(line)
    if isinstance(version, int) and version > FORMAT:
        raise StorageError(
            f"This conversation's log has format {version}, from a newer tomplugin. Upgrade."
        )
    if entry is None or version not in READABLE:
        raise StorageError("A line of this conversation's log is damaged.")
    return entry


def _version_in(line: str) -> object:
    try:
        return json.loads(line)["format"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
