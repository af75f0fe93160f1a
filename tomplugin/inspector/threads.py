"""Reads a thread's latest state from a checkpoint database, without its graph."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tomplugin.errors import InputError, StorageError
from tomplugin.storage.database import POSTGRES

if TYPE_CHECKING:
    from langgraph.checkpoint.base import BaseCheckpointSaver


def read_thread(source: str, thread: str | None) -> dict[str, Any]:
    """Return the state of a thread, or of the only one there is. The database is not changed."""
    return (
        _from_postgres(source, thread)
        if source.startswith(POSTGRES)
        else _from_sqlite(source, thread)
    )


def _from_sqlite(path: str, thread: str | None) -> dict[str, Any]:
    from langgraph.checkpoint.sqlite import SqliteSaver

    try:
        with (
            closing(sqlite3.connect(f"{Path(path).resolve().as_uri()}?mode=ro", uri=True)) as file,
            closing(sqlite3.connect("", check_same_thread=False)) as copy,
        ):
            file.backup(copy)  # The saver writes to whatever it opens.
            threads = [row[0] for row in copy.execute("SELECT DISTINCT thread_id FROM checkpoints")]
            return _state(SqliteSaver(copy), _chosen(thread, threads))
    except sqlite3.Error as error:
        raise StorageError(f"{path} cannot be read as LangGraph checkpoints: {error}.") from None


def _from_postgres(url: str, thread: str | None) -> dict[str, Any]:
    try:
        import psycopg
        from langgraph.checkpoint.postgres import PostgresSaver
    except ImportError:
        raise InputError("Reading from Postgres needs tomplugin's `postgres` extra.") from None
    if thread is None:
        raise InputError("Name the conversation with --thread.")
    try:
        with PostgresSaver.from_conn_string(url) as saver:
            return _state(saver, thread)
    except psycopg.Error as error:
        # The driver's own message can quote the URL, with its password.
        raise StorageError(
            f"Cannot read checkpoints from Postgres ({type(error).__name__})."
        ) from None


def _chosen(thread: str | None, threads: list[str]) -> str:
    if thread is not None:
        return thread
    if len(threads) != 1:
        some = ", ".join(map(repr, sorted(threads)[:8]))
        raise InputError(f"There are {len(threads)} threads: name one with --thread. {some}")
    return threads[0]


def _state(saver: "BaseCheckpointSaver[Any]", thread: str) -> dict[str, Any]:
    from langgraph.graph import START, StateGraph

    from tomplugin.agents import BeliefNode, BeliefState

    builder = StateGraph(BeliefState).add_node("beliefs", BeliefNode()).add_edge(START, "beliefs")
    state = builder.compile(checkpointer=saver).get_state({"configurable": {"thread_id": thread}})
    if not state.values.get("messages") and not state.values.get("belief_log"):
        raise InputError(f"The thread {thread!r} is not there, or has no messages.")
    return {"messages": [], **state.values}
