"""Replaces a file whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path


def write_atomically(path: str | os.PathLike[str], chunks: Iterable[bytes]) -> None:
    """Put `chunks` on disk as the file at `path`, or raise `OSError` and leave it as it was.

    A link is followed. An existing file keeps its permissions; a new one is its owner's alone.
    """
    target = Path(path).resolve()
    handle, draft = tempfile.mkstemp(dir=target.parent, prefix=".tomplugin-", suffix=".tmp")
    try:
        with os.fdopen(handle, "wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        Path(draft).replace(target)
    finally:
        Path(draft).unlink(missing_ok=True)
