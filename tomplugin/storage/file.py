"""A log's lines in a file."""

import os
from pathlib import Path

from tomplugin.errors import InputError, StorageError
from tomplugin.storage import lines
from tomplugin.storage.atomic import write_atomically
from tomplugin.storage.contents import Contents
from tomplugin.storage.decoding import UNICODE, decode

_HEADER_BYTES = 1000


def save(contents: Contents, path: str | os.PathLike[str]) -> None:
    """Write a log. The file is replaced whole or not at all; a new one is its owner's alone."""
    target = Path(path).resolve()
    try:
        if target.is_file():
            with target.open("rb") as file:
                lines.refuse_newer(file.readline(_HEADER_BYTES), str(target))
        write_atomically(target, lines.dump(contents))
    except OSError as error:
        raise StorageError(f"Cannot save {path}: {error.strerror}.") from error


def load(path: str | os.PathLike[str]) -> Contents:
    """Read a saved log. The file is never changed."""
    try:
        text = decode(Path(path).read_bytes(), str(path), UNICODE)
    except OSError as error:
        raise StorageError(f"Cannot open {path}: {error.strerror}.") from error
    except InputError:
        raise StorageError(f"{path} is damaged, or is not a saved log: it is not text.") from None
    return lines.parse(text, str(path))
