"""Refuses a bad message once, so that the turns after it can go on without it.

A node that raises writes nothing to the state. So a later run learns of the refusal from the
error that the checkpointer saved, or with no checkpointer from this process's memory.
"""

import json
import logging
import threading
from collections.abc import Callable, Sequence
from hashlib import blake2b

from cachetools import LRUCache
from langchain_core.messages import BaseMessage

from tomplugin.agents._log.content import is_storable, plain
from tomplugin.agents._log.labels import LABEL
from tomplugin.errors import InputError

SavedErrors = Callable[[int], str]
"""Returns the text of the errors in that many of a thread's latest checkpoints."""

_CHECKPOINTS = 64
_CHECKPOINTS_FOR_TEXT = 6
_GARBLED = "-garbled"

_logger = logging.getLogger("tomplugin")
_lock = threading.Lock()
_raised: LRUCache[str, tuple[str | None, str | None]] = LRUCache(4096)
"""For each refusal that a node raised, its thread and the last message that the node was given."""


class Refusals:
    """The bad messages that one reading comes across, and whether the host knows of each."""

    def __init__(
        self,
        ids: Sequence[str | None],
        thread: str | None,
        saved: SavedErrors | None,
        *,
        in_node: bool,
        has_run: bool,
    ) -> None:
        """`has_run` says that a graph has had the state, which is now only being looked at."""
        self._ids, self._thread, self._saved = ids, thread, saved
        self._in_node, self._has_run = in_node, has_run
        self.any_found = False
        self._errors: dict[int, str] = {}
        self._new: dict[str, tuple[str | None, InputError]] = {}

    def check_text(self, message: BaseMessage) -> None:
        """Refuse text that cannot be stored, and the same text once a saver has put "?" in it."""
        if is_storable(message.content):
            if "?" not in str(message.content):
                return
            mark = refusal_id(message) + _GARBLED
            if mark not in _raised and message.id == self._ids[-1]:
                return
            if not self._was_raised(mark, _CHECKPOINTS_FOR_TEXT):
                return
        raise InputError("A message holds something that is not valid Unicode text.")

    def add(self, message: BaseMessage, error: InputError) -> None:
        """Take note of a message that cannot be read."""
        self.any_found, mark = True, refusal_id(message)
        marks = (mark, mark + _GARBLED)
        if self._has_run or any(self._was_raised(one, _CHECKPOINTS) for one in marks):
            _logger.warning("Going on without the refused message %r. %s", message.id, error)
        else:
            self._new[marks[not is_storable(message.content)]] = (message.id, error)

    def raise_new(self) -> None:
        """Raise one error for all the refusals that the host has not been told of."""
        if not self._new:
            return
        (id, first), *others = self._new.values()
        text = f"{first} Remove or replace message {id!r}, or go on without it."
        text += "".join(f" Message {id!r} is refused too: {why}" for id, why in others)
        error = type(first)(text)
        error.message_id = id
        error.message_ids = tuple(id or "" for id, _ in self._new.values())
        error._marks = tuple(self._new)
        if self._in_node:
            with _lock:
                _raised.update(dict.fromkeys(self._new, (self._thread, self._ids[-1])))
        raise error

    def _was_raised(self, mark: str, checkpoints: int) -> bool:
        if self._saved:
            if checkpoints not in self._errors:
                self._errors[checkpoints] = self._saved(checkpoints)
            return mark in self._errors[checkpoints]
        with _lock:
            thread, last = _raised.get(mark, (None, None))
        if not self._in_node:
            return last is not None and last in self._ids
        # With the very same messages this is a retry, whose error the host has not yet seen.
        return thread == self._thread and last in self._ids[:-1]


def refusal_id(message: BaseMessage) -> str:
    """Return the id of the entry that refuses this very version of a message."""
    label = message.additional_kwargs.get(LABEL)
    content = message.content if not is_storable(message.content) else plain(message.content)
    stated = [message.id, message.name, content, label]
    text = json.dumps(stated, sort_keys=True, ensure_ascii=False, default=repr)
    return f"refused-{blake2b(text.encode(errors='replace'), digest_size=12).hexdigest()}"
