"""Werewolf, on `tomplugin.roles`: a night channel, a seer, and dead players who only watch."""

from tomplugin.werewolf._bots import BeliefBot, RandomBot
from tomplugin.werewolf._graph import game_graph
from tomplugin.werewolf._play import play

__all__ = ["BeliefBot", "RandomBot", "game_graph", "play"]
