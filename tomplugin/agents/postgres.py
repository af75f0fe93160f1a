"""One worker at a time on a thread in Postgres. Needs the `postgres` extra.

LangGraph does not lock a thread: two runs at once each start a branch, and only one is kept.
The lock and the checkpoints share one transaction, so a worker that has lost the lock cannot write.
"""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from hashlib import blake2b
from typing import Any, TypeVar

from langgraph.checkpoint.base.id import UUID, uuid6
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.pregel import Pregel
from psycopg import BaseConnection, InternalError, OperationalError
from psycopg.errors import LockNotAvailable
from psycopg.pq import TransactionStatus
from psycopg.rows import scalar_row
from psycopg_pool import AsyncConnectionPool, ConnectionPool

from tomplugin.errors import InputError, StorageError

__all__ = ["alocked", "locked"]

_Graph = TypeVar("_Graph", bound=Pregel[Any, Any, Any, Any])
_LATEST = "SELECT max(checkpoint_id) FROM checkpoints WHERE thread_id = %s AND checkpoint_ns = ''"


class _Ended:
    """What a saver's `conn` falls back on once its connection has gone back to the pool."""

    def __get__(self, saver: object, kind: object = None) -> Any:
        if saver is None:
            return self
        raise InputError("A locked graph runs only inside its `with` block.")


class _Held(PostgresSaver):
    conn: Any = _Ended()


class _AsyncHeld(AsyncPostgresSaver):
    conn: Any = _Ended()


@contextmanager
def locked(graph: _Graph, thread_id: object, *, wait: float = 60.0) -> Iterator[_Graph]:
    """Hold a thread, and give a copy of `graph` that runs on it until the block ends.

    What the block does is saved when it ends, or not at all if it raises or the worker dies.
    `graph` has a `PostgresSaver` on a `ConnectionPool`. Raises `StorageError` if Postgres fails,
    or if another worker holds the thread for more than `wait` seconds.
    """
    saver, statements = graph.checkpointer, _locking(thread_id, wait)
    if not (isinstance(saver, PostgresSaver) and isinstance(saver.conn, ConnectionPool)):
        raise InputError("`locked` needs a graph compiled with `PostgresSaver(ConnectionPool)`.")
    with _failures(wait), saver.conn.connection() as connection, connection.transaction():
        for statement in statements:
            connection.execute(statement, prepare=False)
        latest = connection.cursor(row_factory=scalar_row).execute(_LATEST, [str(thread_id)])
        time.sleep(_seconds_until(latest.fetchone(), wait))
        held = _Held(connection, serde=saver.serde)
        try:
            yield _on(graph, held, thread_id)
        finally:
            with held.lock:
                del held.conn
        _check_unbroken(connection)


@asynccontextmanager
async def alocked(graph: _Graph, thread_id: object, *, wait: float = 60.0) -> AsyncIterator[_Graph]:
    """Do as `locked`, for a graph with an `AsyncPostgresSaver` on an `AsyncConnectionPool`."""
    saver, statements = graph.checkpointer, _locking(thread_id, wait)
    if not (isinstance(saver, AsyncPostgresSaver) and isinstance(saver.conn, AsyncConnectionPool)):
        raise InputError(
            "`alocked` needs a graph compiled with `AsyncPostgresSaver(AsyncConnectionPool)`."
        )
    with _failures(wait):
        async with saver.conn.connection() as connection, connection.transaction():
            for statement in statements:
                await connection.execute(statement, prepare=False)
            latest = connection.cursor(row_factory=scalar_row)
            await latest.execute(_LATEST, [str(thread_id)])
            await asyncio.sleep(_seconds_until(await latest.fetchone(), wait))
            held = _AsyncHeld(connection, serde=saver.serde)
            try:
                yield _on(graph, held, thread_id)
            finally:
                async with held.lock:
                    del held.conn
            _check_unbroken(connection)


def _locking(thread_id: object, wait: float) -> list[bytes]:
    if thread_id is None or not str(thread_id).isprintable():
        raise InputError("A thread's id must be printable text.")
    if not isinstance(wait, int | float) or not 0 <= wait < 1e6:
        raise InputError(f"`wait` is a number of seconds, not {wait!r}.")
    # Workers of different versions share threads, so this key can never change.
    key = blake2b(str(thread_id).encode(), digest_size=8, person=b"tomplugin").digest()
    return [
        # Any stricter level would go on showing the thread as it was before the wait.
        b"SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
        b"SET LOCAL lock_timeout = %d" % max(math.ceil(wait * 1000), 1),
        b"SELECT pg_advisory_xact_lock(%d)" % int.from_bytes(key, signed=True),
    ]


def _seconds_until(checkpoint_id: str | None, wait: float) -> float:
    """Checkpoints sort by their workers' clocks, so one made too soon would never be the latest."""
    lead = (UUID(checkpoint_id).time - uuid6().time) / 1e7 if checkpoint_id else 0.0
    if lead > wait:
        raise StorageError(
            f"This thread was last saved {lead:.0f} seconds from now. Set the workers' clocks."
        )
    return max(lead, 0.0)


def _on(graph: _Graph, saver: PostgresSaver | AsyncPostgresSaver, thread_id: object) -> _Graph:
    # After a pipeline, Postgres does not start its clock for `idle_in_transaction_session_timeout`.
    saver.supports_pipeline = False
    return graph.copy({"checkpointer": saver}).with_config(
        configurable={"thread_id": str(thread_id)}
    )


def _check_unbroken(connection: BaseConnection[Any]) -> None:
    """Committing a failed transaction rolls it back without a word."""
    if connection.info.transaction_status != TransactionStatus.INTRANS:
        raise StorageError("Postgres failed during the turn, and nothing was saved. Send it again.")


@contextmanager
def _failures(wait: float) -> Iterator[None]:
    try:
        yield
    except LockNotAvailable:
        raise StorageError(
            f"Another worker still had this thread after {wait:g} seconds. Send the message again."
        ) from None
    except (OperationalError, InternalError) as error:
        raise StorageError(
            f"Postgres failed ({type(error).__name__}). Send the message again, with the same id."
        ) from error
