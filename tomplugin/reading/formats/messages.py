"""OpenAI, LangChain and similar messages, as JSON or JSON Lines."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tomplugin.errors import InputError
from tomplugin.reading.formats import fields as named
from tomplugin.reading.formats.addressees import name_in
from tomplugin.reading.formats.fields import field_name, first, has_audience
from tomplugin.reading.formats.parts import Document, left_out
from tomplugin.reading.formats.records import Record, read_records, way_of

_HOLDERS = (
    *("messages", "conversation", "conversations", "turns", "history", "input", "output"),
    *("contents", "channels", "chats", "rooms", "threads", "data", "items"),
)
_ROLES = {"human": "user", "ai": "assistant", "gpt": "assistant", "model": "assistant"}
_TOOL_TRAFFIC = re.compile(
    r"tool|function|reasoning|remove|item_reference|compaction|mcp_\w+|\w+_call(?:_output)?"
)
_THOUGHTS = re.compile(r"reasoning|thinking|summary|tool|function")
_TOOL_DATA = re.compile(r"^(?:args|arguments|input|output|parsed|artifact|response)|tool|function")
"""Fields that hold what a model or a tool made, in which a "to" is not the message's."""
_LABEL_FIELDS = {"kind", "to", "bcc", "channel", "secret", "facts", "time", "reply_to"}
_DEEPEST = 5
_Fields = dict[str, Any]


def read(found: list[Any]) -> Document:
    """Return the messages in JSON values. Tool calls and results are not part of the talk."""
    records: list[Record] = []
    empty: list[str] = []
    items = (item for value in found for item in _items(value, {}, len(found) > 1, 0))
    for number, (item, shared) in enumerate(items, 1):
        where = f"Message {number}"
        fields = _fields(item, where)
        fields = {**shared, **{k: v for k, v in fields.items() if v is not None or k not in shared}}
        role = _role(fields)
        if _TOOL_TRAFFIC.fullmatch(role) and not (role == "remove" and has_audience([fields])):
            continue
        text = _text(next((fields[name] for name in named.TEXT if name in fields), None))
        if not text.strip() and any(named.MEDIA.match(name) and fields[name] for name in fields):
            text = "" if fields.get("toolcalls") else "[attachment]"
        record = _record(fields, role, text, where)
        if records and fields.get("ischunk") and _continues(records[-1], record):
            records[-1] = records[-1]._replace(text=records[-1].text + text)
        elif text.strip() or way_of(fields) or fields.get("ischunk"):
            records.append(record)
        elif fields.keys().isdisjoint((*named.TEXT, "toolcalls")):
            empty.append(f"message {number}")
    records = [record for record in records if record.text.strip() or way_of(record.fields)]
    if not records and empty:
        raise InputError(f'{empty[0].capitalize()} has no "content" or "text".')
    if not records:
        raise InputError("The JSON holds no messages with text.")
    if not any(record.speaker or record.narrates for record in records):
        raise InputError(f'{records[0].where} has no "name", "speaker" or "role".')
    return read_records(records, left_out(empty, "with no text"))


def _items(
    value: object, shared: _Fields, several: bool, depth: int
) -> Iterator[tuple[Any, _Fields]]:
    """Yield each message, with what the objects around it say of its audience.

    Where `several` conversations stand side by side, each one's name makes it a channel.
    """
    if isinstance(value, list) and (depth == 0 or not _is_pair(value)):
        for item in value:
            if isinstance(item, dict) and depth < _DEEPEST:
                yield from _items(item, shared, len(value) > 1, depth + 1)
            else:
                yield item, shared
        return
    held = _held(value) if isinstance(value, dict) and depth < _DEEPEST else None
    if held is None or not isinstance(value, dict):
        yield value, shared
        return
    own = {field_name(key): one for key, one in value.items() if one is not held}
    shared = shared | {name: one for name, one in own.items() if named.is_audience(name, one)}
    roster = first(own, named.ROSTER)
    shared = {name: one for name, one in shared.items() if name not in named.ROSTER}
    if roster is not None:
        shared["conversationroster"] = roster
    if several and first(own, named.CHANNEL) is None:
        title = first(own, ("name", "title", *named.CONVERSATION, "id"))
        if title is None and isinstance(roster, list):
            title = ", ".join(sorted(str(name_in(one)) for one in roster))
        shared |= {} if title is None else {"channel": title}
    if isinstance(held, list) or _held(held) is not None:
        yield from _items(held, shared, False, depth + 1)
    else:
        for channel, messages in held.items():
            yield from _items(messages, shared | {"channel": channel}, False, depth + 1)


def _is_pair(value: list[Any]) -> bool:
    return len(value) == 2 and isinstance(value[0], str)


def _held(value: _Fields) -> list[Any] | _Fields | None:
    """Return the messages or conversations that an object holds, if it is not itself a message."""
    if "role" in value or _TOOL_TRAFFIC.fullmatch(str(value.get("type"))):
        return None
    has_text = any(isinstance(value.get(name), str | list) for name in named.TEXT)
    for name in _HOLDERS:
        held = value.get(name)
        if isinstance(held, list) and (name == "messages" or not has_text):
            return held
        if isinstance(held, dict) and held and name in ("input", "channels", "rooms", "chats"):
            by_name = name != "input" and all(isinstance(one, list) for one in held.values())
            if by_name or isinstance(held.get("messages"), list):
                return held
    return None


def _fields(item: object, where: str) -> _Fields:
    """Flatten the ways in which LangChain and OpenAI write a message into one set of fields."""
    if isinstance(item, list) and len(item) == 2:
        return {"role": item[0], "content": item[1]}
    if not isinstance(item, dict):
        raise InputError(f"{where} is not an object with a speaker and a text.")
    inner, path, choices = (
        item.get("kwargs") or item.get("data"),
        item.get("id"),
        item.get("choices"),
    )
    if isinstance(inner, dict) and item.keys().isdisjoint(named.TEXT):
        kind = path[-1] if isinstance(path, list) and path else item.get("type")
        item = {**item, "id": None, "type": kind, **inner}
    elif isinstance(choices, list) and choices and isinstance(choices[0], dict):
        inner = choices[0].get("message") or choices[0].get("delta") or {}
        stated = inner if isinstance(inner, dict) else {}
        item = {
            "id": path,
            "type": item.get("object"),
            "role": "assistant",
            "content": "",
            **stated,
        }
    fields = {field_name(name): value for name, value in item.items()}
    fields["ischunk"] = str(fields.get("type")).lower().endswith("chunk")
    label = fields.pop("tomplugin", None)
    for name, extra in list(fields.items()):
        if isinstance(extra, dict) and not (name in named.SPEAKER or has_audience([{name: extra}])):
            label = extra.get("tomplugin", label)
            about = list(_about_audience(extra, 0 if _TOOL_DATA.search(name) else _DEEPEST))
            fields |= {key: one for key, one in about if first(fields, [key]) is None}
    return fields if label is None else fields | _labelled(label, where)


def _about_audience(extra: _Fields, depth: int) -> Iterator[tuple[str, Any]]:
    """Yield the fields about an audience in a message's metadata, down to a `depth`."""
    for key, value in extra.items():
        if named.marks_private(field_name(key), value):
            yield f"metadata{field_name(key)}", value
        elif has_audience([{key: value}]):
            yield field_name(key), value
        elif depth and isinstance(value, dict) and not _TOOL_DATA.search(field_name(key)):
            yield from _about_audience(value, depth - 1) if key != "tomplugin" else ()


def _labelled(label: object, where: str) -> _Fields:
    """Return the fields that tomplugin's own label on a message states."""
    kind = label.get("kind", "say") if isinstance(label, dict) else None
    if kind in ("brief", "act", "retract", "private"):
        raise InputError(f"{where} is from a graph's state: use Tracker.from_state.")
    if (
        not isinstance(label, dict)
        or kind not in ("say", "narrate")
        or label.keys() - _LABEL_FIELDS
    ):
        raise InputError(f'{where} has a "tomplugin" label that is not understood.')
    if kind == "narrate":
        return {"name": "narration", "role": "system"}
    return {field_name(name): label[name] for name in label.keys() - {"kind", "secret", "facts"}}


def _role(fields: _Fields) -> str:
    role = str(fields.get("role") or fields.get("type") or "").lower()
    return role.removesuffix("chunk").removesuffix("message")


def _record(fields: _Fields, role: str, text: str, where: str) -> Record:
    source = next((name for name in named.SPEAKER if name_in(fields.get(name))), None)
    speaker = name_in(fields[source]) or "" if source else ""
    if source in (None, "role") and role in (*_ROLES, "system"):
        speaker = role
    speaker = speaker if source == "name" and speaker == "model" else _ROLES.get(speaker, speaker)
    if "timestampms" in fields and "sendername" in fields:
        speaker, text = _mended(speaker), _mended(text)
    by_role = role in (*_ROLES, "system") or not fields.keys().isdisjoint(named.CAST)
    written = source in named.CAST if source else by_role
    fields = fields | {"role": _ROLES.get(role, role)}
    roster = fields.pop("conversationroster", None)
    if "timestampms" in fields and isinstance(roster, list):
        roster = [_mended(name_in(one) or "") for one in roster]
    return Record(fields, speaker, text, where, written, roster)


def _continues(last: Record, record: Record) -> bool:
    """Whether two chunks are of one streamed message."""
    same = all(last.fields.get(name) == record.fields.get(name) for name in ("id", "ischunk"))
    stated = {name: one for name, one in record.fields.items() if has_audience([{name: one}])}
    unnamed = not record.fields.get("name") and record.fields.get("id")
    return (
        same
        and stated.items() <= last.fields.items()
        and bool(unnamed or last.speaker == record.speaker)
    )


def _text(content: object) -> str:
    """Return the words of content, which may come in blocks. A model's reasoning is not speech."""
    if isinstance(content, dict):
        content = content.get("parts") or [content]
    if not isinstance(content, list):
        return "" if content is None else str(content)
    texts: list[str] = []
    for block in content:
        if not isinstance(block, dict):
            texts += [block] if isinstance(block, str) else []
        elif not (block.get("thought") or _THOUGHTS.search(str(block.get("type")))):
            words = block.get("text") or block.get("refusal") or block.get("content")
            is_media = re.search("image|file|audio|video", str(block.get("type")))
            texts += [words] if isinstance(words, str) else ["[attachment]"] if is_media else []
    return "\n".join(texts)


def _mended(text: str) -> str:
    """Messenger and Instagram write each byte of UTF-8 as a character."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text
