"""From a path to text, whatever the encoding."""

import re
import sys
from pathlib import Path

from tomplugin import limits
from tomplugin.errors import InputError, LimitError
from tomplugin.storage import decoding

_MOST_BYTES = 4 * limits.DOCUMENT_CHARACTERS
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "compressed",
}
_CONTROL = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f]")


def read_text(path: str | Path) -> str:
    """Return the text of a file, or of standard input for `-`, with plain line ends.

    A file that is missing, empty, binary or too large is an `InputError` that names the cause.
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
    text = decoding.decode(data, name)
    if _CONTROL.search(text):
        raise InputError(f"{name} is a binary file, not text.")
    text = re.sub(r"\r\r?\n|\r", "\n", text).removesuffix("\x1a")
    if not text.strip():
        raise InputError(f"{name} is empty.")
    return text
