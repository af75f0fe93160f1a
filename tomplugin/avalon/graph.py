"""The game as a LangGraph app: a step for each phase, with an interrupt for each person's move."""

from collections.abc import Mapping
from secrets import randbelow
from typing import Any, Literal, NotRequired

from langchain_core.messages import BaseMessage
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer, interrupt
from pydantic import BaseModel, Field, ValidationError

from tomplugin.agents import BeliefState, act, say
from tomplugin.avalon.briefing import estimate
from tomplugin.avalon.game import Game
from tomplugin.avalon.players.belief import BeliefBot
from tomplugin.avalon.players.protocol import Player
from tomplugin.avalon.rules import RuleError, Setup
from tomplugin.avalon.table import take_turn
from tomplugin.beliefs.actions import Action, Say
from tomplugin.errors import InputError

_MOST_STEPS = 400
"""25 teams, each with a proposal, ten remarks, a vote and a quest, fit with room to spare."""

_ANSWERS = {
    "propose": "A list of {size} names.",
    "talk": "A remark, or an empty text to stay silent.",
    "vote": "true to approve the team, or false to reject it.",
    "quest": "true to play success, or false to play a fail.",
    "assassinate": "The name of the player who you think is Merlin.",
}


class AvalonState(BeliefState):
    """The host's state. Every input is optional, and is read when the cards are dealt."""

    seed: NotRequired[int]
    players: NotRequired[int | list[str]]
    """How many play, or their names in seating order."""
    roles: NotRequired[list[str]]
    """The special roles."""
    fifth_unvoted: NotRequired[bool]
    talk: NotRequired[bool]
    people: NotRequired[list[str]]
    """The seats whose moves are asked for by interrupts."""
    game: NotRequired[dict[str, Any]]
    """`Game.dump()`, hidden roles included."""
    winner: NotRequired[str | None]


class _Inputs(BaseModel):
    seed: int = Field(default_factory=lambda: randbelow(10**9))
    players: int | list[str] = 5
    roles: list[str] = ["merlin", "assassin"]
    fifth_unvoted: bool = False
    talk: bool = True
    people: list[str] = []


def game_graph(
    players: Mapping[str, Player] | None = None, *, checkpointer: Checkpointer = None
) -> CompiledStateGraph[AvalonState]:
    """One game for each thread. Belief bots take the seats that nobody else does.

    `messages` gets every event with its audience, so `visible` and `stream_for` show one seat's
    side of the game.
    """
    seated = dict(players or {})

    def deal(state: AvalonState) -> dict[str, Any]:
        if state.get("game"):
            return {}
        game = _new_game(state)
        game.record.seated(seated)
        return {**_update(game, 0), "seed": game.seed}

    def move(state: AvalonState) -> dict[str, Any]:
        game = Game.restore(state["game"])
        told, due = len(game.actions), game.waiting
        people = [name for name in due if name in state.get("people", ())]
        # A resumed step starts again from its top, so models are called only after the people.
        for name in people:
            _ask(game, name)
        for name in due:
            if name not in people:
                take_turn(game, name, seated.get(name) or BeliefBot())
        return _update(game, told)

    def route(state: AvalonState) -> Literal["move", "__end__"]:
        return "__end__" if state.get("winner") else "move"

    builder = StateGraph(AvalonState)
    builder.add_node("deal", deal)
    builder.add_node("move", move)
    builder.add_edge(START, "deal")
    for node in ("deal", "move"):
        builder.add_conditional_edges(node, route, ["move", END])
    return builder.compile(checkpointer, name="avalon").with_config(recursion_limit=_MOST_STEPS)


def _new_game(state: AvalonState) -> Game:
    try:
        given = _Inputs.model_validate(state)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"`{first['loc'][0]}` cannot be used: {first['msg']}.") from None
    names = given.players if isinstance(given.players, list) else None
    size = given.players if isinstance(given.players, int) else len(given.players)
    setup = Setup.of(size, given.roles, fifth_unvoted=given.fifth_unvoted)
    game = Game(setup, names, seed=given.seed, talk=given.talk)
    game.record.seated(given.people)
    return game


def _ask(game: Game, name: str) -> None:
    """Interrupt until the answer is legal. The question holds only what this seat perceived."""
    seat = game.seat(name)
    if game.phase == "quest" and not seat.role.evil:
        game.play(name, True)
        return
    size = seat.record.team_size if game.phase == "propose" else None
    question = {
        "player": name,
        "phase": game.phase,
        "answer": _ANSWERS[game.phase].format(size=size),
        "view": seat.view.text(),
        "estimate": estimate(seat),
    }
    while True:
        try:
            game.play(name, interrupt(question))
        except RuleError as error:
            question = {**question, "error": str(error)}
        else:
            return


def _update(game: Game, told: int) -> dict[str, Any]:
    messages = [_message(action) for action in game.actions[told:]]
    return {"game": game.dump(), "winner": game.winner, "messages": messages}


def _message(action: Action) -> BaseMessage:
    if isinstance(action, Say):
        return say(action.speaker, action.text or "", facts=())
    return act(action).model_copy(update={"content": action.text or "The game begins."})
