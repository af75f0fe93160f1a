"""From a path to text, whatever the encoding."""

import codecs
import re
import sys
from pathlib import Path

from tomplugin import limits
from tomplugin.errors import InputError, LimitError

_MOST_BYTES = 4 * limits.DOCUMENT_CHARACTERS
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "compressed",
}
_CONTROL = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_NOT_WESTERN = re.compile(rb"[\xc0-\xff]{4}|[\x80-\xff]{6}|[\xc2\xc3][\x80-\xbf]|\xe2\x80")


def read_text(path: str | Path) -> str:
    """Return the text of a file, or of standard input for `-`, with plain line ends.

    UTF-8, UTF-16, UTF-32 and Western European Windows text are told apart by their bytes.
    Anything else is an `InputError` that names the cause.
    """
    name = "Standard input" if str(path) == "-" else repr(str(path))
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(_MOST_BYTES + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(_MOST_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{name} does not exist.") from None
    except IsADirectoryError:
        raise InputError(f"{name} is a folder, not a file.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{name} cannot be read: {cause}.") from None
    if len(data) > _MOST_BYTES:
        raise LimitError(f"{name} is too large: the limit is {_MOST_BYTES:,} bytes.")
    return decode(data, name)


def decode(data: bytes, name: str) -> str:
    """Return the text that `data` holds. `name` is what an error calls it."""
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {kind}, not plain text: save it as UTF-8 text.")
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8":
            raise InputError(f"{name} is binary or damaged at byte {error.start:,}.") from None
        text = _legacy(data, name, error.start)
    if _CONTROL.search(text):
        raise InputError(f"{name} is a binary file, not text.")
    text = re.sub(r"\r\r?\n|\r", "\n", text).removesuffix("\x1a")
    if not text.strip():
        raise InputError(f"{name} is empty.")
    return text


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0:4096:2], data[1:4096:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > len(high) / 3 and low.count(0) < len(low) / 20:
            return encoding
    return "utf-8"


def _legacy(data: bytes, name: str, position: int) -> str:
    """Read Windows-1252, which shows as a few lone accents and quotes among plain letters."""
    text = data.decode("cp1252", errors="replace")
    if _CONTROL.search(text):
        return text
    if "\ufffd" in text or _NOT_WESTERN.search(data):
        line = data.count(b"\n", 0, position) + 1
        raise InputError(f"{name} is binary or in an unknown encoding (line {line}): use UTF-8.")
    return text
