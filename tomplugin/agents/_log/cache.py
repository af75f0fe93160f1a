"""Keeps recent conversations folded, so that a turn costs only what is new.

The state is the only truth. What is kept here is checked against it on every use, so a miss, a
fork or a turn taken by another process costs time and nothing else.
"""

import sys
import threading
from collections import OrderedDict, deque
from dataclasses import dataclass, field
from typing import NamedTuple

from langchain_core.messages import BaseMessage

from tomplugin.agents._log.replay import Replay
from tomplugin.agents._log.settings import Settings
from tomplugin.agents._prompt.viewer_cache import ViewerCache
from tomplugin.beliefs.names import fold

CONVERSATIONS = 256
CHARACTERS = 50_000_000
"""Of log, in all conversations but the one in use."""
_SIGHTS = 64
_REPLIES = 64


class LastRead(NamedTuple):
    """The lines that a log and some messages came to, the last time that they were read."""

    log: list[str]
    messages: list[BaseMessage]
    settings: Settings
    lines: list[str]


@dataclass
class CachedConversation:
    """All that is kept of one conversation. Hold `lock` to use it."""

    lock: threading.RLock = field(default_factory=threading.RLock)
    replay: Replay = field(default_factory=Replay)
    reading: LastRead | None = None
    _sights: OrderedDict[tuple[str, frozenset[str] | None], ViewerCache] = field(
        default_factory=OrderedDict
    )
    _replies: deque[tuple[str, str]] = field(default_factory=lambda: deque(maxlen=_REPLIES))

    def claim(self, id: str, agent: str) -> bool:
        """Return whether a reply may keep its model's id, which a parallel one may have too."""
        if id in self.replay.by_id or any(id == used and agent != by for used, by in self._replies):
            return False
        self._replies.append((id, agent))
        return True

    def viewer(self, viewer: str, hearers: frozenset[str] | None = None) -> ViewerCache:
        """Return what a viewer has of the replay now; with `hearers`, what they all share."""
        key = (viewer, hearers)
        seen = self._sights.pop(key, None) or ViewerCache(viewer, hearers)
        seen.follow(self.replay)
        self._sights[key] = seen
        if len(self._sights) > _SIGHTS:
            self._sights.popitem(last=False)
        return seen


_lock = threading.Lock()
_kept: OrderedDict[tuple[str | None, str], CachedConversation] = OrderedDict()


def folded(thread: str | None, root: str) -> CachedConversation:
    """Return what is kept of a thread, or else of the conversation that starts with `root`."""
    key = (thread, root)
    with _lock:
        found = _kept.pop(key, None) or CachedConversation()
        size = sum(other.replay.characters for other in _kept.values())
        while _kept and (len(_kept) >= CONVERSATIONS or size > CHARACTERS):
            size -= _kept.popitem(last=False)[1].replay.characters
        _kept[key] = found
        return found


def forget(thread_id: object = None) -> None:
    """Erase a thread from this process's memory, or with no id every conversation.

    What was read outside any thread, as by `visible`, goes too: it may be that conversation.
    The checkpointer and any recall index have their own copies, and their own ways to erase.
    """
    with _lock:
        for key in list(_kept):
            if thread_id is None or key[0] in (None, str(thread_id)):
                del _kept[key]
    # Any bounded function cache of ours may hold its words. Word lists and models are unbounded.
    for name, module in list(sys.modules.items()):
        for value in list(vars(module).values()) if name.startswith("tomplugin.") else ():
            is_ours = type(value) is type(fold) and value.__module__ == name
            if is_ours and value.cache_parameters()["maxsize"]:
                value.cache_clear()
