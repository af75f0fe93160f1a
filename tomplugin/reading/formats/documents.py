"""Telling the formats apart."""

import re
import unicodedata

from tomplugin import limits
from tomplugin.errors import InputError
from tomplugin.reading.formats import messages, tables
from tomplugin.reading.formats.audiences import settled
from tomplugin.reading.formats.layout import plain_lines, unwrapped
from tomplugin.reading.formats.parts import Part, Turn
from tomplugin.reading.formats.transcripts import transcript_parts

_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\xad]")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_ODD_SPACE = re.compile("[\xa0\u2007\u2009\u202f]")


def parse(text: str) -> list[Part]:
    """Cut a story, a transcript, a mix of the two, JSON messages or a CSV table into parts.

    A story is one `Narration`. Each person has one spelling throughout, and every audience that
    the document states is in `Turn.to`.

    >>> parse("Ana (to Ben): The code is 4412.")[0].to
    ('Ben',)
    """
    limits.enforce("characters in a document", len(text), limits.DOCUMENT_CHARACTERS)
    text = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", unicodedata.normalize("NFC", text)))
    text = unwrapped(re.sub(r"\r\n?", "\n", _COLOUR.sub("", text)))
    if re.match(r"\s*<(?:!doctype html|html\b[^>]*>\s*<)", text[:1000], re.I):
        raise InputError("The text is a web page: save it as plain text first.")
    if messages.is_json(text):
        parts = messages.message_parts(text)
    elif (header := tables.find_header(text)) is not None:
        parts = tables.table_parts(text, header)
    else:
        parts = transcript_parts(plain_lines(text))
    for part in parts:
        if isinstance(part, Turn):
            limits.enforce("characters in a name", len(part.speaker), limits.NAME_CHARACTERS)
            limits.enforce("characters in a message", len(part.text), limits.MESSAGE_CHARACTERS)
    return settled(parts)
