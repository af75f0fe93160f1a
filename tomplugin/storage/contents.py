"""All that a tracker keeps, and the JSON values that it is stored as."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError

from tomplugin.beliefs import records
from tomplugin.beliefs.audiences import Audience
from tomplugin.beliefs.world import World
from tomplugin.errors import StorageError
from tomplugin.validation import first_problem

Part = dict[str, Any]
"""Some of a log's contents: any of `events`, `attachments`, `calls` and `erased`."""
_PER_PART = 200
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Attachment(NamedTuple):
    """A record that is kept beside the events, such as an agent's tool traffic."""

    source: str
    """Erasing this id removes it."""
    body: Any
    people: tuple[str, ...]
    """Erasing any of these people removes it."""
    moment: NonNegativeInt
    """The length of the log when it was attached."""


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid")

    events: list[Any] = []
    attachments: list[Attachment] = []
    calls: list[tuple[str, str]] = []
    erased: list[str] = []


@dataclass
class Contents:
    """A world, and what is kept beside its events."""

    world: World
    attachments: list[Attachment] = field(default_factory=list)
    calls: set[tuple[str, str]] = field(default_factory=set)
    """The id and a digest of the arguments of each call that must not take effect twice."""
    erased: set[str] = field(default_factory=set)
    """The ids whose words were erased, and are never recorded again."""
    _audiences: dict[Audience, Audience] = field(default_factory=dict, repr=False)

    def add_event(self, data: object) -> None:
        """Append a stored event, or raise `TomError` if it cannot follow those that are here."""
        event = records.load(data, self.world.log.__getitem__)
        audience = self._audiences.get(event.audience)
        # Most events have the audience of an earlier one, and a copy each would triple the memory.
        self.world.append(event if audience is None else event._replace(audience=audience))
        if audience is None:
            audience = event.audience
            named = audience.perceivers | audience.missed | audience.addressed
            if strangers := named.difference(self.world.log.people.values()):
                raise StorageError(f"{min(strangers)!r} is in an audience, and was never met.")
            self._audiences[audience] = audience

    def add(self, data: object) -> None:
        """Append a stored part, whole or not at all."""
        start = len(self.world.log)
        try:
            part = _Part.model_validate(data)
            for event in part.events:
                self.add_event(event)
        except ValidationError as error:
            where, message, _ = first_problem(error)
            raise StorageError(f"Not a valid record ({where or 'record'}: {message}).") from None
        except BaseException:
            self.world.truncate(start)
            raise
        self.attachments += part.attachments
        self.calls.update(part.calls)
        self.erased.update(part.erased)

    def event_parts(self) -> Iterator[Part]:
        """Yield the events, some to a part."""
        log = self.world.log
        for start in range(0, len(log), _PER_PART):
            yield {"events": [records.dump(one, log) for one in log[start : start + _PER_PART]]}

    def other_parts(self) -> Iterator[Part]:
        """Yield all that is not an event."""
        kinds: dict[str, list[Any]] = {
            "attachments": self.attachments,
            "calls": sorted(self.calls),
            "erased": sorted(self.erased),
        }
        for kind, items in kinds.items():
            for start in range(0, len(items), _PER_PART):
                yield {kind: items[start : start + _PER_PART]}

    def copy(self) -> "Contents":
        """Return contents that go their own way from here."""
        return Contents(self.world.copy(), [*self.attachments], {*self.calls}, {*self.erased})


def encoded(value: object) -> bytes:
    """Return a value as one line of JSON in UTF-8."""
    return _encode(value).encode("utf-8", "backslashreplace")
