"""The gate: a node that runs an agent on what its participant perceived, and on nothing else."""

from collections.abc import Callable, Coroutine, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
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

from tomplugin.agents._blocking import complete, offload
from tomplugin.agents._graph import Node
from tomplugin.agents._langgraph import is_checkpointed, paused_metadata
from tomplugin.agents._log.labels import GIVEN
from tomplugin.agents._log.settings import Options, Settings
from tomplugin.agents._open_turn import AgentSpec, OpenTurn
from tomplugin.agents._prompt.summaries import NewSummary
from tomplugin.agents._runner import AgentOutput, AgentRunner
from tomplugin.agents._thread import conversation_in, conversation_of
from tomplugin.agents.checks import Check, Draft, Verdict, ask_approval, judge
from tomplugin.agents.messages import Names, names
from tomplugin.agents.turn import Recall, Turn, queued, taking
from tomplugin.errors import InputError
from tomplugin.models.reasoning import after_thinking
from tomplugin.prompting import prompt

LIVE = "tomplugin_live"
"""The metadata key that says whose tokens these are, and who may watch them arrive."""

_MARK = "tomplugin_turn"
_Judged = tuple[AgentOutput, Verdict | None]


def gated(
    agent: Any,
    participant: str,
    *,
    shared: bool = False,
    always: bool = False,
    when: Callable[[Turn], bool] | None = None,
    to: Names | None = None,
    keys: Names = (),
    recall: Recall | None = None,
    beliefs: bool = True,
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
            the audience of the message that it answers.
        keys: Other keys of the state that a graph is given and may write. They are not gated.
        recall: Chooses the lines of a long view that go into the prompt.
        beliefs: Add notes on what the participant believes. Off, it has the transcript alone.
        checks: Each may block a draft, send it back, or pause the graph for approval.
        retries: How often a draft may be sent back before it is blocked.
        participants: Those present from the start. These and `options` are as for `BeliefNode`,
            and hold for the whole graph.
    """
    spec = AgentSpec.of(participant, shared, to, recall, beliefs)
    settings = Settings.of(participants, options, agent=spec.participant)
    if when is not None and not callable(when):
        raise InputError(f"`when` is a function of the turn, not {type(when).__name__}.")
    runner = AgentRunner(agent, names(keys))
    return Gate(runner, spec, settings, always, tuple(checks), retries, when)


class Gate(Node):
    """The node that `gated` returns."""

    def __init__(
        self,
        runner: AgentRunner,
        spec: AgentSpec,
        settings: Settings,
        always: bool,
        checks: Sequence[Check],
        retries: int,
        when: Callable[[Turn], bool] | None = None,
    ) -> None:
        super().__init__(spec.participant, settings)
        self._runner, self._spec, self.deps = runner, spec, [runner.runnable]
        self._always, self._checks, self._retries = always, checks, retries
        self._when = when
        # A node cache's key includes this name, so no participant gets another's cached reply.
        self.__qualname__ = f"gated({spec.participant}, shared={spec.shared}, to={spec.to})"

    def prompt(self, state: object) -> list[BaseMessage]:
        """Return exactly what the agent would be given if it took a turn now."""
        return deepcopy(self._spec.open(conversation_of(state, self.settings)).prompt())

    async def _step(self, state: object, config: RunnableConfig, blocking: bool) -> Any:
        opened = await offload(blocking, self._begin, state, config)
        if opened.repeated:
            return opened.conversation.update([opened.repeated])
        is_due = self._always or opened.has_news
        if not is_due or (self._when and not await offload(blocking, self._when, opened.turn)):
            return opened.conversation.update(silent=True)

        async def draft() -> _Judged:
            given = await offload(blocking, opened.prompt)
            for _ in range(max(self._retries, 0) + 1):
                with taking(opened.turn):
                    own = self._config(opened, config)
                    output = await self._runner.call(given, state, own, blocking)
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
            judged = _unpacked(await _saved("draft", packed, blocking))
        else:
            judged = await draft()
        return await offload(blocking, _finish, opened, *judged)

    def _begin(self, state: object, config: RunnableConfig) -> OpenTurn:
        opened = self._spec.open(conversation_in(state, config, self.settings))
        first = paused_metadata(config).get(_MARK) if self._runner.is_graph else None
        return opened.resumed(first) if first else opened

    def _saves_drafts(self, config: RunnableConfig) -> bool:
        return bool(self._checks) and is_checkpointed(config)

    def _config(self, opened: OpenTurn, given: RunnableConfig) -> RunnableConfig:
        # Inside a task, the agent has to run under the task's own config.
        config = ensure_config(None if self._saves_drafts(given) else given)
        if self._checks:
            config["tags"] = [*config["tags"], TAG_NOSTREAM]
        live = self._runner.only_speaks and not self._checks
        watchers = [opened.turn.participant, *opened.perceivers] if live else []
        config["metadata"] = {**config["metadata"], LIVE: watchers}
        if self._runner.is_graph:
            config["metadata"][_MARK] = opened.mark
        return config


def _draft(opened: OpenTurn, output: AgentOutput) -> Draft:
    text = after_thinking(str(output.reply.text)) if output.reply else ""
    return Draft(opened.turn, text, tuple(queued(output.traffic, opened.turn.participant)))


def _finish(opened: OpenTurn, output: AgentOutput, verdict: Verdict | None) -> Any:
    """Record the output, unless the verdict stops it, and return the node's update."""
    if verdict is not None:
        paused = verdict.outcome == "interrupt"
        answer = paused and ask_approval(_draft(opened, output), verdict.reason)
        if answer is not True:
            output = AgentOutput(None if answer is False else AIMessage(answer))
    actions = queued(output.traffic, opened.turn.participant)
    said = opened.close(output.reply, output.traffic, actions, output.summary)
    update = {**output.update, **(opened.conversation.update(said) or {})}
    return Command(update=update, goto=output.goto) if output.goto else update or None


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
        "goto": list(output.goto),
        "summary": output.summary and list(output.summary),
        "verdict": verdict and [verdict.outcome, verdict.reason],
    }


def _unpacked(data: dict[str, Any]) -> _Judged:
    reply: Any = next(iter(messages_from_dict(data["reply"])), None)
    output = AgentOutput(reply, messages_from_dict(data["traffic"]), data["update"], data["goto"])
    if summary := data.get("summary"):
        output = replace(output, summary=NewSummary(*summary))
    return output, Verdict(*data["verdict"]) if data["verdict"] else None
