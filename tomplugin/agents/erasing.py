"""Erases a conversation from every place that keeps some of it."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.sqlite import SqliteSaver

from tomplugin.agents._log.cache import forget
from tomplugin.agents.recall import ChromaRecall
from tomplugin.errors import InputError, StorageError
from tomplugin.models import ReplyCache


def erase(
    thread_id: object,
    checkpointer: BaseCheckpointSaver[Any] | None,
    *,
    recall: ChromaRecall | None = None,
    replies: str | os.PathLike[str] | None = None,
) -> None:
    """Erase a thread from its checkpoints, from recall, from cached replies and from memory.

    `replies` is the folder of `ReplyCache(folder, thread_id)`. Every place is tried; if one fails,
    `StorageError` names it, and the call can be made again. Other processes have their own memory.
    With an asynchronous checkpointer, call this through `asyncio.to_thread`.
    """
    if thread_id is None:
        raise InputError("Name the thread to erase.")
    if not isinstance(checkpointer, BaseCheckpointSaver | None):
        raise InputError(f"`checkpointer` is a LangGraph saver, not {type(checkpointer).__name__}.")
    thread = str(thread_id)
    places: dict[str, Callable[[], None]] = {}
    if checkpointer is not None:
        places["the checkpoints"] = partial(_delete, checkpointer, thread)
    if recall is not None:
        places["recall"] = partial(recall.erase, thread)
    if replies is not None:
        places["the cached replies"] = ReplyCache(replies, thread).erase
    failures: dict[str, Exception] = {}
    for place, delete in places.items():
        try:
            delete()
        except Exception as error:  # each checkpointer has errors of its own
            failures[f"{place} ({type(error).__name__})"] = error
    forget(thread)
    if failures:
        raise StorageError(
            f"The thread may still be in {' and '.join(failures)}. Erase it again."
        ) from next(iter(failures.values()))


def _delete(checkpointer: BaseCheckpointSaver[Any], thread: str) -> None:
    if not isinstance(checkpointer, SqliteSaver):
        checkpointer.delete_thread(thread)
        return
    # SQLite otherwise leaves deleted text in free pages, and in its write-ahead log.
    with checkpointer.cursor() as cursor:
        cursor.execute("PRAGMA secure_delete = ON")
    checkpointer.delete_thread(thread)
    with checkpointer.cursor() as cursor:
        busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if busy:
        raise StorageError("Another connection is reading SQLite's write-ahead log.")
