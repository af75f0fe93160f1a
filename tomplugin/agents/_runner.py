"""Runs a chat model, an agent or a subgraph on a prompt, and sorts out what it did."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    RemoveMessage,
    SystemMessage,
    ToolMessage,
    convert_to_messages,
    message_chunk_to_message,
)
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.base import coerce_to_runnable
from langgraph.errors import ParentCommand
from langgraph.pregel import Pregel
from langgraph.types import Command, Send

from tomplugin.agents._agent_state import OWN_KEYS
from tomplugin.agents._graph import unwrapped
from tomplugin.agents._handoffs import is_addressed
from tomplugin.agents._langgraph import channels_of, is_checkpointed
from tomplugin.agents._log.content import is_summary, json_text
from tomplugin.agents._log.labels import was_given
from tomplugin.agents._prompt.summaries import NewSummary
from tomplugin.agents._summarising import framing, held_back
from tomplugin.agents.state import LOG, value_of
from tomplugin.errors import InputError, ModelError
from tomplugin.models import chat_model, checked, model_errors

STRUCTURED = "structured_response"

_NOT_WRITES = frozenset({"messages", "remaining_steps", "is_last_step", "jump_to", STRUCTURED})
_logger = logging.getLogger("tomplugin")


@dataclass(frozen=True)
class AgentOutput:
    """What an agent did with a prompt."""

    reply: AIMessage | None = None
    traffic: Sequence[BaseMessage] = ()
    """Everything before the reply: tool calls, their results, and talk among its own nodes."""
    update: Mapping[str, Any] = field(default_factory=dict)
    goto: Sequence[str | Send] = ()
    summary: NewSummary | None = None
    written: Sequence[BaseMessage] = ()
    """Messages for others than the reply's hearers, such as the task in a handoff."""

    @property
    def targets(self) -> list[str]:
        """The nodes that it hands over to."""
        return [target.node if isinstance(target, Send) else target for target in self.goto]


class AgentRunner:
    """Calls an agent of any kind with messages, and returns an `AgentOutput`."""

    def __init__(self, agent: Any, keys: Sequence[str]) -> None:
        if {"messages", LOG} & set(keys):
            raise InputError(f"`keys` cannot hold `messages` or `{LOG}`: those are the record.")
        self.runnable = _stateless(agent)
        self._summarises = False
        if framed := framing(self.runnable):
            self.runnable, self._summarises = framed, True
        self.is_graph = isinstance(unwrapped(self.runnable), Pregel)
        channels = getattr(unwrapped(self.runnable), "channels", ()) if self.is_graph else ()
        self.own_keys = [key for key in OWN_KEYS if key in channels]
        self.keys = [*keys, *(key for key in self.own_keys if key not in keys)]
        """All that it is given and may write."""
        self.is_model = isinstance(unwrapped(self.runnable), BaseChatModel)
        bound = getattr(self.runnable, "kwargs", {})
        self.only_speaks = self.is_model and not {"tools", "functions"} & set(bound)
        """Every token is part of the reply: none can turn out to belong to a tool call."""
        nodes = getattr(unwrapped(self.runnable), "nodes", {}).values() if self.is_graph else ()
        tools = (getattr(node.bound, "tools_by_name", {}) for node in nodes)
        self._direct = {name for some in tools for name, tool in some.items() if tool.return_direct}

    async def call(
        self,
        prompt: list[BaseMessage],
        state: Mapping[str, Any],
        config: RunnableConfig,
        blocking: bool,
    ) -> AgentOutput:
        """Run the agent on a prompt, and on the values of its keys."""
        shown = held_back(prompt) if self._summarises else nullcontext(prompt)
        try:
            with model_errors(everything=self.is_model), shown as messages:
                given, options = self._input(messages, state, config)
                if blocking:
                    result = self.runnable.invoke(given, config, **options)
                else:
                    result = await self.runnable.ainvoke(given, config, **options)
        except ParentCommand as handoff:
            # Left alone, it would write the agent's prompt into the record, with no audience.
            result = handoff.args[0]
        self._warn_of_dropped_keys(result, config)
        return self._output(result, state)

    def _warn_of_dropped_keys(self, result: Any, config: RunnableConfig) -> None:
        if isinstance(result, Command):
            sent = (one.arg for one in _targets(result) if _has_messages(one))
            updates = [_update_of(result), *sent]
            routing = _routing(result)
        else:
            is_state = isinstance(result, dict) and "messages" in result
            # Its graph's other keys are its own business, unless the outer graph has them too.
            outer = channels_of(config) if self.is_graph else result
            updates = [{k: v for k, v in result.items() if k in outer}] if is_state else []
            routing = {}
        written = {key for one in updates if isinstance(one, dict) for key in one}
        if dropped := sorted(written - _NOT_WRITES - {*self.keys, *routing}):
            _logger.warning("A gated agent's update to %s is dropped: see `keys`.", dropped)

    def _input(
        self, prompt: list[BaseMessage], state: object, config: RunnableConfig
    ) -> tuple[Any, dict[str, Any]]:
        if not self.is_graph:
            return list(prompt), {}
        allowed = {key: value for key in self.keys if (value := value_of(state, key)) is not None}
        # A subgraph then saves its copy of the prompt only when it pauses or fails.
        options = {"durability": "exit"} if is_checkpointed(config) else {}
        return {**allowed, "messages": list(prompt)}, options

    def _output(self, result: Any, state: object) -> AgentOutput:
        if isinstance(result, Command):
            return self._from_command(result, state)
        if self.is_graph:
            return self._from_state(result, state)
        if result is None:
            return AgentOutput()
        if isinstance(result, dict) and isinstance(result.get("raw"), AIMessage):
            checked(result["raw"])
            if (result := result.get("parsed")) is None:
                raise ModelError("The model's reply is unusable: it fails the required form.")
        if isinstance(result, str):
            return AgentOutput(AIMessage(result))
        if isinstance(result, BaseMessage):
            return _split([result])
        if isinstance(result, dict) and "messages" in result:
            return self._from_state(result, state)
        if isinstance(result, list) and all(isinstance(item, BaseMessage) for item in result):
            return _split(result)
        return AgentOutput(AIMessage(json_text(result)), update={STRUCTURED: result})

    def _from_command(self, command: Command[Any], state: object) -> AgentOutput:
        update, targets = _update_of(command), _targets(command)
        holders = [update, *(one.arg for one in targets if _has_messages(one))]
        found = [message for holder in holders for message in _messages_in(holder)]
        # The `Send`s of one command may each hold the same history.
        messages = list({message.id or n: message for n, message in enumerate(found)}.values())
        tasks = [m for m in messages if targets and isinstance(m, HumanMessage) and _is_new(m)]
        rest = [message for message in messages if not any(message is task for task in tasks)]
        output = self._from_state(update | {"messages": rest}, state)
        return replace(
            output,
            update={**output.update, **_routing(command)},
            goto=[one.node if _has_messages(one) else one for one in targets],
            written=[*output.written, *tasks],
        )

    def _from_state(self, result: Any, state: object) -> AgentOutput:
        if value_of(result, "__interrupt__"):
            raise InputError("An agent can pause only when its gate is a node of a graph.")
        output = _split(_messages_in(result))
        update = {
            key: value
            for key in self.keys
            if (value := value_of(result, key)) is not None and value != value_of(state, key)
        }
        if (structured := value_of(result, STRUCTURED)) is not None:
            update[STRUCTURED] = structured
            output = replace(output, reply=output.reply or AIMessage(json_text(structured)))
        last = output.traffic[-1] if output.traffic else None
        if output.reply is None and isinstance(last, ToolMessage) and last.name in self._direct:
            output = replace(output, reply=AIMessage(last.content))
        return replace(output, update=update)


def _split(messages: Sequence[BaseMessage]) -> AgentOutput:
    summary = None
    if texts := [str(m.text) for m in messages if is_summary(m) and not was_given(m)]:
        summary = NewSummary(texts[0], next((m.id for m in messages if was_given(m)), None))
    made, written = [], []
    for message in filter(_is_new, messages):
        if isinstance(message, RemoveMessage | SystemMessage):
            _logger.warning("A gated agent's %s is dropped.", type(message).__name__)
        elif is_addressed(message):
            written.append(message)
        else:
            whole = message_chunk_to_message(message)
            made.append(checked(whole) if isinstance(whole, AIMessage) else whole)
    if made and isinstance(last := made[-1], AIMessage) and not last.tool_calls:
        return AgentOutput(last, made[:-1], summary=summary, written=written)
    return AgentOutput(None, made, summary=summary, written=written)


def _is_new(message: BaseMessage) -> bool:
    return not (was_given(message) or is_summary(message))


def _messages_in(state: object) -> list[BaseMessage]:
    messages = value_of(state, "messages") or []
    return convert_to_messages(messages if type(messages) is list else [messages])


def _update_of(command: Command[Any]) -> dict[str, Any]:
    update = command.update or {}
    return dict(update if isinstance(update, Mapping | list | tuple) else vars(update))


def _targets(command: Command[Any]) -> list[Any]:
    return [command.goto] if isinstance(command.goto, str | Send) else list(command.goto)


def _has_messages(target: object) -> bool:
    return isinstance(target, Send) and value_of(target.arg, "messages") is not None


def _routing(command: Command[Any]) -> dict[str, str]:
    """Return the part of an update that only names the next node, as a swarm's does."""
    update, targets = _update_of(command), _targets(command)
    named = {key: value for key, value in update.items() if type(value) is str and value in targets}
    return {key: value for key, value in named.items() if key not in _NOT_WRITES}


def _stateless(agent: Any) -> Runnable[Any, Any]:
    if isinstance(agent, str):
        return chat_model(agent)
    if not isinstance(agent, Runnable) and not callable(agent):
        raise InputError(
            f"`gated` takes a chat model, an agent or a compiled graph, not {type(agent).__name__}."
        )
    runnable: Runnable[Any, Any] = coerce_to_runnable(agent)
    if not isinstance(graph := unwrapped(runnable), Pregel):
        return runnable
    if graph is runnable and graph.checkpointer:
        runnable = graph = graph.copy({"checkpointer": None})
    parts = [graph, *(part for _, part in graph.get_subgraphs(recurse=True))]
    if any(getattr(part, "checkpointer", None) is True for part in parts):
        raise InputError(
            "A subgraph of this agent has `checkpointer=True`, so it would remember what the gate "
            "withholds on a later turn. Compile it with no checkpointer."
        )
    return runnable
