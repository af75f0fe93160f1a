"""Runs a chat model, an agent or a subgraph on a prompt, and sorts out what it did."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import (
    AIMessage,
    BaseMessage,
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

from tomplugin.agents._graph import unwrapped
from tomplugin.agents._langgraph import is_checkpointed
from tomplugin.agents._log.content import is_summary, json_text
from tomplugin.agents._log.labels import was_given
from tomplugin.agents._prompt.summaries import NewSummary
from tomplugin.agents._summarising import framing, held_back
from tomplugin.agents.state import LOG, value_of
from tomplugin.errors import InputError, ModelError
from tomplugin.models import chat_model, checked, model_errors

STRUCTURED = "structured_response"


@dataclass(frozen=True)
class AgentOutput:
    """What an agent did with a prompt."""

    reply: AIMessage | None = None
    traffic: Sequence[BaseMessage] = ()
    """Everything before the reply: tool calls, their results, and talk among its own nodes."""
    update: Mapping[str, Any] = field(default_factory=dict)
    goto: Sequence[str | Send] = ()
    summary: NewSummary | None = None


class AgentRunner:
    """Calls an agent of any kind with messages, and returns an `AgentOutput`."""

    def __init__(self, agent: Any, keys: Sequence[str]) -> None:
        if {"messages", LOG} & set(keys):
            raise InputError(f"`keys` cannot hold `messages` or `{LOG}`: those are the record.")
        self.keys = keys
        self.runnable = _stateless(agent)
        self._summarises = False
        if framed := framing(self.runnable):
            self.runnable, self._summarises = framed, True
        self.is_graph = isinstance(unwrapped(self.runnable), Pregel)
        self.is_model = isinstance(unwrapped(self.runnable), BaseChatModel)
        bound = getattr(self.runnable, "kwargs", {})
        self.only_speaks = self.is_model and not {"tools", "functions"} & set(bound)
        """Every token is part of the reply: none can turn out to belong to a tool call."""
        nodes = getattr(unwrapped(self.runnable), "nodes", {}).values() if self.is_graph else ()
        tools = (getattr(node.bound, "tools_by_name", {}) for node in nodes)
        self._direct = {name for some in tools for name, tool in some.items() if tool.return_direct}

    async def call(
        self, prompt: list[BaseMessage], state: object, config: RunnableConfig, blocking: bool
    ) -> AgentOutput:
        """Run the agent on a prompt."""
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
        return self._output(result, state)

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
            targets = [result.goto] if isinstance(result.goto, str | Send) else result.goto
            goto = [_without_messages(target) for target in targets]
            return replace(self._from_state(result.update or {}, state), goto=goto)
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

    def _from_state(self, result: Any, state: object) -> AgentOutput:
        if value_of(result, "__interrupt__"):
            raise InputError("An agent can pause only when its gate is a node of a graph.")
        messages = value_of(result, "messages") or []
        output = _split(convert_to_messages(messages if type(messages) is list else [messages]))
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
    made = [
        message_chunk_to_message(message)
        for message in messages
        if not was_given(message) and not isinstance(message, RemoveMessage | SystemMessage)
    ]
    summary = None
    if text := next((message.text for message in made if is_summary(message)), None):
        summary = NewSummary(str(text), next((m.id for m in messages if was_given(m)), None))
    made = [message for message in made if not is_summary(message)]
    for message in made:
        if isinstance(message, AIMessage):
            checked(message)
    if made and isinstance(last := made[-1], AIMessage) and not last.tool_calls:
        return AgentOutput(last, made[:-1], summary=summary)
    return AgentOutput(None, made, summary=summary)


def _without_messages(target: str | Send) -> str | Send:
    if isinstance(target, Send) and value_of(target.arg, "messages") is not None:
        return target.node
    return target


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
