"""The game as a LangGraph app, with a bot or a gated agent in each seat."""

import logging
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from secrets import randbelow
from typing import Any, NotRequired

from langchain_core.messages import BaseMessage, SystemMessage
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from tomplugin.agents import BeliefNode, BeliefState, act, gated, say, tracker_from_state
from tomplugin.beliefs.actions import Action, Say
from tomplugin.beliefs.names import unknown
from tomplugin.errors import InputError
from tomplugin.prompting import prompt
from tomplugin.werewolf._bots import BeliefBot, RandomBot
from tomplugin.werewolf._game import NIGHT, SPOKEN, WOLF, Game, seats, table_of
from tomplugin.werewolf._play import Bot, bot_move

_MOST_STEPS = 1_000
"""Twelve players make fewer than 150 moves, of at most four steps each."""
_logger = logging.getLogger("tomplugin")
_Update = dict[str, Any]


class WerewolfState(BeliefState):
    """The host's state."""

    seed: NotRequired[int]
    game: NotRequired[dict[str, Any]]
    """Whose move it is, and every hidden role."""
    winner: NotRequired[str | None]


def game_graph(
    agents: Mapping[str, Any] | None = None,
    *,
    players: int | Sequence[str] = 8,
    checkpointer: Checkpointer = None,
) -> CompiledStateGraph[WerewolfState]:
    """Return a graph that plays one game on each thread. Invoke it with `{}` or a `seed`.

    `agents` gives some seats a bot, or anything that `gated` takes. The rest get `BeliefBot`.
    """
    names, seated = table_of(seats(players)).players, dict(agents or {})
    for stranger in sorted(seated.keys() - set(names)):
        raise unknown(stranger, names)
    bots: dict[str, Bot] = {n: a for n, a in seated.items() if isinstance(a, BeliefBot | RandomBot)}
    gates = {name: f"seat {names.index(name) + 1}" for name in seated if name not in bots}

    def deal(state: WerewolfState) -> _Update:
        if state.get("game"):
            return {}
        if type(seed := state.get("seed", randbelow(10**9))) is not int:
            raise InputError(f"`seed` is a whole number, not {seed!r}.")
        game, opening = Game.deal(names, seed)
        rules = SystemMessage(prompt("werewolf_rules"))
        return _update(game, opening) | {"seed": seed, "messages": [rules, *map(act, opening)]}

    def bot(state: WerewolfState) -> _Update:
        game = Game(**state["game"])
        view = tracker_from_state(state).view(player := game.waiting[0])
        return _update(game, bot_move(game, bots.get(player) or BeliefBot(), view))

    def ask(state: WerewolfState) -> _Update:
        game = Game(**state["game"])
        view = tracker_from_state(state).view(player := game.waiting[0])
        chances = game.table.posterior(view).chances(WOLF)
        odds = ", ".join(f"{name} {chances[name]:.0%}" for name in game.living())
        task = prompt(f"werewolf_{game.phase}", options=", ".join(game.options))
        question = prompt("werewolf_turn", odds=odds, task=task)
        return {"messages": [act(game.table.show(question, to=player))]}

    def count(state: WerewolfState) -> _Update:
        game, reply = Game(**state["game"]), state["messages"][-1]
        if game.phase in SPOKEN:
            return _update(game, game.move())
        if reply.name == game.waiting[0] and (choice := _last_named(reply.text, game.options)):
            return _update(game, game.move(choice))
        _logger.warning("%s named nobody who may be chosen, so a bot moves.", game.waiting[0])
        return bot(state)

    def mover(state: WerewolfState) -> str:
        return END if state["winner"] else "ask" if _player(state) in gates else "bot"

    builder = StateGraph(WerewolfState)
    builder.add_node(deal).add_node(bot).add_node("beliefs", BeliefNode(rules="sceptical"))
    builder.add_edge(START, "deal").add_edge("deal", "beliefs").add_edge("bot", "beliefs")
    builder.add_conditional_edges("beliefs", mover, ["bot", END, *["ask"] * bool(gates)])
    if gates:
        builder.add_node(ask).add_node(count).add_edge("count", "beliefs")
        builder.add_conditional_edges("ask", _player, dict[Hashable, str](gates.items()))
    for name, node in gates.items():
        gate = gated(seated[name], name, always=True, to=_to, channel=_channel, participants=names)
        builder.add_node(node, gate).add_edge(node, "count")
    return builder.compile(checkpointer, name="werewolf").with_config(recursion_limit=_MOST_STEPS)


def _player(state: WerewolfState) -> str:
    return str(state["game"]["waiting"][0])


def _channel(state: WerewolfState) -> str | None:
    return NIGHT if state["game"]["phase"] in ("plot", "kill") else None


def _to(state: WerewolfState) -> str | tuple[()]:
    """Return the village for a remark by day, and nobody for a ballot or the seer's choice."""
    return "present" if state["game"]["phase"] == "talk" else ()


def _last_named(text: str, options: Iterable[str]) -> str | None:
    spelled = {name.lower(): name for name in sorted(options, key=len, reverse=True)}
    found = re.findall(rf"(?<!\w)(?:{'|'.join(map(re.escape, spelled))})(?!\w)", text.lower())
    return spelled[found[-1]] if found else None


def _update(game: Game, actions: Iterable[Action]) -> _Update:
    messages = list(map(_message, actions))
    return {"game": game.model_dump(mode="json"), "winner": game.winner, "messages": messages}


def _message(action: Action) -> BaseMessage:
    if isinstance(action, Say):
        return say(action.speaker, action.text or "", channel=action.channel, facts=action.facts)
    return act(action)
