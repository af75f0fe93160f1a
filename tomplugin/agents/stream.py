"""A running graph's stream, cut down to what one viewer may see."""

import re
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import Any

from langchain_core.messages import AIMessageChunk, BaseMessage, RemoveMessage
from langchain_core.runnables import RunnableConfig, run_in_executor
from langgraph.pregel import Pregel

from tomplugin.agents._conversation import Conversation, thread_of
from tomplugin.agents._graph import settings_in
from tomplugin.agents._log.settings import Settings
from tomplugin.agents._thread import Thread
from tomplugin.agents.gate import LIVE, LIVE_DEPTH
from tomplugin.agents.messages import name
from tomplugin.agents.state import record_of
from tomplugin.agents.visibility import shown_to
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.people import looked_up
from tomplugin.errors import UnknownNameError
from tomplugin.models.reasoning import said_so_far

_MODES: Any = {"stream_mode": ["values", "messages"], "subgraphs": True}


def stream_for(
    graph: Pregel[Any, Any, Any, Any],
    viewer: str,
    input: Any,
    config: RunnableConfig | None = None,
    **options: Any,
) -> Iterator[BaseMessage]:
    """Run a graph, and yield only what `viewer` may see of the run.

    A gated chat model's reply comes first as `AIMessageChunk`s. Every new or edited message then
    comes whole: merge them by id. A `RemoveMessage` takes back a retracted one, or chunks that
    were no reply after all. No tool call, draft, system message, interrupt or other key comes.
    """
    watcher = _Watcher(graph, viewer, config)
    for nesting, mode, data in graph.stream(input, config, **_MODES, **options):
        if mode == "messages":
            yield from watcher.token(*data)
        elif not nesting:
            yield from watcher.step(data)
    yield from watcher.end()


async def astream_for(
    graph: Pregel[Any, Any, Any, Any],
    viewer: str,
    input: Any,
    config: RunnableConfig | None = None,
    **options: Any,
) -> AsyncIterator[BaseMessage]:
    """Do as `stream_for`, asynchronously."""
    watcher = _Watcher(graph, viewer, config)
    async for nesting, mode, data in graph.astream(input, config, **_MODES, **options):
        if mode == "messages":
            messages = watcher.token(*data)
        else:
            messages = [] if nesting else await run_in_executor(None, watcher.step, data)
        for message in messages:
            yield message
    for message in await run_in_executor(None, watcher.end):
        yield message


class _Watcher:
    """Remembers what a viewer has been sent of one run."""

    def __init__(
        self, graph: Pregel[Any, Any, Any, Any], viewer: str, config: RunnableConfig | None
    ) -> None:
        self._viewer = self._handle = name(viewer)
        self._settings = settings_in(graph.channels, Settings())
        self._thread = thread_of(config or {})
        self._sent: dict[str | None, object] = {}
        self._texts: dict[str | None, tuple[str, str]] = {}
        """What has come of each model call in this step, and what of that has been sent."""
        self._tool_calls: set[str | None] = set()
        self._state: object = None

    def token(self, chunk: BaseMessage, metadata: dict[str, Any]) -> list[BaseMessage]:
        speaker, *watchers = metadata.get(LIVE) or [None]
        if not isinstance(chunk, AIMessageChunk) or fold(self._handle) not in map(fold, watchers):
            return []
        if not _is_agents_own(metadata):
            return []
        text, sent = self._texts.get(chunk.id, ("", ""))
        text += chunk.text
        if chunk.tool_call_chunks:
            self._tool_calls.add(chunk.id)
        said = "" if chunk.id in self._tool_calls else said_so_far(text)
        self._texts[chunk.id] = (text, said)
        messages: list[BaseMessage] = []
        if not said.startswith(sent):
            messages, sent = [RemoveMessage(id=chunk.id or "")], ""
        if new := said[len(sent) :]:
            messages.append(AIMessageChunk(content=new, name=speaker, id=chunk.id))
        return messages

    def step(self, state: object) -> list[BaseMessage]:
        if isinstance(state, dict) and "messages" not in state:
            return []
        is_first, self._state = self._state is None, state
        changes = self._changes(self._conversation(state, is_read=True))
        # The first state holds the input, which a node may yet redact or relabel.
        streamed, self._texts = self._texts, {}
        unsaid = (id for id, (_, sent) in streamed.items() if sent and id not in self._sent)
        return [] if is_first else [*(RemoveMessage(id=id) for id in unsaid if id), *changes]

    def end(self) -> list[BaseMessage]:
        if self._state is None:
            return []
        return self._changes(self._conversation(self._state, is_read=False))

    def _conversation(self, state: object, is_read: bool) -> Conversation:
        (messages, log), settings = record_of(state), self._settings
        if settings.tracker is not None:
            return Thread(messages, log, settings, self._thread).watched(self._sent, is_read)
        if is_read:
            return Conversation.recorded(messages, log, self._thread)
        return Conversation(messages, log, settings, self._thread)

    def _changes(self, conversation: Conversation) -> list[BaseMessage]:
        with conversation.open() as cached:
            handle = looked_up(cached.replay.world.log, self._viewer)
        # Until someone new has spoken, their name finds a person whose name looks like it.
        before, shown = self._sent if fold(handle) == fold(self._handle) else {}, []
        self._handle = handle
        with suppress(UnknownNameError):  # They may yet join.
            shown = [m for m in shown_to(conversation, self._viewer) if m.type != "system"]
        self._sent = {message.id: message.content for message in shown}
        removed = [RemoveMessage(id=id) for id in before if id and id not in self._sent]
        return [*removed, *(m for m in shown if before.get(m.id) != m.content)]


def _is_agents_own(metadata: dict[str, Any]) -> bool:
    """Return whether a model call is not that of an agent's tool, subagent or middleware."""
    if metadata.get("langgraph_checkpoint_ns", "").count("|") != metadata.get(LIVE_DEPTH):
        return False
    is_helper = re.search(r"^tools$|\.(before|after)_(model|agent)$", metadata["langgraph_node"])
    return not (is_helper or "lc_source" in metadata)
