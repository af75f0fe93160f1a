"""OpenAI, LangChain and similar messages, as JSON or JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tomplugin.errors import InputError
from tomplugin.reading.formats.parts import Part
from tomplugin.reading.formats.records import SPEAKER_FIELDS, TEXT_FIELDS, field_name, record_part

_OPENING = re.compile(r"\s*(?:\[\s*){0,2}\{\s*[\"'}]|\s*\[\s*(?:\[\s*\"|\]\s*$)")
_SPACE = re.compile(r"\s*")
_HOLDERS = ("messages", "conversation", "conversations", "turns", "history", "input")
_ROLES = {"human": "user", "ai": "assistant", "gpt": "assistant"}
_TOOL_TRAFFIC = ("tool", "function", "function_call", "function_call_output", "reasoning", "remove")


def is_json(text: str) -> bool:
    """Whether text opens as JSON messages do, and not with a time stamp or a stage direction."""
    return _OPENING.match(text) is not None


def message_parts(text: str) -> list[Part]:
    """Return the messages in JSON text. Tool calls and results are not part of the conversation."""
    items = [item for value in _values(text) for item in _listed(value)]
    found = (_part(item, f"Message {number}") for number, item in enumerate(items, 1))
    parts = [part for part in found if part is not None]
    if not parts:
        raise InputError("The JSON holds no messages with text.")
    return parts


def _values(text: str) -> Iterator[object]:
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


def _listed(value: object) -> list[object]:
    if isinstance(value, dict):
        holders = (value.get(name) for name in _HOLDERS)
        return next((held for held in holders if isinstance(held, list)), [value])
    return value if isinstance(value, list) else [value]


def _part(item: object, where: str) -> Part | None:
    fields = _fields(item, where)
    role = str(fields.get("role") or fields.get("type") or "").lower()
    if role in _TOOL_TRAFFIC:
        return None
    content = next((fields[name] for name in TEXT_FIELDS if name in fields), None)
    if content is None and not fields.get("toolcalls") and "content" not in fields:
        raise InputError(f'{where} has no "content" or "text".')
    if not (text := _text(content, where)).strip():
        return None
    speaker = next((fields[name] for name in SPEAKER_FIELDS if fields.get(name)), None)
    if isinstance(speaker, dict):
        speaker = speaker.get("name") or speaker.get("username") or speaker.get("role")
    if speaker is None and (role in (*_ROLES, "system") or fields.keys() & set(SPEAKER_FIELDS)):
        speaker = role
    if not isinstance(speaker, str | int):
        raise InputError(f'{where} has no "name", "speaker" or "role".')
    return record_part(fields, _whole(_ROLES.get(str(speaker), str(speaker))), _whole(text), where)


def _fields(item: object, where: str) -> dict[str, Any]:
    """Flatten the ways in which LangChain writes a message into one set of fields."""
    if isinstance(item, list) and len(item) == 2:
        return {"role": item[0], "content": item[1]}
    if not isinstance(item, dict):
        raise InputError(f"{where} is not an object with a speaker and a text.")
    inner = item.get("kwargs") or item.get("data")
    if isinstance(inner, dict):
        path = item.get("id")
        kind = str(path[-1]).removesuffix("Message") if isinstance(path, list) and path else None
        item = {"type": (kind or str(item.get("type"))).lower(), **inner}
    fields = {field_name(name): value for name, value in item.items()}
    for holder in ("additionalkwargs", "metadata", "responsemetadata"):
        if isinstance(extra := fields.get(holder), dict):
            stamp = extra.get("tomplugin")
            stated = stamp if isinstance(stamp, dict) else extra
            if isinstance(stamp, dict) and stamp.get("kind") == "narrate":
                fields["name"] = "narration"
            elif isinstance(stamp, dict) and (stamp.get("kind") != "say" or stamp.get("channel")):
                raise InputError(f"{where} is from a graph's state: use Tracker.from_state.")
            fields |= {name: stated[name] for name in ("to", "bcc") if name in stated}
    return fields


def _text(content: object, where: str) -> str:
    if isinstance(content, list):
        blocks = (block.get("text") if isinstance(block, dict) else block for block in content)
        return "\n".join(block for block in blocks if isinstance(block, str))
    if isinstance(content, dict):
        raise InputError(f"{where} has content that is not text.")
    return "" if content is None else str(content)


def _whole(text: str) -> str:
    """Replace the halves of surrogate pairs that JSON can spell but no file can store."""
    return text.encode(errors="replace").decode()
