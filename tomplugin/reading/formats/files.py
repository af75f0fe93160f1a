"""From a path to text, whatever the encoding."""

import io
import re
import sys
import zipfile
import zlib
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO

from tomplugin import limits
from tomplugin.errors import InputError, LimitError
from tomplugin.reading.formats.archives import Folder, export_text
from tomplugin.storage import decoding

_MOST_BYTES = 4 * limits.DOCUMENT_CHARACTERS
_ZIP = b"PK\x03\x04"
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"\xd0\xcf\x11\xe0": "an Office document or an Outlook .msg file",
    b"!BDN": "an Outlook .pst file",
    b"SQLite format 3\0": "a SQLite database",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "compressed",
}
_CONTROL = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_NO_EXPORT = "holds no Slack, Telegram or WhatsApp export"


def read_text(path: str | Path) -> str:
    """Return the text of a file, or of standard input for `-`, with plain line ends.

    A folder or zip gives the text of the export in it, for `Tracker.read`. A file that is
    missing, empty, binary or too large is an `InputError` that names the cause.
    """
    return re.sub(r"\r\r?\n|\r", "\n", read_verbatim(path))


def read_verbatim(path: str | Path) -> str:
    """Return what `read_text` does, with the line ends as they are."""
    name = "Standard input" if str(path) == "-" else repr(str(path))
    try:
        if str(path) != "-" and str(path) and Path(path).is_dir():
            return _unpacked(Path(path), name, "a folder")
        with _opened(path) as file:
            data = file.read(_MOST_BYTES + 1)
        if data.startswith(_ZIP):
            is_file = str(path) != "-" and Path(path).is_file()
            with zipfile.ZipFile(path if is_file else io.BytesIO(data)) as archive:
                return _unpacked(zipfile.Path(archive), name, "a zip archive")
    except FileNotFoundError:
        raise InputError(f"{name} does not exist.") from None
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise InputError(f"{name} is a damaged zip archive or Office document.") from None
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{name} cannot be read: {cause}.") from None
    _refuse_too_large(len(data), name)
    return _decoded(data, name)


def _opened(path: str | Path) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if str(path) == "-" else Path(path).open("rb")


def _unpacked(folder: Folder, name: str, kind: str) -> str:
    """Nothing is written to disk, and the files that are read count toward one limit."""
    size = 0

    def read_file(file: Folder) -> str:
        nonlocal size
        with file.open("rb") as stream:
            data = stream.read(_MOST_BYTES + 1 - size)
        size += len(data)
        _refuse_too_large(size, name)
        return _decoded(data, f"{file.name!r} in {name}")

    if (text := export_text(folder, name, read_file)) is None:
        raise InputError(f"{name} is {kind} that {_NO_EXPORT}.")
    return text


def _refuse_too_large(size: int, name: str) -> None:
    if size > _MOST_BYTES:
        raise LimitError(f"{name} is too large: the limit is {_MOST_BYTES:,} bytes.")


def _decoded(data: bytes, name: str) -> str:
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {kind}, not plain text: save it as UTF-8 text.")
    text = decoding.decode(data, name).removesuffix("\x1a")
    if _CONTROL.search(text):
        raise InputError(f"{name} is a binary file, not text.")
    if not text.strip():
        raise InputError(f"{name} is empty.")
    return text
