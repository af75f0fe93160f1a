"""A log's rows in Postgres. Needs the `postgres` extra."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus

from tomplugin.errors import StorageError
from tomplugin.storage.database import Row

# Statistics would keep samples of erased rows.
_TABLE = """BEGIN; SELECT pg_advisory_xact_lock(%s);
    CREATE TABLE IF NOT EXISTS tomplugin_log (
        name text, number bigint, checksum bigint NOT NULL, body text NOT NULL,
        PRIMARY KEY (name, number));
    ALTER TABLE tomplugin_log ALTER body SET STATISTICS 0; COMMIT"""
# A stricter level would show the log as it was before the wait for the lock. The last setting
# takes the lock from a writer that has frozen.
_SESSION = """SET default_transaction_isolation = 'read committed'; SET lock_timeout = %s;
    SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') = 'off';
    SET idle_in_transaction_session_timeout = '2min'"""
_READ = """SELECT number, checksum, CASE WHEN number > %(number)s THEN body ELSE '' END
    FROM tomplugin_log WHERE name = %(name)s AND number >= %(number)s ORDER BY number"""
_BEGIN = f"BEGIN; SELECT pg_advisory_xact_lock(%(lock)s); {_READ}"
_INSERT = "INSERT INTO tomplugin_log VALUES (%s, %s, %s, %s)"
_CAUSES = {
    "53100": "is full, or its disk is",
    "53": "is out of memory or connections",
    "XX": "is damaged",
    "42P01": "is damaged: the table tomplugin_log is gone",
    "42703": "is damaged: the table tomplugin_log lacks a column",
    "25006": "is read-only",
    "42501": "denies this user permission",
    "57014": "cancelled a statement that took too long",
}
_REFUSALS = {
    "authentication failed": "refused the user or password",
    "no password supplied": "needs a password",
    "pg_hba.conf": "refuses this user from this host",
    "does not exist": "has no such database or user",
    "too many": "is out of connections",
}
"""A failure to connect has no code, and its message may quote a part of the password."""


class Postgres:
    """A `Database` on one connection. Writers take turns by an advisory lock on the log's name."""

    title = "Postgres"

    def __init__(self, url: str, name: str, wait: float, create: bool) -> None:
        self._url, self._name, self._wait, self._create = url, name, wait, create
        self._lock = _lock_key(name)
        self._cursor: psycopg.ClientCursor[Any] | None = None

    def read(self, number: int) -> list[Row]:
        return list(map(Row._make, self._first(_READ, number)))

    def begin(self, number: int) -> list[Row]:
        return list(map(Row._make, self._first(_BEGIN, number)))

    def commit(self, rows: Sequence[Row], *, replace: bool = False) -> None:
        assert self._cursor, "A commit follows `begin`."
        with self._failures(" The call may have been recorded: repeat it with the same id."):
            if replace:
                self._cursor.execute("DELETE FROM tomplugin_log WHERE name = %s", [self._name])
            for row in rows[:-1]:
                self._cursor.execute(_INSERT, (self._name, *row))
            self._cursor.execute(f"{_INSERT}; COMMIT", (self._name, *rows[-1]))

    def rollback(self) -> None:
        try:
            if self._cursor:
                self._cursor.connection.rollback()
        except psycopg.Error:
            self.close()

    def names(self) -> list[str]:
        with self._failures():
            if not _has_table(self._connected()):
                return []
        return [name for (name,) in self._first("SELECT DISTINCT name FROM tomplugin_log", 0)]

    def is_at(self, path: object) -> bool:
        return False

    def scrub(self) -> None:
        with self._failures():
            self._connected().execute("VACUUM tomplugin_log")

    def close(self) -> None:
        if self._cursor:
            cursor, self._cursor = self._cursor, None
            cursor.connection.close()

    def _first(self, statements: str, number: int) -> list[Any]:
        """Return the last result of a call's first statements, on a new connection if need be."""
        values = {"name": self._name, "number": number, "lock": self._lock}
        with self._failures():
            cursor = self._connected()
            try:
                cursor.execute(statements, values)
            except psycopg.Error:
                if not cursor.connection.closed:
                    raise
                self.close()  # It was lost while idle, as when the server restarts.
                cursor = self._connected().execute(statements, values)
            while cursor.nextset():
                pass
            return cursor.fetchall()

    def _connected(self) -> psycopg.ClientCursor[Any]:
        if self._cursor:
            return self._cursor
        try:
            stated = conninfo_to_dict(self._url)
        except (psycopg.Error, ValueError):
            raise StorageError("The Postgres URL cannot be read.") from None
        patience = min(max(math.ceil(self._wait), 2), 30)
        options: dict[str, Any] = {
            "connect_timeout": min(patience, 10),
            "keepalives_idle": patience,
            "tcp_user_timeout": patience * 1000,
        }
        options |= stated | {"client_encoding": "utf8"}
        # Values are quoted by the client, so that several statements travel in one round trip.
        self._cursor = psycopg.ClientCursor(psycopg.connect(autocommit=True, **options))
        try:
            self._cursor.execute(_SESSION, [max(math.ceil(self._wait * 1000), 1)])
            if self._create and not _has_table(self._cursor):
                self._cursor.execute(_TABLE, [_lock_key("")])
        except BaseException:
            self.close()
            raise
        self._create = False
        return self._cursor

    @contextmanager
    def _failures(self, if_lost: str = "") -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            state, connection = error.sqlstate or "", self._cursor and self._cursor.connection
            if not connection and not state:
                causes = (cause for words, cause in _REFUSALS.items() if words in str(error))
                message = f"Postgres {next(causes, 'is down, or cannot be reached')}."
            elif connection and connection.info.transaction_status == TransactionStatus.UNKNOWN:
                message = f"Postgres is down: the connection was lost.{if_lost}"
                self.close()
            elif state == "55P03":
                message = (
                    "The log in Postgres is locked: "
                    f"another writer still had it after {self._wait:g} seconds."
                )
            else:
                cause = _CAUSES.get(state) or _CAUSES.get(state[:2])
                message = f"Postgres {cause or f'failed ({type(error).__name__})'}."
            raise StorageError(message) from None


def _has_table(cursor: psycopg.ClientCursor[Any]) -> bool:
    return cursor.execute("SELECT to_regclass('tomplugin_log')").fetchone() != (None,)


def _lock_key(name: str) -> int:
    # Workers of different versions share a log, so this key can never change.
    key = blake2b(name.encode(), digest_size=8, person=b"tomplugin-log").digest()
    return int.from_bytes(key, signed=True)
