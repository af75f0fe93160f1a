"""One assistant for several people, in channels and in direct messages."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal, NotRequired

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import RunnableConfig
from langgraph.channels import EphemeralValue
from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from tomplugin.agents import _keyfree, messages
from tomplugin.agents._log.labels import REPEATED
from tomplugin.agents._log.settings import Options
from tomplugin.agents._open_turn import OpenTurn
from tomplugin.agents._posts import InputChannel, posted, read_post
from tomplugin.agents._receipts import record_reply
from tomplugin.agents._thread import conversation_in
from tomplugin.agents.claims import claim_check, claim_tool
from tomplugin.agents.gate import Gate, gated
from tomplugin.agents.node import BeliefNode
from tomplugin.agents.planning import messages_tool
from tomplugin.agents.recall import ChromaRecall
from tomplugin.agents.state import BeliefState, value_of
from tomplugin.agents.tools import belief_tools
from tomplugin.agents.tools.building import bounded
from tomplugin.agents.turn import Recall, Turn
from tomplugin.errors import InputError
from tomplugin.models import chat_model
from tomplugin.prompting import prompt
from tomplugin.tracker import Tracker

__all__ = ["AssistantState", "is_addressed", "shared_assistant"]


class AssistantState(BeliefState):
    """`BeliefState`, and one post to take in."""

    post: NotRequired[Annotated[dict[str, Any] | None, EphemeralValue]]
    """`speaker`, and such keys as `text`, `channel`, `direct` and `away`."""
    post_id: NotRequired[str | None]
    """The id of this run's post, which is given one if it had none."""
    reply: NotRequired[str | None]
    """What to deliver where this run's post came from: a new reply to it, or `None`."""


class _AssistantGate(Gate):
    """A gate that also writes `reply`. The last of `messages` may be one to someone else."""

    async def _turn(
        self, opened: OpenTurn, state: object, config: RunnableConfig, blocking: bool
    ) -> Any:
        update = await super()._turn(opened, state, config, blocking) or {}
        message, post_id = opened.turn.message, value_of(state, "post_id")
        if message is None or message.event.source != post_id:
            return update or None
        old = set(opened.conversation.ids)
        said = (one for one in update.get("messages", ()) if one.type == "ai" and one.id not in old)
        texts = (str(one.text) for one in said if REPEATED not in one.response_metadata)
        return update | {"reply": next(texts, None)}


def shared_assistant(
    model: str | BaseChatModel | None = None,
    *,
    name: str = "Aide",
    participants: messages.Names = (),
    tracker: Tracker | None = None,
    when: Literal["always", "addressed"] | Callable[[Turn], bool] = "always",
    recall: Recall | None = None,
    claims: bool = False,
    planning: bool = False,
    checkpointer: Checkpointer = None,
) -> CompiledStateGraph[AssistantState]:
    """Return a graph that takes `messages`, or a `post`, and answers under `shared=True`.

    With no model it still catches people up, points out stale beliefs and answers questions
    from the beliefs.

    Args:
        model: A chat model or its `provider:name`. It gets the belief tools.
        name: What the assistant is called.
        participants: Those present from the start.
        tracker: The one log of all its threads. Without it each thread has its own, which needs
            a `checkpointer`.
        when: Which messages it answers; it records them all. `"addressed"` is `is_addressed`.
        recall: Bounds the prompt, which otherwise grows with the log. A `ChromaRecall` is also
            given to the model as a tool.
        claims: Add the claim tool, and the check on its drafts.
        planning: Add the tool that finds the fewest messages to correct stale beliefs.
        checkpointer: Where LangGraph keeps the threads.
    """
    if not callable(when) and when not in ("always", "addressed"):
        raise InputError('`when` is "always", "addressed" or a function of the turn.')
    declared = messages.names((*people, name)) if (people := messages.names(participants)) else None
    agent: Any = _keyfree.reply
    checks = []
    if model is not None:
        tools = belief_tools(recall=recall if isinstance(recall, ChromaRecall) else None)
        tools += [claim_tool()] * claims + [messages_tool()] * planning
        system = prompt("assistant", name=getattr(name, "name", name))
        agent = create_agent(chat_model(model), tools, system_prompt=system, middleware=[bounded])
        checks += [claim_check()] * claims
    options = Options() if tracker is None else Options(tracker=tracker)
    beliefs = BeliefNode(declared, **options)
    rule = when if callable(when) else is_addressed if when == "addressed" else None
    gate = gated(agent, name, shared=True, when=rule, recall=recall, checks=checks)
    spec = replace(gate._spec, record_reply=partial(record_reply, relays=model is None))
    gate = _AssistantGate(gate._runner, spec, gate.settings, gate._conduct)

    def desk(state: AssistantState, config: RunnableConfig) -> dict[str, Any]:
        if state.get("post") is None:
            return {"post_id": None, "reply": None}
        post = read_post(state["post"], name)
        conversation = conversation_in(state, config, beliefs.settings)
        with conversation.open() as cached:
            made = list(posted(post, cached.replay.world, name, conversation.erased))
        return {"messages": made, "post_id": post.id, "reply": None}

    builder = StateGraph(AssistantState)
    builder.add_node("desk", desk).add_node("beliefs", beliefs).add_node("assistant", gate)
    builder.add_edge(START, "desk").add_edge("desk", "beliefs").add_edge("beliefs", "assistant")
    graph = builder.compile(checkpointer)
    graph.channels[START] = InputChannel(AssistantState)
    return graph


def is_addressed(turn: Turn) -> bool:
    """Return whether a turn's message is written to the agent, names it or replies to it."""
    message, agent = turn.message, turn.participant
    if message is None or message.speaker is None:
        return False
    if message.private or re.search(rf"(?<!\w){re.escape(agent)}(?!\w)", message.text, re.I):
        return True
    parent = turn.view.replied_to(message)
    return parent is not None and parent.speaker == agent
