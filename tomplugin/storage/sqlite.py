"""A log's rows in a SQLite file."""

import os
import sqlite3
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tomplugin.errors import StorageError
from tomplugin.storage.database import Row

_TABLE = """CREATE TABLE IF NOT EXISTS tomplugin_log (
    name TEXT NOT NULL, number INTEGER NOT NULL, checksum INTEGER NOT NULL, body TEXT NOT NULL,
    PRIMARY KEY (name, number)) WITHOUT ROWID"""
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

    def read(self, number: int) -> list[Row]:
        try:
            rows = self._connected().execute(_READ, {"name": self._name, "number": number})
            return list(map(Row._make, rows))
        except _FAILURES as error:
            raise self._failure(error) from error

    def begin(self, number: int) -> list[Row]:
        try:
            connection = self._connected()
            # SQLite would go on writing to a file that was deleted, and all of that would be lost.
            if self.path.stat().st_ino != self._inode:
                raise StorageError(f"{self.title} was replaced while it was open. Open it again.")
            connection.execute("BEGIN IMMEDIATE")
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
            connection.commit()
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
            if not connection.execute("PRAGMA table_info(tomplugin_log)").fetchall():
                return []
            rows = connection.execute("SELECT DISTINCT name FROM tomplugin_log ORDER BY name")
            return [name for (name,) in rows]
        except _FAILURES as error:
            raise self._failure(error) from error

    def is_at(self, path: str | os.PathLike[str]) -> bool:
        return Path(path).resolve() == self.path.resolve()

    def scrub(self) -> None:
        try:
            connection = self._connected()
            connection.execute("VACUUM")  # Pages that are still in use can hold old copies of rows.
            busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        except _FAILURES as error:
            raise self._failure(error) from error
        if busy:
            raise StorageError(f"{self.title} is locked: another connection is still reading it.")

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
            self.path, timeout=self._wait, isolation_level=None, check_same_thread=False
        )
        try:
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA secure_delete = ON")
            if self._create:
                self._set_up(connection)
        except BaseException:
            connection.close()
            raise
        self._connection, self._create = connection, False
        return connection

    def _set_up(self, connection: sqlite3.Connection) -> None:
        deadline = time.monotonic() + self._wait
        while True:
            try:
                connection.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                # When two processes change the mode at once, SQLite refuses one without waiting.
                if _code(error) not in _BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
        connection.execute(_TABLE)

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
