"""The group chat as a graph: set the scene, then choose a speaker and take a turn, over again."""

import os
import re
from collections.abc import Iterator, Mapping
from random import Random
from typing import Any, Literal, NotRequired

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer, interrupt

from tomplugin.agents.chat import orders, speakers
from tomplugin.agents.chat.reading import load_scenario
from tomplugin.agents.chat.scenario import TURNS, Persona, Scenario
from tomplugin.agents.claims import claim_check, claim_tool
from tomplugin.agents.gate import Gate, gated
from tomplugin.agents.messages import act, brief, join, narrate
from tomplugin.agents.node import BeliefNode
from tomplugin.agents.recall import ChromaRecall
from tomplugin.agents.secrets import secret_check
from tomplugin.agents.state import BeliefState
from tomplugin.agents.tools import acting_tools, belief_tools
from tomplugin.agents.tools.acting import entering, post_tool
from tomplugin.agents.tools.building import bounded
from tomplugin.agents.visibility import tracker_from_state
from tomplugin.beliefs.actions import Enter
from tomplugin.beliefs.facts import HERE
from tomplugin.errors import InputError
from tomplugin.models import chat_model
from tomplugin.prompting import prompt

_Model = str | BaseChatModel
_Update = dict[str, Any]
_STEPS_A_TURN = 5


class ChatState(BeliefState):
    """`BeliefState`, and how far the chat has got."""

    turns: NotRequired[int]
    """The chat stops after this many in all. Send a larger number to go on."""
    turn: NotRequired[int]
    """How many have been taken."""
    speaker: NotRequired[str | None]
    """Whose turn it is, from when they are chosen until they have taken it."""
    recent: NotRequired[list[str]]
    counts: NotRequired[dict[str, int]]


def group_chat(
    scenario: str | os.PathLike[str] | Mapping[str, Any] | Scenario,
    model: _Model | Mapping[str, _Model] | None = None,
    *,
    seat: str | None = None,
    recall: ChromaRecall | None = None,
    on_secret: Literal["block", "retry", "interrupt"] | None = None,
    claims: bool = False,
    checkpointer: Checkpointer = None,
) -> CompiledStateGraph[ChatState]:
    """Return a graph that plays a scenario. Invoke it with `{"messages": []}`.

    `model` speaks for everyone, or is a model for each of some names. The rest follow their
    scripts. On the turns of `seat` the graph pauses, and is resumed with that person's line.
    `on_secret` turns on the secret check, and `claims` the claim tool and check.
    """
    play = load_scenario(scenario)
    seated = None if seat is None else play.person(seat).name
    named = model if isinstance(model, Mapping) else dict.fromkeys(play.names, model)
    made = {one: chat_model(one) for one in named.values() if isinstance(one, str)}
    models = {
        play.person(name).name: made[one] if isinstance(one, str) else chat_model(one)
        for name, one in named.items()
        if one is not None
    }
    checks = [claim_check()] * claims + ([secret_check(on_secret)] if on_secret else [])

    def gate(person: Persona) -> Gate:
        tools = [claim_tool()] * claims
        if play.tools:
            tools += [*belief_tools(recall=recall), *acting_tools(places=play.places or None)]
            if channels := play.channels_of(person.name):
                tools.append(post_tool(channels))
        places = prompt("chat_places", places=", ".join(play.places)) if play.places else ""
        system = prompt("chat_persona", name=person.name, persona=person.persona, places=places)
        agent = create_agent(
            models[person.name], tools, system_prompt=system.strip(), middleware=[bounded]
        )
        return gated(agent, person.name, always=True, to="present", recall=recall, checks=checks)

    def begin(state: ChatState) -> _Update:
        turns = state.get("turns", play.length)
        if type(turns) is not int or not 0 <= turns <= TURNS:
            raise InputError(f"`turns` is a whole number from 0 to {TURNS:,}, not {turns!r}.")
        if "turn" in state:
            return {"turns": turns}
        if state["messages"]:
            raise InputError('A chat starts from its scenario alone. Send {"messages": []} first.')
        return {"turns": turns, "turn": 0, "messages": list(_opening(play))}

    def choose(state: ChatState) -> _Update:
        if state["turn"] >= state["turns"]:
            return {}
        if state.get("speaker"):  # The chat was stopped in the middle of this turn.
            return {}
        told = [narrate(one.narrate) for one in play.events if one.turn == state["turn"] + 1]
        return {"speaker": _next(play, state, models), "messages": told}

    def script(state: ChatState) -> _Update:
        person = play.person(state["speaker"] or "")
        number = state.get("counts", {}).get(person.name, 0)
        said = speakers.scripted(person, number, play.places, _random(play, state, "line"))
        return {"messages": list(said)}

    def ask(state: ChatState) -> _Update:
        view = tracker_from_state(state).view(seated or "")
        result: list[BaseMessage] | str = ""
        while isinstance(result, str):
            line = interrupt({"participant": seated, "note": result})
            result = speakers.typed(line, view, play.places, play.channels_of(seated or ""))
        return {"messages": result}

    def count(state: ChatState) -> _Update:
        name, turn, counts = state["speaker"] or "", state["turn"] + 1, state.get("counts", {})
        return {
            "turn": turn,
            "speaker": None,
            "recent": [*state.get("recent", []), name][-max(6, 2 * len(play.people)) :],
            "counts": {**counts, name: counts.get(name, 0) + 1},
        }

    builder = StateGraph(ChatState)
    builder.add_node(begin).add_node("beliefs", BeliefNode(rules=play.rules)).add_node(choose)
    builder.add_node(count).add_edge(START, "begin").add_edge("begin", "beliefs")
    builder.add_edge("beliefs", "choose").add_edge("count", "beliefs")
    routes: dict[str, str] = {}
    for number, person in enumerate(play.people, start=1):
        # LangGraph reserves some characters and words in a node's name.
        node = routes[person.name] = re.sub(r"[:|]", " ", f"{number} {person.name}")
        if person.name in models and person.name != seated:
            builder.add_node(node, gate(person))
        else:
            builder.add_node(node, ask if person.name == seated else script)
        builder.add_edge(node, "count")

    def route(state: ChatState) -> str:
        return routes[state["speaker"] or ""] if state["turn"] < state["turns"] else END

    builder.add_conditional_edges("choose", route, [*routes.values(), END])
    return builder.compile(checkpointer).with_config(recursion_limit=_STEPS_A_TURN * (TURNS + 1))


def _opening(play: Scenario) -> Iterator[BaseMessage]:
    groups: dict[str, list[str]] = {}
    for person in play.people:
        start = person.place or next(iter(play.places), HERE)
        place = entering(person.name, start, play.places or None).place or HERE
        groups.setdefault(place, []).append(person.name)
    for place, people in groups.items():
        yield act(Enter(people=tuple(people), place=place, text="" if place == HERE else None))
    for channel, members in play.channels.items():
        yield join(channel, *(play.person(member).name for member in members))
    if play.setting.strip():
        yield brief(play.names, play.setting.strip())
    for person in play.people:
        yield from (brief(person.name, line) for line in person.knows)
        yield from (brief(person.name, line, secret=True) for line in person.secrets)


def _next(play: Scenario, state: ChatState, models: Mapping[str, BaseChatModel]) -> str:
    if play.order == "round_robin":
        return play.names[state["turn"] % len(play.names)]
    given = (play.names, state.get("recent", []), tracker_from_state(state).view())
    random = _random(play, state, "speaker")
    if play.order == "model" and models:
        return orders.by_model(next(iter(models.values())), *given, random)
    return orders.addressed(*given, random)


def _random(play: Scenario, state: ChatState, use: str) -> Random:
    """Seeded anew on each turn, so that a resumed chat goes as an unbroken one would."""
    return Random(f"{play.seed}/{state['turn']}/{use}")
