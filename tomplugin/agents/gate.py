"""The gate: a node that runs an agent on what its participant perceived, and on nothing else."""

import logging
from collections.abc import Callable, Coroutine, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, Unpack

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    messages_from_dict,
    messages_to_dict,
)
from langchain_core.runnables import RunnableConfig, ensure_config
from langgraph.constants import TAG_NOSTREAM
from langgraph.func import task
from langgraph.types import Command

from tomplugin.agents._agent_state import with_writes, writes_to
from tomplugin.agents._blocking import complete, offload
from tomplugin.agents._graph import AgentNode, Node, agents_in
from tomplugin.agents._handoffs import as_action, passed_on
from tomplugin.agents._langgraph import channels_of, is_checkpointed, paused_metadata
from tomplugin.agents._log.format import StateWrite
from tomplugin.agents._log.labels import GIVEN
from tomplugin.agents._log.settings import Options, Settings
from tomplugin.agents._open_turn import AgentSpec, OpenTurn
from tomplugin.agents._prompt.summaries import NewSummary
from tomplugin.agents._runner import AgentOutput, AgentRunner
from tomplugin.agents._thread import conversation_in, conversation_of
from tomplugin.agents.checks import Check, Draft, Verdict, ask_approval, judge
from tomplugin.agents.messages import Names, names
from tomplugin.agents.state import value_of
from tomplugin.agents.turn import Recall, Turn, queued, taking
from tomplugin.errors import InputError
from tomplugin.models.reasoning import after_thinking, is_unopened
from tomplugin.prompting import prompt

LIVE = "tomplugin_live"
"""The metadata key that says whose tokens these are, and who may watch them arrive."""
LIVE_DEPTH = "tomplugin_live_depth"
"""The key for how deeply the agent's own model calls are nested. Deeper ones are a subagent's."""

_MARK = "tomplugin_turn"
_NODE = "langgraph_node"
_KEPT = "%s's write to %r stays with the hearers of its turn, and is not in the graph's state."
_logger = logging.getLogger("tomplugin")
_To = Names | Callable[[Any], Names | None] | None
_Channel = str | Callable[[Any], str | None] | None
_Judged = tuple[AgentOutput, Verdict | None]


def gated(
    agent: Any,
    participant: str,
    *,
    shared: bool = False,
    always: bool = False,
    when: Callable[[Turn], bool] | None = None,
    to: _To = None,
    channel: _Channel = None,
    keys: Names = (),
    recall: Recall | None = None,
    beliefs: bool = True,
    forward: bool = True,
    stream: bool | None = None,
    checks: Iterable[Check] = (),
    retries: int = 2,
    participants: Names | None = None,
    **options: Unpack[Options],
) -> "Gate":
    """Return a node in which `agent` speaks as `participant`, knowing only what they perceived.

    Args:
        agent: A chat model or its name, a `create_agent` agent, a compiled graph with a
            `messages` key, or any runnable or function that takes a list of messages.
        participant: The name under which the agent hears and speaks.
        shared: Give the agent only what every hearer of this reply may know too.
        always: Take a turn even with nothing new from anyone else.
        when: Take a turn only if this says so. Every message is recorded either way.
        to: Who hears each reply: names, or `"present"` for everyone with the agent. By default,
            the audience of the message that it answers. Or a function of the graph's state that
            returns one of these, so that the audience can depend on a phase.
        channel: Replies go to this channel instead, of which it must be a member. Or a function
            of the graph's state that returns a channel, or `None` to leave it to `to`.
        keys: Other keys of the state that a graph is given and may write. They are not gated,
            but under `shared` what it writes in private stays with that turn's hearers.
        recall: Chooses the lines of a long view that go into the prompt.
        beliefs: Add notes on what the participant believes. Off, it has the transcript alone.
        forward: Pass the request on in a handoff with no task, if the next agent did not get it.
        stream: Let `stream_for` send tokens as they come, though they may prove not to be the
            reply. By default, only those of a chat model with no tools.
        checks: Each may block a draft, send it back, or pause the graph for approval.
        retries: How often a draft may be sent back before it is blocked.
        participants: Those present from the start. These and `options` are as for `BeliefNode`,
            and hold for the whole graph.
    """
    if isinstance(channel, str) and to is not None:
        raise InputError("A reply goes `to` people or to a `channel`, not both.")
    spec = AgentSpec.of(participant, shared, None, recall, beliefs)
    spec = spec.speaking(None if callable(to) else to, None if callable(channel) else channel)
    settings = Settings.of(participants, options, agent=spec.participant)
    if when is not None and not callable(when):
        raise InputError(f"`when` is a function of the turn, not {type(when).__name__}.")
    conduct = _Conduct(
        always, when, names(keys), forward, stream, tuple(checks), retries, to, channel
    )
    return Gate(AgentRunner(agent, conduct.keys), spec, settings, conduct)


@dataclass(frozen=True)
class _Conduct:
    """The arguments of `gated` that say how a turn is run."""

    always: bool
    when: Callable[[Turn], bool] | None
    keys: Sequence[str]
    forward: bool
    stream: bool | None
    checks: Sequence[Check]
    retries: int
    to: _To
    channel: _Channel


class Gate(Node):
    """The node that `gated` returns."""

    def __init__(
        self,
        runner: AgentRunner,
        spec: AgentSpec,
        settings: Settings,
        conduct: _Conduct,
    ) -> None:
        super().__init__(spec.participant, settings)
        self._runner, self._spec, self.deps = runner, spec, [runner.runnable]
        self._conduct, self._checks, self._when = conduct, conduct.checks, conduct.when
        self._streams = runner.only_speaks if conduct.stream is None else conduct.stream
        # A node cache's key includes this name, so no participant gets another's cached reply.
        to = (conduct.to, conduct.channel) if callable(conduct.to) or conduct.channel else spec.to
        self.__qualname__ = f"gated({spec.participant}, shared={spec.shared}, to={to})"

    def prompt(self, state: object) -> list[BaseMessage]:
        """Return exactly what the agent would be given if it took a turn now."""
        return deepcopy(self._spec_in(state).open(conversation_of(state, self.settings)).prompt())

    async def _step(self, state: object, config: RunnableConfig, blocking: bool) -> Any:
        opened = await offload(blocking, self._begin, state, config)
        agents, node = agents_in(channels_of(config)), config.get("metadata", {}).get(_NODE)
        is_worker = any(one.is_worker and one.name == node for one in agents)
        opened.has_news |= is_worker
        result = await self._turn(opened, state, config, blocking)
        if is_worker and not isinstance(result, Command):
            return {"messages": opened.conversation.messages[-1:], **(result or {})}
        return result

    async def _turn(
        self, opened: OpenTurn, state: object, config: RunnableConfig, blocking: bool
    ) -> Any:
        if opened.repeated:
            return opened.conversation.update([opened.repeated])
        is_due = (self._conduct.always or opened.has_news) and not opened.is_muted
        if opened.is_withdrawn:
            return _dropped(opened)
        if not is_due or (self._when and not await offload(blocking, self._when, opened.turn)):
            return opened.conversation.update(silent=True)
        values, agents = self._values(state, opened), agents_in(channels_of(config))

        async def draft() -> _Judged:
            given = await offload(blocking, opened.prompt)
            for _ in range(max(self._conduct.retries, 0) + 1):
                with taking(opened.turn):
                    own = self._config(opened, config)
                    output = await self._runner.call(given, values, own, blocking)
                    output = self._addressed(output, opened, agents)
                    if not self._checks:
                        return output, None
                    verdict = await offload(blocking, judge, _draft(opened, output), self._checks)
                if verdict is None or verdict.outcome != "retry":
                    break
                given = await offload(blocking, _sent_back, given, output, verdict)
            return output, verdict

        async def mark() -> str:
            return opened.mark

        async def packed() -> dict[str, Any]:
            return _packed(*await draft())

        if self._saves_drafts(config):
            # Tasks are saved, so that an approval is of this draft, for these hearers.
            opened = await offload(blocking, opened.resumed, await _saved("turn", mark, blocking))
            if opened.is_withdrawn:
                return _dropped(opened)
            judged = _unpacked(await _saved("draft", packed, blocking))
        else:
            judged = await draft()
        return await offload(blocking, self._finish, opened, values, agents, *judged)

    def _values(self, state: object, opened: OpenTurn) -> dict[str, Any]:
        """Return the values of the agent's keys, as this turn may know them."""
        values = {key: value_of(state, key) for key in self._conduct.keys}
        return with_writes(values, opened.writes) if self._runner.keys else values

    def _addressed(
        self, output: AgentOutput, opened: OpenTurn, agents: Sequence[AgentNode]
    ) -> AgentOutput:
        """Return the output with an audience for each message that it passes on."""
        if output.reply and is_unopened(str(output.reply.text)):
            self._streams = bool(self._conduct.stream)  # Its first tokens are reasoning.
        targets = _participants(output, agents)
        sent = passed_on(opened, output.written, targets, self._conduct.forward)
        return replace(output, written=sent)

    def _finish(
        self,
        opened: OpenTurn,
        values: dict[str, Any],
        agents: Sequence[AgentNode],
        output: AgentOutput,
        verdict: Verdict | None,
    ) -> Any:
        """Record the output, unless the verdict stops it, and return the node's update."""
        if verdict is not None:
            paused = verdict.outcome == "interrupt"
            answer = paused and ask_approval(_draft(opened, output), verdict.reason)
            if answer is not True:
                output = AgentOutput(None if answer is False else AIMessage(answer))
        update, writes = self._divided(output, values, opened)
        said = opened.close(
            output.reply,
            output.traffic,
            queued(output.traffic, opened.turn.participant),
            output.summary,
            writes=writes,
            handed_to=_participants(output, agents),
        )
        update |= opened.conversation.update([*said, *output.written]) or {}
        return Command(update=update, goto=output.goto) if output.goto else update or None

    def _divided(
        self, output: AgentOutput, values: dict[str, Any], opened: OpenTurn
    ) -> tuple[dict[str, Any], tuple[StateWrite, ...]]:
        """Return the part of the agent's update for the graph's state, and that for the log."""
        update: dict[str, Any] = {}
        writes: list[StateWrite] = []
        for key, value in output.update.items():
            if key not in self._runner.keys or (isinstance(value, str) and value in output.targets):
                update[key] = value
                continue
            is_public = key in self._conduct.keys
            if is_public and self._spec.shared:
                is_public = opened.is_public and key not in self._runner.own_keys
                if not is_public:
                    _logger.warning(_KEPT, opened.agent, key)
            if is_public:
                update[key] = value
            if self._spec.shared or not is_public:
                writes += writes_to(key, values.get(key), value, is_public)
        return update, tuple(writes)

    def _begin(self, state: object, config: RunnableConfig) -> OpenTurn:
        opened = self._spec_in(state).open(conversation_in(state, config, self.settings))
        first = paused_metadata(config).get(_MARK) if self._runner.is_graph else None
        return opened.resumed(first) if first else opened

    def _spec_in(self, state: object) -> AgentSpec:
        """Return the agent with the audience that the graph's state gives it."""
        spec, to, channel = self._spec, self._conduct.to, self._conduct.channel
        if not (callable(to) or callable(channel)):
            return spec
        return spec.speaking(
            to(state) if callable(to) else spec.to, channel(state) if callable(channel) else channel
        )

    def _saves_drafts(self, config: RunnableConfig) -> bool:
        return bool(self._checks) and is_checkpointed(config)

    def _config(self, opened: OpenTurn, given: RunnableConfig) -> RunnableConfig:
        # Inside a task, the agent has to run under the task's own config.
        config = ensure_config(None if self._saves_drafts(given) else given)
        if self._checks:
            config["tags"] = [*config["tags"], TAG_NOSTREAM]
        live = self._streams and not self._checks
        watchers = [opened.turn.participant, *opened.perceivers] if live else []
        config["metadata"] = {**config["metadata"], LIVE: watchers}
        depth = config["metadata"].get("langgraph_checkpoint_ns", "").count("|")
        config["metadata"][LIVE_DEPTH] = depth + self._runner.is_graph
        if self._runner.is_graph:
            config["metadata"][_MARK] = opened.mark
        return config


def _dropped(opened: OpenTurn) -> Any:
    """Return the update for a paused turn that cannot go on. Its message is still unanswered."""
    _logger.warning("%s's paused turn is dropped: part of it was revoked or erased.", opened.agent)
    return opened.conversation.update(silent=True)


def _draft(opened: OpenTurn, output: AgentOutput) -> Draft:
    text = after_thinking(str(output.reply.text)) if output.reply else ""
    actions = queued(output.traffic, opened.turn.participant)
    return Draft(opened.turn, text, (*actions, *map(as_action, output.written)))


def _participants(output: AgentOutput, agents: Sequence[AgentNode]) -> tuple[str, ...]:
    """Return the gated agents that an output hands over to."""
    return tuple(agent.participant for agent in agents if agent.name in output.targets)


async def _saved(name: str, work: Callable[[], Coroutine[Any, Any, Any]], blocking: bool) -> Any:
    """Return the result of work, run as a task so that it is the same when the node resumes."""
    as_task: Any = task(name=name)
    return as_task(lambda: complete(work()))().result() if blocking else await as_task(work)()


def _sent_back(
    given: list[BaseMessage], output: AgentOutput, verdict: Verdict
) -> list[BaseMessage]:
    text = str(output.reply.text) if output.reply else ""
    place = f"{GIVEN}retry-{len(given)}"
    feedback = HumanMessage(prompt("gate_retry", reason=verdict.reason), id=f"{place}-reason")
    return [*given, *([AIMessage(text, id=place)] if text else []), feedback]


def _packed(output: AgentOutput, verdict: Verdict | None) -> dict[str, Any]:
    # Dicts, because LangGraph streams every message object that a task returns.
    return {
        "reply": messages_to_dict([output.reply] if output.reply else []),
        "traffic": messages_to_dict(output.traffic),
        "update": dict(output.update),
        "written": messages_to_dict(output.written),
        "goto": list(output.goto),
        "summary": output.summary and list(output.summary),
        "verdict": verdict and [verdict.outcome, verdict.reason],
    }


def _unpacked(data: dict[str, Any]) -> _Judged:
    reply: Any = next(iter(messages_from_dict(data["reply"])), None)
    output = AgentOutput(reply, messages_from_dict(data["traffic"]), data["update"], data["goto"])
    output = replace(output, written=messages_from_dict(data.get("written", [])))
    if summary := data.get("summary"):
        output = replace(output, summary=NewSummary(*summary))
    return output, Verdict(*data["verdict"]) if data["verdict"] else None
