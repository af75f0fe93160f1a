"""One assistant for several people, in a group and in direct messages."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, NotRequired

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langgraph.channels import EphemeralValue
from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tomplugin import limits
from tomplugin.agents import messages
from tomplugin.agents.claims import claim_check, claim_tool
from tomplugin.agents.gate import gated
from tomplugin.agents.node import BeliefNode
from tomplugin.agents.planning import messages_tool
from tomplugin.agents.recall import ChromaRecall
from tomplugin.agents.state import BeliefState
from tomplugin.agents.tools import belief_tools, reports
from tomplugin.agents.tools.building import bounded
from tomplugin.agents.turn import Turn, current_turn
from tomplugin.agents.visibility import tracker_from_state
from tomplugin.answering import answer
from tomplugin.answering.facts.gaps import missed_events, stale_line
from tomplugin.answering.findings import UNKNOWN
from tomplugin.beliefs.actions import Action, Enter, Leave, Membership
from tomplugin.beliefs.facts import HERE
from tomplugin.beliefs.names import checked, fold, same
from tomplugin.beliefs.people import Person, identified
from tomplugin.beliefs.percepts import Percept
from tomplugin.beliefs.scene import Scene
from tomplugin.beliefs.world import World
from tomplugin.errors import InputError
from tomplugin.models import chat_model
from tomplugin.prompting import prompt
from tomplugin.validation import first_problem

__all__ = ["AssistantState", "shared_assistant"]

GROUP = "group"
"""The channel of posts. Its members are addressed while away, so may be caught up."""

_CATCH_UP = re.compile(r"\b(?:miss(?:ed)?|catch (?:me|us) up|fill (?:me|us) in|recap)\b", re.I)
_WHO_KNOWS = re.compile(r"who (?:else )?knows that (.+?)\W*", re.I)
_STALE = re.compile(r"\b(?:stale|out of date|outdated)\b", re.I)


class AssistantState(BeliefState):
    """`BeliefState`, and one post to take in."""

    post: NotRequired[Annotated[dict[str, Any] | None, EphemeralValue]]
    """`speaker`, and any of `key`, `text`, `direct`, `secret` and `away`."""


class _Post(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    speaker: str
    key: str | None = None
    text: str | None = Field(None, max_length=limits.MESSAGE_CHARACTERS)
    direct: bool = False
    secret: bool = False
    away: bool = False


def shared_assistant(
    model: str | BaseChatModel | None = None,
    *,
    name: str = "Aide",
    participants: messages.Names = (),
    recall: ChromaRecall | None = None,
    claims: bool = False,
    planning: bool = False,
    checkpointer: Checkpointer = None,
) -> CompiledStateGraph[AssistantState]:
    """Return a graph that takes `messages`, or a `post`, and answers under `shared=True`.

    With no model it still catches people up, points out stale beliefs and answers questions
    from the beliefs. `claims` adds the claim tool and check, and `planning` the tool that finds
    the fewest messages.
    """
    declared = (*people, name) if (people := messages.names(participants)) else None
    agent: Any = _without_a_model
    checks = []
    if model is not None:
        tools = belief_tools(recall=recall)
        tools += [claim_tool()] * claims + [messages_tool()] * planning
        system = prompt("assistant", name=name)
        agent = create_agent(chat_model(model), tools, system_prompt=system, middleware=[bounded])
        checks += [claim_check()] * claims

    def desk(state: AssistantState) -> dict[str, Any] | None:
        if (post := state.get("post")) is None:
            return None
        world = tracker_from_state(state, participants=declared).world
        return {"messages": list(_posted(_read(post, name), world, name))}

    builder = StateGraph(AssistantState)
    builder.add_node("desk", desk)
    builder.add_node("beliefs", BeliefNode(participants=declared))
    builder.add_node("assistant", gated(agent, name, shared=True, recall=recall, checks=checks))
    builder.add_edge(START, "desk").add_edge("desk", "beliefs").add_edge("beliefs", "assistant")
    return builder.compile(checkpointer)


def _read(data: object, assistant: str) -> _Post:
    try:
        post = _Post.model_validate(data)
    except ValidationError as error:
        where, message, _ = first_problem(error)
        field = f"post.{where}" if where else "post"
        raise InputError(f"`{field}` cannot be used: {message}.") from None
    if same(checked(post.key or post.speaker), assistant):
        raise InputError(f"A post cannot come from {assistant}, who is the assistant.")
    return post


def _posted(post: _Post, world: World, assistant: str) -> Iterator[BaseMessage]:
    """Yield the messages for a post. Writing directly does not bring anyone back to the group."""
    speaker = Person(post.key, post.speaker) if post.key else post.speaker
    handle = identified(world.log, str(speaker), is_key=bool(post.key))
    if post.away or not post.direct:
        yield from _arrival(speaker, handle, world.scene, assistant)
    if post.text is not None:
        audience: dict[str, Any] = {"to": assistant} if post.direct else {"channel": GROUP}
        yield messages.say(speaker, post.text, secret=post.secret, **audience)
    if post.away:
        yield messages.act(Leave(people=(handle,), text=""))


def _arrival(stated: str, handle: str, scene: Scene, assistant: str) -> Iterator[BaseMessage]:
    """Make the speaker present, and all who are present members of the group."""
    speaker = scene.people.get(fold(handle), handle)
    actions: list[Action] = []
    if speaker not in scene.whereabouts:
        actions.append(Enter(people=(handle,), place=HERE, text=""))
    members = scene.channels.get(GROUP, frozenset())
    if joining := tuple(sorted({speaker, assistant, *scene.whereabouts} - members)):
        joining = tuple(handle if one == speaker else one for one in joining)
        actions.append(Membership(channel=GROUP, people=joining, text=""))
    if actions:
        yield messages.act(*actions, people=stated)


def _without_a_model(_: list[BaseMessage]) -> str:
    """Reply from the beliefs alone, and in a group only when there is something to say."""
    turn = current_turn()
    said = (one for one in reversed(turn.view.events()) if one.speaker != turn.participant)
    if (last := next(said, None)) is None or last.speaker is None:
        return ""
    if reply := _answer(turn, last, last.speaker):
        return reply
    topics = {(fold(fact.subject), fold(fact.attribute)) for fact in last.facts}
    stale = [w for w in reports.stale(turn.view) if (fold(w.subject), fold(w.attribute)) in topics]
    return " ".join(map(stale_line, stale)) or ("Noted." if last.private else "")


def _answer(turn: Turn, last: Percept, asker: str) -> str | None:
    view, name = turn.view, re.escape(turn.participant)
    text = re.sub(rf"^\W*{name}\b\W*|\W+{name}(?=\W*$)", "", last.text.strip(), flags=re.I)
    is_for_me = last.private or text != last.text.strip()
    if not (is_for_me or text.endswith("?")):
        return None
    if _CATCH_UP.search(text):
        missed = [one for one in missed_events(view, asker) if one.speaker != turn.participant]
        return reports.quoted(missed, "You missed nothing that I can tell you of.")
    if _STALE.search(text):
        return " ".join(map(stale_line, reports.stale(view))) or "I know of nothing stale."
    if not text.endswith("?"):
        return None
    before = view.before(last)
    try:
        if found := _WHO_KNOWS.fullmatch(text):
            return reports.who_knows(before, found[1])
        reply = reports.reply(answer(text, before))
    except InputError:
        reply = UNKNOWN
    if reply != UNKNOWN:
        return reply
    return "I do not know." if is_for_me else None
