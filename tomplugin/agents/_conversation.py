"""Brings the log in a graph's state up to date with its messages, and returns what to write."""

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import compress, count, takewhile
from operator import attrgetter, is_not
from typing import Any, Self, TypeVar

from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig, ensure_config

from tomplugin.agents import _graph
from tomplugin.agents._langgraph import channels_of, is_checkpointed, saved_errors
from tomplugin.agents._log.cache import CachedConversation, LastRead, lookup
from tomplugin.agents._log.content import digest
from tomplugin.agents._log.format import parse
from tomplugin.agents._log.labels import STAMP, TRACKED, marked
from tomplugin.agents._log.record import MessageRecorder
from tomplugin.agents._log.refusals import Refusals
from tomplugin.agents._log.replay import Replay
from tomplugin.agents._log.settings import AS_RECORDED, Settings
from tomplugin.agents._log.tracked import attachments
from tomplugin.agents._prompt.audience import reply_address
from tomplugin.agents._prompt.cues import Cue, cue_in_log
from tomplugin.agents._prompt.render import PromptItem
from tomplugin.agents._prompt.selection import Selection
from tomplugin.agents._prompt.viewer_cache import ViewerCache, viewer_cache
from tomplugin.agents.state import LOG, record_of
from tomplugin.beliefs.actions import Say
from tomplugin.beliefs.world import World
from tomplugin.errors import InputError
from tomplugin.storage.contents import Contents

Update = dict[str, Any] | None
_T = TypeVar("_T")


class Conversation:
    """The messages and the log that one run of one node was given, and what it adds to them."""

    def __init__(
        self,
        messages: list[BaseMessage],
        log: list[str],
        settings: Settings,
        thread: str | None = None,
        reducer: _graph.Reducer = "merge",
    ) -> None:
        ids = _ids_of(messages)
        self._has_ids = all(ids)
        self.messages = messages if self._has_ids else _identified(messages)
        self.ids = ids if self._has_ids else _ids_of(self.messages)
        """Each message's id. Taken once, since each pass over many messages is slow."""
        self.settings = settings
        self._log = self._lines = log
        self._thread, self._reducer = thread, reducer
        self._stamped: dict[str | None, BaseMessage] = {}
        self._edited: dict[str | None, BaseMessage] = {}
        self._was_read = self._is_snapshot = False
        self._config: RunnableConfig | None = None
        """That of the node which was given it, if any."""
        self._root = self._root_of(log)

    @classmethod
    def of(cls, state: object, settings: Settings = AS_RECORDED) -> Self:
        """Return the conversation in a state that the host holds."""
        conversation = cls(*record_of(state), settings)
        conversation._is_snapshot = isinstance(state, tuple)
        return conversation

    @classmethod
    def in_graph(cls, state: object, config: RunnableConfig, settings: Settings) -> Self:
        """Return the conversation that a node was given, with the settings of all the nodes."""
        messages, log = record_of(state)
        channels = channels_of(config)
        log, settings = log or _graph.log_in(channels), _graph.settings_in(channels, settings)
        conversation = cls(messages, log, settings, thread_of(config), _graph.reducer_in(channels))
        conversation._config = config
        return conversation

    @classmethod
    def recorded(cls, messages: list[BaseMessage], log: list[str], thread: str | None) -> Self:
        """Return a conversation of only the messages that some node has already read."""
        conversation = cls(messages, log or _leading_stamps(messages), AS_RECORDED, thread)
        conversation._was_read = True
        return conversation

    @property
    def id(self) -> str:
        """The thread's id, or else the id of the conversation's first message."""
        return self._root if self._thread is None else self._thread

    @property
    def erasures(self) -> int:
        """A number that changes whenever a part of the log is erased."""
        return 0

    @property
    def erased(self) -> Container[str]:
        """The ids of the messages that were erased."""
        return ()

    @contextmanager
    def open(self) -> Iterator[CachedConversation]:
        """Lock the cached replay, with every message read. Entries added in the block are kept."""
        cached = lookup(self._thread, self._root)
        with cached.lock:
            replay = cached.replay
            if self._was_read:
                replay.seek(self._lines)
            else:
                self._read(cached)
            yield cached
            self._lines = replay.lines.copy()

    def recorder(self, cached: CachedConversation) -> MessageRecorder:
        """Return what adds to the log of this conversation, while it is open."""
        return MessageRecorder(cached.replay, self.settings, partial(self._reply_of, cached))

    def write(self, change: Callable[[CachedConversation], _T]) -> _T:
        """Return the result of `change`, and keep all the entries that it adds, or none."""
        with self.open() as cached:
            return change(cached)

    def cue(self, seen: ViewerCache, replay: Replay) -> Cue:
        """Return what there is for an agent to answer."""
        return cue_in_log(seen, replay)

    def reply_to(self, key: str, agent: str, replay: Replay) -> BaseMessage | None:
        """Return a reply to a cue that the messages lack. A log that rewinds with them has none."""
        return None

    def selection(self, seen: ViewerCache, cue: Cue) -> Selection:
        """Return the items of a view, in the order of its prompt."""
        return Selection.whole(seen, self.ids)

    def shown(self, seen: ViewerCache) -> list[PromptItem]:
        """Return the items of a view that belong to this conversation."""
        return seen.items.copy()

    def world(self) -> World:
        """Return a copy of the world after every message."""
        with self.open() as cached:
            return cached.replay.world.copy()

    def contents(self) -> Contents:
        """Return a copy of the world, with the entries as a tracker keeps them."""
        with self.open() as cached:
            # A tracker's threads keep their own system messages, and their graphs the settings.
            kept = (one for one in cached.replay.entries if one.kind not in ("setup", "system"))
            entries = (attachments(one, len(one.events), one.end) for one in kept)
            return Contents(cached.replay.world.copy(), [one for own in entries for one in own])

    def erase_with(self, erase: Callable[[str], None]) -> None:
        """Have an index erased with the log. One in a graph's state is erased by `agents.erase`."""

    def update(self, said: Sequence[BaseMessage] = (), *, silent: bool = False) -> Update:
        """Return the write that adds the new lines and `said` to the state, and stamps messages.

        A `silent` node stamps only edits, which may no longer state their audience.
        """
        stamped = self._edited if silent else self._stamped
        messages = [*stamped.values(), *said]
        if messages and self._reducer == "replace":
            messages = [*(stamped.get(message.id, message) for message in self.messages), *said]
        update: dict[str, Any] = {"messages": messages} if messages else {}
        if added := self._lines[len(self._log) :]:
            update[LOG] = added
        return update or None

    @property
    def _can_stamp(self) -> bool:
        return self._reducer == "replace" or (self._has_ids and self._reducer != "append")

    def _root_of(self, log: list[str]) -> str:
        """Return the id of the first message, or refuse a thread whose log is elsewhere."""
        if self.settings.tracker or (
            self.messages and TRACKED in self.messages[0].additional_kwargs
        ):
            raise InputError("The log of these messages is in a tracker. Pass it as `tracker=`.")
        first = parse(log[0]) if log else None
        return (first and first.message) or (self.messages[0].id if self.messages else "") or ""

    def _reply_of(self, cached: CachedConversation, agent: str) -> Say:
        seen, replay = viewer_cache(cached, agent), cached.replay
        return reply_address(seen, replay.world, self.cue(seen, replay).message).speech(agent)

    def _read(self, cached: CachedConversation) -> None:
        replay = cached.replay
        known = self._log or _leading_stamps(self.messages)
        if not self._resume(cached, len(known)):
            replay.seek(known)
        refusals = self._refusals()
        self.recorder(cached).read(self.messages, self.ids, refusals)
        self._lines, self._was_read = replay.lines.copy(), True
        if len(self._lines) > len(known) and not refusals.any_found:
            cached.last_read = LastRead([*self._log], self.messages, self.settings, self._lines)
        if self._can_stamp:
            self._stamp(replay, len(known))

    def _refusals(self) -> Refusals:
        in_node = self._config is not None
        config = self._config or ensure_config()
        can_look = is_checkpointed(config) and thread_of(config) is not None
        saved = partial(saved_errors, config) if can_look else None
        has_run = not in_node and (self._is_snapshot or bool(self._log))
        return Refusals(self.ids, self._thread, saved, in_node=in_node, has_run=has_run)

    def _resume(self, cached: CachedConversation, known: int) -> bool:
        """Reuse the cached reading of this log, as far as the messages match. Return if it could.

        Parallel nodes, retries and hosts that keep no log all bring the same unread messages.
        """
        replay, last = cached.replay, cached.last_read
        if last is None or last.settings is not self.settings or len(last.lines) <= known:
            return False
        if last.log != self._log:
            return False
        differing = compress(count(), map(is_not, last.messages, self.messages))
        changed = (n for n in differing if last.messages[n] != self.messages[n])
        same = next(changed, len(self.messages))
        others = {None, *(message.id for message in last.messages[same:])}
        replay.seek(last.lines)
        kept = len(last.lines)
        for entry in reversed(replay.entries):
            if entry.number < len(self._log) or entry.message not in others:
                break
            kept = entry.number
        replay.seek(last.lines[:kept])
        return True

    def _stamp(self, replay: Replay, known: int) -> None:
        """Stamp each message that has an entry beyond the first `known` lines."""
        new = takewhile(lambda entry: entry.number >= known, reversed(replay.entries))
        # Where the state shows the log, a message needs no stamp if it can be read again.
        always = self._reducer != "compact"
        ids = {one.message for one in new if always or one.setup or one.replaces}
        wanted = map(ids.__contains__, self.ids) if ids else ()
        for message in compress(self.messages, wanted):
            lines = replay.stamp(message.id or "")
            if lines != message.additional_kwargs.get(STAMP):
                self._stamped[message.id] = marked(message, None, lines)
                if replay.carried[message.id or ""][-1].replaces == message.id:
                    self._edited[message.id] = self._stamped[message.id]


def thread_of(config: RunnableConfig) -> str | None:
    """Return the id of the thread that a run belongs to, if any."""
    thread = config.get("configurable", {}).get("thread_id")
    return None if thread is None else str(thread)


def _ids_of(messages: list[BaseMessage]) -> list[str | None]:
    return list(map(attrgetter("id"), messages))


def _identified(messages: list[BaseMessage]) -> list[BaseMessage]:
    """Give an id, the same on every reading, to each message that its reducer left without."""
    return [
        message if message.id else message.model_copy(update={"id": f"{number}-{digest(message)}"})
        for number, message in enumerate(messages)
    ]


def _leading_stamps(messages: list[BaseMessage]) -> list[str]:
    """Return the lines that the first messages carry, as far as each carries only its own."""
    lines: list[str] = []
    for message in messages:
        stamp = message.additional_kwargs.get(STAMP)
        mark = f',"message":"{message.id}"'
        if type(stamp) is not list or not stamp:
            break
        for line in stamp:
            if type(line) is not str or mark not in line:
                return lines
        lines += stamp
    return lines
