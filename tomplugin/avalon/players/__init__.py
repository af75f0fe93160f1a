"""Those who sit at the table: bots, language models and people."""

from tomplugin.avalon.players.belief import BeliefBot
from tomplugin.avalon.players.naive import NaiveBot
from tomplugin.avalon.players.protocol import Player

BOTS: dict[str, type[Player]] = {"belief": BeliefBot, "naive": NaiveBot}
