"""Avalon: the rules, exact inference over hidden roles, players and the game graph."""

from importlib import import_module
from typing import TYPE_CHECKING

from tomplugin.avalon.claims import CheckedClaim, check_remark
from tomplugin.avalon.game import Game
from tomplugin.avalon.inference.distribution import Distribution, Suspicion
from tomplugin.avalon.inference.spectator import infer
from tomplugin.avalon.logs import LoggedGame, read_logs
from tomplugin.avalon.players.belief import BeliefBot
from tomplugin.avalon.players.counting import CountingBot
from tomplugin.avalon.players.naive import NaiveBot
from tomplugin.avalon.players.protocol import NoLegalMoveError, Player
from tomplugin.avalon.record import Record, Round
from tomplugin.avalon.rules import Role, RuleError, Setup
from tomplugin.avalon.seat import Seat
from tomplugin.avalon.table import Standings, play, tournament

if TYPE_CHECKING:
    from tomplugin.avalon.graph import game_graph
    from tomplugin.avalon.players.model import ModelPlayer

_NEED_LANGCHAIN = {"ModelPlayer": "players.model", "game_graph": "graph"}

__all__ = [
    "BeliefBot",
    "CheckedClaim",
    "CountingBot",
    "Distribution",
    "Game",
    "LoggedGame",
    "ModelPlayer",
    "NaiveBot",
    "NoLegalMoveError",
    "Player",
    "Record",
    "Role",
    "Round",
    "RuleError",
    "Seat",
    "Setup",
    "Standings",
    "Suspicion",
    "check_remark",
    "game_graph",
    "infer",
    "play",
    "read_logs",
    "tournament",
]


def __getattr__(name: str) -> object:
    if name not in _NEED_LANGCHAIN:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_NEED_LANGCHAIN[name]}"), name)
