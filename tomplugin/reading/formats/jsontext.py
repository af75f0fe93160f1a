"""JSON and JSON Lines as values, and values as typed records."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from tomplugin.errors import InputError

_OPENING = re.compile(r"\s*(?:\[\s*){0,2}\{\s*[\"'}]|\s*\[\s*(?:\[\s*\"|\]\s*$)")
_SPACE = re.compile(r"\s*")
_HALF_PAIR = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.I)
"""Half of a surrogate pair, which JSON can spell but no file can store."""


class Exported(BaseModel):
    """The fields that are read of one object in an export."""

    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


_Shape = TypeVar("_Shape", bound=Exported)


def is_json(text: str) -> bool:
    """Whether text opens as JSON messages do, and not with a time stamp or a stage direction."""
    return _OPENING.match(text) is not None


def values(text: str) -> Iterator[Any]:
    """Yield each value in the text, or raise an `InputError` that says where it is damaged."""
    text = _HALF_PAIR.sub(lambda found: found[1] or r"\ufffd", text)
    decoder = json.JSONDecoder(strict=False)
    position = 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            place = f"line {error.lineno}, column {error.colno}"
            raise InputError(f"The JSON is damaged at {place}: {error.msg}.") from None
        except (RecursionError, ValueError):
            raise InputError("The JSON is nested too deeply, or has too long a number.") from None
        yield value


def objects(found: list[Any]) -> list[dict[str, Any]]:
    """Return the objects that stand alone, in a list or under "messages"."""
    held = (one.get("messages", one) if isinstance(one, dict) else one for one in found)
    items = (item for one in held for item in (one if isinstance(one, list) else [one]))
    return [item for item in items if isinstance(item, dict)]


def shaped(shape: type[_Shape], value: object, what: str) -> _Shape:
    """Return a value as a typed record. `what` names the export in an error."""
    try:
        return shape.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"{what} is damaged at {place!r}: {first['msg']}.") from None
