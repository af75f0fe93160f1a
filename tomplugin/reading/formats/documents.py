"""Telling the formats apart."""

import re
import unicodedata

from tomplugin import limits
from tomplugin.errors import InputError
from tomplugin.reading.formats import (
    captions,
    discord,
    jsontext,
    mail,
    messages,
    scripts,
    sillytavern,
    slack,
    tables,
    teams,
    telegram,
    transcripts,
    unsupported,
    whatsapp,
    zoom,
)
from tomplugin.reading.formats.audiences import settled
from tomplugin.reading.formats.layout import plain_lines, unwrapped, visible
from tomplugin.reading.formats.members import with_outsiders
from tomplugin.reading.formats.parts import Attendance, Document, Narration, Notice, Part, Turn

_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")


def parse(text: str) -> list[Part]:
    """Cut a story, a transcript, a chat's export, mail, JSON messages or a table into parts.

    A story is one `Narration`. Each person has one spelling throughout, and every audience that
    the document states is in `Turn.to` and `Turn.without`.

    >>> parse("Ana (to Ben): The code is 4412.")[0].to
    ('Ben',)
    """
    parts: list[Part] = []
    for part, outside in with_outsiders(document(text).parts):
        if isinstance(part, Turn):
            without = (*part.without, *sorted(outside if part.to is None else ()))
            parts.append(Turn(part.speaker, part.text, part.to, part.bcc, part.manner, without))
        elif not isinstance(part, Notice):
            parts.append(part)
        elif part.text and part.channel is None:
            parts.append(Narration(part.text, direction=True))
    return parts


def document(text: str) -> Document:
    """Return what `parse` does, with notices, channels, times, threads and warnings as well."""
    limits.enforce("characters in a document", len(text), limits.DOCUMENT_CHARACTERS)
    text = re.sub(r"\r\n?", "\n", _COLOUR.sub("", unicodedata.normalize("NFC", text)))
    parts, warnings = _read(unwrapped(text.removeprefix("\ufeff")))
    for part in parts:
        if isinstance(part, Turn):
            limits.enforce("characters in a name", len(part.speaker), limits.NAME_CHARACTERS)
            limits.enforce("characters in a message", len(part.text), limits.MESSAGE_CHARACTERS)
    return Document(settled(parts), warnings)


def _read(marked: str) -> Document:
    """Each format's reader returns `None` for a text that is not in it."""
    text = visible(marked)
    unsupported.refuse_text(text)
    found: Document | None
    if jsontext.is_json(text):
        values = list(jsontext.values(text))
        unsupported.refuse_json(values)
        found = slack.read(values) or discord.read(values) or telegram.read(values)
        found = found or sillytavern.read(values) or messages.read(values)
    else:
        found = mail.read(text) or captions.read(text) or zoom.read(text) or whatsapp.read(marked)
        found = found or teams.read(text) or tables.read(text)
    if found is None:
        return scripts.read(text) or transcripts.read(plain_lines(text))
    if all(isinstance(part, Notice | Attendance) for part in found.parts):
        raise InputError(" ".join(["The file holds no messages.", *found.warnings]))
    return found
