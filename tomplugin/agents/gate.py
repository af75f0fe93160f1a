"""The gate: a node that runs an agent on what its participant perceived, and on nothing else."""

from collections.abc import Callable, Iterable, Sequence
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
from langchain_core.runnables import RunnableConfig, ensure_config, run_in_executor
from langgraph.constants import TAG_NOSTREAM
from langgraph.func import task
from langgraph.types import Command

from tomplugin.agents._conversation import Conversation
from tomplugin.agents._graph import Node
from tomplugin.agents._langgraph import is_checkpointed, paused_metadata
from tomplugin.agents._log.content import after_thinking
from tomplugin.agents._log.labels import GIVEN
from tomplugin.agents._log.settings import Options, Settings
from tomplugin.agents._open_turn import AgentSpec, OpenTurn
from tomplugin.agents._runner import AgentOutput, AgentRunner
from tomplugin.agents.checks import Check, Draft, Verdict, ask_approval, judge
from tomplugin.agents.messages import Names, names
from tomplugin.agents.turn import Recall, queued, taking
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
    to: Names | None = None,
    keys: Names = (),
    recall: Recall | None = None,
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
        to: Who hears each reply: names, or `"present"` for everyone with the agent. By default,
            the audience of the message that it answers.
        keys: Other keys of the state that a graph is given and may write. They are not gated.
        recall: Chooses the lines of a long view that go into the prompt.
        checks: Each may block a draft, send it back, or pause the graph for approval.
        retries: How often a draft may be sent back before it is blocked.
        participants: Those present from the start. These and `options` are as for `BeliefNode`,
            and hold for the whole graph.
    """
    spec = AgentSpec.of(participant, shared, to, recall)
    settings = Settings.of(participants, options, agent=spec.participant)
    return Gate(AgentRunner(agent, names(keys)), spec, settings, always, tuple(checks), retries)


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
    ) -> None:
        self._runner, self._spec = runner, spec
        self._always, self._checks, self._retries = always, checks, retries
        super().__init__(spec.participant, settings, self._run, self._arun)
        self.deps = [runner.runnable]
        # A node cache's key includes this name, so no participant gets another's cached reply.
        self.__qualname__ = f"gated({spec.participant}, shared={spec.shared}, to={spec.to})"

    def prompt(self, state: object) -> list[BaseMessage]:
        """Return exactly what the agent would be given if it took a turn now."""
        return deepcopy(self._spec.open(Conversation.of(state, self.settings)).prompt())

    def _run(self, state: object, config: RunnableConfig) -> Any:
        open_turn = self._begin(state, config)
        if not (self._always or open_turn.has_news):
            return open_turn.conversation.update(silent=True)

        def draft() -> _Judged:
            given = open_turn.prompt()
            for _ in range(max(self._retries, 0) + 1):
                with taking(open_turn.turn):
                    outcome = self._runner.call(given, state, self._config(open_turn, config))
                    verdict = self._judge(open_turn, outcome)
                if verdict is None or verdict.outcome != "retry":
                    break
                given = _sent_back(given, outcome, verdict)
            return outcome, verdict

        if not self._saves_drafts(config):
            return self._finish(open_turn, *draft())
        # Tasks are saved, so that an approval is of this draft, for these hearers.
        open_turn = open_turn.resumed(_saved("turn", lambda: open_turn.mark).result())
        saved = _saved("draft", lambda: _packed(draft())).result()
        return self._finish(open_turn, *_unpacked(saved))

    async def _arun(self, state: object, config: RunnableConfig) -> Any:
        open_turn = await run_in_executor(config, self._begin, state, config)
        if not (self._always or open_turn.has_news):
            return open_turn.conversation.update(silent=True)

        async def draft() -> _Judged:
            given, verdict = await run_in_executor(config, open_turn.prompt), None
            for _ in range(max(self._retries, 0) + 1):
                with taking(open_turn.turn):
                    outcome = await self._runner.acall(
                        given, state, self._config(open_turn, config)
                    )
                    if self._checks:
                        verdict = await run_in_executor(config, self._judge, open_turn, outcome)
                if verdict is None or verdict.outcome != "retry":
                    break
                given = await run_in_executor(config, _sent_back, given, outcome, verdict)
            return outcome, verdict

        async def mark() -> str:
            return open_turn.mark

        async def packed() -> dict[str, Any]:
            return _packed(await draft())

        if self._saves_drafts(config):
            first = await _saved("turn", mark)
            open_turn = await run_in_executor(config, open_turn.resumed, first)
            judged = _unpacked(await _saved("draft", packed))
        else:
            judged = await draft()
        return await run_in_executor(config, self._finish, open_turn, *judged)

    def _begin(self, state: object, config: RunnableConfig) -> OpenTurn:
        open_turn = self._spec.open(Conversation.in_graph(state, config, self.settings))
        first = paused_metadata(config).get(_MARK) if self._runner.is_graph else None
        return open_turn.resumed(first) if first else open_turn

    def _saves_drafts(self, config: RunnableConfig) -> bool:
        return bool(self._checks) and is_checkpointed(config)

    def _config(self, open_turn: OpenTurn, given: RunnableConfig) -> RunnableConfig:
        # Inside a task, the agent has to run under the task's own config.
        config = ensure_config(None if self._saves_drafts(given) else given)
        if self._checks:
            config["tags"] = [*config["tags"], TAG_NOSTREAM]
        live = self._runner.only_speaks and not self._checks
        watchers = [open_turn.turn.participant, *open_turn.perceivers] if live else []
        config["metadata"] = {**config["metadata"], LIVE: watchers}
        if self._runner.is_graph:
            config["metadata"][_MARK] = open_turn.mark
        return config

    def _draft(self, open_turn: OpenTurn, outcome: AgentOutput) -> Draft:
        text = after_thinking(str(outcome.reply.text)) if outcome.reply else ""
        return Draft(open_turn.turn, text, tuple(queued(outcome.traffic, self._spec.participant)))

    def _judge(self, open_turn: OpenTurn, outcome: AgentOutput) -> Verdict | None:
        if not self._checks:
            return None
        draft = self._draft(open_turn, outcome)
        return judge(draft, self._checks) if draft.text or draft.actions else None

    def _finish(self, open_turn: OpenTurn, outcome: AgentOutput, verdict: Verdict | None) -> Any:
        if verdict is not None:
            paused = verdict.outcome == "interrupt"
            answer = paused and ask_approval(self._draft(open_turn, outcome), verdict.reason)
            if isinstance(answer, str):
                outcome = AgentOutput(AIMessage(answer))
            elif not answer:
                outcome = AgentOutput()
        actions = queued(outcome.traffic, self._spec.participant)
        said = open_turn.close(outcome.reply, outcome.traffic, actions)
        update = {**outcome.update, **(open_turn.conversation.update(said) or {})}
        return Command(update=update, goto=outcome.goto) if outcome.goto else update or None


def _saved(name: str, work: Callable[[], Any]) -> Any:
    """Start work as a task, whose future gives the same result when the node resumes."""
    as_task: Any = task(name=name)
    return as_task(work)()


def _sent_back(
    given: list[BaseMessage], outcome: AgentOutput, verdict: Verdict
) -> list[BaseMessage]:
    text = str(outcome.reply.text) if outcome.reply else ""
    place = f"{GIVEN}retry-{len(given)}"
    feedback = HumanMessage(prompt("gate_retry", reason=verdict.reason), id=f"{place}-reason")
    return [*given, *([AIMessage(text, id=place)] if text else []), feedback]


def _packed(judged: _Judged) -> dict[str, Any]:
    # Dicts, because LangGraph streams every message object that a task returns.
    outcome, verdict = judged
    return {
        "reply": messages_to_dict([outcome.reply] if outcome.reply else []),
        "traffic": messages_to_dict(outcome.traffic),
        "update": dict(outcome.update),
        "goto": list(outcome.goto),
        "verdict": verdict and [verdict.outcome, verdict.reason],
    }


def _unpacked(data: dict[str, Any]) -> _Judged:
    outcome = AgentOutput(None, messages_from_dict(data["traffic"]), data["update"], data["goto"])
    for reply in messages_from_dict(data["reply"]):
        assert isinstance(reply, AIMessage)
        outcome = replace(outcome, reply=reply)
    return outcome, Verdict(*data["verdict"]) if data["verdict"] else None
