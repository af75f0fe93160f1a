"""One of any number of LangGraph threads whose messages go into one tracker's log."""

import json
import logging
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, Self, TypeVar

from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig

from tomplugin.agents import _graph
from tomplugin.agents._conversation import Conversation, Update
from tomplugin.agents._langgraph import channels_of, is_checkpointed
from tomplugin.agents._log.arrivals import arrivals
from tomplugin.agents._log.cache import CachedConversation
from tomplugin.agents._log.content import digest, plain
from tomplugin.agents._log.format import Entry, parse
from tomplugin.agents._log.labels import GIVEN, LABEL, STAMP, TRACKED, extras_of
from tomplugin.agents._log.record import ABSENT
from tomplugin.agents._log.refusals import Refusals, refusal_id
from tomplugin.agents._log.replay import Replay
from tomplugin.agents._log.settings import AS_RECORDED, Settings
from tomplugin.agents._log.tracked import TrackedReplay, indexed
from tomplugin.agents._log.tracked_record import TrackedRecorder, declare, undeclared
from tomplugin.agents._prompt.cues import Cue, cue_in_thread, recorded_reply
from tomplugin.agents._prompt.render import PromptItem
from tomplugin.agents._prompt.selection import Selection
from tomplugin.agents._prompt.viewer_cache import ViewerCache
from tomplugin.agents.state import LOG
from tomplugin.beliefs.records import FORMAT
from tomplugin.errors import InputError
from tomplugin.reading.batches import Batching

_T = TypeVar("_T")
_RECEIPT = '{"edited":'
"""How a line starts by which a branch of a thread remembers its edits. It holds no words."""
_logger = logging.getLogger("tomplugin")


class Thread(Conversation):
    """A conversation whose log is a tracker's. Its state holds its messages, and no events."""

    is_trial = False
    """What is unread goes into a copy of the tracker."""
    can_rewind = True
    _earlier: Iterable[str | None] = ()

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        assert self.settings.tracker is not None
        self._tracker = self.settings.tracker
        if self.settings.reader is not None:
            raise InputError("A tracker reads for itself. Give it the `reader` or `model`.")
        self._receipts: list[str] = []
        self._lost: set[str | None] = set()
        """The messages that were recorded once, in a log that was erased or is not this one."""
        if not self._has_ids:
            if self._thread is None:
                raise InputError("With `tracker=`, each message needs an id, or the run a thread.")
            # Their ids came from their places, which every thread has.
            self.messages = [
                one if id == given.id else one.model_copy(update={"id": f"{self._thread}/{id}"})
                for id, one, given in zip(self.ids, self.messages, arguments[0], strict=True)
            ]
            self.ids = [message.id for message in self.messages]

    @property
    def id(self) -> str:
        """The log's key, which all of its threads share."""
        return self._tracker._key

    @property
    def erasures(self) -> int:
        """A number that changes whenever a part of the log is erased."""
        return self._tracker._erasures

    @property
    def erased(self) -> Container[str]:
        """The ids of the messages that were erased."""
        return self._tracker._erased

    @contextmanager
    def open(self) -> Iterator[CachedConversation]:
        """Lock the tracker's indexes, with every message read. Add nothing in the block."""
        if not self._was_read:
            self._read_all()
        with self._tracker._current():
            yield self._indexed()

    def erase_with(self, erase: Callable[[str], None]) -> None:
        """Have `erase` called with this log's key whenever anything is erased from it."""
        self._tracker._journal.indexes[erase] = None

    def watched(self, earlier: Iterable[str | None], is_read: bool) -> Self:
        """Return this thread for a stream, in which `earlier` messages outlast being trimmed."""
        self._earlier, self._was_read = earlier, is_read
        return self

    def recorder(self, cached: CachedConversation) -> TrackedRecorder:
        """Return what adds to the tracker, inside `write`."""
        reply_of = partial(self._reply_of, cached)
        return TrackedRecorder(self._tracker, cached.replay, self.settings, reply_of)

    def write(self, change: Callable[[CachedConversation], _T]) -> _T:
        """Return the result of `change`, as one commit. It is run again after each reading."""
        return self._tracker._write(lambda: change(self._indexed()))

    def cue(self, seen: ViewerCache, replay: Replay) -> Cue:
        """Return what this thread holds for an agent to answer."""
        assert isinstance(replay, TrackedReplay)
        return cue_in_thread(seen, replay, self.messages, self._tracker._erased)

    def reply_to(self, key: str, agent: str, replay: Replay) -> BaseMessage | None:
        """Return the reply that a cue has had already, on another branch or from another worker."""
        assert isinstance(replay, TrackedReplay)
        reply = recorded_reply(replay, agent, key)
        return reply if reply and reply.id not in self._own else None

    def selection(self, seen: ViewerCache, cue: Cue) -> Selection:
        """Return a view's items, with this thread's last. System messages stay in their thread."""
        systems = [
            PromptItem(-n, 0, seen.view.chain[0], _system_entry(message), None, None)
            for n, message in enumerate(filter(_is_system, self.messages), 1)
        ]
        return Selection.ending_with(seen, cue.message, self._own, systems)

    def shown(self, seen: ViewerCache) -> list[PromptItem]:
        """Return the items of this thread's own messages."""
        ids = dict.fromkeys((*self._earlier, *self.ids))
        return [item for id in ids for item in seen.items_of(id or "")]

    def update(self, said: Sequence[BaseMessage] = (), *, silent: bool = False) -> Update:
        """Return the write that adds `said` to the state, and marks the messages as recorded."""
        if self._can_stamp:
            self._stamped = {m.id: _marked(m) for m in self.messages if not _is_marked(m)}
        update = super().update([_marked(m) if _is_reply(m) else m for m in said]) or {}
        return update | ({LOG: self._receipts} if self._receipts else {}) or None

    @cached_property
    def _own(self) -> set[str | None]:
        return set(self.ids)

    def _indexed(self) -> CachedConversation:
        cached = indexed(self._tracker)
        replay = cached.replay
        assert isinstance(replay, TrackedReplay)
        replay.setup, replay.thread = self.settings.setup, self.ids
        return cached

    def _root_of(self, log: list[str]) -> str:
        return ""

    def _read_all(self) -> None:
        setup = self.settings.setup
        with self._tracker._current():
            replay = self._indexed().replay
            self._require_imported(replay)
            pending = self._pending(replay)
            is_declared = not any(undeclared(replay.world, setup))
        if self._lost:
            _logger.warning(
                "This tracker no longer holds %d of a thread's messages.", len(self._lost)
            )
        if self.is_trial and (pending or not is_declared):
            self._tracker = self._tracker.copy()
        if not is_declared:
            for absent in self._tracker._write(partial(declare, self._tracker, setup)):
                _logger.warning(ABSENT, absent)
        refusals = Refusals(self.ids, self._thread, None, in_node=False, has_run=False)
        with Batching(self._tracker.reader if len(pending) > 1 else None) as batching:
            for number, message in enumerate(pending):
                if len(pending) > 1:
                    with self._tracker._current():
                        replay = self._indexed().replay
                        batching.plan(replay.world, arrivals(pending, number, replay))
                try:
                    edits = self.write(partial(self._record, message))
                except InputError as error:
                    # Kept at once: the log moves on, and might later let the message through.
                    self.write(partial(self._refuse, message))
                    refusals.add(message, error)
                else:
                    self._receipts += [f"{_RECEIPT}{json.dumps([message.id, edits])}}}"] * (
                        edits > 0
                    )
        self._was_read = True
        refusals.raise_new()

    def _pending(self, replay: Replay) -> list[BaseMessage]:
        """Return the messages that are new, edited or labelled anew, in order."""
        unread = [m for m in replay.unread(self.messages, self.ids) if self._is_unread(m, replay)]
        if any(message.id in replay.by_id for message in unread):
            # A reducer that only appends leaves both versions of an edited message in the list.
            last = {message.id: message for message in self.messages}
            unread = [m for m in unread if m is last[m.id] or m.id not in replay.by_id]
        resent = filter(replay.has_read, replay.relabelled(self.messages, self.ids))
        return [m for m in (*self._failing(resent), *unread) if not self._is_refused(m, replay)]

    def _failing(self, resent: Iterable[BaseMessage]) -> Iterator[BaseMessage]:
        """Yield those of some recorded messages whose label now states another audience."""
        recorder = self.recorder(self._indexed())
        for message in resent:
            try:
                recorder.take(message)
            except InputError:
                yield message

    def _record(self, message: BaseMessage, cached: CachedConversation) -> int:
        """Record a message, unless another worker has. Return how many versions came before."""
        replay = cached.replay
        if replay.has_read(message):
            self.recorder(cached).take(message)
        elif self._is_unread(message, replay):
            self.recorder(cached).take(message)
            return len(_digests(replay, message))
        return 0

    def _refuse(self, message: BaseMessage, cached: CachedConversation) -> None:
        cached.replay.add(self._refusal_of(message), "private", message=message.id)

    def _refusal_of(self, message: BaseMessage) -> str:
        return f"{refusal_id(message)}/{self._thread}"

    def _is_refused(self, message: BaseMessage, replay: Replay) -> bool:
        if message.id not in replay.carried or self._is_fresh(message):
            return False
        # The second is that of a thread that was imported.
        is_refused = (
            self._refusal_of(message) in replay.by_id or refusal_id(message) in replay.by_id
        )
        if is_refused and message is self.messages[-1]:
            _logger.warning("Going on without the refused message %r.", message.id)
        return is_refused

    def _is_fresh(self, message: BaseMessage) -> bool:
        """Return whether the host has just sent a message, which no checkpoint can have kept."""
        return not self.can_rewind and message is self.messages[-1]

    def _is_unread(self, message: BaseMessage, replay: Replay) -> bool:
        """Return whether a message is new, or an edit. An old branch's old words are neither."""
        if _is_system(message) or message.id in self._tracker._erased:
            return False
        if not (digests := _digests(replay, message)):
            if _is_marked(message) and message.id not in replay.carried:
                self._lost.add(message.id)
            return message.id not in self._lost
        first = -1 if self._is_fresh(message) else self._edits.get(message.id, 0)
        return digest(message) not in digests[first:]

    @cached_property
    def _edits(self) -> dict[str | None, int]:
        """For each message that this branch has edited, how many versions came before that."""
        return dict(json.loads(line)["edited"] for line in self._log if line.startswith(_RECEIPT))

    def _require_imported(self, replay: Replay) -> None:
        """Refuse a thread that began without the tracker: its audiences would be stamped anew."""
        lines = (line for line in reversed(self._log) if not line.startswith(_RECEIPT))
        last = next((entry for entry in map(parse, lines) if entry.kind == "say"), None)
        if last and last.id not in replay.by_id and last.source not in self._tracker._erased:
            raise InputError(
                "This thread has a log of its own, made without the tracker. Add it with "
                "`tracker.import_from(graph.get_state(config))`, or start a new thread."
            )


def _digests(replay: Replay, message: BaseMessage) -> list[str]:
    return [entry.digest for entry in replay.carried.get(message.id or "", ()) if entry.digest]


def _is_marked(message: BaseMessage) -> bool:
    return message.additional_kwargs.get(TRACKED) == message.id


def _marked(message: BaseMessage) -> BaseMessage:
    marks = message.additional_kwargs | {TRACKED: message.id}
    return message.model_copy(update={"additional_kwargs": marks})


def _is_reply(message: BaseMessage) -> bool:
    """Return whether a turn has recorded a message, and not left it to the next node to read."""
    return (
        message.type == "ai"
        and STAMP in message.additional_kwargs
        and message.additional_kwargs[LABEL]["kind"] == "say"
    )


def _is_system(message: BaseMessage) -> bool:
    is_host_s = LABEL not in message.additional_kwargs and not str(message.id).startswith(GIVEN)
    return message.type == "system" and is_host_s


def _system_entry(message: BaseMessage) -> Entry:
    stated = {"content": plain(message.content), "extras": plain(extras_of(message))}
    return Entry(format=FORMAT, id=message.id or "", kind="system", **stated)


def conversation_of(state: object, settings: Settings = AS_RECORDED) -> Conversation:
    """Return the conversation in a state that the host holds. Reading it changes no tracker."""
    if settings.tracker is None:
        return Conversation.of(state, settings)
    thread = Thread.of(state, settings)
    thread.is_trial = True
    return thread


def conversation_in(state: object, config: RunnableConfig, settings: Settings) -> Conversation:
    """Return the conversation that a node was given, with the settings of all the nodes."""
    if _graph.settings_in(channels_of(config), settings).tracker is None:
        return Conversation.in_graph(state, config, settings)
    thread = Thread.in_graph(state, config, settings)
    thread.can_rewind = is_checkpointed(config)
    return thread


def read_into_log(state: object, config: RunnableConfig, settings: Settings) -> Update:
    """Return the update that records a graph's unread messages."""
    conversation = conversation_in(state, config, settings)
    with conversation.open():
        return conversation.update()
