"""The gate: a node that runs an agent on what its participant perceived, and on nothing else."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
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

from tomplugin.agents.calls import Callee, Outcome, after_thinking
from tomplugin.agents.checks import Check, Draft, Verdict, ask_approval, judge
from tomplugin.agents.conversation import Conversation
from tomplugin.agents.labels import GIVEN
from tomplugin.agents.messages import Names, names
from tomplugin.agents.seat import Opening, Seat
from tomplugin.agents.settings import Options, Settings
from tomplugin.agents.turn import Recall, queued, taking
from tomplugin.agents.wiring import Node, is_checkpointed, paused_metadata
from tomplugin.prompting import prompt

LIVE = "tomplugin_live"
"""The metadata key that says whose tokens these are, and who may watch them arrive."""

_MARK = "tomplugin_turn"
_Judged = tuple[Outcome, Verdict | None]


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
    seat = Seat.of(participant, shared, to, recall)
    settings = Settings.of(participants, options, agent=seat.participant)
    return Gate(Callee(agent, names(keys)), seat, settings, always, tuple(checks), retries)


class Gate(Node):
    """The node that `gated` returns."""

    def __init__(
        self,
        callee: Callee,
        seat: Seat,
        settings: Settings,
        always: bool,
        checks: Sequence[Check],
        retries: int,
    ) -> None:
        self._callee, self._seat = callee, seat
        self._always, self._checks, self._retries = always, checks, retries
        # LangGraph looks for a subgraph among what a node's function names. It must find the
        # agent, and not this node, whose function it would search again without end.
        turn = partial(self._run)

        def run(state: object, config: RunnableConfig) -> Any:
            _ = callee.runnable
            return turn(state, config)

        # A node cache's key includes this name, so no participant gets another's cached reply.
        run.__qualname__ = f"gated({seat.participant}, shared={seat.shared}, to={seat.to})"
        super().__init__(seat.participant, settings, run, self._arun)

    def prompt(self, state: object) -> list[BaseMessage]:
        """Return exactly what the agent would be given if it took a turn now."""
        return deepcopy(self._seat.open(Conversation.of(state, self.settings)).prompt())

    def _run(self, state: object, config: RunnableConfig) -> Any:
        opening = self._begin(state, config)
        if not (self._always or opening.has_news):
            return opening.conversation.update(silent=True)

        def draft() -> _Judged:
            given = opening.prompt()
            for _ in range(max(self._retries, 0) + 1):
                with taking(opening.turn):
                    outcome = self._callee.call(given, state, self._config(opening, config))
                    verdict = self._judge(opening, outcome)
                if verdict is None or verdict.outcome != "retry":
                    break
                given = _sent_back(given, outcome, verdict)
            return outcome, verdict

        if not self._saves_drafts(config):
            return self._finish(opening, *draft())
        # Tasks are saved, so that an approval is of this draft, for these hearers.
        opening = opening.resumed(_saved("turn", lambda: opening.mark).result())
        saved = _saved("draft", lambda: _packed(draft())).result()
        return self._finish(opening, *_unpacked(saved))

    async def _arun(self, state: object, config: RunnableConfig) -> Any:
        opening = await run_in_executor(config, self._begin, state, config)
        if not (self._always or opening.has_news):
            return opening.conversation.update(silent=True)

        async def draft() -> _Judged:
            given, verdict = await run_in_executor(config, opening.prompt), None
            for _ in range(max(self._retries, 0) + 1):
                with taking(opening.turn):
                    outcome = await self._callee.acall(given, state, self._config(opening, config))
                    if self._checks:
                        verdict = await run_in_executor(config, self._judge, opening, outcome)
                if verdict is None or verdict.outcome != "retry":
                    break
                given = await run_in_executor(config, _sent_back, given, outcome, verdict)
            return outcome, verdict

        async def mark() -> str:
            return opening.mark

        async def packed() -> dict[str, Any]:
            return _packed(await draft())

        if self._saves_drafts(config):
            first = await _saved("turn", mark)
            opening = await run_in_executor(config, opening.resumed, first)
            judged = _unpacked(await _saved("draft", packed))
        else:
            judged = await draft()
        return await run_in_executor(config, self._finish, opening, *judged)

    def _begin(self, state: object, config: RunnableConfig) -> Opening:
        opening = self._seat.open(Conversation.in_graph(state, config, self.settings))
        first = paused_metadata(config).get(_MARK) if self._callee.is_graph else None
        return opening.resumed(first) if first else opening

    def _saves_drafts(self, config: RunnableConfig) -> bool:
        return bool(self._checks) and is_checkpointed(config)

    def _config(self, opening: Opening, given: RunnableConfig) -> RunnableConfig:
        # Inside a task, the agent has to run under the task's own config.
        config = ensure_config(None if self._saves_drafts(given) else given)
        if self._checks:
            config["tags"] = [*config["tags"], TAG_NOSTREAM]
        live = self._callee.only_speaks and not self._checks
        watchers = [opening.turn.participant, *opening.perceivers] if live else []
        config["metadata"] = {**config["metadata"], LIVE: watchers}
        if self._callee.is_graph:
            config["metadata"][_MARK] = opening.mark
        return config

    def _draft(self, opening: Opening, outcome: Outcome) -> Draft:
        text = after_thinking(str(outcome.reply.text)) if outcome.reply else ""
        return Draft(opening.turn, text, tuple(queued(outcome.traffic, self._seat.participant)))

    def _judge(self, opening: Opening, outcome: Outcome) -> Verdict | None:
        if not self._checks:
            return None
        draft = self._draft(opening, outcome)
        return judge(draft, self._checks) if draft.text or draft.actions else None

    def _finish(self, opening: Opening, outcome: Outcome, verdict: Verdict | None) -> Any:
        if verdict is not None:
            paused = verdict.outcome == "interrupt"
            answer = paused and ask_approval(self._draft(opening, outcome), verdict.reason)
            if isinstance(answer, str):
                outcome = Outcome(AIMessage(answer))
            elif not answer:
                outcome = Outcome()
        actions = queued(outcome.traffic, self._seat.participant)
        said = opening.close(outcome.reply, outcome.traffic, actions)
        update = {**outcome.update, **(opening.conversation.update(said) or {})}
        return Command(update=update, goto=outcome.goto) if outcome.goto else update or None


def _saved(name: str, work: Callable[[], Any]) -> Any:
    """Start work as a task, whose future gives the same result when the node resumes."""
    as_task: Any = task(name=name)
    return as_task(work)()


def _sent_back(given: list[BaseMessage], outcome: Outcome, verdict: Verdict) -> list[BaseMessage]:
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
    outcome = Outcome(None, messages_from_dict(data["traffic"]), data["update"], data["goto"])
    for reply in messages_from_dict(data["reply"]):
        assert isinstance(reply, AIMessage)
        outcome = replace(outcome, reply=reply)
    return outcome, Verdict(*data["verdict"]) if data["verdict"] else None
