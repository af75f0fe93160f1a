"""Events as plain JSON values, for saved logs and checkpoints.

Format 2 only adds optional fields to format 1, so one loader reads both.
"""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError

from tomplugin.beliefs.audiences import Audience
from tomplugin.beliefs.deltas import Delta, Part, deltas, listed
from tomplugin.beliefs.events import Event, Mark, Speech
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.log import Log
from tomplugin.errors import StorageError
from tomplugin.validation import first_problem

FORMAT = 2
READABLE = (1, 2)
_PLAIN_FACT = (1.0, False, None)
"""The last fields of a fact, which are left out when they are at these defaults."""


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid")

    moment: NonNegativeInt
    position: NonNegativeInt | None = None
    source: str
    text: str
    audience: Audience
    facts: tuple[Fact, ...] = ()
    shown: tuple[Fact, ...] = ()
    scans: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    speech: Speech | None = None
    unless: NonNegativeInt | None = None
    supersedes: tuple[NonNegativeInt, ...] = ()
    time: datetime | None = None


class _Deltas(BaseModel):
    like: dict[Part, Delta]
    audience: dict[str, Any]


def dump(event: Event, log: Log | None = None) -> dict[str, Any]:
    """Return an event as JSON values, without the fields that are at their defaults.

    With its `log`, its long lists are stored under `like`, as changes to earlier events' lists.
    """
    if log is not None and (like := deltas(event, log)):
        crowds: dict[str, Any] = {part: frozenset() for part in like if part != "shown"}
        shown = () if "shown" in like else event.shown
        rest = event._replace(audience=event.audience._replace(**crowds), shown=shown)
        return dump(rest) | {"like": {part: _plain(delta) for part, delta in like.items()}}
    record = _stated(event)
    if event.position == event.moment:
        del record["position"]
    record["audience"] = _stated(event.audience)
    if event.time:
        record["time"] = event.time.isoformat()
    if event.speech:
        record["speech"] = _stated(event.speech)
    return record


def load(data: object, earlier: Callable[[int], Event] | None = None) -> Event:
    """Return the event that `dump` gave these values for. `earlier` finds one by its moment."""
    try:
        if earlier and isinstance(data, dict) and "like" in data:
            data = _whole(data, earlier)
        record = _Record.model_validate(data)
    except ValidationError as error:
        field, message, _ = first_problem(error)
        raise StorageError(f"Not a valid event ({field or 'event'}: {message}).") from None
    position = record.moment if record.position is None else record.position
    if position > record.moment or any(old >= record.moment for old in record.supersedes):
        raise StorageError("Not a valid event (it refers to a later one).")
    return Event(**{**vars(record), "position": position})


def _whole(data: dict[str, Any], earlier: Callable[[int], Event]) -> dict[str, Any]:
    """Return a record with its long lists written out."""
    stored = _Deltas.model_validate(data)
    record = {key: value for key, value in data.items() if key != "like"}
    record["audience"] = stored.audience
    for part, delta in stored.like.items():
        try:
            base = earlier(delta.base)
        except IndexError:
            raise StorageError("Not a valid event (it refers to a later one).") from None
        holder = record if part == "shown" else stored.audience
        holder[part] = delta.applied(listed(base, part))
    return record


def _stated(value: Event | Audience | Speech) -> dict[str, Any]:
    defaults = value._field_defaults
    return {
        name: _plain(part)
        for name, part in zip(value._fields, value, strict=True)
        if name not in defaults or part != defaults[name]
    }


def _plain(value: object) -> Any:
    if isinstance(value, (str, int)):
        return value
    if isinstance(value, frozenset):
        return [part if isinstance(part, str) else list(part) for part in sorted(value)]
    if isinstance(value, Fact):
        rest = value.confidence, value.doubted, value.believer
        return [*value] if rest == _PLAIN_FACT else [*value, *rest]
    if isinstance(value, tuple):
        return [_plain(part) for part in value]
    return value
