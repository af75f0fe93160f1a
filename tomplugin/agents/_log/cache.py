"""Caches the replayed log of recent conversations, so that a turn costs only what is new.

The state is the only truth. The cache is checked against it on every use, so a miss, a fork or a
turn taken by another process costs time and nothing else.
"""

import threading
from collections import deque
from typing import Any, NamedTuple

from cachetools import Cache, LRUCache
from langchain_core.messages import BaseMessage

from tomplugin.agents._log.replay import Replay
from tomplugin.agents._log.settings import Settings
from tomplugin.caching import clear_text_caches

CONVERSATIONS = 256
CHARACTERS = 50_000_000
"""The most log to keep, in all conversations but the one in use."""
_VIEWERS = 64
_REPLIES = 64


class LastRead(NamedTuple):
    """The `lines` that came of reading `messages` on top of `log`."""

    log: list[str]
    messages: list[BaseMessage]
    settings: Settings
    lines: list[str]


class CachedConversation:
    """All that is kept of one conversation. Hold `lock` to use it."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.replay = Replay()
        self.last_read: LastRead | None = None
        self.viewers: LRUCache[object, Any] = LRUCache(_VIEWERS)
        """What the prompts of recent viewers were built from."""
        self._replies: deque[tuple[str, str]] = deque(maxlen=_REPLIES)

    def claim(self, id: str, agent: str) -> bool:
        """Return whether a reply may keep its model's id, which a parallel one may have too."""
        if id in self.replay.by_id or any(id == used and agent != by for used, by in self._replies):
            return False
        self._replies.append((id, agent))
        return True


_lock = threading.Lock()
_kept: LRUCache[tuple[str | None, str], CachedConversation] = LRUCache(CONVERSATIONS)


def lookup(thread: str | None, root: str) -> CachedConversation:
    """Return what is kept of a thread, or else of the conversation that starts with `root`."""
    with _lock:
        found = _kept.pop((thread, root), None) or CachedConversation()
        # A log grows while it is cached, so its size is taken now and not when it was put in.
        # `Cache.__getitem__` looks without counting that as a use.
        size = sum(Cache.__getitem__(_kept, key).replay.characters for key in _kept)
        while size > CHARACTERS and _kept:
            size -= _kept.popitem()[1].replay.characters
        _kept[thread, root] = found
        return found


def forget(thread_id: object = None) -> None:
    """Erase a thread from this process's memory, or with no id every conversation.

    What was cached outside any thread, as by `visible`, goes too: it may be that conversation.
    The checkpointer and any recall index have their own copies, and their own ways to erase.
    """
    with _lock:
        for key in list(_kept):
            if thread_id is None or key[0] in (None, str(thread_id)):
                del _kept[key]
    clear_text_caches()
