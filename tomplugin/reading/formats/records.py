"""A message given as named fields: an object in JSON, or a row of a table."""

import re
from collections.abc import Mapping

from tomplugin.errors import InputError
from tomplugin.reading.formats.audiences import names_in, stated_audience
from tomplugin.reading.formats.labels import label
from tomplugin.reading.formats.parts import Narration, Part, Turn
from tomplugin.reading.formats.transcripts import direction

SPEAKER_FIELDS = (
    *("speaker", "speakername", "sender", "sendername", "name", "author", "from", "username"),
    *("user", "character", "participant", "person", "who", "role"),
)
TEXT_FIELDS = (
    *("text", "content", "message", "messagetext", "utterance", "body", "dialogue", "msg"),
    *("said", "speech", "value", "line"),
)
_AUDIENCE_FIELDS = ("to", "recipients", "recipient", "audience")
_NARRATORS = ("system", "developer", "narration", "stage", "direction", "stage direction")


def field_name(heading: str) -> str:
    """Return a field's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", heading).lower()


def record_part(fields: Mapping[str, object], speaker: str, text: str, where: str) -> Part:
    """Return one message as a turn, or as narration when nobody speaks it."""
    speaker = " ".join(speaker.split()).removesuffix(":")
    text = text.strip()
    listed = (_names(fields.get(name), where) for name in _AUDIENCE_FIELDS)
    to = next((names for names in listed if names is not None), None)
    to = None if to is None else stated_audience(to)
    if to is None and (not speaker or speaker.lower() in _NARRATORS):
        words = direction(text)
        return Narration(words or text, direction=words is not None)
    if not any(map(str.isalnum, speaker)):
        raise InputError(f"{where} names no speaker.")
    noted = label(f"{speaker}: ")
    name, manner = (noted.name, noted.note) if noted and noted.note else (speaker, "")
    return Turn(name, text, to, _names(fields.get("bcc"), where) or (), manner)


def _names(value: object, where: str) -> tuple[str, ...] | None:
    if value is None or isinstance(value, str):
        return names_in(value or "") or None
    if isinstance(value, list) and all(isinstance(name, str) and name.strip() for name in value):
        return tuple(name.strip() for name in value)
    raise InputError(f"{where} has an audience that is not a name or a list of names.")
