"""A log's rows in a SQLite file."""

import os
import sqlite3
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from tomplugin.errors import StorageError
from tomplugin.storage.database import Row

_TABLE = """CREATE TABLE IF NOT EXISTS tomplugin_log (
    name TEXT NOT NULL, number INTEGER NOT NULL, checksum INTEGER NOT NULL, body TEXT NOT NULL,
    PRIMARY KEY (name, number))"""
_READ = """SELECT number, checksum, CASE WHEN number > :number THEN body ELSE '' END
    FROM tomplugin_log WHERE name = :name AND number >= :number ORDER BY number"""
_CAUSES = {
    sqlite3.SQLITE_FULL: "is full, or its disk is",
    sqlite3.SQLITE_CORRUPT: "is damaged",
    sqlite3.SQLITE_NOTADB: "is damaged, or is not a SQLite database",
    sqlite3.SQLITE_READONLY: "is read-only",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened",
    sqlite3.SQLITE_IOERR: "cannot be read or written: its disk is full or failing",
}
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL)
_PAUSE = 0.001
_TURN = 0.05
"""After writing for this many seconds on end, a connection pauses to let others in."""
_FAILURES = (sqlite3.Error, OSError)


class SQLite:
    """A `Database` in write-ahead mode, so that readers and a writer never wait for each other."""

    def __init__(self, path: str, name: str, wait: float, create: bool) -> None:
        if "\0" in path:
            raise StorageError("A database's path cannot hold a null character.")
        self.title, self.path = path, Path(path).absolute()
        self._name, self._wait, self._create = name, wait, create
        self._connection: sqlite3.Connection | None = None
        self._inode = 0
        self._turn_began = self._committed = 0.0

    def read(self, number: int) -> list[Row]:
        try:
            rows = self._run(self._connected(), _READ, {"name": self._name, "number": number})
            return list(map(Row._make, rows))
        except _FAILURES as error:
            raise self._failure(error) from error

    def begin(self, number: int) -> list[Row]:
        try:
            connection = self._connected()
            # SQLite would go on writing to a file that was deleted, and all of that would be lost.
            if self.path.stat().st_ino != self._inode:
                raise StorageError(f"{self.title} was replaced while it was open. Open it again.")
            self._take_lock(connection)
        except _FAILURES as error:
            raise self._failure(error) from error
        return self.read(number)

    def commit(self, rows: Sequence[Row], *, replace: bool = False) -> None:
        try:
            connection = self._connected()
            if replace:
                connection.execute("DELETE FROM tomplugin_log WHERE name = ?", [self._name])
            for row in rows:
                values = (self._name, *row)
                connection.execute("INSERT INTO tomplugin_log VALUES (?, ?, ?, ?)", values)
            self._run(connection, "COMMIT")
            self._committed = time.monotonic()
        except _FAILURES as error:
            raise self._failure(error) from error

    def rollback(self) -> None:
        try:
            if self._connection:
                self._connection.rollback()
        except sqlite3.Error:
            self.close()

    def names(self) -> list[str]:
        try:
            connection = self._connected()
            if not self._run(connection, "PRAGMA table_info(tomplugin_log)"):
                return []
            rows = self._run(connection, "SELECT DISTINCT name FROM tomplugin_log ORDER BY name")
            return [name for (name,) in rows]
        except _FAILURES as error:
            raise self._failure(error) from error

    def is_at(self, path: str | os.PathLike[str]) -> bool:
        return Path(path).resolve() == self.path.resolve()

    def scrub(self) -> None:
        try:
            connection = self._connected()
            self._run(connection, "VACUUM")  # Pages still in use can hold old copies of rows.
            deadline = time.monotonic() + self._wait
            while self._run(connection, "PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
                if time.monotonic() > deadline:
                    raise StorageError(f"{self.title} is locked: another connection is reading it.")
                time.sleep(_PAUSE)
        except _FAILURES as error:
            raise self._failure(error) from error

    def close(self) -> None:
        if self._connection:
            connection, self._connection = self._connection, None
            connection.close()

    def _connected(self) -> sqlite3.Connection:
        if self._connection:
            return self._connection
        if self._create:
            with suppress(FileExistsError):  # It will hold every whisper, so is its owner's alone.
                os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, 0o600))
        self._inode = self.path.stat().st_ino
        connection = sqlite3.connect(
            self.path, timeout=0, isolation_level=None, check_same_thread=False
        )
        try:
            self._run(connection, "PRAGMA synchronous = FULL")
            self._run(connection, "PRAGMA secure_delete = ON")
            if self._create:
                self._run(connection, "PRAGMA journal_mode = WAL")
                self._run(connection, _TABLE)
        except BaseException:
            connection.close()
            raise
        self._connection, self._create = connection, False
        return connection

    def _take_lock(self, connection: sqlite3.Connection) -> None:
        """Begin a transaction. SQLite keeps no queue, so a busy writer must give way."""
        now = time.monotonic()
        goes_on = now - self._committed < 2 * _PAUSE
        if goes_on and now - self._turn_began > _TURN:
            goes_on = False
            time.sleep(2 * _PAUSE)
        self._run(connection, "BEGIN IMMEDIATE")
        if not goes_on:
            self._turn_began = time.monotonic()

    def _run(self, connection: sqlite3.Connection, statement: str, values: Any = ()) -> list[Any]:
        """Return a statement's rows, trying again for as long as another connection is in the way.

        SQLite's own wait soon sleeps for 100 ms at a time, and would miss the others' pauses.
        """
        deadline = time.monotonic() + self._wait
        while True:
            try:
                return connection.execute(statement, values).fetchall()
            except sqlite3.OperationalError as error:
                if _code(error) not in _BUSY or time.monotonic() > deadline:
                    raise
            time.sleep(_PAUSE)

    def _failure(self, error: Exception) -> StorageError:
        if isinstance(error, OSError):
            return StorageError(f"Cannot open {self.title}: {error.strerror}.")
        if _code(error) in _BUSY:
            return StorageError(
                f"{self.title} is locked: another writer still had it after {self._wait:g} seconds."
            )
        if cause := _CAUSES.get(_code(error)):
            return StorageError(f"{self.title} {cause}.")
        # Without a code the fault is in a row, and the message would quote it.
        detail = f": {error}" if _code(error) else ""
        return StorageError(f"{self.title} is damaged{detail}.")


def _code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
