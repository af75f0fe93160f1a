"""What a LangChain message holds: the words that its audience gets, and its form as plain JSON."""

import json
import re
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, message_to_dict
from pydantic_core import to_json, to_jsonable_python

from tomplugin import limits
from tomplugin.agents._log.labels import extras_of
from tomplugin.models.reasoning import after_thinking

_SURROGATE = re.compile("[\ud800-\udfff]")
_SHOWN_BLOCKS = frozenset({"image", "image_url", "audio", "input_audio", "video", "file"})


def is_summary(message: BaseMessage) -> bool:
    """Whether `SummarizationMiddleware` wrote the message."""
    return message.additional_kwargs.get("lc_source") == "summarization"


def is_traffic(message: BaseMessage) -> bool:
    """Whether the message is a tool call or a tool's result."""
    return message.type in ("tool", "function") or bool(getattr(message, "tool_calls", None))


def spoken(message: BaseMessage) -> str | list[Any]:
    """Return the content that a message's audience gets. A model's reasoning is not part of it."""
    if not isinstance(message, AIMessage):
        return message.content
    text = after_thinking(str(message.text))
    blocks = message.content if isinstance(message.content, list) else []
    shown = [b for b in blocks if isinstance(b, dict) and b.get("type") in _SHOWN_BLOCKS]
    return [{"type": "text", "text": text}, *shown] if shown else text


def text_of(content: str | list[Any]) -> str:
    """Return the words of a message, with a note of each block that is not text."""
    if isinstance(content, str):
        return content
    blocks = ({"type": "text", "text": b} if isinstance(b, str) else b for b in content)
    parts = (b.get("text") if b.get("type") == "text" else f"[{b.get('type')}]" for b in blocks)
    return "\n".join(str(part) for part in parts if part)


def check_size(content: str | list[Any], *, is_document: bool = False) -> None:
    """Refuse content past the limits: on the words of all its blocks, and on all else in them."""
    blocks = [content] if isinstance(content, str) else content
    texts = (block.get("text") if isinstance(block, dict) else block for block in blocks)
    size = sum(len(text) for text in texts if isinstance(text, str))
    if is_document:
        limits.enforce("characters in a document", size, limits.DOCUMENT_CHARACTERS)
    else:
        limits.enforce("characters in a message", size, limits.MESSAGE_CHARACTERS)
    whole = sum(map(len, _strings(blocks)))
    limits.enforce("characters in a message's blocks", whole, limits.ATTACHED_CHARACTERS)


def is_storable(content: object) -> bool:
    """Return whether all the text in some content is valid Unicode. Half an emoji is not."""
    texts = (text for text in _strings(content) if isinstance(text, str))
    return not any(not text.isascii() and _SURROGATE.search(text) for text in texts)


def _strings(value: object) -> Iterator[str | bytes]:
    if isinstance(value, str | bytes):
        yield value
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)


def digest(message: BaseMessage) -> str:
    """Return what changes when a message is edited."""
    calls = [(c["id"], c["name"], c["args"]) for c in getattr(message, "tool_calls", ())]
    content = plain(message.content) if is_storable(message.content) else repr(message.content)
    # Sorted, because some stores reorder the keys of a content block.
    text = json.dumps([content, plain(calls)], sort_keys=True)
    return blake2b(text.encode(), digest_size=12).hexdigest()


def plain(value: Any) -> Any:
    """Return `value` as plain JSON."""
    if isinstance(value, str):
        return value
    return to_jsonable_python(value, fallback=repr, bytes_mode="base64")


def json_text(value: Any) -> str:
    """Return `value` as JSON text."""
    return to_json(value, fallback=repr, bytes_mode="base64").decode()


def dump_message(message: BaseMessage) -> dict[str, Any]:
    """Return a message as plain JSON, with only what a model needs to be given it again.

    Response ids are left out: a provider would use one to fetch an earlier, wider context.
    """
    data = message_to_dict(message)["data"]
    kept = {
        key: data[key]
        for key in ("content", "name", "tool_calls", "tool_call_id", "status", "role")
        if data.get(key) or key == "content"
    }
    if extras := extras_of(message):
        kept["additional_kwargs"] = extras
    wanted = ("model_provider", "output_version")
    if metadata := {k: v for k, v in message.response_metadata.items() if k in wanted}:
        kept["response_metadata"] = metadata
    return {"type": message.type, "data": plain(kept)}
