"""A SillyTavern chat, as JSON Lines."""

from typing import Any, Literal

from pydantic import AliasPath, Field

from tomplugin.reading.formats.fields import has_audience
from tomplugin.reading.formats.jsontext import Exported, objects, shaped
from tomplugin.reading.formats.parts import Document, Part, Turn, left_out
from tomplugin.reading.formats.records import narration
from tomplugin.reading.formats.times import read_times, timed


class _Message(Exported):
    name: str = Field(pattern=r"\S")
    mes: str
    """The swipe that was chosen."""
    send_date: str | None = None
    is_system: bool | Literal[""] | None = False
    """It is hidden from the characters, or is a note for the user."""
    kind: str | None = Field(None, validation_alias=AliasPath("extra", "type"))


def read(found: list[Any]) -> Document | None:
    """Return the chat, or `None` if the JSON is not SillyTavern's."""
    items = [item for item in objects(found) if "mes" in item]
    if not items or has_audience(items):
        return None
    parts: list[Part] = []
    stamps, hidden = [], []
    for number, item in enumerate(items, 1):
        message = shaped(_Message, item, f"Message {number} of the SillyTavern chat")
        if message.is_system:
            hidden.append(f"message {number}")
        elif text := message.mes.strip():
            narrated = message.kind == "narrator"
            parts.append(
                narration(text) if narrated else Turn(" ".join(message.name.split()), text)
            )
            stamps.append(message.send_date)
    times, warnings = read_times(stamps)
    warnings += left_out(hidden, "as hidden from the characters")
    return Document(timed(parts, times, sort=False), warnings)
