"""What a log needs of a database: numbered rows, and a lock among those who write them."""

import os
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple, Protocol

from tomplugin import limits
from tomplugin.errors import InputError

POSTGRES = ("postgres://", "postgresql://")
DEFAULT = "default"
WAIT = 30.0


class Row(NamedTuple):
    """One commit to a log."""

    number: int
    checksum: int
    body: str
    """Left empty in the first of the rows that are read, which the reader has already."""


class Database(Protocol):
    """One log's rows, for one thread at a time. Every failure is a `StorageError`.

    `close` may be called at any time outside a transaction: the next use connects again.
    """

    title: str
    """What errors call it. It holds no password."""

    def read(self, number: int) -> list[Row]:
        """Return the rows from a number on, in order."""

    def begin(self, number: int) -> list[Row]:
        """Wait for the write lock, and then do as `read`."""

    def commit(self, rows: Sequence[Row], *, replace: bool = False) -> None:
        """Durably add rows, or put them in place of all the others, and release the lock."""

    def rollback(self) -> None:
        """Release the lock, if it is held. This never fails."""

    def names(self) -> list[str]:
        """Return the names of all the logs in the database."""

    def is_at(self, path: str | os.PathLike[str]) -> bool:
        """Return whether a path is that of the database's own file."""

    def scrub(self) -> None:
        """Clear deleted rows out of the database's files, as far as it allows."""

    def close(self) -> None:
        """Drop the connection."""


def is_database(source: str) -> bool:
    """Return whether `source` is a Postgres URL or a SQLite file."""
    if source.startswith(POSTGRES):
        return True
    try:
        if not Path(source).is_file():
            return False
        with Path(source).open("rb") as file:
            return file.read(16) == b"SQLite format 3\0"
    except (OSError, ValueError):
        return False


def log_names(where: str) -> list[str]:
    """Return the names of the logs in a database, which is not changed."""
    with closing(connect(where, DEFAULT, WAIT, create=False)) as database:
        return database.names()


def connect(where: str | os.PathLike[str], name: str, wait: float, create: bool) -> Database:
    """Return the log of that name in a SQLite file, or in Postgres by URL."""
    if not isinstance(where, str | os.PathLike) or not os.fspath(where):
        raise InputError("A database is the path of a SQLite file, or a Postgres URL.")
    if not isinstance(name, str) or not name or not name.isprintable():
        raise InputError("A log's name is printable text.")
    limits.enforce("characters in a name", len(name), limits.NAME_CHARACTERS)
    if not isinstance(wait, int | float) or not 0 <= wait < 1e6:
        raise InputError(f"`wait` is a number of seconds, not {wait!r}.")
    where = os.fspath(where)
    if where.startswith(POSTGRES):
        try:
            from tomplugin.storage.postgres import Postgres
        except ImportError:
            raise InputError("Postgres needs tomplugin's `postgres` extra.") from None
        return Postgres(where, name, wait, create)
    if "://" in where or where == ":memory:":
        raise InputError(
            "Give the path of a SQLite file, or a URL that starts with postgresql://. "
            "A plain `Tracker()` keeps its log in memory."
        )
    from tomplugin.storage.sqlite import SQLite

    return SQLite(where, name, wait, create)
